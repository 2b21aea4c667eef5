"""`check`: whether each level of a game can be beaten, how hard it is, and what to change."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from platform_env.agents.runs import folder_name
from platform_env.agents.studies.check import findings
from platform_env.agents.studies.check.against import stored_check, stored_levels
from platform_env.agents.studies.check.checking import Checking, OnLevel
from platform_env.agents.studies.check.in_godot import in_godot
from platform_env.agents.studies.check.inputs import Overrides, Source, find_sources
from platform_env.agents.studies.check.report import write_report
from platform_env.agents.studies.check.results import CheckedLevel, Edit, Section
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.studies.engine import Progress, open_engine
from platform_env.agents.studies.records import Result, plain
from platform_env.agents.studies.store import DATA, PAGE, Store, beside
from platform_env.agents.studies.study import Out
from platform_env.errors import InputError, located
from platform_env.levels import LevelLike
from platform_env.text import one_line
from platform_env.tuning import TuningLike, load_tuning
from platform_env.validation import number_within

__all__ = ["Check", "CheckedLevel", "Edit", "Section", "check"]

Levels: TypeAlias = LevelLike | Iterable[LevelLike]


@dataclass(frozen=True)
class Check(Result):
    levels: list[CheckedLevel]
    gone: list[str] | None  # the levels that only `against` has; None without it

    def under(self, rate: float) -> list[CheckedLevel]:
        """The levels that fall short of a success rate. Those without a route or a rate all do."""
        return [level for level in self.levels if level.is_under(rate)]

    def __str__(self) -> str:
        table = findings.as_text(self.levels, is_against=self.gone is not None)
        return "\n\n".join([table, "\n".join(self.summary), *findings.advice(self.levels)])


def check(
    level: Levels,
    tuning: TuningLike | None = None,
    *,
    godot: str | os.PathLike[str] | None = None,
    target: float | None = None,
    against: Levels | None = None,
    level_keys: Mapping[str, Any] | None = None,
    tuning_keys: Mapping[str, Any] | None = None,
    timing_error_ms: float = 36,
    episodes: int = 1000,
    seed: int = 0,
    budget: float = 1,
    out: Out = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
    on_level: OnLevel | None = None,
    before_advice: Callable[[Check], None] | None = None,
) -> Check:
    """Solve each level, let the expert play it, and write a report to the folder `out`.

    `level` is a level, a folder, a pattern, or a list of those. `tuning` defaults to each level's
    own; `level_keys` and `tuning_keys` change keys in every one. With a `target` rate, each level
    that falls short gets the smallest edits that reach it. `against` is an earlier check's folder,
    or the old levels. A level that was checked into `out` before is not played again.
    `godot` is the path of a Godot 4 program, in which the game's own code is then run, on a copy,
    to measure its levels and to play their routes.
    `callback` hears a stage's name, and how much of it is done out of how much. `on_level` is
    given each level as soon as it has its rate, and `before_advice` the check of them all.
    """
    if target is not None and not number_within("target", target, 0, 1):
        raise InputError("target is 0, which needs no route. Give a rate above 0, such as 0.9.")
    conditions, _ = read_conditions(
        agent="expert", episodes=episodes, seed=seed, timing_error_ms=timing_error_ms, budget=budget
    )
    conditions = replace(conditions, errors_ms=(conditions.headline_ms,))
    base = None if tuning is None else load_tuning(tuning)
    overrides = Overrides(level_keys or {}, base, tuning_keys or {})
    sources = find_sources(level, overrides)
    with located("against"):
        baseline = stored_check(against)
        old = stored_levels(baseline, conditions.headline_ms) if baseline else []
    name = _name_of(sources)
    store = _store(Path(out or f"runs/check-{folder_name(name)}"), baseline)
    flags = conditions.to_dict() | plain(overrides._asdict())
    with open_engine(conditions, store, workers, ray, callback) as engine:

        def checked(sources: Sequence[Source], is_old: bool) -> Checking:
            checking = Checking(engine, overrides, None if is_old else target)
            stage, listener = (
                ("Checking the old levels", None) if is_old else ("Checking", on_level)
            )
            if godot is None:
                checking.measure(sources, stage, listener)
                return checking
            with in_godot(Path(godot), sources, overrides, callback) as game:
                checking.measure(game.sources, stage, listener)
                if not is_old:
                    checking.confirm(game)
            return checking

        if against is not None and not baseline:
            with located("against"):
                old = checked(find_sources(against, overrides), is_old=True).levels
        checking = checked(sources, is_old=False)
        gone = checking.set_against(old) if old else None
        if checking.needs_advice:
            rated = _published(store, name, checking, gone, flags | {"target": None})
            if before_advice:
                before_advice(rated)
            checking.advise()
    return _published(store, name, checking, gone, flags | {"target": target and float(target)})


def _published(
    store: Store, name: str, checking: Checking, gone: list[str] | None, settings: dict[str, Any]
) -> Check:
    levels = checking.levels
    summary, notes = findings.summary(levels, settings, gone), findings.grouped_notes(levels)
    result = Check(
        levels, gone, summary=summary, notes=notes, settings=settings, report=store.folder / PAGE
    )
    write_report(store, f"A check of {name}", result, checking.pictures)
    return result


def _store(folder: Path, baseline: Path | None) -> Store:
    """Beside `folder`, if that holds the check that this one is set against."""
    settings = {"command": "check"}
    if baseline and (folder / DATA).exists() and baseline.samefile(folder / DATA):
        return Store(beside(folder, settings), settings, folder)
    return Store(folder, settings)


def _name_of(sources: Sequence[Source]) -> str:
    """The one level's name, or that of the folder which holds them all."""
    if len(sources) == 1:
        return sources[0].name
    paths = [Path(source.file).absolute() for source in sources if source.file]
    try:
        return one_line(Path(os.path.commonpath(paths)).stem) or "the game"
    except ValueError:  # there are no files, or they are on several drives
        return "the game"
