"""Opening a study's folder, and the work files in it."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.agents.runs import folder_name
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.store import schema
from platform_env.agents.studies.training import Trained
from platform_env.errors import InputError, located
from platform_env.levels.model import Level

T = TypeVar("T")
Out = str | os.PathLike[str] | None

# Raise it when cells would be measured differently. Format 1 had other routes, windows and deaths.
FORMAT = 2
SETTINGS, WORK = "settings.json", "work"
PAGE, SHEET, DATA = "report.html", "cells.csv", "result.json"


def digest(document: Any) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:16]


def as_played(level: Level) -> dict[str, Any]:
    """Only what can change a rate, so that a level that plays the same keeps its digest."""
    played = {key: value for key, value in level.to_dict().items() if key != "theme"}
    return played | {"format": 1}


def holds_released_training(out: Out) -> bool:
    """Whether `out` holds a study from when the trained agent played unless told otherwise."""
    earlier = None if out is None else _study_in(Path(out))
    return earlier is not None and earlier.format == 1 and not earlier.settings.get("agent")


class Store:
    """A folder of an older format is only read: `is_outdated`, until `move_on` leaves it."""

    def __init__(
        self, out: Out, name: str, settings: Mapping[str, Any], level_names: Sequence[str] = ()
    ) -> None:
        """Without `out`, the settings name the folder."""
        stem = folder_name(name)
        default = Path("runs", f"{stem}-{digest(settings)[:8]}")
        self.folder = folder = default if out is None else Path(out)
        self.notes: list[str] = []
        self.is_outdated = False
        self._settings, self._level_names = json.loads(json.dumps(settings)), set(level_names)
        self._agent_folders = [folder]
        if folder.is_file() or folder.suffix.lower() in (".html", ".csv", ".json"):
            raise InputError(f"{folder} names a file. Give a folder for --out.")
        if not (earlier := _study_in(folder)):
            self._create()
            if out is None:
                self._note_rereadings(stem)
        elif self._is_reread(folder, earlier):
            self._agent_folders = []
            self.move_on(_REREAD)
        elif changed := self._changes(earlier):
            raise InputError(
                f"{folder} holds a study with other settings ({', '.join(changed)}), and "
                "their cells can't be mixed. Choose another --out, or delete that folder."
            )
        else:
            self.is_outdated = earlier.format < FORMAT

    def move_on(self, why: str) -> None:
        """Leave the folder as it is, for the first free one beside it, or one to resume."""
        old = self.folder if self.folder.name not in ("", "..") else self.folder.resolve()
        for number in itertools.count(2):
            self.folder = old.with_name(f"{old.name}-{number}")
            if not self.folder.exists():
                self._create()
            found = _study_in(self.folder)
            if found and found.format == FORMAT and not self._changes(found):
                break
        self.is_outdated = False
        self._agent_folders.insert(0, self.folder)
        self.notes.append(self._kept(old, why))

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def load(self, name: str, kind: str, shape: type[T]) -> T | None:
        """What `keep` was given, checked against a type that pydantic knows."""
        if not self.has(name):
            return None
        with _reading(self._path(name), kind) as document:
            return schema.checked(shape, document[kind], kind)

    def keep(self, name: str, kind: str, content: Any) -> None:
        files.write_stored(self._path(name), kind, FORMAT, {kind: content})

    def cell(self, name: str) -> Cell | None:
        if not self.has(name):
            return None
        with _reading(self._path(name), "cell") as document:
            return schema.read_cell(document, self._settings)

    def keep_cell(self, name: str, cell: Cell) -> None:
        self.keep(name, "cell", cell.to_dict() | {"sights": cell.sights})

    def agent(self, name: str) -> Trained | None:
        """An outdated folder's agent will do: it is only the cells that must not be mixed."""
        paths = (folder / WORK / f"{name}.json" for folder in self._agent_folders)
        if not (path := next(filter(Path.exists, paths), None)):
            return None
        with _reading(path, "agent") as document:
            stored = schema.checked(schema.StoredAgent, document, "agent")
            return Trained(Policy.load(path.with_suffix(".npz")), stored.steps, stored.settled)

    def keep_agent(self, name: str, agent: Trained) -> None:
        agent.policy.save(self._path(name).with_suffix(".npz"))
        content = {"steps": agent.steps, "settled": agent.settled}
        files.write_stored(self._path(name), "agent", FORMAT, content)

    def _path(self, name: str) -> Path:
        return self.folder / WORK / f"{name}.json"

    def _create(self) -> None:
        for own in (self.folder / name for name in (PAGE, SHEET, DATA)):
            if own.exists():
                raise InputError(f"this would overwrite {own}. Choose another --out.")
        files.write_stored(self.folder / SETTINGS, "study", FORMAT, {"settings": self._settings})

    def _changes(self, earlier: schema.StoredStudy) -> list[str]:
        old, new = earlier.settings, self._settings
        return [key for key in old | new if old.get(key) != new.get(key)]

    def _is_reread(self, folder: Path, earlier: schema.StoredStudy) -> bool:
        """Whether an older version made this same study, of levels that had other contents."""
        if earlier.format == FORMAT or self._changes(earlier) != ["levels"]:
            return False
        names = set()
        for path in (folder / WORK).glob("[!.]*-solved.json"):
            with _reading(path, "cell") as document:
                names.add(document["cell"]["level"])
        return names <= self._level_names

    def _note_rereadings(self, stem: str) -> None:
        for folder in sorted(self.folder.parent.iterdir()):
            try:
                earlier = _study_in(folder) if folder.name.startswith(stem) else None
                if earlier and self._is_reread(folder, earlier):
                    self.notes.append(self._kept(folder, _REREAD))
            except InputError:
                continue  # damage to a study that wasn't asked for is no reason to stop

    def _kept(self, old: Path, why: str) -> str:
        return f"{old} {why}. It is kept as it is, and this study is in {self.folder}."


_REREAD = "is from an earlier version, and the level has since changed or reads differently"


def _study_in(folder: Path) -> schema.StoredStudy | None:
    path = folder / SETTINGS
    if not path.exists():
        return None
    with located(path):
        return schema.checked(schema.StoredStudy, files.read_stored(path, "study", FORMAT), "study")


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    with located(f"{path} (delete it to make it again)"), files.undamaged(kind):
        yield files.read_stored(path, kind, FORMAT)
