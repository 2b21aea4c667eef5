"""Where the player got to, in searches that found no route."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.levels.model import Point, Rect
from platform_env.sim.records import Array
from platform_env.solver.game import Game
from platform_env.solver.proof.terrain import SLACK
from platform_env.solver.search.best_first import Search
from platform_env.solver.solution import Reach

CELLS_PER_TILE = 2


class States(NamedTuple):
    """The states of one search, sorted by x."""

    x: Array
    y: Array
    vy: Array
    grounded: Array
    keys: Array
    move_uses: Array
    nodes: Array  # the row of each in the search's tree

    @classmethod
    def of(cls, search: Search) -> "States":
        players = search.players
        order = np.argsort(players["x"], kind="stable")
        return cls._make([*(players[name][order] for name in cls._fields[:-1]), order])


class Place(NamedTuple):
    """Of the body's top-left corner. The least of several is the nearest to the goal."""

    distance_to_goal: float
    x: float
    y: float


class Reachability:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.spacing = game.level.tile_size / CELLS_PER_TILE
        self._cells = np.zeros(0, complex)  # x + yi, so that np.unique takes pairs
        self._low, self._high = np.full(2, np.inf), np.full(2, -np.inf)
        start = Place(np.inf, float(game.start["x"]), float(game.start["y"]))
        self.furthest = start  # of the standing places
        self.nearest = start  # of all places, in the air too
        self.keys = 0  # as bits: each was taken on some way
        self.move_uses = 0  # a move's byte is 0 if it was given on none

    def add(self, states: States) -> None:
        x, y, (width, height) = states.x, states.y, self._game.body
        self.keys |= int(np.bitwise_or.reduce(states.keys))
        self.move_uses |= int(np.bitwise_or.reduce(states.move_uses))
        self._low = np.minimum(self._low, (x[0], y.min()))
        self._high = np.maximum(self._high, (x[-1], y.max()))
        cells = (x + width / 2) // self.spacing + 1j * ((y + height - SLACK) // self.spacing)
        self._cells = np.union1d(self._cells, cells[np.append(True, cells[1:] != cells[:-1])])
        distances = self._game.distance_to_goal(x, y)
        self.nearest = min(self.nearest, _least(distances, states))
        standing = np.where(states.grounded, distances, np.inf)
        if np.isfinite(standing).any():
            self.furthest = min(self.furthest, _least(standing, states))

    def feet(self) -> Array:
        """Rows of x and y, sorted by x: the middle of each cell that the feet got to."""
        centres = (self._cells + 0.5 + 0.5j) * self.spacing
        return np.stack([centres.real, centres.imag], axis=1)

    def gets_to(self, rects: Sequence[Rect]) -> Array:
        """Whether the body touches each, or all but does."""
        left, top, width, height = np.array(rects).reshape(-1, 4).T
        # The feet are known to within half a cell; the other half allows for merged states.
        (x, y), margin, body = self.feet().T, self.spacing, self._game.body
        firsts = x.searchsorted(left - body[0] / 2 - margin)
        stops = x.searchsorted(left + width + body[0] / 2 + margin)
        highest, lowest = top - margin, top + height + body[1] + margin
        touches = np.zeros(len(rects), bool)
        for row in np.flatnonzero(firsts < stops).tolist():
            heights = y[firsts[row] : stops[row]]
            touches[row] = ((highest[row] < heights) & (heights < lowest[row])).any()
        return touches

    def reach(self) -> Reach:
        game = self._game
        places: tuple[Point, ...] = tuple(zip(*self.feet().T.tolist(), strict=True))
        furthest = game.feet(self.furthest.x, self.furthest.y)
        return Reach(
            *game.feet(*self._low), *game.feet(*self._high), furthest, places, self.spacing
        )


def _least(distances: Array, states: States) -> Place:
    row = distances.argmin()
    return Place(float(distances[row]), float(states.x[row]), float(states.y[row]))
