"""Nodes and resources as bags of properties, and the files of the project that holds them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.syntax import CONFLICT_MARKS, Call, Parser, Section
from platform_env.levels.model import Point

MAX_SEARCHED_FILES = 20_000
MAX_NUMBER = 2**32
NEWEST_FORMAT = 4
PROJECT_FILE = "project.godot"
HEADER = re.compile(r"\s*(?:;.*\s*)*+\[gd_(scene|resource)\b([^\]]*)\]")
GODOT_3 = "Godot 3 saved this. Convert the project in Godot 4, and save the scene again."
BINARY_MARKS = ("RSRC", "RSCC")  # plain and compressed
SUFFIXES = {"scene": ".tscn", "resource": ".tres"}
WITH_UIDS = (".tscn", ".tres", ".gd", ".cs")


class Link(NamedTuple):
    """An ext_resource: a file that is opened only if we need it."""

    path: str
    uid: str
    folder: Path  # of the file that names it

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]


@dataclass(eq=False)
class Resource:
    """Properties that are read by their type. A file leaves out those that have their default."""

    type: str
    values: dict[str, Any] = field(default_factory=dict)

    def number(self, key: str, default: float = 0.0) -> float:
        value = self.values.get(key, default)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise _wrong_type(key, "a number")
        _check_range(key, value)
        return float(value)

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self.values.get(key, default))

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if isinstance(value, Call) and value.name in ("NodePath", "StringName"):
            value = next(iter(value.arguments), "")
        if not isinstance(value, str):
            raise _wrong_type(key, "text")
        return value

    def numbers(self, key: str) -> NDArray[np.float64]:
        """A vector or a packed array."""
        return numbers_of(key, self.values.get(key, []))

    def points(self, key: str) -> list[Point]:
        numbers = self.numbers(key).tolist()
        if len(numbers) % 2:
            raise _wrong_type(key, "pairs of numbers")
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def vector(self, key: str, default: Point = (0.0, 0.0)) -> Point:
        if key not in self.values:
            return default
        points = self.points(key)
        if len(points) != 1:
            raise _wrong_type(key, "a Vector2")
        return points[0]

    def items(self, key: str) -> list[Any]:
        value = self.values.get(key)
        return value if isinstance(value, list) else []

    def table(self, key: str) -> "Resource":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise _wrong_type(key, "a dictionary")
        return Resource("Dictionary", value)


def numbers_of(key: str, value: Any) -> NDArray[np.float64]:
    items = value.arguments if isinstance(value, Call) else value
    if isinstance(value, Call) and isinstance(items, str):
        items = items.split(",") if items.strip() else []
    try:
        numbers = np.fromiter(map(float, items), float)
    except (TypeError, ValueError):
        raise _wrong_type(key, "numbers") from None
    _check_range(key, np.abs(numbers).max(initial=0))
    return numbers


def _check_range(key: str, number: float) -> None:
    if not abs(number) <= MAX_NUMBER:  # nan too
        raise InputError(f"{key} is out of range. Correct it in Godot.")


def _wrong_type(key: str, wanted: str) -> InputError:
    return InputError(f"{key} should be {wanted}. Open it in Godot and save it again.")


class Project:
    """The files around one scene. Nothing outside the project's folder is opened."""

    def __init__(self, scene: Path) -> None:
        self._scene = scene.resolve()
        marked = (folder for folder in self._scene.parents if (folder / PROJECT_FILE).is_file())
        self._root = next(marked, None)
        self.has_settings = self._root is not None
        self._parser, self._bytes = Parser(), 0
        self._resources: dict[Path, Resource] = {}
        self.text, self.find = cache(self._read_text), cache(self._find)
        self.settings = self._read_settings()

    def _read_settings(self) -> Resource:
        """project.godot, by names such as `physics/2d/default_gravity`."""
        if not (self.has_settings and self._root):
            return Resource("ProjectSettings")
        with located(PROJECT_FILE):
            sections = self._parser.parse(self.text(self._root / PROJECT_FILE))
        pairs = {f"{tag}/{key}": values[key] for tag, _, values in sections for key in values}
        return Resource("ProjectSettings", pairs)

    def _read_text(self, path: Path) -> str:
        self._bytes += (files.stamp(path) or (0, 0))[1]
        limits.SCENE_BYTES.check(self._bytes)
        return files.read_text(path)

    def sections(self, path: Path, kind: str) -> list[Section]:
        """A scene or a resource, with a Link or a Resource in place of each reference."""
        if opening(path).startswith(BINARY_MARKS):
            raise InputError(
                f"this is in Godot's binary format. In Godot, save it as a {SUFFIXES[kind]} file."
            )
        if path.suffix.lower() not in SUFFIXES.values():
            raise InputError(f"only Godot can import this. Save it there as a text {kind}.")
        text = self.text(path)
        _check_header(text, kind)
        limits.NODES.check(text.count("\n[node "))  # before the slow part
        sections = self._parser.parse(text)
        targets: dict[tuple[str, str], Link | Resource] = {}
        for tag, header, values in sections:
            about = Resource(tag, header)
            if tag == "ext_resource":
                link = Link(about.text("path"), about.text("uid"), path.parent)
                targets["ExtResource", _id(header.get("id"))] = link
            elif tag == "sub_resource":
                targets["SubResource", _id(header.get("id"))] = Resource(about.text("type"), values)
        for _, header, values in sections:
            header.update(_linked(header, targets))
            values.update(_linked(values, targets))
        return sections

    def resource(self, owner: Resource, key: str) -> Resource | None:
        """The resource in a property, whether it is built in or has a file of its own."""
        value = owner.values.get(key)
        if value is None or isinstance(value, Resource):
            return value
        if not isinstance(value, Link):
            raise _wrong_type(key, "a resource")
        path = self.require(value, "resource")
        if path not in self._resources:
            with located(value.path):
                head, *rest = self.sections(path, "resource")
                values = next((values for tag, _, values in rest if tag == "resource"), {})
                self._resources[path] = Resource(Resource("", head.header).text("type"), values)
        return self._resources[path]

    def require(self, link: Link, what: str) -> Path:
        if path := self.find(link):
            return path
        cure = "Restore it, or correct its path in Godot."
        if not self.has_settings:
            cure = f"There is no {PROJECT_FILE} above the scene: leave the scene in its project."
        raise InputError(f"the {what} {link.path!r} is missing. {cure}")

    def _find(self, link: Link) -> Path | None:
        """A uid outranks the path beside it, as in Godot."""
        if link.path.startswith("uid://"):
            return self._uids.get(link.path)
        path = self._at_path(link)
        if not (link.uid and link.path.endswith(WITH_UIDS)) or (path and uid_of(path) == link.uid):
            return path
        return self._uids.get(link.uid, path)

    @property
    def folder(self) -> Path:
        return self._root or self._scene.parent

    def name_of(self, path: Path) -> str:
        root = self.folder
        return f"res://{path.relative_to(root).as_posix()}" if root in path.parents else path.name

    def search(self, *suffixes: str) -> Iterator[Path]:
        """The project's files of these kinds, but for those that Godot passes over."""
        return (path for path in self._files if path.suffix in suffixes and not path.is_symlink())

    def _at_path(self, link: Link) -> Path | None:
        name = link.path.removeprefix("res://").replace("\\", "/")
        if "\0" in name:
            return None
        is_rooted = link.path.startswith("res://")
        if self._root is None and is_rooted and ".." not in name.split("/"):
            # With no project.godot, the root is the folder from which the paths lead somewhere.
            fitting = (up for up in self._scene.parents[:-1] if os.path.isfile(up / name))  # noqa: PTH113
            self._root = None if name.startswith("/") else next(fitting, None)
        root = self.folder
        path = Path(os.path.realpath((root if is_rooted else link.folder) / name))
        if not path.is_relative_to(root):
            raise InputError(f"the path {link.path!r} leaves the project. Move the file inside it.")
        if os.path.isfile(path):  # noqa: PTH113 (Path's raises on an overlong name)
            return path
        files.record(path)
        return None

    @cached_property
    def _files(self) -> list[Path]:
        found: list[Path] = []
        for parent, folders, names in (
            os.walk(self._root) if self.has_settings and self._root else ()
        ):
            is_ignored = ".gdignore" in names or len(found) >= MAX_SEARCHED_FILES
            folders[:] = [] if is_ignored else sorted(f for f in folders if not f.startswith("."))
            found += [] if is_ignored else [Path(parent, name) for name in sorted(names)]
        return found

    @cached_property
    def _uids(self) -> dict[str, Path]:
        return {uid_of(path): path for path in self.search(*WITH_UIDS)}


def uid_of(path: Path) -> str:
    """A scene or a resource has its own, and a script's is in a file beside it."""
    if path.suffix not in SUFFIXES.values():
        beside = path.with_name(f"{path.name}.uid")
        return "" if beside.is_symlink() else opening(beside).strip()
    found = re.match(r'[^\]]* uid="(uid://\w+)"', opening(path))
    return found[1] if found else ""


def opening(path: Path) -> str:
    """The first lines of a file that we only glance at."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(4096)
    except OSError:
        return ""


def _check_header(text: str, kind: str) -> None:
    header = HEADER.match(text)
    if text.startswith(CONFLICT_MARKS):
        raise InputError("line 1 is part of a merge conflict. Resolve it.")
    if header is None or header[1] != kind:
        raise InputError(f"this is not a Godot {kind}: it doesn't begin with [gd_{kind}].")
    stated = re.search(r"\bformat\s*=\s*(\d{1,9})", header[2])
    version = int(stated[1]) if stated else NEWEST_FORMAT
    if version < 3:
        raise InputError(GODOT_3)
    if version > NEWEST_FORMAT:
        raise InputError(
            f"this has Godot's format {version}, and this version reads up to {NEWEST_FORMAT}. "
            "Upgrade platform-env."
        )


def _id(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).strip()


def _linked(value: Any, targets: dict[tuple[str, str], Link | Resource]) -> Any:
    if isinstance(value, dict):
        return {key: _linked(inner, targets) for key, inner in value.items()}
    if not (isinstance(value, Call) and value.name in ("ExtResource", "SubResource")):
        return value
    name, arguments = value
    key = _id(arguments if isinstance(arguments, str) else next(iter(arguments), ""))
    if (name, key) not in targets:
        raise InputError(
            f"{name}({key!r}) is used, and is not in the file. Open it in Godot and save it again."
        )
    return targets[name, key]
