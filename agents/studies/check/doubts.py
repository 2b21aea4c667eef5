"""Measuring a level together with the doubts on which its verdict or its rate rests."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import Measurement
from platform_env.agents.studies.measuring.exchange import shared_rates
from platform_env.agents.studies.report.wording import percent
from platform_env.agents.studies.solving import analysis_of
from platform_env.levels import Level
from platform_env.levels.assumptions import Reading
from platform_env.solver import doubts
from platform_env.solver.sights import sights_of
from platform_env.solver.solution import Doubt
from platform_env.tuning import Tuning

NOTABLE_CHANGE = 0.05  # of the rate
MOST_RATED = 6  # other readings of one level; each costs as much as the level itself

Play = Callable[[Level, Tuning], Measurement]


def measure(
    level: Level, tuning: Tuning, conditions: Conditions, play: Play
) -> tuple[Measurement, list[Doubt]]:
    if unknown := doubts.without_answer(level):
        whole = Measurement(verdict="unknown", reason=unknown.reason, cause=unknown.cause)
        return whole, list(unknown.doubts)
    whole = play(level, tuning)
    if whole.verdict == "invalid" or whole.cause == "budget":
        return whole, []
    if not (level.assumptions or level.ignored or level.assumed_enemies):
        return whole, []
    analysis = analysis_of(level, tuning, conditions)
    solution = analysis.weighed(analysis.found)
    if solution.cause == "doubt":
        whole = Measurement(
            verdict="unknown",
            reason=solution.reason,
            cause="doubt",
            tuning=whole.tuning,
            sights=sights_of(analysis.game, analysis.found),
        )
    found = {doubt.what: doubt for doubt in solution.doubts}
    if whole.verdict == "beatable" and whole.success_rate is not None:
        corridor = doubts.Corridor(analysis.game, analysis.found.actions)
        rate_of = partial(_rate_if_it_differs, level, whole, tuning, conditions, play)
        of_rate = _of_rate(level, whole.success_rate, corridor, rate_of)
        found |= {each.what: each for each in of_rate}
    return whole, list(found.values())


def _rate_if_it_differs(
    level: Level,
    whole: Measurement,
    tuning: Tuning,
    conditions: Conditions,
    play: Play,
    reading: Reading,
) -> float | None:
    """None if the two are close, once each may play the other's plan."""
    read = reading.of(level), reading.tuned(tuning)
    other = play(*read)
    rates = [whole.success_rate, other.success_rate]
    sides = [
        (*game, plan)
        for game, measured in (((level, tuning), whole), (read, other))
        for plan in measured.plans.values()
    ]
    if _differ(*rates) and len(sides) == len(shared := shared_rates(sides, conditions)) == 2:
        rates = [each.success_rate for each in shared]
    return rates[1] if _differ(*rates) else None


def _differ(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and abs(first - second) > NOTABLE_CHANGE


def _of_rate(
    level: Level, rate: float, corridor: doubts.Corridor, rate_of: Callable[[Reading], float | None]
) -> Iterator[Doubt]:
    can_rise, rated = rate < 1 - NOTABLE_CHANGE, 0
    for each in doubts.assumptions(level):
        near = corridor.meets(each.rects)
        readings = [reading for reading in each.readings if can_rise or not reading.is_easier]
        if each.topic == "moves" and can_rise and not each.readings:
            yield doubts.doubt(level, each, "It may make the level easier.")
        if not readings or (each.rects and not near):
            continue
        if rated + len(readings) > MOST_RATED:
            yield doubts.doubt(level, each, "It is near the route, and may change the rate.", near)
            continue
        rated += len(readings)
        rates = {reading.words: rate_of(reading) for reading in readings}
        known = {words: other for words, other in rates.items() if other is not None}
        words = max(known, key=lambda words: abs(known[words] - rate), default=None)
        if words and abs(known[words] - rate) > NOTABLE_CHANGE:
            effect = f"If {words}, the rate is {percent(known[words])}, not {percent(rate)}."
            yield replace(doubts.doubt(level, each, effect, near), success_rate=known[words])
