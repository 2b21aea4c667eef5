"""Noticing that a level or a tuning has been saved."""

import time
from contextlib import AbstractContextManager
from pathlib import Path

from platform_env import files

CHECK_SECONDS = 0.2


class GameFiles:
    """The files that a game was read from: levels, tunings, and whatever those refer to."""

    def __init__(self) -> None:
        self._stamps: dict[Path, files.Stamp] = {}
        self._checked = time.monotonic()

    def watching(self) -> AbstractContextManager[None]:
        """Watch what is read inside. Earlier files stay, as one with a mistake may name none."""
        return files.recording(self._stamps)

    def have_changed(self) -> bool:
        if time.monotonic() - self._checked < CHECK_SECONDS:
            return False
        self._checked = time.monotonic()
        before, self._stamps = self._stamps, {path: files.stamp(path) for path in self._stamps}
        return self._stamps != before
