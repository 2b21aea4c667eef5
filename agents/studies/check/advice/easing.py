"""Changes that ease the deadliest part of a level that can be beaten."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby

import numpy as np

from platform_env.agents.studies.check.advice.candidates import Series, Surroundings, Trouble
from platform_env.agents.studies.check.advice.changes import Change, changed, preference
from platform_env.agents.studies.check.advice.trials import Trial, Trials
from platform_env.agents.studies.check.stretches import Course
from platform_env.errors import InputError
from platform_env.sim.records import Array

MOST_PLACES = 4  # that are tried before giving up
LEAST_GAIN = 0.25  # the share of a place's losses that a change must save to be worth making
MOST_STRETCHES = 40  # played for one place
MOST_DEATHS = 50  # places kept of where it died


def easings(trial: Trial, trials: Trials) -> Iterator[list[Change]]:
    """For each place, from the deadliest on, the smallest changes that help. The best is first."""
    course = Course(trial.level, trials.question.tuning, trial.solution.actions)
    legs = _legs_blamed(trial, course)
    losses = _losses(trial, trials, course, legs)
    for leg in np.argsort(-losses, kind="stable")[: min(MOST_PLACES, np.count_nonzero(losses))]:
        place = _Place(trial, trials, course, int(leg), float(losses[leg]))
        surroundings = Surroundings(
            trial.level, place.trouble(trial.ends[legs == leg]), trials.question
        )
        yield place.best(surroundings.adjustments()) or place.best(surroundings.last_resorts())


def _losses(trial: Trial, trials: Trials, course: Course, legs: Array) -> Array:
    """Of the attempts that reach each leg. With no plan for the whole, each is played alone."""
    if not trial.evaluation:
        alone = (course.stretch(trial.level, leg, leg) for leg in range(len(course.legs)))
        return np.array([1 - trials.rate_of(stretch) for stretch in alone])
    deaths = np.bincount(legs, minlength=1)
    arrivals = trial.evaluation.episodes - np.cumsum(deaths) + deaths
    shares: Array = deaths / np.maximum(arrivals, 1)
    return shares


def _legs_blamed(trial: Trial, course: Course) -> Array:
    """A death that no jump is behind belongs to the leg that comes next."""
    jumps = trial.solution.jumps
    frames = (
        jumps[index].frame if index >= 0 else int(np.hypot(*(course.feet - end).T).argmin())
        for index, end in zip(trial.blamed, trial.ends, strict=True)
    )
    return np.array([max(course.leg_at(frame), 0) for frame in frames], int)


class _Place:
    """One leg. Changes are judged on the shortest stretch round it that loses as the leg does."""

    def __init__(self, trial: Trial, trials: Trials, course: Course, leg: int, loss: float) -> None:
        self._level, self._trials, self._course, self._leg = trial.level, trials, course, leg
        for self._span in ((leg, leg), (leg - 1, leg), (leg - 1, leg + 1)):
            self._rate = trials.rate_of(course.stretch(trial.level, *self._span))
            if (self._rate or loss == 1) and loss / 2 <= 1 - self._rate <= 2 * loss + 0.05:
                break
        else:
            self._span, self._rate = (0, len(course.legs)), trial.rate
        # The rate here at which the whole level would reach the target.
        elsewhere = min(trial.rate / (1 - loss), 1) if loss < 1 else 1
        self._enough = trials.question.target / max(elsewhere, 1e-9)

    def trouble(self, ends: Array) -> Trouble:
        course = self._course
        frames = course.legs[self._leg] if course.legs else range(len(course.feet))
        feet = course.feet[frames[0] : frames[-1] + 1]
        deaths = ends[:MOST_DEATHS] + np.array([0, course.body[1] / 2])
        return Trouble(tuple(feet[0].tolist()), tuple(feet[-1].tolist()), np.vstack([feet, deaths]))

    def best(self, series: list[Series]) -> list[Change]:
        candidates = sorted(dict.fromkeys(chain(*series)), key=preference)
        worthwhile = min(self._rate + LEAST_GAIN * (1 - self._rate), self._enough)
        for _, alike in groupby(candidates[:MOST_STRETCHES], key=lambda change: change.tiles):
            rates = {change: self._rate_with(change) for change in alike}
            # Those that are enough keep the order of preference.
            ranked = sorted(rates, key=lambda change: -min(rates[change], self._enough))
            if good := [c for c in ranked if rates[c] >= worthwhile and rates[c] > self._rate]:
                return [c for c in good if rates[c] >= self._enough] or good
        return []

    def _rate_with(self, change: Change) -> float:
        with suppress(InputError):
            level = changed(self._level, [change])
            return self._trials.rate_of(self._course.stretch(level, *self._span))
        return 0.0
