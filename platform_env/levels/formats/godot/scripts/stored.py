"""Between the values of a scene's file and those of a script."""

from typing import TYPE_CHECKING, Any

from platform_env.errors import InputError
from platform_env.levels.formats.godot import geometry
from platform_env.levels.formats.godot.parsing.resources import Link, Resource, numbers_of
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.parsing.syntax import Call
from platform_env.levels.formats.godot.scripts.classes import DEFAULTS
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector, as_type, type_of

if TYPE_CHECKING:
    from platform_env.levels.formats.godot.scripts.world import World


def value_of(world: "World", owner: Resource, name: str) -> Any:
    """A property as the file has it, or else its default."""
    if name == "position" and isinstance(owner, Node):
        return Vector(*geometry.posed(owner, {}, world.project)[4:])
    if name not in owner.values:
        return DEFAULTS.get(name, UNKNOWN)
    start = owner if isinstance(owner, Node) and name in owner.node_paths else None
    # A file writes 3 and 3.0 alike, so a number takes the type of the one that it replaces.
    kind = type_of(world.state.values.get((owner, name), DEFAULTS.get(name)))
    value = converted(world, owner.values[name], start)
    is_whole = isinstance(value, float) and value.is_integer()
    return as_type(value, kind) if is_whole else value


def converted(world: "World", value: Any, start: Node | None = None) -> Any:
    """With `start`, a path stands for the node that it leads to from there."""
    try:
        match value:
            case Call("Vector2" | "Vector2i"):
                return Vector(*numbers_of("", value).tolist()[:2])
            case Call("PackedVector2Array"):
                return [Vector(*point) for point in Resource("", {"": value}).points("")]
            case Call("NodePath" | "StringName", [str(text)]):
                return start.find(text) if start else text
            case Call():
                return UNKNOWN
            case Link():
                return loaded(world, value)
            case list():
                return [converted(world, item, start) for item in value]
            case dict():
                return {key: converted(world, item) for key, item in value.items()}
            case Resource() if value.flag("resource_local_to_scene"):
                value = Resource(value.type, value.values)
    except InputError:
        return UNKNOWN
    if isinstance(value, Resource):
        world.make(value)
    return value


def loaded(world: "World", link: Link) -> Any:
    """A script or a text resource. A scene, a picture or a sound stays a link."""
    path = world.project.find(link)
    if path and path.suffix == ".gd":
        return world.scripts.at(path)
    if path and path.suffix == ".tres":
        return converted(world, world.project.resource(Resource("", {"": link}), ""))
    return link


def as_stored(value: Any) -> Any:
    if isinstance(value, Vector):
        return [value.x, value.y]
    if isinstance(value, list):
        return [number for point in value for number in as_stored(point)]
    return value
