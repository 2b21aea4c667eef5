"""Whoever chooses the actions: a trained policy, a baseline, or the user's own code."""

import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from platform_env import files
from platform_env.agents.generalist import caution
from platform_env.agents.policy import Policy
from platform_env.agents.runs import Run
from platform_env.envs.arguments import held_out
from platform_env.errors import InputError, unknown
from platform_env.sim.actions import ACTION_COUNT, NOTHING, RIGHT, RIGHT_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array

GENERALIST = files.CONFIGS / "generalist"

# From the running environments' observations, and which those are, to their actions.
Chooser: TypeAlias = Callable[[Array, Array], Array]
AgentLike: TypeAlias = Any  # a name, a run folder, an SB3 model, or a function of one observation


class Agent:
    name = "agent"
    is_random = False
    has_warned = False
    environment: Mapping[str, Any] = {}  # the arguments that it plays with unless told otherwise

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        """For the episodes that this batch has just started."""
        raise NotImplementedError


class RandomAgent(Agent):
    name = "random"
    is_random = True

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        return lambda _, envs: random.integers(ACTION_COUNT, size=len(envs))


class Runner(Agent):
    """Holds right, and makes one full jump after another."""

    name = "runner"

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        def choose(_: Array, envs: Array) -> Array:
            players, repeats = (
                batch.arrays.players[envs],
                batch.arrays.physics["jump_repeats"][envs],
            )
            ready = players["grounded"] & ~players["jump_down"]
            return np.where((repeats > 0) | (players["vy"] < 0) | ready, RIGHT_JUMP, RIGHT)

        return choose


class SolverAgent(Agent):
    """Sends the solver's route, blind: it doesn't correct for timing error."""

    name = "solver"
    environment: Mapping[str, Any] = {"frame_skip": 1}

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        from platform_env.solver import solve

        games = [(batch.level(env), batch.tuning(env)) for env in range(batch.size)]
        skip = batch.settings.frame_skip
        solved = {game: solve(*game, frame_skip=skip).actions for game in set(games)}
        if not self.has_warned and not all(solved.values()):
            self.has_warned = True
            logging.getLogger("platform_env").warning(
                "The solver has no route to play, so it stands still. `solve` says why."
            )
        routes = np.full((batch.size, max(map(len, solved.values())) + 1), NOTHING)
        for route, game in zip(routes, games, strict=True):
            if actions := list(solved[game]):
                route[:] = actions + actions[-1:] * (len(route) - len(actions))
        frames, last = batch.arrays.players["frame"], routes.shape[1] - 1
        return lambda _, envs: routes[envs, np.minimum(frames[envs], last)]


class TrainedAgent(Agent):
    def __init__(
        self, name: str, policy: Policy, environment: Mapping[str, Any], sample: bool = False
    ) -> None:
        self.name, self.policy, self.environment, self.is_random = name, policy, environment, sample

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        check_observation(self.name, self.policy, self.environment, batch)

        def choose(observations: Array, _: Array) -> Array:
            logits = self.policy.logits(observations)
            noise = random.gumbel(size=logits.shape) if self.is_random else 0
            return np.asarray((logits + noise).argmax(axis=1))

        return choose


class Generalist(TrainedAgent):
    """Warns once, if it is asked to play outside what it was trained on."""

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        choose = super().chooser(batch, random)
        if not self.has_warned and (warning := caution(batch)):
            self.has_warned = True
            logging.getLogger("platform_env").warning("%s", warning)
        return choose


class OwnAgent(Agent):
    """An SB3 model, or a function from one observation to an action."""

    is_random = True  # for all we know

    def __init__(self, agent: Any, sample: bool) -> None:
        self.name = getattr(agent, "__name__", type(agent).__name__)
        self._agent, self._sample = agent, sample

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
        return lambda seen, _: agent.predict(scaled(seen), deterministic=not self._sample)[0]


BASELINES = {agent.name: agent for agent in (RandomAgent, Runner, SolverAgent)}


def load_agent(agent: AgentLike, *, sample: bool = False) -> Agent:
    if isinstance(agent, Agent):
        return agent
    if hasattr(agent, "predict") or callable(agent):
        return OwnAgent(agent, sample)
    if isinstance(agent, str) and agent in BASELINES:
        return BASELINES[agent]()
    run = load_run(agent)
    kind = Generalist if agent == "generalist" else TrainedAgent
    return kind(str(agent), run.policy, held_out(playing_defaults(agent, run)), sample)


def playing_defaults(name: AgentLike, run: Run) -> dict[str, Any]:
    """A run's own environment. The generalist has no level or tuning of its own."""
    keys = (
        ("observation", "observe_tuning", "frame_skip") if name == "generalist" else run.environment
    )
    return {key: run.environment[key] for key in keys}


def load_run(name: AgentLike) -> Run:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"an agent is a name, a run folder, a model or a function, not {name!r}.")
    if name == "generalist":
        return Run.load(GENERALIST)
    if not Path(name).exists() and len(Path(name).parts) == 1:
        raise unknown("agent or run folder", str(name), [*BASELINES, "generalist"])
    return Run.load(Path(name))


def check_observation(name: str, policy: Policy, trained: Mapping[str, Any], batch: Batch) -> None:
    if batch.observer.shape != policy.features.shift.shape:
        form = "observation={!r}, observe_tuning={}".format
        own = form(trained.get("observation", "state"), trained.get("observe_tuning", False))
        given = form(batch.settings.observation, batch.settings.observe_tuning)
        if own == given:
            raise InputError(f"the run {name} is damaged: its weights are from another run.")
        raise InputError(f"the agent {name} needs {own}, but the environment has {given}.")
