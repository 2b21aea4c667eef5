"""The `sensors` observation: the still terrain around the player. Its layout never changes.

Distances are in state_view.DISTANCE_UNITs. FAR stands for anything farther, and for nothing.
"""

import math

import numpy as np
from numba import prange

from platform_env.sim.jit.compiling import inlined, kernel, parallel_kernel
from platform_env.sim.jit.prefetching import prefetch_after
from platform_env.sim.jit.threads import CHUNK
from platform_env.sim.observations import state_view
from platform_env.sim.observations.slots import Slot, in_a_row, rightward, signed
from platform_env.sim.observations.state_view import DISTANCE_UNIT, within
from platform_env.sim.records import EPSILON, Array, Box, Edges, EnvArrays, Layout, World
from platform_env.sim.world.geometry import body, goal_offset, overlap_x, overlap_y
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import FLOORS, GOAL, HAZARD, SOLID, is_among

FAR = 2.0
REACH = 10  # columns on each side of the player's own, one tile apart
COLUMNS = 2 * REACH + 1

# Four profiles, each with a value for every column.
FLOOR, OVERHEAD, CEILING, DANGER = (state_view.SIZE + COLUMNS * n for n in range(4))
# Then pairs of left and right.
LEDGE, WALL, SPIKE, NEXT_GAP, NEXT_DROP, NEXT_WIDTH = (DANGER + COLUMNS + 2 * n for n in range(6))
GOAL_DX, GOAL_DY, WIDTH, HEIGHT = (NEXT_WIDTH + 2 + n for n in range(4))


def profile_slots(*names: str) -> list[Slot]:
    rows = ([f"{name}_{column:+}" for column in range(-REACH, REACH + 1)] for name in names)
    return [slot for row in rows for slot in in_a_row(row, FAR)]


SLOTS = [
    *profile_slots("floor", "overhead", "ceiling", "hazard"),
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


@kernel
def observe_sensors(world: World, arrays: EnvArrays, envs: Array, observations: Array) -> None:
    for env in envs:
        prefetch_after(world, arrays, env, REACH + 1)
        player, physics, out = arrays.players[env], arrays.physics[env], observations[env]
        level = world.levels[arrays.episodes[env].level]
        me, scale = body(player, physics), 1 / (DISTANCE_UNIT * level.tile_size)
        x, sight = (me[0] + me[2]) / 2, (REACH + 1) * level.tile_size
        boxes = nearby(world, level, x - sight, me[3] - sight, x + sight, me[3] + sight)

        for slot in range(FLOOR, GOAL_DX):
            out[np.uint64(slot)] = FAR
        for entry in boxes:
            box = world.boxes[world.entries[entry]]
            in_sight = max(box.left - me[2], me[0] - box.right) < sight
            if in_sight & (box.motion < 0) & (box.kind != GOAL):
                _add_to_profiles(box, me, level, scale, out)
                _add_to_sides(box, me, scale, out)
        _add_level_edges(me, level, scale, out)
        _find_ledges(world, boxes, me, scale, out)

        goal_dx, goal_dy = goal_offset(player, physics, world, level)
        out[GOAL_DX], out[GOAL_DY] = within(goal_dx * scale, FAR), within(goal_dy * scale, FAR)
        out[WIDTH] = min(physics.width * scale, FAR)
        out[HEIGHT] = min(physics.height * scale, FAR)


@parallel_kernel
def observe_sensors_in_parallel(
    world: World, arrays: EnvArrays, envs: Array, observations: Array
) -> None:
    for chunk in prange((len(envs) + CHUNK - 1) // CHUNK):
        observe_sensors(world, arrays, envs[chunk * CHUNK : (chunk + 1) * CHUNK], observations)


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
def _add_to_profiles(box: Box, me: Edges, level: Layout, scale: float, out: Array) -> None:
    top, bottom = within((box.top - me[3]) * scale, FAR), (box.bottom - me[3]) * scale
    columns = _columns(box.left, box.right, me, level)
    if box.kind == HAZARD:
        for column in columns:
            if abs(top) < abs(out[DANGER + column]):
                out[DANGER + column] = top
    elif (top >= -EPSILON) | ((box.kind == SOLID) & (bottom > -EPSILON)):
        _lower(out, FLOOR, columns, top)
    else:
        _lower(out, OVERHEAD, columns, -top)
        if box.kind == SOLID:
            _lower(out, CEILING, columns, -bottom)


@inlined
def _add_to_sides(box: Box, me: Edges, scale: float, out: Array) -> None:
    it = (box.left, box.top, box.right, box.bottom)
    if overlap_x(me, it):
        return
    side = int(it[0] > me[0])
    gap, drop = max(it[0] - me[2], me[0] - it[2]) * scale, (it[1] - me[3]) * scale
    if overlap_y(me, it) and (box.kind == SOLID or box.kind == HAZARD):
        slot = (WALL if box.kind == SOLID else SPIKE) + side
        out[slot] = min(out[slot], gap)
    if box.kind == HAZARD or max(gap, abs(drop)) >= FAR:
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
def _find_ledges(world: World, boxes: range, me: Edges, scale: float, out: Array) -> None:
    """How far the body can go each way and still be over the surface beneath it."""
    surface, left, right = me[3] + FAR / scale, me[2], me[0]
    for entry in boxes:
        box = world.boxes[world.entries[entry]]
        bears = (box.motion < 0) & is_among(box.kind, FLOORS) & (me[3] - EPSILON <= box.top)
        bears &= (box.top < surface) & overlap_x(me, (box.left, box.top, box.right, box.bottom))
        surface = box.top if bears else surface
        left, right = box.left if bears else left, box.right if bears else right
    growing = left < right
    while growing:  # across seams
        growing = False
        for entry in boxes:
            box = world.boxes[world.entries[entry]]
            level_with = (box.motion < 0) & is_among(box.kind, FLOORS) & (box.top == surface)
            meets = (box.left <= right) & (left <= box.right)
            if level_with & meets & ((box.left < left) | (right < box.right)):
                left, right, growing = min(left, box.left), max(right, box.right), True
    out[LEDGE], out[LEDGE + 1] = min((me[2] - left) * scale, FAR), min((right - me[0]) * scale, FAR)
