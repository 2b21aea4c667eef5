"""The mechanics that the bound allows for. With any other, it proves nothing.

A mechanic that lets the player go higher or farther must widen the bound before it is listed here.
"""

from platform_env.levels import Box, Level
from platform_env.tuning import Tuning

TUNING_KEYS = frozenset(
    {
        *("time_unit", "fps", "tile_size", "width", "height", "whole_pixels"),
        *("run_speed", "air_speed", "acceleration", "deceleration", "air_acceleration"),
        *("acceleration_share", "deceleration_share", "ground_steering_on_takeoff"),
        *("gravity", "gravity_on_takeoff", "max_fall_speed", "fall_gravity_scale"),
        *("release_gravity_scale", "apex_speed", "apex_gravity_scale", "ceiling_bounce"),
        *("jump_speed", "jump_height", "apex_frames", "jump_cut", "jump_hold_frames"),
        *("run_jump_bonus", "coyote_frames", "jump_buffer_frames", "jump_repeats"),
        *("corner_correction", "air_jumps", "air_jump_speed", "wall_slide_speed"),
        *("climb_speed", "drop_through", "stomp_speed"),
        *("dash_speed", "dash_frames", "dashes", "dash_directions"),
        *("dash_deceleration", "moves_in_order"),
        *("air_deceleration", "jump_cut_speed", "dash_cooldown_frames", "floor_snap"),
        *("hurt_width", "hurt_height", "hit_points", "invulnerable_frames"),
        *("wall_jump_push", "wall_jump_lock_frames"),  # these do nothing without wall_jump_speed
    }
)
# A wall can be climbed to any height. The others add to the speeds that a flight begins with.
KEYS_ONLY_AT_ZERO = frozenset({"wall_jump_speed", "knockback_speed", "platform_momentum"})
KINDS = frozenset(
    {
        *("solid", "one_way", "hazard", "goal"),
        *("spring", "ladder", "key", "door", "checkpoint", "enemy", "pickup"),
    }
)
BOX_FIELDS = frozenset(
    {
        *("kind", "rect", "path", "speed", "phase", "launch", "slope", "name"),
        *("track", "period_seconds", "active", "surface_speed", "gives", "uses", "needs"),
    }
)


def not_understood(level: Level, tuning: Tuning) -> set[str]:
    """The tuning keys, kinds of box and keys of a box in this game that the bound doesn't know."""
    found = {
        key for key in tuning.keys() - TUNING_KEYS if tuning[key] or key not in KEYS_ONLY_AT_ZERO
    }
    if not any(
        box.surface_speed or (box.moves and box.kind in ("solid", "one_way")) for box in level.boxes
    ):
        found.discard("platform_momentum")
    found |= {box.kind for box in level.boxes} - KINDS
    for field in set(Box._fields) - BOX_FIELDS:
        default = Box._field_defaults[field]
        if any(getattr(box, field) != default for box in level.boxes):
            found.add(field)
    return found
