"""The ladder of searches, from a coarse one that is quick to one that merges nothing."""

import math
from typing import Any, NamedTuple

import numpy as np

from platform_env.solver.search import records

UNMERGED = 1e-9  # px; differences below this are rounding error


class Rung(NamedTuple):
    hold_seconds: float
    cell_share: float  # of the distance covered in one hold
    speeds: int  # told apart between rest and a full run
    clock: int
    greed: float


SKETCH = Rung(8 / 60, 0.5, 2, records.PLATFORMS, 4.0)
COARSE = Rung(4 / 60, 0.6, 4, records.NEAREST_THING, 4.0)
FINE = Rung(2 / 60, 0.6, 8, records.NEARBY_THINGS, 8.0)
FINEST = Rung(0.0, 0.3, 24, records.NEARBY_THINGS, 16.0)
EXACT = Rung(0.0, 0.0, 0, records.EVERY_FRAME, 16.0)


def grain_of(rung: Rung, physics: Any, frame_skip: int, *, hurried: bool = False) -> Any:
    """A Grain record. Cells follow the player's speeds, so that any scale is searched alike."""
    grain = np.zeros(1, records.GRAIN)[0]
    frames = max(round(rung.hold_seconds * physics["fps"]), 1)
    grain["hold"] = math.ceil(frames / frame_skip) * frame_skip
    grain["frame_skip"], grain["clock"], grain["hurried"] = frame_skip, rung.clock, hurried
    grain["greed"] = 1.0 if hurried else rung.greed
    grain["every_action"] = rung is EXACT or (frame_skip > 1 and frame_skip >= frames * 2)
    if rung is EXACT:
        grain["x"] = grain["y"] = grain["vx"] = grain["vy"] = UNMERGED
        grain["timer"] = grain["phase"] = 1
        return grain
    sideways, tile = max(physics["run_speed"], physics["air_speed"]), physics["tile_size"]
    rising = physics["jump_height"] / max(physics["apex_frames"], 1)
    for axis, speed in (("x", sideways), ("y", rising)):
        grain[axis] = min(max(speed, tile / 100) * frames * rung.cell_share, tile * frames / 8)
    grain["vx"] = max(sideways / rung.speeds, UNMERGED)
    grain["vy"] = max(physics["gravity"] * frames * min(2 * rung.cell_share, 1), UNMERGED)
    grain["timer"], grain["phase"] = frames, 2 * frames
    return grain
