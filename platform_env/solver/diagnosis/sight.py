"""Whether the body could move in a straight line, so that no miss is measured through a wall."""

import math

import numpy as np

from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import Array, Array1, Array2, Float
from platform_env.sim.world.kinds import HAZARD, ONE_WAY
from platform_env.solver.game import Game
from platform_env.solver.proof import terrain

GRAZE = 1e-4  # px that a line may run inside an obstacle's edge
_STRIDE = 1_000_000_007  # a prime, to visit rows in a scattered order


class Sight:
    """Places are those of the body's top-left corner."""

    def __init__(self, game: Game, keys: int) -> None:
        """The doors of those keys are open."""
        boxes = game.world.boxes[
            (game.world.boxes["motion"] < 0) & (game.world.boxes["slope"] == 0)
        ]
        hazards = terrain.corner_areas(game, boxes[boxes["kind"] == HAZARD])
        walls = np.concatenate([terrain.walls(game, keys), hazards])
        walls += GRAZE, GRAZE, -GRAZE, -GRAZE
        floors = terrain.corner_areas(game, boxes[boxes["kind"] == ONE_WAY])
        if game.tuning.get("drop_through"):
            floors = floors[:0]
        floors[:, 1] += GRAZE
        floors[:, 3] = floors[:, 1]  # without height, which marks it as in the way only downward
        self._obstacles = np.concatenate([walls, floors])

    def nearest(self, x: Array, y: Array, dx: Array, dy: Array, floor: float = -math.inf) -> int:
        """The row with the shortest clear move by dx, dy and then down to `floor`; or -1."""
        left, top, right, bottom = self._obstacles.T
        xs, ys = np.concatenate([x, x + dx]), np.concatenate([y, y + dy])
        near = (left < xs.max()) & (right > xs.min())
        near &= (top <= max(ys.max(), floor)) & (bottom >= ys.min())
        return _nearest_clear(self._obstacles[near], x, y, dx, dy, floor)


@kernel
def _nearest_clear(
    obstacles: Array2[Float],
    x: Array1[Float],
    y: Array1[Float],
    dx: Array1[Float],
    dy: Array1[Float],
    floor: float,
) -> int:
    """In a scattered order few rows improve on the best so far, and only those are tested."""
    best, least, blocker = -1, math.inf, 0
    for turn in range(len(x)):
        row = turn * _STRIDE % len(x)
        length = dx[row] ** 2 + dy[row] ** 2
        if length > least or (length == least and row > best):
            continue
        to_x, to_y = x[row] + dx[row], y[row] + dy[row]
        for _ in range(len(obstacles)):  # from the one that hid the last row
            if _blocks(obstacles, blocker, x[row], y[row], dx[row], dy[row]) or (
                floor > to_y and _blocks(obstacles, blocker, to_x, to_y, 0.0, floor - to_y)
            ):
                break
            blocker = (blocker + 1) % len(obstacles)
        else:
            best, least = row, length
    return best


@inlined
def _blocks(obstacles: Array, row: int, x: float, y: float, dx: float, dy: float) -> bool:
    left, top, right, bottom = (
        obstacles[row, 0],
        obstacles[row, 1],
        obstacles[row, 2],
        obstacles[row, 3],
    )
    if top == bottom and dy <= 0:
        return False
    enters_x, leaves_x = _shares_inside(left - x, right - x, dx)
    enters_y, leaves_y = _shares_inside(top - y, bottom - y, dy)
    return max(enters_x, enters_y, 0.0) <= min(leaves_x, leaves_y, 1.0)


@inlined
def _shares_inside(low: float, high: float, move: float) -> tuple[float, float]:
    """The shares of a move from 0 at which it enters and leaves a span."""
    if move == 0:
        return (0.0, 1.0) if low < 0 < high else (1.0, 0.0)
    return min(low / move, high / move), max(low / move, high / move)
