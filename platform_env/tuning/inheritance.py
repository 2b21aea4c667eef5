"""Laying one file's keys over the values that it inherits."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from platform_env.errors import InputError, unknown
from platform_env.tuning import keys
from platform_env.tuning.keys import KEYS, Unit
from platform_env.validation import number_within, whole_number

OFF = "off"  # as a value, drops the inherited one
ESSENTIALS = {"width": 40.0, "height": 60.0, "gravity": 0.5, "jump_speed": 12.0, "run_speed": 5.0}
DEFAULTS: dict[str, Any] = {"time_unit": "frame", "fps": keys.REFERENCE_FPS, **ESSENTIALS}


class Units(NamedTuple):
    time_unit: str
    fps: int
    tile_size: float | None

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Units":
        time_unit, tile_size = values["time_unit"], values.get("tile_size", OFF)
        if time_unit not in ("frame", "second"):
            raise unknown("time_unit", time_unit, ["frame", "second"])
        return cls(
            time_unit,
            whole_number("fps", values["fps"], 10, 240),
            None if tile_size == OFF else number_within("tile_size", tile_size, 1, 1024),
        )

    def per_frame_divisor(self, name: str) -> float:
        """What a value of this key is divided by to make it per frame."""
        power = keys.TIME_POWER.get(KEYS[name].unit, 0)
        return float(self.fps**power) if self.time_unit == "second" else 1.0


def inherit(inherited: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """The checked values of a tuning, in the units that `own` names or inherits."""
    for name in own:
        keys.check_name(name)
    old, new = Units.of(inherited), Units.of({**inherited, **own})
    values = {
        name: _convert(name, value, old, new) for name, value in inherited.items() if name in KEYS
    }
    given = _given_values(own, new)
    _drop_replaced(values, given, new)
    values |= given
    units = {name: value for name, value in new._asdict().items() if value is not None}
    tuning = units | {
        name: keys.checked(name, values[name], new.time_unit)
        for name in KEYS
        if values.get(name, OFF) != OFF
    }
    _check_peak(tuning)
    return tuning


def _convert(name: str, value: float, old: Units, new: Units) -> float:
    unit = KEYS[name].unit
    if unit is Unit.FRAMES:
        return max(keys.nearest_frame(value * new.fps / old.fps), KEYS[name].low)
    if unit is Unit.SHARE and old.fps != new.fps:
        return 1 - math.pow(1 - value, old.fps / new.fps)
    if unit in keys.TIME_POWER:
        old_rate, new_rate = (u.fps if u.time_unit == "frame" else 1 for u in (old, new))
        value *= (old_rate / new_rate) ** keys.TIME_POWER[unit]
    if unit in keys.LENGTHS and old.tile_size and new.tile_size:
        value *= new.tile_size / old.tile_size
    return value


def _given_values(own: Mapping[str, Any], units: Units) -> dict[str, Any]:
    """A file's own values, with seconds turned into frames."""
    given = {name: value for name, value in own.items() if name in KEYS}
    for twin, name in keys.SECONDS_TWINS.items():
        if twin in own and name in own:
            raise _contradiction(name, twin)
        if own.get(twin) == OFF:
            given[name] = OFF
        elif twin in own:
            low, high = (limit / units.fps for limit in (KEYS[name].low, KEYS[name].high))
            seconds = number_within(twin, own[twin], low, high)
            given[name] = keys.nearest_frame(seconds * units.fps)
    if given.get("gravity_on_takeoff") == OFF:
        given["gravity_on_takeoff"] = False  # dropping it would leave it on
    for name, value in given.items():
        if value != OFF or name in (*ESSENTIALS, "jump_height", "apex_frames"):
            given[name] = keys.checked(name, value, units.time_unit)
    return given


def _drop_replaced(values: dict[str, Any], given: Mapping[str, Any], units: Units) -> None:
    """Where `given` states a quantity the other way, drop the inherited way."""
    both_ways = _jump_both_ways(values, units)
    for ways in keys.ALTERNATIVES:
        first, second = ([name for name in way if name in given] for way in ways)
        if first and second and OFF not in (given[first[0]], given[second[0]]):
            raise _contradiction(first[0], second[0])
        if first or second:
            kept, dropped = ways if first else ways[::-1]
            for name in dropped:
                values.pop(name, None)
            for name in both_ways.keys() & kept:
                values.setdefault(name, both_ways[name])


def _jump_both_ways(values: Mapping[str, Any], units: Units) -> dict[str, float]:
    """The inherited jump in its other form, for a file that gives only half of that form.

    This leaves out apex hang and whole pixels, so with those the kept half is approximate.
    """
    held = values.get("jump_hold_frames", 0)
    # Frames that rise at the full take-off speed, before gravity first acts.
    coasting = held + 1 if held or not values.get("gravity_on_takeoff", True) else 0
    per_speed, per_gravity = map(units.per_frame_divisor, ("jump_speed", "gravity"))
    if "gravity" in values:
        gravity, speed = values["gravity"] / per_gravity, values["jump_speed"] / per_speed
        slowing = max(math.ceil(speed / gravity - 1e-9) - 1, 0)
        height = (coasting + slowing) * speed - gravity * slowing * (slowing + 1) / 2
        return {"jump_height": max(height, 1), "apex_frames": max(coasting + slowing, 1)}
    slowing = max(values["apex_frames"] - coasting, 0)
    gravity = values["jump_height"] / (slowing**2 / 2 + coasting * (slowing + 0.5))
    return {"gravity": gravity * per_gravity, "jump_speed": gravity * (slowing + 0.5) * per_speed}


def _check_peak(values: Mapping[str, Any]) -> None:
    """Refuse a `jump_height` and `apex_frames` that no jump can have."""
    if "apex_frames" not in values:
        return
    frames, held = values["apex_frames"], values.get("jump_hold_frames", 0)
    if frames <= held:
        raise InputError(
            f"apex_frames = {frames} can't be reached: with jump_hold_frames = {held} the jump "
            f"rises for at least {held + 1} frames. Raise the one or lower the other."
        )
    if values.get("whole_pixels") and "tile_size" not in values and values["jump_height"] < frames:
        raise InputError(
            f"with whole_pixels a jump rises at least 1 px a frame, so apex_frames = {frames} "
            f"needs a jump_height of {frames} or more."
        )


def _contradiction(first: str, second: str) -> InputError:
    return InputError(
        f"{first} and {second} contradict each other: they are two ways to give one quantity. "
        "Keep one."
    )
