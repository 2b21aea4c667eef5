"""From what a user gives as an agent (a name, a run folder, a model or a function) to an Agent."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from platform_env.agents.agent import Agent
from platform_env.agents.baselines import RandomAgent, Runner, SolverAgent, Walker
from platform_env.agents.expert import Expert
from platform_env.agents.generalist import Generalist
from platform_env.agents.oracle import OracleAgent
from platform_env.agents.own import OwnFunction, OwnModel
from platform_env.agents.runs import Run
from platform_env.agents.trained import TrainedAgent
from platform_env.errors import InputError, unknown

AgentLike: TypeAlias = Any  # a name, a run folder, an SB3 model, or a function of one observation

BASELINES: dict[str, Callable[[], Agent]] = {
    agent.name: agent for agent in (Expert, OracleAgent, RandomAgent, Runner, SolverAgent, Walker)
}


def load_agent(agent: AgentLike, *, sample: bool = False) -> Agent:
    if isinstance(agent, Agent):
        return agent
    if hasattr(agent, "predict"):
        return OwnModel(agent, sample)
    if callable(agent):
        return OwnFunction(agent)
    if isinstance(agent, str) and agent in BASELINES:
        return BASELINES[agent]()
    return load_trained(agent, sample=sample, held_out=True)


def load_trained(name: AgentLike, *, sample: bool = False, held_out: bool = False) -> TrainedAgent:
    """The generalist or a run. `held_out` gives a procedural run levels that it has not seen."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"an agent is a name, a run folder, a model or a function, not {name!r}.")
    if name == Generalist.name:
        return Generalist(sample)
    if not Path(name).exists() and len(Path(name).parts) == 1:
        raise unknown("agent or run folder", str(name), [*BASELINES, Generalist.name])
    run = Run.load(Path(name))
    config = run.config.held_out() if held_out else run.config
    defaults = config.arguments()
    del defaults["actions"]  # so that it can be tried on a level that has more
    return TrainedAgent(str(name), run.policy, defaults, sample)
