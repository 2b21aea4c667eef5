"""Moving platforms and conveyors, which carry, push and crush the player."""

import numpy as np

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Box, Edges, Layout, Physics, Player, World
from platform_env.sim.rules.collision import destination
from platform_env.sim.rules.slopes import walk
from platform_env.sim.rules.touching import touch
from platform_env.sim.world.geometry import (
    ABSENT,
    NO_MOTION,
    around,
    body,
    edges,
    edges_before,
    is_conveyor,
    is_floor,
    is_wall,
    launch_of,
    overlap,
    overlap_x,
    overlap_y,
    room_x,
    room_y,
)
from platform_env.sim.world.kinds import SOLID

CRUSHED = 1 << 30  # beside the kinds of box that were touched


@outlined
def move_with_platforms(
    player: Player, physics: Physics, world: World, level: Layout
) -> tuple[int, float, float]:
    """Returns what the player touched, as `touch` does, and the velocity of its floor."""
    start = body(player, physics)
    carried = met_any = False
    kinds, last = 0, -1
    floor_vx = surface_speed = (
        _surface_speed(player, physics, world, level) if level.has_conveyors else 0.0
    )
    floor_vy = 0.0
    near = around(player, physics, world, level, 0.0, 0.0)
    entry = np.int64(near.stop)
    while entry > np.int64(near.start):  # backward, which takes the platforms in the level's order
        entry -= 1
        box, me = world.boxes[world.entries[entry]], body(player, physics)
        if box.motion <= last or not (is_floor(player, box, True) and _comes_near(box, me)):
            continue
        last, met_any = box.motion, True
        old = edges_before(world, box, physics, player.frame)
        new = edges(world, box, physics, player.frame)
        if old[0] == ABSENT or new[0] == ABSENT:
            continue
        rides = player.grounded and abs(me[3] - old[1]) < EPSILON and overlap_x(me, old)
        if rides and not carried:
            carried = True
            dx, dy = new[0] - old[0], new[1] - me[3]
            floor_vx, floor_vy = floor_vx + dx, dy
        else:
            dx, dy = _push(me, old, new, box.kind == SOLID)
        if dx or dy:
            blocked_x, blocked_y = _shove(player, physics, world, level, dx, dy, last)
            pinned = (blocked_x and not rides) or (blocked_y and (dy < 0 or not rides))
            kinds |= CRUSHED if pinned and box.kind == SOLID else 0
            near = around(player, physics, world, level, 0.0, 0.0)
            entry = np.int64(near.stop)
    if met_any and _inside_platform(player, physics, world, near):
        kinds |= CRUSHED
    if surface_speed:
        dx = destination(physics, player.x, surface_speed) - player.x
        _shove(player, physics, world, level, dx, 0.0, NO_MOTION)
    if body(player, physics) != start:
        near = around(player, physics, world, level, start[0] - player.x, start[1] - player.y)
        extended = level.extended or physics.extended > 0
        kinds |= touch(player, physics, world, level, near, start, start[1], extended)
    return kinds, floor_vx, floor_vy


@inlined
def keep_momentum(player: Player, physics: Physics, floor_vx: float, floor_vy: float) -> None:
    """After the move, on the frame on which the player leaves a floor of that velocity."""
    if physics.platform_momentum and not (player.grounded or player.climbing or player.dash_left):
        player.vx += physics.platform_momentum * floor_vx
        player.vy += physics.platform_momentum * floor_vy


@outlined
def _surface_speed(player: Player, physics: Physics, world: World, level: Layout) -> float:
    """In px per frame, of the conveyor that bears the most of the feet; 0 if none bears any."""
    me, speed, most = body(player, physics), 0.0, EPSILON
    for entry in around(player, physics, world, level, 0.0, 0.0):
        box = world.boxes[world.entries[entry]]
        if player.grounded and is_conveyor(level, box):
            it = edges(world, box, physics, player.frame - 1)
            borne = min(me[2], it[2]) - max(me[0], it[0])
            if abs(me[3] - it[1]) < EPSILON and borne > most:
                speed, most = launch_of(world, level, box)[0] / physics.fps, borne
    return speed


@inlined
def _comes_near(box: Box, me: Edges) -> bool:
    """Whether a moving box's trajectory reaches the body."""
    return overlap(me, (box.left - 1, box.top - 1, box.right + 1, box.bottom + 1))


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
    if level.has_slopes and dx:
        before = player.y
        walk(player, physics, world, level, x, False, by)
        y = min(y, player.y) if player.y < before - EPSILON else y
        near = around(player, physics, world, level, 0.0, y - player.y)
    else:
        low, high = room_x(player, physics, world, level, near, by, level.extended)
        player.x = min(max(x, low), high)
    low, high = room_y(player, physics, world, level, near, by, level.extended)
    player.y = min(max(y, low), high)
    return abs(player.x - x) > EPSILON, abs(player.y - y) > EPSILON


@inlined
def _inside_platform(player: Player, physics: Physics, world: World, near: range) -> bool:
    me = body(player, physics)
    for entry in near:
        box = world.boxes[world.entries[entry]]
        is_platform = box.motion >= 0 and is_wall(player, box, True) and _comes_near(box, me)
        if is_platform and overlap(me, edges(world, box, physics, player.frame)):
            return True
    return False
