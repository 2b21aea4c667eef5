"""Reading a finished study's result, whichever release wrote it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from platform_env import files
from platform_env.agents.studies.measurement import error_key
from platform_env.agents.studies.records import checked
from platform_env.agents.studies.store import WORK, differing_keys, digest
from platform_env.levels import Level
from platform_env.levels.ruler import Ruler

T = TypeVar("T")
Plain = dict[str, Any]


def read_result(shape: type[T], document: Plain, study: Mapping[str, Any] | None = None) -> T:
    """`study` is the settings of its folder, where format 1 kept the tunings."""
    with files.undamaged("result"):
        for level, side, measured in _measurements(document):
            if "tuning" not in measured:
                _from_format_1(measured, _tuning(study, level, side), document["settings"])
            measured["rates"] = {rate["timing_error_ms"]: rate for rate in measured["rates"]}
        for contrast in document["levels"] if "names" in document else ():
            _share_jumps(contrast)
    return checked(shape, document, "result")


def is_same_study(folder: Path, old: Plain, new: Plain, levels: Sequence[Level]) -> bool:
    """Whether a folder with the settings `old` answers the same question, in another release."""
    changed = set(differing_keys(old, new)) - {"release", "version", "seconds"}
    if "release" in old:
        return not changed
    is_trained_in_both = (old.get("agent"), new["agent"]) == (None, "trained")
    if changed - {"levels"} - ({"agent"} if is_trained_in_both else set()):
        return False
    return all(map(_was_played, [folder] * len(levels), [old] * len(levels), levels, old["tuning"]))


def _was_played(folder: Path, settings: Plain, level: Level, tuning: Plain) -> bool:
    """Formats 1 and 2 know a level only by a digest, which names the work of its first cell.

    Without this test, a level that was edited since would be given its old rates.
    """
    document = {key: value for key, value in level.to_dict().items() if key != "theme"}
    if '"stomp_speed"' not in json.dumps(settings):
        boxes = document["boxes"]
        document["boxes"] = [b | {"kind": "hazard"} if b["kind"] == "enemy" else b for b in boxes]
    axes = [] if settings["command"] == "compare" else settings["values"]
    first = {key: values[0] for key, values, _ in axes}
    names = (digest([digest(document | {"format": number}), tuning, first]) for number in (1, 2))
    return any(any((folder / WORK).glob(f"{name}-*")) for name in names)


def _measurements(document: Plain) -> Iterator[tuple[int, str, Plain]]:
    """Each with the index of its level, and its side if it is one of a comparison's."""
    for key in ("cells", "recommended", "current"):
        names = list(dict.fromkeys(cell["level"] for cell in document.get(key, ())))
        yield from ((names.index(cell["level"]), "", cell) for cell in document.get(key, ()))
    for index, level in enumerate(document.get("levels", ())):
        if "verdict" in level:
            yield index, "", level
        else:
            yield from ((index, side, level[side]) for side in "ab")
            yield from ((index, "a", effect["cell"]) for effect in level["effects"])


def _tuning(study: Mapping[str, Any] | None, level: int, side: str) -> Plain:
    return dict({} if not study else study["values"] if side == "b" else study["tuning"][level])


def _from_format_1(measured: Plain, base: Plain, settings: Plain) -> None:
    """Its first release kept deaths at the headline error only, and a check had no `rates`."""
    measured["tuning"] = base | measured.get("values", {})
    measured.setdefault("rates", [])
    headline, fps = error_key(settings["timing_error_ms"]), measured["tuning"].get("fps")
    for number, jump in enumerate(measured["jumps"], start=1):
        jump.setdefault("number", number)
        jump.setdefault("place", Ruler().name((jump["x"], jump["y"])))
        jump.setdefault("kind", None)
        jump.setdefault("capped", jump["window_frames"] == fps)  # counting stopped at a second
        deaths = {} if jump["deaths"] is None else {headline: jump["deaths"]}
        jump.setdefault("deaths_by_error", deaths)


def _share_jumps(contrast: Plain) -> None:
    """Its table of jumps repeats those of its two sides."""
    for row in contrast["jumps"]:
        for side in filter(row.get, "ab"):
            own = contrast[side]["jumps"]
            row[side] = next(jump for jump in own if jump.items() >= row[side].items())
