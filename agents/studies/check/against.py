"""Setting a check against an earlier one, to show what an edit did."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from platform_env import files
from platform_env.agents.studies.check.results import Before, CheckedLevel
from platform_env.agents.studies.differences.intervals import difference_interval, is_clear
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import DATA, schema
from platform_env.agents.studies.store.folder import SETTINGS
from platform_env.errors import InputError, located
from platform_env.solver.solution import Verdict

SAME_JUMP_SHARE = 0.5  # of the way to the route's next take-off, within which one is the same
VERDICTS = {
    "beatable": "beatable",
    "no_route": "without a route",
    "unknown": "unknown",
    "invalid": "invalid",
}


class _Jump(BaseModel):
    x: float
    y: float
    place: str
    deaths: schema.Share | None


class _Level(BaseModel):
    name: str
    verdict: Verdict | Literal["invalid"]
    success_rate: schema.Share | None
    interval: tuple[schema.Share, schema.Share] | None
    jumps: list[_Jump]


class _Settings(BaseModel):
    timing_error_ms: float


class _Result(BaseModel):
    levels: list[_Level]
    settings: _Settings


def stored_levels(old: Any, timing_error_ms: float) -> list[CheckedLevel] | None:
    """From an earlier check's folder, or its JSON. None if `old` is something else: old levels."""
    if not isinstance(old, str | os.PathLike):
        return None
    path = (
        Path(old) / DATA
        if (Path(old) / SETTINGS).exists() and (Path(old) / "work").is_dir()
        else Path(old)
    )
    if path.suffix.lower() != ".json":
        return None
    with located(path):
        document = files.read_json(path)
        if not (isinstance(document, dict) and {"summary", "settings"} <= document.keys()):
            return None  # a map, from Tiled or LDtk
        if "target" not in document["settings"]:
            raise InputError("this is another study's result. Give that of a check, or old levels.")
        result = schema.checked(_Result, document, "check")
        if (earlier := result.settings.timing_error_ms) != timing_error_ms:
            raise InputError(
                f"its rates are at {earlier:g} ms of timing error, and can't be set against those "
                f"at {timing_error_ms:g}. Give --timing-error {earlier:g}."
            )
    return [CheckedLevel(file=None, reason="", **level.model_dump()) for level in result.levels]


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
    difference = interval = description = None
    if new.success_rate is not None and old.success_rate is not None:
        assert new.interval and old.interval
        difference = new.success_rate - old.success_rate
        interval = difference_interval(
            old.success_rate, old.interval, new.success_rate, new.interval
        )
    if new.verdict != old.verdict:
        description = f"{new.name} was {_standing(old)}, and is now {_standing(new)}."
    elif difference and interval and is_clear(interval):
        rates = (wording.percent(level.success_rate or 0) for level in (old, new))
        way = "easier" if difference > 0 else "harder"
        description = "{} got {}: from {} to {}.".format(new.name, way, *rates)
        description += _jump_behind(*((old, new) if difference > 0 else (new, old)), difference > 0)
    return Before(old.verdict, old.success_rate, difference, interval, description)


def _standing(level: CheckedLevel) -> str:
    has_rate = level.verdict == "beatable" and level.success_rate is not None
    rate = f" ({wording.percent(level.success_rate or 0)})" if has_rate else ""
    return VERDICTS[level.verdict] + rate


def _jump_behind(harder: CheckedLevel, easier: CheckedLevel, got_easier: bool) -> str:
    """The jump of the harder version whose deaths differ most from its counterpart's."""

    def counterpart_deaths(jump: dict[str, Any]) -> float:
        def distance(other: dict[str, Any]) -> float:
            return math.hypot(other["x"] - jump["x"], other["y"] - jump["y"])

        reach = min((distance(each) for each in harder.jumps if each is not jump), default=math.inf)
        near = (each for each in easier.jumps if distance(each) <= SAME_JUMP_SHARE * reach)
        return float(sum(each["deaths"] or 0 for each in near))

    gaps = [((jump["deaths"] or 0) - counterpart_deaths(jump), jump) for jump in harder.jumps]
    gap, jump = max(gaps, key=lambda pair: pair[0], default=(0, {}))
    if gap <= 0:
        return ""
    shares = map(wording.percent, (jump["deaths"], counterpart_deaths(jump)))
    was, now = shares if got_easier else reversed(list(shares))
    return f" The jump from {jump['place']} ends {now} of attempts, and ended {was}."
