"""The `sensors` observation: the terrain around the player. Its layout never changes.

Distances are in state_view.DISTANCE_UNITs. FAR stands for anything farther, and for nothing.
"""

import math
from typing import TypeAlias

import numpy as np

from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.lookahead import fetch_index
from platform_env.sim.observations import state_view
from platform_env.sim.observations.profiles import (
    COLUMNS,
    REACH,
    Columns,
    Profile,
    flat_profile,
    lowered,
    nearest,
    store,
)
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
    edges_under,
    goal_offset,
    is_gone,
    overlap_x,
    overlap_y,
    steepness,
    surface,
)
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import (
    DEADLY,
    ENEMY,
    FLOORS,
    LADDER,
    ONE_WAY,
    SPRING,
    WALLS,
    is_among,
)

FAR = 2.0
Profiles: TypeAlias = tuple[Profile, Profile, Profile, Profile]  # floor, overhead, ceiling, danger


# Four profiles, each with a value for every column.
FLOOR, OVERHEAD, CEILING, DANGER = (state_view.SIZE + COLUMNS * n for n in range(4))
# Then pairs of left and right.
LEDGE, WALL, SPIKE, NEXT_GAP, NEXT_DROP, NEXT_WIDTH = (DANGER + COLUMNS + 2 * n for n in range(6))
GOAL_DX, GOAL_DY, WIDTH, HEIGHT = (NEXT_WIDTH + 2 + n for n in range(4))
# ADDED_SLOTS are three profiles and two values. These count from the first of them.
SPRINGS, LADDERS, STOMPABLE, SLOPE = (COLUMNS * n for n in range(4))
ONE_WAY_BELOW = SLOPE + 1
OBJECTS = 1 << SPRING | 1 << LADDER | 1 << ENEMY  # the kinds that those profiles show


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
    for env in envs:
        observe_terrain(world, arrays, env, observations, added_first)


@kernel
def observe_terrain(
    world: World, arrays: EnvArrays, env: int, observations: Array2[Float32], added_first: int
) -> None:
    """Fills SLOTS, and ADDED_SLOTS from the index `added_first` unless that is 0."""
    fetch_index(world, arrays, env, REACH + 1)
    player, physics, out = arrays.players[env], arrays.physics[env], observations[env]
    level = world.levels[arrays.episodes[env].level]
    if level.extended or level.enemies:
        _observe_extended(player, physics, world, level, out, added_first)
    else:
        _observe(player, physics, world, level, out, added_first, False)


@outlined
def _observe_extended(
    player: Player, physics: Physics, world: World, level: Layout, out: Array, added_first: int
) -> None:
    _observe(player, physics, world, level, out, added_first, True)


@inlined
def _observe(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    out: Array,
    added_first: int,
    extended: bool,
) -> None:
    """`extended` is a constant, so that a level of plain boxes pays for no slopes or doors."""
    me, scale = body(player, physics), 1 / (DISTANCE_UNIT * level.tile_size)
    x, sight = (me[0] + me[2]) / 2, (REACH + 1) * level.tile_size
    boxes = nearby(world, level, x - sight, me[3] - sight, x + sight, me[3] + sight)
    for slot in range(LEDGE, GOAL_DX):
        out[np.uint64(slot)] = FAR
    far = flat_profile(FAR)
    profiles = (far, far, far, far)
    beneath, highest, has_one_way = -1, me[3] + FAR / scale, False
    for entry in boxes:
        row = world.entries[entry]
        box = world.boxes[row]
        in_sight = max(box.left - me[2], me[0] - box.right) < sight
        has_one_way |= (box.kind == ONE_WAY) & _is_under(box, me)
        if not in_sight & _is_still(player, box, FLOORS | DEADLY, extended):
            continue
        profiles = _with_box(profiles, box, me, level, scale, extended)
        it = (box.left, _top(box, me[0], me[2], extended), box.right, box.bottom)
        if not overlap_x(me, it):
            _add_to_sides(box.kind, it, me, scale, out)
        elif is_among(box.kind, FLOORS) & (me[3] - EPSILON <= it[1]) & (it[1] < highest):
            beneath, highest = np.int64(row), it[1]  # type: ignore[assignment]
    _finish_with_level_edges(profiles, me, level, scale, out)
    _find_ledges(player, world, boxes, beneath, me, scale, out, extended)

    goal_dx, goal_dy = goal_offset(player, physics, world, level)
    out[GOAL_DX], out[GOAL_DY] = within(goal_dx * scale, FAR), within(goal_dy * scale, FAR)
    out[WIDTH] = min(physics.width * scale, FAR)
    out[HEIGHT] = min(physics.height * scale, FAR)
    if added_first:
        for profile in (SPRINGS, LADDERS, STOMPABLE):
            store(out, added_first + profile, far)
        out[added_first + SLOPE] = out[added_first + ONE_WAY_BELOW] = 0
        if extended or has_one_way:
            _observe_added(player, physics, world, level, boxes, out[added_first:])


@inlined
def _is_still(player: Player, box: Box, kinds: int, extended: bool) -> bool:
    """Whether the box is of these kinds, doesn't move, and is still there."""
    return (box.motion < 0) & is_among(box.kind, kinds) & (not (extended and is_gone(player, box)))


@inlined
def _top(box: Box, left: float, right: float, extended: bool) -> float:
    return surface(box, left, right) if extended else box.top


@inlined
def _columns(left: float, right: float, me: Edges, level: Layout) -> Columns:
    """The columns whose centres lie in a span. A span under a tile wide counts as one tile."""
    middle = ((left + right) - (me[0] + me[2])) / (2 * level.tile_size) + REACH
    half = max((right - left) / (2 * level.tile_size), 0.5)
    return np.ceil(middle - half), np.ceil(middle + half)


@inlined
def _with_box(
    profiles: Profiles, box: Box, me: Edges, level: Layout, scale: float, extended: bool
) -> Profiles:
    start, stop = _columns(box.left, box.right, me, level)
    if not (extended and box.slope):
        return _with_part(profiles, box, box.top, (start, stop), me, scale)
    for column in range(max(int(start), 0), min(int(stop), COLUMNS)):
        x = (me[0] + me[2]) / 2 + (column - REACH) * level.tile_size
        columns = (float(column), column + 1.0)
        profiles = _with_part(profiles, box, surface(box, x, x), columns, me, scale)
    return profiles


@inlined
def _with_part(
    profiles: Profiles, box: Box, top_y: float, columns: Columns, me: Edges, scale: float
) -> Profiles:
    floor, overhead, ceiling, danger = profiles
    top, bottom = within((top_y - me[3]) * scale, FAR), (box.bottom - me[3]) * scale
    if is_among(box.kind, DEADLY):
        danger = nearest(danger, columns, top)
    elif (top >= -EPSILON) | (is_among(box.kind, WALLS) & (bottom > -EPSILON)):
        floor = lowered(floor, columns, top)
    else:
        overhead = lowered(overhead, columns, -top)
        if is_among(box.kind, WALLS):
            ceiling = lowered(ceiling, columns, -bottom)
    return floor, overhead, ceiling, danger


@inlined
def _add_to_sides(kind: int, it: Edges, me: Edges, scale: float, out: Array) -> None:
    side, deadly = int(it[0] > me[0]), is_among(kind, DEADLY)
    gap, drop = max(it[0] - me[2], me[0] - it[2]) * scale, (it[1] - me[3]) * scale
    if overlap_y(me, it) & is_among(kind, WALLS | DEADLY) & (it[1] < it[3]):
        slot = (SPIKE if deadly else WALL) + side
        out[slot] = min(out[slot], gap)
    is_nearer = gap + abs(drop) / 2 < out[NEXT_GAP + side] + abs(out[NEXT_DROP + side]) / 2
    if is_nearer & (max(gap, abs(drop)) < FAR) & (not deadly):
        out[NEXT_GAP + side], out[NEXT_DROP + side] = gap, drop
        out[NEXT_WIDTH + side] = min((it[2] - it[0]) * scale, FAR)


@inlined
def _finish_with_level_edges(
    profiles: Profiles, me: Edges, level: Layout, scale: float, out: Array
) -> None:
    floor, overhead, ceiling, danger = profiles
    start, stop = _columns(0.0, level.width, me, level)
    store(out, FLOOR, lowered(lowered(floor, (0.0, start), -FAR), (stop, math.inf), -FAR))
    store(out, OVERHEAD, overhead)
    store(out, CEILING, lowered(ceiling, (0.0, math.inf), (me[3] - level.top) * scale))
    store(out, DANGER, danger)
    out[WALL] = min(out[WALL], me[0] * scale)
    out[WALL + 1] = min(out[WALL + 1], (level.width - me[2]) * scale)


@inlined
def _find_ledges(
    player: Player,
    world: World,
    boxes: range,
    beneath: int,
    me: Edges,
    scale: float,
    out: Array,
    extended: bool,
) -> None:
    """How far the body can go each way and still be over the box `beneath` it, or level with it."""
    left, right = me[2], me[0]
    left_y = right_y = 0.0  # the surface's height at each end
    if beneath >= 0:
        box = world.boxes[beneath]
        left, right = box.left, box.right
        left_y, right_y = _top(box, left, left, extended), _top(box, right, right, extended)
    growing = left < right
    while growing:  # across seams
        growing = False
        for entry in boxes:
            box = world.boxes[world.entries[entry]]
            meets = _goes_on(box, left, -1) | _goes_on(box, right, 1)
            if not meets & (extended | (box.top == left_y)):
                continue
            is_floor = _is_still(player, box, FLOORS, extended)
            if is_floor & _goes_on(box, left, -1) & _is_at(box, left, left_y, extended):
                left, left_y, growing = box.left, _top(box, box.left, box.left, extended), True
            if is_floor & _goes_on(box, right, 1) & _is_at(box, right, right_y, extended):
                right, right_y, growing = box.right, _top(box, box.right, box.right, extended), True
    out[LEDGE], out[LEDGE + 1] = min((me[2] - left) * scale, FAR), min((right - me[0]) * scale, FAR)


@inlined
def _goes_on(box: Box, x: float, side: int) -> bool:
    """Whether the box reaches x, and further to that side."""
    if side < 0:
        return (box.left < x) & (x <= box.right)
    return (box.left <= x) & (x < box.right)


@inlined
def _is_at(box: Box, x: float, y: float, extended: bool) -> bool:
    """Whether the box's top has this height at x."""
    return abs(surface(box, x, x) - y) < EPSILON if extended else box.top == y


@outlined
def _observe_added(
    player: Player, physics: Physics, world: World, level: Layout, boxes: range, out: Array
) -> None:
    """`out` begins at the first of ADDED_SLOTS."""
    me, scale = body(player, physics), 1 / (DISTANCE_UNIT * level.tile_size)
    springs = ladders = stompable = flat_profile(FAR)
    slope, is_one_way, highest = 0.0, False, me[3] + FAR / scale
    for entry in boxes:
        box = world.boxes[world.entries[entry]]
        if not (_is_under(box, me) | is_among(box.kind, OBJECTS)) or is_gone(player, box):
            continue
        it = edges_under(world, box, physics, player.frame, me, True)
        columns, top = _columns(it[0], it[2], me, level), (it[1] - me[3]) * scale
        if box.kind == SPRING:
            springs = nearest(springs, columns, top)
        elif box.kind == ENEMY and physics.stomp_speed:
            stompable = nearest(stompable, columns, top)
        elif box.kind == LADDER and (me[3] - it[3]) * scale < FAR:  # in range by its foot
            ladders = lowered(ladders, columns, max(top, -FAR))
        is_near = (me[3] - EPSILON <= it[1]) & (it[1] < highest + EPSILON)
        if is_near & overlap_x(me, it) & _is_under(box, me):
            # Of two floors side by side, a solid or a slope is what the player notices.
            alone = it[1] < highest - EPSILON
            is_one_way = (not is_among(box.kind, WALLS)) & (alone | is_one_way)
            if alone or box.slope:
                slope = within(box.slope * steepness(box), FAR)
            highest = min(highest, it[1])
    store(out, SPRINGS, springs)
    store(out, LADDERS, ladders)
    store(out, STOMPABLE, stompable)
    out[SLOPE], out[ONE_WAY_BELOW] = slope, is_one_way


@inlined
def _is_under(box: Box, me: Edges) -> bool:
    """Whether this floor, or some of its path, is above or below the body."""
    return is_among(box.kind, FLOORS) & (box.left < me[2]) & (me[0] < box.right)
