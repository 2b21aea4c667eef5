"""A proof that there is no route: even the most generous jumps link no ledge to the goal."""

from collections import defaultdict
from collections.abc import Iterator, Set

import numpy as np

from platform_env.sim.records import Array, Edges
from platform_env.sim.world.kinds import FLOORS, GOAL, HAZARD, are_among
from platform_env.solver.game import Game
from platform_env.solver.proof.envelope import Envelope
from platform_env.solver.proof.rooms import Room, Rooms, corner_areas
from platform_env.solver.search.best_first import Budget


class Bound:
    """Which ledges, moving platforms and goals may be one flight from which. It errs towards yes.

    Enemies and the clock are left out, and a moving box is taken to be all along its path at once.
    """

    def __init__(self, game: Game, budget: Budget) -> None:
        self._game, self._budget, self._envelope = game, budget, Envelope.of(game)
        self.rooms = Rooms(game, _impassable_hazards(game, budget), budget)
        boxes = game.world.boxes
        self._goals = _areas(game, boxes[boxes["kind"] == GOAL])
        platforms = _areas(game, boxes[are_among(boxes["kind"], FLOORS) & (boxes["motion"] >= 0)])
        self._contents: dict[Room, list[Edges]] = defaultdict(list)
        for area in [*self._goals, *platforms, *self.rooms.ledges]:
            budget.check_time()
            for room in self.rooms.meeting(area):
                self._contents[room].append(area)
        self._flights: dict[Edges, set[Edges]] = {}

    def rules_out_the_goal(self) -> bool:
        """True is a proof; False says nothing."""
        x, y = float(self._game.start["x"]), float(self._game.start["y"])
        return bool(self.rooms.meeting((x, y, x, y))) and not self.may_lead_on((x, y, x, y))

    def may_lead_on(
        self, start: Edges, targets: Set[Edges] = frozenset(), avoided: Set[Edges] = frozenset()
    ) -> bool:
        """To a goal or one of `targets`, in any number of flights."""
        if self._envelope is None:
            return True
        waiting, reached = [start], {start, *avoided}
        while waiting:
            self._budget.check_time()
            origin = waiting.pop()
            if origin not in self._flights:
                self._flights[origin] = set(self._within_a_flight(origin, self._envelope))
            new = self._flights[origin] - reached
            if not (new.isdisjoint(self._goals) and new.isdisjoint(targets)):
                return True
            reached |= new
            waiting += new
        return False

    def _within_a_flight(self, origin: Edges, envelope: Envelope) -> Iterator[Edges]:
        borders = self.rooms.borders
        for room in _flown_through(origin, self.rooms, envelope, self._game.level.size[1]):
            for area in self._contents[room]:
                left, right = (
                    max(area[0], borders[room.strip]),
                    min(area[2], borders[room.strip + 1]),
                )
                if _highest(origin, envelope, left, right) <= min(area[3], room.bottom):
                    yield area


def _impassable_hazards(game: Game, budget: Budget) -> Array:
    """A mask of the boxes. The goal is tested first, so a hazard next to it can be crossed."""
    boxes, physics = game.world.boxes, game.physics
    mask = (boxes["kind"] == HAZARD) & (not game.world.levels[0]["has_platforms"])
    speeds = [physics[name] for name in ("run_speed", "air_speed", "wall_jump_push")]
    across = max(speeds) + physics["corner_correction"] + 1 + game.body[0]
    for goal in boxes[boxes["kind"] == GOAL]:
        budget.check_time()
        mask &= (boxes["left"] > goal["right"] + across) | (boxes["right"] < goal["left"] - across)
    return np.asarray(mask)


def _areas(game: Game, boxes: Array) -> set[Edges]:
    return {(a, b, c, d) for a, b, c, d in corner_areas(game, boxes).tolist()}


def _highest(origin: Edges, envelope: Envelope, left: float, right: float) -> float:
    """The least y that a jump from `origin` can have between those two x."""
    return origin[1] - envelope.height_at(max(left - origin[2], origin[0] - right, 0))


def _flown_through(origin: Edges, rooms: Rooms, envelope: Envelope, pit: float) -> Iterator[Room]:
    waiting = rooms.meeting(origin)
    seen = set(waiting)
    while waiting:
        room = waiting.pop()
        yield room
        for strip, border in ((room.strip - 1, room.strip), (room.strip + 1, room.strip + 1)):
            x = rooms.borders[border]
            top, bottom = max(room.top, _highest(origin, envelope, x, x)), min(room.bottom, pit + 1)
            for other in rooms.strips[strip] if 0 <= strip < len(rooms.strips) else ():
                if other not in seen and max(top, other.top) <= min(bottom, other.bottom):
                    seen.add(other)
                    waiting.append(other)
