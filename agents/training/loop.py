"""The training loop: update and check, until a limit or a stopping rule ends it."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from platform_env.agents.extras import needing_extra
from platform_env.agents.runs import Check
from platform_env.agents.training.evaluator import Evaluator
from platform_env.agents.training.plan import Plan

if TYPE_CHECKING:
    from platform_env.agents.sb3.learner import Learner

Rule: TypeAlias = Callable[[Check], bool]  # whether to stop at this check


class Limits(NamedTuple):
    steps: float = math.inf
    seconds: float = math.inf


class Loop:
    """Its steps, clock and evaluator go on from one `run` to the next, whichever learner it is."""

    def __init__(
        self,
        evaluator: Evaluator,
        limits: Limits,
        on_check: Callable[["Learner", Check], None] = lambda learner, check: None,
        resumed: Check | None = None,
        began: float | None = None,
    ) -> None:
        """Steps count on from `resumed`. The time limit counts from `began`, a `perf_counter`."""
        self._evaluator, self._limits, self._on_check = evaluator, limits, on_check
        self.steps, self._earlier_seconds, _ = resumed or Check(0, 0.0, 0.0)
        self._began = time.perf_counter() if began is None else began

    def run(self, learner: "Learner", rules: Mapping[str, Rule]) -> str:
        """Returns the name of the first rule that holds at a check, or "steps" or "minutes"."""
        while True:
            limit = self._limit_reached()
            if limit or self.steps >= self._evaluator.next_due:
                check = self.check(learner)
                if stopped_by := next((name for name in rules if rules[name](check)), limit):
                    return stopped_by
            self.steps += learner.update()

    def check(self, learner: "Learner") -> Check:
        seconds = self._earlier_seconds + time.perf_counter() - self._began
        check = self._evaluator.examine(learner.policy(), self.steps, seconds)
        self._on_check(learner, check)
        return check

    def _limit_reached(self) -> str | None:
        if self.steps >= self._limits.steps:
            return "steps"
        return "minutes" if time.perf_counter() - self._began >= self._limits.seconds else None


class Plateau:
    """A rule: the rate has not risen by `gain` for `steps`, or for `share` of all so far."""

    def __init__(self, gain: float, steps: int, share: float) -> None:
        self._gain, self._steps, self._share = gain, steps, share
        self._mark = Check(0, 0.0, 0.0)  # the last real improvement

    def __call__(self, check: Check) -> bool:
        has_no_wins = check.success_rate < self._gain  # which is no plateau
        if has_no_wins or check.success_rate >= self._mark.success_rate + self._gain:
            self._mark = check
        return check.steps - self._mark.steps >= max(self._steps, self._share * check.steps)


@contextmanager
def learners() -> Iterator[Callable[[Plan], "Learner"]]:
    """Gives the function that makes a learner, with torch set up for it."""
    with needing_extra("train"):
        from platform_env.agents.sb3.learner import Learner, lean_torch
    with lean_torch():
        yield Learner
