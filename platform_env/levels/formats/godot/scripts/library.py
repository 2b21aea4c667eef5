"""Finding and reading the scripts of a project."""

import re
from functools import cached_property
from pathlib import Path

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Link, Project, Resource, opening
from platform_env.levels.formats.godot.scripts import csharp, gdscript
from platform_env.levels.formats.godot.scripts.tree import Script

MAX_BASES = 16
PARSERS = {".gd": gdscript.parse, ".cs": csharp.parse}


class Scripts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: dict[Path | Link | Resource, Script] = {}
        self._depth = 0

    def of(self, owner: Resource) -> Script | None:
        """The script of a node or a resource. One that isn't there is empty, and has a fault."""
        script = owner.values.get("script")
        if not isinstance(script, Link | Resource):
            return None
        if script not in self._read:
            if isinstance(script, Resource):
                self._parse(script, Script("a built-in script"), script.text("script/source"))
            elif (path := self._project.find(script)) and path.suffix in PARSERS:
                self._read[script] = self.at(path)
            else:
                self._read[script] = Script(
                    script.path, fault=f"{script.path} is not there to read"
                )
        return self._read[script]

    def at(self, path: Path) -> Script:
        if path not in self._read:
            with located(self._project.name_of(path)):
                self._parse(path, Script(path.name, path=path), self._project.text(path))
        return self._read[path]

    def named(self, class_name: str) -> Script | None:
        path = self._classes.get(class_name)
        return self.at(path) if path else None

    def _parse(self, key: Path | Resource, script: Script, text: str) -> None:
        limits.SCRIPT_LENGTH.check(len(text))
        self._read[key], script.lines = script, text.split("\n")
        try:
            root = PARSERS[script.path.suffix if script.path else ".gd"](text, script)
        except (RecursionError, LookupError, ValueError):  # its tree is too deep, or lacks parts
            script.fault = f"{script.name} can't be parsed"
            return
        if root.has_error:
            slips = (node for node in csharp.descendants(root) if node.is_error or node.is_missing)
            line = next(slips, root).start_point[0] + 1
            script.fault = f"line {line} of {script.name} can't be parsed"
        self._depth += 1
        base = self._base(script) if self._depth < MAX_BASES else None
        self._depth -= 1
        if base and script not in base.lineage():
            script.base, script.fault = base, script.fault or base.fault

    def _base(self, script: Script) -> Script | None:
        if not script.extends.startswith(('"', "'")):
            return self.named(script.extends)
        name = script.extends[1:-1]
        link = Link(name, "", script.path.parent if script.path else Path())
        is_placed = script.path or "://" in name
        return self.of(Resource("", {"script": link})) if is_placed else None

    @cached_property
    def _classes(self) -> dict[str, Path]:
        heads = ((path, opening(path)) for path in self._project.search(".gd"))
        named = ((re.search(r"(?m)^[^#\n]*\bclass_name (\w+)", head), path) for path, head in heads)
        in_csharp = {path.stem: path for path in self._project.search(".cs")}
        return in_csharp | {name[1]: path for name, path in named if name}
