"""A tuning's jumps, dashes and bounces, measured by running the simulation on flat ground."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from platform_env.errors import InputError
from platform_env.levels import Box, Level
from platform_env.levels.model import DEFAULT_TILE_SIZE, MAX_SIDE, Point
from platform_env.sim.actions import NOTHING, RIGHT_JUMP, UP, action_of
from platform_env.sim.batch import Batch
from platform_env.sim.player_state import PlayerView
from platform_env.tuning import Tuning

MAX_AIR_FRAMES = 5_000
MAX_SPRINGS = 8  # different launches on one card
_FLOOR = 1.0  # px from the top, which is open
_LENGTH = float(MAX_SIDE)


@dataclass(frozen=True)
class JumpArc:
    height: float  # px
    apex_frames: int  # the first frame at that height; the press is frame 1
    air_frames: int  # the frame of the landing
    distance: float  # px
    frames: tuple[PlayerView, ...]  # after each frame, with x and y counted from take-off


def flat_ground(tile_size: float, *boxes: Box) -> Level:
    boxes = (Box("solid", (0.0, _FLOOR, _LENGTH, 1.0)), *boxes)
    return Level((_LENGTH, _FLOOR + 1), (0.0, _FLOOR), boxes, tile_size, time_limit_seconds=3600)


def measure_jump(
    tuning: Tuning, tile_size: float = DEFAULT_TILE_SIZE, *, held: bool = True, running: bool = True
) -> JumpArc:
    """A tap is jump down for one frame. A standing jump goes straight up."""
    batch = Batch.of(flat_ground(tile_size), tuning)
    return _flight(batch, running, lambda frame: action_of(running, jump=held or frame == 1))


def measure_moves(tuning: Tuning, level: Level) -> dict[str, JumpArc]:
    """By name, the dashes, stomps and springs of this game, each at full run with jump held.

    One that doesn't leave the ground, or doesn't come down, is left out.
    """
    tile, measures = level.tile_size, {}
    if tuning.get("dash_speed") and tuning.get("dashes", 1):
        measures["jump, dash at its apex"] = partial(_measure_dash, tuning, tile, 0)
        if tuning.get("dash_directions") == 8:
            measures["jump, dash up at its apex"] = partial(_measure_dash, tuning, tile, UP)
    if tuning.get("stomp_speed"):
        physics = Batch.of(flat_ground(tile), tuning).physics[0]
        bounce = (0.0, -physics["stomp_speed"] * physics["fps"])
        measures["stomp"] = partial(_measure_launch, tuning, tile, bounce)
    launches = dict.fromkeys(box.launch for box in level.boxes if box.launch and box.launch[1] < 0)
    for x, y in list(launches)[:MAX_SPRINGS]:
        measures[f"spring ({x:g}, {y:g})"] = partial(_measure_launch, tuning, tile, (abs(x), y))
    arcs = {}
    for name, measure in measures.items():
        with suppress(InputError):
            arcs[name] = measure()
    return {name: arc for name, arc in arcs.items() if arc.height > 0}


def _measure_dash(tuning: Tuning, tile_size: float, vertical: int) -> JumpArc:
    apex = measure_jump(tuning, tile_size).apex_frames
    dash = action_of(0 if vertical else 1, jump=True, vertical=vertical, dash=True)
    batch = Batch.of(flat_ground(tile_size), tuning)
    return _flight(batch, True, lambda frame: dash if frame == apex + 1 else RIGHT_JUMP)


def _measure_launch(tuning: Tuning, tile_size: float, launch: Point) -> JumpArc:
    spring = Box("spring", (0.0, 0.0, 1.0, _FLOOR), launch=launch)
    batch = Batch.of(flat_ground(tile_size, spring), tuning)
    batch.step_alone(NOTHING, 1)
    batch.arrays.players["jump_down"] = True  # held all along: a press would be an air jump
    return _flight(batch, not launch[0], lambda _: RIGHT_JUMP)


def _flight(batch: Batch, running: bool, action_on: Callable[[int], int]) -> JumpArc:
    """Play up to the next landing or bounce."""
    if running:
        batch.arrays.players["vx"] = batch.arrays.physics["run_speed"]
    start = batch.player(0)
    frames: list[PlayerView] = []
    while not (frames and (frames[-1].grounded or frames[-1].bounced_frame > start.frame)):
        if len(frames) == MAX_AIR_FRAMES:
            raise InputError(f"the jump lasts over {MAX_AIR_FRAMES:,} frames. Raise the gravity.")
        batch.step_alone(action_on(len(frames) + 1), 1)
        now = batch.player(0)
        frames.append(now._replace(x=now.x - start.x, y=now.y - start.y, frame=len(frames) + 1))
    height = -min(frame.y for frame in frames)
    apex = next(frame for frame in frames if math.isclose(-frame.y, height, abs_tol=1e-7))
    return JumpArc(
        round(height, 6) + 0.0, apex.frame, len(frames), round(frames[-1].x, 6), tuple(frames)
    )
