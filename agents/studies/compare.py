"""`compare`: how two tunings differ on the same levels."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from platform_env import text
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences.contrasts import SIDES, Contrast, changed_keys
from platform_env.agents.studies.differences.findings import (
    change_alone,
    differing_jump,
    findings,
    tables,
)
from platform_env.agents.studies.differences.ledges import exclusive_ledges
from platform_env.agents.studies.report.writing import Entry, Story, View, write_report
from platform_env.agents.studies.store import PAGE, holds_released_training
from platform_env.agents.studies.study import Progress, open_study
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning, TuningLike, load_tuning

LARGE_ERRORS_MS = (100.0, 150.0, 200.0)  # beyond people's, to find where each rate halves


@dataclass(frozen=True)
class Comparison:
    names: tuple[str, str]
    levels: list[Contrast]
    summary: list[str]
    notes: list[str]
    settings: dict[str, Any]
    report: Path

    def to_dict(self) -> dict[str, Any]:
        levels = [contrast.to_dict() for contrast in self.levels]
        return vars(self) | {"levels": levels, "report": str(self.report)}

    def __str__(self) -> str:
        shown = [table for contrast in self.levels for table in tables(contrast, self.names)]
        parts = [f"{table.title}\n{text.table(table.rows)}" for table in shown]
        return "\n\n".join([*parts, "\n".join(self.summary)])


def compare(
    a: TuningLike,
    b: TuningLike,
    *,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
    _names: tuple[str, str] | None = None,
    **arguments: Any,
) -> Comparison:
    """Measure two tunings on the same levels, and write a report. The rest is as for `sweep`."""
    if arguments.pop("tuning", None) is not None:
        raise InputError("compare plays the tunings A and B. Leave out --tuning.")
    names, first, second = _distinct(_names or (a, b)), load_tuning(a), load_tuning(b)
    conditions, games = read_conditions(
        tuning=first,
        more_errors_ms=LARGE_ERRORS_MS,
        was_trained=holds_released_training(out),
        **arguments,
    )
    asked = [_specs(level, first, second) for level, _ in games]
    with open_study(
        "compare", dict(second), conditions, games, out, workers, ray, callback
    ) as study:
        answers = iter(study.run(partial(study.answer, [spec for own in asked for spec in own])))
    cells = [[next(answers) for _ in own] for own in asked]
    ledges = list(map(_ledges, asked, cells))

    def contrast(level: int, error_ms: float) -> Contrast:
        at_error = [cell.at(error_ms) for cell in cells[level]]
        return Contrast.of(games[level][0], first, at_error, ledges[level])

    def tell(view: View) -> Story:
        return _story(contrast(view.level, view.error_ms), names, view.error_ms)

    levels = [contrast(level, conditions.headline_ms) for level in range(len(games))]
    result = Comparison(
        names,
        levels,
        [line for each in levels for line in findings(each, names, conditions.headline_ms)],
        study.notes(),
        conditions.to_dict(),
        study.store.folder / PAGE,
    )
    entries = [list(_entries(each, names)) for each in levels]
    write_report(study, result.to_dict(), "{} against {}".format(*names), tell, entries=entries)
    return result


def _distinct(sources: tuple[TuningLike, TuningLike]) -> tuple[str, str]:
    a, b = (None if isinstance(each, Mapping) else Path(each).name for each in sources)
    if a and b and a == b:
        return f"A ({a})", f"B ({b})"
    return a or "A", b or "B"


def _specs(level: Level, a: Tuning, b: Tuning) -> list[CellSpec]:
    changes = changed_keys(a, b, level.tile_size)
    alone = [CellSpec(level, a, {key: value}) for key, value in changes.items()]
    return [CellSpec(level, a, {}), CellSpec(level, b, {}), *alone]


def _ledges(specs: list[CellSpec], cells: list[Cell]) -> list[list[dict[str, float]]]:
    """Those that only a reaches, and those that only b does."""
    if "invalid" in (cells[0].verdict, cells[1].verdict):
        return [[], []]
    return exclusive_ledges(specs[0].level, specs[0].base, specs[1].base)


def _story(contrast: Contrast, names: tuple[str, str], error_ms: float) -> Story:
    """It opens on the jump that differs, with the tuning that has more trouble there."""
    cells, row = (contrast.a, contrast.b), differing_jump(contrast) or {}
    jumps = {n: cells[n].jumps.index(row[side]) for n, side in enumerate(SIDES) if row.get(side)}
    _, *own_tables = tables(contrast, names)  # the page draws the first as curves
    harder = int((contrast.difference or 0) < 0)
    return Story(list(findings(contrast, names, error_ms)), harder, own_tables, jumps)


def _entries(contrast: Contrast, names: tuple[str, str]) -> Iterator[Entry]:
    yield Entry(contrast.a, names[0], contrast.only_reached_by["a"])
    yield Entry(contrast.b, names[1], contrast.only_reached_by["b"])
    for effect in contrast.effects:
        yield Entry(effect["cell"], f"{names[0]} with {change_alone(effect)}")
