"""`sweep`: how every combination of some values plays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from platform_env import text
from platform_env.agents.studies.axes import Vary, read_axes, value_in
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.engine import Progress, open_engine
from platform_env.agents.studies.measurement import Cell
from platform_env.agents.studies.records import Result
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.findings import most_telling, sweep_findings
from platform_env.agents.studies.report.writing import Story, View, split, write_report
from platform_env.agents.studies.study import Out, Study


@dataclass(frozen=True)
class Sweep(Result):
    cells: list[Cell]  # level by level; the last key changes fastest
    vary: dict[str, list[Any]]

    def __str__(self) -> str:
        return "\n\n".join([*self._tables(), "\n".join(self.summary)])

    def _tables(self) -> Iterator[str]:
        *outer, last = self.vary
        columns = len(self.vary[last])
        rows = [self.cells[first : first + columns] for first in range(0, len(self.cells), columns)]
        if not outer:
            yield text.table(
                [
                    ("level", last, "success", "first try", "window", "seconds"),
                    *map(_line, self.cells),
                ]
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
    out: Out = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
    **arguments: Any,
) -> Sweep:
    """Measure each combination of values on each level, and write a report to the folder `out`.

    `vary` gives each tuning key its values: a list, "A,B,C" or "LOW:HIGH:COUNT". `arguments` are
    `level`, `tuning`, `timing_error_ms`, `frame_skip`, `episodes`, `seed`, `budget`, and who plays:
    `agent` (the expert by default), or `retrain`, `seeds` and `steps`. The same call resumes a
    sweep that was cut short. `callback` hears a stage's name, and how much of it is done out of how
    much.
    """
    axes = read_axes(vary)
    conditions, games = read_conditions(**arguments)
    study = Study("sweep", Sweep, axes, conditions, games, out)
    if study.finished:
        return study.finished
    with open_engine(conditions, study.store, workers, ray, callback) as engine:
        cells = engine.measure_grid(games, axes)
    own = [
        {axis.key: value_in(tuning, axis.key, level.tile_size) for axis in axes}
        for level, tuning in games
    ]

    def tell(view: View) -> Story:
        sentences = sweep_findings(view.cells, view.axes, own[view.level], view.error_ms)
        cell = most_telling(view.cells)
        return Story(sentences, cell, [cell])

    wholes = [
        View(level, conditions.headline_ms, own_cells, axes)
        for level, own_cells in enumerate(split(cells, len(games)))
    ]
    summary = [sentence for view in wholes for sentence in tell(view).sentences]
    values = {axis.key: axis.values for axis in axes}
    result = Sweep(cells, values, **study.ending(summary, engine.measured))
    title = f"How {wording.listed(list(result.vary))} change{'s' * (len(axes) == 1)} the game"
    write_report(study, result, title, tell, axes, cells)
    return result


def _line(cell: Cell) -> tuple[str, ...]:
    return (
        cell.level,
        *map(wording.value, cell.values.values()),
        wording.rate_and_interval(cell),
        "–" if cell.first_try_rate is None else wording.percent(cell.first_try_rate),
        wording.window(wording.tightest(cell)),
        wording.or_dash(cell.seconds_to_goal, "{:.1f}"),
    )
