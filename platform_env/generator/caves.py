"""A maze, cut into rock. Every passage can be passed both ways, so no dead end is a trap.

A junction is two lanes wide. Above a shaft, one lane has a one-way floor with rungs up to it, and
the other is open to drop through. The lanes swap at each storey, so that a drop ends at the next.
"""

import math

import numpy as np

from platform_env.generator.choosing import ENEMIES, GAPS, PILLARS, SPIKES, TIMED_TRAPS
from platform_env.generator.cursor import (
    GRID,
    PATROLS,
    SWITCHES,
    Cursor,
    between,
    draw,
    draw_one_way,
    last_box,
    level_length,
    snap,
)
from platform_env.generator.jump_limits import HURDLE_RUNWAY, RISES, TILE, JumpLimits
from platform_env.generator.layout import START_ROOM
from platform_env.generator.mazes import (
    DOWN,
    RIGHT,
    UP,
    Maze,
    bounds,
    carve_maze,
    has_passage,
    most_cells,
)
from platform_env.generator.obstacles import RUNG_RISE, add_rungs, highest_step, hurdle_margin
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array
from platform_env.sim.world.kinds import ENEMY, GOAL, HAZARD, PICKUP, SOLID

ROCK = 1.25 * TILE  # between two storeys, at least
PIT_DEPTH = 0.75 * TILE
MOST_STEP = 0.3  # of the jump's height: from a junction up into a corridor
OBSTACLE_ROOM = (2 * TILE, 5 * TILE)  # of a corridor's length, between its two margins
BOXES_PER_CELL = 7  # at most, but for rungs
ALCOVE_SHARE = 0.4  # of a junction's sides that have no corridor


def most_in_cave(passages: int, limits: Array) -> tuple[int, int, float]:
    """The most boxes, moving things and px² that any of these tunings' mazes can have."""
    cells = most_cells(passages)
    jump, body = limits["jump_height"], limits["width"]
    storey = ROCK + MOST_STEP * jump + START_ROOM + limits["running_jump_height"]
    rungs = math.ceil((storey / (RUNG_RISE * jump)).max())
    across = 4 * (body + TILE) + 0.4 * limits["jump_distance"] + OBSTACLE_ROOM[1]
    return cells * (BOXES_PER_CELL + rungs), cells, cells * (storey * across).max()


def crosses_shafts(limits: Array) -> bool:
    """Whether each tuning gets over the open lane from rest, and up the step beyond it."""
    lane = np.maximum(limits["width"] + TILE, START_ROOM / 2)
    reach = limits["distances"][:, 0, np.searchsorted(RISES, MOST_STEP)] + limits["width"]
    return bool((limits["steers"] & (reach >= lane)).all())


@outlined
def draw_cave(cursor: Cursor, limits: JumpLimits, maze: Maze, boxes: Array) -> tuple[float, float]:
    """Returns the place of the spawn. The goal is box 0."""
    carve_maze(cursor, maze, level_length(cursor))
    headroom = max(snap(limits.running_jump_height + limits.height) + GRID, START_ROOM)
    storey = ROCK + snap(MOST_STEP * limits.jump_height) + headroom
    cursor.x, cursor.direction, cursor.pickups = 0.0, 1.0, maze.has_gems * (maze.count // 2)
    cursor.boxes = 1 + cursor.pickups  # the gems follow the goal, in the order of the tour
    (columns, rows), lane = bounds(maze), max(snap(limits.width) + TILE, START_ROOM / 2)
    spawn, height = (0.0, 0.0), len(rows) * storey
    for column in columns:
        first_lane = below(cursor, 2)
        is_last = column + 1 == columns.stop
        width = 0.0 if is_last else 2 * hurdle_margin(limits) + between(cursor, *OBSTACLE_ROOM)
        for row in rows:
            cursor.base = (row - rows.start) * storey
            cursor.floor, cursor.highest = cursor.base + ROCK, cursor.base + storey
            cell, floored = row * maze.columns + column, (first_lane + row) % 2 * lane
            spawn = (cursor.x + lane, cursor.floor) if cell == maze.spawn else spawn
            _draw_junction(cursor, limits, maze, boxes, cell, lane, floored)
            if not is_last:
                cursor.x += 2 * lane
                _draw_between(cursor, limits, maze, boxes, cell, width, headroom)
                cursor.x -= 2 * lane
        cursor.x += 2 * lane + width
    draw(cursor, boxes, SOLID, 0.0, TILE, 0.0, height + TILE)
    draw(cursor, boxes, SOLID, -cursor.x, cursor.x, height, height + TILE)
    draw(cursor, boxes, SOLID, -cursor.x - TILE, TILE, 0.0, height + TILE)
    cursor.base = 0.0
    return spawn


@outlined
def _draw_junction(
    cursor: Cursor,
    limits: JumpLimits,
    maze: Maze,
    boxes: Array,
    cell: int,
    lane: float,
    floored: float,
) -> None:
    """`floored` is how far ahead the lane with a floor begins."""
    if not maze.passages[cell]:
        draw(cursor, boxes, SOLID, 0.0, 2 * lane, cursor.base, cursor.highest)
    elif has_passage(maze, cell, DOWN):
        draw_one_way(cursor, boxes, floored, lane, cursor.floor)
    else:
        draw(cursor, boxes, SOLID, 0.0, 2 * lane, cursor.base, cursor.floor)
    if has_passage(maze, cell, UP):
        storey = cursor.highest - cursor.base
        add_rungs(cursor, limits, boxes, lane - floored, lane, storey)
        jumps = math.ceil(storey / (RUNG_RISE * limits.jump_height))
        cursor.extra_seconds += (jumps + 1) * limits.jump_distance / limits.run_speed

    count, middle = cursor.boxes, floored + snap(lane / 2)
    if cell == maze.goal:
        cursor.boxes = 0
        draw(cursor, boxes, GOAL, middle - TILE / 2, TILE, cursor.floor, cursor.floor + 2 * TILE)
    if maze.gems[cell]:
        cursor.boxes = maze.gems[cell]
        rise = between(cursor, 10.0, (0.8 if cursor.hard else 0.5) * limits.jump_height)
        bottom = cursor.floor + snap(limits.height) + rise
        draw(cursor, boxes, PICKUP, middle - 10, 20.0, bottom, bottom + 20)
    cursor.boxes = count


@outlined
def _draw_between(
    cursor: Cursor,
    limits: JumpLimits,
    maze: Maze,
    boxes: Array,
    cell: int,
    width: float,
    headroom: float,
) -> None:
    """What lies between a cell and the next on its right: a corridor, or rock with alcoves."""
    step = MOST_STEP * limits.jump_height
    cursor.floor += max(between(cursor, -step, step), 0.0)
    ceiling = between(cursor, cursor.floor + headroom, cursor.highest)
    if has_passage(maze, cell, RIGHT):
        _draw_corridor(cursor, limits, boxes, width, ceiling)
        cursor.extra_seconds += 2 * (width + START_ROOM) / limits.run_speed
    else:
        left = _alcove_depth(cursor, maze, cell, width)
        right = _alcove_depth(cursor, maze, cell + 1, width)
        ceiling = between(cursor, cursor.floor + limits.height + TILE, ceiling)
        draw(cursor, boxes, SOLID, 0.0, width, cursor.base, cursor.floor)
        draw(cursor, boxes, SOLID, left, width - left - right, cursor.floor, ceiling)
    if ceiling < cursor.highest:
        draw(cursor, boxes, SOLID, 0.0, width, ceiling, cursor.highest)


@outlined
def _alcove_depth(cursor: Cursor, maze: Maze, cell: int, width: float) -> float:
    has_one = maze.passages[cell] and uniform(cursor) < ALCOVE_SHARE
    return between(cursor, TILE, (width - TILE) / 2) if has_one else 0.0


@inlined
def _draw_corridor(
    cursor: Cursor, limits: JumpLimits, boxes: Array, width: float, ceiling: float
) -> None:
    """Its ground, and one obstacle that has a run-up on either side."""
    chosen = int(cursor.obstacles[below(cursor, cursor.listed)]) if cursor.listed else -1
    floor, margin = cursor.floor, hurdle_margin(limits)
    if chosen == GAPS:
        margin = snap(limits.width) + TILE + 10
    length = _obstacle_length(cursor, limits, chosen, width - 2 * margin)
    ahead = between(cursor, margin, width - margin - length)
    if chosen == GAPS:
        bottom, beyond = floor - PIT_DEPTH, ahead + length
        draw(cursor, boxes, SOLID, 0.0, ahead, cursor.base, floor)
        draw(cursor, boxes, SOLID, ahead, length, cursor.base, bottom)
        draw(cursor, boxes, HAZARD, ahead, length, bottom, bottom + TILE / 2)
        draw(cursor, boxes, SOLID, beyond, width - beyond, cursor.base, floor)
        return
    draw(cursor, boxes, SOLID, 0.0, width, cursor.base, floor)
    if chosen == PILLARS:
        height = between(cursor, 0.3 * limits.jump_height, 0.85 * highest_step(cursor, limits))
        draw(cursor, boxes, SOLID, ahead, length, floor, floor + height)
    elif chosen == SPIKES:
        draw(cursor, boxes, HAZARD, ahead, length, floor, floor + snap(limits.hurdle_height))
    elif chosen == ENEMIES:
        side = snap(min(limits.hurdle_height, 0.6 * limits.hurdle_width))
        draw(cursor, boxes, ENEMY, ahead, length, floor, floor + side)
        last_box(cursor, boxes).motion, last_box(cursor, boxes).number = PATROLS, int(side)
    elif chosen == TIMED_TRAPS:
        lintel = between(cursor, floor + limits.height + TILE, ceiling)
        draw(cursor, boxes, HAZARD, ahead, length, floor, lintel)
        last_box(cursor, boxes).motion = SWITCHES
        if lintel < ceiling:
            draw(cursor, boxes, SOLID, ahead, length, lintel, ceiling)


@inlined
def _obstacle_length(cursor: Cursor, limits: JumpLimits, chosen: int, room: float) -> float:
    if chosen == GAPS:
        widest = limits.distances[HURDLE_RUNWAY, 0] + limits.width
        low, high = cursor.gap_size[0] * widest, cursor.gap_size[1] * widest
    elif chosen == SPIKES:
        high = (0.65 if cursor.hard else 0.4) * limits.hurdle_width
        low = max(high / 2, 10.0)
    elif chosen == ENEMIES:
        low = high = room
    else:
        low, high = TILE, 3 * TILE
    return between(cursor, min(low, room), min(high, room))
