"""Finding places on a level's ground: spawns, goals, and the floor under an enemy."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels.interpret.shapes import joined
from platform_env.levels.model import Box, Level, Point, Rect

HEADROOM_TILES = 2
WALL_TILES = 4  # a place this far above the next one is the top of a wall, not the floor
GOAL_STRIP_TILES = 0.5
SECTION_MARGIN_TILES = 2
OBSTACLES = ("solid", "door", "one_way", "hazard", "enemy", "spring")
SEAM = 1e-6  # px; boxes this close count as touching


class Ground:
    """The obstacles that keep still, as arrays."""

    def __init__(self, boxes: Sequence[Box], size: Point) -> None:
        still = [box for box in boxes if not box.moves and box.kind in OBSTACLES]
        self.size = size
        self.left, self.top, width, height = np.array([b.rect for b in still]).reshape(-1, 4).T
        self.right, self.bottom = self.left + width, self.top + height
        self.solid = np.array([box.kind in ("solid", "door") for box in still], bool)
        self.one_way = np.array([box.kind == "one_way" for box in still], bool)
        self.bearing = self.solid | self.one_way
        self._rises = np.array([box.slope == "up" for box in still], bool)
        self.sloped = np.array([box.slope is not None for box in still], bool)

    def tops(self, left: float, right: float) -> NDArray[np.float64]:
        """The highest point of each box between two x."""
        if not self.sloped.any():
            return np.asarray(self.top)
        from_peak = np.where(self._rises, self.right - right, left - self.left)
        share = np.clip(from_peak / (self.right - self.left), 0, 1)
        return np.asarray(self.top + self.sloped * share * (self.bottom - self.top))

    def first_standing_place(self, tile_size: float) -> Point:
        """The leftmost place on the level's floor with room to stand."""
        floors = self._floors()
        xs = np.arange(tile_size / 2, self.size[0], tile_size)
        begun = np.searchsorted(np.sort(self.left[floors]), xs, side="right")
        ended = np.searchsorted(np.sort(self.right[floors]), xs)
        for x in xs[begun > ended].tolist():
            for _, y in islice(self.standing_places(x, tile_size), 1):
                _, next_y = next(self.standing_places(x + tile_size, tile_size), (x, y))
                if next_y - y < WALL_TILES * tile_size:
                    return x, y
        raise InputError("there is no floor to start on. Give spawn = [x, y], or --spawn X,Y.")

    def standing_places(self, x: float, tile_size: float) -> Iterator[Point]:
        """The floors at one x that have room to stand, from the lowest up."""
        column = (self.left < x + tile_size / 2) & (self.right > x - tile_size / 2)
        obstacle = column & ~self.one_way
        tops = self.tops(x - tile_size / 2, x + tile_size / 2)
        above, below = tops[obstacle], self.bottom[obstacle]
        under = self._floors() & (self.left <= x) & (self.right >= x)
        for y in np.unique(tops[under])[::-1].tolist():
            if not ((above < y) & (below > y - HEADROOM_TILES * tile_size)).any():
                yield x, float(y)

    def _floors(self) -> NDArray[np.bool_]:
        is_inside = (np.where(self.sloped, self.bottom, self.top) > 0) & (self.top <= self.size[1])
        return np.asarray(self.bearing & is_inside)

    def lifted(self, feet: Point, tile_size: float) -> Point:
        """Feet that were drawn a little way into a floor, moved up on to it."""
        x, y = feet
        tops = self.tops(x, x)
        sunk = (tops < y) & (tops >= y - tile_size / 2)
        under = self.bearing & (self.left <= x) & (self.right >= x)
        return x, float(tops[sunk & under].min(initial=y))

    def floor_under(
        self, x: float, y: float, height: float, tile_size: float
    ) -> tuple[float, float, float] | None:
        """The left, right and top of the flat stretch that a body this high can walk."""
        near = (self.top > y - tile_size / 2) & (self.top < y + tile_size - SEAM)
        flat = self.bearing & ~self.sloped
        here = (self.left <= x) & (self.right >= x)
        if not (under := flat & near & here).any():
            return None
        top = float(self.top[under].min())
        if (here & self.sloped & (self.top < top - SEAM) & (self.bottom > top - SEAM)).any():
            return None
        level = flat & (np.abs(self.top - top) < SEAM)
        floors = joined((a, 0, b - a, 0) for a, b in np.c_[self.left, self.right][level].tolist())
        left, right = max((a, a + width) for a, _, width, _ in floors if a <= x)
        walls = self.solid & (self.top < top - SEAM) & (self.bottom > top - height + SEAM)
        left = self.right[walls & (self.left < x)].max(initial=max(left, 0))
        right = self.left[walls & (self.right > x)].min(initial=min(right, self.size[0]))
        return float(left), float(right), top


def walls_off_right_edge(boxes: Sequence[Box], size: Point, tile_size: float) -> bool:
    strip = size[0] - GOAL_STRIP_TILES * tile_size
    wall = [
        (top, 0, height, 0)  # laid on its side, for `joined`
        for left, top, width, height in (b.rect for b in boxes if b.kind == "solid" and not b.slope)
        if left <= strip < left + width
    ]
    return any(top <= SEAM and top + height >= size[1] - SEAM for top, _, height, _ in joined(wall))


def goal_box(goal: str | Sequence[float], size: Point, tile_size: float) -> Box:
    """The right edge, a rectangle, or one tile that stands on a point."""
    if isinstance(goal, str):
        strip = GOAL_STRIP_TILES * tile_size
        return Box("goal", (size[0] - strip, 0.0, strip, size[1]))
    if len(goal) == 2:
        goal = (goal[0] - tile_size / 2, goal[1] - tile_size, tile_size, tile_size)
    x, y, width, height = goal
    if not (-width < x < size[0] and -height < y < size[1]):
        raise InputError(
            f"the goal is outside the {size[0]:g}×{size[1]:g} px level. "
            "Move it inside; y grows downward."
        )
    return Box("goal", (x, y, width, height))


def section(level: Level) -> Rect | None:
    """The band of the level from the spawn to the goals: upright, or lying if they are above it."""
    goals = np.array([box.rect for box in level.boxes if box.kind == "goal"])
    if not len(goals):
        return None
    starts, ends = goals[:, :2], goals[:, :2] + goals[:, 2:]
    apart = np.maximum(starts - level.spawn, level.spawn - ends).max(axis=0)
    margin = SECTION_MARGIN_TILES * level.tile_size
    low = np.minimum(starts.min(axis=0), level.spawn) - margin
    high = np.maximum(ends.max(axis=0), level.spawn) + margin
    (x, y), (width, height) = low.tolist(), (high - low).tolist()
    if apart[0] >= apart[1]:
        return x, 0.0, width, level.size[1]
    return 0.0, y, level.size[0], height


def within_reach(goal: Rect, size: Point, tile_size: float) -> Rect:
    """Games put exits just off the map. Our side edges are walls, so those are moved in."""
    x, y, width, height = goal
    strip = GOAL_STRIP_TILES * tile_size
    if x >= size[0] or x + width <= 0:
        x = min(max(x, strip - width), size[0] - strip)
    return x, y, width, height
