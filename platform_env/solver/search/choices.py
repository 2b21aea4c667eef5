"""Which actions a search tries from a state. A coarse one leaves out buttons that do nothing."""

from platform_env.sim.actions import (
    DOWN,
    HOLDS_DASH,
    HOLDS_JUMP,
    VERTICAL,
    WITHOUT_DASH,
    WITHOUT_VERTICAL,
)
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Array, Layout, Physics, Player, World
from platform_env.sim.rules.movement import cuts_jumps
from platform_env.sim.world.geometry import body, overlap, place_of
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import LADDER, ONE_WAY
from platform_env.solver.search.records import Resolution


@inlined
def jump_matters(player: Player, physics: Physics) -> bool:
    if player.grounded or player.coyote_left or player.air_jumps_left or player.hold_left:
        return True
    cuts = physics.release_gravity_scale != 1 or cuts_jumps(physics)
    holds = player.jump_down and (physics.apex_speed > 0 or (cuts and player.vy < 0))
    return holds or physics.wall_jump_speed > 0 or player.climbing


@outlined
def worth_trying(
    actions: Array,
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    resolution: Resolution,
) -> int:
    """Those of the game's actions whose up, down and dash may matter here, as bits."""
    may_climb, may_drop = _ways_up_and_down(player, physics, world, level, resolution.hold)
    may_dash = player.dashes_left > 0 and not (player.dash_down or player.dash_wait)
    chosen = 0
    for action in actions:
        vertical = VERTICAL[action]
        if HOLDS_DASH[action]:
            aims = not vertical or physics.dash_directions == 8
            matters = may_dash and aims and not HOLDS_JUMP[action]
        else:
            matters = not vertical or may_climb or (may_drop and vertical == DOWN)
        chosen |= int(matters or resolution.every_action) << action
    return chosen


@inlined
def nearest_to(action: int, chosen: int) -> int:
    """The action itself if it is among those bits, or else without the buttons that rule it out."""
    action = action if chosen >> action & 1 else WITHOUT_DASH[action]
    return int(action if chosen >> action & 1 else WITHOUT_VERTICAL[action])


@inlined
def _ways_up_and_down(
    player: Player, physics: Physics, world: World, level: Layout, frames: int
) -> tuple[bool, bool]:
    """Whether a ladder, and a floor to drop through, may be met within so many frames."""
    across = frames * max(abs(player.vx), physics.run_speed, physics.air_speed)
    down = frames * (abs(player.vy) + physics.gravity * frames) + 1
    me = body(player, physics)
    around = (me[0] - across, me[1] - down, me[2] + across, me[3] + down)
    may_climb = may_drop = False
    for entry in nearby(world, level, *around):
        box = world.boxes[world.entries[entry]]
        if box.kind == LADDER or (box.kind == ONE_WAY and physics.drop_through):
            is_near = overlap(around, place_of(world, box, physics, player.frame))
            may_climb |= is_near and box.kind == LADDER
            may_drop |= is_near
    return may_climb, may_drop
