"""A gap that the body is too large for."""

import math
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from platform_env.sim.records import EPSILON, Array, Edges
from platform_env.sim.world.kinds import SOLID
from platform_env.solver.diagnosis.reachability import Place
from platform_env.solver.game import Game

MOST_WALLS = 64  # the nearest to the place; each is paired with every other
NARROWEST_SHARE = 0.25  # of the body; anything less is a crack between boxes, and no way through


class Gap(NamedTuple):
    x: float  # its middle
    y: float
    size: float
    body: float  # the body's size in the same direction
    direction: Literal["wide", "high"]


def gap_at(game: Game, place: Place) -> Gap | None:
    """The gap beside a place through which the shortest way to the goal goes on, if too small."""
    width, height = game.body
    margin = game.level.tile_size
    around = (
        place.x - margin,
        place.y - margin,
        place.x + width + margin,
        place.y + height + margin,
    )
    walls = _walls_in(game, around)
    found = []
    for first, second in permutations(walls.tolist(), 2):
        for axis in (0, 1):
            space = _between(first, second, axis)
            size, body = space[axis + 2] - space[axis], game.body[axis]
            is_small = NARROWEST_SHARE * body <= size < body - EPSILON
            if is_small and space[3 - axis] > space[1 - axis] and not _meeting(walls, space).any():
                x, y = (space[0] + space[2]) / 2, (space[1] + space[3]) / 2
                gap = Gap(x, y, round(size, 4), round(body, 4), "high" if axis else "wide")
                found.append((_distance_to_goal(game, gap), gap))
    distance, nearest = min(found, default=(math.inf, None))
    return nearest if distance < place.distance_to_goal else None


def _walls_in(game: Game, area: Edges) -> Array:
    """The edges of the solids in an area, cut to it. The level's own sides count as solids."""
    boxes, (width, height) = game.world.boxes, game.level.size
    solids = boxes[(boxes["kind"] == SOLID) & (boxes["motion"] < 0) & (boxes["slope"] == 0)]
    sides = [(-math.inf, -math.inf, 0, height), (width, -math.inf, math.inf, height)]
    sides += [(0, -math.inf, width, 0)] * game.level.ceiling
    walls = np.stack([solids[side] for side in ("left", "top", "right", "bottom")], axis=1)
    walls = np.concatenate([sides, walls])
    walls = walls[_meeting(walls, area)].clip(area[:2] * 2, area[2:] * 2)
    distances = abs(walls - area).sum(axis=1)
    return np.asarray(walls[distances.argsort(kind="stable")[:MOST_WALLS]])


def _between(first: Edges, second: Edges, axis: int) -> Edges:
    """From the far side of the first to the near side of the second, where they face each other."""
    start, stop = first[axis + 2], second[axis]
    low, high = max(first[1 - axis], second[1 - axis]), min(first[3 - axis], second[3 - axis])
    return (low, start, high, stop) if axis else (start, low, stop, high)


def _meeting(walls: Array, area: Edges) -> Array:
    return np.asarray(
        (walls[:, :2] < np.subtract(area[2:], EPSILON)).all(axis=1)
        & (walls[:, 2:] > np.add(area[:2], EPSILON)).all(axis=1)
    )


def _distance_to_goal(game: Game, gap: Gap) -> float:
    corner = np.array([gap.x, gap.y]) - np.array(game.body) / 2
    return float(game.distance_to_goal(corner[0], corner[1]))
