"""`tune`: the nearest tuning that reaches a target rate."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.axes import Axis, Values, Vary, grid, read_axes, scattered, tidy
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.report import wording, writing
from platform_env.agents.studies.store import PAGE
from platform_env.agents.studies.study import Progress, Study, open_study
from platform_env.agents.studies.sweep import MARGIN, NEARBY_TUNINGS
from platform_env.errors import InputError
from platform_env.sim.batch import Batch
from platform_env.sim.jump_card import flat_ground
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units
from platform_env.tuning.keys import KEYS, SECONDS_TWINS, Unit
from platform_env.validation import number_within

VALUES_PER_KEY = {1: 9, 2: 6, 3: 4}  # by the number of keys; 3 for more
HALVINGS = 3  # of the step between the grid's values
MOST_DRAWN_IN = 3  # the nearest point of the grid need not lead to the nearest tuning
MOST_CONFIRMATIONS = 4  # or luck would confirm one in the end


@dataclass(frozen=True)
class Tuned:
    """`tuning` to `file` are None if no tuning in the ranges reaches the target."""

    tuning: Tuning | None
    changes: Values | None
    success_rate: float | None  # on fresh seeds, on the level where it is nearest the target
    interval: Interval | None
    file: Path | None
    cells: list[Cell]  # the grid that was searched
    summary: list[str]
    notes: list[str]
    settings: dict[str, Any]
    report: Path

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "tuning": self.tuning and dict(self.tuning),
            "file": self.file and str(self.file),
            "cells": [cell.to_dict() for cell in self.cells],
            "report": str(self.report),
        }

    def __str__(self) -> str:
        return "\n".join(self.summary)


def tune(
    vary: Vary,
    target: float,
    *,
    at_most: bool = False,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    _progress: Progress | None = None,
    **arguments: Any,
) -> Tuned:
    """Find the tuning nearest `tuning` whose rate is `target` or more on every level, and save it.

    `vary` gives each key "LOW:HIGH" or (low, high), or values as for `sweep`, whose other arguments
    apply too. `at_most` looks for `target` or less, with a route. `out` is a folder or a new .toml
    file.
    """
    target = number_within("target", target, 0, 1)
    axes = read_axes(vary, VALUES_PER_KEY.get(len(vary), 3))
    conditions, games = read_conditions(**arguments)
    base = games[0][1]
    if any(tuning != base for _, tuning in games):
        raise InputError("these levels have different tunings. Give one --tuning to start from.")
    own = {axis.key: _value_in(base, axis.key, games[0][0].tile_size) for axis in axes}
    axes = [_including(axis, own[axis.key]) for axis in axes]
    combinations = list(grid(axes, len(games)))
    file = Path(out) if out and Path(out).suffix.lower() == ".toml" else None
    if file and file.exists():
        raise InputError(f"this would overwrite {file}. Choose another --out, or delete it.")
    with open_study(
        "tune", axes, conditions, games, None if file else out, workers, ray, _progress
    ) as study:
        specs = [CellSpec(*game, values) for game in games for values in combinations]
        cells = study.answer(specs, scattered(axes, NEARBY_TUNINGS, MARGIN))
        search = _Search(study, axes, own, target, at_most)
        found = search.nearest(combinations)
    folder, goal = (
        study.store.folder,
        f"{wording.percent(target)} or {'less' if at_most else 'more'}",
    )
    tuning = changes = None
    if found:
        changes = {key: value for key, value in found.values.items() if value != own[key]}
        name = f"tuned-{100 * target:g}-or-{'less' if at_most else 'more'}.toml"
        tuning, file = Tuning(base, **changes), file or folder / name
        tuning.save(file)
        summary = _success(found, changes, own, goal, file)
    else:
        summary = [f"None in these ranges gives {goal}.", *search.best_in_words(combinations)]
    result = Tuned(
        tuning,
        changes,
        found.success_rate if found else None,
        found.interval if found else None,
        file if found else None,
        cells,
        summary,
        study.notes(),
        conditions.to_dict() | {"target": target, "at_most": at_most},
        folder / PAGE,
    )
    writing.write_grid(study, result.to_dict(), f"A tuning that gives {goal}", cells, axes)
    return result


class _Search:
    def __init__(
        self, study: Study, axes: list[Axis], own: Values, target: float, at_most: bool
    ) -> None:
        self._study, self._axes, self._own = study, axes, own
        self._target, self._sign = target, -1 if at_most else 1

    def nearest(self, combinations: list[Values]) -> Cell | None:
        """The confirming cell of the nearest values that have one."""
        on_grid = [values for values in combinations if self._reaches(self._worst(values))]
        on_grid.sort(key=self._distance)
        drawn_in = map(self._drawn_in, on_grid[:MOST_DRAWN_IN])
        distinct = {tuple(values.values()): values for values in (*drawn_in, *on_grid)}
        ranked = sorted(distinct.values(), key=self._distance)
        # The last try goes to the surest values, in case the near ones all passed by luck.
        surest = sorted(on_grid, key=lambda values: -self._lead(self._worst(values)))[:1]
        for values in ranked[: MOST_CONFIRMATIONS - 1] + surest:
            if self._reaches(cell := self._worst(values, Purpose.CONFIRMATION)):
                return cell
        return None

    def best_in_words(self, combinations: list[Values]) -> Iterator[str]:
        best = max(map(self._worst, combinations), key=self._lead)
        if best.state != "measured":
            yield "No tuning in them has a rate on every level. The report shows why."
        else:
            why = ", but that did not hold on fresh seeds" * self._reaches(best)
            rate = wording.rate_and_interval(best)
            yield f"The closest is {wording.setting(best.values)}, with {rate}{why}."

    def _drawn_in(self, values: Values) -> Values:
        """Each key moved toward the user's own, for as long as the target is clearly reached."""
        for axis in self._axes:
            own, far = self._own[axis.key], values[axis.key]
            between = [
                v for v in axis.values if axis.is_range and min(own, far) <= v <= max(own, far)
            ]
            if len(between) < 2:
                continue
            near = sorted(between, key=lambda value: abs(value - far))[1]
            for _ in range(HALVINGS):
                middle = tidy(axis.key, (near + far) / 2)
                is_enough = self._clearly_reaches(self._worst(values | {axis.key: middle}))
                near, far = (near, middle) if is_enough else (middle, far)
            values = values | {axis.key: far}
        return values

    def _worst(self, values: Values, purpose: Purpose = Purpose.EVALUATION) -> Cell:
        specs = [CellSpec(*game, values) for game in self._study.games]
        return min(self._study.answer(specs, purpose=purpose), key=self._lead)

    def _lead(self, cell: Cell) -> float:
        """By how much the rate passes the target."""
        if cell.state != "measured" or cell.success_rate is None:
            return -math.inf
        return self._sign * (cell.success_rate - self._target)

    def _reaches(self, cell: Cell) -> bool:
        return self._lead(cell) >= 0

    def _clearly_reaches(self, cell: Cell) -> bool:
        leads = (self._sign * (end - self._target) for end in cell.interval or ())
        return self._reaches(cell) and (cell.success_rate == 1 or min(leads) >= 0)

    def _distance(self, values: Values) -> float:
        """Each key's change counts as a share of its range."""

        def change(axis: Axis) -> float:
            value, own = values[axis.key], self._own[axis.key]
            if not axis.is_numeric or len(axis.values) == 1:
                return float(value != own)
            low, high = min(axis.values), max(axis.values)
            return float((value - (high if math.isinf(own) else own)) / (high - low))

        return math.hypot(*map(change, self._axes))


def _value_in(tuning: Tuning, key: str, tile_size: float) -> Any:
    """In the tuning's units, named in it or not. Infinite for "at once" or "no cap"."""
    if key in SECONDS_TWINS:
        return _value_in(tuning, SECONDS_TWINS[key], tile_size) / tuning["fps"]
    if key in tuning or key not in KEYS:
        return tuning.get(key, tile_size)
    physics = Batch.of(flat_ground(tuning.get("tile_size", tile_size)), tuning).physics[0]
    value = float(physics[key]) * Units.of(tuning).per_frame_divisor(key)
    if KEYS[key].unit is Unit.FLAG:
        return bool(value)
    return math.inf if key.endswith("celeration") else tidy(key, value)


def _including(axis: Axis, own: Any) -> Axis:
    if axis.is_numeric and min(axis.values) < 0:  # an engine's sign for "up" means nothing here
        axis = axis._replace(values=sorted({*map(abs, axis.values)}))
    is_inside = axis.is_range and axis.values[0] < own < axis.values[-1]
    return axis._replace(values=sorted({*axis.values, own})) if is_inside else axis


def _success(found: Cell, changes: Values, own: Values, goal: str, file: Path) -> list[str]:
    moves = [f"{key} {wording.value(own[key])} to {wording.value(changes[key])}" for key in changes]
    return [
        f"The nearest tuning that gives {goal} takes {', and '.join(moves)}."
        if changes
        else f"Your tuning already gives {goal}. --at-most turns the search round.",
        f"On fresh seeds it gives {wording.rate_and_interval(found)} on {found.level}.",
        f"It is saved as {file}.",
    ]
