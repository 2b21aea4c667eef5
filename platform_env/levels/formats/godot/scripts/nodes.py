"""The engine's methods for nodes, signals and the scene tree."""

import math
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from platform_env.levels.formats.godot import geometry
from platform_env.levels.formats.godot.parsing.resources import Link, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import stored
from platform_env.levels.formats.godot.scripts.classes import SETTINGS, EngineClass, inherits
from platform_env.levels.formats.godot.scripts.evaluator import Closure, Method, Signal
from platform_env.levels.formats.godot.scripts.state import ABSENT
from platform_env.levels.formats.godot.scripts.tree import Script
from platform_env.levels.formats.godot.scripts.values import LIKELY, UNKNOWN, Vector, is_known

if TYPE_CHECKING:
    from platform_env.levels.formats.godot.scripts.world import World

ONE_SHOT = EngineClass("CONNECT_ONE_SHOT")
OTHER_PLATFORMS = ("mobile", "android", "ios", "web", "web_android", "web_ios")
TILE_EDITS = ("set_cell", "erase_cell", "set_cells_terrain_connect", "set_pattern")


def connect(world: "World", owner: Any, signal: str, callee: Any, flags: Any = None) -> None:
    if isinstance(callee, Method | Closure):
        world.state.put(owner, f"{signal}>", (*listeners(world, owner, signal), (callee, flags)))


def listeners(world: "World", owner: Any, signal: str) -> tuple[tuple[Any, Any], ...]:
    return world.state.values.get((owner, f"{signal}>"), ())  # type: ignore[no-any-return]


def emit(world: "World", owner: Any, signal: str, *arguments: Any) -> bool:
    """Whether anything listened."""
    if found := listeners(world, owner, signal):
        world.state.put(owner, f"{signal}>", tuple(each for each in found if each[1] != ONE_SHOT))
    for callee, _ in found:
        world.invoke(callee, *arguments)
    return bool(found)


def _disconnect(world: "World", owner: Any, signal: str, callee: Any) -> None:
    kept = tuple(each for each in listeners(world, owner, signal) if each[0] != callee)
    world.state.put(owner, f"{signal}>", kept)


def _defer(world: "World", owner: Any, *arguments: Any) -> None:
    if isinstance(owner, Method | Closure):
        callee = owner._replace(bound=(*arguments, *owner.bound))
    else:
        callee = Method(owner, arguments[0], arguments[1:])
    if world.state.unsure:  # it would be undone before its turn came
        world.invoke(callee)
    else:
        connect(world, world.tree, "deferred", callee, ONE_SHOT)


def _find(world: "World", owner: Node, path: str) -> Any:
    """The scene may be part of a larger one, so a path that leaves it leads somewhere unknown."""
    if path.startswith("/root/"):
        name, _, rest = path.removeprefix("/root/").partition("/")
        top = world.autoloads.get(name, world.root if name == world.root.name else None)
        return (top and top.find(rest)) or UNKNOWN
    return owner.find(path) or (UNKNOWN if path.startswith("..") else None)


def _groups(world: "World", node: Node) -> tuple[str, ...]:
    return world.state.values.get((node, "groups"), node.groups)  # type: ignore[no-any-return]


def _in_group(world: "World", group: str) -> Iterator[Node]:
    nodes = (node for top in (*world.autoloads.values(), world.root) for node in top.walk())
    return (node for node in nodes if group in _groups(world, node))


def _call_group(world: "World", _: Any, group: str, name: str, *arguments: Any) -> None:
    for node in list(_in_group(world, group)):
        world.call(node, name, *arguments)


def _find_children(
    world: "World", top: Node, pattern: str, kind: str = "", is_recursive: bool = True, *_: Any
) -> list[Node]:
    nodes = list(top.walk())[1:] if is_recursive else child_list(top)
    named = (node for node in nodes if fnmatchcase(node.name, pattern or "*"))
    return [n for n in named if not kind or world.is_instance(n, world.global_value(kind))]


def _owner(_: "World", node: Node) -> Any:
    return next((above for above in list(node.lineage())[1:] if above.scenes), UNKNOWN)


def _scene_file_path(world: "World", node: Node) -> str:
    return world.project.name_of(node.files[0]) if node.files else ""


def _instantiate(world: "World", link: Link, *_: Any) -> Node:
    node = world.scenes.instance(link)
    world.make(node)
    return node


def _new(world: "World", kind: Script | EngineClass, *_: Any) -> Any:
    if isinstance(kind, EngineClass):
        is_shape = kind.name.endswith("Shape2D") and kind.name != "CollisionShape2D"
        return Resource(kind.name) if is_shape else Node(kind.name, name=kind.name)
    base = list(kind.lineage())[-1].extends
    link = Link(world.project.name_of(kind.path), "", kind.path) if kind.path else None
    made = Node(base, {"script": link}, name=base)
    world.make(made)
    return made


def _add_child(world: "World", parent: Node, child: Any, *_: Any) -> None:
    if not isinstance(child, Node):
        world.state.note("added", parent, value=child)
    elif child not in parent.lineage() and child not in child_list(child.parent):
        world.state.change(parent.children, parent.place_for(child), child)
        world.state.note("added", parent, value=child)
        world.enter(child)
        for node in (node for node in child.walk() if isinstance(node.values.get("autoplay"), str)):
            world.call(node, "play", node.text("autoplay"))


def child_list(node: Node | None) -> list[Node]:
    return list(node.children.values()) if node else []


def _free(world: "World", node: Node) -> None:
    world.state.note("freed", node)
    if node.parent and node.parent.children.get(node.name) is node:
        world.state.change(node.parent.children, node.name, ABSENT)
    for each in node.walk():
        world.state.put(each, "physics_process", False)
        world.state.put(each, "process", False)


def _change_scene(world: "World", _: Any, scene: Any = UNKNOWN) -> None:
    link = Link(scene, "", world.project.folder) if isinstance(scene, str) else scene
    path = world.project.find(link) if isinstance(link, Link) and link.path else None
    world.state.note("scene", None, path.stem if path else getattr(link, "stem", ""))


def _load(world: "World", owner: Any, path: str) -> Any:
    script = owner if isinstance(owner, Script) else world.script_of(owner)
    folder = script.path.parent if script and script.path else world.project.folder
    return stored.loaded(world, Link(path, "", folder))


def _get(world: "World", owner: Any, name: str, default: Any = UNKNOWN) -> Any:
    if owner != EngineClass("ProjectSettings"):
        return world.get(owner, name)
    settings = world.project.settings.values
    return stored.converted(world, settings.get(name, SETTINGS.get(name, default)))


def _gravity(world: "World", _: Any) -> Any:
    settings, name = EngineClass("ProjectSettings"), "physics/2d/default_gravity"
    return _get(world, settings, f"{name}_vector") * _get(world, settings, name)


def _set_bit(name: str) -> Callable[..., None]:
    def set_bit(world: "World", owner: Node, number: int, is_on: bool) -> None:
        bits, bit = int(world.get(owner, name)), 1 << min(int(number) - 1, 32)
        world.set(owner, name, bits | bit if is_on else bits & ~bit)

    return set_bit


def _get_bit(name: str) -> Callable[..., bool]:
    return lambda world, owner, number: bool(int(world.get(owner, name)) >> int(number) - 1 & 1)


def _duplicate(world: "World", original: Resource, *_: Any) -> Any:
    if isinstance(original, Node):
        return UNKNOWN
    copy = Resource(original.type, original.values)
    for (owner, name), value in list(world.state.values.items()):
        if owner is original:
            world.state.put(copy, name, value)
    return copy


def _global_position(world: "World", node: Node) -> Vector:
    place = world.place(node)
    return Vector(*place[4:]) if place else Vector(UNKNOWN, UNKNOWN)


def _local_position(world: "World", node: Node, point: Vector) -> Any:
    outer = world.place(geometry.carrier(node))
    return Vector(*outer.inverse().point((point.x, point.y))) if outer else UNKNOWN


def _curve_length(world: "World", node: Node) -> float:
    return geometry.curve_of(node.parent, world.project).length


def _progress(world: "World", node: Node, distance: float) -> float:
    return geometry.curve_of(node.parent, world.project).within(distance, node.flag("loop", True))


def _move(world: "World", node: Node, offset: Vector, *_: Any) -> Any:
    world.set(node, "position", world.get(node, "position") + offset)
    return UNKNOWN


def _push(world: "World", body: Node, impulse: Vector, *_: Any) -> None:
    gained = impulse / world.get(body, "mass")
    world.set(body, "linear_velocity", world.get(body, "linear_velocity") + gained)


PROPERTIES: dict[str, Callable[..., Any]] = {
    "name": lambda _, node: node.name,
    "owner": _owner,
    "scene_file_path": _scene_file_path,
    "current_scene": lambda world, _: world.root,
    "global_position": _global_position,
    "rotation_degrees": lambda world, node: math.degrees(world.get(node, "rotation")),
    "progress_ratio": lambda world, node: world.get(node, "progress") / _curve_length(world, node),
}
# For each of these: the property in which it is kept, and how to work that out.
SETTERS: dict[str, tuple[str, Callable[..., Any]]] = {
    "global_position": ("position", _local_position),
    "transform": ("position", lambda *_: UNKNOWN),
    "global_transform": ("position", lambda *_: UNKNOWN),
    "rotation_degrees": ("rotation", lambda _, __, degrees: math.radians(degrees)),
    "progress": ("progress", _progress),
    "progress_ratio": (
        "progress",
        lambda world, node, share: _progress(world, node, share * _curve_length(world, node)),
    ),
}
METHODS: dict[str, Callable[..., Any]] = {
    "connect": connect,
    "disconnect": _disconnect,
    "is_connected": lambda world, owner, signal, callee: any(
        callee == each for each, _ in listeners(world, owner, signal)
    ),
    "emit_signal": emit,
    "Callable": lambda _, __, owner, name: Method(owner, name),
    "call": lambda world, owner, name, *arguments: world.call(owner, name, *arguments),
    "call_deferred": _defer,
    "call_group": _call_group,
    "has_method": lambda world, owner, name: world.defines(owner, name) or name in METHODS,
    "get": _get,
    "get_setting": _get,
    "set": lambda world, owner, name, value: world.set(owner, name, value),
    "set_deferred": lambda world, owner, name, value: world.set(owner, name, value),
    "get_tree": lambda world, _: world.tree,
    "get_node": _find,
    "get_node_or_null": _find,
    "has_node": lambda world, owner, path: bool(_find(world, owner, path)),
    "find_child": lambda _, top, name, *__: next((n for n in top.walk() if n.name == name), None),
    "find_children": _find_children,
    "get_parent": lambda _, node: node.parent or UNKNOWN,
    "get_children": lambda _, node, *__: child_list(node),
    "get_child": lambda _, node, index: child_list(node)[index],
    "get_child_count": lambda _, node: len(node.children),
    "is_inside_tree": lambda *_: LIKELY,
    "is_node_ready": lambda world, node: (node, "is_node_ready") in world.state.values,
    "is_queued_for_deletion": lambda *_: False,
    "is_physics_processing": lambda world, node: world.state.values.get(
        (node, "physics_process"), True
    ),
    "has_signal": lambda world, owner, name: isinstance(world.get(owner, name), Signal),
    "set_meta": lambda world, node, name, value: world.set(node, f"metadata/{name}", value),
    "get_meta": lambda world, node, name, *_: world.get(node, f"metadata/{name}"),
    "has_meta": lambda world, node, name: is_known(world.get(node, f"metadata/{name}")),
    "get_index": lambda _, node: child_list(node.parent).index(node),
    "find_parent": lambda _, node, name: next(
        (n for n in node.lineage() if n.name == name), UNKNOWN
    ),
    # The game is played on a desktop, with its keyboard.
    **dict.fromkeys(("is_touchscreen_available", "is_joy_button_pressed"), lambda *_: False),
    "has_feature": lambda _, __, name: False if name in OTHER_PLATFORMS else UNKNOWN,
    "get_connected_joypads": lambda *_: [],
    "get_joy_axis": lambda *_: 0.0,
    "is_editor_hint": lambda *_: False,
    "is_multiplayer_authority": lambda *_: True,
    "is_class": lambda _, node, name: inherits(node.type, name),
    "get_groups": lambda world, node: list(_groups(world, node)),
    "is_in_group": lambda world, node, group: group in _groups(world, node),
    "add_to_group": lambda world, node, group, *_: world.state.put(
        node, "groups", (*_groups(world, node), group)
    ),
    "get_nodes_in_group": lambda world, _, group: list(_in_group(world, group)),
    "get_node_count_in_group": lambda world, _, group: len(list(_in_group(world, group))),
    "get_first_node_in_group": lambda world, _, group: next(_in_group(world, group), None),
    "load": _load,
    "preload": _load,
    "instantiate": _instantiate,
    "new": _new,
    "duplicate": _duplicate,
    "add_child": _add_child,
    "add_sibling": lambda world, node, other, *_: _add_child(world, node.parent, other),
    "remove_child": lambda world, _, child: _free(world, child),
    "free": _free,
    "queue_free": lambda world, node: _defer(world, node, "free"),
    "change_scene_to_file": _change_scene,
    "change_scene_to_packed": _change_scene,
    "reload_current_scene": lambda world, _: world.state.note("reload", None),
    "get_gravity": _gravity,
    "get_collision_layer_value": _get_bit("collision_layer"),
    "get_collision_mask_value": _get_bit("collision_mask"),
    "set_collision_layer_value": _set_bit("collision_layer"),
    "set_collision_mask_value": _set_bit("collision_mask"),
    "apply_impulse": _push,
    "apply_central_impulse": _push,
    "translate": _move,
    "global_translate": _move,
    "rotate": lambda world, node, turn: world.set(
        node, "rotation", world.get(node, "rotation") + turn
    ),
    **dict.fromkeys(TILE_EDITS, lambda world, node, *_: world.set(node, "cells", LIKELY)),
}
