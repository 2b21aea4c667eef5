"""The level as the body's top-left corner sees it: upright strips, cut into free rooms."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array, Edges
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.proof.terrain import SLACK


class Room(NamedTuple):
    strip: int
    top: float
    bottom: float


class Rooms:
    def __init__(self, game: Game, walls: Array, floors: Array, budget: Budget) -> None:
        """The corner can't be inside `walls`, and can stand on the tops of `floors`."""
        layout, areas = game.world.levels[0], np.concatenate([walls, floors])
        ends = (-SLACK, layout["width"] - game.body[0] + SLACK)
        self.borders: list[float] = np.unique([*ends, *areas[:, ::2].clip(*ends).flat]).tolist()
        self.strips: list[list[Room]] = []
        self.ledges: list[Edges] = []  # where the player can stand; each has no height
        open_ledges: dict[float, float] = {}  # the left end of each, by its y
        for left, right in pairwise(self.borders):
            budget.spend()
            here = np.flatnonzero((areas[:, 0] <= left) & (areas[:, 2] >= right))
            rooms = self._cut(float(layout["top"]), areas[here[here < len(walls)], 1::2])
            self.strips.append(rooms)
            tops = {
                y
                for y in areas[here[here >= len(walls)], 1].tolist()
                if any(room.top <= y <= room.bottom for room in rooms)
            }
            self.ledges += [(x, y, left, y) for y, x in open_ledges.items() if y not in tops]
            open_ledges = {y: open_ledges.get(y, left) for y in sorted(tops)}
        self.ledges += [(x, y, self.borders[-1], y) for y, x in open_ledges.items()]

    def meeting(self, area: Edges) -> list[Room]:
        left, top, right, bottom = area
        first = max(bisect_left(self.borders, left + SLACK / 4) - 1, 0)
        stop = max(bisect_left(self.borders, right - SLACK / 4), first + 1)
        strips = self.strips[first:stop]
        return [
            room for rooms in strips for room in rooms if room.top <= bottom and top <= room.bottom
        ]

    def free_parts(self, area: Edges) -> list[Edges]:
        left, top, right, bottom = area[0], area[1] + 2 * SLACK, area[2], area[3] - 2 * SLACK
        return [
            (
                max(left, self.borders[room.strip]),
                max(top, room.top),
                min(right, self.borders[room.strip + 1]),
                min(bottom, room.bottom),
            )
            for room in self.meeting((left, top, right, bottom))
        ]

    def _cut(self, ceiling: float, obstacles: Array) -> list[Room]:
        rooms, top = [], ceiling - SLACK
        for start, end in [*sorted(obstacles.tolist()), (np.inf, np.inf)]:
            if top <= start + SLACK:
                rooms.append(Room(len(self.strips), top, start + SLACK))
            top = max(top, end - SLACK)
        return rooms
