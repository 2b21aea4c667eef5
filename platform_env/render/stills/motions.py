"""Moving things in a still picture: where they start, and where projectiles fly."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from platform_env.levels import Box, Level
from platform_env.levels.model import Point, Rect
from platform_env.sim.world.trajectories import flights, trajectory_of

_POINTS_PER_ARC = 32


def starting_rect(box: Box) -> Rect:
    """Where a moving box is on frame 0, which may be part of the way along its path."""
    trajectory = trajectory_of(box)
    time = box.phase * trajectory.cycle
    start, x, y, vx, vy, _ = max(arc for arc in trajectory.arcs if arc[0] <= time)
    return x + vx * (time - start), y + vy * (time - start), *trajectory.size


def flight_paths(level: Level) -> Iterator[list[Point]]:
    rects = [box.rect for box in level.boxes if box.kind == "solid" and not box.moves]
    solids = np.array(rects).reshape(-1, 4)
    solids[:, 2:] += solids[:, :2]
    for launcher in level.launchers:
        half, arcs = launcher.size / 2, flights(launcher, level, solids).arcs
        yield [
            (x + half + vx * t, y + half + (vy + gravity * t / 2) * t)
            for (start, x, y, vx, vy, gravity), (stop, *_) in pairwise(arcs)
            for t in np.linspace(0, stop - start, _POINTS_PER_ARC).tolist()
        ]
