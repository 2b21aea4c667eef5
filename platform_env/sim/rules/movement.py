"""How buttons and gravity change the player's speed."""

import math

from platform_env.sim.actions import DIRECTION, DOWN, HOLDS_JUMP, VERTICAL
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.jit.hints import choose
from platform_env.sim.records import Physics, Player
from platform_env.sim.rules.pickups import AIR_JUMP, JUMP, WALL_JUMP, is_free, use, uses_left

STILL = 1e-9  # px per frame; slower than this is rounding error


@inlined
def read_buttons(player: Player, physics: Physics, action: int, extended: bool) -> bool:
    """Whether jump has just gone down."""
    jump_down = bool(HOLDS_JUMP[action])
    fresh = jump_down & (not player.jump_down)
    player.jump_down = jump_down
    player.direction = DIRECTION[action]
    player.facing = choose(player.direction != 0, player.direction, player.facing)
    if extended:
        player.vertical = VERTICAL[action]
        player.dropping = (player.vertical == DOWN) & (physics.drop_through > 0)
    return fresh


@inlined
def try_jump(player: Player, physics: Physics, fresh: bool, dashing: bool, locked: int) -> bool:
    """Jump, if a press is fresh or buffered and the player may. Returns whether it did."""
    pressed = fresh | (player.jump_down & (physics.jump_repeats > 0))
    buffered = player.buffer_left > 0
    has_footing = player.grounded | (player.coyote_left > 0)
    player.buffer_left = choose(
        pressed, int(physics.jump_buffer_frames), player.buffer_left - buffered
    )
    player.coyote_left = max(player.coyote_left - (not player.grounded), 0)

    if dashing or (player.grounded and not is_free(JUMP, locked)):
        return False
    may_kick = player.wall != 0 and physics.wall_jump_speed > 0 and is_free(WALL_JUMP, locked)
    if has_footing & (pressed | buffered) & is_free(JUMP, locked):
        use(player, JUMP)
        take_off(player, physics, physics.jump_speed + running_bonus(player, physics))
    # A button that is merely held repeats on the ground alone: it would waste these two at once.
    elif may_kick and (fresh or buffered > physics.jump_repeats):
        use(player, WALL_JUMP)
        push_off_wall(player, physics)
        take_off(player, physics, physics.wall_jump_speed)
    elif (player.air_jumps_left > 0) & fresh & is_free(AIR_JUMP, locked):
        use(player, AIR_JUMP if uses_left(player, AIR_JUMP) else JUMP)
        player.air_jumps_left -= 1
        take_off(player, physics, physics.air_jump_speed)
    else:
        return False
    return True


@inlined
def running_bonus(player: Player, physics: Physics) -> float:
    return physics.run_jump_bonus * min(abs(player.vx) / max(physics.run_speed, STILL), 1.0)


@inlined
def push_off_wall(player: Player, physics: Physics) -> None:
    if physics.wall_jump_push:
        player.vx = -player.wall * physics.wall_jump_push
        player.lock_left = int(physics.wall_jump_lock_frames) + 1  # and the jump's own frame


@inlined
def take_off(player: Player, physics: Physics, speed: float) -> None:
    player.vy = -speed
    player.grounded = False
    player.coyote_left = player.buffer_left = 0
    player.hold_left = int(physics.jump_hold_frames) + (physics.jump_hold_frames > 0)
    player.can_cut = True
    player.jumped_frame = player.frame


@inlined
def steer(player: Player, physics: Physics, on_ground: bool) -> None:
    if player.lock_left:
        player.lock_left -= 1
        return
    target = player.direction * (physics.run_speed if on_ground else physics.air_speed)
    gap = target - player.vx
    rate = physics.acceleration if player.direction else physics.deceleration
    share = physics.acceleration_share if player.direction else physics.deceleration_share
    change = rate + share * abs(gap)
    air_rate = physics.air_acceleration if player.direction else physics.air_deceleration
    if (air_rate >= 0) & (not on_ground):
        change = air_rate
    player.vx = target if change >= abs(gap) - STILL else player.vx + math.copysign(change, gap)


@inlined
def fall(player: Player, physics: Physics, jumped: bool) -> None:
    """Add gravity, unless the jump is being sustained, and cap the fall."""
    is_cut = player.can_cut & (not player.jump_down) & (player.vy < 0)
    player.vy = max(player.vy * physics.jump_cut, -physics.jump_cut_speed) if is_cut else player.vy
    player.can_cut &= player.jump_down

    sustained = (player.hold_left > 0) & player.jump_down
    player.hold_left = player.hold_left - 1 if sustained else 0
    weightless = sustained | (jumped & (physics.gravity_on_takeoff == 0))
    player.vy += 0.0 if weightless else physics.gravity * gravity_scale(player, physics)

    sliding = player.wall * player.direction > 0
    player.vy = min(player.vy, physics.max_fall_speed)
    player.vy = min(player.vy, physics.wall_slide_speed if sliding else math.inf)


@inlined
def start_drop(player: Player, physics: Physics, carried: float) -> None:
    """Make one frame of down enough, on a floor that has just `carried` the player down too."""
    if player.dropping and player.grounded:
        player.vy = max(player.vy + max(carried, 0.0), physics.whole_pixels)


@inlined
def gravity_scale(player: Player, physics: Physics) -> float:
    rising_released = (player.vy < -STILL) & (not player.jump_down)
    scale = physics.release_gravity_scale if rising_released else 1.0
    scale = physics.fall_gravity_scale if player.vy > STILL else scale
    hanging = player.jump_down & (abs(player.vy) < physics.apex_speed)
    return scale * (physics.apex_gravity_scale if hanging else 1.0)


@inlined
def cuts_jumps(physics: Physics) -> bool:
    return (physics.jump_cut != 1) | (physics.jump_cut_speed < math.inf)
