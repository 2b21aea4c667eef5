"""A proof that there is no route: even the most generous jumps link no ledge to the goal."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from platform_env.sim.records import GOAL, HAZARD, ONE_WAY, Array, Edges
from platform_env.solver.envelope import Envelope
from platform_env.solver.game import Game
from platform_env.solver.rooms import Room, Rooms, corner_areas
from platform_env.solver.search import Budget


def impassable_hazards(game: Game) -> Array:
    """A mask of the boxes. The goal is tested first, so a hazard next to it can be crossed."""
    boxes, physics = game.world.boxes, game.physics
    mask = (boxes["kind"] == HAZARD) & (not game.world.levels[0]["has_platforms"])
    speeds = [physics[name] for name in ("run_speed", "air_speed", "wall_jump_push")]
    across = max(speeds) + physics["corner_correction"] + 1 + game.body[0]
    for goal in boxes[boxes["kind"] == GOAL]:
        mask &= (boxes["left"] > goal["right"] + across) | (boxes["right"] < goal["left"] - across)
    return np.asarray(mask)


def goal_is_out_of_reach(game: Game, rooms: Rooms, budget: Budget) -> bool:
    """True is a proof; False says nothing.

    Enemies and the clock are left out, and a moving box is taken to be all along its path at once.
    """
    envelope = Envelope.of(game)
    x, y = float(game.start["x"]), float(game.start["y"])
    if envelope is None or not rooms.meeting((x, y, x, y)):
        return False
    boxes = game.world.boxes
    goals = _areas(game, boxes[boxes["kind"] == GOAL])
    platforms = _areas(game, boxes[(boxes["kind"] <= ONE_WAY) & (boxes["motion"] >= 0)])
    contents: dict[Room, list[Edges]] = defaultdict(list)
    for area in [*goals, *platforms, *rooms.ledges]:
        budget.check_time()
        for room in rooms.meeting(area):
            contents[room].append(area)

    waiting = [(x, y, x, y)]
    reached = set(waiting)
    while waiting:
        budget.check_time()
        origin = waiting.pop()
        for room in _flown_through(origin, rooms, envelope, game.level.size[1]):
            for area in contents[room]:
                left = max(area[0], rooms.borders[room.strip])
                right = min(area[2], rooms.borders[room.strip + 1])
                highest = _highest(origin, envelope, left, right)
                if area not in reached and highest <= min(area[3], room.bottom):
                    if area in goals:
                        return False
                    reached.add(area)
                    waiting.append(area)
    return True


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
