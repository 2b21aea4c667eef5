"""Playing a level with some changes made."""

from typing import NamedTuple

import numpy as np

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.check.advice.changes import Change, changed
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.solving import SOLVER_MB
from platform_env.errors import InputError
from platform_env.expert import Analysis, NoPlanError
from platform_env.levels import Level
from platform_env.sim.records import WON, Array
from platform_env.solver.solution import Solution
from platform_env.tuning import Tuning

# A budget of memory, unlike one of time, gives the same answer on any machine.
GLANCE_MB = 8
STRETCH_EPISODES, STRETCH_EFFORT = 400, 0.125  # a rough rate is enough to rank changes by
CLOSE_CALL_EPISODES = 4000


class Question(NamedTuple):
    level: Level
    tuning: Tuning
    target: float
    conditions: Conditions
    has_tiles: bool


class Trial(NamedTuple):
    changes: tuple[Change, ...]
    level: Level
    analysis: Analysis
    evaluation: Evaluation | None = None  # None without a route
    blamed: Array = np.zeros(0, int)  # for each lost episode, an index of the jumps or -1
    ends: Array = np.zeros((0, 2))  # where each of those ended

    @property
    def solution(self) -> Solution:
        return self.analysis.solution

    @property
    def rate(self) -> float:
        return self.evaluation.success_rate if self.evaluation else 0.0


class Trials:
    """All candidates meet the same random numbers. Each confirmation has new ones."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._confirmations = seeded(question.conditions.seed, Purpose.CONFIRMATION)

    def play(self, changes: tuple[Change, ...]) -> Trial:
        level = changed(self.question.level, changes)
        analysis = Analysis(level, self.question.tuning, memory_mb=SOLVER_MB)
        return self._play(
            Trial(changes, level, analysis), seeded(self.question.conditions.seed, Purpose.CHECK)
        )

    def confirm(self, trial: Trial) -> Trial:
        return self._play(trial, self._confirmations.spawn(1)[0])

    def has_route(self, level: Level) -> bool:
        return self._glance(level) is not None

    def rate_of(self, stretch: Level) -> float:
        if not (analysis := self._glance(stretch)):
            return 0.0
        seed = seeded(self.question.conditions.seed, Purpose.CHECK)
        return self._tried(
            Trial((), stretch, analysis), seed, STRETCH_EPISODES, STRETCH_EFFORT
        ).rate

    def _glance(self, level: Level) -> Analysis | None:
        """A route from a short search, which misses those that are very tight."""
        try:
            analysis = Analysis(level, self.question.tuning, memory_mb=GLANCE_MB)
        except InputError:  # a change may have buried the spawn
            return None
        return analysis if analysis.found.verdict == "beatable" else None

    def _play(self, trial: Trial, seed: np.random.SeedSequence) -> Trial:
        """A close call gets more episodes, so that chance doesn't make an edit larger."""
        episodes = self.question.conditions.episodes
        trial = self._tried(trial, seed, episodes)
        low, high = trial.evaluation.interval if trial.evaluation else (0, 0)
        is_close = low < self.question.target < high and episodes < CLOSE_CALL_EPISODES
        return self._tried(trial, seed, CLOSE_CALL_EPISODES) if is_close else trial

    def _tried(
        self, trial: Trial, seed: np.random.SeedSequence, episodes: int, effort: float = 1
    ) -> Trial:
        ms = self.question.conditions.headline_ms
        try:
            attempts = play_expert(trial.analysis, ms, episodes=episodes, seed=seed, effort=effort)
        except NoPlanError:
            return trial
        lost = attempts.rollouts.outcomes != WON
        return trial._replace(
            evaluation=Evaluation.of(attempts.rollouts),
            blamed=attempts.blamed[lost] if effort == 1 else trial.blamed,
            ends=attempts.rollouts.ends[lost],
        )
