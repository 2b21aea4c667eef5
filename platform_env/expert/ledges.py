"""The level's ledges, found by walking along them, and the places where the player bounces."""

from typing import Any

import numpy as np

from platform_env.expert.cues import is_on
from platform_env.expert.records import BOUNCE, LEDGE, NO_LEDGE, STATIC, Ledge, joined, new_ledge
from platform_env.sim.actions import LEFT, RIGHT
from platform_env.sim.jit.compiling import kernel
from platform_env.sim.player_state import at_rest
from platform_env.sim.records import RUNNING, Array, Array1, Long, Physics, Player, ReadOnly, World
from platform_env.sim.world import tours
from platform_env.sim.world.kinds import DOOR, FLOORS, are_among
from platform_env.solver.game import Game

BEFORE_ALL = -(2**30)  # a frame on which nothing that moves has appeared yet
WALK_FRAMES = 128  # played at a time
MARGIN = 1e-3  # px


class Ledges:
    """A ledge gets its row when a player is first found on it."""

    def __init__(self, game: Game, route: Array) -> None:
        """`route` is the players along a way to the goal. Only its keys and pickups count."""
        self._game, self.keys = game, _keys_used(game, route)
        self._tour = tours.tour_along(game.world, 0, route)
        self._pickups = tours.as_bits(game.world, 0, self._tour)
        self.table = np.zeros(0, LEDGE)
        boxes, (width, height) = game.world.boxes, game.body
        boxes = boxes[(boxes["motion"] >= 0) & are_among(boxes["kind"], FLOORS)]
        self._platforms = platforms = np.repeat(new_ledge(STATIC), len(boxes))
        platforms["motion"] = boxes["motion"]
        # With a pixel to spare, for platforms that move by whole pixels.
        platforms["left"], platforms["top"] = boxes["left"] - width - 1, boxes["top"] - height - 1
        platforms["right"], platforms["bottom"] = boxes["right"], boxes["bottom"] - height

    def under(self, players: Array, *, bounces: bool = True) -> Array:
        """Each player's row, or NO_LEDGE for one that is in the air and not bouncing."""
        players = np.ascontiguousarray(players)
        has_ledge = players["grounded"] | (bounces & (players["bounced_frame"] == players["frame"]))
        stops = self.stops(players)
        found = self._rows(self.table, 0, players, stops, np.full(len(players), NO_LEDGE))
        while (unknown := has_ledge & (found < 0)).any():
            first, index = len(self.table), unknown.argmax()
            self._add(players[index : index + 1], stops[index : index + 1])
            self._rows(self.table, first, players, stops, found)[index] = first
        return found

    def stops(self, players: Array) -> Array:
        """How many of the route's pickups each has taken, up to the first that it lacks."""
        return tours.stops_along(self._game.world, 0, self._tour, players)

    def require_pickups(self, ledges: Array, players: Any) -> None:
        """Make an arrival on each ledge need all of the route's pickups that its player has."""
        if self._tour:
            ledges["pickups"], ledges["needs_pickups"] = players["stomped"] & self._pickups, True

    def bounce_at(self, x: float, y: float, keys: int) -> Array:
        """The ledge of a bounce by a body with its corner there."""
        tile = float(self._game.physics["tile_size"])
        across = tile + self._game.body[0]
        return new_ledge(BOUNCE, (x - across, y - tile, x + across, y + tile), keys & self.keys)

    def _rows(self, table: Array, first: int, players: Array, stops: Array, found: Array) -> Array:
        world, physics = self._game.world, self._game.physics
        _find_ledges(world, physics, table, first, self.keys, players, stops, found)
        return found

    def _add(self, player: Array, stops: Array) -> None:
        keys = int(player["keys"][0]) & self.keys
        self._platforms["keys"], self._platforms["stops"] = keys, stops
        self._platforms["damage"] = player["damage"]
        (platform,) = self._rows(self._platforms, 0, player, stops, np.full(1, NO_LEDGE))
        if not player["grounded"][0]:
            ledge = self.bounce_at(player["x"][0], player["y"][0], keys)
        elif platform != NO_LEDGE:
            ledge = self._platforms[[platform]]
        else:
            walk = walk_along(self._game, player, self.keys)
            xs, ys = walk["x"], walk["y"]
            # The walk's last step may have fallen short of the edge by up to this.
            across = float(self._game.physics["run_speed"]) + MARGIN
            down = across * (ys.min() < ys.max()) + MARGIN
            bounds = (xs.min() - across, ys.min() - down, xs.max() + across, ys.max() + down)
            ledge = new_ledge(STATIC, bounds, keys)
        ledge["stops"], ledge["damage"] = stops, player["damage"]
        self.table = joined(self.table, ledge)


def walk_along(game: Game, player: Array, keys: int = 0) -> Array:
    """Standing places from left to right. It ends at an edge, a wall, a hazard or those keys."""
    left, right = (_walk(game, player, action, keys) for action in (LEFT, RIGHT))
    return np.concatenate([left[::-1], right[1:]])


def _walk(game: Game, player: Array, action: int, keys: int) -> Array:
    start = at_rest(player)
    start["frame"] = start["landed_frame"] = start["jumped_frame"] = BEFORE_ALL
    start["invulnerable_left"] = player["invulnerable_left"]
    parts = [start]
    while True:
        trace = game.play(np.full(WALK_FRAMES, action), parts[-1][-1])
        players = trace.players[1 : None if trace.outcome == RUNNING else -1]
        walks = players["grounded"] & ((players["keys"] ^ start["keys"]) & keys == 0)
        walks &= players["damage"] == start["damage"]
        walks[1:] &= (players["vx"][:-1] != 0) | (players["vx"][1:] != 0)
        parts.append(players[: len(walks) if walks.all() else walks.argmin()])
        if len(parts[-1]) < WALK_FRAMES or parts[-1]["x"][-1] == parts[-2]["x"][-1]:
            return np.concatenate([part[["x", "y"]] for part in parts])


def _keys_used(game: Game, route: Any) -> int:
    """As bits: those of the doors that it passes through, or within a frame's run of."""
    (width, height), run, keys = game.body, game.physics["run_speed"], 0
    for door in game.world.boxes[game.world.boxes["kind"] == DOOR]:
        passes = (route["x"] > door["left"] - width - run) & (route["x"] < door["right"] + run)
        passes &= (route["y"] > door["top"] - height) & (route["y"] < door["bottom"])
        keys |= int(passes.any()) << int(door["number"])
    return keys


@kernel
def _find_ledges(
    world: World,
    physics: Physics,
    ledges: Array1[Ledge],
    first: int,
    keys: int,
    players: ReadOnly[Player],
    stops: Array1[Long],
    found: Array1[Long],
) -> None:
    """Where `found` is negative, put the player's row of `ledges`, looking from `first` on."""
    for index in range(len(players)):
        player = players[index]
        if found[index] < 0 and (player.grounded or player.bounced_frame == player.frame):
            for row in range(first, len(ledges)):
                ledge = ledges[row]
                is_alike = ledge.keys == player.keys & keys and ledge.stops == stops[index]
                if (
                    is_alike
                    and ledge.damage == player.damage
                    and is_on(ledge, player, physics, world, 1)
                ):
                    found[index] = row
                    break
