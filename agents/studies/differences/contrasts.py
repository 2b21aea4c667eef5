"""What tells two tunings' cells apart."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.differences.intervals import (
    Interval,
    difference_interval,
    is_clear,
)
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import OFF
from platform_env.tuning.keys import ALTERNATIVES, KEYS

SIDES = ("a", "b")
SAME_JUMP_TILES = 3  # take-offs from one height that are closer than this are one jump


@dataclass(frozen=True)
class Contrast:
    """Two tunings on one level. Differences are b − a, and None if either has no rate."""

    level: str
    a: Cell
    b: Cell
    difference: float | None
    interval: Interval | None
    halving_error_ms: dict[str, float | None]  # by side, as below
    only_reached_by: dict[str, list[dict[str, float]]]
    jumps: list[dict[str, Any]]
    effects: list[dict[str, Any]]  # of each changed key alone, on a

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and is_clear(self.interval)

    @classmethod
    def of(
        cls,
        level: Level,
        first: Tuning,
        cells: Sequence[Cell],
        ledges: Sequence[list[dict[str, float]]],
    ) -> "Contrast":
        """`cells` are those of a, of b, and of a with each changed key. `first` is a's tuning."""
        (a, b, *alone), effects = cells, []
        for cell in alone:
            ((key, value),) = cell.values.items()
            change, interval = difference(a, cell)
            own = {"key": key, "a": first.get(key), "b": value}
            effects.append(own | {"difference": change, "interval": interval, "cell": cell})
        return cls(
            level.name,
            a,
            b,
            *difference(a, b),
            dict(zip(SIDES, map(halving_error, (a, b)), strict=True)),
            dict(zip(SIDES, ledges, strict=True)),
            paired_jumps(a, b, level.tile_size),
            effects,
        )

    def to_dict(self) -> dict[str, Any]:
        effects = [effect | {"cell": effect["cell"].to_dict()} for effect in self.effects]
        sides = {"a": self.a.to_dict(), "b": self.b.to_dict()}
        return vars(self) | sides | {"effects": effects, "is_clear": self.is_clear}


def difference(a: Cell, b: Cell) -> tuple[float | None, Interval | None]:
    """Of the rates, b − a; None if either has none."""
    if a.success_rate is None or b.success_rate is None or not (a.interval and b.interval):
        return None, None
    interval = difference_interval(a.success_rate, a.interval, b.success_rate, b.interval)
    return b.success_rate - a.success_rate, interval


def halving_error(cell: Cell) -> float | None:
    """The timing error in ms at which the rate is half its best; None if none measured is."""
    curve = sorted((ms, rate.success_rate) for ms, rate in cell.rates.items())
    if cell.state != "measured" or not any(rate for _, rate in curve):
        return None
    half = max(rate for _, rate in curve) / 2
    for (low_ms, above), (high_ms, below) in itertools.pairwise(curve):
        if above > half >= below:
            return low_ms + (high_ms - low_ms) * (above - half) / (above - below)
    return None


def paired_jumps(a: Cell, b: Cell, tile_size: float) -> list[dict[str, Any]]:
    """The jumps of both routes, each with `a` and `b`, or None where a route has no jump there."""

    def distance(pair: tuple[int, int]) -> float:
        first, second = a.jumps[pair[0]], b.jumps[pair[1]]
        return math.hypot(first["x"] - second["x"], 4 * (first["y"] - second["y"])) / tile_size

    partners: dict[int, int] = {}
    for pair in sorted(itertools.product(range(len(a.jumps)), range(len(b.jumps))), key=distance):
        is_free = pair[0] not in partners and pair[1] not in partners.values()
        if is_free and distance(pair) <= SAME_JUMP_TILES:
            partners[pair[0]] = pair[1]
    rows = [
        {"a": jump, "b": b.jumps[partners[index]] if index in partners else None}
        for index, jump in enumerate(a.jumps)
    ]
    after = -1  # the row of b's previous jump
    for index, jump in enumerate(b.jumps):
        if index not in partners.values():
            rows.insert(after + 1, {"a": None, "b": jump})
        after = next(number for number, row in enumerate(rows) if row["b"] is jump)
    return [{axis: (row["a"] or row["b"] or {})[axis] for axis in "xy"} | row for row in rows]


def changed_keys(a: Tuning, b: Tuning, tile_size: float) -> Values:
    """What to set on `a`, in its own units, to make it `b`."""
    try:
        on_level = Tuning(b, tile_size=tile_size)  # a tuning without one is in the level's pixels
        units = {"time_unit": a["time_unit"], "fps": a["fps"]}
        b = Tuning(on_level, tile_size=a.get("tile_size", tile_size), **units)
    except InputError:
        return {}  # b's numbers are out of range in those units
    restated = {
        key
        for ways in ALTERNATIVES
        for own, other in (ways, ways[::-1])
        if other[0] in b
        for key in own
    }
    return {
        key: _tidy(b.get(key, OFF))
        for key in KEYS
        if key not in restated and _tidy(a.get(key, OFF)) != _tidy(b.get(key, OFF))
    }


def _tidy(value: Any) -> Any:
    return float(f"{value:.9g}") if isinstance(value, float) else value
