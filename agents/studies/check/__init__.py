"""`check`: whether each level of a game can be beaten, how hard it is, and what to change."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from platform_env.agents.runs import folder_name
from platform_env.agents.studies.check import findings
from platform_env.agents.studies.check.against import set_against, stored_check, stored_levels
from platform_env.agents.studies.check.checking import Checking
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
        return "\n".join([table, "", *self.summary])


def check(
    level: Levels,
    tuning: TuningLike | None = None,
    *,
    target: float | None = None,
    against: Levels | None = None,
    level_keys: Mapping[str, Any] | None = None,
    tuning_keys: Mapping[str, Any] | None = None,
    timing_error_ms: float = 36,
    episodes: int = 1000,
    seed: int = 0,
    out: Out = None,
    workers: int | None = None,
    ray: str | None = None,
    callback: Progress | None = None,
) -> Check:
    """Solve each level, let the expert play it, and write a report to the folder `out`.

    `level` is a level, a folder, a pattern, or a list of those. `tuning` defaults to each level's
    own; `level_keys` and `tuning_keys` change keys in every one. With a `target` rate, each level
    that falls short gets the smallest edits that reach it. `against` is an earlier check's folder,
    or the old levels. A level that was checked into `out` before is not played again.
    `callback` hears a stage's name, and how many of its levels are done out of how many.
    """
    if target is not None and not number_within("target", target, 0, 1):
        raise InputError("target is 0, which needs no route. Give a rate above 0, such as 0.9.")
    conditions, _ = read_conditions(
        agent="expert", episodes=episodes, seed=seed, timing_error_ms=timing_error_ms
    )
    conditions = replace(conditions, errors_ms=(conditions.headline_ms,))
    base = None if tuning is None else load_tuning(tuning)
    overrides = Overrides(level_keys or {}, base, tuning_keys or {})
    sources = find_sources(level)
    with located("against"):
        baseline = stored_check(against)
        old = stored_levels(baseline, conditions.headline_ms) if baseline else []
    name = _name_of(sources)
    store = _store(Path(out or f"runs/check-{folder_name(name)}"), baseline)
    with open_engine(conditions, store, workers, ray, callback) as engine:
        if against is not None and not baseline:
            with located("against"):
                old_sources = find_sources(against)
                old = Checking(engine, overrides).measure(old_sources, "Checking the old levels")
        checking = Checking(engine, overrides, target)
        checking.measure(sources, "Checking")
        checking.advise()
    levels, gone = set_against(checking.levels, old) if old else (checking.levels, None)
    settings = conditions.to_dict() | plain(overrides._asdict())
    settings["target"] = None if target is None else float(target)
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
