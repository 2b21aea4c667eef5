"""Finding the levels in a folder or a file, without building them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import loading, sources
from platform_env.levels.formats import table
from platform_env.levels.formats.reader import SourceFile

# A line of a level file, and of no tuning. It also finds a level whose TOML has a mistake.
TERRAIN_KEY = re.compile(r"^[ \t]*(map|source|size)[ \t]*=", re.MULTILINE)


class ListedLevel(NamedTuple):
    """`load_level(path, **keys)` builds it."""

    name: str
    path: Path
    keys: dict[str, Any]


def level_files(folder: Path) -> list[Path]:
    """The levels in a folder and below it, with 2 before 10. A recipe stands for its source."""
    found = [path for path in _walk(folder) if is_level(path)]
    covered = set[Path]()
    for recipe in filter(loading.is_toml, found):
        with suppress(InputError):  # loading it reports that
            named = _source_files(recipe, files.read_toml(recipe).get("source"))
            covered.update(path.resolve() for path in named.values() if not loading.is_toml(path))
    return sorted((path for path in found if path.resolve() not in covered), key=_natural_order)


def is_level(path: Path) -> bool:
    """Whether a file is meant as a level, and not as a tileset, a tuning or a licence."""
    file = SourceFile(path)
    try:
        if loading.is_toml(path):
            return bool(TERRAIN_KEY.search(file.text))
        return any(reader.recognises(file) for reader in table.readers_of(file.suffix))
    except InputError:  # it may be one, and loading it says why it can't be read
        return True


def levels_in(path: Path) -> list[ListedLevel]:
    """One level, or each of an LDtk project's, or each that fits a recipe's `source` pattern."""
    with located(path):
        document = loading.read_document(path)
        source = document.get("source")
        named = _source_files(path, source) if loading.is_toml(path) else {path.name: path}
    listed = []
    for name, file in named.items():
        is_one_of_many = name != source
        stem = file.stem if is_one_of_many else path.stem
        keys = {"source": name, "name": stem} if is_one_of_many else {}
        parts = [] if "level" in document else _level_names(file)
        if len(parts) < 2:
            listed.append(ListedLevel(stem, path, keys))
            continue
        for part in parts:
            title = f"{stem}/{part}"
            listed.append(ListedLevel(title, path, keys | {"level": part, "name": title}))
    return listed or [ListedLevel(path.stem, path, {})]


def _source_files(recipe: Path, source: object) -> dict[str, Path]:
    """The files that a recipe's `source` means, each by the `source` that names it alone."""
    if not isinstance(source, str):
        return {}
    if not sources.is_pattern(source, recipe.parent):
        return {source: sources.source_path(source, recipe.parent)}
    names = sorted(sources.matches(source, recipe.parent), key=_natural_order)
    return {name: recipe.parent / name for name in names}


def _level_names(path: Path) -> list[str]:
    with suppress(InputError):  # loading it reports that
        file = SourceFile(path)
        if names_of := table.reader_for(file).level_names:
            return names_of(file)
    return []


def _walk(folder: Path) -> Iterator[Path]:
    """Hidden files and folders, such as .git and .godot, are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _natural_order(path: Path | str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", Path(path).as_posix().lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
