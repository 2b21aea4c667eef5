"""A recorded episode: a level, a tuning, and the buttons that were down on each frame."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import Level
from platform_env.sim.actions import ACTIONS
from platform_env.sim.batch import Batch
from platform_env.sim.observations.observer import Observer
from platform_env.sim.records import RUNNING, Array
from platform_env.sim.scene import Scene
from platform_env.stored import stored_level, stored_tuning
from platform_env.tuning import Tuning
from platform_env.validation import whole_number

FORMAT = 2  # format 1 is the same, with fewer actions and mechanics
MAX_FRAMES = 25_000_000  # above the longest time limit at the highest frame rate


@dataclass(frozen=True)
class Replay:
    level: Level
    tuning: Tuning
    actions: bytes  # one for each frame, as it landed: timing error is already in it

    def scenes(self, rate: int | None = None) -> Iterator[Scene]:
        """The start and then every frame, or else `rate` scenes for each second and the end."""
        batch, fps = Batch.of(self.level, self.tuning), self.tuning["fps"]
        rate, shown = rate or fps, 0
        for frame in self._frames(batch):
            while shown * fps < (frame + 1) * rate:
                yield batch.scene(0)
                shown += 1
        if (shown - 1) * fps < frame * rate:
            yield batch.scene(0)

    def observations(self, observer: Observer, frame_skip: int) -> Iterator[Array]:
        """One for each step, from the start. They show buttons as sent when they landed."""
        batch = Batch.of(self.level, self.tuning)
        for frame in self._frames(batch):
            if frame % frame_skip == 0:
                yield batch.observe(observer)[0]

    def last_scene(self) -> Scene:
        batch = Batch.of(self.level, self.tuning)
        deque(self._frames(batch), maxlen=0)
        return batch.scene(0)

    def _frames(self, batch: Batch) -> Iterator[int]:
        """Plays the actions, and pauses at the start and after each frame."""
        yield 0
        for frame, action in enumerate(self.actions, start=1):
            outcome = batch.step_alone(action, 1)[2]
            yield frame
            if outcome != RUNNING:
                return

    def save(self, path: str | os.PathLike[str]) -> None:
        runs = [[action, len(list(frames))] for action, frames in groupby(self.actions)]
        content = {"level": self.level.to_dict(), "tuning": dict(self.tuning), "actions": runs}
        # In this format, "version": 1 says that any of the actions may occur.
        files.write_stored(Path(path), "replay", FORMAT, {"version": 1, **content})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        with located(path):
            stored = files.read_stored(Path(path), "replay", FORMAT)
            with files.undamaged("replay"):
                level, tuning = stored_level(stored["level"]), stored_tuning(stored["tuning"])
                replay = cls(level, tuning, _expanded(stored["actions"]))
            Batch.of(replay.level, replay.tuning)  # so that a spawn in a wall names this file
        return replay


def _expanded(runs: Iterable[tuple[int, int]]) -> bytes:
    actions = bytearray()
    for action, frames in runs:
        button = whole_number("an action", action, 0, len(ACTIONS) - 1)
        count = whole_number("a count of frames", frames, 1, MAX_FRAMES)
        if len(actions) + count > MAX_FRAMES:
            raise InputError(f"the replay is over the limit of {MAX_FRAMES:,} frames.")
        actions += bytes([button]) * count
    return bytes(actions)
