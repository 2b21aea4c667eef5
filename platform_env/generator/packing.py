"""From a drawn level to an environment's own rows of the World."""

import math

import numpy as np

from platform_env.generator.cursor import MAX_BOXES, PATROLS, STILL, Cursor
from platform_env.generator.jump_limits import TILE, JumpLimits
from platform_env.generator.layout import SPAWN_X, draw_level
from platform_env.sim.jit.compiling import kernel, outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array, Box, Layout, World
from platform_env.sim.world import grid
from platform_env.sim.world.distance_field import FIELD_CELL_TILES
from platform_env.sim.world.kinds import HAZARD

# Rows of each table that an environment has to itself. Were the two that every step reads powers
# of two, all environments would compete for the same few sets of the processor's cache.
MOTIONS, CELLS, ENTRIES, WAY_CELLS = 12, 528, 1040, 16_384
PHASES = 16
MIRRORED_SHARE = 0.3


@kernel
def generate(
    world: World, episodes: Array, envs: Array, reaches: Array, hardness: Array, cursors: Array
) -> None:
    """Build the level of each environment's `level_id`, from these reaches and hardnesses."""
    cursor = cursors[0]
    for env in envs:
        level, boxes = world.levels[env], world.boxes[env * MAX_BOXES : (env + 1) * MAX_BOXES]
        episodes[env].level = env
        cursor.stream = np.uint64(episodes[env].level_id)
        level.default_tuning = below(cursor, len(reaches))
        cursor.hard = hardness[below(cursor, len(hardness))]
        limits = reaches[level.default_tuning]

        spawn_height = draw_level(cursor, limits, boxes)
        _to_level_coordinates(cursor, level, boxes, spawn_height)
        level.box_first = env * MAX_BOXES
        level.goal_stop, level.box_stop = level.box_first + 1, level.box_first + cursor.boxes
        level.key_stop = level.checkpoint_stop = level.goal_stop
        level.motion_first = level.motion_stop = env * MOTIONS
        for index in range(cursor.boxes):
            if boxes[index].motion == PATROLS:
                _set_patrolling(cursor, limits, world, level, boxes[index])
        way = level.width * (2 if cursor.base else 1) + 2 * level.height
        level.time_limit_seconds = math.ceil(10 + 2.5 * way / limits.run_speed)
        _index(world, env)


@outlined
def _to_level_coordinates(cursor: Cursor, level: Layout, boxes: Array, spawn_height: float) -> None:
    left = right = 0.0
    for index in range(cursor.boxes):
        left, right = min(left, boxes[index].left), max(right, boxes[index].right)
    mirrored = uniform(cursor) < MIRRORED_SHARE
    for index in range(cursor.boxes):
        box = boxes[index]
        box.top, box.bottom = cursor.roof - box.top, cursor.roof - box.bottom
        if mirrored:
            box.left, box.right = right - box.right, right - box.left
        else:
            box.left, box.right = box.left - left, box.right - left
    level.width, level.height, level.top = right - left, cursor.roof, -math.inf
    level.spawn_x = right - SPAWN_X if mirrored else SPAWN_X - left
    level.spawn_y = cursor.roof - spawn_height
    level.tile_size, level.lives = TILE, 1


@outlined
def _set_patrolling(
    cursor: Cursor, limits: JumpLimits, world: World, level: Layout, box: Box
) -> None:
    """The same arcs as `trajectories.there_and_back` gives for the exported level."""
    side = box.bottom - box.top
    if level.motion_stop - level.motion_first == MOTIONS:
        box.motion, box.right = STILL, box.left + side
        return
    row = box.motion = level.motion_stop
    level.motion_stop += 1
    beat = box.right - box.left - side
    seconds = beat / math.ceil(
        limits.run_speed * (0.15 + uniform(cursor) * (0.3 if cursor.hard else 0.1))
    )
    motion = world.motions[row]
    motion.width = motion.height = side
    motion.kind, motion.arc_first, motion.arc_stop = HAZARD, 2 * row, 2 * row + 2
    motion.cycle = 2 * seconds
    motion.delay = -below(cursor, PHASES) / PHASES * motion.cycle
    for leg in range(2):
        arc = world.arcs[2 * row + leg]
        arc.start, arc.x, arc.y = leg * seconds, box.left + leg * beat, box.top
        arc.vx = (-beat if leg else beat) / seconds
    box.left, box.top = box.left - 1, box.top - 1


@outlined
def _index(world: World, env: int) -> None:
    """Lay out the index and the shaped reward's grid, with cells large enough to fit."""
    level = world.levels[env]
    level.cell_first, level.entry_first = env * CELLS, env * ENTRIES
    level.cell_size = grid.CELL_TILES * TILE
    while True:
        level.columns = math.ceil(level.width / level.cell_size)
        level.rows = math.ceil(level.height / level.cell_size)
        cells, entries = grid.index_size(world.levels, env, world.boxes)
        if cells <= CELLS and entries <= ENTRIES:
            break
        level.cell_size *= 1.5
    grid.build_index(world, env)

    level.field_first, level.field_cell_size = env * WAY_CELLS, FIELD_CELL_TILES * TILE
    while True:
        level.field_columns = math.ceil(level.width / level.field_cell_size)
        level.field_rows = math.ceil(level.height / level.field_cell_size) + 1
        if level.field_columns * level.field_rows <= WAY_CELLS:
            break
        level.field_cell_size *= 1.25
