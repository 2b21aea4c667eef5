"""What AnimationPlayers do to the nodes that collide."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Link, Project, Resource, numbers_of
from platform_env.levels.formats.godot.parsing.scenes import Node

ONCE, LOOP, PING_PONG = 0, 1, 2  # an Animation's loop_mode
NEAREST, LINEAR, CUBIC = 0, 1, 2  # a track's interpolation
VECTORS = ("position", "global_position", "scale", "shape:size")
SWITCHES = ("disabled", "monitoring", "collision_layer", "collision_mask", "enabled")
NUMBERS = ("rotation", "rotation_degrees", "skew", "progress", "progress_ratio")
PROPERTIES = (*VECTORS, *SWITCHES, *NUMBERS, "shape", "polygon")
BEZIER_STEPS = 16


class Track(NamedTuple):
    name: str  # of its property, such as "position" or "position:x"
    times: list[float]
    values: list[list[float]]  # with no numbers, if we don't follow its kind of value
    interpolation: int = LINEAR
    transitions: tuple[float, ...] = ()  # Godot's easing, from each key to the next
    wraps: bool = True  # in a loop, the last key leads on to the first

    @property
    def is_linear(self) -> bool:
        return self.interpolation != CUBIC and all(each == 1 for each in self.transitions)

    def varies(self) -> bool:
        return any(value != self.values[0] or not value for value in self.values[1:])

    def at(self, time: float, loop_seconds: float = 0.0) -> list[float]:
        count, index = len(self.times), bisect_right(self.times, time) - 1
        wraps = loop_seconds and self.wraps
        if not (wraps or 0 <= index < count - 1):
            return self.values[max(index, 0)]

        def key(number: int) -> tuple[float, list[float]]:
            rounds, number = divmod(number, count) if wraps else (0, min(max(number, 0), count - 1))
            return self.times[number] + rounds * loop_seconds, self.values[number]

        (start, first), (end, second) = key(index), key(index + 1)
        if self.interpolation == NEAREST or end <= start:
            return first
        share = _eased((time - start) / (end - start), (self.transitions or [1.0] * count)[index])
        if self.interpolation == CUBIC:
            return _cubic(
                [key(index + step) for step in (-1, 0, 1, 2)], start + share * (end - start)
            )
        return [a + (b - a) * share for a, b in zip(first, second, strict=True)]


class Clip(NamedTuple):
    """One animation of one AnimationPlayer."""

    tracks: dict[Node, list[Track]]
    seconds: float
    loop_mode: int


def clips(player: Node, wanted: set[Node], project: Project) -> dict[str, Clip]:
    """Those of its animations that change any of the `wanted` nodes, by name."""
    found: dict[str, Clip] = {}
    with located(f"node {player.path!r}"):
        root = player.find(player.text("root_node", ".."))
        if root is None or not (root in wanted or wanted.intersection(root.children.values())):
            return found
        for name, animation in _animations(player, project):
            limits.TRACKS.check(len(animation.values) // 6)  # the properties that a track has
            seconds = animation.number("length", 1)
            if (tracks := _tracks(animation, root, wanted)) and seconds > 0:
                found[name] = Clip(tracks, seconds, int(animation.number("loop_mode")))
    return found


def called_methods(player: Node, project: Project) -> Iterator[tuple[Node, str]]:
    """Those that any of its animations calls, each with its node."""
    with located(f"node {player.path!r}"):
        root = player.find(player.text("root_node", ".."))
        for _, animation in _animations(player, project) if root else ():
            kinds = (key for key, kind in animation.values.items() if kind == "method")
            for prefix in (key.removesuffix("type") for key in kinds if key.endswith("/type")):
                node = root and root.find(animation.text(prefix + "path"))
                for key in animation.table(prefix + "keys").items("values") if node else ():
                    if node and isinstance(key, dict) and isinstance(key.get("method"), str):
                        yield node, key["method"]


def _animations(player: Node, project: Project) -> Iterator[tuple[str, Resource]]:
    """One that is saved in binary is passed over: the editor saves those of sprites so."""
    # Godot 4.6 saves one property for each library, and earlier versions one dictionary.
    libraries = player.table("libraries").values | {
        key.removeprefix("libraries/"): value
        for key, value in player.values.items()
        if key.startswith("libraries/")
    }
    for prefix, library in _text_resources(Resource("", libraries), project):
        for name, animation in _text_resources(library.table("_data"), project):
            if name != "RESET":
                yield f"{prefix}/{name}" if prefix else name, animation


def _text_resources(table: Resource, project: Project) -> Iterator[tuple[str, Resource]]:
    for name, value in table.values.items():
        is_binary = isinstance(value, Link) and not value.path.endswith(".tres")
        if not is_binary and (resource := project.resource(table, name)):
            yield name, resource


def _tracks(animation: Resource, root: Node, wanted: set[Node]) -> dict[Node, list[Track]]:
    tracks: dict[Node, list[Track]] = {}
    index = 0
    while f"tracks/{index}/type" in animation.values:
        prefix, index = f"tracks/{index}/", index + 1
        path, _, name = animation.text(prefix + "path").partition(":")
        node, kind = root.find(path), animation.text(prefix + "type")
        is_on = animation.flag(prefix + "enabled", True) and kind in ("value", "bezier")
        if node is None or node not in wanted or not (is_on and name.split(":")[0] in PROPERTIES):
            continue
        keys = animation.table(prefix + "keys")
        times = keys.numbers("times").tolist()
        limits.TRACK_KEYS.check(len(times))
        count = len(keys.numbers("points")) / 5 if kind == "bezier" else len(keys.items("values"))
        if len(times) != count or times != sorted(times):
            raise InputError("an animation's keys are damaged. Save the scene again in Godot.")
        if times and kind == "bezier":
            tracks.setdefault(node, []).append(
                _bezier(name, times, keys.numbers("points").tolist())
            )
        elif times:
            values = [_numbers(name, value) for value in keys.items("values")]
            is_stepped = keys.number("update") == 1 or name in SWITCHES
            interpolation = (NEAREST, LINEAR, CUBIC, LINEAR, CUBIC)[
                0 if is_stepped else int(animation.number(prefix + "interp", 1)) % 5
            ]
            transitions = (*keys.numbers("transitions").tolist(), *[1.0] * len(times))[: len(times)]
            wraps = animation.flag(prefix + "loop_wrap", True)
            track = Track(name, times, values, interpolation, transitions, wraps)
            tracks.setdefault(node, []).append(track)
    return tracks


def _numbers(name: str, value: Any) -> list[float]:
    if name in ("shape", "polygon") or (
        name.startswith("shape:") and name not in VECTORS and not isinstance(value, float)
    ):
        return []
    numbers: list[float] = numbers_of(
        name, [value] if isinstance(value, float | bool) else value
    ).tolist()
    if len(numbers) != (2 if name in VECTORS else 1):
        raise InputError(f"a key of the {name} track has the wrong type. Correct it in Godot.")
    return numbers


def _bezier(name: str, times: list[float], points: list[float]) -> Track:
    """As straight pieces. A key has five numbers: its value, and then its two handles."""
    keys = np.reshape(points, (-1, 5))
    places = np.c_[times, keys[:, 0]]
    t = np.linspace(0, 1, BEZIER_STEPS, endpoint=False)[None, :, None]
    a, d = places[:-1, None], places[1:, None]
    b, c = a + keys[:-1, None, 3:], d + keys[1:, None, 1:3]
    curve = (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d
    line = np.vstack([curve.reshape(-1, 2), places[-1:]])
    return Track(
        name, np.maximum.accumulate(line[:, 0]).tolist(), line[:, 1:].tolist(), wraps=False
    )


def _eased(share: float, curve: float) -> float:
    """Godot's `ease`."""
    if curve > 0:
        return 1 - math.pow(1 - share, 1 / curve) if curve < 1 else math.pow(share, curve)
    if curve == 0:
        return 0.0
    half = math.pow(2 * min(share, 1 - share), -curve) / 2
    return half if share < 0.5 else 1 - half


def _cubic(keys: list[tuple[float, list[float]]], time: float) -> list[float]:
    """Through four keys, by Barry and Goldman's pyramid, as Godot does it."""
    times, points = [key[0] for key in keys], [np.array(key[1]) for key in keys]
    for span in (1, 2, 1):
        first = int(len(points) == 2)  # the last blend is between the middle keys
        ends = [(times[first + i], times[first + i + span]) for i in range(len(points) - 1)]
        shares = [(time - start) / (end - start) if end > start else 0.0 for start, end in ends]
        points = [points[i] + (points[i + 1] - points[i]) * share for i, share in enumerate(shares)]
    return points[0].tolist()  # type: ignore[no-any-return]
