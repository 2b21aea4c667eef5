"""The agents that need no training and no plan for timing error."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.rollouts import Chooser
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import NOTHING, RIGHT, RIGHT_JUMP, RUNNING_TOWARDS, WITH_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array

TURN_CHANCE, JUMP_CHANCE = 0.03, 0.5  # of the blind walk, on each step


class RandomAgent(Agent):
    name = "random"
    is_random = True

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        return lambda _, envs: random.integers(batch.action_count, size=len(envs))


class Walker(Agent):
    """A blind walk that sets off to the right. It covers far more ground than random actions."""

    name = "walker"
    is_random = True

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        directions = np.ones(batch.size, int)

        def choose(_: Array, envs: Array) -> Array:
            directions[envs[random.random(len(envs)) < TURN_CHANCE]] *= -1
            running = RUNNING_TOWARDS[directions[envs] + 1]
            jumps = random.random(len(envs)) < JUMP_CHANCE
            return np.asarray(np.where(jumps, WITH_JUMP[running], running))

        return choose


class Runner(Agent):
    """Holds right, and makes one full jump after another."""

    name = "runner"

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        def choose(_: Array, envs: Array) -> Array:
            players, repeats = batch.players[envs], batch.physics["jump_repeats"][envs]
            ready = players["grounded"] & ~players["jump_down"]
            return np.where((repeats > 0) | (players["vy"] < 0) | ready, RIGHT_JUMP, RIGHT)

        return choose


class SolverAgent(Agent):
    """Sends the solver's route, blind: it doesn't correct for timing error."""

    name = "solver"
    defaults: Mapping[str, Any] = {"frame_skip": 1}

    def __init__(self, safest: bool = True) -> None:
        """Without `safest`, it sends the first route found, which is far quicker to find."""
        self._safest, self._has_stood_still = safest, False

    def notes(self, config: EnvConfig) -> list[str]:
        note = "The solver has no route to play, so it stands still. `solve` says why."
        return [note] if self._has_stood_still else []

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        from platform_env.expert import Analysis

        games = [(batch.level(env), batch.tuning(env)) for env in range(batch.size)]
        skip = batch.settings.frame_skip
        solved = {}
        for game in set(games):
            analysis = Analysis(*game, frame_skip=skip)
            solved[game] = (analysis.solution if self._safest else analysis.found).actions
        self._has_stood_still |= not all(solved.values())
        routes = np.full((batch.size, max(map(len, solved.values())) + 1), NOTHING)
        for route, game in zip(routes, games, strict=True):
            if actions := list(solved[game]):
                route[:] = actions + actions[-1:] * (len(route) - len(actions))
        frames, last = batch.players["frame"], routes.shape[1] - 1
        return lambda _, envs: routes[envs, np.minimum(frames[envs], last)]
