"""Every tuning key, with its unit and limits."""

import math
from enum import Enum
from typing import Any, NamedTuple

from platform_env.errors import InputError, unknown
from platform_env.validation import finite_number, number_within, whole_number

REFERENCE_FPS = 60


class Unit(Enum):
    PIXELS = "px"
    SPEED = "px per {}"
    ACCELERATION = "px per {}²"
    FRAMES = "frames"
    SHARE = "of the way per frame"
    COUNT = "times"
    FACTOR = "×"
    FLAG = "true or false"


TIME_POWER = {Unit.SPEED: 1, Unit.ACCELERATION: 2}
LENGTHS = (Unit.PIXELS, Unit.SPEED, Unit.ACCELERATION)
WHOLE = (Unit.FRAMES, Unit.COUNT)


class Key(NamedTuple):
    unit: Unit
    low: float = 0  # limits of speeds and accelerations are per frame
    high: float = 100
    either_sign: bool = False
    choices: tuple[int, ...] = ()  # the only values between the limits, if not all are


SINCE_FORMAT_3 = {
    "air_deceleration": Key(Unit.ACCELERATION),
    "ground_steering_on_takeoff": Key(Unit.FLAG),
    "jump_cut_speed": Key(Unit.SPEED, either_sign=True),
    "dash_cooldown_frames": Key(Unit.FRAMES, 0, 2400),
    "dash_deceleration": Key(Unit.ACCELERATION),
    "moves_in_order": Key(Unit.FLAG),
    "platform_momentum": Key(Unit.FACTOR, 0, 1),
    "floor_snap": Key(Unit.PIXELS, 0, 1000),
    "hurt_width": Key(Unit.PIXELS, 1, 1000),
    "hurt_height": Key(Unit.PIXELS, 1, 1000),
    "hit_points": Key(Unit.COUNT, 1, 100),
    "invulnerable_frames": Key(Unit.FRAMES, 0, 2400),
    "knockback_speed": Key(Unit.SPEED),
}
KEYS = {
    "width": Key(Unit.PIXELS, 1, 1000),
    "height": Key(Unit.PIXELS, 1, 1000),
    "gravity": Key(Unit.ACCELERATION, 0.001, 50, either_sign=True),
    "jump_speed": Key(Unit.SPEED, either_sign=True),
    "jump_height": Key(Unit.PIXELS, 1, 5000),
    "apex_frames": Key(Unit.FRAMES, 1, 600),
    "run_speed": Key(Unit.SPEED),
    "acceleration": Key(Unit.ACCELERATION, 0.0001),
    "deceleration": Key(Unit.ACCELERATION),
    "acceleration_share": Key(Unit.SHARE, 0.0001, 1),
    "deceleration_share": Key(Unit.SHARE, 0, 1),
    "air_speed": Key(Unit.SPEED),
    "air_acceleration": Key(Unit.ACCELERATION),
    "max_fall_speed": Key(Unit.SPEED, 0.01, 200),
    "fall_gravity_scale": Key(Unit.FACTOR, 0.01, 20),
    "release_gravity_scale": Key(Unit.FACTOR, 0.01, 20),
    "jump_cut": Key(Unit.FACTOR, 0, 1),
    "jump_hold_frames": Key(Unit.FRAMES, 0, 240),
    "apex_speed": Key(Unit.SPEED),
    "apex_gravity_scale": Key(Unit.FACTOR, 0.01, 20),
    "run_jump_bonus": Key(Unit.SPEED),
    "coyote_frames": Key(Unit.FRAMES, 0, 240),
    "jump_buffer_frames": Key(Unit.FRAMES, 0, 240),
    "corner_correction": Key(Unit.PIXELS),
    "jump_repeats": Key(Unit.FLAG),
    "air_jumps": Key(Unit.COUNT),
    "air_jump_speed": Key(Unit.SPEED, either_sign=True),
    "wall_jump_speed": Key(Unit.SPEED, either_sign=True),
    "wall_jump_push": Key(Unit.SPEED),
    "wall_jump_lock_frames": Key(Unit.FRAMES, 0, 240),
    "wall_slide_speed": Key(Unit.SPEED),
    "ceiling_bounce": Key(Unit.SPEED),
    "whole_pixels": Key(Unit.FLAG),
    "gravity_on_takeoff": Key(Unit.FLAG),
    "climb_speed": Key(Unit.SPEED),
    "drop_through": Key(Unit.FLAG),
    "stomp_speed": Key(Unit.SPEED, either_sign=True),
    "dash_speed": Key(Unit.SPEED),
    "dash_frames": Key(Unit.FRAMES, 1, 240),
    "dashes": Key(Unit.COUNT),
    "dash_directions": Key(Unit.COUNT, 2, 8, choices=(2, 8)),
    **SINCE_FORMAT_3,
}
UNIT_KEYS = ("time_unit", "fps", "tile_size")
SECONDS_TWINS = {name.replace("_frames", "_seconds"): name for name in KEYS if "_frames" in name}

# Two ways of giving one quantity. Either replaces the other when that is inherited.
ALTERNATIVES = [
    (("gravity", "jump_speed"), ("jump_height", "apex_frames")),
    (("acceleration",), ("acceleration_share",)),
    (("deceleration",), ("deceleration_share",)),
]


def check_name(name: str) -> None:
    known = [*KEYS, *UNIT_KEYS, *SECONDS_TWINS]
    if name not in known:
        raise unknown("tuning key", name, [*known, "base"])


def checked(name: str, value: Any, time_unit: str) -> float:
    """`value` as we store it, or an error if the key can't take it."""
    key = KEYS[name]
    if key.unit is Unit.FLAG:
        if value not in (True, False):
            raise InputError(f"{name} must be true or false, not {value!r}.")
        return bool(value)
    if key.unit is Unit.FRAMES and 0 < finite_number(name, value) < 1:
        twin = name.replace("_frames", "_seconds")
        raise InputError(f"{name} must be a whole number, not {value:g}. For seconds, use {twin}.")
    if key.choices and finite_number(name, value) not in key.choices:
        raise InputError(f"{name} must be {' or '.join(map(str, key.choices))}, not {value:g}.")
    if key.unit in WHOLE:
        return whole_number(name, value, key.low, key.high)
    number = finite_number(name, value)
    number = abs(number) if key.either_sign else number
    if key.unit not in TIME_POWER:
        return number_within(name, number, key.low, key.high)

    scale = {"frame": 1, "second": REFERENCE_FPS ** TIME_POWER[key.unit]}
    fits = [unit for unit in scale if key.low * scale[unit] <= number <= key.high * scale[unit]]
    if time_unit not in fits:
        hint = f' If your numbers are per {fits[0]}, set time_unit = "{fits[0]}".' if fits else ""
        raise InputError(
            f"{name} = {number:g} is out of range. Give {key.low * scale[time_unit]:g} to "
            f"{key.high * scale[time_unit]:g} {key.unit.value.format(time_unit)}.{hint}"
        )
    return number


def nearest_frame(frames: float) -> int:
    """Rounds halves up, where `round` would go to the even neighbour."""
    return math.floor(frames + 0.5)
