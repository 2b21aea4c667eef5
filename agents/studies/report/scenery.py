"""A level as the report draws it: all of it or a section, with its moving things."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from platform_env.agents.studies.measurement import Measurement
from platform_env.levels import Box, Level
from platform_env.levels.model import STEPPED_SLOPE, Point, Rect
from platform_env.levels.ruler import Ruler
from platform_env.sim.records import Edges
from platform_env.sim.world.trajectories import Trajectory, flights, trajectory_of

MARGIN_TILES = 3
REMOVABLE = ("key", "door", "enemy", "pickup")


def of_level(
    level: Level, cells: Sequence[Measurement], also: Iterable[Point] = ()
) -> dict[str, Any]:
    """What `picture` in the page takes. It covers all that the cells draw, and those points."""
    bounds = _bounds(level, [*_places(level, cells), *also])
    boxes = [box for box, edges in _boxes(level) if _overlap(edges, bounds)]
    return {
        "name": level.name,
        "tile": level.tile_size,
        "spawn": level.spawn,
        "bounds": bounds,
        "rulers": _rulers(level.ruler),
        "boxes": boxes,
        "needed": [(name, _pickups_named(level, name)) for name in level.needed_names],
        "ignored": list(_ignored(level, bounds).items()),
    }


def _pickups_named(level: Level, name: str) -> list[int]:
    return [n for n, box in enumerate(level.boxes) if box.kind == "pickup" and box.name == name]


def _ignored(level: Level, bounds: Edges) -> dict[str, list[Rect]]:
    """What is left out of the simulation, kind by kind."""
    rects = defaultdict(list)
    for what, rect in level.ignored:
        if what != STEPPED_SLOPE and _overlap(_edges(rect), bounds):  # that is drawn as its steps
            rects[what].append(rect)
    return rects


def _rulers(ruler: Ruler) -> list[dict[str, float]]:
    """Across and down: where the editor's 0 is, and the size of its unit, in the level's px."""
    if ruler.cells is None:
        return [{"origin": origin, "size": ruler.scale} for origin in ruler.origin]
    return [  # a cell's number stands at its middle
        {"origin": origin + (0.5 - first) * size, "size": size}
        for origin, size, first in zip(*ruler.cells, strict=True)
    ]


def _places(level: Level, cells: Sequence[Measurement]) -> Iterator[Sequence[float]]:
    yield level.spawn
    rects = [box.rect for box in level.boxes if box.kind == "goal"]
    rects += [box.rect for box in level.pickups if level.counts(box)]
    for cell in cells:
        if sights := cell.sights:
            rects += [thing.rect for thing in sights.left_out]
            feet = [*sights.route, *(sights.miss or ()), sights.furthest or level.spawn]
            yield from feet
            yield from ((x, y - sights.body[1]) for x, y in feet)
        for endings in cell.endings.values():
            yield from ((spot.x, spot.y) for spot in (*endings.deaths, *endings.stalls))
    for left, top, right, bottom in map(_edges, rects):
        yield from ((left, top), (right, bottom))


def _bounds(level: Level, places: list[Sequence[float]]) -> Edges:
    """A section ends soon after its last place. A whole level loses only its empty sky."""
    margin, (width, height) = MARGIN_TILES * level.tile_size, level.size
    low, high = np.min(places, axis=0) - margin, np.max(places, axis=0) + margin
    (left, top), (right, bottom) = low.tolist(), high.tolist()
    if level.section is None:
        left, right, bottom = 0, width, height
        rects = [box.rect for box in level.boxes] + [thing.rect for thing in level.ignored]
        top = min([top, *(rect[1] for rect in rects)])
    # A jump may go above the level, and a fall is drawn at its foot.
    return max(left, 0), top, min(right, width), min(bottom, height) + level.tile_size


def _boxes(level: Level) -> Iterator[tuple[dict[str, Any], Edges]]:
    """Each thing, with the edges of all the places where it can be."""
    for index, box in enumerate(level.boxes):
        details: dict[str, Any] = {"slope": box.slope, "launch": box.launch, "name": box.name}
        details |= {"belt": box.surface_speed, "needs": box.needs}
        details |= _of_pickup(level, box) if box.kind == "pickup" else {}
        drawn: dict[str, Any] = {"kind": box.kind, "rect": box.rect}
        drawn |= {key: value for key, value in details.items() if value}
        drawn |= {"index": index} if box.kind in REMOVABLE else {}
        if box.moves:
            trip = trajectory_of(box)
            yield drawn | _motion(trip, trip.arcs, trip.cycle), trip.bounds
        else:
            yield drawn, _edges(box.rect)
    if level.launchers:
        solids = [_edges(box.rect) for box in level.boxes if box.kind == "solid" and not box.moves]
        for launcher in level.launchers:
            flight = flights(launcher, level, np.array(solids).reshape(-1, 4))
            *arcs, (ends_at, *_) = flight.arcs  # the last is the wait for the next shot
            drawn = {"kind": "projectile", "rect": (*arcs[0][1:3], *flight.size)}
            yield drawn | _motion(flight, arcs, ends_at), flight.bounds


def _of_pickup(level: Level, pickup: Box) -> dict[str, Any]:
    """It is named by the move that it gives, since a hundred gems need no names."""
    move = (pickup.gives or "").replace("_", " ") + f" ×{pickup.uses}" * bool(pickup.uses)
    return {"name": move, "kind": "pickup" if level.counts(pickup) else "optional"}


def _motion(trajectory: Trajectory, arcs: Sequence[Any], lasts: float) -> dict[str, Any]:
    own = {"arcs": arcs, "lasts": lasts, "cycle": trajectory.cycle, "delays": trajectory.delays}
    return {"motion": own | {"period": trajectory.period, "switches": trajectory.switches}}


def _edges(rect: Rect) -> Edges:
    x, y, width, height = rect
    return x, y, x + width, y + height


def _overlap(a: Edges, b: Edges) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
