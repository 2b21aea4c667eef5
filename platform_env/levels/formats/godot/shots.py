"""What a script fires at steady times, along a path that doesn't depend on the player."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from platform_env.levels.formats.godot import geometry
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.movement import Movement, corners
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import clock, nodes
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector, is_known
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point

WATCHED_SECONDS = 20  # for three shots
LONGEST_FLIGHT_SECONDS = 10
MOST_IN_FLIGHT = 20
DAMPING = 0.1  # the share of its speed that a RigidBody2D loses in a second, by default


class Shots(NamedTuple):
    shot: Node
    first: float  # seconds, as is the next
    period: float
    places: list[Point]  # of its origin, in each frame of its flight
    outlines: dict[Node, tuple[Shape, ...]]  # of each of its areas, at the start
    stops_at_walls: bool

    def movements(self, delta: float, is_wall: Callable[[Point], bool]) -> Iterator[Movement]:
        """One for each shot that is in flight at once."""
        hits = (n for n, place in enumerate(self.places) if n > 1 and is_wall(place))
        places = self.places[: next(hits, None) if self.stops_at_walls else None]
        seconds = (len(places) - 1) * delta
        count = math.floor(seconds / self.period) + 1
        cycle = round(count * self.period, 5)
        points = np.c_[np.arange(len(places)) * delta, np.subtract(places, places[0])]
        kept = [tuple(point) for point in points[corners(points)].round(5).tolist()]
        for start in ((self.first + n * self.period) % cycle for n in range(count)):
            spans = ((0.0, start + seconds - cycle), (start, min(start + seconds, cycle)))
            active = tuple((round(a, 5), round(b, 5)) for a, b in spans if b > a + 1e-4)
            yield Movement((*kept, (cycle, *kept[-1][1:])), -start / cycle % 1, cycle, active)


def shots_of(
    scene: LoadedScene, gun: Node, player: Node, glance: Sequence[Event], ground_layers: int
) -> Shots | None:
    """None unless these are all that the gun's script may add."""
    world, fired = scene.world, list[tuple[int, Shots | None]]()
    with world.state.trial():
        clock.keep_only(world, {gun})
        world.state.put(player, "position", Vector(UNKNOWN, UNKNOWN))
        for frame in range(1, round(WATCHED_SECONDS / world.delta)):
            with world.state.watching() as events:
                world.tick([gun])
            for event in _additions(scene, events):
                flight = _flight(scene, event.value, ground_layers) if event.is_sure else None
                fired.append((frame, flight))
                clock.keep_only(world, {gun})
            if len(fired) > 2 or not all(flight for _, flight in fired):
                break
    flights = [flight for _, flight in fired if flight]
    gaps = [later - frame for (frame, _), (later, _) in pairwise(fired)]
    is_all = all(g in world.met for event in _additions(scene, glance) for g in event.guards)
    if not (len(flights) == len(fired) == 3 and is_all and min(gaps) >= max(max(gaps) - 1, 1)):
        return None
    first, period = flights[0], sum(gaps) / len(gaps) * world.delta
    is_same = all(flight.places == first.places for flight in flights)
    if not is_same or len(first.places) * world.delta > MOST_IN_FLIGHT * period:
        return None
    return first._replace(first=fired[0][0] * world.delta, period=period)


def _additions(scene: LoadedScene, events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event.kind == "added" and scene.changed_by([event])]


def _flight(scene: LoadedScene, shot: Node, ground_layers: int) -> Shots | None:
    """None for one that bounces, or whose way is unknown."""
    world, active = scene.world, scene.world.scripted([shot])
    areas = [node for node in shot.walk() if node.type == "Area2D"]
    is_rigid, places = shot.type == "RigidBody2D", list[Point]()
    if shot.type.endswith("Body2D") and int(shot.number("collision_mask", 1)) & ground_layers:
        return None
    placed = {holder: world.place(holder) for area in areas for holder in scene.holders(area)}
    if not (placed and all(placed.values())):
        return None
    with world.state.trial(), world.state.watching() as events:
        clock.keep_only(world, set(shot.walk()))
        while len(places) < LONGEST_FLIGHT_SECONDS / world.delta and not _is_freed(shot, events):
            if not is_known(place := world.get(shot, "global_position")):
                return None
            places.append((round(place.x, 3), round(place.y, 3)))
            world.tick(active)
            if is_rigid:
                _fall(scene, shot)
    if len(set(places)) < 2 or any(e.kind in ("slide", "added") for e in events):
        return None
    outlines = {
        area: tuple(
            outline
            for holder, place in placed.items()
            if place and holder.parent is area
            for outline in geometry.outlines(holder, place, scene.project)
            if isinstance(outline, Shape)
        )
        for area in areas
    }
    with world.state.trial(), world.state.watching() as events:
        for area in (a for a in areas if int(a.number("collision_mask", 1)) & ground_layers):
            nodes.emit(world, area, "body_entered", world.room.ground)
        world.end_frame()
    return Shots(shot, 0.0, 0.0, places, outlines, _is_freed(shot, events))


def _is_freed(shot: Node, events: Sequence[Event]) -> bool:
    return any(e.kind == "freed" and e.owner is shot and e.is_sure for e in reversed(events[-32:]))


def _fall(scene: LoadedScene, body: Node) -> None:
    world = scene.world
    pull = world.call(body, "get_gravity") * world.get(body, "gravity_scale")
    kept = max(1 - (DAMPING + body.number("linear_damp")) * world.delta, 0.0)
    speed = world.get(body, "linear_velocity") * kept + pull * world.delta
    world.state.put(body, "linear_velocity", speed)
    world.state.put(body, "position", world.get(body, "position") + speed * world.delta)
