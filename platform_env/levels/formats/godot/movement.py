"""The track that a collision shape follows, and the times at which it is there."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from platform_env.levels import limits
from platform_env.levels.formats.godot import animation, geometry
from platform_env.levels.formats.godot.geometry import Transform
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.timelines import INSTANT, Schedule, Timeline
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point, Rect, Track

NEAR = 0.05  # px by which a track may cut a corner
SAME_SIZE = 1.0  # px
POSES_COMPARED = 24
FASTEST = 5_000  # px a second; anything faster is a jump back to the start
LONGEST_SECONDS = 3600


class Movement(NamedTuple):
    track: Track = ()
    phase: float = 0.0
    period_seconds: float = 0.0
    active: tuple[Point, ...] = ()
    missed: str = ""  # "animation" or "script", if that also does something that we don't follow
    reach: Rect | None = None  # all that it then covers, where we can tell


def movement_of(
    scene: LoadedScene, schedule: Schedule, node: Node, outline: Sequence[Shape], meets: int
) -> Movement:
    """`node` holds a shape or tiles. `meets` has the collision layers on which it counts."""
    chain = list(_carriers(scene, node))
    missed = next(filter(None, map(schedule.missed, chain)), "")
    timelines = {each: timeline for each in chain if (timeline := schedule.timeline(each))}
    posed = {n: each for n, each in timelines.items() if each.names - set(animation.SWITCHES)}
    movement = _switched(node, timelines, meets)._replace(missed=missed)
    if not (posed and outline):
        return movement
    period = max(timeline.period for timeline in posed.values())
    rounds = {each: period / timeline.period for each, timeline in posed.items()}
    repeated = (
        time + posed[each].period * turn
        for each, count in rounds.items()
        for turn in range(round(count) if count <= 16 else 1)
        for time in posed[each].times
    )
    times = sorted({0.0, *(round(time, 5) for time in repeated if 0 < time < period - 1e-5)})
    places = [_place_at(scene, chain, posed, time) for time in times]
    x, y, width, height = shapes.extent(outline)
    to_local = scene.place(node).inverse()
    centre = to_local.point((x + width / 2, y + height / 2))
    centres = np.array([place.point(centre) for place in places]) - (x + width / 2, y + height / 2)
    step = max(len(times) // POSES_COMPARED, 1)
    extents = [
        shapes.extent([(place @ to_local).shape(shape) for shape in outline])
        for place in places[::step]
    ] + list(_resized(scene, node, posed.get(node)))
    keeps_shape = all(math.dist(each[2:], (width, height)) <= SAME_SIZE for each in extents)
    keeps_shape &= not any("shape" in n or n == "polygon" for t in posed.values() for n in t.names)
    # A spin needn't keep time with the way that it is carried along.
    carrying = (n for n in posed if posed[n].names != {"rotation"})
    keeps_time = all(abs(rounds[each] - round(rounds[each])) < 1e-3 for each in carrying)
    if not (keeps_shape and keeps_time and period <= LONGEST_SECONDS):
        reach = shapes.extent([Shape.rectangle(*each) for each in extents])
        movement = movement._replace(missed=missed or "animation", reach=reach)
    if np.abs(centres).max() < 2 * NEAR or period > LONGEST_SECONDS:
        return movement
    track, phase = _track(np.array(times), centres, period)
    return movement._replace(track=track, phase=phase)


def _carriers(scene: LoadedScene, node: Node) -> Iterator[Node]:
    """The node, and each that its place follows from."""
    seen = set[Node]()
    current: Node | None = node
    while current and current not in seen:
        seen.add(current)
        yield current
        is_synced = current.type == "AnimatableBody2D" and current.flag("sync_to_physics", True)
        # Such a body's collider stays behind when only its parent moves.
        current = scene.remotes.get(current, None if is_synced else geometry.carrier(current))


def _place_at(
    scene: LoadedScene, chain: list[Node], timelines: dict[Node, Timeline], time: float
) -> Transform:
    above = geometry.carrier(chain[-1])
    place = scene.place(above) if above else Transform()
    for node in reversed(chain):
        if node in scene.remotes:  # that gives it its place, and we take no more from it
            place = Transform(*scene.place(node)[:4], *place[4:])
            continue
        pose = timelines[node].at(time) if node in timelines else {}
        place = place @ geometry.posed(node, pose, scene.project)
        place = Transform(*place[:4], *pose.get("global_position", place[4:]))
    return place


def _resized(scene: LoadedScene, holder: Node, timeline: Timeline | None) -> Iterator[Rect]:
    if timeline and "shape:size" in timeline.names:
        for width, height in (timeline.at(time)["shape:size"] for time in timeline.times):
            box = Shape.rectangle(-width / 2, -height / 2, width, height)
            yield shapes.extent([scene.place(holder).shape(box)])


def _switched(holder: Node, timelines: dict[Node, Timeline], meets: int) -> Movement:
    own = (timelines[node] for node in (holder, holder.parent) if node in timelines)
    switch = next((each for each in own if each.names & set(animation.SWITCHES)), None)
    if switch is None:
        return Movement()

    def is_there(time: float) -> bool:
        values = switch.at(time + INSTANT / 10)
        is_area = holder.parent is not None and holder.parent.type == "Area2D"
        bits = int(values.get("collision_mask" if is_area else "collision_layer", meets))
        is_on = values.get("monitoring", True) and values.get("enabled", True)
        return bool(is_on and bits & meets and not values.get("disabled"))

    period = round(switch.period, 4)
    times = sorted({0.0, *(time for time in switch.times if time < switch.period - INSTANT / 2)})
    changes = [(round(next(group), 4), state) for state, group in groupby(times, is_there)]
    ends = [time for time, _ in changes[1:]] + [period]
    spans = tuple((a, b) for (a, state), b in zip(changes, ends, strict=True) if state and a < b)
    return Movement(period_seconds=period, active=spans) if len(changes) > 1 else Movement()


def _track(times: np.ndarray, offsets: np.ndarray, period: float) -> tuple[Track, float]:
    """And its phase. One that jumps begins after its jump, since only a track's end may."""
    points = np.c_[np.append(times, period), np.vstack([offsets, offsets[:1]])]
    gaps = np.diff(points, axis=0)
    speeds = np.hypot(gaps[:, 1], gaps[:, 2]) / gaps[:, 0]
    jump, phase = int(speeds.argmax()), 0.0
    if speeds[jump] > min(FASTEST, 20 * np.median(speeds[speeds > 0]) + 200):
        start = points[jump + 1, 0]
        points = np.vstack([points[jump + 1 : -1], np.add(points[: jump + 1], (period, 0, 0))])
        points[:, 0] -= start
        points[-1, 0], phase = period, float(1 - start / period) % 1
    kept = points[corners(points)].round(5) + 0.0
    limits.TRACK_POINTS.check(len(kept))
    return tuple((time, x, y) for time, x, y in kept.tolist()), round(phase, 6)


def corners(points: np.ndarray) -> list[int]:
    """Ramer, Douglas and Peucker's method, with places compared at the same time."""
    kept, waiting = {0, len(points) - 1}, [(0, len(points) - 1)]
    while waiting:
        first, last = waiting.pop()
        part = points[first : last + 1]
        shares = (part[:, :1] - part[0, 0]) / (part[-1, 0] - part[0, 0])
        errors = np.hypot(*(part[0, 1:] + shares * (part[-1, 1:] - part[0, 1:]) - part[:, 1:]).T)
        if errors.max() > NEAR:
            kept.add(middle := first + int(errors.argmax()))
            waiting += [(first, middle), (middle, last)]
    return sorted(kept)
