"""From what a user gives as an agent (a name, a run folder, a model or a function) to an Agent."""

import inspect
import os
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.baselines import RandomAgent, Runner, SolverAgent
from platform_env.agents.expert import Expert
from platform_env.agents.generalist import Generalist
from platform_env.agents.rollouts import Chooser
from platform_env.agents.runs import Run
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError, unknown
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array

AgentLike: TypeAlias = Any  # a name, a run folder, an SB3 model, or a function of one observation

BASELINES: dict[str, Callable[[], Agent]] = {
    agent.name: agent for agent in (Expert, RandomAgent, Runner, SolverAgent)
}


def load_agent(agent: AgentLike, *, sample: bool = False) -> Agent:
    if isinstance(agent, Agent):
        return agent
    if hasattr(agent, "predict") or callable(agent):
        return OwnAgent(agent, sample)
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


class OwnAgent(Agent):
    """An SB3 model, or a function from one observation to an action."""

    is_random = None
    is_portable = False  # another process could not import the user's function

    def __init__(self, agent: Any, sample: bool) -> None:
        self.name = getattr(agent, "__name__", type(agent).__name__)
        self._agent, self._sample = agent, sample

    def identity(self) -> str:
        return uuid.uuid4().hex  # there is no telling whether the user's code has changed

    def adapt(self, config: EnvConfig) -> EnvConfig:
        """A model's spaces say what it was trained on."""
        try:
            shape, actions = self._agent.observation_space.shape, int(self._agent.action_space.n)
        except AttributeError:
            return config
        return config.for_model((*shape[1:], shape[0]) if shape[:-2] == (3,) else shape, actions)

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        agent, shape = self._agent, batch.observer.shape
        if not hasattr(agent, "predict"):
            return lambda seen, _: np.array([agent(observation) for observation in seen])
        own = agent.observation_space.shape if hasattr(agent, "observation_space") else shape
        if own not in (shape, (shape[-1], *shape[:-1])):  # SB3 puts a picture's channels first
            raise InputError(
                f"the model takes observations of shape {own}, but the environment's are {shape}. "
                "Give the observation and observe_tuning that it was trained with."
            )
        normaliser = getattr(agent, "get_vec_normalize_env", lambda: None)()
        scaled = np.asarray if normaliser is None else normaliser.normalize_obs
        predict = _Predictor(agent.predict, deterministic=not self._sample)
        return lambda seen, envs: predict(scaled(seen), envs)


class _Predictor:
    """Calls a model's `predict` through one batch of episodes, and carries its memory, if any."""

    def __init__(self, predict: Callable[..., Any], *, deterministic: bool) -> None:
        self._predict = partial(predict, deterministic=deterministic)
        self._state: Any = None
        self._observations = np.empty(0)  # the last of every episode

    def __call__(self, observations: Array, envs: Array) -> Array:
        if self._state is None:
            actions, *more = self._predict(observations)
            state = more[0] if more else None
            if state is not None and "state" in inspect.signature(self._predict).parameters:
                self._state, self._observations = state, observations.copy()
            return np.asarray(actions)
        # Only the model knows its state's layout, so episodes that have ended keep their rows.
        self._observations[envs] = observations
        starts = np.zeros(len(self._observations), bool)
        actions, self._state = self._predict(
            self._observations.copy(), state=self._state, episode_start=starts
        )
        return np.asarray(actions)[envs]
