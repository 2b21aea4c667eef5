"""`compare`: how two tunings differ on the same levels."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platform_env import text
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.differences import contrasts
from platform_env.agents.studies.differences.intervals import Interval, is_clear
from platform_env.agents.studies.differences.ledges import exclusive_ledges
from platform_env.agents.studies.report import wording, writing
from platform_env.agents.studies.report.writing import Entry, Table
from platform_env.agents.studies.store import PAGE
from platform_env.agents.studies.study import Progress, open_study
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning, TuningLike, load_tuning

LARGE_ERRORS_MS = (100.0, 150.0, 200.0)  # beyond people's, to find where each rate halves
SIDES = ("a", "b")


@dataclass(frozen=True)
class Contrast:
    """Two tunings on one level. Differences are b − a, and None if either has no rate."""

    level: str
    a: Cell
    b: Cell
    difference: float | None
    interval: Interval | None
    halving_error_ms: dict[str, float | None]  # by side, as below
    only_reached_by: dict[str, list[dict[str, float]]]
    jumps: list[dict[str, Any]]
    effects: list[dict[str, Any]]  # of each changed key alone, on a

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and is_clear(self.interval)

    def to_dict(self) -> dict[str, Any]:
        effects = [effect | {"cell": effect["cell"].to_dict()} for effect in self.effects]
        sides = {"a": self.a.to_dict(), "b": self.b.to_dict()}
        return vars(self) | sides | {"effects": effects, "is_clear": self.is_clear}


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
        tables = [table for contrast in self.levels for table in _tables(contrast, self.names)]
        parts = [f"{table.title}\n{text.table(table.rows)}" for table in tables]
        return "\n\n".join([*parts, "\n".join(self.summary)])


def compare(
    a: TuningLike,
    b: TuningLike,
    *,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    _progress: Progress | None = None,
    _names: tuple[str, str] | None = None,
    **arguments: Any,
) -> Comparison:
    """Measure two tunings on the same levels, and write a report. The rest is as for `sweep`."""
    if arguments.pop("tuning", None) is not None:
        raise InputError("compare plays the tunings A and B. Leave out --tuning.")
    names, first, second = _distinct(_names or (a, b)), load_tuning(a), load_tuning(b)
    conditions, games = read_conditions(tuning=first, more_errors_ms=LARGE_ERRORS_MS, **arguments)
    asked = [_specs(level, first, second) for level, _ in games]
    with open_study(
        "compare", dict(second), conditions, games, out, workers, ray, _progress
    ) as study:
        cells = study.answer([spec for own in asked for spec in own])
    remaining = iter(cells)
    levels = [_contrast(own, [next(remaining) for _ in own]) for own in asked]
    result = Comparison(
        names,
        levels,
        [line for each in levels for line in _findings(each, names, conditions.headline_ms)],
        study.notes(),
        conditions.to_dict(),
        study.store.folder / PAGE,
    )
    shown = [
        [
            Entry(each.a, names[0], each.only_reached_by["a"]),
            Entry(each.b, names[1], each.only_reached_by["b"]),
            *(
                Entry(effect["cell"], f"{names[0]} with {_alone(effect)}", [])
                for effect in each.effects
            ),
        ]
        for each in levels
    ]
    tables = [list(_tables(each, names)) for each in levels]
    title = "{} against {}".format(*names)
    writing.write_comparison(study, result.to_dict(), title, shown, tables)
    return result


def _distinct(sources: tuple[TuningLike, TuningLike]) -> tuple[str, str]:
    a, b = (None if isinstance(each, Mapping) else Path(each).name for each in sources)
    if a and b and a == b:
        return f"A ({a})", f"B ({b})"
    return a or "A", b or "B"


def _specs(level: Level, a: Tuning, b: Tuning) -> list[CellSpec]:
    changes = contrasts.changed_keys(a, b, level.tile_size)
    alone = [CellSpec(level, a, {key: value}) for key, value in changes.items()]
    return [CellSpec(level, a, {}), CellSpec(level, b, {}), *alone]


def _contrast(specs: list[CellSpec], cells: list[Cell]) -> Contrast:
    (a, b, *alone), (level, first, _), second = cells, specs[0], specs[1].base
    is_valid = "invalid" not in (a.verdict, b.verdict)
    ledges = exclusive_ledges(level, first, second) if is_valid else [[], []]
    effects = []
    for cell in alone:
        ((key, value),) = cell.values.items()
        change, interval = contrasts.difference(a, cell)
        own = {"key": key, "a": first.get(key), "b": value}
        effects.append(own | {"difference": change, "interval": interval, "cell": cell})
    return Contrast(
        level.name,
        a,
        b,
        *contrasts.difference(a, b),
        dict(zip(SIDES, map(contrasts.halving_error, (a, b)), strict=True)),
        dict(zip(SIDES, ledges, strict=True)),
        contrasts.paired_jumps(a, b, level.tile_size),
        effects,
    )


def _findings(contrast: Contrast, names: tuple[str, str], error_ms: float) -> Iterator[str]:
    a, b, start = contrast.a, contrast.b, f"On {contrast.level}, "
    sides = list(zip(SIDES, names, (a, b), strict=True))
    rates = f"{wording.result(b)} against {wording.result(a)} at {error_ms:g} ms of timing error"
    change = _change(contrast.difference, contrast.interval)
    if a.state == b.state == "impossible":
        yield f"{start}there is no clear difference: neither tuning has a route."
    elif {a.state, b.state} == {"impossible", "measured"}:
        (_, barred, _), (_, name, cell) = sides if a.state == "impossible" else sides[::-1]
        rate = f"{wording.rate_and_interval(cell)} at {error_ms:g} ms of timing error"
        yield f"{start}{barred} makes the level impossible, and {name} gives {rate}."
    elif contrast.difference is None:
        yield f"{start}the rates can't be compared: {names[1]} gives {rates}."
    elif contrast.is_clear:
        way = "easier" if contrast.difference > 0 else "harder"
        yield f"{start}{names[1]} is {way} than {names[0]}: {rates}, a difference of {change}."
    else:
        yield f"{start}there is no clear difference: {names[1]} gives {rates}, or {change}."
    for _, name, cell in sides:
        if cell.state != "measured" or cell.mark:
            yield f"With {name}: {cell.reason}"
    if a.state == b.state == "measured":
        first, second = (f"{_halving(contrast, side)} with {name}" for side, name, _ in sides)
        yield f"The timing error that halves the rate is {first}, and {second}."
    if a.seconds_to_goal and b.seconds_to_goal:
        first, second = (f"{cell.seconds_to_goal:.1f} s with {name}" for _, name, cell in sides)
        yield f"A win takes {first}, and {second}."
    clear = [each for each in contrast.effects if each["interval"] and is_clear(each["interval"])]
    if clear and len(contrast.effects) > 1:
        most = max(clear, key=lambda each: abs(each["difference"]))
        yield f"The change that does most alone is {_alone(most)}: {wording.result(most['cell'])}."
    for side, name, _ in sides:
        if ledges := contrast.only_reached_by[side]:
            where = ", ".join(wording.place(ledge["x"], ledge["y"]) for ledge in ledges)
            yield f"Only {name} reaches the ledge{'s' * (len(ledges) > 1)} at {where}."


def _tables(contrast: Contrast, names: tuple[str, str]) -> Iterator[Table]:
    cells = contrast.a, contrast.b
    errors = sorted({ms for cell in cells if cell.state == "measured" for ms in cell.rates})
    yield Table(
        contrast.level,
        [
            ["", *names],
            ["success", *map(wording.rate_and_interval, cells)],
            *([f"at {ms:g} ms", *(_rate_at(cell, ms) for cell in cells)] for ms in errors),
            ["halves at", *(_halving(contrast, side) for side in SIDES)],
            ["tightest window", *(wording.window(c.tightest_window, c) for c in cells)],
            ["time to the goal", *(wording.or_dash(c.seconds_to_goal, "{:.1f} s") for c in cells)],
        ],
    )
    if contrast.jumps:
        rows = [
            [wording.place(row["x"], row["y"]), *map(_jump, (row["a"], row["b"]), cells)]
            for row in contrast.jumps
        ]
        yield Table("Jump by jump: window, and attempts that die", [["from", *names], *rows])
    if contrast.effects:
        rows = [
            [
                _alone(each),
                wording.result(each["cell"]),
                _change(each["difference"], each["interval"]),
            ]
            for each in contrast.effects
        ]
        yield Table(f"Each change alone, on {names[0]}", [["", "success", "difference"], *rows])


def _change(difference: float | None, interval: Interval | None) -> str:
    if difference is None or interval is None:
        return "–"
    return "{} points ({} to {})".format(*map(wording.points, (difference, *interval)))


def _alone(effect: Mapping[str, Any]) -> str:
    before = "set" if effect["a"] is None else wording.value(effect["a"])
    return f"{effect['key']} {before} to {wording.value(effect['b'])}"


def _halving(contrast: Contrast, side: str) -> str:
    if getattr(contrast, side).state != "measured":
        return "–"
    error = contrast.halving_error_ms[side]
    return f"over {max(getattr(contrast, side).rates):g} ms" if error is None else f"{error:.0f} ms"


def _rate_at(cell: Cell, ms: float) -> str:
    return wording.percent(cell.rates[ms].success_rate) if cell.state == "measured" else "–"


def _jump(jump: Mapping[str, Any] | None, cell: Cell) -> str:
    if jump is None:
        return "–"
    deaths = "" if jump["deaths"] is None else f", {wording.percent(jump['deaths'])}"
    return wording.window(jump["window_frames"], cell) + deaths
