"""Writing the guesses about another tool's level as a recipe to edit."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.errors import InputError
from platform_env.levels import loading, sources
from platform_env.levels.model import KEYS_SINCE_FORMAT_3
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import LevelKeys
from platform_env.text import well_formed
from platform_env.tuning.keys import SINCE_FORMAT_3

NEWER_KEYS = ("pickup", "collect", *KEYS_SINCE_FORMAT_3, *SINCE_FORMAT_3)
COMMENTS = {
    "source": "the level's file, from this file's folder",
    "level": "one level of the project",
    "solid": "layers, names, classes, tile values, or property=value",
    "one_way": "can be jumped through from below",
    "hazard": "deadly to touch",
    "ladder": "can be climbed",
    "checkpoint": "the next life starts here",
    "pickup": "taken by a touch; a goal may need all of one name",
    "enemy": "follows its path, or else walks its floor; enemies = false leaves them out",
    "spawn": 'a mark, [x, y] or "left"',
    "goal": 'a mark, [x, y], [x, y, width, height] or "right"',
    "empty": "scenery, and pickups that don't count",
    "leave_out": "not simulated, and listed beside each verdict",
}


def recipe_text(
    level_path: str | os.PathLike[str], recipe_path: str | os.PathLike[str], /, **keys: Any
) -> str:
    """TOML that, saved at `recipe_path`, gives the level of `load_level(level_path, **keys)`."""
    folder = Path(recipe_path).parent
    with loading.opened(level_path, keys) as (document, path):
        checked = LevelKeys.check(document)
        if checked.source is None:
            raise InputError("this level holds its own terrain, so it needs no recipe. Edit it.")
        terrain = sources.read_terrain(checked, path)
    source = path.parent / checked.source
    if source.resolve() == Path(recipe_path).resolve():
        raise InputError(f"{recipe_path} is the level itself. Give the recipe a .toml name.")

    document = {"format": 2, **document, "source": _relative(source, folder)}
    # Writing `enemies` would accept them, and so turn a verdict of unknown into no_route.
    document |= {key: value for key, value in terrain.guessed.items() if key != "enemies"}
    for role in checked.selectors().keys() & terrain.guessed.keys():
        document[role] = [*checked.spelling(role), *terrain.guessed[role]]
    if _has_newer_keys(document):
        document["format"] = 3
    if "tuning" in document:
        document["tuning"] = _rebased(document["tuning"], path.parent, folder)
    return "".join(
        toml_line(key, value) + (f"  # {COMMENTS[key]}\n" if key in COMMENTS else "\n")
        for key, value in document.items()
        if value is not None
    )


def _has_newer_keys(value: Any) -> bool:
    """Whether a recipe, or a part of one, holds what format 2 lacks."""
    if isinstance(value, Mapping):
        own = set(value) - {"period_seconds"}  # a launcher has that too
        is_newer = not own.isdisjoint(NEWER_KEYS) or value.get("kind") == "pickup"
        return is_newer or any(map(_has_newer_keys, value.values()))
    return isinstance(value, list | tuple) and any(map(_has_newer_keys, value))


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    # On Windows, no relative path leads to another drive.
    name = Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()
    if name != well_formed(name):
        raise InputError(f"a recipe can't name {name}, since that name isn't UTF-8. Rename it.")
    return name


def _rebased(tuning: Any, old_folder: Path, new_folder: Path) -> Any:
    if isinstance(tuning, Mapping) and "base" in tuning:
        return {**tuning, "base": _rebased(tuning["base"], old_folder, new_folder)}
    if isinstance(tuning, str | os.PathLike) and tuning not in files.bundled("tuning"):
        return _relative(files.find("tuning", tuning, old_folder), new_folder)
    return tuning
