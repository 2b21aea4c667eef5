"""Keeping frames in step with the clock on the wall."""

import math
import time

MAX_LAG_SECONDS = 0.1  # after a longer stall, the lost time is dropped


class Pacer:
    def __init__(self) -> None:
        self._next = -math.inf

    def due(self, fps: float) -> int:
        """How many frames are due now: more than one where drawing has fallen behind."""
        now = time.perf_counter()
        if now - self._next > MAX_LAG_SECONDS:
            self._next = now
        frames = max(math.floor((now - self._next) * fps) + 1, 0)
        self._next += frames / fps
        return frames

    def wait(self, fps: float) -> int:
        """`due`, once at least one is."""
        while not (frames := self.due(fps)):
            time.sleep(max(self._next - time.perf_counter(), 0))
        return frames
