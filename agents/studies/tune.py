"""`tune`: the nearest tuning that reaches a target rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainValidator

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.axes import Axis, Values, Vary, grid, read_axes, value_in
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences.contrasts import paired_jumps
from platform_env.agents.studies.differences.findings import differing_jump
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.engine import Progress, open_engine, specs_of
from platform_env.agents.studies.measurement import Cell, Jump
from platform_env.agents.studies.records import Result
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.findings import most_telling, sweep_findings
from platform_env.agents.studies.report.writing import Entry, Story, View, write_report
from platform_env.agents.studies.search import Search
from platform_env.agents.studies.study import Out, Study
from platform_env.errors import InputError
from platform_env.stored import stored_tuning
from platform_env.tuning import Tuning
from platform_env.validation import number_within

VALUES_PER_KEY = {1: 9, 2: 6, 3: 4}  # by the number of keys; 3 for more


@dataclass(frozen=True)
class Tuned(Result):
    """`tuning` to `file` are None if no tuning in the ranges reaches the target."""

    cells: list[Cell]  # the grid that was searched
    tuning: Annotated[Tuning, PlainValidator(stored_tuning)] | None = None
    changes: Values | None = None
    success_rate: float | None = None  # on fresh seeds, on the level where it is nearest the target
    interval: Interval | None = None
    file: Path | None = None
    # On each level: the tuning that was found, on fresh seeds, and the one that it started from.
    recommended: list[Cell] = field(default_factory=list)
    current: list[Cell] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self.summary)


def tune(
    vary: Vary,
    target: float,
    *,
    at_most: bool = False,
    out: Out = None,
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
    conditions, games = read_conditions(**arguments)
    base = games[0][1]
    if any(tuning != base for _, tuning in games):
        raise InputError("these levels have different tunings. Give one --tuning to start from.")
    own = {axis.key: value_in(base, axis.key, games[0][0].tile_size) for axis in axes}
    axes = [_including(axis, own[axis.key]) for axis in axes]
    combinations = list(grid(axes, len(games)))
    file = Path(out) if out and Path(out).suffix.lower() == ".toml" else None
    if file and file.exists():
        raise InputError(f"this would overwrite {file}. Choose another --out, or delete it.")
    flags = {"target": target, "at_most": at_most}
    study = Study("tune", Tuned, axes, conditions, games, None if file else out, **flags)
    if study.finished:
        return study.finished
    headline, way = conditions.headline_ms, "less" if at_most else "more"
    goal = f"{wording.percent(target)} or {way} at {headline:g} ms of timing error"
    with open_engine(conditions, study.store, workers, ray, callback) as engine:
        engine.measure_grid(games, axes)
        search = Search(engine, games, axes, own, target, -1 if at_most else 1)
        found = search.nearest(combinations)
        best = found or search.closest(combinations)
        closest = [] if found else list(search.in_words(best))
        answer = _answer(search, found, combinations) if found else {}
        needy = search.neediest((answer.get("current") or [best])[0].values)
        cells = engine.measure(specs_of(games, axes), Purpose.EVALUATION)  # some have new plans
    result = Tuned(cells, **answer, **study.ending([], engine.measured))
    if result.tuning:
        file = file or study.store.folder / f"tuned-{100 * target:g}-or-{way}.toml"
        result.tuning.save(file)
        result = replace(result, file=file)

    def words(level: int, error_ms: float) -> list[str]:
        if not found:
            return [f"None in these ranges gives {goal}.", *closest]
        return [*_advice(result, own, goal, level, error_ms), f"It is saved as {file}."]

    def tell(view: View) -> Story:
        findings = sweep_findings(view.cells, view.axes, own, view.error_ms)
        sentences, telling = (
            [*words(view.level, view.error_ms), *findings],
            most_telling(view.cells),
        )
        if not found:
            return Story(sentences, telling, [telling])
        mended = _mended(result, view, games[view.level][0].tile_size)
        jumps = {len(view.cells): mended.number - 1} if mended else {}
        return Story(sentences, len(view.cells), [telling], jumps=jumps)

    result = replace(result, summary=words(needy, headline))
    entries = [list(_entries(result, level)) for level in range(len(games))]
    title = f"A tuning that gives {wording.percent(target)} or {way}"
    write_report(study, result, title, tell, axes, cells, entries, needy)
    return result


def _answer(search: Search, found: Cell, combinations: list[Values]) -> dict[str, Any]:
    """The fields of `Tuned` that tell of the tuning that was found."""
    own, current = search.own, []
    changes = {key: value for key, value in found.values.items() if value != own[key]}
    start = search.start(combinations)
    if changes and (start or not search.engine.conditions.trains):  # or its agent never met it
        current = search.on_each_level(start)
    return {
        "tuning": Tuning(search.games[0][1], **changes),
        "changes": changes,
        "success_rate": found.success_rate,
        "interval": found.interval,
        "recommended": search.on_each_level(found.values, Purpose.CONFIRMATION),
        "current": current,
    }


def _including(axis: Axis, own: Any) -> Axis:
    if axis.is_numeric and min(axis.values) < 0:  # an engine's sign for "up" means nothing here
        axis = axis._replace(values=sorted({*map(abs, axis.values)}))
    is_inside = axis.is_range and axis.values[0] < own < axis.values[-1]
    return axis._replace(values=sorted({*axis.values, own})) if is_inside else axis


def _advice(result: Tuned, own: Values, goal: str, level: int, error_ms: float) -> list[str]:
    """It holds for the headline error. With it goes how it plays on one level at another."""
    cell = result.recommended[level].at(error_ms)
    plays = f"On {cell.level}, at {error_ms:g} ms, it gives {wording.rate_and_interval(cell)}"
    if not result.changes:
        return [f"Your tuning already gives {goal}. {plays}.", "--at-most turns the search round."]
    if result.current:
        now = result.current[level].at(error_ms)
        if now.state == "measured":
            plays += f", where yours gives {wording.result(now)}"
        else:
            plays += f", where with yours it is {wording.grade(now)}"
    moves = [
        f"{key} to {wording.value(value)} (now {wording.value(own[key])})"
        for key, value in result.changes.items()
    ]
    return [
        f"Set {wording.listed(moves)}. {plays}.",
        f"That is the nearest tuning that gives {goal}, confirmed on fresh seeds.",
    ]


def _mended(result: Tuned, view: View, tile_size: float) -> Jump | None:
    """The recommended tuning's jump that differs most from the user's own."""
    if not result.current:
        return None
    own, new = (side[view.level].at(view.error_ms) for side in (result.current, result.recommended))
    pair = differing_jump(own, new, paired_jumps(own.jumps, new.jumps, tile_size))
    return pair.b if pair else None


def _entries(result: Tuned, level: int) -> Iterator[Entry]:
    if result.recommended:
        label = f"recommended, {wording.setting(result.changes)}" if result.changes else "yours"
        yield Entry(result.recommended[level], label)
    if result.current:
        yield Entry(result.current[level], "yours")
