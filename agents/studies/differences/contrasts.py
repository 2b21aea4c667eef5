"""What tells two tunings' cells apart."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.differences.intervals import (
    Interval,
    difference_interval,
    is_clear,
)
from platform_env.agents.studies.measurement import Cell, Jump, Measurement
from platform_env.agents.studies.records import Record
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import OFF
from platform_env.tuning.keys import ALTERNATIVES, KEYS

SIDES = ("a", "b")
SAME_JUMP_TILES = 3  # take-offs from one height that are closer than this are one jump


@dataclass(frozen=True)
class JumpPair(Record):
    """The jumps of two routes from about one place. A route that has none there has None."""

    x: float
    y: float
    a: Jump | None
    b: Jump | None

    @property
    def deaths(self) -> tuple[float, float]:
        return (self.a and self.a.deaths) or 0.0, (self.b and self.b.deaths) or 0.0


@dataclass(frozen=True)
class Effect(Record):
    """Of changing one key alone, from its value in a to that in b."""

    key: str
    a: Any
    b: Any
    difference: float | None
    interval: Interval | None
    cell: Cell


@dataclass(frozen=True)
class Contrast(Record):
    """Two tunings on one level. Differences are b − a, and None if either has no rate."""

    level: str
    a: Cell
    b: Cell
    difference: float | None
    interval: Interval | None
    halving_error_ms: dict[str, float | None]  # by side, as below
    only_reached_by: dict[str, list[dict[str, float]]]
    jumps: list[JumpPair]
    effects: list[Effect]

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
            effects.append(Effect(key, first.get(key), value, *difference_of(a, cell), cell))
        return cls(
            level.name,
            a,
            b,
            *difference_of(a, b),
            dict(zip(SIDES, map(halving_error, (a, b)), strict=True)),
            dict(zip(SIDES, ledges, strict=True)),
            paired_jumps(a.jumps, b.jumps, level.tile_size),
            effects,
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"is_clear": self.is_clear}


def difference_of(a: Measurement, b: Measurement) -> tuple[float | None, Interval | None]:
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


def paired_jumps(a: Sequence[Jump], b: Sequence[Jump], tile_size: float) -> list[JumpPair]:
    """In a's order, with each jump that only b has after the one before it."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    of_a, of_b = (np.array([complex(jump.x, 4 * jump.y) for jump in own]) for own in (a, b))
    tiles = np.minimum(abs(of_a[:, None] - of_b) / tile_size, 2 * SAME_JUMP_TILES)
    matched = zip(*linear_sum_assignment(tiles), strict=True)
    partners = {i: b[j] for i, j in matched if tiles[i, j] <= SAME_JUMP_TILES}
    rows = [JumpPair(jump.x, jump.y, jump, partners.get(index)) for index, jump in enumerate(a)]
    after = -1  # the row of b's previous jump
    for jump in b:
        if jump not in partners.values():
            rows.insert(after + 1, JumpPair(jump.x, jump.y, None, jump))
        after = next(number for number, row in enumerate(rows) if row.b is jump)
    return rows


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
