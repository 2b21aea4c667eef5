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
        return self._play(Trial((), stretch, analysis), seed, roughly=True).rate

    def _glance(self, level: Level) -> Analysis | None:
        """A route from a short search, which misses those that are very tight."""
        try:
            analysis = Analysis(level, self.question.tuning, memory_mb=GLANCE_MB)
        except InputError:  # a change may have buried the spawn
            return None
        return analysis if analysis.found.verdict == "beatable" else None

    def _play(self, trial: Trial, seed: np.random.SeedSequence, *, roughly: bool = False) -> Trial:
        conditions = self.question.conditions
        try:
            attempts = play_expert(
                trial.analysis,
                conditions.headline_ms,
                episodes=STRETCH_EPISODES if roughly else conditions.episodes,
                seed=seed,
                effort=STRETCH_EFFORT if roughly else 1.0,
            )
        except NoPlanError:
            return trial
        lost = attempts.rollouts.outcomes != WON
        return trial._replace(
            evaluation=Evaluation.of(attempts.rollouts),
            blamed=trial.blamed if roughly else attempts.blamed[lost],
            ends=attempts.rollouts.ends[lost],
        )
