"""From a Tuning to the Physics record that a frame reads."""

import math

import numpy as np

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import PHYSICS, Array, Physics, Player
from platform_env.sim.rules.collision import destination
from platform_env.sim.rules.movement import STILL, fall, take_off
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units
from platform_env.tuning.keys import KEYS, LENGTHS

FIELDS = PHYSICS.names or ()
COLUMNS = {name: column for column, name in enumerate(FIELDS)}
LENGTH_FIELDS = np.array([COLUMNS[name] for name, key in KEYS.items() if key.unit in LENGTHS])
WALL_JUMP_LOCK_SECONDS = 0.15
DASH_SECONDS = 0.15
INVULNERABLE_SECONDS = 1.0
MAX_RISE_FRAMES = 2_000

_NOT_GIVEN = {name: getattr(Physics, name, 0.0) for name in FIELDS}
_EXTENDED_FIELDS = np.array([COLUMNS[name] for name in Physics.__annotations__])
# With no dash, `complete` leaves no dashes.
_SWITCHED_OFF = np.array([(_NOT_GIVEN | {"dashes": 0.0})[name] for name in FIELDS])


def per_frame_row(tuning: Tuning) -> list[float]:
    """The fields of a Physics record, before `complete`."""
    units = Units.of(tuning)
    values = _NOT_GIVEN | {
        name: value / units.per_frame_divisor(name) if name in KEYS else value
        for name, value in tuning.items()
    }
    return [values[name] for name in FIELDS]


@outlined
def complete(physics: Physics, fields: Array, tile_size: float, scratch: Player) -> None:
    """Scale to the level and derive what the tuning left open. `fields` views `physics`."""
    if physics.tile_size:
        for field in LENGTH_FIELDS:
            fields[field] *= tile_size / physics.tile_size
    physics.tile_size = tile_size

    physics.acceleration, physics.acceleration_share = _rate_or_share(
        physics.acceleration, physics.acceleration_share
    )
    physics.deceleration, physics.deceleration_share = _rate_or_share(
        physics.deceleration, physics.deceleration_share
    )
    if physics.jump_height:
        _fit_jump(physics, scratch)
    physics.jump_height, physics.apex_frames = _rise(physics, scratch)
    if math.isnan(physics.air_speed):
        physics.air_speed = physics.run_speed
    if math.isnan(physics.air_jump_speed):
        physics.air_jump_speed = physics.jump_speed
    if math.isnan(physics.wall_jump_lock_frames):
        physics.wall_jump_lock_frames = round(WALL_JUMP_LOCK_SECONDS * physics.fps)
    if math.isnan(physics.climb_speed):
        physics.climb_speed = physics.run_speed
    if math.isnan(physics.dash_frames):
        physics.dash_frames = round(DASH_SECONDS * physics.fps)
    if math.isnan(physics.air_deceleration):
        physics.air_deceleration = physics.air_acceleration
    if math.isnan(physics.invulnerable_frames):
        physics.invulnerable_frames = round(INVULNERABLE_SECONDS * physics.fps)
    if not physics.dash_speed:
        physics.dashes = 0.0
    for field in _EXTENDED_FIELDS:
        if fields[field] != _SWITCHED_OFF[field]:
            physics.extended = 1.0


@inlined
def _rate_or_share(rate: float, share: float) -> tuple[float, float]:
    return (0.0, share) if math.isnan(rate) else (rate, 0.0)


@outlined
def _rise(physics: Physics, player: Player) -> tuple[float, float]:
    """The height of a held jump from standing, and the frame on which it gets there."""
    player.jump_down, player.wall = True, 0
    take_off(player, physics, physics.jump_speed)
    y, frames = 0.0, 0
    while frames < MAX_RISE_FRAMES:
        fall(player, physics, frames == 0)
        if player.vy > -STILL:
            break
        y = destination(physics, y, player.vy)
        frames += 1
    return -y, float(frames)


@outlined
def _fit_jump(physics: Physics, scratch: Player) -> None:
    """Set gravity and jump speed so that `_rise` gives `jump_height` and `apex_frames`.

    Hang time and rounding have no closed form, so this searches, from the textbook's gravity
    outward. Where no jump fits, it keeps the nearest.
    """
    coasting = physics.jump_hold_frames + 1 if physics.jump_hold_frames else 0.0
    coasting = max(coasting, 1 - physics.gravity_on_takeoff)
    slowing = max(physics.apex_frames - coasting, 0.0)
    textbook = physics.jump_height / (slowing * slowing / 2 + coasting * (slowing + 0.5))
    best = (math.inf, textbook, 0.0)
    for stride in (1.024, 1.0006):  # widely, then closely around the nearest
        centre = best[1]
        for attempt in range(400):
            if best[0] < (0.51 if physics.whole_pixels else 1e-7):
                break
            physics.gravity = centre * stride ** ((attempt + 1) // 2 * (1 if attempt % 2 else -1))
            error = _fit_speed(physics, scratch)
            if error < best[0]:
                best = (error, physics.gravity, physics.jump_speed)
    _, physics.gravity, physics.jump_speed = best


@inlined
def _fit_speed(physics: Physics, scratch: Player) -> float:
    """Bisect for the speed that reaches the height at this gravity. Returns the error left."""
    strongest = physics.gravity * max(physics.apex_gravity_scale, 1.0)
    low, high = 0.0, 2 * (physics.jump_height + strongest)
    # Closer in, whole pixels would settle on a rounding edge that differs from place to place.
    for _ in range(24 if physics.whole_pixels else 60):
        physics.jump_speed = (low + high) / 2
        height, frames = _rise(physics, scratch)
        if abs(height - physics.jump_height) < 1e-9:
            break
        if height < physics.jump_height:
            low = physics.jump_speed
        else:
            high = physics.jump_speed
    return abs(height - physics.jump_height) + abs(frames - physics.apex_frames)
