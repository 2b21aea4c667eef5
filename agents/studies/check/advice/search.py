"""Choosing changes, one place at a time, until the level reaches the target."""

from typing import NamedTuple

from platform_env.agents.studies.check.advice.changes import Change, changed, size_of
from platform_env.agents.studies.check.advice.easing import easings
from platform_env.agents.studies.check.advice.opening import openings
from platform_env.agents.studies.check.advice.trials import Question, Trial, Trials
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.solver.sights import Pixel, sights_of

MOST_CHANGES = 12
MOST_OFFERED = 3


class Proposal(NamedTuple):
    changes: tuple[Change, ...]
    success_rate: float
    interval: Interval
    route: tuple[Pixel, ...]


def advise(question: Question) -> list[Proposal]:
    """Edits that each reach the target, the smallest first, or else the one that came nearest.

    Their rates are from random numbers that played no part in choosing them.
    """
    return [
        Proposal(changes, rate.success_rate, rate.interval, sights_of(own.game, own.solution).route)
        for changes, _, own, rate, *_ in _searched(question)
        if rate
    ]


def _searched(question: Question) -> list[Trial]:
    trials = Trials(question)
    trial = trials.play(())
    for _ in range(MOST_CHANGES):
        step = _improved(trial, trials)
        if step is None:
            break
        trial, others = step
        if trial.rate >= question.target:
            trial = trials.confirm(trial)
            if trial.rate >= question.target:
                return [trial, *_alternatives(trial, others, trials)]
    return [trials.confirm(trial)] if trial.changes and trial.evaluation else []


def _improved(trial: Trial, trials: Trials) -> tuple[Trial, list[Change]] | None:
    """The level with one more change, and the changes that might take that one's place."""
    has_route = trial.solution.verdict == "beatable"
    for changes in (easings if has_route else openings)(trial, trials):
        for index, change in enumerate(changes[:MOST_OFFERED]):
            made = (*trial.changes, change)
            better = trials.play(made if has_route else _only_needed(made, trials))
            if better.rate > trial.rate or not has_route:
                return better, changes[index + 1 :]
    return None


def _only_needed(changes: tuple[Change, ...], trials: Trials) -> tuple[Change, ...]:
    """An earlier change may have led to a dead end."""
    for change in changes[:-1]:
        rest = tuple(other for other in changes if other is not change)
        if trials.has_route(changed(trials.question.level, rest)):
            changes = rest
    return changes


def _alternatives(best: Trial, others: list[Change], trials: Trials) -> list[Trial]:
    tried = (trials.play((*best.changes[:-1], change)) for change in others[: MOST_OFFERED - 1])
    confirmed = (trials.confirm(trial) for trial in tried if trial.rate >= trials.question.target)
    reaching = (trial for trial in confirmed if trial.rate >= trials.question.target)
    return sorted(reaching, key=lambda trial: size_of(trial.changes))
