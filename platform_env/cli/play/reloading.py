"""Noticing that a level or a tuning has been saved."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platform_env import files
from platform_env.cli.options import GameFlags, assignments, value_of
from platform_env.errors import InputError

CHECK_SECONDS = 0.2
# The keys by which one file names another, and the kind of file that each names.
_LINKS = {"source": "level", "tuning": "tuning", "base": "tuning"}


class GameFiles:
    """The files that the flags name, and those that these name in turn."""

    def __init__(self, game: GameFlags) -> None:
        self._game = game
        self._stamps: dict[Path, object] = {}
        self._checked = time.monotonic()
        self._note_files()

    def have_changed(self) -> bool:
        if time.monotonic() - self._checked < CHECK_SECONDS:
            return False
        self._checked = time.monotonic()
        if all(_stamp(path) == stamp for path, stamp in self._stamps.items()):
            return False
        self._note_files()
        return True

    def _note_files(self) -> None:
        """Files noted earlier stay, since one with a mistake in it can't say what it names."""
        game, found = self._game, set[Path]()
        for level in game.level or ():
            _follow("level", level, Path(), found)
        for tuning in (game.tuning, game.level_tuning):
            _follow("tuning", tuning, Path(), found)
        changes = assignments("--level-set", game.level_set)
        _follow("level", {key: value_of(text) for key, text in changes.items()}, Path(), found)
        self._stamps = {path: _stamp(path) for path in found.union(self._stamps)}


def _follow(kind: str, name: object, folder: Path, found: set[Path]) -> None:
    if isinstance(name, Mapping):
        for key in _LINKS.keys() & name.keys():
            _follow(_LINKS[key], name[key], folder, found)
    elif isinstance(name, str):
        with suppress(InputError):  # loading reports it
            path = files.find(kind, name, folder).resolve()
            is_new = path not in found
            found.add(path)
            if is_new and (kind == "tuning" or path.suffix.lower() == ".toml"):
                _follow(kind, files.read_toml(path), path.parent, found)


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:  # some editors remove a file as they save it
        return None
    return status.st_mtime_ns, status.st_size
