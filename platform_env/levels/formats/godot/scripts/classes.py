"""What we know of the engine's classes."""

import math
from typing import Any, NamedTuple

from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector

BASES = {
    "Object": "Node Resource InputEvent",
    "Node": "CanvasItem Timer AnimationPlayer",
    "CanvasItem": "Node2D Control",
    "Control": "BaseButton",
    "BaseButton": "Button TextureButton",
    "Node2D": "CollisionObject2D TileMap TileMapLayer CollisionShape2D CollisionPolygon2D Marker2D "
    "Path2D PathFollow2D Sprite2D AnimatedSprite2D Camera2D RayCast2D",
    "CollisionObject2D": "PhysicsBody2D Area2D",
    "PhysicsBody2D": "StaticBody2D CharacterBody2D RigidBody2D",
    "StaticBody2D": "AnimatableBody2D",
    "InputEvent": "InputEventKey",
}
BASE_OF = {kind: base for base, kinds in BASES.items() for kind in kinds.split()}
SIGNALS = {
    *("body_entered", "body_shape_entered", "area_entered", "area_shape_entered", "ready"),
    *("timeout", "finished", "animation_finished", "process_frame", "physics_frame"),
    *("body_exited", "area_exited", "screen_entered"),
}
DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("position", "velocity", "linear_velocity"), Vector()),
    **dict.fromkeys(("rotation", "progress", "time_left"), 0.0),
    **dict.fromkeys(
        ("wait_time", "speed_scale", "floor_snap_length", "mass", "gravity_scale"), 1.0
    ),
    **dict.fromkeys(("collision_layer", "collision_mask"), 1),
    **dict.fromkeys(("visible", "monitoring", "monitorable", "enabled"), True),
    **dict.fromkeys(("flip_h", "flip_v", "disabled", "one_shot", "autostart", "echo"), False),
    **dict.fromkeys(("current_animation", "animation"), ""),
    "scale": Vector(1.0, 1.0),
    "target_position": Vector(0.0, 50.0),
    "up_direction": Vector(0.0, -1.0),
    "floor_max_angle": math.pi / 4,
    "process_mode": 0,
    "paused": False,
}
SETTINGS: dict[str, Any] = {
    "physics/2d/default_gravity": 980.0,
    "physics/2d/default_gravity_vector": Vector(0.0, 1.0),
    "physics/common/physics_ticks_per_second": 60,
}


class EngineClass(NamedTuple):
    """A class or a singleton, or a constant of which we need only the name, such as KEY_A."""

    name: str


def inherits(kind: str, base: str) -> bool:
    return kind == base or (kind != "Object" and inherits(BASE_OF.get(kind, "Node"), base))


def constant(owner: EngineClass, name: str) -> Any:
    return EngineClass(name) if owner.name == "Tween" else UNKNOWN
