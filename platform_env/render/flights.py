"""The ways that a level's projectiles fly, as points to draw."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import Point
from platform_env.sim.journeys import flights

_POINTS_PER_ARC = 32


def flight_paths(level: Level) -> Iterator[list[Point]]:
    rects = [box.rect for box in level.boxes if box.kind == "solid" and not box.path]
    solids = np.array(rects).reshape(-1, 4)
    solids[:, 2:] += solids[:, :2]
    for launcher in level.launchers:
        half, arcs = launcher.size / 2, flights(launcher, level, solids).arcs
        yield [
            (x + half + vx * t, y + half + (vy + gravity * t / 2) * t)
            for (start, x, y, vx, vy, gravity), (stop, *_) in pairwise(arcs)
            for t in np.linspace(0, stop - start, _POINTS_PER_ARC).tolist()
        ]
