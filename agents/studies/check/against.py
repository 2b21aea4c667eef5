"""Setting a check against an earlier one, to show what an edit did."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.studies.check.jobs import Side, rematch
from platform_env.agents.studies.check.results import Before, CheckedLevel
from platform_env.agents.studies.differences.contrasts import JumpPair, paired_jumps
from platform_env.agents.studies.differences.intervals import (
    Interval,
    difference_interval,
    is_clear,
)
from platform_env.agents.studies.engine import Engine
from platform_env.agents.studies.records import Result
from platform_env.agents.studies.reopening import read_result
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import DATA, FORMATS, PAGE
from platform_env.agents.studies.workers.surviving import Crash
from platform_env.errors import InputError, located


@dataclass(frozen=True)
class _StoredCheck(Result):
    levels: list[CheckedLevel]


def stored_check(old: Any) -> Path | None:
    """The JSON of an earlier check, from that or its folder. None for anything else: old levels."""
    if not isinstance(old, str | os.PathLike):
        return None
    path = Path(old, DATA) if all(Path(old, name).exists() for name in (DATA, PAGE)) else Path(old)
    if path.suffix.lower() != ".json":
        return None
    with located(path):
        document = files.read_json(path)  # it may be a map, from Tiled or LDtk
    return path if isinstance(document, dict) and {"summary", "settings"} <= set(document) else None


def stored_levels(path: Path, timing_error_ms: float) -> list[CheckedLevel]:
    with located(path):
        document = files.read_json(path)  # what --json prints has no format
        if "gone" not in document:
            raise InputError("this is another study's result. Give that of a check, or old levels.")
        files.check_format(document.get("format", 1), "check", FORMATS["check"])
        result = read_result(_StoredCheck, document)
        if (earlier := result.settings["timing_error_ms"]) != timing_error_ms:
            raise InputError(
                f"its rates are at {earlier:g} ms of timing error, and can't be set against those "
                f"at {timing_error_ms:g}. Give --timing-error {earlier:g}."
            )
    return result.levels


def set_against(
    levels: Sequence[CheckedLevel], old: Sequence[CheckedLevel], engine: Engine
) -> tuple[list[CheckedLevel], list[str]]:
    """The levels with their `before`, and the names that only `old` has.

    Levels are paired by name. One level is paired with one, whatever they are called.
    """
    is_pair = len(levels) == len(old) == 1
    earlier = {levels[0].name if is_pair else level.name: level for level in old}
    pairs = {new.name: (earlier[new.name], new) for new in levels if new.name in earlier}
    compared = {name: _rates(*pair) for name, pair in pairs.items()}
    jobs = {
        name: partial(rematch, sides[0], sides[1], engine.conditions)
        for name, pair in pairs.items()
        if len(sides := [side for level in pair for side in _side(level)]) == 2
        if not _is_unchanged(*pair)
    }
    played = engine.results("Comparing", list(jobs.values()), engine.surviving)
    for name, rates in zip(jobs, played, strict=True):
        if not isinstance(rates, Crash) and len(rates) == 2:
            compared[name] = [(rate.success_rate, rate.interval) for rate in rates]
    paired = [
        replace(new, before=_before(*pairs[new.name], compared[new.name]))
        if new.name in pairs
        else new
        for new in levels
    ]
    return paired, [name for name in earlier if name not in pairs]


def _side(level: CheckedLevel) -> list[Side]:
    """None for a level without a plan, as all are that an older version checked."""
    return [Side(level.content, level.tuning, p) for p in level.plans.values() if level.content]


def _is_unchanged(old: CheckedLevel, new: CheckedLevel) -> bool:
    return bool(old.content) and (old.content, old.tuning) == (new.content, new.tuning)


def _rates(old: CheckedLevel, new: CheckedLevel) -> list[tuple[float, Interval]]:
    """As measured. Another seed or version makes no difference to one and the same game."""
    sides = (new, new) if _is_unchanged(old, new) else (old, new)
    return [
        (s.success_rate, s.interval) for s in sides if s.success_rate is not None and s.interval
    ]


def _before(old: CheckedLevel, new: CheckedLevel, rated: list[tuple[float, Interval]]) -> Before:
    before = Before(old.verdict, old.success_rate, None, None, None)
    if len(rated) == 2:
        (was, of_old), (now, of_new) = rated
        interval = difference_interval(was, of_old, now, of_new)
        before = replace(before, difference=now - was, interval=interval, rates=(was, now))
        if is_clear(interval):
            before = replace(before, description=_of_rates(old, new, was, now))
    if new.verdict != old.verdict:
        changed = f"{new.name} was {_standing(old)}, and is now {_standing(new)}."
        before = replace(before, description=changed)
    return before


def _of_rates(old: CheckedLevel, new: CheckedLevel, was: float, now: float) -> str:
    rates = [wording.percent(rate) for rate in (was, now)]
    own = [wording.percent(level.success_rate or 0) for level in (old, new)]
    how = "" if rates == own else ", when each is played the better of their two ways"
    if new.plans and old.success_rate and not old.plans:
        how = ", though the old rate is from an earlier version's expert"
    way = "easier" if now > was else "harder"
    behind = _jump_behind(old, new, now - was)
    return f"{new.name} got {way}: from {rates[0]} to {rates[1]}{how}.{behind}"


def _standing(level: CheckedLevel) -> str:
    has_rate = level.verdict == "beatable" and level.success_rate is not None
    rate = f" ({wording.percent(level.success_rate or 0)})" if has_rate else ""
    return ("without a route" if level.verdict == "no_route" else level.verdict) + rate


def _jump_behind(old: CheckedLevel, new: CheckedLevel, difference: float) -> str:
    """The jump whose deaths changed most, the way that the rate did."""

    def saved(pair: JumpPair) -> float:
        return (pair.deaths[0] - pair.deaths[1]) * difference

    pair = max(paired_jumps(old.jumps, new.jumps, new.tile_size), key=saved, default=None)
    if not pair or saved(pair) <= 0:
        return ""
    was, now = map(wording.percent, pair.deaths)
    return f" The {wording.jump(pair.b or pair['a'])} ends {now} of attempts, and ended {was}."
