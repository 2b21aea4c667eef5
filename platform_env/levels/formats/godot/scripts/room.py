"""An empty room in which the player's script is tried: the buttons, a floor and a wall."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from platform_env.levels.formats.godot.parsing.resources import Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts.classes import EngineClass
from platform_env.levels.formats.godot.scripts.tree import Script
from platform_env.levels.formats.godot.scripts.values import LIKELY, UNKNOWN, Vector, is_known

if TYPE_CHECKING:
    from platform_env.levels.formats.godot.scripts.world import World

ANY = "any action"  # holding this holds them all
ANY_EVENT = "InputEventOfAnyKind"  # the class of its events
UP, LEFT = Vector(0.0, -1.0), Vector(-1.0, 0.0)
TOUCHING = 1e-6  # px


class _AnyCode:
    """Of a key or a button: it equals whichever a script asks for."""

    def __eq__(self, _: object) -> bool:
        return True

    def __hash__(self) -> int:
        return 0


CODES = dict.fromkeys(("keycode", "physical_keycode", "button_index"), _AnyCode())


@dataclass
class Room:
    player: Node | None = None
    corner: Vector = field(default_factory=Vector)  # the body's lower right, from its origin
    floor: float | None = None  # the player's y when it stands there
    wall: float | None = None  # its x at a wall on its right
    ground: Node = field(default_factory=lambda: Node("StaticBody2D", name="Ground"))
    overlapping: dict[Node, list[Node]] = field(default_factory=dict)  # for each area
    held: frozenset[str] = frozenset()  # actions, and keys such as KEY_A
    was_held: frozenset[str] = frozenset()
    asked: dict[str, None] = field(default_factory=dict)  # those that scripts have looked at

    def events(self) -> Iterator[Resource]:
        changes = {True: self.held - self.was_held, False: self.was_held - self.held}
        for is_pressed, names in changes.items():
            values = {"pressed": is_pressed, "actions": names}
            if ANY in names:
                yield Resource(ANY_EVENT, values | CODES)
            elif names:
                yield Resource("InputEventKey", values)

    def holds(self, action: Any, held: frozenset[str]) -> Any:
        name = action.name if isinstance(action, EngineClass) else action
        if not isinstance(name, str):
            return UNKNOWN
        self.asked[name] = None
        return name in held or ANY in held


def _is_pressed(world: "World", source: Any, action: Any, *_: Any) -> Any:
    if isinstance(source, Resource):
        return world.room.holds(action, source.values["actions"]) and source.values["pressed"]
    return world.room.holds(action, world.room.held)


def _is_released(world: "World", event: Resource, action: Any, *_: Any) -> Any:
    return world.room.holds(action, event.values["actions"]) and not event.values["pressed"]


def _strength(world: "World", source: Any, action: Any, *_: Any) -> float:
    return _is_pressed(world, source, action) + 0.0  # type: ignore[no-any-return]


def _axis(world: "World", source: Any, less: Any, more: Any) -> float:
    return _strength(world, source, more) - _strength(world, source, less)


def _vector(world: "World", source: Any, *actions: Any) -> Vector:
    across, down = _axis(world, source, *actions[:2]), _axis(world, source, *actions[2:4])
    return Vector(across, down).limit_length()


def _slide(world: "World", body: Node) -> Any:
    """`move_and_slide`, for the player. Where another body gets to, we tell only if it floats."""
    room, velocity = world.room, world.get(body, "velocity")
    if body is not room.player and _floats(world.script_of(body)):
        world.set(body, "position", world.get(body, "position") + velocity * world.delta)
        return False
    world.state.note("slide", body, value=velocity)
    if body is not room.player:
        return UNKNOWN
    place = world.get(body, "position") + velocity * world.delta
    (x, y), (across, down) = (place.x, place.y), (velocity.x, velocity.y)
    lands = room.floor is not None and is_known(y) and down >= 0 and y >= room.floor - TOUCHING
    hits = room.wall is not None and is_known(x) and across > 0 and x >= room.wall - TOUCHING
    world.state.put(body, "position", Vector(room.wall if hits else x, room.floor if lands else y))
    world.state.put(body, "velocity", Vector(0.0 if hits else across, 0.0 if lands else down))
    world.state.put(body, "contacts", (UP,) * lands + (LEFT,) * hits)
    return lands or hits


@lru_cache(maxsize=256)
def _floats(script: Script | None) -> bool:
    """A body whose script neither falls nor asks what it meets is taken to meet nothing."""
    signs = ("is_on_", "gravity", "GRAVITY", "Gravity", "ollid", "ollision")
    return script is not None and not any(map(script.mentions, signs))


def _collide(world: "World", body: Node, *_: Any) -> Any:
    world.set(body, "position", UNKNOWN)
    return UNKNOWN


def _of_contacts(answer: Callable[[tuple[Vector, ...]], Any], other: Any) -> Callable[..., Any]:
    """A method that the normals of the player's last move answer. Other bodies get `other`."""

    def method(world: "World", body: Node) -> Any:
        is_player = body is world.room.player
        return answer(world.state.values.get((body, "contacts"), ())) if is_player else other

    return method


def _collision(world: "World", body: Node, index: int = -1) -> Resource | None:
    if not (normals := world.state.values.get((body, "contacts"), ())):
        return None
    collision = Resource("KinematicCollision2D")
    world.state.put(collision, "normal", normals[index])
    world.state.put(collision, "collider", world.room.ground)
    return collision


def _is_colliding(world: "World", ray: Node) -> Any:
    """A ray of the player's meets the floor or the wall, if it reaches there and sees ground."""
    room, player = world.room, world.room.player
    if player is None or player not in ray.lineage():
        return UNKNOWN
    start, end = world.place(player), world.place(ray)
    target, at = world.get(ray, "target_position"), world.get(player, "position")
    if not (start and end):
        return UNKNOWN
    x, y = end.point((target.x, target.y))
    beyond = Vector(x - start.x, y - start.y) + at - room.corner
    is_level = abs(y - end.y) < abs(x - end.x)
    reach, surface = (beyond.x, room.wall) if is_level else (beyond.y, room.floor)
    sees_ground = int(world.get(ray, "collision_mask")) & int(world.get(player, "collision_mask"))
    return bool(sees_ground) and surface is not None and reach >= surface


def _test_move(world: "World", body: Node, _: Any, motion: Vector, *__: Any) -> Any:
    """From where the player is, whichever transform is given."""
    room, end = world.room, world.get(body, "position") + motion
    if body is not room.player:
        return UNKNOWN
    surfaces = ((end.y, room.floor), (end.x, room.wall))
    return any(surface is not None and reach > surface for reach, surface in surfaces)


def _overlapping(*, areas: bool) -> Callable[..., list[Node]]:
    return lambda world, area: [
        node for node in world.room.overlapping.get(area, ()) if (node.type == "Area2D") == areas
    ]


def _overlaps(world: "World", area: Node, other: Node) -> bool:
    return other in world.room.overlapping.get(area, ())


METHODS: dict[str, Callable[..., Any]] = {
    "is_action_pressed": _is_pressed,
    "is_key_pressed": _is_pressed,
    "is_physical_key_pressed": _is_pressed,
    "is_mouse_button_pressed": _is_pressed,
    "is_action_released": _is_released,
    "is_action_just_pressed": lambda world, _, action, *__: world.room.holds(
        action, world.room.held - world.room.was_held
    ),
    "is_action_just_released": lambda world, _, action, *__: world.room.holds(
        action, world.room.was_held - world.room.held
    ),
    "get_action_strength": _strength,
    "get_action_raw_strength": _strength,
    "get_axis": _axis,
    "get_vector": _vector,
    "move_and_slide": _slide,
    "move_and_collide": _collide,
    "is_on_floor": _of_contacts(lambda normals: UP in normals, LIKELY),
    "is_on_floor_only": _of_contacts(lambda normals: normals == (UP,), LIKELY),
    "is_on_wall": _of_contacts(lambda normals: LEFT in normals, UNKNOWN),
    "is_on_wall_only": _of_contacts(lambda normals: normals == (LEFT,), UNKNOWN),
    "is_on_ceiling": _of_contacts(lambda _: False, UNKNOWN),
    "is_on_ceiling_only": _of_contacts(lambda _: False, UNKNOWN),
    "get_floor_normal": _of_contacts(lambda normals: UP * (UP in normals), UNKNOWN),
    "get_wall_normal": _of_contacts(lambda normals: LEFT * (LEFT in normals), UNKNOWN),
    "get_floor_angle": _of_contacts(lambda _: 0.0, UNKNOWN),
    "get_platform_velocity": _of_contacts(lambda _: Vector(), UNKNOWN),
    "get_slide_collision_count": _of_contacts(len, UNKNOWN),
    "get_slide_collision": _collision,
    "get_last_slide_collision": _collision,
    "test_move": _test_move,
    "get_real_velocity": lambda world, body: world.get(body, "velocity"),
    "is_colliding": _is_colliding,
    "get_overlapping_bodies": _overlapping(areas=False),
    "get_overlapping_areas": _overlapping(areas=True),
    "has_overlapping_bodies": lambda *arguments: bool(_overlapping(areas=False)(*arguments)),
    "has_overlapping_areas": lambda *arguments: bool(_overlapping(areas=True)(*arguments)),
    "overlaps_body": _overlaps,
    "overlaps_area": _overlaps,
}
