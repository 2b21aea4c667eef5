"""An empty room, in which a level's own player is played."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.calibration.godot.engine import Engine
from platform_env.calibration.godot.survey import Survey
from platform_env.calibration.recording import clear_of_floor
from platform_env.errors import InputError
from platform_env.sim.records import Array

REFILL_FRAMES = 3  # before a press, in which a pickup is noticed


class Room(NamedTuple):
    engine: Engine
    level: Survey
    first: tuple[int, ...] = ()  # pickups that the player has taken
    refill: tuple[int, str] | None = None  # a pickup, and the action before which it gets another
    taps: tuple[str, ...] = ()  # actions for which a pickup may wait

    def play(
        self,
        held: Sequence[Sequence[str]],
        lifts: Mapping[int, float] | None = None,
        shaft: float = 0,
    ) -> Array:
        """The place after each frame of those actions. It is cut short if the game ends or pauses.

        `lifts` are px by which the player is put higher, and `shaft` is the px between two walls.
        """
        details: dict[str, Any] = {"buttons": held, "first": self.first, "shaft": shaft}
        details["taps"] = self.taps
        details["lifts"] = {str(frame): px for frame, px in (lifts or {}).items()}
        if self.refill:
            pickup, action = self.refill
            presses = np.flatnonzero(np.diff([0] + [int(action in each) for each in held]) > 0)
            details |= {
                "refill": pickup,
                "refill_frames": (presses - REFILL_FRAMES).clip(0).tolist(),
            }
        path = self.engine.run(self.level.job("play", **details)).get("path", [])
        x, y, stands = np.array(path, float).reshape(-1, 3).T
        return np.column_stack([x, clear_of_floor(y, stands == 0)])

    def failure(self, cause: str) -> InputError:
        return self.engine.failure(f"{self.level.scene}: {cause}")
