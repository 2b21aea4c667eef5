"""`sweep`: how every combination of some values plays."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from platform_env import text
from platform_env.agents.studies.axes import Vary, grid, read_axes, scattered, value_in
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.findings import most_telling, sweep_findings
from platform_env.agents.studies.report.writing import Story, View, split, write_report
from platform_env.agents.studies.store import PAGE, holds_released_training
from platform_env.agents.studies.study import Progress, open_study

NEARBY_TUNINGS = 40
MARGIN = 0.15  # of each range, beyond both ends: an agent is worst at the edge of what it knows


@dataclass(frozen=True)
class Sweep:
    cells: list[Cell]  # level by level; the last key changes fastest
    vary: dict[str, list[Any]]
    summary: list[str]  # the answer, in sentences
    notes: list[str]
    settings: dict[str, Any]
    report: Path

    def to_dict(self) -> dict[str, Any]:
        cells = [cell.to_dict() for cell in self.cells]
        return vars(self) | {"cells": cells, "report": str(self.report)}

    def __str__(self) -> str:
        return "\n\n".join([*self._tables(), "\n".join(self.summary)])

    def _tables(self) -> Iterator[str]:
        *outer, last = self.vary
        columns = len(self.vary[last])
        rows = [self.cells[first : first + columns] for first in range(0, len(self.cells), columns)]
        if not outer:
            yield text.table(
                [("level", last, "success", "window", "seconds"), *map(_line, self.cells)]
            )
            return
        height = len(self.vary[outer[-1]])
        for first in range(0, len(rows), height):
            corner = rows[first][0]
            fixed = wording.setting({key: corner.values[key] for key in outer[:-1]})
            head = [f"{outer[-1]} \\ {last}", *map(wording.value, self.vary[last])]
            body = [
                [wording.value(row[0].values[outer[-1]]), *map(wording.result, row)]
                for row in rows[first : first + height]
            ]
            yield f"{corner.level}{', ' * bool(fixed)}{fixed}\n{text.table([head, *body])}"


def sweep(
    vary: Vary,
    *,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
    **arguments: Any,
) -> Sweep:
    """Measure each combination of values on each level, and write a report to the folder `out`.

    `vary` gives each tuning key its values: a list, "A,B,C" or "LOW:HIGH:COUNT". `arguments` are
    `level`, `tuning`, `timing_error_ms`, `frame_skip`, `episodes`, `seed`, and who plays: `agent`
    (the expert by default), or `retrain`, `seeds` and `steps`. The same call resumes a sweep that
    was cut short. `callback` hears a stage's name, and how much of it is done out of how much.
    """
    axes = read_axes(vary)
    conditions, games = read_conditions(was_trained=holds_released_training(out), **arguments)
    combinations = list(grid(axes, len(games)))
    specs = [CellSpec(*game, values) for game in games for values in combinations]
    with open_study("sweep", axes, conditions, games, out, workers, ray, callback) as study:
        cells = study.run(partial(study.answer, specs, scattered(axes, NEARBY_TUNINGS, MARGIN)))
    own = [
        {axis.key: value_in(tuning, axis.key, level.tile_size) for axis in axes}
        for level, tuning in games
    ]

    def tell(view: View) -> Story:
        sentences = sweep_findings(view.cells, view.axes, own[view.level], view.error_ms)
        return Story(sentences, most_telling(view.cells))

    wholes = [
        View(level, conditions.headline_ms, own_cells, axes)
        for level, own_cells in enumerate(split(cells, len(games)))
    ]
    result = Sweep(
        cells,
        {axis.key: axis.values for axis in axes},
        [sentence for view in wholes for sentence in tell(view).sentences],
        study.notes(),
        conditions.to_dict(),
        study.store.folder / PAGE,
    )
    title = f"How {wording.listed(list(result.vary))} change{'s' * (len(axes) == 1)} the game"
    write_report(study, result.to_dict(), title, tell, axes, cells)
    return result


def _line(cell: Cell) -> tuple[str, ...]:
    return (
        cell.level,
        *map(wording.value, cell.values.values()),
        wording.rate_and_interval(cell),
        wording.frames(cell.tightest_window, cell),
        wording.or_dash(cell.seconds_to_goal, "{:.1f}"),
    )
