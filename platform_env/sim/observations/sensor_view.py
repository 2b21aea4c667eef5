"""The `sensors` observation: the terrain around the player. Its layout never changes.

Distances are in state_view.DISTANCE_UNITs. FAR stands for anything farther, and for nothing.
"""

import math

import numpy as np
from numba import prange

from platform_env.sim.jit.compiling import inlined, kernel, outlined, parallel_kernel
from platform_env.sim.jit.prefetching import prefetch_after
from platform_env.sim.jit.threads import CHUNK
from platform_env.sim.observations import state_view
from platform_env.sim.observations.slots import Slot, flag, in_a_row, rightward, signed
from platform_env.sim.observations.state_view import DISTANCE_UNIT, within
from platform_env.sim.records import (
    EPSILON,
    Array,
    Array1,
    Array2,
    Box,
    Edges,
    EnvArrays,
    Float32,
    Layout,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.world.geometry import (
    body,
    edges,
    edges_under,
    goal_offset,
    is_gone,
    overlap_x,
    overlap_y,
    steepness,
    surface,
)
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import DEADLY, ENEMY, FLOORS, LADDER, SPRING, WALLS, is_among

FAR = 2.0
REACH = 10  # columns on each side of the player's own, one tile apart
COLUMNS = 2 * REACH + 1

# Four profiles, each with a value for every column.
FLOOR, OVERHEAD, CEILING, DANGER = (state_view.SIZE + COLUMNS * n for n in range(4))
# Then pairs of left and right.
LEDGE, WALL, SPIKE, NEXT_GAP, NEXT_DROP, NEXT_WIDTH = (DANGER + COLUMNS + 2 * n for n in range(6))
GOAL_DX, GOAL_DY, WIDTH, HEIGHT = (NEXT_WIDTH + 2 + n for n in range(4))
# ADDED_SLOTS are three profiles and two values. These count from the first of them.
SPRINGS, LADDERS, STOMPABLE, SLOPE = (COLUMNS * n for n in range(4))
ONE_WAY_BELOW = SLOPE + 1


def _profile_slots(*names: str) -> list[Slot]:
    rows = ([f"{name}_{column:+}" for column in range(-REACH, REACH + 1)] for name in names)
    return [slot for row in rows for slot in in_a_row(row, FAR)]


SLOTS = [
    *_profile_slots("floor", "overhead", "ceiling", "hazard"),
    *(
        slot
        for name in ("ledge", "wall", "hazard", "next_gap", "next_drop", "next_width")
        for slot in in_a_row([f"{name}_left", f"{name}_right"], FAR)
    ),
    rightward("near_goal_dx", FAR),
    signed("near_goal_dy", FAR),
    signed("body_width", FAR),
    signed("body_height", FAR),
]
ADDED_SLOTS = [
    *_profile_slots("spring", "ladder", "enemy"),
    rightward("slope", FAR),
    flag("one_way_below"),
]


@kernel
def observe_sensors(
    world: World,
    arrays: EnvArrays,
    envs: Array1[Long],
    observations: Array2[Float32],
    added_first: int,
) -> None:
    """Fills SLOTS, and ADDED_SLOTS from the index `added_first` unless that is 0."""
    for env in envs:
        prefetch_after(world, arrays, env, REACH + 1)
        player, physics, out = arrays.players[env], arrays.physics[env], observations[env]
        level = world.levels[arrays.episodes[env].level]
        if level.extended or level.enemies:
            _observe_extended_terrain(player, physics, world, level, out)
        else:
            _observe_terrain(player, physics, world, level, out, False)
        if added_first:
            _observe_added(player, physics, world, level, out[added_first:])


@parallel_kernel
def observe_sensors_in_parallel(
    world: World,
    arrays: EnvArrays,
    envs: Array1[Long],
    observations: Array2[Float32],
    added_first: int,
) -> None:
    for chunk in prange((len(envs) + CHUNK - 1) // CHUNK):
        some = envs[chunk * CHUNK : (chunk + 1) * CHUNK]
        observe_sensors(world, arrays, some, observations, added_first)


@outlined
def _observe_extended_terrain(
    player: Player, physics: Physics, world: World, level: Layout, out: Array
) -> None:
    _observe_terrain(player, physics, world, level, out, True)


@inlined
def _observe_terrain(
    player: Player, physics: Physics, world: World, level: Layout, out: Array, extended: bool
) -> None:
    """`extended` is a constant, so that a level of plain boxes pays for no slopes or doors."""
    me, scale = body(player, physics), 1 / (DISTANCE_UNIT * level.tile_size)
    boxes, sight = _boxes_around(me, world, level), (REACH + 1) * level.tile_size
    for slot in range(FLOOR, GOAL_DX):
        out[np.uint64(slot)] = FAR
    for entry in boxes:
        box = world.boxes[world.entries[entry]]
        in_sight = max(box.left - me[2], me[0] - box.right) < sight
        if in_sight & _is_still(player, box, FLOORS | DEADLY, extended):
            columns = _columns(box.left, box.right, me, level)
            if extended and box.slope:
                _add_slope_to_profiles(box, columns, me, level, scale, out)
            else:
                _add_to_profiles(box, box.top, columns, me, scale, out)
            _add_to_sides(box, _top(box, me[0], me[2], extended), me, scale, out)
    _add_level_edges(me, level, scale, out)
    _find_ledges(player, world, boxes, me, scale, out, extended)

    goal_dx, goal_dy = goal_offset(player, physics, world, level)
    out[GOAL_DX], out[GOAL_DY] = within(goal_dx * scale, FAR), within(goal_dy * scale, FAR)
    out[WIDTH] = min(physics.width * scale, FAR)
    out[HEIGHT] = min(physics.height * scale, FAR)


@inlined
def _boxes_around(me: Edges, world: World, level: Layout) -> range:
    x, sight = (me[0] + me[2]) / 2, (REACH + 1) * level.tile_size
    return nearby(world, level, x - sight, me[3] - sight, x + sight, me[3] + sight)


@inlined
def _is_still(player: Player, box: Box, kinds: int, extended: bool) -> bool:
    """Whether the box is of these kinds, doesn't move, and is still there."""
    return (box.motion < 0) & is_among(box.kind, kinds) & (not (extended and is_gone(player, box)))


@inlined
def _top(box: Box, left: float, right: float, extended: bool) -> float:
    return surface(box, left, right) if extended else box.top


@inlined
def _columns(left: float, right: float, me: Edges, level: Layout) -> range:
    """The columns whose centres lie in a span. A span under a tile wide counts as one tile."""
    middle = ((left + right) - (me[0] + me[2])) / (2 * level.tile_size) + REACH
    half = max((right - left) / (2 * level.tile_size), 0.5)
    return range(max(math.ceil(middle - half), 0), min(math.ceil(middle + half), COLUMNS))


@inlined
def _lower(out: Array, profile: int, columns: range, value: float) -> None:
    values, limit = out[profile + columns.start : profile + max(columns.stop, 0)], np.float32(value)
    for index in range(len(values)):
        values[index] = min(values[index], limit)


@inlined
def _keep_nearest(out: Array, profile: int, columns: range, value: float) -> None:
    for column in columns:
        if abs(value) < abs(out[profile + column]):
            out[profile + column] = value


@inlined
def _add_to_profiles(
    box: Box, top_y: float, columns: range, me: Edges, scale: float, out: Array
) -> None:
    top, bottom = within((top_y - me[3]) * scale, FAR), (box.bottom - me[3]) * scale
    if is_among(box.kind, DEADLY):
        _keep_nearest(out, DANGER, columns, top)
    elif (top >= -EPSILON) | (is_among(box.kind, WALLS) & (bottom > -EPSILON)):
        _lower(out, FLOOR, columns, top)
    else:
        _lower(out, OVERHEAD, columns, -top)
        if is_among(box.kind, WALLS):
            _lower(out, CEILING, columns, -bottom)


@outlined
def _add_slope_to_profiles(
    slope: Box, columns: range, me: Edges, level: Layout, scale: float, out: Array
) -> None:
    for column in columns:
        x = (me[0] + me[2]) / 2 + (column - REACH) * level.tile_size
        _add_to_profiles(slope, surface(slope, x, x), range(column, column + 1), me, scale, out)


@inlined
def _add_to_sides(box: Box, top: float, me: Edges, scale: float, out: Array) -> None:
    it = (box.left, top, box.right, box.bottom)
    if overlap_x(me, it):
        return
    side, deadly = int(it[0] > me[0]), is_among(box.kind, DEADLY)
    gap, drop = max(it[0] - me[2], me[0] - it[2]) * scale, (it[1] - me[3]) * scale
    if overlap_y(me, it) and is_among(box.kind, WALLS | DEADLY) and top < box.bottom:
        slot = (SPIKE if deadly else WALL) + side
        out[slot] = min(out[slot], gap)
    if deadly or max(gap, abs(drop)) >= FAR:
        return
    if gap + abs(drop) / 2 < out[NEXT_GAP + side] + abs(out[NEXT_DROP + side]) / 2:
        out[NEXT_GAP + side], out[NEXT_DROP + side] = gap, drop
        out[NEXT_WIDTH + side] = min((it[2] - it[0]) * scale, FAR)


@inlined
def _add_level_edges(me: Edges, level: Layout, scale: float, out: Array) -> None:
    out[WALL] = min(out[WALL], me[0] * scale)
    out[WALL + 1] = min(out[WALL + 1], (level.width - me[2]) * scale)
    inside = _columns(0.0, level.width, me, level)
    if level.top > -math.inf:
        _lower(out, CEILING, range(COLUMNS), (me[3] - level.top) * scale)
    for column in range(COLUMNS):
        outside = (column < inside.start) | (column >= inside.stop)
        out[FLOOR + column] = np.float32(-FAR) if outside else out[FLOOR + column]


@inlined
def _find_ledges(
    player: Player, world: World, boxes: range, me: Edges, scale: float, out: Array, extended: bool
) -> None:
    """How far the body can go each way and still be over the surface beneath it."""
    highest, left, right = me[3] + FAR / scale, me[2], me[0]
    left_y = right_y = 0.0  # the surface's height at each end
    for entry in boxes:
        box = world.boxes[world.entries[entry]]
        top = _top(box, me[0], me[2], extended)
        bears = _is_still(player, box, FLOORS, extended) & (me[3] - EPSILON <= top)
        if bears & (top < highest) & overlap_x(me, (box.left, top, box.right, box.bottom)):
            highest, left, right = top, box.left, box.right
            left_y, right_y = _top(box, left, left, extended), _top(box, right, right, extended)
    growing = left < right
    while growing:  # across seams
        growing = False
        for entry in boxes:
            box = world.boxes[world.entries[entry]]
            is_floor = _is_still(player, box, FLOORS, extended)
            if is_floor & (box.left < left <= box.right) & _is_at(box, left, left_y, extended):
                left, left_y, growing = box.left, _top(box, box.left, box.left, extended), True
            if is_floor & (box.left <= right < box.right) & _is_at(box, right, right_y, extended):
                right, right_y, growing = box.right, _top(box, box.right, box.right, extended), True
    out[LEDGE], out[LEDGE + 1] = min((me[2] - left) * scale, FAR), min((right - me[0]) * scale, FAR)


@inlined
def _is_at(box: Box, x: float, y: float, extended: bool) -> bool:
    """Whether the box's top has this height at x."""
    return abs(surface(box, x, x) - y) < EPSILON if extended else box.top == y


@outlined
def _observe_added(
    player: Player, physics: Physics, world: World, level: Layout, out: Array
) -> None:
    """`out` begins at the first of ADDED_SLOTS."""
    me, scale = body(player, physics), 1 / (DISTANCE_UNIT * level.tile_size)
    for slot in range(SLOPE):
        out[np.uint64(slot)] = FAR
    out[SLOPE] = out[ONE_WAY_BELOW] = 0
    highest = me[3] + FAR / scale
    for entry in _boxes_around(me, world, level):
        box = world.boxes[world.entries[entry]]
        if is_gone(player, box):
            continue
        if box.kind == SPRING or box.kind == LADDER or (box.kind == ENEMY and physics.stomp_speed):
            it = edges(world, box, physics, player.frame)
            _add_object(box.kind, it, _columns(it[0], it[2], me, level), me, scale, out)
        if is_among(box.kind, FLOORS) and box.left < me[2] and me[0] < box.right:
            it = edges_under(world, box, physics, player.frame, me, True)
            if overlap_x(me, it) and me[3] - EPSILON <= it[1] < highest + EPSILON:
                # Of two floors side by side, a solid or a slope is what the player notices.
                alone, is_one_way = it[1] < highest - EPSILON, not is_among(box.kind, WALLS)
                out[ONE_WAY_BELOW] = is_one_way and (alone or out[ONE_WAY_BELOW] > 0)
                if alone or box.slope:
                    out[SLOPE] = within(box.slope * steepness(box), FAR)
                highest = min(highest, it[1])


@inlined
def _add_object(kind: int, it: Edges, columns: range, me: Edges, scale: float, out: Array) -> None:
    top = (it[1] - me[3]) * scale
    if kind != LADDER:
        _keep_nearest(out, SPRINGS if kind == SPRING else STOMPABLE, columns, top)
    elif (me[3] - it[3]) * scale < FAR:  # a tall ladder is in range by its foot
        _lower(out, LADDERS, columns, max(top, -FAR))
