"""From a name, a file or a dict to a Level."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import limits, notes, sources
from platform_env.levels.assumptions import unaccepted
from platform_env.levels.interpret import places
from platform_env.levels.interpret.assuming import assumptions_of
from platform_env.levels.interpret.motion import PATH_TILES_PER_SECOND
from platform_env.levels.model import FORMAT, Box, Ignored, Launcher, Level, check_size
from platform_env.levels.schema import BoxKeys, LauncherKeys, LevelKeys
from platform_env.text import one_line
from platform_env.tuning import load_tuning

PROJECTILE_SIDE_TILES = 0.5
LARGE_TOML = 500_000  # characters
NO_FILE = Path("level.toml")  # a dict is read as if it were this file
FROM_THE_SOURCE = ("hints", "assumed_enemies", "ruler")  # and not in `to_dict`

LevelLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Level


def load_level(level: LevelLike, /, **keys: Any) -> Level:
    """Read a bundled level by name, a level file, or a dict with a level file's keys.

    `keys` replace the level's own: `load_level("tower", spawn=(100, 400), lives=3)`.
    """
    if isinstance(level, Level):
        if not keys:
            return level
        changed = load_level(level.to_dict(), **keys)
        given = {*keys, *(["moves"] if "tuning" in keys else [])}
        kept = tuple(each for each in level.assumptions if each.topic not in given)
        carried = {name: getattr(level, name) for name in FROM_THE_SOURCE}
        return replace(changed, assumptions=kept, **carried)
    with opened(level, keys) as (document, path):
        built = _build(document, path)
    is_section = keys.keys() & {"spawn", "goal"}
    return replace(built, section=places.section(built)) if is_section else built


@contextmanager
def opened(level: LevelLike, keys: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], Path]]:
    """A level's keys with `keys` laid over them, and their file, which errors inside will name."""
    if isinstance(level, Level | Mapping):
        yield _with_keys(level.to_dict() if isinstance(level, Level) else level, keys), NO_FILE
    elif isinstance(level, str | os.PathLike):
        with located(path := files.find("level", level, Path())):
            yield _with_keys(read_document(path), keys), path
    else:
        raise InputError(f"a level is a bundled name, a path or a dict, not {level!r}.")


def _with_keys(document: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` laid over a level's own. A spawn's or goal's marks that a place replaces are empty."""
    merged = {**document, **keys}
    ends = {end: document[end] for end in ("spawn", "goal") if end in keys and end in document}
    if ends and ("map" in merged or "source" in merged):
        old, new = LevelKeys.check(ends).selectors(), LevelKeys.check(merged)
        if marks := [mark for end in old.keys() - new.selectors().keys() for mark in old[end]]:
            merged["empty"] = [*new.spelling("empty"), *sorted(marks)]
    return merged


def read_document(path: Path) -> dict[str, Any]:
    """The keys of a level file. Another tool's file reads as a recipe that only names it."""
    if not files.is_toml(path):
        return {"source": path.name}
    text = files.read_text(path)
    if len(text) > LARGE_TOML:
        _check_large(text)
    return files.parse_toml(text)


def _check_large(text: str) -> None:
    """Parsing TOML takes about a second a megabyte, and counting its keys takes next to none."""
    if drawing := re.search(r"map *= *(\"{3}|'{3})\n", text):
        rows = text[drawing.end() :].partition(drawing[1])[0].strip("\n").splitlines()
        limits.TILES.check(len(rows) * max((len(row.rstrip()) for row in rows), default=0))
    keys = re.sub(r"#.*", "", text)
    limits.BOXES.check(keys.count("kind =") + keys.count("kind="))
    limits.MOVING_THINGS.check(len(re.findall(r"(?:velocity|path|track) *= *\[\s*[^]\s]", keys)))


def _build(document: Mapping[str, Any], path: Path) -> Level:
    files.check_format(document.get("format", FORMAT), "level", FORMAT)
    keys = LevelKeys.check(document)
    terrain = sources.read_terrain(keys, path)
    size, tile_size = keys.size or terrain.size, terrain.tile_size
    check_size(size)
    boxes = terrain.boxes + [_box(box, tile_size) for box in keys.boxes]
    if keys.collect:
        boxes = [box for box in boxes if box.kind != "goal"]
    elif goal := keys.goal_place or terrain.goal:
        boxes = [box for box in boxes if box.kind != "goal"]
        boxes.append(places.goal_box(goal, size, tile_size))
    elif keys.goal not in (None, []) and not any(box.kind == "goal" for box in terrain.boxes):
        raise InputError(
            f"goal: nothing in the map is marked {keys.goal!r}. "
            'Give its mark, [x, y], [x, y, width, height] or "right".'
        )
    spawn = keys.spawn_place or terrain.spawn
    if spawn is None:
        raise InputError(
            "the level has no spawn. Put an 'S' in the map, or give spawn = [x, y]."
            if keys.spawn is None
            else f"spawn: nothing in the map is marked {keys.spawn!r}. "
            'Give its mark, [x, y] or "left".'
        )
    if isinstance(spawn, str):
        spawn = places.Ground(boxes, size).first_standing_place(tile_size)
    tuning = terrain.tuning if keys.tuning is None else keys.tuning
    if terrain.is_tuning_guessed and isinstance(keys.tuning, dict):
        tuning = {"base": terrain.tuning, **keys.tuning}
    return Level(
        size=size,
        spawn=spawn,
        boxes=tuple(boxes),
        tile_size=tile_size,
        launchers=tuple(_launcher(launcher, tile_size) for launcher in keys.launchers),
        ceiling=keys.ceiling,
        lives=keys.lives,
        time_limit_seconds=keys.time_limit_seconds or terrain.time_limit_seconds,
        tuning=None if tuning is None else load_tuning(tuning, path.parent),
        ignored=(*terrain.ignored, *(Ignored(item.what, item.rect) for item in keys.ignored)),
        name=one_line(keys.name or path.stem) or "level",
        theme=keys.theme,
        collect=keys.collect or terrain.collect,
        hints=terrain.hints,
        assumptions=unaccepted(assumptions_of(terrain, keys, boxes, spawn), keys.accept),
        guesses=notes.guesses(terrain),
        assumed_enemies=frozenset(terrain.enemies if "enemies" in terrain.guessed else ()),
        ruler=terrain.ruler,
    )


def _box(keys: BoxKeys, tile_size: float) -> Box:
    box = keys.named(Box(keys.kind, keys.rect, launch=keys.launch, slope=keys.slope))
    if keys.path:
        box = box._replace(path=keys.path, speed=keys.speed or PATH_TILES_PER_SECOND * tile_size)
    return keys.timed(box)


def _launcher(keys: LauncherKeys, tile_size: float) -> Launcher:
    size = keys.size or max(PROJECTILE_SIDE_TILES * tile_size, 1.0)
    return Launcher(
        keys.position, keys.velocity, keys.gravity, keys.period_seconds, keys.bounces, size
    )
