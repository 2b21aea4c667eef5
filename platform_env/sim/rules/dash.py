"""The dash: some frames in one direction, without gravity."""

import math

from platform_env.sim.actions import HOLDS_DASH
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Physics, Player
from platform_env.sim.rules.pickups import DASH, is_free, use


@inlined
def dash(player: Player, physics: Physics, action: int, locked: int) -> bool:
    """Start, continue or end a dash. Returns whether the player dashes on this frame."""
    fresh = HOLDS_DASH[action] and not player.dash_down
    player.dash_down = HOLDS_DASH[action]
    if player.dash_left > 1:
        player.dash_left -= 1
        if physics.dash_deceleration:
            _cap_speed(player, max(_speed(player) - physics.dash_deceleration, 0.0))
        return True
    if player.dash_left:
        end_dash(player, physics)
    if player.dash_wait:
        player.dash_wait -= 1
        return False
    if not fresh or player.dashes_left <= 0 or not is_free(DASH, locked):
        return False

    use(player, DASH)
    down = player.vertical if physics.dash_directions > 2 else 0
    across = player.direction if down else player.facing
    speed = physics.dash_speed / math.sqrt(across * across + down * down)
    player.vx, player.vy = across * speed, down * speed
    player.dash_left = int(physics.dash_frames)
    player.dashes_left -= 1
    player.hold_left = player.lock_left = 0
    player.can_cut = player.climbing = False
    if down < 0:
        player.grounded, player.coyote_left = False, 0
    return True


@inlined
def end_dash(player: Player, physics: Physics) -> None:
    """The player carries on the same way, no faster than it runs."""
    player.dash_left, player.dash_wait = 0, int(physics.dash_cooldown_frames)
    _cap_speed(player, physics.run_speed)


@inlined
def _speed(player: Player) -> float:
    return math.sqrt(player.vx * player.vx + player.vy * player.vy)


@inlined
def _cap_speed(player: Player, limit: float) -> None:
    speed = _speed(player)
    if speed > limit:
        player.vx, player.vy = player.vx / speed * limit, player.vy / speed * limit


@inlined
def restore_dashes(player: Player, physics: Physics) -> None:
    """On the ground or a ladder; but not during a dash, which may yet leave the ledge."""
    if (player.grounded or player.climbing) and player.dash_left <= 1:
        player.dashes_left = int(physics.dashes)
