"""Hit points: what a hazard or an enemy does to a player who has more than one."""

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Physics, Player
from platform_env.sim.rules.touching import throw
from platform_env.sim.world.kinds import DEADLY


@inlined
def is_killed(player: Player, physics: Physics, met: int) -> bool:
    """Take a hit point if the kinds that were `met` hurt. Returns whether it was the last."""
    if player.invulnerable_left:
        player.invulnerable_left -= 1
        return False
    if not met & DEADLY:
        return False
    if player.damage + 1 >= physics.hit_points:
        return True
    _take_hit(player, physics)
    return False


@outlined
def _take_hit(player: Player, physics: Physics) -> None:
    player.damage += 1
    player.invulnerable_left = int(physics.invulnerable_frames)
    if physics.knockback_speed:
        throw(player, physics, -player.facing * physics.knockback_speed, -physics.knockback_speed)
