"""Choosing the reader for a level's terrain, and filling in what a foreign file leaves unsaid."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels.formats import csv, ldtk, text
from platform_env.levels.formats.tiled import reader as tiled
from platform_env.levels.formats.tiled import schema as tiled_schema
from platform_env.levels.interpret import guessing, places, selection
from platform_env.levels.interpret.terrain import Terrain, assemble
from platform_env.levels.model import DEFAULT_TILE_SIZE
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Marks, Role, SourceMap

FORMATS = "a Tiled map, an LDtk project, a CSV file or a text map"
NOT_LEVELS = {
    ".toml": f"source names a TOML file: a recipe can't read itself or another. Name {FORMATS}.",
    ".ldtkl": "this is one level's part of a project. Name the .ldtk file, and give level = NAME.",
    **dict.fromkeys((".tsx", ".tsj"), "this is a tileset. Name the map that uses it."),
    **dict.fromkeys((".tx", ".tj"), "this is a template. Name the map that uses it."),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "this is a workbook. Save the sheet as CSV."),
    ".png": f"this is a picture. Name {FORMATS}.",
    ".world": "this is a Tiled world. Name one of its maps.",
}

Guesser = Callable[[SourceMap, Collection[Role]], dict[Marks, selection.Rule]]


def read_terrain(keys: LevelKeys, folder: Path, *, is_recipe: bool = True) -> Terrain:
    """`is_recipe` is false where the caller already names the source in errors."""
    if keys.map is not None and keys.source is not None:
        raise InputError("map and source both give the terrain. Keep one.")
    if keys.source is None:
        terrain = _read_drawing(keys)
    elif is_recipe:
        path = _source_path(keys.source, folder)
        with located(keys.source):
            terrain = _read_file(path, keys)
    else:
        terrain = _read_file(folder / keys.source, keys)
    if terrain.is_foreign:
        _guess_ends(terrain, keys)
    return terrain


def _source_path(source: str, folder: Path) -> Path:
    with located("source"):
        return files.find("level", Path(source.replace("\\", "/")), folder)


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
    suffix = path.suffix.lower()
    if suffix in NOT_LEVELS:
        raise InputError(NOT_LEVELS[suffix])
    if suffix in (".tmx", ".xml", ".tmj", ".json", ".ldtk"):
        return _read_editor_file(tiled_schema.read(path, "map"), path.parent, keys)
    _refuse_level_key(keys)
    content, tile_size = files.read_text(path), keys.tile_size or DEFAULT_TILE_SIZE
    if suffix in (".csv", ".tsv") or csv.is_table(content):
        return _interpret(csv.read(content, tile_size), keys, csv.guess_roles)
    return text.read(content, keys, tile_size)


def _read_editor_file(document: Any, folder: Path, keys: LevelKeys) -> Terrain:
    found = document.keys() if isinstance(document, dict) else ()
    guessed = {}
    if "defs" in found:
        source_map, name = ldtk.read(
            document, folder, None if keys.level is None else str(keys.level)
        )
        guessed = {"level": name} if keys.level is None else {}
    elif "layers" in found:
        _refuse_level_key(keys)
        source_map = tiled.read(document, folder)
    else:
        raise InputError(
            "this is neither a Tiled map, which has layers, nor an LDtk project, which has defs. "
            "If it is a tileset, name the map that uses it."
        )
    if keys.tile_size:
        source_map = source_map.moved(scale=keys.tile_size / source_map.tile_size)
        source_map.tile_size = keys.tile_size  # exactly
    terrain = _interpret(source_map, keys, guessing.guess_roles)
    terrain.guessed = guessed | terrain.guessed
    return terrain


def _refuse_level_key(keys: LevelKeys) -> None:
    if keys.level is not None:
        raise InputError("level picks one level of an LDtk project, and this is none. Remove it.")


def _interpret(source_map: SourceMap, keys: LevelKeys, guess_roles: Guesser) -> Terrain:
    selectors = keys.selectors()
    # Naming a role ends the guessing of it. These two only add to what is guessed.
    settled = selectors.keys() - {"empty", "leave_out"}
    rules, guessed = selection.assign(source_map, selectors, guess_roles(source_map, settled))
    terrain = assemble(source_map, rules, keys, enemies=bool(keys.enemies))
    placed = {"spawn": keys.spawn_place, "goal": keys.goal_place}
    order = reversed(selection.ROLES)
    terrain.guessed = {r: guessed[r] for r in order if r in guessed and not placed.get(r)}
    terrain.is_foreign = True
    return terrain


def _guess_ends(terrain: Terrain, keys: LevelKeys) -> None:
    if terrain.spawn is None and keys.spawn is None:
        terrain.spawn = terrain.guessed["spawn"] = "left"
    kinds = {box.kind for box in terrain.boxes} | {box.kind for box in keys.boxes}
    if keys.goal is not None or "goal" in kinds:
        return
    if places.walls_off_right_edge(terrain.boxes, terrain.size, terrain.tile_size):
        terrain.remarks.append(
            "Nothing marks a goal, and a wall closes the right edge. To solve or train, give "
            "--goal X,Y, or goal = [x, y] in a recipe."
        )
    else:
        terrain.goal = terrain.guessed["goal"] = "right"
