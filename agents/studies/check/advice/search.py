"""Choosing changes, one place at a time, until the level reaches the target."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from platform_env.agents.studies.check.advice.changes import Change, adjoins, changed, size_of
from platform_env.agents.studies.check.advice.easing import easings
from platform_env.agents.studies.check.advice.opening import openings
from platform_env.agents.studies.check.advice.trials import Question, Trial, Trials
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.measurement import KeptPlan
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.sights import Pixel, sights_of

MOST_CHANGES = 12
MOST_OFFERED = 3
BUDGET_SECONDS = 40  # of counted work, for one level


class Proposal(NamedTuple):
    """Its rate is from random numbers that played no part in choosing it."""

    changes: tuple[Change, ...]
    success_rate: float
    interval: Interval
    route: tuple[Pixel, ...]


@dataclass(frozen=True)
class Advice:
    """How far the search has got for one level. Each step is a job, so that it is stored."""

    plan: KeptPlan | None
    changes: tuple[Change, ...] = ()
    steps: int = 0
    budget_spent: float = 0.0  # a share
    # At the end: edits that reach the target, the smallest first, or the one that came nearest.
    proposals: list[Proposal] | None = None

    @property
    def is_final(self) -> bool:
        return self.budget_spent <= 1

    @property
    def progress(self) -> float:
        """The share of its limits that is used."""
        used = max(self.steps / MOST_CHANGES, self.budget_spent)
        return 1.0 if self.proposals is not None else min(used, 1.0)


def advance(question: Question, advice: Advice) -> Advice:
    """With one more change, or with its proposals."""
    seconds = BUDGET_SECONDS * question.conditions.budget
    budget = Budget(seconds * (1 - advice.budget_spent), math.inf)
    trials = Trials(question, budget, advice.steps)
    # A change that has been found is played to the end, whatever that costs.
    unlimited = Trials(question, Budget(math.inf, math.inf), advice.steps)
    trial, step, reaching = unlimited.again(advice.changes, advice.plan), None, []
    with suppress(OutOfBudgetError):
        if step := _improved(trial, trials):
            trial, others = step
            if trial.rate >= question.target:
                trial = _pruned(trial, unlimited)
                reaching = _reaching([unlimited.confirm(trial)], question)
            if reaching:
                reaching += _alternatives(trial, others, trials)
    spent = advice.budget_spent + budget.seconds_spent / seconds
    advice = Advice(trial.plan, trial.changes, advice.steps + 1, spent)
    if reaching:
        return replace(advice, proposals=list(map(_proposal, reaching)))
    if step and advice.steps < MOST_CHANGES:
        return advice
    is_any_use = trial.changes and trial.evaluation
    return replace(advice, proposals=[_proposal(unlimited.confirm(trial))] if is_any_use else [])


def _improved(trial: Trial, trials: Trials) -> tuple[Trial, list[Change]] | None:
    """The level with one more change, and the changes that might take that one's place."""
    has_route = trial.solution.verdict == "beatable"
    for changes in (easings if has_route else openings)(trial, trials):
        unrated = []
        for index, change in enumerate(changes[:MOST_OFFERED]):
            made = (*trial.changes, change)
            better = trials.play(made if has_route else _only_needed(made, trials), trial)
            step = better, changes[index + 1 :]
            if better.solution.verdict == "beatable" and not better.plan:
                unrated.append(step)  # too tight to play, and the next change may not be
            elif not has_route or better.rate > trials.set_beside(trial, better).rate:
                return step
        if unrated and not trial.plan:
            return unrated[0]
    return None


def _only_needed(changes: tuple[Change, ...], trials: Trials) -> tuple[Change, ...]:
    """An earlier change may have led to a dead end."""
    for change in changes[:-1]:
        rest = tuple(other for other in changes if other is not change)
        if trials.has_route(changed(trials.question.level, rest)):
            changes = rest
    return changes


def _pruned(trial: Trial, trials: Trials) -> Trial:
    """Without the earlier changes that the last has made needless."""
    for change in trial.changes[:-1]:
        rest = tuple(other for other in trial.changes if other is not change)
        is_apart = not any(adjoins(change, other) for other in rest)
        if is_apart and trials.has_route(changed(trials.question.level, rest)):
            smaller = trials.play(rest, trial)
            trial = smaller if smaller.rate >= trials.question.target else trial
    return trial


def _alternatives(best: Trial, others: list[Change], trials: Trials) -> list[Trial]:
    tried = [trials.play((*best.changes[:-1], each), best) for each in others[: MOST_OFFERED - 1]]
    confirmed = [trials.confirm(trial) for trial in _reaching(tried, trials.question)]
    return sorted(_reaching(confirmed, trials.question), key=lambda trial: size_of(trial.changes))


def _reaching(tried: list[Trial], question: Question) -> list[Trial]:
    return [trial for trial in tried if trial.rate >= question.target]


def _proposal(trial: Trial) -> Proposal:
    assert trial.evaluation
    route = sights_of(trial.analysis.game, trial.solution).route
    return Proposal(trial.changes, trial.rate, trial.evaluation.interval, route)
