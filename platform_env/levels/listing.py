"""Finding the levels in a folder or a file, without building them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import loading, sources
from platform_env.levels.formats import table
from platform_env.levels.formats.reader import SourceFile
from platform_env.text import one_line

# A line of a level file, and of no tuning. It also finds a level whose TOML has a mistake.
TERRAIN_KEY = re.compile(r"^[ \t]*(map|source|size)[ \t]*=", re.MULTILINE)
LDTK_COPIES = ("backups", "simplified", "tiled")  # in the folder named after a project


class ListedLevel(NamedTuple):
    """`load_level(path, **keys)` builds it."""

    name: str
    path: Path
    keys: dict[str, Any]


def find_levels(
    inputs: Iterable[str | os.PathLike[str]], overrides: Mapping[str, Any] | None = None
) -> list[ListedLevel]:
    """The levels of bundled names, files, folders and patterns, each once and named apart.

    `overrides` are keys that each will be loaded with.
    A file that can't be read is listed all the same, and loading it says why.
    """
    paths: dict[Path, Path] = {}
    for given in inputs:
        for path in _files_of(given):
            paths.setdefault(path.resolve(), path)
    listed: list[ListedLevel] = []
    for path in paths.values():
        try:
            listed += levels_in(path, overrides)
        except InputError:
            listed.append(ListedLevel(path.stem, path, {}))
    return [level._replace(name=one_line(level.name)) for level in _named_apart(listed)]


def level_files(folder: Path) -> list[Path]:
    """The levels in a folder and below it, with 2 before 10. A recipe stands for its source."""
    found = [path for path in _walk(folder) if is_level(path)]
    for reader in table.READERS:
        found = reader.sift(found)
    covered = set[Path]()
    for recipe in filter(files.is_toml, found):
        with suppress(InputError):  # loading it reports that
            named = _source_files(recipe, loading.read_document(recipe).get("source"))
            covered.update(path.resolve() for path in named.values() if not files.is_toml(path))
    return sorted((path for path in found if path.resolve() not in covered), key=_natural_order)


def is_level(path: Path) -> bool:
    """Whether a file is meant as a level, and not as a tileset, a tuning or a licence."""
    file = SourceFile(path)
    try:
        if files.is_toml(path):
            return bool(TERRAIN_KEY.search(file.text))
        return any(reader.recognises(file) for reader in table.readers_of(file.suffix))
    except InputError:  # it may be one, and loading it says why it can't be read
        return True


def levels_in(path: Path, overrides: Mapping[str, Any] | None = None) -> list[ListedLevel]:
    """One level, or each of an LDtk project's, or each that fits a recipe's `source` pattern."""
    with located(path):
        document = loading.read_document(path)
        source, document = document.get("source"), {**document, **(overrides or {})}
        is_recipe = files.is_toml(path)
        named = _source_files(path, document.get("source")) if is_recipe else {path.name: path}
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


def _files_of(given: str | os.PathLike[str]) -> list[Path]:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (as in files.find)
    if given not in files.bundled("level") and os.path.isdir(path):  # noqa: PTH112 (likewise)
        if found := level_files(path):
            return found
        raise InputError(f"there is no level in {path}. A level is TOML, {table.FORMATS}.")
    if sources.is_pattern(str(path), Path()):  # Windows' shells leave patterns to the program
        found = [Path(name) for name in sources.matches(str(path), Path(), with_toml=True)]
        return sorted(found, key=_natural_order)
    return [files.find("level", given, Path())]


def _named_apart(listed: list[ListedLevel]) -> list[ListedLevel]:
    """Levels of one name get their file's path, from the folder that they share."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index, level in enumerate(listed):
        namesakes[level.name].append(index)
    result = list(listed)
    for name, indexes in namesakes.items():
        if len(indexes) > 1:
            places = [_file_parts(listed[index]) for index in indexes]
            folders = zip(*(place[:-1] for place in places), strict=False)
            shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
            _, slash, part = name.partition("/")
            for index, place in zip(indexes, places, strict=True):
                title = "/".join(place[shared:]) + slash + part
                level = listed[index]
                result[index] = ListedLevel(title, level.path, level.keys | {"name": title})
    return result


def _file_parts(level: ListedLevel) -> list[str]:
    """Its file's path, and after a recipe's, that of the source that fitted its pattern."""
    source = level.keys.get("source", level.path.name)
    fitted = Path(source).parts if source != level.path.name else ()
    return [*Path(os.path.abspath(level.path)).parts, *fitted]  # noqa: PTH100 (links stay)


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
    """Hidden files and folders, such as .git and .godot, and LDtk's copies are passed over."""
    for parent, folders, names in os.walk(folder):
        is_ldtks = os.path.isfile(f"{parent}.ldtk")  # noqa: PTH113 (as in files.find)
        skipped = ("node_modules", *(LDTK_COPIES if is_ldtks else ()))
        folders[:] = [name for name in folders if not name.startswith(".") and name not in skipped]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _natural_order(path: Path | str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", Path(path).as_posix().lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
