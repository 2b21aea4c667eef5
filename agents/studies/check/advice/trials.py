"""Playing a level with some changes made."""

from typing import NamedTuple

import numpy as np

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import NoPlanError, play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.check.advice.changes import Change, changed
from platform_env.agents.studies.solving import SOLVER_MB
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.sim.records import WON, Array
from platform_env.solver import Solution, solve
from platform_env.tuning import Tuning

# A budget of memory, unlike one of time, gives the same answer on any machine.
GLANCE_MB = 8
STRETCH_EPISODES, STRETCH_EFFORT = 400, 0.125  # a rough rate is enough to rank changes by


class Question(NamedTuple):
    level: Level
    tuning: Tuning
    target: float
    timing_error_ms: float
    episodes: int
    seed: int
    has_tiles: bool


class Trial(NamedTuple):
    changes: tuple[Change, ...]
    level: Level
    solution: Solution
    evaluation: Evaluation | None = None  # None without a route
    blamed: Array = np.zeros(0, int)  # for each lost episode, an index of the jumps or -1
    ends: Array = np.zeros((0, 2))  # where each of those ended

    @property
    def rate(self) -> float:
        return self.evaluation.success_rate if self.evaluation else 0.0


class Trials:
    """All candidates meet the same random numbers. Each confirmation has new ones."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._confirmations = seeded(question.seed, Purpose.CONFIRMATION)

    def play(self, changes: tuple[Change, ...]) -> Trial:
        level = changed(self.question.level, changes)
        solution = solve(level, self.question.tuning, memory_mb=SOLVER_MB)
        return self._play(
            Trial(changes, level, solution), seeded(self.question.seed, Purpose.CHECK)
        )

    def confirm(self, trial: Trial) -> Trial:
        return self._play(trial, self._confirmations.spawn(1)[0])

    def has_route(self, level: Level) -> bool:
        return self._glance(level) is not None

    def rate_of(self, stretch: Level) -> float:
        if not (solution := self._glance(stretch)):
            return 0.0
        seed = seeded(self.question.seed, Purpose.CHECK)
        return self._play(Trial((), stretch, solution), seed, roughly=True).rate

    def _glance(self, level: Level) -> Solution | None:
        """A route from a short search, which misses those that are very tight."""
        try:
            solution = solve(level, self.question.tuning, windows=False, memory_mb=GLANCE_MB)
        except InputError:  # a change may have buried the spawn
            return None
        return solution if solution.verdict == "beatable" else None

    def _play(self, trial: Trial, seed: np.random.SeedSequence, *, roughly: bool = False) -> Trial:
        question = self.question
        if trial.solution.verdict != "beatable":
            return trial
        try:
            attempts = play_expert(
                trial.level,
                question.tuning,
                question.timing_error_ms,
                episodes=STRETCH_EPISODES if roughly else question.episodes,
                seed=seed,
                solution=trial.solution,
                effort=STRETCH_EFFORT if roughly else 1.0,
            )
        except NoPlanError:
            return trial
        lost = attempts.rollouts.outcomes != WON
        return trial._replace(
            evaluation=Evaluation.of(attempts.rollouts),
            blamed=attempts.blamed[lost],
            ends=attempts.rollouts.ends[lost],
        )
