"""The episodes that PPO learns from: which level, from where, and for what reward."""

from collections.abc import Sequence

import numpy as np

from generalist.pool import SEEN, Lesson
from platform_env.agents.generalist import LARGEST_ERROR_MS
from platform_env.envs.config import EnvConfig
from platform_env.sim.records import RUNNING, WON, Array
from platform_env.sim.reward import FULL_PROGRESS

TIMING_ERRORS_MS = [0, 0, 0, 0, 18, 36, 36, 36, 50, LARGEST_ERROR_MS]
PATIENCE_STEPS = 130  # without new progress, after which the episode counts as lost
GUIDED_SHARE = 0.4  # of the episodes on a level that is never won, which start on the oracle's way
MEMORY = 0.85  # the weight that a level's earlier results keep with each new one
NO_LIMIT = 2**30  # frames


class Practice:
    """Levels that are sometimes won come up most, since they have most to teach."""

    def __init__(self, lessons: Sequence[Lesson], size: int, random: np.random.Generator) -> None:
        levels = [lesson.level for lesson in lessons]
        config = EnvConfig.parse({"level": levels, "timing_error_ms": TIMING_ERRORS_MS, **SEEN})
        self.batch, self._lessons, self._random = config.make_batch(size), lessons, random
        layouts = self.batch.world.levels
        self._lengths = np.nan_to_num(
            layouts["spawn_distance"] * layouts["field_cell_size"], 0, 0, 0
        )
        self._wins, self._plays = np.zeros((2, len(levels)))
        self._turns, self._patience = np.zeros((2, size), int)
        self._is_guided, self._best = np.zeros(size, bool), np.zeros(size)
        self.batch.seed(self.batch.everyone, random.integers(2**63, size=size))
        self.reweigh()
        self._restart(self.batch.everyone)
        self.observations = self.batch.observe()

    def rates(self) -> Array:
        return (self._wins + 0.5) / (self._plays + 1)

    def reweigh(self) -> None:
        self._rates = self.rates()
        self._shares = np.cumsum((1 - self._rates) * (self._rates + 0.1) + 0.01)

    def step(self, actions: Array) -> tuple[Array, Array, Array]:
        """The progress as a share of a full run's, and whether each episode was won or lost."""
        batch, lives = self.batch, self.batch.lives.copy()
        self.observations, rewards, outcomes = batch.step(actions)
        won, progress = outcomes == WON, batch.progress()
        pixels = (rewards - won) / FULL_PROGRESS * self._lengths[self._turns]
        speeds = pixels / (batch.physics["run_speed"] * batch.settings.frame_skip)
        has_gained = progress > self._best + 0.005
        self._best[has_gained], self._patience[has_gained] = progress[has_gained], PATIENCE_STEPS
        self._patience -= 1
        lost = ~won & ((outcomes != RUNNING) | (batch.lives < lives) | (self._patience < 0))
        if len(ended := np.flatnonzero(won | lost)):
            counted = ended[~self._is_guided[ended]]
            levels = self._turns[counted]
            self._wins[levels] = MEMORY * self._wins[levels] + won[counted]
            self._plays[levels] = MEMORY * self._plays[levels] + 1
            self._restart(ended)
            batch.observe_into(self.observations, ended)
        return np.where(won | lost, 0, speeds), won, lost

    def _restart(self, envs: Array) -> None:
        batch, random = self.batch, self._random
        levels = np.searchsorted(self._shares, random.random(len(envs)) * self._shares[-1])
        self._turns[envs] = levels
        batch.pin_levels(self._turns)
        batch.restart(envs)
        is_guided = random.random(len(envs)) < GUIDED_SHARE * (1 - self._rates[levels])
        for env in envs[is_guided]:
            starts = self._lessons[self._turns[env]].starts
            batch.place(np.array([env]), starts[random.integers(len(starts))])
        batch.set_frame_limits(envs, NO_LIMIT)
        self._is_guided[envs], self._patience[envs] = is_guided, PATIENCE_STEPS
        self._best[envs] = batch.progress()[envs]
