"""One frame of physics, for one player. Every environment, search and replay runs this."""

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import (
    EPSILON,
    FELL,
    KILLED,
    RUNNING,
    WON,
    Layout,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.collision import (
    TOUCHED_GOAL,
    TOUCHED_HAZARD,
    feel_for_walls,
    land,
    move_x,
    move_y,
    touched,
)
from platform_env.sim.rules.movement import fall, read_buttons, steer, try_jump
from platform_env.sim.rules.platforms import move_with_platforms
from platform_env.sim.world.geometry import NO_MOTION, around, body, room_y

LONG_AGO = -(2**20)  # a frame


@inlined
def advance_frame(
    player: Player, physics: Physics, world: World, level: Layout, action: int
) -> int:
    """Returns RUNNING, WON, KILLED or FELL."""
    player.frame += 1
    met = move_with_platforms(player, physics, world, level) if level.has_platforms else 0

    fresh_press = read_buttons(player, action)
    jumped = try_jump(player, physics, fresh_press)
    steer(player, physics)
    fall(player, physics, jumped)

    start = body(player, physics)
    near = around(player, physics, world, level, player.vx, player.vy)
    move_x(player, physics, world, level, near)
    move_y(player, physics, world, level, near)
    feel_for_walls(player, physics, world, level, near)
    met |= touched(player, physics, world, near, start)

    if met & TOUCHED_GOAL:
        return WON
    if met & TOUCHED_HAZARD:
        return KILLED
    return FELL if player.y > level.height else RUNNING


@outlined
def spawn(
    player: Player, physics: Physics, world: World, level: Layout, x: float, y: float
) -> None:
    """Put the player at rest with its feet at x, y. The clock and the buttons are kept."""
    player.x = max(min(x - physics.width / 2, level.width - physics.width), 0.0)
    player.y = y - physics.height
    player.vx = player.vy = 0.0
    player.coyote_left = player.buffer_left = player.hold_left = player.lock_left = 0
    player.air_jumps_left = int(physics.air_jumps)
    player.wall = 0
    player.facing = 1
    player.can_cut = player.grounded = False
    near = around(player, physics, world, level, 0.0, 0.0)
    floor = room_y(player, physics, world, level, near, NO_MOTION)[1]
    if floor - player.y < EPSILON:
        land(player, physics, floor)
    player.jumped_frame = player.landed_frame = player.bounced_frame = LONG_AGO
