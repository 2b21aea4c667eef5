"""What a tuning can jump, measured by the simulation. Obstacles are sized as shares of this."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.model import DEFAULT_TILE_SIZE
from platform_env.sim.actions import RIGHT, RIGHT_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.jump_card import flat_ground
from platform_env.sim.records import Array, Flag, Float, dtype_of
from platform_env.tuning import Tuning

TILE = DEFAULT_TILE_SIZE
RUNWAYS = (0.0, 1 * TILE, 2 * TILE, 4 * TILE, 7 * TILE)  # px run from rest before the jump
RISES = (0.0, 0.25, 0.5, 0.75)  # of the jump's height
HURDLE_RUNWAY = 1  # an index of RUNWAYS
MAX_SECONDS = 20
LIMITS = {  # px
    "width": (8, 3 * TILE),
    "height": (8, 3 * TILE),
    "jump_height": (TILE, 12 * TILE),
    "running_jump_height": (TILE, 15 * TILE),
    "jump_distance": (TILE, 25 * TILE),
}


class JumpLimits:
    width: Float  # of the body
    height: Float
    jump_height: Float  # from standing
    running_jump_height: Float
    jump_distance: Float
    run_speed: Float  # px per second, as is the next
    climb_speed: Float
    rising_gravity: Float  # px per second², with jump held or not, whichever is more
    dash_distance: Float
    steers: Flag  # in the air, and from rest
    hurdle_height: Float
    hurdle_width: Float  # the widest hazard of that height that the body clears
    # How far a jump has gone when it comes down to each rise, after each runway.
    distances: Annotated[Array, (np.float64, (len(RUNWAYS), len(RISES)))]


@lru_cache(maxsize=8)
def measure_limits(tunings: tuple[Tuning, ...]) -> Array:
    batch = Batch.of(flat_ground(TILE), size=len(tunings) * len(RUNWAYS))
    batch.reset(batch.everyone, {"tuning": [tuning for tuning in tunings for _ in RUNWAYS]})
    xs, heights = (a.reshape(-1, len(tunings), len(RUNWAYS)) for a in _jump_after_runways(batch))
    physics = batch.physics[:: len(RUNWAYS)]

    def span_above(height: Array) -> tuple[Array, Array]:
        above = heights >= height[:, None]
        return np.where(above, xs, np.inf).min(axis=0), np.where(above, xs, 0).max(axis=0)

    limits = np.zeros(len(tunings), dtype_of(JumpLimits))
    for name in ("width", "height", "jump_height"):
        limits[name] = physics[name]
    limits["running_jump_height"] = np.nanmax(heights, axis=(0, 2))
    for name in ("run_speed", "climb_speed"):
        limits[name] = physics[name] * physics["fps"]
    scale = np.maximum(physics["release_gravity_scale"], 1) * physics["fps"] ** 2
    limits["rising_gravity"] = physics["gravity"] * scale
    limits["dash_distance"] = physics["dash_speed"] * physics["dash_frames"]
    limits["steers"] = (physics["air_acceleration"] != 0) & (physics["air_speed"] > 0)
    for index, share in enumerate(RISES):
        limits["distances"][..., index] = span_above(share * physics["jump_height"] - 1e-6)[1]
    limits["jump_distance"] = limits["distances"][:, -1, 0]
    limits["hurdle_height"] = np.minimum(0.75 * TILE, np.floor(0.35 * physics["jump_height"]))
    up, down = span_above(limits["hurdle_height"])
    limits["hurdle_width"] = np.maximum((down - up)[:, HURDLE_RUNWAY] - physics["width"], 0)
    _check(limits)
    return limits


def _jump_after_runways(batch: Batch) -> tuple[Array, Array]:
    """Distance and height from take-off, (frames, environments); NaN before and after the jump."""
    players = batch.players
    take_off_x = players["x"] + np.resize(RUNWAYS, batch.size)
    ground = players["y"].copy()
    jumping, landed = np.zeros(batch.size, bool), np.zeros(batch.size, bool)
    xs, heights = [], []
    for _ in range(int(MAX_SECONDS * batch.physics["fps"].max())):
        starting = ~jumping & (players["x"] + players["vx"] >= take_off_x)
        take_off_x[starting] = players["x"][starting]
        jumping |= starting
        batch.advance(np.where(jumping, RIGHT_JUMP, RIGHT), frames=1)
        xs.append(players["x"] - take_off_x)
        heights.append(np.where(jumping & ~landed, ground - players["y"], np.nan))
        landed |= jumping & players["grounded"]
        if landed.all():
            break
    return np.array(xs), np.array(heights)


def _check(limits: Array) -> None:
    for name, (low, high) in LIMITS.items():
        for value in limits[name][(limits[name] < low) | (limits[name] > high)]:
            raise InputError(
                f"level_tuning has a {name.replace('_', ' ')} of {value:.0f} px, and procedural "
                f"levels need {low:g} to {high:g}. Their tiles are {TILE:g} px: if the tuning was "
                "made for others, set its tile_size."
            )
