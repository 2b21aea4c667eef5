"""A study's files: one HTML page that needs nothing else, and the same data as CSV and JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from platform_env import files
from platform_env.agents.studies.axes import Axis
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.report import drawings, wording
from platform_env.agents.studies.report.spreadsheet import write_csv
from platform_env.agents.studies.store import DATA, PAGE, SHEET
from platform_env.agents.studies.study import Study
from platform_env.levels import Level

FORMAT = 1


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the head


class Entry(NamedTuple):
    """A cell of a comparison."""

    cell: Cell
    label: str
    own_ledges: list[dict[str, float]]


def write_grid(
    study: Study, result: Mapping[str, Any], title: str, cells: list[Cell], axes: Sequence[Axis]
) -> None:
    size = len(cells) // len(study.games)
    entries = [Entry(cell, wording.setting(cell.values), []) for cell in cells]
    by_level = [entries[first : first + size] for first in range(0, len(entries), size)]
    shown = [
        {"key": axis.key, "labels": list(map(wording.value, axis.values))}
        | {"values": axis.values if axis.is_numeric else None}
        for axis in axes
    ]
    _write_data(study, result, [(cell.values, cell) for cell in cells])
    _write_page(study, result, title, by_level, {"axes": shown})


def write_comparison(
    study: Study,
    result: Mapping[str, Any],
    title: str,
    by_level: list[list[Entry]],
    tables: list[list[Table]],
) -> None:
    """Each level's first two entries are the tunings that were compared."""
    labelled = [({"tuning": label}, cell) for entries in by_level for cell, label, _ in entries]
    _write_data(study, result, labelled)
    _write_page(study, result, title, by_level, {"tables": tables})


def _write_data(
    study: Study, result: Mapping[str, Any], labelled: Sequence[tuple[dict[str, Any], Cell]]
) -> None:
    files.write_stored(study.store.folder / DATA, "result", FORMAT, result)
    write_csv(study.store.folder / SHEET, labelled, study.conditions.errors_ms)


def _write_page(
    study: Study,
    result: Mapping[str, Any],
    title: str,
    by_level: list[list[Entry]],
    chart: dict[str, Any],
) -> None:
    import jinja2

    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "page"), autoescape=True)
    data = {
        "headline": study.conditions.headline_ms,
        "errors": study.conditions.errors_ms,
        "filmRate": drawings.FILM_RATE,
        "states": wording.STATES,
        "levels": [
            _level(level) | {"cells": list(map(_entry, entries))}
            for (level, _), entries in zip(study.games, by_level, strict=True)
        ],
    }
    cautions = result["notes"][0 if study.conditions.agent else 1 :]  # the first says who played
    page = pages.get_template(PAGE).render(
        title=title, result=result, cautions=cautions, data=data | chart
    )
    files.write_text(study.store.folder / PAGE, page)


def _level(level: Level) -> dict[str, Any]:
    return {
        "name": level.name,
        "size": level.size,
        "tile": level.tile_size,
        "spawn": level.spawn,
        "boxes": [[box.kind, *box.rect] for box in level.boxes if not box.path],
    }


def _entry(entry: Entry) -> dict[str, Any]:
    cell = entry.cell
    own = {"label": entry.label, "state": cell.state, "ledges": entry.own_ledges}
    return cell.to_dict() | cell.sights | own
