"""From a name, a file or a dict to a Level."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import places, text
from platform_env.levels.model import DEFAULT_TILE_SIZE, FORMAT, Box, Ignored, Launcher, Level
from platform_env.levels.schema import BoxKeys, LauncherKeys, LevelKeys
from platform_env.levels.terrain import Terrain
from platform_env.tuning import load_tuning

PATH_TILES_PER_SECOND = 2.0
PROJECTILE_SIDE_TILES = 0.5

LevelLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Level


def load_level(level: LevelLike, /, **keys: Any) -> Level:
    """Read a bundled level by name, a level file, or a dict with a level file's keys.

    `keys` replace the level's own: `load_level("tower", spawn=(100, 400), lives=3)`.
    """
    if isinstance(level, Level):
        return _build(level.to_dict() | keys, Path()) if keys else level
    if isinstance(level, Mapping):
        return _build({**level, **keys}, Path())
    if not isinstance(level, str | os.PathLike):
        raise InputError(f"a level is a bundled name, a path or a dict, not {level!r}.")
    path = files.find("level", level, Path())
    with located(path):
        is_toml = path.suffix.lower() == ".toml"
        document = files.read_toml(path) if is_toml else {"source": path.name}
        return _build({"name": path.stem, **document, **keys}, path.parent)


def _build(document: Mapping[str, Any], folder: Path) -> Level:
    files.check_format(document.get("format", FORMAT), "level", FORMAT)
    keys = LevelKeys.check(document)
    terrain = _read_terrain(keys, folder)
    size, tile_size = keys.size or terrain.size, terrain.tile_size
    boxes = terrain.boxes + [_box(box, tile_size) for box in keys.boxes]
    if keys.goal:
        boxes = [box for box in boxes if box.kind != "goal"]
    goal = keys.goal or terrain.goal
    if goal and not any(box.kind == "goal" for box in boxes):
        boxes.append(places.goal_box(goal, size, tile_size))
    spawn = keys.spawn or terrain.spawn
    if spawn is None:
        raise InputError("the level has no spawn. Put an 'S' in the map, or give spawn = [x, y].")
    if isinstance(spawn, str):
        spawn = places.first_standing_place(boxes, size, tile_size)
    return Level(
        size=size,
        spawn=spawn,
        boxes=tuple(boxes),
        tile_size=tile_size,
        launchers=tuple(_launcher(launcher, tile_size) for launcher in keys.launchers),
        ceiling=keys.ceiling,
        lives=keys.lives,
        time_limit_seconds=keys.time_limit_seconds or 0.0,
        tuning=None if keys.tuning is None else load_tuning(keys.tuning, folder),
        ignored=(*terrain.ignored, *(Ignored(item.what, item.rect) for item in keys.ignored)),
        name=keys.name or "level",
    )


def _read_terrain(keys: LevelKeys, folder: Path) -> Terrain:
    tile_size = keys.tile_size or DEFAULT_TILE_SIZE
    if keys.map is not None and keys.source is not None:
        raise InputError("map and source both give the terrain. Keep one.")
    drawing = keys.map if keys.source is None else files.read_text(folder / keys.source)
    if drawing is not None and text.is_vglc(drawing):
        return text.read_vglc(drawing, tile_size, enemies=bool(keys.enemies))
    if drawing is not None:
        return text.read_map(drawing, tile_size, enemies=keys.enemies is not False)
    if keys.size is None:
        raise InputError("a level needs a map, a source, or size = [width, height].")
    return Terrain(keys.size, tile_size)


def _box(keys: BoxKeys, tile_size: float) -> Box:
    if not keys.path:
        return Box(keys.kind, keys.rect)
    speed = keys.speed or PATH_TILES_PER_SECOND * tile_size
    return Box(keys.kind, keys.rect, keys.path, speed, keys.phase)


def _launcher(keys: LauncherKeys, tile_size: float) -> Launcher:
    size = keys.size or max(PROJECTILE_SIDE_TILES * tile_size, 1.0)
    return Launcher(
        keys.position, keys.velocity, keys.gravity, keys.period_seconds, keys.bounces, size
    )
