"""A study's folder: its result, and the work behind it, so that the same command resumes."""

import hashlib
import itertools
import json
import os
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

import platform_env
from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.records import Result, adapter, checked
from platform_env.agents.studies.training import Trained
from platform_env.errors import InputError, located
from platform_env.levels import Level

FORMATS = {"study": 3, "work": 3, "result": 2, "check": 2}  # by the kind of file
SETTINGS, WORK, EARLIER = "settings.json", "work", "earlier"
PAGE, SHEET, DATA = "report.html", "cells.csv", "result.json"


@cache
def release() -> str:
    """A digest of the program, which tells apart even two installs of one version number."""
    roots = Path(platform_env.__file__).parent, Path(__file__).parents[1]
    sources = {path for root in roots for path in root.rglob("*.py")}
    return digest(sorted(path.read_text("utf-8") for path in sources))


def digest(content: Any) -> str:
    text = json.dumps(content, sort_keys=True, default=_content)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _content(value: Any) -> Any:
    if isinstance(value, Level):
        return _level_digest(value), value.ruler  # which names the places
    if isinstance(value, Conditions):
        return value.identity
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.astype(np.float32).tobytes()).hexdigest()
    return dict(value) if isinstance(value, Mapping) else vars(value)


@lru_cache(maxsize=4)
def _level_digest(level: Level) -> str:
    return digest(content_of(level))


def content_of(level: Level) -> dict[str, Any]:
    """Without what changes no answer."""
    return {key: value for key, value in level.to_dict().items() if key not in ("name", "theme")}


def settings_in(folder: Path) -> dict[str, Any] | None:
    """Of the study that the folder holds, if it holds one."""
    path = folder / SETTINGS
    if not path.exists():
        return None
    with located(path):
        document = files.read_stored(path, "study", FORMATS["study"])
        return checked(dict[str, Any], document.get("settings"), "study")


def beside(folder: Path, settings: Mapping[str, Any]) -> Path:
    """The first of NAME-2, NAME-3 and so on that is free, or that has these settings."""
    named = folder if folder.name not in ("", "..") else folder.resolve()
    numbered = (named.with_name(f"{named.name}-{number}") for number in itertools.count(2))
    return next(each for each in numbered if not each.exists() or settings_in(each) == settings)


class Store:
    """Nothing is written until there is something to keep, so a refused study leaves no folder."""

    def __init__(self, folder: Path, settings: Mapping[str, Any], *lenders: Path) -> None:
        """`lenders` are other folders, whose work is read too."""
        self.folder, self._settings, self._folders = folder, settings, (folder, *lenders)
        if folder.is_file() or folder.suffix.lower() in (".html", ".csv", ".json"):
            raise InputError(f"{folder} names a file. Give a folder for --out.")
        held = settings_in(folder)
        self._is_claimed, self._has_published = held == settings, False
        self._earlier: Path | None = None
        for path in (folder / name for name in (PAGE, SHEET, DATA)):
            if held is None and path.exists():
                raise InputError(f"this would overwrite {path}. Choose another --out.")
        if held and (changed := differing_keys(held, settings)):
            raise InputError(
                f"{folder} holds a study with other settings ({', '.join(changed)}). "
                "Choose another --out, or delete that folder."
            )

    def name_of(self, job: partial[Any]) -> str:
        """All that a job's result depends on is in its arguments, or else in the program."""
        return f"{digest([release(), job.args])}-{job.func.__name__}.json"

    def load(self, job: partial[Any]) -> Any:
        """Its result, checked against the type that it returns; or None."""
        name, shape = self.name_of(job), get_type_hints(job.func)["return"]
        paths = (folder / WORK / name for folder in self._folders)
        if not (path := next(filter(Path.exists, paths), None)):
            return None
        with located(f"{path} (delete it to make it again)"):
            content = files.read_stored(path, "work", FORMATS["work"]).get("result")
            if shape is Trained:
                training = checked(tuple[int, bool], content, "agent")
                return Trained(Policy.load(path.with_suffix(".npz")), *training)
            return checked(shape, content, "work")

    def keep(self, job: partial[Any], result: Any) -> None:
        path = self._claimed() / WORK / self.name_of(job)
        if isinstance(result, Trained):
            result.policy.save(path.with_suffix(".npz"))
            content = [result.steps, result.settled]
        else:
            content = adapter(get_type_hints(job.func)["return"]).dump_python(result, mode="json")
        files.write_stored(path, "work", FORMATS["work"], {"result": content})

    def publish(self, kind: str, result: Result) -> None:
        """Write the result's JSON. A different one that another run left moves to `earlier`."""
        path, content = self._claimed() / DATA, result.to_dict()
        text = json.dumps({"kind": kind, "format": FORMATS[kind], **content}) + "\n"
        if not self._has_published and path.exists() and path.read_text("utf-8", "replace") != text:
            self._earlier = self._moved_aside()
        files.write_text(path, text)
        self._has_published = True
        # A result that gave way to this run's first draft may turn out to be this run's result.
        if self._earlier and (self._earlier / DATA).read_text("utf-8", "replace") == text:
            for name in (SHEET, PAGE, DATA):
                (self._earlier / name).unlink(missing_ok=True)
            os.removedirs(self._earlier)

    def _moved_aside(self) -> Path:
        numbered = (self.folder / EARLIER / str(number) for number in itertools.count(1))
        kept = next(each for each in numbered if not each.exists())
        kept.mkdir(parents=True)
        for old in filter(Path.exists, (self.folder / name for name in (SHEET, PAGE, DATA))):
            old.rename(kept / old.name)
        return kept

    def _claimed(self) -> Path:
        if not self._is_claimed:
            content = {"settings": self._settings}
            files.write_stored(self.folder / SETTINGS, "study", FORMATS["study"], content)
            self._is_claimed = True
        return self.folder


def differing_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]
