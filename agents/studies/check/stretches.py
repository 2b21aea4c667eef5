"""Parts of a level, each made a level of its own so that it can be played alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from platform_env.agents.studies.check import rects
from platform_env.levels import Box, Level
from platform_env.levels.model import MAX_USES, Point, Rect
from platform_env.sim.records import Array
from platform_env.sim.rules.pickups import uses_by_move
from platform_env.sim.world.tours import have_taken
from platform_env.solver.game import Game
from platform_env.tuning import Tuning

ON_ROUTE_TILES = 6  # a checkpoint farther than this from the route is on a side path
TAKEN = "taken"  # the name of the pickups that a stretch's goal needs


class Stretch(NamedTuple):
    level: Level
    start: Point | None  # a checkpoint; None for the spawn
    end: Point | None  # likewise; None for the goal


class Course:
    """Where a route goes. Its legs each run from leaving firm ground to landing on it again."""

    def __init__(self, level: Level, tuning: Tuning, actions: Sequence[int]) -> None:
        self.level, self._game = level, Game(level, tuning)
        self.body = self._game.body
        self._players = players = self._game.play(actions).players
        self.feet: Array = np.column_stack([players["x"], players["y"]]) + np.multiply(
            self.body, (0.5, 1)
        )
        is_firm = players["grounded"].copy()
        for frame in np.flatnonzero(is_firm):
            is_firm[frame] = self._game.platform_under(players[frame])[0] < 0
        is_firm[[0, -1]] = True
        frames = np.flatnonzero(is_firm).tolist()
        self.legs = [range(a, b + 1) for a, b in pairwise(frames) if b - a > 1]

    def leg_at(self, frame: int) -> int:
        return next((n for n, leg in enumerate(self.legs) if frame < leg[-1]), len(self.legs) - 1)

    def stretch(self, level: Level, first: int, last: int) -> Level:
        """Some legs of `level`, which may be an edited one, from the landing before the first."""
        if last < len(self.legs) - 1:
            frame = self.legs[last][-1]
            level = self._ending_at(
                level, above(tuple(self.feet[frame].tolist()), self.body), frame
            )
        if first > 0:
            frame = self.legs[first - 1][-1]
            level = self._starting_at(level, tuple(self.feet[frame].tolist()), frame)
        return level

    def between_checkpoints(self) -> list[Stretch]:
        """Each has one life, and starts as a life does after a death. None if there is only one."""
        game = self._game
        passed: list[tuple[float, Rect]] = []
        for box in self.level.boxes:
            if box.kind == "checkpoint" and len(self.feet) > 1:
                distances = rects.distances(box.rect, self.feet)
                if distances.min() <= ON_ROUTE_TILES * self.level.tile_size:
                    passed.append((int(distances.argmin()), box.rect))
            elif box.kind == "checkpoint":  # with no route, the farthest from the goal is first
                x, y = np.subtract(rects.centre(box.rect), np.divide(self.body, 2))
                passed.append((-float(game.distance_to_goal(x, y)), box.rect))
        stretches = []
        for start, end in pairwise([None, *sorted(passed), None] if passed else []):
            level = replace(self.level, lives=1)
            if end:
                level = self._ending_at(level, end[1], int(max(end[0], 0)))
            if start:
                level = self._starting_at(level, _foot(start[1]), int(max(start[0], 0)))
            stretches.append(Stretch(level, start and _foot(start[1]), end and _foot(end[1])))
        return stretches

    def _ending_at(self, level: Level, goal: Rect, frame: int) -> Level:
        """The goal needs those of the pickups that count which the route has on that frame."""
        taken = {box.rect for box in self._pickups_at(frame) if self.level.counts(box)}
        boxes = (
            box._replace(name=TAKEN * (box.rect in taken)) if box.kind == "pickup" else box
            for box in with_goals(level, []).boxes
        )
        last = Box("goal", goal, needs=TAKEN * bool(taken))
        return replace(level, boxes=(*boxes, last), collect="")

    def _starting_at(self, level: Level, place: Point, frame: int) -> Level:
        """With what the route has on that frame."""
        player, (x, y) = self._players[frame], np.clip(place, 0, level.size).tolist()
        keys = {name for bit, name in enumerate(level.key_names) if player["keys"] >> bit & 1}
        taken = {box.rect: box.gives for box in self._pickups_at(frame)}
        boxes = [
            box
            for box in level.boxes
            if not (box.kind in ("key", "door") and box.name in keys)
            if not (box.kind == "pickup" and box.rect in taken)
        ]
        names = {box.name for box in boxes if box.kind == "pickup"}
        boxes = [box if box.needs in names else box._replace(needs="") for box in boxes]
        for move, uses in uses_by_move(int(player["move_uses"])).items():
            if move in taken.values():  # at the feet; or in the pit, to keep a spent move locked
                rect = (x - 1, y - 2 if uses else 2 * level.size[1], 2.0, 2.0)
                count = 0 if uses == math.inf else min(int(uses), MAX_USES)
                boxes.append(Box("pickup", rect, gives=move, uses=count))
        return replace(level, spawn=(x, y), boxes=tuple(boxes))

    def _pickups_at(self, frame: int) -> Iterator[Box]:
        return compress(self.level.pickups, have_taken(self._game.world, 0, self._players[frame]))


def above(place: Point, body: Point) -> Rect:
    """A goal at the height of the head, which only a body that is up on that floor can touch."""
    return place[0] - body[0] / 2, place[1] - body[1], body[0], body[1] / 100


def with_goals(level: Level, goals: list[Rect]) -> Level:
    return level.with_goals(Box("goal", rect) for rect in goals)


def _foot(rect: Rect) -> Point:
    return rect[0] + rect[2] / 2, rect[1] + rect[3]
