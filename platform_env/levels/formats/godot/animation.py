"""What AnimationPlayers move, as the paths that our moving boxes travel there and back."""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Project, Resource, numbers_of
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.model import Point

ONCE, LOOP, PING_PONG = 0, 1, 2  # an Animation's loop_mode
PLACE_PROPERTIES = ("position", "global_position", "progress", "progress_ratio")
SHAPE_PROPERTIES = ("rotation", "rotation_degrees", "scale", "skew", "disabled", "monitoring")
INSTANT = 0.02  # seconds; a key that is left this soon is only where the editor parked the node
NEAR = 0.01  # px
CURVE_STEPS = 8  # straight pieces for each curved piece of a Path2D
SPEEDS = (0.01, 10_000)  # px per second, as a level file takes

Timed = list[tuple[float, Point]]  # seconds, and the place then


class Track(NamedTuple):
    property: str  # such as "position" or "position:x"
    times: list[float]
    values: list[list[float]]
    is_linear: bool

    def varies(self) -> bool:
        return any(value != self.values[0] for value in self.values)


class Clip(NamedTuple):
    """What one animation does to one node."""

    tracks: list[Track]
    seconds: float
    loop_mode: int
    speed_scale: float
    autoplays: bool

    def changes(self, properties: tuple[str, ...]) -> list[Track]:
        return [track for track in self.tracks if track.property.partition(":")[0] in properties]


class Motion(NamedTuple):
    start: Point
    path: tuple[Point, ...]  # offsets from the start
    speed: float
    phase: float
    is_exact: bool  # otherwise only the places and the time for a round are the animation's


def clips(nodes: list[Node], wanted: set[Node], project: Project) -> dict[Node, Clip]:
    """For each of the `wanted` nodes that an animation changes, the one that plays by itself.

    Where none does, a script is taken to start the node's only looping animation.
    """
    found: dict[Node, list[Clip]] = {}
    count = 0
    for player in nodes:
        if player.type != "AnimationPlayer" or not player.flag("active", True):
            continue
        with located(f"node {player.path!r}"):
            root = player.find(player.text("root_node", ".."))
            if root is None or not (root in wanted or wanted.intersection(root.children.values())):
                continue
            for name, animation in _animations(player, project):
                count += len(animation.values) // 6  # the properties that a track has
                limits.TRACKS.check(count)
                timing = (animation.number("length", 1), int(animation.number("loop_mode")))
                playing = (abs(player.number("speed_scale", 1)), name == player.text("autoplay"))
                for node, tracks in _tracks(animation, root, wanted).items():
                    if any(map(Track.varies, tracks)):
                        found.setdefault(node, []).append(Clip(tracks, *timing, *playing))
    chosen = {}
    for node, candidates in found.items():
        looping = [clip for clip in candidates if clip.loop_mode != ONCE]
        automatic = [clip for clip in candidates if clip.autoplays]
        if automatic or len(looping) == 1:
            chosen[node] = (automatic or looping)[0]
    return {node: clip for node, clip in chosen.items() if clip.speed_scale and clip.seconds > 0}


def _animations(player: Node, project: Project) -> Iterator[tuple[str, Resource]]:
    # Godot 4.6 saves one property for each library, and earlier versions one dictionary.
    libraries = player.table("libraries").values | {
        key.removeprefix("libraries/"): value
        for key, value in player.values.items()
        if key.startswith("libraries/")
    }
    for prefix in libraries:
        library = project.resource(Resource("", libraries), prefix)
        animations = library.table("_data") if library else Resource("")
        for name in animations.values:
            if name != "RESET" and (animation := project.resource(animations, name)):
                yield f"{prefix}/{name}" if prefix else name, animation


def _tracks(animation: Resource, root: Node, wanted: set[Node]) -> dict[Node, list[Track]]:
    tracks: dict[Node, list[Track]] = {}
    index = 0
    while f"tracks/{index}/type" in animation.values:
        prefix, index = f"tracks/{index}/", index + 1
        path, _, name = animation.text(prefix + "path").partition(":")
        node, kind = root.find(path), animation.text(prefix + "type")
        matters = name.partition(":")[0] in PLACE_PROPERTIES + SHAPE_PROPERTIES
        is_on = animation.flag(prefix + "enabled", True) and kind in ("value", "bezier")
        if node is None or node not in wanted or not (matters and is_on):
            continue
        keys = animation.table(prefix + "keys")
        times = keys.numbers("times").tolist()
        limits.TRACK_KEYS.check(len(times))
        if kind == "bezier":  # five numbers a key: the value, then its two handles
            values = [[value] for value in keys.numbers("points")[::5].tolist()]
        else:
            values = [_numbers(name, value) for value in keys.items("values")]
        if len(times) != len(values) or times != sorted(times):
            raise InputError("an animation's keys are damaged. Save the scene again in Godot.")
        is_linear = kind == "value" and animation.number(prefix + "interp", 1) == 1
        is_linear &= keys.number("update") != 1 and bool((keys.numbers("transitions") == 1).all())
        if times:
            tracks.setdefault(node, []).append(Track(name, times, values, is_linear))
    return tracks


def _numbers(name: str, value: Any) -> list[float]:
    numbers: list[float] = numbers_of(
        name, [value] if isinstance(value, float | bool) else value
    ).tolist()
    if len(numbers) != (2 if name in ("position", "global_position", "scale") else 1):
        raise InputError(f"a key of the {name} track has the wrong type. Correct it in Godot.")
    return numbers


def places(clip: Clip, rest: Point, curve: list[Point]) -> Timed:
    """Where the node is at each key. `curve` is the Path2D that it follows, if any."""
    tracks = clip.changes(PLACE_PROPERTIES)
    keyed = {time for track in tracks for time in track.times if 0 < time < clip.seconds}
    times = sorted({0.0, *keyed, clip.seconds})
    if tracks[0].property.startswith("progress"):
        return _along(curve or [rest], tracks[0], times, clip)
    timed = []
    for time in times:
        place = list(rest)
        for track in tracks:
            axes = {"x": slice(0, 1), "y": slice(1, 2)}.get(track.property[-1], slice(0, 2))
            place[axes] = _value_at(track, time, clip)
        timed.append((time, (place[0], place[-1])))
    return timed


def _value_at(track: Track, time: float, clip: Clip) -> list[float]:
    times, values = track.times, track.values
    if clip.loop_mode == LOOP and not times[0] <= time <= times[-1]:
        # From the last key, it goes on to the first.
        times, values = [times[-1], times[0] + clip.seconds], [values[-1], values[0]]
        time += clip.seconds * (time < track.times[0])
    return _interpolated(times, values, time)


def _interpolated(marks: list[float], values: list[Any], mark: float) -> list[float]:
    return [float(np.interp(mark, marks, axis)) for axis in zip(*values, strict=True)]


def _along(curve: list[Point], track: Track, times: list[float], clip: Clip) -> Timed:
    marks = [0.0, *accumulate(math.dist(*piece) for piece in pairwise(curve))]
    unit = marks[-1] if track.property == "progress_ratio" else 1.0
    keys = [(time, _value_at(track, time, clip)[0] * unit) for time in times]
    limits.PATH_POINTS.check(len(keys) * len(marks) // limits.PATH_POINTS.most)
    stops = keys[:1]
    for (start, before), (end, after) in pairwise(keys):
        passed = [mark for mark in marks if min(before, after) < mark < max(before, after)]
        rate = (end - start) / (after - before) if passed else 0.0
        stops += [*sorted((start + (mark - before) * rate, mark) for mark in passed), (end, after)]
    found = ((time, _interpolated(marks, curve, mark)) for time, mark in stops)
    return [(time, (x, y)) for time, (x, y) in found]


def curve_of(path: Node | None, project: Project) -> list[Point]:
    """A Path2D's curve, as a line of straight pieces."""
    curve = project.resource(path, "curve") if path and path.type == "Path2D" else None
    stored = [complex(*point) for point in curve.table("_data").points("points")] if curve else []
    limits.PATH_POINTS.check(len(stored) // 3)
    knots = list(zip(stored[::3], stored[1::3], stored[2::3], strict=False))  # in, out, place
    line = [place for _, _, place in knots[:1]]
    for (_, out, start), (into, _, end) in pairwise(knots):
        steps = CURVE_STEPS if out or into else 1
        for share in (step / steps for step in range(1, steps + 1)):
            left = 1 - share
            inner = 3 * left * share * (left * (start + out) + share * (end + into))
            line.append(left**3 * start + inner + share**3 * end)
    return [(point.real, point.imag) for point in line]


def there_and_back(timed: Timed, clip: Clip) -> Motion | None:
    """The nearest trip at a steady speed. None if the node stays where it is."""
    if len(timed) > 2 and timed[1][0] < INSTANT:
        timed = [(0.0, timed[1][1]), *timed[2:]]
    if clip.loop_mode == PING_PONG:
        timed = timed + [(2 * clip.seconds - time, place) for time, place in timed[-2::-1]]
    stops = [place for _, place in timed]
    seconds, length = timed[-1][0], sum(math.dist(*piece) for piece in pairwise(stops))
    if length < 10 * NEAR:
        return None
    is_steady = all(track.is_linear for track in clip.changes(PLACE_PROPERTIES)) and all(
        abs(math.dist(a, b) - (end - start) * length / seconds) < 0.5
        for (start, a), (end, b) in pairwise(timed)
    )
    speed = length / seconds * clip.speed_scale
    if speed < SPEEDS[0]:
        return None
    if not speed <= SPEEDS[1]:
        raise InputError(f"it moves at over {SPEEDS[1]:,} px a second, the limit.")
    turns = _turns(stops)
    limits.PATH_POINTS.check(len(turns) // 2)
    retraced = _retraced(turns) if math.dist(stops[0], stops[-1]) < NEAR else None
    (x, y), *rest = way = retraced[0] if retraced else turns
    limits.PATH_POINTS.check(len(rest))
    path = tuple((stop_x - x, stop_y - y) for stop_x, stop_y in rest)
    phase = retraced[1] / length % 1 if retraced else 0.0
    return Motion(way[0], path, speed, phase, is_steady and retraced is not None)


def _turns(stops: list[Point]) -> list[Point]:
    """The first stop, those at which the way changes direction, and the last."""
    turns = stops[:1]
    for stop in stops[1:]:
        if len(turns) > 1 and _is_on_the_way(turns[-2], turns[-1], stop):
            turns[-1] = stop
        elif math.dist(turns[-1], stop) > NEAR / 10:
            turns.append(stop)
    return turns


def _is_on_the_way(before: Point, middle: Point, after: Point) -> bool:
    return math.dist(before, middle) + math.dist(middle, after) - math.dist(before, after) < 1e-6


def _retraced(turns: list[Point]) -> tuple[list[Point], float] | None:
    """For a round that comes back the way it went: that way, and how far in the round begins."""
    ring = turns[:-1]
    starts_midway = len(ring) > 2 and _is_on_the_way(ring[-1], ring[0], ring[1])
    ring = ring[starts_midway:]
    for first in range(len(ring) if len(ring) % 2 == 0 else 0):
        trip = ring[first:] + ring[: first + 1]
        if all(math.dist(a, b) < NEAR for a, b in zip(trip, reversed(trip), strict=True)):
            to_start = turns[first + starts_midway :]
            return trip[: len(ring) // 2 + 1], sum(math.dist(*leg) for leg in pairwise(to_start))
    return None
