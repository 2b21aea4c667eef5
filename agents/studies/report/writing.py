"""A study's files: one HTML page that needs nothing else, and the same data as CSV and JSON."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from platform_env import files
from platform_env.agents.studies.axes import Axis
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.report import scenery, wording
from platform_env.agents.studies.report.spreadsheet import write_csv
from platform_env.agents.studies.store import DATA, PAGE, SHEET
from platform_env.agents.studies.study import Study

FORMAT = 1
MAP_AXES = 2  # the last ones. Each of the others gets a menu


class Table(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the head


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
    tables: Sequence[Table] = ()
    jumps: Mapping[int, int] = {}  # by cell, the jump to open on, where that isn't the deadliest


def write_report(
    study: Study,
    result: Mapping[str, Any],
    title: str,
    tell: Callable[[View], Story],
    axes: Sequence[Axis] = (),
    grid: Sequence[Cell] = (),
    entries: Sequence[Sequence[Entry]] = (),
) -> None:
    """`grid` and `entries` go level by level. The CSV holds the grid, or else the entries."""
    folder, conditions = study.store.folder, study.conditions
    files.write_stored(folder / DATA, "result", FORMAT, result)
    labelled = [(cell.values, cell) for cell in grid] or [
        ({"tuning": entry.label}, entry.cell) for own in entries for entry in own
    ]
    write_csv(folder / SHEET, labelled, conditions.errors_ms)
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
    }
    words = {"summary": result["summary"], "who_plays": conditions.who_plays()}
    write_page(folder / PAGE, "study.html", title, conditions.episodes, data, **words)


def write_page(
    path: Path,
    template: str,
    title: str,
    episodes: int,
    data: Mapping[str, Any],
    package: str | None = None,
    **context: Any,
) -> None:
    """`template` extends frame.html, and is in the folder `page` of this package or `package`."""
    import jinja2

    loaders = [jinja2.PackageLoader(name, "page") for name in (package, __package__) if name]
    pages = jinja2.Environment(loader=jinja2.ChoiceLoader(loaders), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    states = {name: state._asdict() for name, state in wording.STATES.items()}
    data = {"states": states, "grades": wording.GRADES, **data}
    page = pages.get_template(template).render(title=title, episodes=episodes, data=data, **context)
    files.write_text(path, page)


def drawn_cell(entry: Entry) -> dict[str, Any]:
    """What `details` and `picture` in the page take."""
    cell = entry.cell
    own = {"label": entry.label, "state": cell.state, "ledges": entry.own_ledges}
    return cell.to_dict() | cell.sights | own


def split(cells: Sequence[Cell], parts: int) -> list[list[Cell]]:
    size = len(cells) // parts
    return [list(cells[part * size : (part + 1) * size]) for part in range(parts)]


def _level(
    study: Study,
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
        "grid": [drawn_cell(Entry(cell, wording.setting(cell.values))) for cell in grid],
        "featured": list(map(drawn_cell, entries)),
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
