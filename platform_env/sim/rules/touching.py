"""What the player touches on its way: goals, hazards, enemies, springs, keys and the like.

The way runs from the body's `start` along x, or along a slope, to the height `turn`; then along y.
"""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Box, Edges, Layout, Physics, Player, World
from platform_env.sim.rules.dash import end_dash
from platform_env.sim.rules.pickups import take
from platform_env.sim.world.geometry import (
    ABSENT,
    body,
    edges,
    edges_before,
    is_gone,
    is_shut,
    launch_of,
    overlap,
    remove,
)
from platform_env.sim.world.kinds import (
    CHECKPOINT,
    DEADLY,
    ENEMY,
    GOAL,
    KEY,
    PICKUP,
    SPRING,
    TRIGGERS,
    is_among,
)

TOUCHED_GOAL = 1 << GOAL
THROWN_LOCK_SECONDS = 0.15  # without steering, after a sideways launch or a knockback


@inlined
def touch(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    near: range,
    start: Edges,
    turn: float,
    extended: bool,
) -> int:
    """Set off what the body met on its way. Returns the kinds of those boxes, as bits."""
    kinds = 0
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if not is_among(box.kind, TRIGGERS):
            continue
        if extended and (is_gone(player, box) or is_shut(box, player.collected)):
            continue
        if _passes_clear(player, physics, box, start, turn):
            continue
        margin = _unhurt_margin(physics) if extended and is_among(box.kind, DEADLY) else (0.0, 0.0)
        met = _meets(player, physics, world, box, start, turn, margin, extended)
        kinds |= int(met) << box.kind
        if extended and met:
            _set_off(player, physics, world, level, box, start)
    return kinds


@inlined
def _passes_clear(player: Player, physics: Physics, box: Box, start: Edges, turn: float) -> bool:
    """Of a moving box's whole path, which is quicker to tell than where on it the box is."""
    if box.motion < 0:
        return False
    left, right = min(start[0], player.x), max(start[0], player.x) + physics.width
    top, bottom = min(start[1], turn, player.y), max(start[1], turn, player.y) + physics.height
    return not overlap(
        (left - 1, top - 1, right + 1, bottom + 1), (box.left, box.top, box.right, box.bottom)
    )


@inlined
def _meets(
    player: Player,
    physics: Physics,
    world: World,
    box: Box,
    start: Edges,
    turn: float,
    margin: tuple[float, float],
    extended: bool,
) -> bool:
    """The body counts without a `margin` on each side, and one above and below."""
    end, it = body(player, physics), edges(world, box, physics, player.frame)
    corner, is_bent = (end[0], turn, end[2], turn + physics.height), turn != start[1]
    if extended:
        start, corner, end = _shrunk(start, margin), _shrunk(corner, margin), _shrunk(end, margin)
    if box.motion >= 0:
        return paths_cross(start, end, edges_before(world, box, physics, player.frame), it)
    if extended and is_bent:
        met = paths_cross(start, corner, it, it)
    else:
        met = overlap((min(start[0], end[0]), start[1], max(start[2], end[2]), start[3]), it)
    return met | overlap((end[0], min(corner[1], end[1]), end[2], max(corner[3], end[3])), it)


@inlined
def _unhurt_margin(physics: Physics) -> tuple[float, float]:
    across, down = physics.width - physics.hurt_width, physics.height - physics.hurt_height
    return max(across, 0.0) / 2, max(down, 0.0) / 2


@inlined
def _shrunk(area: Edges, margin: tuple[float, float]) -> Edges:
    return area[0] + margin[0], area[1] + margin[1], area[2] - margin[0], area[3] - margin[1]


@outlined
def _set_off(
    player: Player, physics: Physics, world: World, level: Layout, box: Box, start: Edges
) -> None:
    if box.kind == KEY:
        player.keys |= 1 << box.number
    elif box.kind == PICKUP:
        take(player, physics, world, level, box)
    elif box.kind == CHECKPOINT:
        player.checkpoint = box.number
    elif box.kind == SPRING:
        vx, vy = launch_of(world, level, box)
        was_inside = overlap(start, edges_before(world, box, physics, player.frame))
        if not (was_inside and player.vx * vx + player.vy * vy > 0):  # on its way out already
            _launch(player, physics, vx / physics.fps, vy / physics.fps)


@outlined
def bounce(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    near: range,
    start: Edges,
    turn: float,
) -> None:
    """End a fall on the first spring or stompable enemy whose top the feet came down through."""
    top = math.inf
    for acting in range(2):  # find the highest, and then set off all that are as high
        for entry in near:
            box = world.boxes[world.entries[entry]]
            if not _is_bouncy(player, physics, world, level, box):
                continue
            if _passes_clear(player, physics, box, start, turn):
                continue
            if start[3] > edges_before(world, box, physics, player.frame)[1] + EPSILON:
                continue
            own_top = edges(world, box, physics, player.frame)[1]
            met = _meets(player, physics, world, box, start, turn, (0.0, 0.0), True)
            if own_top > top + EPSILON or not met:
                continue
            top = min(top, own_top)
            if acting and box.kind == ENEMY:
                remove(player, box.number)
                _launch(player, physics, 0.0, -physics.stomp_speed)
            elif acting:
                _set_off(player, physics, world, level, box, start)
        if top == math.inf:
            return
    player.y = min(player.y, max(top - physics.height, turn))


@inlined
def _is_bouncy(player: Player, physics: Physics, world: World, level: Layout, box: Box) -> bool:
    if box.kind == ENEMY:
        return physics.stomp_speed > 0 and not is_gone(player, box)
    return box.kind == SPRING and launch_of(world, level, box)[1] < 0


@inlined
def _launch(player: Player, physics: Physics, vx: float, vy: float) -> None:
    throw(player, physics, vx, vy)
    player.air_jumps_left, player.dashes_left = int(physics.air_jumps), int(physics.dashes)
    player.bounced_frame = player.frame


@inlined
def throw(player: Player, physics: Physics, vx: float, vy: float) -> None:
    """A 0 keeps the player's own speed."""
    if player.dash_left:
        end_dash(player, physics)
    if vx:
        player.vx, player.lock_left = vx, round(THROWN_LOCK_SECONDS * physics.fps)
    if vy:
        player.vy = vy
        player.coyote_left = player.hold_left = 0
        player.can_cut = False
        player.grounded &= vy > 0
    player.climbing = False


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
