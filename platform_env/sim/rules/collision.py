"""Moving the player among floors and walls."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Layout, Physics, Player, World
from platform_env.sim.rules.slopes import slide_down, slope_across, walk
from platform_env.sim.world.geometry import (
    NO_MOTION,
    around,
    body,
    edges_under,
    floored,
    is_wall,
    overlap,
    room_x,
    room_y,
    wall_in,
)
from platform_env.sim.world.grid import nearby


@inlined
def destination(physics: Physics, position: float, speed: float) -> float:
    """Where a move ends if nothing is in the way."""
    if physics.whole_pixels and speed:
        rounded = floored(position + speed)
        return max(rounded, position) if speed > 0 else rounded
    return position + speed


@inlined
def move_x(
    player: Player, physics: Physics, world: World, level: Layout, near: range, extended: bool
) -> range:
    """Returns the boxes that are `near` the frame's whole move, which a slope may have bent."""
    target = destination(physics, player.x, player.vx)
    if not (extended and level.has_slopes):
        low, high = room_x(player, physics, world, level, near, NO_MOTION, extended)
        player.x = min(max(target, low), high)
    elif target != player.x:
        x, y = player.x, player.y
        walk(player, physics, world, level, target, player.grounded, NO_MOTION)
        if player.y - y > physics.floor_snap + EPSILON:  # the floor falls away too fast to follow
            player.x, player.y = x, y
            walk(player, physics, world, level, target, False, NO_MOTION)
            player.vy = player.vy if physics.gravity_on_takeoff else min(player.vy, 0.0)
        if player.y != y:
            slack = 2 + physics.corner_correction
            left, right = min(x, player.x) - slack, max(x, player.x) + physics.width + slack
            top = min(y, player.y) + min(player.vy, 0.0) - 2
            bottom = max(y, player.y) + max(player.vy, 0.0) + physics.height + 2
            near = nearby(world, level, left, top, right, bottom)
    player.vx = 0.0 if abs(player.x - target) > EPSILON else player.vx
    return near


@inlined
def move_y(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    near: range,
    start: float,
    extended: bool,
) -> None:
    """`start` is y before `move_x`. What a slope has lifted the player since is part of a rise."""
    target = destination(physics, player.y, player.vy)
    if extended and player.vy < 0:
        target = min(destination(physics, start, player.vy), player.y)
    unrounded = player.y + player.vy
    ceiling, floor = room_y(player, physics, world, level, near, NO_MOTION, extended)
    if (player.vy >= 0) & (unrounded >= floor - EPSILON):
        slides = extended and level.has_slopes and physics.floor_snap < math.inf
        slides = slides and not player.grounded
        land(player, physics, floor)
        if slides:
            slide_down(player, physics, world, level, unrounded - floor)
        return
    player.grounded = False
    if (player.vy < 0) & (target <= ceiling + EPSILON) and not (
        physics.corner_correction and slip_past_corner(player, physics, world, level, near, target)
    ):
        is_steered = extended and (player.dash_left > 0 or player.climbing)
        player.y, player.vy = ceiling, 0.0 if is_steered else physics.ceiling_bounce
        player.hold_left = 0
    else:
        player.y = target


@inlined
def land(player: Player, physics: Physics, y: float) -> None:
    player.landed_frame = player.landed_frame if player.grounded else player.frame
    player.lock_left = player.lock_left if player.grounded else 0  # a spring's, along the ground
    player.y, player.vy = y, 0.0
    player.grounded = True
    player.coyote_left = int(physics.coyote_frames)
    player.air_jumps_left = int(physics.air_jumps)
    player.hold_left = 0


@outlined
def land_if_on_floor(player: Player, physics: Physics, world: World, level: Layout) -> None:
    near = around(player, physics, world, level, 0.0, 0.0)
    floor = room_y(player, physics, world, level, near, NO_MOTION, level.extended)[1]
    if floor - player.y < EPSILON:
        land(player, physics, floor)


@outlined
def slip_past_corner(
    player: Player, physics: Physics, world: World, level: Layout, near: range, target: float
) -> bool:
    """Nudge a rising player sideways, if that clears the way up to y = `target`."""
    me, extended = body(player, physics), level.extended
    climb = (me[0], target - 2 * EPSILON, me[2], me[3])
    to_left, to_right = 0.0, 0.0
    for entry in near:
        box = world.boxes[world.entries[entry]]
        it = edges_under(world, box, physics, player.frame, me, extended)
        if is_wall(player, box, extended) and overlap(climb, it):
            to_left, to_right = max(to_left, me[2] - it[0]), max(to_right, it[2] - me[0])
    nudge = -to_left if to_left < to_right else to_right
    low, high = room_x(player, physics, world, level, near, NO_MOTION, extended)
    if abs(nudge) > physics.corner_correction + EPSILON:
        return False
    if not low - EPSILON <= me[0] + nudge <= high + EPSILON:
        return False
    swept = (me[0] + min(nudge, 0.0), me[1], me[2] + max(nudge, 0.0), me[3])
    if level.has_slopes and (
        slope_across(player, physics, world, near, swept)
        or wall_in(player, physics, world, level, swept) < math.inf
    ):
        return False
    player.x += nudge
    if room_y(player, physics, world, level, near, NO_MOTION, extended)[0] < target - EPSILON:
        return True
    player.x = me[0]
    return False


@inlined
def feel_for_walls(
    player: Player, physics: Physics, world: World, level: Layout, near: range, extended: bool
) -> None:
    if physics.wall_jump_speed > 0 or physics.wall_slide_speed < math.inf:
        low, high = room_x(player, physics, world, level, near, NO_MOTION, extended)
        player.wall = 1 if high - player.x < EPSILON else -int(player.x - low < EPSILON)
