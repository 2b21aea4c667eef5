"""The files of a Godot project as they were measured, so that a later edit is noticed."""

import hashlib
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from platform_env.errors import InputError
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE
from platform_env.levels.interpret.selection import listing
from platform_env.levels.schema import Keys

SUFFIXES = (".godot", ".tscn", ".scn", ".tres", ".res", ".gd", ".cs")


class Sources(Keys):
    project: str  # its folder, from that of the measurements
    digests: dict[str, str]  # by each file's path in the project

    @classmethod
    def of(cls, project: Path) -> "Sources":
        paths = {path.relative_to(project).as_posix(): path for path in sorted(project.rglob("*"))}
        digests = {
            name: _digest(path)
            for name, path in paths.items()
            if path.suffix in SUFFIXES and path.is_file() and "/." not in f"/{name}"
        }
        return cls(project=project.resolve().as_posix(), digests=digests)

    def seen_from(self, folder: Path) -> "Sources":
        with suppress(ValueError):  # it is on another drive
            relative = Path(os.path.relpath(self.project, folder.resolve()))
            return self.model_copy(update={"project": relative.as_posix()})
        return self

    def refuse_edits(self, folder: Path, scene: str, levels: Collection[str]) -> None:
        """Refuses a level whose project was edited, unless in other levels that it doesn't name.

        Measurements that have been moved away from their project stand alone.
        """
        project = folder / self.project
        if not (project / PROJECT_FILE).is_file():
            return
        own = project / scene.removeprefix("res://")
        text = own.read_bytes() if own.is_file() else b""
        apart = {each for each in levels if each != scene and each.encode() not in text}
        changed = [
            name
            for name, digest in self.digests.items()
            if f"res://{name}" not in apart and _digest(project / name) != digest
        ]
        if changed:
            raise InputError(
                f"the game has changed since it was measured, in {listing(changed)}. "
                "Run `measure --godot` again, with the same --out."
            )


def _digest(path: Path) -> str:
    """The same for either kind of line ending, which git may change."""
    if not path.is_file():
        return ""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
