"""The ladder of searches, from a coarse one that is quick to one that merges nothing."""

import math
from typing import Any, NamedTuple

import numpy as np

from platform_env.solver.search import records

UNMERGED = 1e-9  # px; differences below this are rounding error
DASH_PRICE = 0.5  # seconds, beyond what the dash gains


class Detail(NamedTuple):
    hold_seconds: float
    cell_share: float  # of the distance covered in one hold
    speeds: int  # told apart between rest and a full run
    clock: int
    heuristic_weight: float


COARSEST = Detail(8 / 60, 0.5, 2, records.PLATFORMS, 4.0)
COARSE = Detail(4 / 60, 0.6, 4, records.NEAREST_THING, 4.0)
FINE = Detail(2 / 60, 0.6, 8, records.NEARBY_THINGS, 8.0)
FINEST = Detail(0.0, 0.3, 24, records.NEARBY_THINGS, 16.0)
EXACT = Detail(0.0, 0.0, 0, records.EVERY_FRAME, 16.0)


def resolution_of(
    detail: Detail, physics: Any, frame_skip: int, *, earliest_first: bool = False
) -> Any:
    """A Resolution record. Cells follow the player's speeds, so any scale is searched alike."""
    resolution = np.zeros(1, records.RESOLUTION)[0]
    frames = max(round(detail.hold_seconds * physics["fps"]), 1)
    resolution["hold"] = math.ceil(frames / frame_skip) * frame_skip
    resolution["frame_skip"], resolution["clock"] = frame_skip, detail.clock
    resolution["earliest_first"] = earliest_first
    resolution["heuristic_weight"] = 1.0 if earliest_first else detail.heuristic_weight
    resolution["dash_price"] = _dash_price(physics, resolution["heuristic_weight"])
    resolution["every_action"] = detail is EXACT or (frame_skip > 1 and frame_skip >= frames * 2)
    if detail is EXACT:
        resolution["x"] = resolution["y"] = resolution["vx"] = resolution["vy"] = UNMERGED
        resolution["timer"] = resolution["phase"] = 1
        return resolution
    sideways, tile = max(physics["run_speed"], physics["air_speed"]), physics["tile_size"]
    rising = physics["jump_height"] / max(physics["apex_frames"], 1)
    for axis, speed in (("x", sideways), ("y", rising)):
        resolution[axis] = min(
            max(speed, tile / 100) * frames * detail.cell_share, tile * frames / 8
        )
    resolution["vx"] = max(sideways / detail.speeds, UNMERGED)
    resolution["vy"] = max(physics["gravity"] * frames * min(2 * detail.cell_share, 1), UNMERGED)
    resolution["timer"], resolution["phase"] = frames, 2 * frames
    return resolution


def _dash_price(physics: Any, heuristic_weight: float) -> float:
    """More than a search gains by the ground covered, so that no route dashes for speed alone."""
    speed = max(physics["run_speed"], physics["air_speed"], physics["tile_size"] / 100)
    frames_gained = physics["dash_frames"] * physics["dash_speed"] / speed
    return float(DASH_PRICE * physics["fps"] + heuristic_weight * frames_gained)
