"""Setting a check against an earlier one, to show what an edit did."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.studies.check.results import Before, CheckedLevel
from platform_env.agents.studies.differences.contrasts import JumpPair, difference_of, paired_jumps
from platform_env.agents.studies.differences.intervals import is_clear
from platform_env.agents.studies.records import Result
from platform_env.agents.studies.reopening import read_result
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import DATA, FORMATS, PAGE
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
    levels: Sequence[CheckedLevel], old: Sequence[CheckedLevel]
) -> tuple[list[CheckedLevel], list[str]]:
    """The levels with their `before`, and the names that only `old` has.

    Levels are paired by name. One level is paired with one, whatever they are called.
    """
    is_pair = len(levels) == len(old) == 1
    earlier = {levels[0].name if is_pair else level.name: level for level in old}
    paired = [
        replace(level, before=_before(level, earlier[level.name]))
        if level.name in earlier
        else level
        for level in levels
    ]
    names = {level.name for level in levels}
    return paired, [name for name in earlier if name not in names]


def _before(new: CheckedLevel, old: CheckedLevel) -> Before:
    (difference, interval), description = difference_of(old, new), None
    if new.verdict != old.verdict:
        description = f"{new.name} was {_standing(old)}, and is now {_standing(new)}."
    elif difference and interval and is_clear(interval):
        rates = (wording.percent(level.success_rate or 0) for level in (old, new))
        way = "easier" if difference > 0 else "harder"
        description = "{} got {}: from {} to {}.".format(new.name, way, *rates)
        description += _jump_behind(old, new, difference)
    return Before(old.verdict, old.success_rate, difference, interval, description)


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
    return f" The jump from {(pair.b or pair['a']).place} ends {now} of attempts, and ended {was}."
