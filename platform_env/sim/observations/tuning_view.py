"""What `observe_tuning` appends, in tiles and seconds. Its layout never changes."""

import numpy as np

from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.observations.slots import Slot
from platform_env.sim.observations.state_view import DISTANCE_UNIT, SPEED_UNIT, TIMER_UNIT
from platform_env.sim.records import Array1, Array2, EnvArrays, Float32, Long

GRAVITY_UNIT = 50.0  # tiles per second²
TIMING_ERROR_UNIT = 0.05  # seconds
LIMIT = 5.0
_NAMES = """
    timing_error fps width height gravity jump_speed jump_height apex_time run_speed
    time_to_run time_to_stop air_speed time_to_steer max_fall_speed fall_gravity_scale
    release_gravity_scale jump_cut jump_hold_time apex_speed apex_gravity_scale run_jump_bonus
    coyote_time jump_buffer_time corner_correction jump_repeats air_jumps air_jump_speed
    wall_jump_speed wall_jump_push wall_jump_lock_time wall_slide_speed ceiling_bounce whole_pixels
"""
_ADDED_NAMES = "climb_speed drop_through stomp_speed dash_speed dash_time dashes dash_aims"
SLOTS = [Slot(f"tuning_{name}", 0, LIMIT) for name in _NAMES.split()]
ADDED_SLOTS = [Slot(f"tuning_{name}", 0, LIMIT) for name in _ADDED_NAMES.split()]


@kernel
def observe_tuning(
    arrays: EnvArrays,
    envs: Array1[Long],
    observations: Array2[Float32],
    first: int,
    added_first: int,
) -> None:
    """Fills SLOTS from the index `first`, and ADDED_SLOTS from `added_first` unless that is 0."""
    for env in envs:
        p = arrays.physics[env]
        tiles, timer = 1 / p.tile_size, 1 / (p.fps * TIMER_UNIT)
        speed = p.fps * tiles / SPEED_UNIT
        speeding_up = _frames_to_change(p.run_speed, p.acceleration, p.acceleration_share)
        slowing_down = _frames_to_change(p.run_speed, p.deceleration, p.deceleration_share)
        steering = _frames_to_change(p.air_speed, p.air_acceleration, 0.0)
        if p.air_acceleration < 0:
            steering = speeding_up
        values = (
            arrays.episodes[env].timing_error / p.fps / TIMING_ERROR_UNIT,
            p.fps / 60,
            p.width * tiles,
            p.height * tiles,
            p.gravity * p.fps**2 * tiles / GRAVITY_UNIT,
            p.jump_speed * speed,
            p.jump_height * tiles / DISTANCE_UNIT,
            p.apex_frames * timer,
            p.run_speed * speed,
            speeding_up * timer,
            slowing_down * timer,
            p.air_speed * speed,
            steering * timer,
            1 / (p.max_fall_speed * speed),
            p.fall_gravity_scale,
            p.release_gravity_scale,
            p.jump_cut,
            p.jump_hold_frames * timer,
            p.apex_speed * speed,
            p.apex_gravity_scale,
            p.run_jump_bonus * speed,
            p.coyote_frames * timer,
            p.jump_buffer_frames * timer,
            p.corner_correction * tiles,
            p.jump_repeats,
            p.air_jumps,
            p.air_jump_speed * speed * (p.air_jumps > 0),
            p.wall_jump_speed * speed,
            p.wall_jump_push * speed,
            p.wall_jump_lock_frames * timer * (p.wall_jump_push > 0),
            1 / (1 + p.wall_slide_speed * speed),
            p.ceiling_bounce * speed,
            p.whole_pixels,
        )
        for slot in range(len(values)):
            observations[env, first + slot] = min(values[slot], LIMIT)
        if added_first:
            can_dash = p.dashes > 0
            added = (
                p.climb_speed * speed,
                p.drop_through,
                p.stomp_speed * speed,
                p.dash_speed * speed * can_dash,
                p.dash_frames * timer * can_dash,
                p.dashes,
                1.0 if can_dash and p.dash_directions > 2 else 0.0,
            )
            for slot in range(len(added)):
                observations[env, added_first + slot] = min(added[slot], LIMIT)


@inlined
def _frames_to_change(speed: float, rate: float, share: float) -> float:
    """Between rest and full speed, beyond the first frame. For a share, its time constant."""
    if share:
        return 1 / share - 1
    return max(speed / rate - 1, 0.0) if rate > 0 else np.inf
