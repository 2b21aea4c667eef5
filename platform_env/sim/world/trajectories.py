"""Paths, tracks and projectiles as arcs, worked out once so that a place is a function of time."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from platform_env.levels import Box, Launcher, Level
from platform_env.levels.model import Point, Track
from platform_env.sim.records import EPSILON, Array, Edges
from platform_env.sim.world.geometry import ABSENT

MAX_FLIGHT_SECONDS = 20.0
_RELOAD_SECONDS = 0.15  # over a frame at any fps, so no sweep joins two flights of one slot

ArcRow = tuple[float, float, float, float, float, float]  # as records.Arc


class Trajectory(NamedTuple):
    size: tuple[float, float]
    bounds: Edges
    arcs: list[ArcRow]
    cycle: float  # seconds
    delays: list[float]  # one for each thing that makes this trajectory
    jumps_back: bool = False  # the cycle ends in another place than it begins
    period: float = 0.0  # seconds in which it comes and goes; 0 if it is always there
    switches: tuple[float, ...] = ()  # the times in a period at which it comes, goes, comes...


def trajectory_of(box: Box) -> Trajectory:
    """Of a box that `moves`. One that only comes and goes has a track that stays put."""
    stays = ((0.0, 0.0, 0.0), (box.period_seconds, 0.0, 0.0))
    travels = _there_and_back(box) if box.path else _along_track(box, box.track or stays)
    return travels._replace(period=box.period_seconds, switches=_switches(box.active))


def _switches(spans: Iterable[Point]) -> tuple[float, ...]:
    """Spans that meet or overlap are one."""
    times: list[float] = []
    for start, end in sorted(spans):
        if times and start <= times[-1]:
            times[-1] = max(times[-1], end)
        else:
            times += start, end
    return tuple(times)


def _along_track(box: Box, track: Track) -> Trajectory:
    x, y, width, height = box.rect
    arcs = []
    for (start, dx, dy), (end, to_dx, to_dy) in itertools.pairwise(track):
        vx, vy = (to_dx - dx) / (end - start), (to_dy - dy) / (end - start)
        arcs.append((start, x + dx, y + dy, vx, vy, 0.0))
    cycle, jumps_back = track[-1][0], math.dist(track[0][1:], track[-1][1:]) > EPSILON
    return Trajectory((width, height), _bounds(box), arcs, cycle, [-box.phase * cycle], jumps_back)


def _bounds(box: Box) -> Edges:
    """A pixel wider, since `whole_pixels` rounds the place down."""
    x, y, width, height = box.rect
    xs, ys = zip(*((x + dx, y + dy) for dx, dy in box.offsets), strict=True)
    return min(xs) - 1, min(ys) - 1, max(xs) + width, max(ys) + height


def _there_and_back(box: Box) -> Trajectory:
    x, y, width, height = box.rect
    stops = [(x, y)] + [(x + dx, y + dy) for dx, dy in box.path]
    arcs, time = [], 0.0
    for start, end in itertools.pairwise(stops + stops[-2::-1]):
        if seconds := math.dist(start, end) / box.speed:
            vx, vy = (end[0] - start[0]) / seconds, (end[1] - start[1]) / seconds
            arcs.append((time, *start, vx, vy, 0.0))
            time += seconds
    return Trajectory((width, height), _bounds(box), arcs, time, [-box.phase * time])


def flights(launcher: Launcher, level: Level, solids: Array) -> Trajectory:
    """`solids` holds the edges of the boxes that a projectile bounces off, (boxes, 4)."""
    side, gravity = launcher.size, launcher.gravity
    walls = [(-np.inf, -np.inf, 0, np.inf), (level.size[0], -np.inf, np.inf, np.inf)]
    walls += [(-np.inf, -np.inf, np.inf, 0)] * level.ceiling
    # Grown by the projectile's size, so that it can be treated as its top-left corner.
    obstacles = np.concatenate([solids, walls]) - (side, side, 0, 0)
    x, y = (centre - side / 2 for centre in launcher.position)
    vx, vy = launcher.velocity
    arcs, time, xs, ys = [], 0.0, [x], [y]
    for _ in range(launcher.bounces + 1):
        arcs.append((time, x, y, vx, vy, gravity))
        to_wall, to_floor = _times_of_impact(arcs[-1], obstacles)
        to_pit = _crossing(y, vy, gravity, np.array(level.size[1]), downward=True)
        seconds = min(to_wall, to_floor, float(to_pit), MAX_FLIGHT_SECONDS - time)
        if gravity and 0 < -vy / gravity < seconds:
            ys.append(y - vy**2 / (2 * gravity))
        x, y = x + vx * seconds, y + (vy + gravity * seconds / 2) * seconds
        xs.append(x)
        ys.append(y)
        time, vy = time + seconds, vy + gravity * seconds
        if seconds not in (to_wall, to_floor):
            break
        vx, vy = (-vx, vy) if seconds == to_wall else (vx, -vy)
    arcs.append((time, ABSENT, 0.0, 0.0, 0.0, 0.0))
    slots = math.ceil((time + _RELOAD_SECONDS) / launcher.period_seconds)
    delays = [slot * launcher.period_seconds for slot in range(slots)]
    bounds = (min(xs) - 1, min(ys) - 1, max(xs) + side, max(ys) + side)
    return Trajectory((side, side), bounds, arcs, slots * launcher.period_seconds, delays)


def _times_of_impact(arc: ArcRow, obstacles: Array) -> tuple[float, float]:
    """Seconds until the arc first enters an obstacle from the side, and from above or below."""
    _, x, y, vx, vy, gravity = arc
    left, top, right, bottom = obstacles.T
    with np.errstate(all="ignore"):
        across = ((left if vx > 0 else right) - x) / vx
        height = y + (vy + gravity * across / 2) * across
        sideways = across[(across > -EPSILON) & (top < height) & (height < bottom) & (vx != 0)]
        upright = np.stack(
            [
                _crossing(y, vy, gravity, top, downward=True),
                _crossing(y, vy, gravity, bottom, downward=False),
            ]
        )
        upright = upright[(left <= x + vx * upright) & (x + vx * upright <= right)]
    return max(sideways.min(initial=np.inf), 0.0), max(upright.min(initial=np.inf), 0.0)


def _crossing(y: float, vy: float, gravity: float, heights: Array, *, downward: bool) -> Array:
    """Seconds until the arc passes each height in that direction; inf if it never does."""
    with np.errstate(all="ignore"):
        speed = np.sqrt(vy**2 + 2 * gravity * (heights - y)) * (1 if downward else -1)
        seconds = (speed - vy) / gravity if gravity else 2 * (heights - y) / (speed + vy)
    return np.where((seconds > -EPSILON) & (speed != 0), seconds, np.inf)
