"""Moving the player among boxes, and what it touches on the way."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Edges, Layout, Physics, Player, World
from platform_env.sim.world.geometry import (
    ABSENT,
    NO_MOTION,
    body,
    edges,
    floored,
    overlap,
    room_x,
    room_y,
)
from platform_env.sim.world.kinds import GOAL, HAZARD, SOLID, TRIGGERS, is_among

TOUCHED_HAZARD, TOUCHED_GOAL = 1 << HAZARD, 1 << GOAL


@inlined
def destination(physics: Physics, position: float, speed: float) -> float:
    """Where a move ends if nothing is in the way."""
    if physics.whole_pixels and speed:
        rounded = floored(position + speed)
        return max(rounded, position) if speed > 0 else rounded
    return position + speed


@inlined
def move_x(player: Player, physics: Physics, world: World, level: Layout, near: range) -> None:
    target = destination(physics, player.x, player.vx)
    low, high = room_x(player, physics, world, level, near, NO_MOTION)
    player.x = min(max(target, low), high)
    player.vx = 0.0 if abs(player.x - target) > EPSILON else player.vx


@inlined
def move_y(player: Player, physics: Physics, world: World, level: Layout, near: range) -> None:
    target = destination(physics, player.y, player.vy)
    unrounded = player.y + player.vy
    ceiling, floor = room_y(player, physics, world, level, near, NO_MOTION)
    if (player.vy >= 0) & (unrounded >= floor - EPSILON):
        land(player, physics, floor)
        return
    player.grounded = False
    if (player.vy < 0) & (target <= ceiling + EPSILON) and not (
        physics.corner_correction and slip_past_corner(player, physics, world, level, near, target)
    ):
        player.y, player.vy = ceiling, physics.ceiling_bounce
        player.hold_left = 0
    else:
        player.y = target


@inlined
def land(player: Player, physics: Physics, y: float) -> None:
    player.landed_frame = player.landed_frame if player.grounded else player.frame
    player.y, player.vy = y, 0.0
    player.grounded = True
    player.coyote_left = int(physics.coyote_frames)
    player.air_jumps_left = int(physics.air_jumps)
    player.hold_left = player.lock_left = 0


@outlined
def slip_past_corner(
    player: Player, physics: Physics, world: World, level: Layout, near: range, target: float
) -> bool:
    """Nudge a rising player sideways, if that clears the way up to y = `target`."""
    me = body(player, physics)
    climb = (me[0], target - 2 * EPSILON, me[2], me[3])
    to_left, to_right = 0.0, 0.0
    for entry in near:
        box = world.boxes[world.entries[entry]]
        it = edges(world, box, physics, player.frame)
        if box.kind == SOLID and overlap(climb, it):
            to_left, to_right = max(to_left, me[2] - it[0]), max(to_right, it[2] - me[0])
    nudge = -to_left if to_left < to_right else to_right
    low, high = room_x(player, physics, world, level, near, NO_MOTION)
    if abs(nudge) > physics.corner_correction + EPSILON:
        return False
    if not low - EPSILON <= me[0] + nudge <= high + EPSILON:
        return False
    player.x += nudge
    if room_y(player, physics, world, level, near, NO_MOTION)[0] < target - EPSILON:
        return True
    player.x = me[0]
    return False


@inlined
def feel_for_walls(
    player: Player, physics: Physics, world: World, level: Layout, near: range
) -> None:
    if physics.wall_jump_speed > 0 or physics.wall_slide_speed < math.inf:
        low, high = room_x(player, physics, world, level, near, NO_MOTION)
        player.wall = 1 if high - player.x < EPSILON else -int(player.x - low < EPSILON)


@inlined
def touched(player: Player, physics: Physics, world: World, near: range, start: Edges) -> int:
    """The kinds of box, as bits, that the body met on its way from `start`: along x, then y."""
    end = body(player, physics)
    left, right = min(start[0], end[0]), max(start[2], end[2])
    top, bottom = min(start[1], end[1]), max(start[3], end[3])
    kinds = 0
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if not is_among(box.kind, TRIGGERS):
            continue
        it = edges(world, box, physics, player.frame)
        if box.motion < 0:
            met = overlap((left, start[1], right, start[3]), it)
            met |= overlap((end[0], top, end[2], bottom), it)
        else:
            met = paths_cross(start, end, edges(world, box, physics, player.frame - 1), it)
        kinds |= int(met) << box.kind
    return kinds


@inlined
def paths_cross(a_start: Edges, a_end: Edges, b_start: Edges, b_end: Edges) -> bool:
    """Whether two boxes overlap at any moment, as each moves in a straight line."""
    if b_start[0] == ABSENT or b_end[0] == ABSENT:
        return overlap(a_end, b_end)
    early_x, late_x = _overlap_times(
        b_start[0] - a_start[2],
        b_start[2] - a_start[0],
        a_end[0] - a_start[0] - b_end[0] + b_start[0],
    )
    early_y, late_y = _overlap_times(
        b_start[1] - a_start[3],
        b_start[3] - a_start[1],
        a_end[1] - a_start[1] - b_end[1] + b_start[1],
    )
    return max(early_x, early_y, 0.0) < min(late_x, late_y, 1.0)


@inlined
def _overlap_times(low: float, high: float, closing: float) -> tuple[float, float]:
    """The part of a frame during which `closing` × time lies between `low` and `high`."""
    low, high = low + EPSILON, high - EPSILON
    if closing == 0:
        return (0.0, 1.0) if low < 0 < high else (1.0, 0.0)
    return min(low / closing, high / closing), max(low / closing, high / closing)
