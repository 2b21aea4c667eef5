"""A scene as its scripts see it: the nodes' properties, their start, and their frames."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from platform_env.errors import InputError
from platform_env.levels.formats.godot import geometry
from platform_env.levels.formats.godot.parsing.resources import Link, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node, Scenes
from platform_env.levels.formats.godot.scripts import classes, clock, nodes, room, stored, values
from platform_env.levels.formats.godot.scripts.classes import EngineClass
from platform_env.levels.formats.godot.scripts.evaluator import (
    Closure,
    Evaluator,
    Frame,
    Method,
    Signal,
)
from platform_env.levels.formats.godot.scripts.library import Scripts
from platform_env.levels.formats.godot.scripts.state import ABSENT
from platform_env.levels.formats.godot.scripts.tree import Script
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector, attempt

METHODS = nodes.METHODS | clock.METHODS | room.METHODS
TICKS_SETTING, DEFAULT_TICKS = "physics/common/physics_ticks_per_second", 60
FEWEST_TICKS, MOST_TICKS = 10, 240  # that a tuning takes
INPUT_CALLBACKS = ("_input", "_unhandled_key_input", "_unhandled_input")
FRAME_CALLBACKS = {"_physics_process": "physics_process", "_process": "process"}  # and switches
MAX_DEFERRED_ROUNDS = 8


class World(Evaluator):
    def __init__(self, root: Node, scenes: Scenes, scripts: Scripts) -> None:
        super().__init__()
        self.root, self.scenes, self.scripts, self.project = root, scenes, scripts, scenes.project
        self.tree = Resource("SceneTree")
        self.room = room.Room()
        ticks = self.project.settings.number(TICKS_SETTING, DEFAULT_TICKS)
        self.delta = 1 / min(max(ticks, FEWEST_TICKS), MOST_TICKS)
        self.autoloads: dict[str, Node] = {}
        self._script = cache(scripts.of)
        self._rest = cache(lambda node: geometry.posed(node, {}, self.project))
        self._stored = cache(lambda owner, name: stored.value_of(self, owner, name))

    def start(self) -> None:
        """As Godot loads the scene: the autoloads, then the scene, and then what waits a frame."""
        for key, path in self.project.settings.values.items():
            if key.startswith("autoload/") and isinstance(path, str):
                with suppress(InputError):  # it is no part of the level, and stays unknown
                    self._add_autoload(key.removeprefix("autoload/"), path.removeprefix("*"))
        for node in (*self.autoloads.values(), self.root):
            self.make(node)
        for node in (*self.autoloads.values(), self.root):
            self.enter(node)
        self.end_frame()

    def _add_autoload(self, name: str, path: str) -> None:
        link = Link(path, "", self.project.folder)
        is_scene = self.project.require(link, "autoload").suffix == ".tscn"
        node = self.scenes.instance(link) if is_scene else Node("Node", {"script": link})
        node.name, self.autoloads[name] = name, node

    def make(self, made: Resource) -> None:
        """Give a resource, or the nodes of a new tree, their fields and the Inspector's values."""
        for owner in list(made.walk()) if isinstance(made, Node) else [made]:
            if (script := self.script_of(owner)) and (owner, "script") not in self.state.values:
                self.state.put(owner, "script", script)
                self._set_fields(owner, script, are_late=False)
                if self.defines(owner, "_init"):
                    self.call(owner, "_init")
                for name in owner.values:
                    if any(name in each.fields for each in script.lineage()):
                        self.set(owner, name, stored.value_of(self, owner, name))
            for signal, source, target, method, *bound in getattr(owner, "connections", ()):
                assert isinstance(owner, Node)
                callee = Method(owner.find(target), method, tuple(bound))
                nodes.connect(self, owner.find(source), signal, callee)

    def enter(self, top: Node) -> None:
        for node in list(top.walk()):
            if self.defines(node, "_enter_tree"):
                self.call(node, "_enter_tree")
        self._ready(top)

    def _ready(self, node: Node) -> None:
        for child in list(node.children.values()):
            self._ready(child)
        if (node, "is_node_ready") in self.state.values:
            return
        self.state.put(node, "is_node_ready", True)
        if script := self.script_of(node):
            self._set_fields(node, script, are_late=True)
            if self.defines(node, "_ready"):
                self.call(node, "_ready")
        if node.type == "Timer" and self.get(node, "autostart"):
            clock.start(self, node)
        nodes.emit(self, node, "ready")

    def _set_fields(self, owner: Resource, script: Script, *, are_late: bool) -> None:
        for each in reversed(list(script.lineage())):
            for variable in each.fields.values():
                if variable.is_late == are_late and not variable.is_shared:
                    value = self.first_value(variable, Frame(owner, each))
                    self.state.put(owner, variable.name, value)

    def tick(self, active: Sequence[Node], delta: float | None = None) -> None:
        """One frame, for these nodes and their timers alone."""
        delta = delta or self.delta
        for event in self.room.events():
            for name in INPUT_CALLBACKS:
                for node in (node for node in active if self.defines(node, name)):
                    self.call(node, name, event)
        for name, switch in FRAME_CALLBACKS.items():
            for node in active:
                if self.defines(node, name) and self.state.values.get((node, switch), True):
                    self.call(node, name, delta)
        clock.advance(self, delta)
        self.end_frame()

    def end_frame(self) -> None:
        self.room.was_held = self.room.held
        for _ in range(MAX_DEFERRED_ROUNDS):
            if not nodes.emit(self, self.tree, "deferred"):
                break
        for name in ("physics_frame", "process_frame"):
            nodes.emit(self, self.tree, name)

    def scripted(self, tops: Iterable[Node]) -> list[Node]:
        return [node for top in tops for node in top.walk() if self.script_of(node)]

    def place(self, node: Node | None) -> geometry.Transform | None:
        """Its global transform. None if that is unknown."""
        if node is None:
            return geometry.Transform()
        changed = {
            name: self.state.values[node, name]
            for name in geometry.POSE_PROPERTIES
            if (node, name) in self.state.values
        }
        outer = self.place(geometry.carrier(node))
        if outer is None or not all(map(values.is_known, changed.values())):
            return None
        pose = {name: stored.as_stored(value) for name, value in changed.items()}
        if pose.keys() <= {"position"} and node.type != "PathFollow2D":  # as it mostly is
            rest = self._rest(node)
            return outer @ geometry.Transform(*rest[:4], *pose.get("position", rest[4:]))
        return outer @ geometry.posed(node, pose, self.project)

    # What the evaluator asks of the engine

    def script_of(self, owner: Any) -> Script | None:
        return self._script(owner) if isinstance(owner, Resource) else None

    def global_value(self, name: str) -> Any:
        if name in self.autoloads:
            return self.autoloads[name]
        if not name[:1].isupper():
            return ABSENT
        if name in values.CONSTANTS:
            return values.CONSTANTS[name]
        is_unread = f"autoload/{name}" in self.project.settings.values
        return UNKNOWN if is_unread else self.scripts.named(name) or EngineClass(name)

    def engine_get(self, owner: Any, name: str) -> Any:
        if isinstance(owner, EngineClass):
            return values.CONSTANTS.get(f"{owner.name}.{name}", classes.constant(owner, name))
        if not isinstance(owner, Resource):
            return UNKNOWN
        if (found := self.state.values.get((owner, name), ABSENT)) is not ABSENT:
            return found
        if name in nodes.PROPERTIES:
            return attempt(nodes.PROPERTIES[name], self, owner)
        if name in METHODS:
            return Method(owner, name)
        is_signal = name in classes.SIGNALS or (name == "pressed" and isinstance(owner, Node))
        return Signal(owner, name) if is_signal else self._stored(owner, name)

    def engine_set(self, owner: Any, name: str, value: Any) -> None:
        if not isinstance(owner, Resource):
            return
        if name in nodes.SETTERS:
            name, value = (
                nodes.SETTERS[name][0],
                attempt(nodes.SETTERS[name][1], self, owner, value),
            )
        if name in ("position", "velocity", "scale") and not isinstance(value, Vector):
            value = Vector(UNKNOWN, UNKNOWN)
        self.write(owner, name, value, self.engine_get(owner, name))

    def engine_call(self, owner: Any, name: str, arguments: Sequence[Any]) -> Any:
        if isinstance(owner, Signal):
            name = "emit_signal" if name == "emit" else name
            owner, arguments = owner.owner, (owner.name, *arguments)
        if owner is None or not values.is_known(owner):
            return UNKNOWN
        if name in METHODS:
            return attempt(METHODS[name], self, owner, *arguments)
        verb, _, key = name.partition("_")
        if verb == "set" and len(arguments) == 1:
            self.engine_set(owner, key, arguments[0])
        is_getter = verb in ("get", "is") and not arguments
        return self.engine_get(owner, key) if is_getter else UNKNOWN

    def is_instance(self, value: Any, kind: Any) -> Any:
        if not isinstance(value, Resource):
            return False if value is None else UNKNOWN
        if isinstance(kind, Script):
            script = self.script_of(value)
            return script is not None and kind in script.lineage()
        if value.type == room.ANY_EVENT and isinstance(kind, EngineClass):
            return kind.name.endswith(("InputEvent", "Key", "Button"))
        return classes.inherits(value.type, kind.name) if isinstance(kind, EngineClass) else UNKNOWN

    def resume_after(self, awaited: Any, rest: Closure) -> None:
        if not isinstance(awaited, Signal):
            seconds = 0.0 if values.is_known(awaited) else clock.ASSUMED_SECONDS
            awaited = Signal(clock.create_timer(self, rest.frame.owner, seconds), "timeout")
        nodes.connect(self, awaited.owner, awaited.name, rest, nodes.ONE_SHOT)
