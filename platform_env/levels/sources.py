"""Reading a level's terrain, and filling in what another tool's file leaves unsaid."""

import glob
import os
from pathlib import Path

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels.formats import table, text
from platform_env.levels.formats.reader import SourceFile
from platform_env.levels.interpret import places, selection
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import DEFAULT_TILE_SIZE, ENEMY, Hint
from platform_env.levels.schema import LevelKeys

ENEMIES_HINT = Hint(
    "enemies = false",
    "If the player can get rid of them, say so: enemies = false. If not: enemies = true",
)


def read_terrain(keys: LevelKeys, path: Path) -> Terrain:
    """`path` is the file that the keys are from: a level file, or else the source itself."""
    if keys.map is not None and keys.source is not None:
        raise InputError("map and source both give the terrain. Keep one.")
    if keys.source is None:
        terrain = _read_drawing(keys)
    elif files.is_toml(path):
        source = source_path(keys.source, path.parent)
        with located(keys.source):
            terrain = _read_file(source, keys)
    else:
        terrain = _read_file(path.parent / keys.source, keys)
    if terrain.is_foreign:
        _guess_ends(terrain, keys)
    if terrain.is_foreign and terrain.enemies and "enemies" not in keys.model_fields_set:
        terrain.guessed["enemies"], terrain.hints[ENEMY] = True, ENEMIES_HINT
    return terrain


def source_path(source: str, folder: Path) -> Path:
    with located("source"):
        if not source.isprintable() and not os.path.isfile(folder / source):  # noqa: PTH113
            raise InputError(
                f"there is no file {source!r}. TOML reads \\t or \\n as one character, so write "
                "a path with /."
            )
        if is_pattern(source, folder):
            first = min(matches(source, folder))
            raise InputError(
                f"{source!r} is a pattern, which only check takes. Choose one file, as in "
                f'--level-set "source={first}".'
            )
        return files.find("level", Path(source.replace("\\", "/")), folder)


def is_pattern(source: str, folder: Path) -> bool:
    has_wildcard = "*" in source or "?" in source
    return has_wildcard and not os.path.isfile(folder / source)  # noqa: PTH113 (as in files.find)


def matches(pattern: str, folder: Path, *, with_toml: bool = False) -> list[str]:
    """The files that fit, as paths from `folder`. Only `?`, `*` and `**` are special."""
    escaped = pattern.replace("\\", "/").replace("[", "[[]")
    found = glob.glob(escaped, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    paths = (path for path in map(Path, found) if with_toml or not files.is_toml(path))
    if names := [path.as_posix() for path in paths if (folder / path).is_file()]:
        return names
    raise InputError(f"no file fits {pattern!r} in {folder.resolve()}. Check the pattern.")


def _read_drawing(keys: LevelKeys) -> Terrain:
    tile_size = keys.tile_size or DEFAULT_TILE_SIZE
    _refuse_level_key(keys)
    if keys.map is not None:
        return text.read(keys.map, keys, tile_size)
    if keys.size is None:
        raise InputError("a level needs a map, a source, or size = [width, height].")
    for role, marks in keys.selectors().items():
        cure = {"spawn": '[x, y] or "left"', "goal": '[x, y], [x, y, width, height] or "right"'}
        raise InputError(
            f"{role}: {selection.listing(marks)} can only be looked for in a map or a source. "
            + (f"Give {cure[role]}." if role in cure else "Use [[boxes]].")
        )
    return Terrain(keys.size, tile_size)


def _read_file(path: Path, keys: LevelKeys) -> Terrain:
    file = SourceFile(path)
    reader = table.reader_for(file)
    if reader.level_names is None:
        _refuse_level_key(keys)
    return reader.read(file, keys)


def _refuse_level_key(keys: LevelKeys) -> None:
    if keys.level is not None:
        raise InputError("level picks one level of an LDtk project, and this is none. Remove it.")


def _guess_ends(terrain: Terrain, keys: LevelKeys) -> None:
    if terrain.spawn is None and keys.spawn is None:
        terrain.spawn = terrain.guessed["spawn"] = "left"
    kinds = {box.kind for box in terrain.boxes} | {box.kind for box in keys.boxes}
    if keys.goal is not None or "goal" in kinds or terrain.collect:
        return
    if not terrain.has_edges:
        terrain.notes.append(
            "Nothing marks a goal. To solve or train, give --goal with a node's name or X,Y, or "
            "goal in a recipe."
        )
    elif places.walls_off_right_edge(terrain.boxes, terrain.size, terrain.tile_size):
        terrain.notes.append(
            "Nothing marks a goal, and a wall closes the right edge. To solve or train, give "
            "--goal X,Y, or goal = [x, y] in a recipe."
        )
    else:
        terrain.goal = terrain.guessed["goal"] = "right"
