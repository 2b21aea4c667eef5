"""One frame of physics, for one player. Every environment, search and replay runs this.

A game is `extended` if it has anything but running and jumping among flat boxes, hazards and goals.
The frame is written once, and compiled with and without those parts, so that other games don't pay
for them.
"""

from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.player_state import start_life
from platform_env.sim.records import (
    FELL,
    KILLED,
    LONG_AGO,
    RUNNING,
    WON,
    Layout,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.collision import feel_for_walls, land_if_on_floor, move_x, move_y
from platform_env.sim.rules.dash import dash, restore_dashes
from platform_env.sim.rules.health import is_killed
from platform_env.sim.rules.ladders import climb, jump_off_ladder, leave_ladder
from platform_env.sim.rules.movement import fall, read_buttons, start_drop, steer, try_jump
from platform_env.sim.rules.pickups import still_locked
from platform_env.sim.rules.platforms import CRUSHED, keep_momentum, move_with_platforms
from platform_env.sim.rules.slopes import step_onto_slope
from platform_env.sim.rules.touching import TOUCHED_GOAL, bounce, touch
from platform_env.sim.world.geometry import around, body
from platform_env.sim.world.kinds import DEADLY


@kernel
def advance_frame(
    player: Player, physics: Physics, world: World, level: Layout, action: int
) -> int:
    """Returns RUNNING, WON, KILLED or FELL."""
    if level.extended or physics.extended:
        return _extended_frame(player, physics, world, level, action)
    return _frame(player, physics, world, level, action, False)


@inlined
def advance_frame_inlined(
    player: Player, physics: Physics, world: World, level: Layout, action: int
) -> int:
    """For a batch's loop, in which a call would add a twentieth to the step of a plain game."""
    if level.extended or physics.extended:
        return advance_frame(player, physics, world, level, action)
    return _frame(player, physics, world, level, action, False)


@outlined
def _extended_frame(
    player: Player, physics: Physics, world: World, level: Layout, action: int
) -> int:
    return _frame(player, physics, world, level, action, True)


@inlined
def _frame(
    player: Player, physics: Physics, world: World, level: Layout, action: int, extended: bool
) -> int:
    player.frame += 1
    last_y = player.y
    met, floor_vx, floor_vy = 0, 0.0, 0.0
    if level.has_platforms:
        met, floor_vx, floor_vy = move_with_platforms(player, physics, world, level)

    fresh_press = read_buttons(player, physics, action, extended)
    locked = still_locked(player, level) if extended else 0
    dashing = extended and dash(player, physics, action, locked)
    keeps_grip = extended and player.grounded and physics.ground_steering_on_takeoff > 0
    jumped = extended and jump_off_ladder(player, physics, fresh_press, locked)
    jumped = jumped or try_jump(player, physics, fresh_press, dashing, locked)
    may_climb = extended and level.has_ladders and not (dashing or jumped)
    if not (dashing or (may_climb and climb(player, physics, world, level))):
        steer(player, physics, player.grounded or keeps_grip)
        fall(player, physics, jumped)
        if extended:
            start_drop(player, physics, player.y - last_y)

    start, was_grounded = body(player, physics), player.grounded
    near = around(player, physics, world, level, player.vx, player.vy)
    near = move_x(player, physics, world, level, near, extended)
    turn = player.y
    move_y(player, physics, world, level, near, start[1], extended)
    if extended:
        keep_momentum(player, physics, floor_vx, floor_vy)
        if player.y > start[1] and not (was_grounded and player.grounded):
            bounce(player, physics, world, level, near, start, turn)
        if player.climbing:
            leave_ladder(player, physics, world, level)
        restore_dashes(player, physics)
    feel_for_walls(player, physics, world, level, near, extended)
    met |= touch(player, physics, world, level, near, start, turn, extended)

    if met & TOUCHED_GOAL or (extended and level.wins_by_collecting and player.collected):
        return WON
    if met & CRUSHED or (is_killed(player, physics, met) if extended else met & DEADLY != 0):
        return KILLED
    return FELL if player.y > level.height else RUNNING


@kernel
def spawn(
    player: Player, physics: Physics, world: World, level: Layout, x: float, y: float
) -> None:
    """Start a life, with the feet at x, y."""
    start_life(player)
    player.x = max(min(x - physics.width / 2, level.width - physics.width), 0.0)
    player.y = y - physics.height
    player.air_jumps_left, player.dashes_left = int(physics.air_jumps), int(physics.dashes)
    if level.has_slopes:
        step_onto_slope(player, physics, world, level)
    land_if_on_floor(player, physics, world, level)
    player.landed_frame = LONG_AGO
