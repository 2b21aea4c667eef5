"""Playing a level with some changes made, within a budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import Attempts, play_strategy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.check.advice.changes import Change, changed
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import KeptPlan
from platform_env.agents.studies.measuring.plans import improved, kept, restored
from platform_env.agents.studies.solving import analysis_of
from platform_env.errors import InputError
from platform_env.expert import Analysis, NoPlanError
from platform_env.expert.strategy import Strategy
from platform_env.levels import Level
from platform_env.sim.records import WON, Array
from platform_env.solver.budget import FRAMES_A_SECOND, Budget
from platform_env.solver.solution import Solution
from platform_env.tuning import Tuning

GLANCE_MB = 8
STRETCH_EPISODES, STRETCH_EFFORT = 400, 0.125  # a rough rate is enough to rank changes by
CLOSE_CALL_EPISODES = 4000
SETTING_UP_SECONDS = 0.02  # the work of any trial, before it searches or plays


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
    evaluation: Evaluation | None = None  # None without a plan
    plan: KeptPlan | None = None
    blamed: Array = np.zeros(0, int)  # for each lost episode, an index of the jumps or -1
    ends: Array = np.zeros((0, 2))  # where each of those ended

    @property
    def solution(self) -> Solution:
        return self.analysis.solution

    @property
    def rate(self) -> float:
        return self.evaluation.success_rate if self.evaluation else 0.0


class Trials:
    """All candidates meet the same random numbers. Each confirmation has new ones.

    Any method may raise OutOfBudgetError.
    """

    def __init__(self, question: Question, budget: Budget, step: int) -> None:
        self.question, self._budget, self._conditions = question, budget, question.conditions
        self._error_ms, seed = self._conditions.headline_ms, self._conditions.seed
        self._choosing = seeded(seed, Purpose.CHECK)
        self._confirmations = seeded(seed, Purpose.CONFIRMATION).spawn(step + 1)[step]

    def again(self, changes: tuple[Change, ...], plan: KeptPlan | None) -> Trial:
        """With the plan that was made for just these changes."""
        trial = self._unplayed(changes)
        if plan:
            restored(trial.analysis, plan, self._error_ms)
        return self._play(trial, self._choosing)

    def play(self, changes: tuple[Change, ...], beside: Trial) -> Trial:
        trial = self._unplayed(changes)
        self._offer(trial, beside)
        return self._play(trial, self._choosing)

    def set_beside(self, trial: Trial, other: Trial) -> Trial:
        return self._play(trial, self._choosing) if self._offer(trial, other) else trial

    def confirm(self, trial: Trial) -> Trial:
        return self._play(trial, self._confirmations.spawn(1)[0])

    def has_route(self, level: Level) -> bool:
        return self._glance(level) is not None

    def rate_of(self, stretch: Level) -> float:
        analysis = self._glance(stretch)
        played = analysis and self._tried(
            analysis, self._choosing, STRETCH_EPISODES, STRETCH_EFFORT
        )
        return float(np.mean(played.rollouts.outcomes == WON)) if played else 0.0

    def _unplayed(self, changes: tuple[Change, ...]) -> Trial:
        level = changed(self.question.level, changes)
        return Trial(changes, level, analysis_of(level, self.question.tuning, self._conditions))

    def _offer(self, trial: Trial, other: Trial) -> bool:
        """Whether the other's plan is better here, and is played from now on."""
        if not other.plan:
            return False
        with self._counting(trial.analysis):
            own, plans = self._strategy(trial.analysis), [other.plan.plan]
            return bool(improved(trial.analysis, own, plans, self._error_ms, self._conditions))

    def _glance(self, level: Level) -> Analysis | None:
        """A route from a short search, which misses those that are very tight."""
        try:
            analysis = Analysis(level, self.question.tuning, memory_mb=GLANCE_MB)
        except InputError:  # a change may have buried the spawn
            return None
        with self._counting(analysis):
            return analysis if analysis.found.verdict == "beatable" else None

    def _play(self, trial: Trial, seed: np.random.SeedSequence) -> Trial:
        """A close call gets more episodes, so that chance doesn't make an edit larger."""
        episodes = self._conditions.episodes
        if not (attempts := self._tried(trial.analysis, seed, episodes)):
            return trial
        low, high = Evaluation.of(attempts.rollouts).interval
        if low < self.question.target < high and episodes < CLOSE_CALL_EPISODES:
            attempts = self._tried(trial.analysis, seed, CLOSE_CALL_EPISODES) or attempts
        lost = attempts.rollouts.outcomes != WON
        return trial._replace(
            evaluation=Evaluation.of(attempts.rollouts),
            plan=kept(trial.analysis.strategy(self._error_ms)),
            blamed=attempts.blamed[lost],
            ends=attempts.rollouts.ends[lost],
        )

    def _tried(
        self, analysis: Analysis, seed: np.random.SeedSequence, episodes: int, effort: float = 1
    ) -> Attempts | None:
        with self._counting(analysis):
            if not (strategy := self._strategy(analysis, effort)):
                return None
        before = strategy.seconds_spent
        played = play_strategy(analysis, strategy, episodes=episodes, seed=seed)
        recovering = (strategy.seconds_spent - before) * FRAMES_A_SECOND
        self._budget.spend(round(recovering + played.rollouts.seconds.sum() * analysis.game.fps))
        return played

    def _strategy(self, analysis: Analysis, effort: float = 1) -> Strategy | None:
        try:
            return analysis.strategy(self._error_ms, effort)
        except NoPlanError:
            return None

    @contextmanager
    def _counting(self, analysis: Analysis) -> Iterator[None]:
        before = analysis.seconds_spent
        yield
        seconds = SETTING_UP_SECONDS + analysis.seconds_spent - before
        self._budget.spend(round(seconds * FRAMES_A_SECOND))
