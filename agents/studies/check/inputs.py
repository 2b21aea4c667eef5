"""The levels that a check is given. Each is loaded only when its turn comes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from platform_env import files
from platform_env.agents.studies.store import SETTINGS, digest
from platform_env.errors import InputError
from platform_env.levels import Level, LevelLike, load_level
from platform_env.levels.assumptions import settled
from platform_env.levels.listing import find_levels
from platform_env.levels.locating import editor_map
from platform_env.sim.world.level_sets import DEFAULT_TUNING
from platform_env.text import one_line, printable
from platform_env.tuning import Tuning

EDITS = "edits"  # the folder of edited levels, inside a check's own


class Source(NamedTuple):
    name: str
    level: LevelLike
    keys: Mapping[str, Any]  # for load_level
    problem: str = ""  # why there is no level by that name

    @property
    def file(self) -> str | None:
        if isinstance(self.level, Path) and not self.level.is_relative_to(files.CONFIGS):
            return printable(str(self.level))
        return None


class Overrides(NamedTuple):
    """What the caller changes in every level."""

    level_keys: Mapping[str, Any]
    tuning: Tuning | None
    tuning_keys: Mapping[str, Any]


class Loaded:
    """A level, with the tuning that it is played with."""

    def __init__(self, source: Source, overrides: Overrides) -> None:
        if source.problem:
            raise InputError(source.problem)
        is_map = isinstance(source.level, Path) and not files.is_toml(source.level)
        if is_map and "source" in overrides.level_keys:
            raise InputError(f"{source.level} is a map, and only a recipe has a source to set.")
        self.source, keys = source, {**source.keys, **overrides.level_keys}
        if "source" in source.keys:  # one of the files that fit a pattern
            keys["source"] = source.keys["source"]
        level, has_tuning = load_level(source.level, **keys), overrides.tuning is not None
        self.level = settled(level, has_tuning=has_tuning, keys=overrides.tuning_keys)
        base = overrides.tuning or self.level.tuning or DEFAULT_TUNING
        self.tuning = Tuning(base, **overrides.tuning_keys)
        self.editor = editor_map(source.level, **keys)
        # A level of plain boxes has tiles too, if all its ground keeps to the grid.
        ground = (b for b in self.level.boxes if b.kind in ("solid", "one_way") and not b.moves)
        is_on_grid = not any(side % self.level.tile_size for box in ground for side in box.rect)
        self.has_tiles = self.editor.has_tiles or is_on_grid

    @property
    def origin(self) -> str:
        level = self.level
        return digest([level.assumptions, level.hints, level.ruler, bool(level.assumed_enemies)])

    def rename(self, name: str) -> None:
        self.level = replace(self.level, name=name)


def find_sources(given: LevelLike | Iterable[LevelLike], overrides: Overrides) -> list[Source]:
    """The files' levels, and then the others. A name that leads nowhere is listed as a problem."""
    is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    inputs: list[Any] = [given] if is_one else list(given)  # type: ignore[arg-type]
    paths = [each for each in inputs if isinstance(each, str | os.PathLike)]
    others = (each for each in inputs if not isinstance(each, str | os.PathLike))
    sources = list(_in_files(paths, overrides.level_keys))
    sources += [Source(_name_of(each), each, {}) for each in others]
    if not sources:
        raise InputError("there is nothing to check. Give a level, a folder or a pattern.")
    if all(source.problem for source in sources):
        raise InputError(sources[0].problem)
    return sources


def _in_files(paths: list[Any], level_keys: Mapping[str, Any]) -> Iterator[Source]:
    missing = []
    try:
        listed = find_levels(paths, level_keys)
    except InputError:
        found = []
        for path in paths:
            try:
                find_levels([path])
                found.append(path)
            except InputError as error:
                missing.append(Source(one_line(str(path)), Path(path), {}, str(error)))
        listed = find_levels(found, level_keys)
    named = {Path(path).absolute() for path in paths}
    for name, path, keys in listed:
        # `check .` would otherwise take an earlier check's advice for part of the game.
        is_advice = path.parent.name == EDITS and (path.parent.parent / SETTINGS).exists()
        if not is_advice or named & {path.absolute(), path.parent.absolute()}:
            yield Source(one_line(name), path, keys)
    yield from missing


def _name_of(level: Any) -> str:
    name = level.name if isinstance(level, Level) else None
    return one_line(
        str(level.get("name", "level") if isinstance(level, Mapping) else name or "level")
    )
