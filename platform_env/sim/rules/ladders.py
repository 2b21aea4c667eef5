"""Grabbing, climbing and leaving ladders."""

import math

from platform_env.sim.actions import DOWN, UP
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Layout, Physics, Player, World
from platform_env.sim.rules.collision import land_if_on_floor
from platform_env.sim.rules.movement import STILL, take_off
from platform_env.sim.rules.pickups import JUMP, is_free, use
from platform_env.sim.world.geometry import around, body, edges, overlap_x
from platform_env.sim.world.kinds import LADDER


@inlined
def jump_off_ladder(player: Player, physics: Physics, fresh: bool, locked: int) -> bool:
    """Only a fresh press jumps: one that repeats would never let a jump end on a ladder."""
    if not (player.climbing and fresh and is_free(JUMP, locked)):
        return False
    use(player, JUMP)
    player.climbing = False
    take_off(player, physics, physics.jump_speed)
    return True


@outlined
def climb(player: Player, physics: Physics, world: World, level: Layout) -> bool:
    """Grab a ladder or stay on it, and set the speed. Returns whether the player is on one."""
    top, bottom, off_centre = _ladder_at(player, physics, world, level)
    feet, speed = player.y + physics.height, physics.climb_speed
    goes_up = top < feet - EPSILON
    goes_down = bottom > feet + (1.0 if physics.whole_pixels else 0.0) + EPSILON
    if player.vertical == UP:
        grabs = goes_up
    else:
        grabs = player.vertical == DOWN and (goes_down or (goes_up and not player.grounded))
    # Were a fast rise no bar, jumping and grabbing again would be the quickest way up.
    player.climbing = (player.climbing and goes_up) or (grabs and player.vy >= -speed - STILL)
    if not player.climbing:
        return False

    # The ladder draws the body in, so that it finds a hatch no wider than itself.
    drawn = min(max(off_centre, -speed), speed) if player.vertical else 0.0
    player.vx = player.direction * speed if player.direction else drawn
    player.vy = max(player.vertical * speed, top - feet)
    if goes_down:  # through one-way floors, but not the one that the ladder stands on
        player.vy, player.dropping = min(player.vy, bottom - feet), True
    player.air_jumps_left = int(physics.air_jumps)
    player.coyote_left = player.hold_left = player.lock_left = 0
    player.can_cut = False
    return True


@outlined
def leave_ladder(player: Player, physics: Physics, world: World, level: Layout) -> None:
    """After the move: on the ground, past the ladder's side or foot, or standing on its top."""
    top = _ladder_at(player, physics, world, level)[0]
    if player.grounded or top >= player.y + physics.height - EPSILON:
        player.climbing = player.dropping = False
        player.vy = max(player.vy, 0.0)
        land_if_on_floor(player, physics, world, level)


@outlined
def _ladder_at(
    player: Player, physics: Physics, world: World, level: Layout
) -> tuple[float, float, float]:
    """The top and bottom of the ladders that the body is on or in, and the way into the nearest."""
    me = body(player, physics)
    top, bottom, off_centre = math.inf, -math.inf, math.inf
    for entry in around(player, physics, world, level, 0.0, 0.0):
        box = world.boxes[world.entries[entry]]
        if box.kind != LADDER:
            continue
        it = edges(world, box, physics, player.frame)
        if it[1] <= me[3] + EPSILON and me[1] < it[3] - EPSILON and overlap_x(me, it):
            top, bottom = min(top, it[1]), max(bottom, it[3])
            to_middle = (it[0] + it[2] - me[0] - me[2]) / 2
            spare = max(it[2] - it[0] - physics.width, 0.0) / 2
            way_in = to_middle - min(max(to_middle, -spare), spare)
            off_centre = way_in if abs(way_in) < abs(off_centre) else off_centre
    return top, bottom, off_centre
