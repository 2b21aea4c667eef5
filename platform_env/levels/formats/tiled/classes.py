"""Tiled's custom types. A map holds only what differs from a class, and its project the rest."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.properties import Reference
from platform_env.levels.formats.tiled.schema import Project, Property

PROJECT_SUFFIX = ".tiled-project"
MAX_FOLDERS_UP = 4


class Classes:
    def __init__(self, project: Path | None) -> None:
        with located(f"the project {project and project.name}"):
            types = Project.check(files.read_json(project)).types if project else ()
        self._types = {custom.name: custom for custom in types}
        self.used: dict[str, None] = {}  # the types that gave a value, in order

    def values(self, class_name: str, properties: Mapping[str, Property]) -> dict[str, Any]:
        """Plain values, lists and dicts: those given, over the defaults of the class."""
        given = {**self._members(class_name), **properties}
        return {name: self._value(entry) for name, entry in given.items()}

    def _members(self, class_name: str) -> Mapping[str, Property]:
        custom = self._types.get(class_name)
        if not (custom and custom.members):
            return {}
        self.used[class_name] = None
        return custom.members

    def _value(self, entry: Property) -> Any:
        value = _plain(entry.value)
        if entry.type == "object":
            return Reference(value)
        if isinstance(value, dict):
            members = self._members(entry.custom_type)
            return {name: _plain(member.value) for name, member in members.items()} | value
        if not entry.custom_type:
            return value
        if entry.type == "string":  # an enum, of which several values may be ticked
            return str(value).split(",")
        return [*self._enum_names(entry.custom_type, str(value)), value]

    def _enum_names(self, enum_name: str, number: str) -> list[str]:
        enum = self._types.get(enum_name)
        if not (enum and number.isdecimal() and len(number) <= 10):
            return []
        self.used[enum_name] = None
        if enum.is_flags:
            return [name for bit, name in enumerate(enum.values) if int(number) >> bit & 1]
        return list(enum.values[int(number) :][:1])


def find_project(folder: Path) -> Path | None:
    """The nearest project file, in the map's folder or one above it."""
    folder = folder.resolve()
    for place in (folder, *folder.parents[:MAX_FOLDERS_UP]):
        if os.access(place, os.R_OK) and (found := sorted(place.glob(f"*{PROJECT_SUFFIX}"))):
            return found[0]
        if os.path.exists(place / ".git"):  # noqa: PTH110 (Path's raises where it may not look)
            break
    return None


def _plain(value: Any, depth: int = 0) -> Any:
    """Each item of a list comes with its type, which we have no use for."""
    limits.NESTING.check(depth)
    if isinstance(value, dict):
        return {name: _plain(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        items = (item.get("value") if isinstance(item, dict) else item for item in value)
        return [_plain(item, depth + 1) for item in items]
    return value
