"""What searches that failed have shown: how far the player gets, and its nearest miss."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array
from platform_env.sim.world.kinds import GOAL
from platform_env.solver.game import Game
from platform_env.solver.proof.bound import Bound
from platform_env.solver.proof.rooms import SLACK, corner_areas
from platform_env.solver.search.best_first import Search, Waypoint
from platform_env.solver.search.records import PLACE_WAYPOINT
from platform_env.solver.solution import Miss, Reach

CELLS_PER_TILE = 2
NEAR_TILES = 8  # a ledge farther off than this is no near miss
MOST_GOALS = 64  # measured against each search; the nearest to its furthest place


class Attempt(NamedTuple):
    miss: Miss
    ledge: int  # -1 for the goal
    actions: Array  # from the spawn to the closest point


class Reachability:
    def __init__(self, game: Game, bound: Bound) -> None:
        self._bound, rooms = bound, bound.rooms
        self._game, self._ledges = game, np.array(rooms.ledges).reshape(-1, 4)
        boxes = game.world.boxes
        goals = corner_areas(game, boxes[(boxes["kind"] == GOAL) & (boxes["motion"] < 0)])
        # Only where the body fits, or the foot of a wall would be next to the goal on top of it.
        parts = [part for goal in goals.tolist() for part in rooms.free_parts(goal)]
        self._goals = np.array(parts).reshape(-1, 4)
        left, y, right, _ = self._ledges.T
        along = [
            game.distance_to_goal(left + (right - left) * share, y) for share in (0.02, 0.5, 0.98)
        ]
        self._ledge_distances = np.min(along, axis=0)
        self._stood_on = np.zeros(len(self._ledges), bool)
        self._spacing = game.level.tile_size / CELLS_PER_TILE
        self._cells = np.zeros(0, complex)  # x + yi, so that np.unique takes pairs
        self._low, self._high = np.full(2, np.inf), np.full(2, -np.inf)
        self._furthest = (np.inf, float(game.start["x"]), float(game.start["y"]))
        self.closest: Attempt | None = None

    def add(self, search: Search, beginning: Array) -> None:
        """`beginning` leads from the spawn to the search's root."""
        players = search.players
        order = np.argsort(players["x"], kind="stable")
        x, y, vy, grounded = (players[name][order] for name in ("x", "y", "vy", "grounded"))
        self._low = np.minimum(self._low, (x[0], y.min()))
        self._high = np.maximum(self._high, (x[-1], y.max()))
        width, height = self._game.body
        cells = (x + width / 2) // self._spacing + 1j * ((y + height - SLACK) // self._spacing)
        self._cells = np.union1d(self._cells, cells[np.append(True, cells[1:] != cells[:-1])])
        self._note_standing(x[grounded], y[grounded])

        if self.closest and not self._leads_on(self.closest.ledge):
            self.closest = None
        to_beat = self.closest.miss.pixels if self.closest else np.inf
        for pixels, ledge, row, dx, dy in sorted(
            self._goal_misses(x, y) + self._ledge_misses(x, y, vy)
        ):
            if pixels < to_beat and self._leads_on(ledge):
                feet = self._game.feet(x[row], y[row])
                miss = Miss(pixels, "goal" if ledge < 0 else "ledge", *feet, dx, dy)
                actions = np.concatenate([beginning, search.actions(int(order[row]))])
                self.closest = Attempt(miss, ledge, actions)
                break

    def waypoint_at(self, attempt: Attempt) -> Waypoint:
        """What that attempt was after."""
        limit = self._game.frame_limit
        if attempt.ledge < 0:
            return Waypoint(deadline=limit)
        left, y, right, _ = self._ledges[attempt.ledge]
        return Waypoint(
            (left + right) / 2, y, (right - left) / 2 + SLACK, -1, limit, PLACE_WAYPOINT
        )

    def reach(self) -> Reach:
        game, centres = self._game, (self._cells + 0.5 + 0.5j) * self._spacing
        return Reach(
            *game.feet(*self._low),
            *game.feet(*self._high),
            game.feet(*self._furthest[1:]),
            tuple(zip(centres.real.tolist(), centres.imag.tolist(), strict=True)),
            self._spacing,
        )

    def _leads_on(self, ledge: int) -> bool:
        """Whether a new ledge is nearer the goal than any stood on, or may lead to one that is."""
        ahead, ledges = self._ledge_distances < self._furthest[0], self._bound.rooms.ledges
        if ledge < 0 or self._stood_on[ledge] or ahead[ledge]:
            return ledge < 0 or not self._stood_on[ledge]
        targets, avoided = set(compress(ledges, ahead)), set(compress(ledges, self._stood_on))
        return self._bound.may_lead_on(ledges[ledge], targets, avoided)

    def _note_standing(self, x: Array, y: Array) -> None:
        """`x` is sorted, here and below."""
        if not len(x):
            return
        distances = self._game.distance_to_goal(x, y)
        best = distances.argmin()
        self._furthest = min(
            self._furthest, (float(distances[best]), float(x[best]), float(y[best]))
        )
        firsts = x.searchsorted(self._ledges[:, 0] - 2 * SLACK)
        stops = x.searchsorted(self._ledges[:, 2] + 2 * SLACK)
        for ledge in np.flatnonzero(firsts < stops):
            heights = y[firsts[ledge] : stops[ledge]] - self._ledges[ledge, 1]
            self._stood_on[ledge] |= (abs(heights) < SLACK).any()

    def _goal_misses(self, x: Array, y: Array) -> list["_Found"]:
        distances = np.hypot(*(self._goals[:, :2] - self._furthest[1:]).T)
        goals = self._goals[distances.argsort()[:MOST_GOALS]]
        return [
            _nearest(-1, np.arange(len(x)), x.clip(left, right) - x, y.clip(top, bottom) - y)
            for left, top, right, bottom in goals
        ]

    def _ledge_misses(self, x: Array, y: Array, vy: Array) -> list["_Found"]:
        near, misses = NEAR_TILES * self._game.level.tile_size, []
        for ledge in np.flatnonzero(~self._stood_on).tolist():
            left, height, right, _ = self._ledges[ledge]
            first, stop = x.searchsorted((left - near, right + near))
            rows = first + np.flatnonzero(y[first:stop] >= height)
            if len(rows):
                # A frame moves sideways first, so a fall passes the ledge at its x after the move.
                dy = np.minimum(height - y[rows] + vy[rows].clip(0), 0)
                dx = x[rows].clip(left - SLACK, right + SLACK) - x[rows]
                misses.append(_nearest(ledge, rows, dx, dy))
        return misses


class _Found(NamedTuple):
    pixels: float
    ledge: int
    row: int
    dx: float
    dy: float


def _nearest(ledge: int, rows: Array, dx: Array, dy: Array) -> _Found:
    distances = np.hypot(dx, dy)
    best = distances.argmin()
    pixels, across, down = (round(float(each[best]), 4) + 0.0 for each in (distances, dx, dy))
    return _Found(pixels, ledge, int(rows[best]), across, down)
