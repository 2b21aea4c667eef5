"""A level and a tuning, in the form that the compiled search takes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import KINDS
from platform_env.sim.actions import useful_actions
from platform_env.sim.batch import Batch
from platform_env.sim.records import PLAYER, WON, Array, World
from platform_env.sim.weakest_jump import weakest_jump
from platform_env.sim.world import tours
from platform_env.sim.world.distance_field import NO_ROUTE, fill_distance_fields
from platform_env.sim.world.field_jump import keep_to_jump
from platform_env.sim.world.kinds import FLOORS, are_among
from platform_env.solver.search import kernels
from platform_env.tuning import Tuning

INSIDE = 0.01  # px within a box, so that a point on its edge is named by the box's own cell
_SIDES = ("left", "top", "right", "bottom")


class Trace(NamedTuple):
    players: Array  # PLAYER: the start, and after each frame played
    outcome: int

    @property
    def won(self) -> bool:
        return self.outcome == WON


class Game:
    def __init__(self, level: Level, tuning: Tuning | None, aim: str = "goal") -> None:
        """`aim` is what sentences call the goal."""
        batch = Batch.of(level, tuning, reward="shaped")  # whose flood fill guides the search
        self._batch, self.level, self.tuning = batch, level, batch.tuning(0)
        self.world, self.physics = batch.world, batch.physics[0].copy()
        self.start = batch.players[0].copy()
        self.frame_limit = int(batch.frame_limits[0])
        self.fps = int(self.physics["fps"])
        self.body = float(self.physics["width"]), float(self.physics["height"])
        self.actions = useful_actions(level, self.tuning)
        self.boxes_per_frame = _most_boxes_visited(self.world)
        self.aim = aim
        idle = [index for index, each in enumerate(level.pickups) if not level.counts(each)]
        self.idle_pickups = tours.as_bits(self.world, 0, idle)  # those that change nothing
        if level.needed_names:  # the order of a tour depends on where there is a way back
            keep_to_jump(self.world, 0, weakest_jump(level, [self.tuning], batch.settings))

    @property
    def tour(self) -> list[int]:
        """The order in which searches go for the pickups, as indices of `level.pickups`."""
        return tours.tour_of(self.world, 0)

    @tour.setter
    def tour(self, pickups: list[int]) -> None:
        if pickups != self.tour:
            tours.set_tour(self.world, 0, pickups)
            fill_distance_fields(self.world, np.zeros(1, np.int64), NO_ROUTE)

    def follow(self, route: Array) -> None:
        """Take the tour of a winning route's players."""
        self.tour = tours.tour_along(self.world, 0, route)

    def stops_made(self, players: Any) -> Array:
        return tours.stops_along(self.world, 0, self.tour, players)

    def play(self, actions: Sequence[int] | Array, start: np.void | None = None) -> Trace:
        """One action a frame, until they or the life end."""
        players = np.empty(len(actions) + 1, PLAYER)
        players[0] = self.start if start is None else start
        frames, outcome = kernels.play(
            self.world, self.physics, players, np.array(actions, np.int8)
        )
        return Trace(players[: frames + 1], outcome)

    def feet(self, x: float, y: float) -> tuple[float, float]:
        """The point under the middle of the feet, for a body with its corner at x, y."""
        return round(float(x) + self.body[0] / 2, 6), round(float(y) + self.body[1], 6)

    def floor_name(self, feet: tuple[float, float]) -> str:
        """The name of a standing place. At a brink the feet are over air, but not the tile."""
        boxes, physics, (x, y) = self.world.boxes, self.physics, feet
        if self.level.ruler.cells is not None:
            reach = self.body[0] / 2 + (physics["coyote_frames"] + 1) * physics["run_speed"]
            is_level = (boxes["top"] <= y + INSIDE) & (y < boxes["top"] + self.level.tile_size / 2)
            floors = boxes[is_level & are_among(boxes["kind"], FLOORS) & (boxes["motion"] < 0)]
            nearest = np.clip(x, floors["left"], floors["right"] - INSIDE)
            if (abs(nearest - x) <= reach).any():
                x = float(nearest[abs(nearest - x).argmin()])
        return self.level.place_name((x, y))

    def platform_under(self, player: Any) -> tuple[int, float, float]:
        """The row of World.motions that carries a standing player, and its corner; or -1, 0, 0."""
        if self.world.levels[0]["has_platforms"]:
            self._batch.place(self._batch.everyone, player)
            x, feet = player["x"], player["y"] + self.body[1]
            for thing in self._batch.scene(0).things:
                left, top, width, _ = thing.rect
                bears = thing.is_there and are_among(KINDS.index(thing.kind), FLOORS)
                is_level = math.isclose(top, feet, abs_tol=1e-6)
                if bears and is_level and left - self.body[0] < x < left + width:
                    return thing.motion, left, top
        return -1, 0.0, 0.0

    def meets_moving_things(self, players: Array) -> bool:
        """Whether any of these touches the path of one."""
        (width, height), boxes = self.body, self.world.boxes
        x, y = players["x"].copy(), players["y"].copy()
        return any(
            ((left - width <= x) & (x <= right) & (top - height - 1 <= y) & (y <= bottom)).any()
            for left, top, right, bottom in boxes[boxes["motion"] >= 0][list(_SIDES)].tolist()
        )

    def distance_to_goal(self, x: Array, y: Array) -> Array:
        """Pixels to the goal, round walls, for bodies with their corners there; inf if shut in."""
        layout = self.world.levels[0]
        side, columns, rows = (
            layout["field_cell_size"],
            layout["field_columns"],
            layout["field_rows"],
        )
        column = np.clip((x + self.body[0] / 2) // side, 0, columns - 1).astype(int)
        row = np.clip((y + self.body[1] / 2) // side + 1, 0, rows - 1).astype(int)
        after_tour = self.world.distance_field.reshape(1 + layout["field_stops"], -1)[
            layout["stops"]
        ]
        cells = after_tour[row * columns + column]
        return np.where(cells < 0, np.inf, cells * side)


def _most_boxes_visited(world: World) -> int:
    """By one frame of physics: those in the fullest of the index's fine cells."""
    fine_cells = int(world.levels[0]["columns"]) * int(world.levels[0]["rows"])
    return int(np.diff(world.cells[: fine_cells + 1]).max())
