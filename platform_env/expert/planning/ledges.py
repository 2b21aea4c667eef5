"""The level's ledges, found by walking along them, and how far each is from the goal."""

import copy
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.records import LEDGE, STATIC
from platform_env.sim.actions import LEFT, RIGHT
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.player_state import at_rest
from platform_env.sim.records import Array
from platform_env.sim.world.kinds import FLOORS, are_among
from platform_env.solver.game import Game

BEFORE_ALL = -(2**30)  # a frame on which nothing that moves has appeared yet
WALK_FRAMES = 256  # played at a time
NO_LEDGE = -1

_find_ledges = without_dispatch(kernels.find_ledges)


class Surroundings(NamedTuple):
    cycle: int  # the longest, in frames, of the things that move within a jump; 0 if none do
    walk: Array  # PLAYER: standing places along the ledge, from left to right


class Ledges:
    """A ledge gets its row when a player is first found on it."""

    def __init__(self, game: Game) -> None:
        self._game, self.table = game, np.zeros(0, LEDGE)
        self.surroundings: list[Surroundings] = []
        self._moving = game.world.boxes[game.world.boxes["motion"] >= 0]
        self._platforms = np.zeros(len(self._moving), LEDGE)
        self._platforms["motion"] = self._moving["motion"]
        self._platforms = self._platforms[are_among(self._moving["kind"], FLOORS)]

    def copy(self) -> "Ledges":
        other = copy.copy(self)
        other.surroundings = list(self.surroundings)
        return other

    def known(self, players: Array) -> Array:
        """As `under`, but a new ledge gets no row."""
        found = np.full(len(players), NO_LEDGE)
        _find_ledges(self._game.world, self._game.physics, self.table, 0, players, found)
        return found

    def under(self, players: Array) -> Array:
        """Each player's row, or NO_LEDGE for one that is in the air."""
        game, found, first = self._game, np.full(len(players), NO_LEDGE), 0
        players = np.ascontiguousarray(players)
        while True:
            _find_ledges(game.world, game.physics, self.table, first, players, found)
            unknown = (found < 0) & players["grounded"]
            if not unknown.any():
                return found
            first, row = len(self.table), unknown.argmax()
            self._add(players[row : row + 1])
            found[row] = first

    def _add(self, player: Array) -> None:
        game, found = self._game, np.full(1, NO_LEDGE)
        self._platforms["keys"] = keys = player["keys"][0]
        _find_ledges(game.world, game.physics, self._platforms, 0, player, found)
        if found[0] >= 0:
            motion, walk = self._platforms["motion"][found[0]], player.copy()
            box = self._moving[self._moving["motion"] == motion][0]
            left, top = box["left"] - game.body[0], box["top"] - game.body[1]
            bounds = (left, top, box["right"], box["bottom"])
        else:
            motion = STATIC
            walk = np.concatenate([self.walk(player, LEFT)[::-1], self.walk(player, RIGHT)[1:]])
            xs, ys = walk["x"], walk["y"]
            # The walk's last step may have fallen short of the edge by up to this.
            across = float(game.physics["run_speed"]) + 1e-6
            down = across * (ys.min() < ys.max()) + 1e-3
            bounds = (xs.min() - across, ys.min() - down, xs.max() + across, ys.max() + down)
        self.table = np.append(self.table, np.array([(*bounds, motion, keys, False, 0)], LEDGE))
        self.surroundings.append(Surroundings(self._cycle_near(*bounds), walk))

    def walk(self, player: Array, action: int) -> Array:
        """From rest, until the player leaves the ground, dies, takes a key or is stopped."""
        start = at_rest(player)
        start["frame"] = start["landed_frame"] = start["jumped_frame"] = BEFORE_ALL
        parts = [start]
        while True:
            trace = self._game.play(np.full(WALK_FRAMES, action), parts[-1][-1])
            players = trace.players[1 : -1 if trace.outcome >= 0 else None]
            walks = players["grounded"] & (players["keys"] == start["keys"])
            walks[1:] &= (players["vx"][:-1] != 0) | (players["vx"][1:] != 0)
            parts.append(players[: len(walks) if walks.all() else walks.argmin()])
            if len(parts[-1]) < WALK_FRAMES or parts[-1]["x"][-1] == parts[-2]["x"][-1]:
                return np.concatenate(parts)

    def _cycle_near(self, left: float, top: float, right: float, bottom: float) -> int:
        game, boxes = self._game, self._moving
        physics: Any = game.physics
        rise = physics["jump_height"] * (1 + physics["air_jumps"]) + game.body[1]
        across = 2 * physics["apex_frames"] * physics["air_speed"] * (1 + physics["air_jumps"])
        across += game.body[0]
        is_near = (boxes["left"] < right + across) & (boxes["right"] > left - across)
        is_near &= (boxes["top"] < bottom + rise) & (boxes["bottom"] > top - rise)
        cycles = game.world.motions["cycle"][boxes["motion"][is_near]]
        return int(np.ceil(cycles.max(initial=0) * game.fps))


class Guide:
    """Estimates of the frames left to the goal, from a route that is known to get there."""

    DETOUR = 1.5  # the cost of a pixel away from the route, against one along it

    def __init__(self, game: Game, players: Array, ledges: Ledges) -> None:
        """`players` are the route's states, from the spawn to the win."""
        self._speed = max(game.physics["run_speed"], game.physics["jump_speed"] / 8, 1e-9)
        stands = players["grounded"].copy()
        stands[-1] = False
        self.stands, self.rows = players[stands], ledges.under(players[stands])
        self._points = np.concatenate([self.stands, players[-1:]])
        self._left = players["frame"][-1] - self._points["frame"]
        self._players, self._ledges = players, ledges

    def among(self, ledges: Ledges) -> "Guide":
        """The same guide, for a copy of its ledges."""
        other = copy.copy(self)
        other._ledges = ledges
        return other

    def nearest(self, row: int, player: Any) -> tuple[int, float]:
        """The index of the route's standing place that this one matches, and its distance."""
        if row == NO_LEDGE:
            return 0, 0.0
        shared = np.flatnonzero(self.rows == row)
        if not len(shared):
            return self._closest(self._points, row, player)
        if not self._ledges.surroundings[row].cycle:
            return int(shared[-1]), 0.0
        index, apart = self._closest(self._points[shared], row, player)
        return int(shared[index]), apart

    def _closest(self, points: Array, row: int, player: Any) -> tuple[int, float]:
        cycle, walk = self._ledges.surroundings[row]
        xs = (player["x"],) * 2 if cycle else (walk["x"][0], walk["x"][-1])
        across = np.maximum(np.maximum(xs[0] - points["x"], points["x"] - xs[1]), 0)
        apart = across + np.abs(points["y"] - player["y"])
        apart = np.where(points["keys"] == self._ledges.table["keys"][row], apart, apart + 1e6)
        index = len(apart) - 1 - int(apart[::-1].argmin())  # of equals, the latest
        return index, float(apart[index] % 1e6)

    def frames_left(self, row: int, player: Any) -> float:
        index, apart = self.nearest(row, player)
        left = self._left[index]
        if apart and row not in self.rows:  # the route may pass nearer in the air, or on a ladder
            index, apart = self._closest(self._players, row, player)
            left = self._players["frame"][-1] - self._players["frame"][index]
        return float(left + self.DETOUR * apart / self._speed)

    def next_landing(self, row: int, player: Any) -> Any:
        """Where the route next stands after leaving the matching place. None if it wins first."""
        index, apart = self.nearest(row, player)
        if (apart or row == NO_LEDGE) and index < len(self.stands) and self.rows[index] != row:
            return self.stands[index]
        leaves = (np.diff(self.stands["frame"]) > 1) | (np.diff(self.rows) != 0)
        later = np.flatnonzero(leaves[index:])
        return self.stands[index + later[0] + 1] if len(later) else None
