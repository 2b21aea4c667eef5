"""How the properties of nodes repeat in time, whether an animation or a script changes them."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.levels.formats.godot import animation, geometry
from platform_env.levels.formats.godot.animation import Clip, Track
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import clock, stored
from platform_env.levels.formats.godot.scripts.state import Event, Slot
from platform_env.levels.formats.godot.scripts.values import Vector, is_known
from platform_env.levels.formats.godot.scripts.world import FRAME_CALLBACKS, World

FOLLOWED = (*geometry.POSE_PROPERTIES, *animation.SWITCHES)
SAMPLES_A_SECOND, MOST_SAMPLES = 60, 1200
INSTANT = 1e-3  # seconds
GLANCE_SECONDS, GLANCE_STEP = 8, 0.25  # in which a script must begin to change something
LONGEST_CLOCK_SECONDS = 600  # of a timer that may end the level before a route does
WATCHED_SECONDS = (4, 8, 16, 32, 64)  # for two whole rounds of a script's motion


class Timeline(NamedTuple):
    period: float  # seconds
    times: Sequence[float]  # in between, its values change steadily
    at: Callable[[float], dict[str, Any]]  # as a scene would store them
    names: frozenset[str]


def _of_clip(scene: LoadedScene, node: Node, clip: Clip, speed: float) -> Timeline:
    tracks, seconds = clip.tracks[node], clip.seconds
    span = seconds * (2 if clip.loop_mode == animation.PING_PONG else 1)
    times = {time for track in tracks for time in track.times if 0 < time < seconds}
    times |= {time - INSTANT for time in times | {seconds}}
    if not all(track.is_linear and "position" in track.name for track in tracks):
        count = min(math.ceil(seconds * SAMPLES_A_SECOND / abs(speed)), MOST_SAMPLES)
        times |= {seconds * step / count for step in range(count)}
    times |= {seconds, *(span - time for time in times if span > seconds)}

    def at(time: float) -> dict[str, Any]:
        time = time * speed % span
        time, values = min(time, span - time) if span > seconds else time, dict[str, Any]()
        for track in tracks:
            numbers = track.at(time, seconds if clip.loop_mode == animation.LOOP else 0.0)
            _put(scene, node, track, numbers, values)
        return values

    keyed = sorted((time if speed > 0 else span - time) / abs(speed) for time in times)
    return Timeline(span / abs(speed), keyed, at, frozenset(at(0.0)))


def _put(
    scene: LoadedScene, node: Node, track: Track, numbers: list[float], values: dict[str, Any]
) -> None:
    name, _, axis = track.name.partition(":")
    if name == "rotation_degrees":
        values["rotation"] = math.radians(numbers[0])
    elif name == "progress_ratio":
        values["progress"] = numbers[0] * geometry.curve_of(node.parent, scene.project).length
    elif name in ("shape", "polygon"):
        values[track.name] = numbers
    elif name in animation.VECTORS:
        rest = (
            scene.place(node)[4:]
            if name == "global_position"
            else node.vector(name, (name == "scale",) * 2)
        )
        x, y = values.get(name, rest)
        values[name] = {"x": [numbers[0], y], "y": [x, numbers[0]]}.get(axis, numbers)
    else:
        values[name] = numbers[0]


class Schedule:
    """What the scene's animations and scripts do to its nodes while the player is elsewhere."""

    def __init__(self, scene: LoadedScene, player: Node | None) -> None:
        self._scene, self._players = scene, set(player.walk()) if player else set()
        self._player = player
        self._timelines: dict[Node, Timeline] = {}
        self._missed = dict.fromkeys(scene.unsettled, "script")
        self._unwatched: dict[Node, tuple[Node, list[Slot]]] = {}  # with the script's node
        self.walkers: dict[Node, float] = {}  # those that move themselves sideways, in px a second
        self.added: dict[Node, list[Node]] = {}  # the things with shapes that its script may add
        self.glances: dict[Node, list[Event]] = {}  # what each node's script may do
        nodes = [node for node in scene.nodes if node not in self._players]
        for node in nodes:
            self._add_animation(node)
        timed = {owner for _, owner in clock.running(scene.world)}
        autoloads = (node for top in scene.world.autoloads.values() for node in top.walk())
        for node in (*nodes, *autoloads):
            if node in timed or any(scene.world.defines(node, name) for name in FRAME_CALLBACKS):
                self._glance_at(node)
        for node in (node for node in nodes if node.type == "AnimationPlayer"):
            for owner, name in dict.fromkeys(animation.called_methods(node, scene.project)):
                self._try_call(owner, name)
        for node in list(self._unwatched):
            if any(name in animation.SWITCHES for _, name in self._unwatched.get(node, (0, []))[1]):
                self.timeline(node)
        for node, timeline in self._timelines.items():
            _switch_on(node, timeline)

    def timeline(self, node: Node) -> Timeline | None:
        """Watching a script takes time, so it waits until it is asked for."""
        if node in self._unwatched:
            driver, slots = self._unwatched[node]
            found = dict(_repeating(self._scene, driver, slots))
            for each in {owner for owner, _ in slots}:
                self._unwatched.pop(each, None)
                if each in found and each not in self._timelines:
                    self._timelines[each] = found[each]
                else:
                    self._missed[each] = "script"
        return self._timelines.get(node)

    def missed(self, node: Node) -> str:
        """ "animation" or "script", if that does something to the node that no timeline has."""
        self.timeline(node)
        return self._missed.get(node, "")

    def _add_animation(self, player: Node) -> None:
        """The one that plays once the scene has started."""
        scene, world = self._scene, self._scene.world
        if not (clips := scene.clips(player)):
            return
        name = world.get(player, "current_animation") or player.text("autoplay")
        looping = [name for name, clip in clips.items() if clip.loop_mode != animation.ONCE]
        scripts = filter(None, map(world.script_of, player.lineage()))
        if not name and len(looping) == 1 and any(script.fault for script in scripts):
            name = looping[0]  # a script that we can't read is taken to start it
        speed = world.get(player, "speed_scale") * world.state.values.get((player, "speed"), 1.0)
        clip = clips.get(name) if isinstance(name, str) else None
        for node, tracks in clip.tracks.items() if clip and speed != 0 else ():
            if clip and any(map(Track.varies, tracks)):
                if (
                    clip.loop_mode == animation.ONCE
                    or node in self._timelines
                    or not is_known(speed)
                ):
                    self._missed[node] = "animation"
                else:
                    self._timelines[node] = _of_clip(scene, node, clip, speed)

    def _glance_at(self, driver: Node) -> None:
        scene = self._scene
        with scene.world.state.trial():
            leave_the_spawn(scene.world, self._player)
            self.glances[driver] = events = glance(scene.world, [driver], {driver})
        wakings = [
            event for event in events if event.kind == "write" and event.name == "monitoring"
        ]
        if all(event.is_sure and event.value[1] is True for event in wakings):  # after a grace
            events = [event for event in events if event.name != "monitoring"]
        writes = [event for event in events if event.kind == "write" and event.is_sure]
        changed = [node for node in scene.changed_by(events) if node not in self._players]
        self._note_additions(driver, changed)
        slots = [(e.owner, e.name) for e in writes if e.name in FOLLOWED and e.owner in changed]
        self._unwatched |= {node: (driver, list(dict.fromkeys(slots))) for node, _ in slots}
        others = scene.changed_by(e for e in events if e.kind != "write" or e.name not in FOLLOWED)
        slides = [driver] * any(event.kind == "slide" for event in events)
        for node in (*(node for node in changed if node not in self._unwatched), *others, *slides):
            self._missed.setdefault(node, "script")
        if slides or (driver, "position") in slots:
            self._add_walker(driver)

    def _try_call(self, owner: Node, method: str) -> None:
        """An animation calls it at times that we don't follow. It may fire something."""
        world = self._scene.world
        with world.state.trial(), world.state.watching() as events, world.trying_all_branches():
            world.call(owner, method)
            world.end_frame()
        self._note_additions(owner, self._scene.changed_by(events))

    def _note_additions(self, owner: Node, changed: list[Node]) -> None:
        if added := [node for node in changed if node not in self._scene.physical]:
            self.added.setdefault(owner, []).extend(added)

    def _add_walker(self, node: Node) -> None:
        world = self._scene.world
        with world.state.trial(), world.state.watching() as events:
            before = world.get(node, "position")
            world.tick([node])
            speeds = [(world.get(node, "position") - before) / world.delta]
        speeds += [event.value for event in events if event.kind == "slide" and event.is_sure]
        if is_known(speed := speeds[-1].x) and speed:
            self.walkers[node] = round(abs(speed), 6)


def leave_the_spawn(world: World, player: Node | None) -> None:
    """By a hair, so that it shows if a script puts the player back."""
    if player:
        world.state.put(player, "position", world.get(player, "position") + Vector(1e-3, 0.0))


def glance(
    world: World, active: Sequence[Node], owners: Collection[Node], seconds: float = GLANCE_SECONDS
) -> list[Event]:
    """A few long frames, down every branch, show what scripts and their owners' timers may do."""
    with world.state.trial(), world.state.watching() as events, world.trying_all_branches():
        clock.keep_only(world, owners)
        for _ in range(round(seconds / GLANCE_STEP)):
            world.tick(active, GLANCE_STEP)
        world.tick((), LONGEST_CLOCK_SECONDS)
    return events


def _switch_on(node: Node, timeline: Timeline) -> None:
    """What comes and goes is read as it is while it is there."""
    for name in timeline.names.intersection(animation.SWITCHES):
        values = [timeline.at(time)[name] for time in (0.0, *timeline.times)]
        node.values = node.values | {name: (min if name == "disabled" else max)(values)}


def _repeating(
    scene: LoadedScene, driver: Node, slots: list[Slot]
) -> Iterator[tuple[Node, Timeline]]:
    """A timeline for each node whose place or switches go round, by watching every frame."""
    world, frames = scene.world, list[list[Any]]()
    nodes = list(dict.fromkeys(node for node, _ in slots))
    with world.state.trial(), world.state.watching() as events:
        clock.keep_only(world, {driver})
        for seconds in WATCHED_SECONDS:
            while len(frames) < seconds / world.delta:
                world.tick([driver])
                frames.append([world.get(*slot) for slot in slots])
                if any(
                    e.kind == "write" and not e.is_sure and e.owner in (driver, *nodes)
                    for e in events
                ):
                    return
                events.clear()
            if not all(is_known(value) for frame in frames for value in frame):
                return
            columns = [[stored.as_stored(f[i]) for f in frames] for i in range(len(slots))]
            # Only a turn that is all there is counts: a saw's spin needn't keep time with its path.
            telling = [c for (_, name), c in zip(slots, columns, strict=True) if name != "rotation"]
            if period := _period(telling or [np.exp(1j * np.array(c)) * 100 for c in columns]):
                break
        else:
            return
    for node in nodes:
        own = {name: c for (owner, name), c in zip(slots, columns, strict=True) if owner is node}
        yield node, _sampled(own, period, world.delta)


def _period(columns: list[Any]) -> int:
    """The frames after which all repeat, to within what a frame changes. 0 if they don't."""
    series = np.column_stack([np.array(column) * 1.0 for column in columns])
    steps = np.abs(np.diff(series, axis=0))
    if not steps.any():
        return 0
    slack = np.quantile(steps, 0.9, axis=0) + 1e-6
    has_left = np.flatnonzero((np.abs(series - series[0]) > 2 * slack).any(axis=1))
    lags = np.arange(has_left[0] if len(has_left) else len(series), len(series) // 2 + 1)
    lags = lags[(np.abs(series[lags] - series[0]) <= slack).all(axis=1)]
    gaps = {int(lag): np.abs(series[lag:] - series[:-lag]) for lag in lags}
    # A jump, such as a path's return to its start, may come a frame sooner in the next round.
    fitting = [lag for lag, gap in gaps.items() if (gap > slack).any(axis=1).mean() < 0.02]
    first = [lag for lag in fitting if lag <= 1.1 * fitting[0] + 2]
    return min(first, key=lambda lag: gaps[lag].mean(), default=0)


def _sampled(columns: dict[str, list[Any]], period: int, delta: float) -> Timeline:
    def at(time: float) -> dict[str, Any]:
        frame = (int(time / delta + 0.01) - 1) % period  # the first sample is after one frame
        return {name: column[frame] for name, column in columns.items()}

    times = [frame * delta for frame in range(period)]
    return Timeline(period * delta, times, at, frozenset(columns))
