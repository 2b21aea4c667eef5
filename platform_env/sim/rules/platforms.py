"""Moving platforms, which carry, push and crush the player."""

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Edges, Layout, Physics, Player, World
from platform_env.sim.rules.collision import TOUCHED_HAZARD, touched
from platform_env.sim.world.geometry import (
    around,
    body,
    moving_edges,
    overlap,
    overlap_x,
    overlap_y,
    room_x,
    room_y,
)
from platform_env.sim.world.kinds import FLOORS, SOLID, is_among


@outlined
def move_with_platforms(player: Player, physics: Physics, world: World, level: Layout) -> int:
    """Returns what the player touched, as `collision.touched` does. A crush is a hazard."""
    start = body(player, physics)
    carried = False
    kinds = 0
    for row in range(level.motion_first, level.motion_stop):
        motion = world.motions[row]
        if not is_among(motion.kind, FLOORS):
            continue
        old = moving_edges(world, motion, physics, player.frame - 1)
        new = moving_edges(world, motion, physics, player.frame)
        me = body(player, physics)
        rides = player.grounded and abs(me[3] - old[1]) < EPSILON and overlap_x(me, old)
        if rides and not carried:
            carried = True
            dx, dy = new[0] - old[0], new[1] - me[3]
        else:
            dx, dy = _push(me, old, new, motion.kind == SOLID)
        if dx or dy:
            blocked_x, blocked_y = _shove(player, physics, world, level, dx, dy, row)
            pinned = (blocked_x and not rides) or (blocked_y and (dy < 0 or not rides))
            kinds |= TOUCHED_HAZARD if pinned and motion.kind == SOLID else 0
    if body(player, physics) != start:
        near = around(player, physics, world, level, start[0] - player.x, start[1] - player.y)
        kinds |= touched(player, physics, world, near, start)
    return kinds | (TOUCHED_HAZARD if _inside_platform(player, physics, world, level) else 0)


@inlined
def _push(me: Edges, old: Edges, new: Edges, solid: bool) -> tuple[float, float]:
    """How far a platform moves a player who is in its way. It too goes along x, then y."""
    if solid and overlap_y(me, old):
        if old[2] <= me[0] + EPSILON < new[2]:
            return new[2] - me[0], 0.0
        if new[0] < me[2] - EPSILON <= old[0]:
            return new[0] - me[2], 0.0
    elif overlap_x(me, new):
        if new[1] < me[3] - EPSILON <= old[1]:
            return 0.0, new[1] - me[3]
        if solid and old[3] <= me[1] + EPSILON < new[3]:
            return 0.0, new[3] - me[1]
    return 0.0, 0.0


@inlined
def _shove(
    player: Player, physics: Physics, world: World, level: Layout, dx: float, dy: float, by: int
) -> tuple[bool, bool]:
    """Move the player as far as other boxes allow. Returns on which axes they stopped it."""
    x, y = player.x + dx, player.y + dy
    near = around(player, physics, world, level, dx, dy)
    low, high = room_x(player, physics, world, level, near, by)
    player.x = min(max(x, low), high)
    low, high = room_y(player, physics, world, level, near, by)
    player.y = min(max(y, low), high)
    return abs(player.x - x) > EPSILON, abs(player.y - y) > EPSILON


@inlined
def _inside_platform(player: Player, physics: Physics, world: World, level: Layout) -> bool:
    for row in range(level.motion_first, level.motion_stop):
        motion = world.motions[row]
        if motion.kind == SOLID and overlap(
            body(player, physics), moving_edges(world, motion, physics, player.frame)
        ):
            return True
    return False
