"""`tune`: the nearest tuning that reaches a target rate."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.axes import (
    Axis,
    Values,
    Vary,
    grid,
    read_axes,
    scattered,
    value_in,
)
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.findings import most_telling, sweep_findings
from platform_env.agents.studies.report.writing import Entry, Story, View, write_report
from platform_env.agents.studies.search import Search
from platform_env.agents.studies.store import PAGE, holds_released_training
from platform_env.agents.studies.study import Progress, Study, open_study
from platform_env.agents.studies.sweep import MARGIN, NEARBY_TUNINGS
from platform_env.errors import InputError
from platform_env.tuning import Tuning
from platform_env.validation import number_within

VALUES_PER_KEY = {1: 9, 2: 6, 3: 4}  # by the number of keys; 3 for more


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
    # On each level: the tuning that was found, on fresh seeds, and the one that it started from.
    recommended: list[Cell] = field(default_factory=list)
    current: list[Cell] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "tuning": self.tuning and dict(self.tuning),
            "file": self.file and str(self.file),
            "cells": [cell.to_dict() for cell in self.cells],
            "recommended": [cell.to_dict() for cell in self.recommended],
            "current": [cell.to_dict() for cell in self.current],
            "report": str(self.report),
        }

    def __str__(self) -> str:
        return "\n".join(self.summary)


class _Outcome(NamedTuple):
    cells: list[Cell]
    found: Cell | None  # on the level where it is nearest the target
    changes: Values
    recommended: list[Cell]
    current: list[Cell]
    closest: list[str]  # in words, if none was found


def tune(
    vary: Vary,
    target: float,
    *,
    at_most: bool = False,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
    **arguments: Any,
) -> Tuned:
    """Find the tuning nearest `tuning` whose rate is `target` or more on every level, and save it.

    `vary` gives each key "LOW:HIGH" or (low, high), or values as for `sweep`, whose other arguments
    apply too. `at_most` looks for `target` or less, with a route. `out` is a folder or a new .toml
    file.
    """
    target = number_within("target", target, 0, 1)
    axes = read_axes(vary, VALUES_PER_KEY.get(len(vary), 3))
    conditions, games = read_conditions(was_trained=holds_released_training(out), **arguments)
    base = games[0][1]
    if any(tuning != base for _, tuning in games):
        raise InputError("these levels have different tunings. Give one --tuning to start from.")
    own = {axis.key: value_in(base, axis.key, games[0][0].tile_size) for axis in axes}
    axes = [_including(axis, own[axis.key]) for axis in axes]
    combinations = list(grid(axes, len(games)))
    file = Path(out) if out and Path(out).suffix.lower() == ".toml" else None
    if file and file.exists():
        raise InputError(f"this would overwrite {file}. Choose another --out, or delete it.")
    with open_study(
        "tune", axes, conditions, games, None if file else out, workers, ray, callback
    ) as study:
        search = Search(study, axes, own, target, at_most)
        outcome = study.run(partial(_look, study, search, axes, own, combinations))
    found, way, folder = outcome.found, "less" if at_most else "more", study.store.folder
    goal, tuning = f"{wording.percent(target)} or {way}", None
    words = partial(_in_words, outcome, own, goal, conditions.headline_ms)
    if found:
        tuning = Tuning(base, **outcome.changes)
        file = file or folder / f"tuned-{100 * target:g}-or-{way}.toml"
        tuning.save(file)
    saved = [f"It is saved as {file}."] if found else []
    worst = outcome.recommended.index(found) if found else 0
    result = Tuned(
        tuning,
        outcome.changes if found else None,
        found.success_rate if found else None,
        found.interval if found else None,
        file if found else None,
        outcome.cells,
        [*words(worst, conditions.headline_ms), *saved],
        study.notes(),
        conditions.to_dict() | {"target": target, "at_most": at_most},
        folder / PAGE,
        outcome.recommended,
        outcome.current,
    )

    def tell(view: View) -> Story:
        findings = sweep_findings(view.cells, view.axes, own, view.error_ms)
        opening = len(view.cells) if found else most_telling(view.cells)
        return Story([*words(view.level, view.error_ms), *saved, *findings], opening)

    entries = [list(_entries(outcome, level)) for level in range(len(games))]
    title = f"A tuning that gives {goal}"
    write_report(study, result.to_dict(), title, tell, axes, outcome.cells, entries)
    return result


def _look(
    study: Study, search: Search, axes: list[Axis], own: Values, combinations: list[Values]
) -> _Outcome:
    def on_each_level(values: Values, purpose: Purpose) -> list[Cell]:
        return study.answer([CellSpec(*game, values) for game in study.games], purpose=purpose)

    specs = [CellSpec(*game, values) for game in study.games for values in combinations]
    cells = study.answer(specs, scattered(axes, NEARBY_TUNINGS, MARGIN))
    if not (found := search.nearest(combinations)):
        return _Outcome(cells, None, {}, [], [], list(search.best_in_words(combinations)))
    changes = {key: value for key, value in found.values.items() if value != own[key]}
    recommended, current = on_each_level(found.values, Purpose.CONFIRMATION), []
    if changes and own in combinations:
        current = on_each_level(combinations[combinations.index(own)], Purpose.EVALUATION)
    elif changes and not (study.conditions.trains or study.store.is_outdated):
        current = on_each_level({}, Purpose.EVALUATION)  # a trained agent never met this tuning
    return _Outcome(cells, found, changes, recommended, current, [])


def _including(axis: Axis, own: Any) -> Axis:
    if axis.is_numeric and min(axis.values) < 0:  # an engine's sign for "up" means nothing here
        axis = axis._replace(values=sorted({*map(abs, axis.values)}))
    is_inside = axis.is_range and axis.values[0] < own < axis.values[-1]
    return axis._replace(values=sorted({*axis.values, own})) if is_inside else axis


def _in_words(
    outcome: _Outcome, own: Values, goal: str, headline_ms: float, level: int, error_ms: float
) -> list[str]:
    """The advice, which holds for the headline error, and how it plays on one level at another."""
    goal += f" at {headline_ms:g} ms of timing error"
    if not outcome.found:
        return [f"None in these ranges gives {goal}.", *outcome.closest]
    cell = outcome.recommended[level].at(error_ms)
    plays = f"On {cell.level}, at {error_ms:g} ms, it gives {wording.rate_and_interval(cell)}"
    if not outcome.changes:
        return [f"Your tuning already gives {goal}. {plays}.", "--at-most turns the search round."]
    if outcome.current:
        now = outcome.current[level].at(error_ms)
        if now.state == "measured":
            plays += f", where yours gives {wording.result(now)}"
        else:
            plays += f", where with yours it is {wording.grade(now)}"
    moves = [
        f"{key} to {wording.value(value)} (now {wording.value(own[key])})"
        for key, value in outcome.changes.items()
    ]
    return [
        f"Set {wording.listed(moves)}. {plays}.",
        f"That is the nearest tuning that gives {goal}, confirmed on fresh seeds.",
    ]


def _entries(outcome: _Outcome, level: int) -> Iterator[Entry]:
    if outcome.found:
        label = f"recommended, {wording.setting(outcome.changes)}" if outcome.changes else "yours"
        yield Entry(outcome.recommended[level], label)
    if outcome.current:
        yield Entry(outcome.current[level], "yours")
