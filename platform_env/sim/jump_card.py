"""A tuning's jump, measured by running the simulation on flat ground."""

import math
from dataclasses import dataclass

from platform_env.errors import InputError
from platform_env.levels import Box, Level
from platform_env.levels.model import DEFAULT_TILE_SIZE, MAX_SIDE
from platform_env.sim.actions import action_of
from platform_env.sim.batch import Batch
from platform_env.sim.scene import PlayerView
from platform_env.tuning import Tuning

MAX_AIR_FRAMES = 5_000
_FLOOR = 1.0  # px from the top, which is open
_LENGTH = float(MAX_SIDE)


@dataclass(frozen=True)
class JumpArc:
    height: float  # px
    apex_frames: int  # the first frame at that height; the press is frame 1
    air_frames: int  # the frame of the landing
    distance: float  # px
    frames: tuple[PlayerView, ...]  # after each frame, with x and y counted from take-off


def flat_ground(tile_size: float) -> Level:
    floor = Box("solid", (0.0, _FLOOR, _LENGTH, 1.0))
    return Level((_LENGTH, _FLOOR + 1), (0.0, _FLOOR), (floor,), tile_size, time_limit_seconds=3600)


def measure_jump(
    tuning: Tuning, tile_size: float = DEFAULT_TILE_SIZE, *, held: bool = True, running: bool = True
) -> JumpArc:
    """A tap is jump down for one frame. A standing jump goes straight up."""
    batch = Batch.of(flat_ground(tile_size), tuning)
    if running:
        batch.arrays.players["vx"] = batch.arrays.physics["run_speed"]
    start = batch.player(0)
    frames: list[PlayerView] = []
    while not (frames and frames[-1].grounded):
        if len(frames) == MAX_AIR_FRAMES:
            raise InputError(f"the jump lasts over {MAX_AIR_FRAMES:,} frames. Raise the gravity.")
        batch.step_alone(action_of(int(running), jump=held or not frames), 1)
        now = batch.player(0)
        frames.append(now._replace(x=now.x - start.x, y=now.y - start.y))
    height = -min(frame.y for frame in frames)
    apex = next(frame for frame in frames if math.isclose(-frame.y, height, abs_tol=1e-7))
    return JumpArc(
        round(height, 6) + 0.0, apex.frame, len(frames), round(frames[-1].x, 6), tuple(frames)
    )
