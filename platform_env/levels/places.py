"""Spawns and goals that are given by a word or a point."""

from collections.abc import Sequence

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.model import Box, Point

HEADROOM_TILES = 2
WALL_TILES = 4  # a place this far above the next one is the top of a wall, not the floor


def first_standing_place(boxes: Sequence[Box], size: Point, tile_size: float) -> Point:
    """The leftmost place on the level's floor with room to stand."""
    still = [box for box in boxes if not box.path and box.kind != "goal"]
    left, top, width, height = np.array([box.rect for box in still]).reshape(-1, 4).T
    kinds = np.array([box.kind for box in still])

    def lowest_place(x: float) -> float | None:
        column = (left < x + tile_size / 2) & (left + width > x - tile_size / 2)
        under = (left <= x) & (left + width >= x) & (kinds != "hazard")
        obstacle = column & (kinds != "one_way")
        above, below = top[obstacle], (top + height)[obstacle]
        for y in np.unique(top[under & (top > 0) & (top <= size[1])])[::-1].tolist():
            if not ((above < y) & (below > y - HEADROOM_TILES * tile_size)).any():
                return float(y)
        return None

    for x in np.arange(tile_size / 2, size[0], tile_size).tolist():
        y = lowest_place(x)
        if y is not None and (lowest_place(x + tile_size) or y) - y < WALL_TILES * tile_size:
            return x, y
    raise InputError("there is no floor to start on. Give spawn = [x, y], or --spawn X,Y.")


def goal_box(goal: str | Sequence[float], size: Point, tile_size: float) -> Box:
    """The right edge, a rectangle, or one tile that stands on a point."""
    if isinstance(goal, str):
        return Box("goal", (size[0] - tile_size / 2, 0.0, tile_size / 2, size[1]))
    if len(goal) == 2:
        goal = (goal[0] - tile_size / 2, goal[1] - tile_size, tile_size, tile_size)
    x, y, width, height = goal
    if not (-width < x < size[0] and -height < y < size[1]):
        raise InputError(f"the goal is outside the {size[0]:g}×{size[1]:g} px level.")
    return Box("goal", (x, y, width, height))
