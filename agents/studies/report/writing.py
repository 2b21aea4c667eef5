"""A study's files: one HTML page that needs nothing else, and the same data as CSV and JSON."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from platform_env import files
from platform_env.agents.studies.axes import Axis
from platform_env.agents.studies.measurement import Cell, Jump, Measurement
from platform_env.agents.studies.records import Result, plain
from platform_env.agents.studies.report import scenery, wording
from platform_env.agents.studies.report.spreadsheet import cell_columns, write_rows
from platform_env.agents.studies.store import PAGE, SHEET, Store
from platform_env.agents.studies.study import Study
from platform_env.expert.blame import IN_WORDS

MAP_AXES = 2  # the last ones. Each of the others gets a menu


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the head
    about: Sequence[int] = ()  # by column, the cell whose jumps it names


class Entry(NamedTuple):
    """A cell that the page shows under a name of its own, apart from any grid."""

    cell: Cell
    label: str
    own_ledges: Sequence[dict[str, float]] = ()


class View(NamedTuple):
    """One choice in each of the page's menus."""

    level: int  # an index of the study's games
    error_ms: float
    cells: list[Cell]  # those of the grid that are on the map, at that error
    axes: list[Axis]  # with one value for each key that has a menu


class Story(NamedTuple):
    """What the page says in a view. Cells are counted through the map's, and then the entries."""

    sentences: list[str]  # the first is the answer
    opening: int  # the cell that is selected at first
    about: Sequence[int]  # the cells whose jumps the sentences name
    tables: Sequence[Table] = ()
    jumps: Mapping[int, int] = {}  # by cell, the jump to open on, where that isn't the deadliest


def write_report(
    study: Study[Any],
    result: Result,
    title: str,
    tell: Callable[[View], Story],
    axes: Sequence[Axis] = (),
    grid: Sequence[Cell] = (),
    entries: Sequence[Sequence[Entry]] = (),
    opening: int = 0,
) -> None:
    """`grid` and `entries` go level by level. The CSV holds the grid, or else the entries.

    The page opens on the level of index `opening`.
    """
    conditions = study.conditions
    labelled = [(cell.values, cell) for cell in grid] or [
        ({"tuning": entry.label}, entry.cell) for own in entries for entry in own
    ]
    rows = [
        {"level": cell.level} | label | cell_columns(cell, conditions.errors_ms)
        for label, cell in labelled
    ]
    levels = [
        _level(study, number, tell, axes, own, entries[number] if entries else [])
        for number, own in enumerate(split(grid, len(study.games)))
    ]
    data = {
        "headline": conditions.headline_ms,
        "errors": conditions.shown_errors_ms,
        "measuredErrors": conditions.errors_ms,
        "axes": list(map(_axis, axes)),
        "levels": levels,
        "opening": opening,
    }
    who_plays = conditions.who_plays()
    write_files(study.store, "result", result, rows, "study.html", title, data, who_plays=who_plays)


def write_files(
    store: Store,
    kind: str,
    result: Result,
    rows: Sequence[Mapping[str, Any]],
    template: str,
    title: str,
    data: Mapping[str, Any],
    **context: Any,
) -> None:
    """The JSON, the CSV of `rows`, and a page that extends frame.html and draws `data`."""
    import jinja2

    store.publish(kind, result)
    write_rows(store.folder / SHEET, rows)
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "page"), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    states = {name: state._asdict() for name, state in wording.STATES.items()}
    data = {"states": states, "grades": wording.GRADES, "causes": IN_WORDS, **data}
    page = pages.get_template(template).render(title=title, data=data, **vars(result), **context)
    files.write_text(store.folder / PAGE, page)


def drawn_cell(cell: Measurement, label: str = "", ledges: Sequence[Any] = ()) -> dict[str, Any]:
    """What `details` and `picture` in the page take."""
    own = {"label": label, "state": cell.state, "ledges": ledges, "attempts": plain(cell.endings)}
    figures = replace(cell, plans={}).to_dict() | {"jumps": list(map(named_jump, cell.jumps))}
    return {**figures, **plain(cell.sights or {}), **own}


def named_jump(jump: Jump) -> dict[str, Any]:
    return jump.to_dict() | {"name": wording.jump(jump)}


def split(cells: Sequence[Cell], parts: int) -> list[list[Cell]]:
    size = len(cells) // parts
    return [list(cells[part * size : (part + 1) * size]) for part in range(parts)]


def _level(
    study: Study[Any],
    number: int,
    tell: Callable[[View], Story],
    axes: Sequence[Axis],
    grid: list[Cell],
    entries: Sequence[Entry],
) -> dict[str, Any]:
    level = study.games[number][0]
    ledges = [(each["x"], each["y"]) for entry in entries for each in entry.own_ledges]
    stories = [
        [tell(view)._asdict() for view in _views(number, ms, axes, grid)]
        for ms in study.conditions.shown_errors_ms
    ]
    return scenery.of_level(level, [*grid, *(entry.cell for entry in entries)], ledges) | {
        "grid": [drawn_cell(cell, wording.setting(cell.values)) for cell in grid],
        "featured": [drawn_cell(*entry) for entry in entries],
        "stories": stories,
        "notes": study.notes_on(number),
    }


def _views(level: int, ms: float, axes: Sequence[Axis], grid: list[Cell]) -> Iterator[View]:
    menus = [[axis._replace(values=[each]) for each in axis.values] for axis in axes[:-MAP_AXES]]
    choices = list(itertools.product(*menus))
    for chosen, cells in zip(choices, split(grid, len(choices)), strict=True):
        yield View(level, ms, [cell.at(ms) for cell in cells], [*chosen, *axes[-MAP_AXES:]])


def _axis(axis: Axis) -> dict[str, Any]:
    labels = list(map(wording.value, axis.values))
    return {"key": axis.key, "labels": labels, "values": axis.values if axis.is_numeric else None}
