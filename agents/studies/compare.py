"""`compare`: how two tunings differ on the same levels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from platform_env import text
from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences.contrasts import Contrast, changed_keys
from platform_env.agents.studies.differences.findings import (
    change_alone,
    differing_jump,
    findings,
    tables,
)
from platform_env.agents.studies.differences.ledges import exclusive_ledges
from platform_env.agents.studies.engine import Progress, open_engine
from platform_env.agents.studies.measurement import Cell, CellSpec
from platform_env.agents.studies.records import Result
from platform_env.agents.studies.report.writing import Entry, Story, View, write_report
from platform_env.agents.studies.study import Out, Study
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning, TuningLike, load_tuning

LARGE_ERRORS_MS = (100.0, 150.0, 200.0)  # beyond people's, to find where each rate halves


@dataclass(frozen=True)
class Comparison(Result):
    names: tuple[str, str]
    levels: list[Contrast]

    def __str__(self) -> str:
        shown = [table for contrast in self.levels for table in tables(contrast, self.names)]
        parts = [
            f"{table.title}\n{text.table(table.rows, len(table.about) or 1)}" for table in shown
        ]
        return "\n\n".join([*parts, "\n".join(self.summary)])


def compare(
    a: TuningLike,
    b: TuningLike,
    *,
    out: Out = None,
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
    conditions, games = read_conditions(tuning=first, more_errors_ms=LARGE_ERRORS_MS, **arguments)
    asked = [_specs(level, first, second) for level, _ in games]
    study = Study("compare", Comparison, second, conditions, games, out)
    if study.finished:
        return study.finished
    with open_engine(conditions, study.store, workers, ray, callback) as engine:
        specs = list(chain(*asked))
        engine.set_side_by_side(specs, _pairs(specs))
        answers = iter(engine.measure(specs, Purpose.EVALUATION))
    cells = [[next(answers) for _ in own] for own in asked]
    ledges = list(map(_ledges, asked, cells))

    def contrast(level: int, error_ms: float) -> Contrast:
        at_error = [cell.at(error_ms) for cell in cells[level]]
        return Contrast.of(games[level][0], first, at_error, ledges[level])

    def tell(view: View) -> Story:
        return _story(
            contrast(view.level, view.error_ms), games[view.level][0], names, view.error_ms
        )

    levels = [contrast(level, conditions.headline_ms) for level in range(len(games))]
    summary = [
        line
        for each, (level, _) in zip(levels, games, strict=True)
        for line in findings(each, level, names, conditions.headline_ms)
    ]
    result = Comparison(names, levels, **study.ending(summary, engine.measured))
    entries = [list(_entries(each, names)) for each in levels]
    write_report(study, result, "{} against {}".format(*names), tell, entries=entries)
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


def _pairs(specs: list[CellSpec]) -> Iterator[tuple[int, int]]:
    """On each level, a with each of the others."""
    for _, group in groupby(range(len(specs)), lambda index: id(specs[index].level)):
        a, *others = group
        yield from ((a, other) for other in others)


def _ledges(specs: list[CellSpec], cells: list[Cell]) -> list[list[dict[str, float]]]:
    """Those that only a reaches, and those that only b does."""
    if "invalid" in (cells[0].verdict, cells[1].verdict):
        return [[], []]
    return exclusive_ledges(specs[0].level, specs[0].base, specs[1].base)


def _story(contrast: Contrast, level: Level, names: tuple[str, str], error_ms: float) -> Story:
    """It opens on the jump that differs, with the tuning that has more trouble there."""
    row = differing_jump(contrast.a, contrast.b, contrast.jumps)
    jumps = {n: jump.number - 1 for n, jump in enumerate((row.a, row.b) if row else ()) if jump}
    _, *own_tables = tables(contrast, names)  # the page draws the first as curves
    harder = int((contrast.difference or 0) < 0)
    about = [harder, 1 - harder]
    return Story(list(findings(contrast, level, names, error_ms)), harder, about, own_tables, jumps)


def _entries(contrast: Contrast, names: tuple[str, str]) -> Iterator[Entry]:
    yield Entry(contrast.a, names[0], contrast.only_reached_by["a"])
    yield Entry(contrast.b, names[1], contrast.only_reached_by["b"])
    for effect in contrast.effects:
        yield Entry(effect.cell, f"{names[0]} with {change_alone(effect)}")
