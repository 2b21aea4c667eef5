"""Places on ledges, and how far each is from the goal along a route that is known to get there."""

from typing import Any, NamedTuple

import numpy as np

from platform_env.expert.ledges import Ledges
from platform_env.expert.records import NO_LEDGE
from platform_env.sim.records import Array
from platform_env.solver.game import Game

STRETCH_TILES = 3
DETOUR = 1.5  # the cost of a pixel away from the route, against one along it
HIT_SECONDS = 3.0  # the cost of a hit that the route has not taken by then
THINNING = 3  # frames between the points of the route that are measured against
SAMPLED_POINTS = 1000  # of those on one ledge


class Place(NamedTuple):
    row: int  # of the ledge
    stretch: int = 0  # counted from its middle


IN_THE_AIR, GOAL = Place(NO_LEDGE), Place(NO_LEDGE - 1)


def ways_along(route: Array) -> tuple[int, int]:
    """Onward and back. Directions are tried in this order, so a mirrored level gets one plan."""
    return (1, -1) if route["x"][-1] >= route["x"][0] else (-1, 1)


class Guide:
    def __init__(self, game: Game, route: Array, ledges: Ledges) -> None:
        """`route` is the players from the spawn to the win."""
        self.ledges, self._fps = ledges, game.fps
        self.stretch = STRETCH_TILES * float(game.physics["tile_size"])
        self._speed = max(game.physics["run_speed"], game.physics["jump_speed"] / 8, 1e-9)
        self.route, self._rows = route, np.append(ledges.under(route[:-1]), GOAL.row)
        self._x, self._y = route["x"].copy(), route["y"].copy()
        self.ways = ways_along(route)
        self._keys = route["keys"] & ledges.keys
        self._stops = ledges.stops(route)
        self._matches: dict[Place, tuple[int, float]] = {
            IN_THE_AIR: (0, 0.0),
            GOAL: (len(route) - 1, 0.0),
        }

    def stretches(self, rows: Array, x: Array) -> Array:
        table = self.ledges.table
        middles = np.append((table["left"] + table["right"]) / 2, [0, 0])[rows]
        return np.asarray(np.rint((x - middles) / self.stretch).astype(int) * (rows >= 0))

    def place_of(self, row: int, x: float) -> Place:
        return Place(int(row), int(self.stretches(np.array(row), np.array(x))))

    def seconds_left(self, place: Place) -> float:
        index, apart = self._match(place)
        hits = (
            self.ledges.table["damage"][place.row] - self.route["damage"][index]
            if place.row >= 0
            else 0
        )
        frames = float(len(self.route) - 1 - index + DETOUR * apart / self._speed)
        return frames / self._fps + HIT_SECONDS * max(int(hits), 0)

    def is_on_route(self, place: Place) -> bool:
        index, apart = self._match(place)
        return bool(self._rows[index] == place.row and not apart)

    def next_landing(self, place: Place) -> Any:
        """The route's player as it next stands after leaving that place. None if it wins first."""
        index, _ = self._match(place)
        rows, stands = self._rows[index:], self.route["grounded"][index:-1]
        has_left = np.maximum.accumulate(rows[:-1] != place.row)
        later = np.flatnonzero(stands & has_left)
        return self.route[index + later[0]] if len(later) else None

    def heading(self, place: Place, x: float) -> int:
        """The direction in which the route goes on."""
        landing = self.next_landing(place)
        return 1 if (self.route[-1] if landing is None else landing)["x"] >= x else -1

    def _match(self, place: Place) -> tuple[int, float]:
        """The index of the route's state that stands for this place, and the pixels to it."""
        if place not in self._matches:
            shared = self._narrowed(place, np.flatnonzero(self._rows == place.row))
            points = shared if len(shared) else self._with_its_stops(place)[::-THINNING]
            apart = self._pixels_to(place, points)
            if len(shared):  # from which the player can walk to any
                best = self._best_to_walk_to(points, apart)
            else:  # the nearest with the same keys, and of equals the latest
                is_other = self._keys[points] != self.ledges.table["keys"][place.row]
                best = int(np.where(is_other & ~is_other.all(), np.inf, apart).argmin())
            self._matches[place] = int(points[best]), float(apart[best])
        return self._matches[place]

    def _narrowed(self, place: Place, points: Array) -> Array:
        """Those around the best of a sample, or a long ledge would take its length squared."""
        stride = len(points) // SAMPLED_POINTS
        if stride < 2:
            return points
        sample = points[::stride]
        best = stride * self._best_to_walk_to(sample, self._pixels_to(place, sample))
        return points[max(best - stride, 0) : best + stride + 1]

    def _best_to_walk_to(self, points: Array, apart: Array) -> int:
        return int((DETOUR * apart / self._speed - points).argmin())

    def _with_its_stops(self, place: Place) -> Array:
        """The indices of the route with as many stops made, or else with the most below that."""
        stops = self.ledges.table["stops"][place.row]
        most = self._stops[self._stops <= stops].max(initial=self._stops[0])
        return np.flatnonzero(self._stops == most)

    def _pixels_to(self, place: Place, points: Array) -> Array:
        ledge, x, y = self.ledges.table[place.row], self._x[points], self._y[points]
        middle = (ledge["left"] + ledge["right"]) / 2 + place.stretch * self.stretch
        left = max(ledge["left"], middle - self.stretch / 2)
        right = min(ledge["right"], middle + self.stretch / 2)
        across, up = x - x.clip(left, right), y - y.clip(ledge["top"], ledge["bottom"])
        return np.asarray(abs(across) + abs(up))
