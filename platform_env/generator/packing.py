"""From a drawn level to an environment's own rows of the World."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from platform_env.generator.caves import draw_cave
from platform_env.generator.cursor import FIRES, PATROLS, STILL, SWITCHES, TO_ROOF, Cursor
from platform_env.generator.jump_limits import TILE, JumpLimits
from platform_env.generator.layout import draw_course
from platform_env.generator.mazes import Maze
from platform_env.generator.motions import (
    ARCS_PER_MOTION,
    set_firing,
    set_launch,
    set_patrolling,
    set_switching,
)
from platform_env.generator.settings import ProceduralSettings
from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.jit.references import by_reference
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array, Array1, Episode, Int, Layout, Long, World
from platform_env.sim.world import grid
from platform_env.sim.world.distance_field import FIELD_CELL_TILES
from platform_env.sim.world.kinds import ENEMY, FLOORS, KEY, LADDER, PICKUP, SPRING, is_among

MIRRORED_SHARE = 0.3


class Capacity:
    """The rows of each table that an environment has to itself."""

    boxes: Int
    motions: Int
    launches: Int  # their arcs come after those of all environments' motions
    cells: Int
    entries: Int
    layer_cells: Int  # of the distance field
    layers: Int
    pickups: Int


@by_reference
class Choices(NamedTuple):
    """What levels are drawn from."""

    limits: Array1[JumpLimits]  # of each level tuning
    difficulties: Array1[Long]
    cursors: Array1[Cursor]  # a fresh one for each difficulty, and then one to draw with
    mazes: Array1[Maze]  # of one row
    capacities: Array1[Capacity]  # of one row


@kernel
def generate_courses(
    world: World, episodes: Array1[Episode], envs: Array1[Long], choices: Choices
) -> None:
    """Build the level of each environment's `level_id`."""
    for env in envs:
        level = _begin(world, episodes[env], env, choices)
        limits = choices.limits[level.default_tuning]
        boxes = world.boxes[level.box_first : level.box_stop]
        _finish(world, env, choices, draw_course(choices.cursors[-1], limits, boxes))


@kernel
def generate_mazes(
    world: World, episodes: Array1[Episode], envs: Array1[Long], choices: Choices
) -> None:
    """A kernel of its own, so that nobody waits for it to compile who plays courses."""
    for env in envs:
        level = _begin(world, episodes[env], env, choices)
        limits = choices.limits[level.default_tuning]
        boxes = world.boxes[level.box_first : level.box_stop]
        spawn = draw_cave(choices.cursors[-1], limits, choices.mazes[0], boxes)
        _finish(world, env, choices, spawn)


def generator_of(settings: ProceduralSettings) -> Callable[..., None]:
    return generate_mazes if settings.is_maze else generate_courses


@inlined
def _begin(world: World, episode: Episode, env: int, choices: Choices) -> Layout:
    """Draw the tuning and the difficulty. The level has all its rows for boxes, so far."""
    level: Layout = world.levels[env]
    cursors, cursor, rows = choices.cursors, choices.cursors[-1], choices.capacities[0].boxes
    episode.level, level.box_first, level.box_stop = env, env * rows, (env + 1) * rows
    cursor.stream = np.uint64(episode.level_id)
    level.default_tuning = below(cursor, len(choices.limits))
    drawn, stream = choices.difficulties[below(cursor, len(choices.difficulties))], cursor.stream
    cursors[-1] = cursors[drawn if episode.difficulty < 0 else episode.difficulty]
    cursor.stream = stream
    return level


@inlined
def _finish(world: World, env: int, choices: Choices, spawn: tuple[float, float]) -> None:
    level, cursor, capacity = world.levels[env], choices.cursors[-1], choices.capacities[0]
    limits, boxes = choices.limits[level.default_tuning], world.boxes[level.box_first :]
    _to_level_coordinates(cursor, level, boxes, spawn)
    _put_keys_first(cursor, level, boxes)
    level.motion_first = level.motion_stop = env * capacity.motions
    level.launch_first = ARCS_PER_MOTION * len(world.motions) + env * capacity.launches
    _set_going(cursor, limits, world, level, capacity.motions)
    level.pickup_first = env * capacity.pickups
    _list_pickups(cursor, world, level)
    way = level.width * (2 if cursor.base else 1) + 2 * level.height
    level.time_limit_seconds = math.ceil(10 + 2.5 * way / limits.run_speed + cursor.extra_seconds)
    _index(world, env, capacity)


@outlined
def _to_level_coordinates(
    cursor: Cursor, level: Layout, boxes: Array, spawn: tuple[float, float]
) -> None:
    left = right = 0.0
    for index in range(cursor.boxes):
        left, right = min(left, boxes[index].left), max(right, boxes[index].right)
    mirrored, level.top = uniform(cursor) < MIRRORED_SHARE, -math.inf
    for index in range(cursor.boxes):
        box = boxes[index]
        box.top, box.bottom = cursor.roof - box.top, cursor.roof - box.bottom
        if box.motion == TO_ROOF:  # the level gets a ceiling, so that no jump goes over
            box.motion, box.top, level.top = STILL, 0.0, 0.0
        if mirrored:
            box.left, box.right, box.slope = right - box.right, right - box.left, -box.slope
        else:
            box.left, box.right = box.left - left, box.right - left
    level.width, level.height = right - left, cursor.roof
    level.spawn_x = right - spawn[0] if mirrored else spawn[0] - left
    level.spawn_y = cursor.roof - spawn[1]
    level.tile_size, level.lives = TILE, 1


@outlined
def _put_keys_first(cursor: Cursor, level: Layout, boxes: Array) -> None:
    """After the goal, as a Layout has them. The row after the last box is spare."""
    for index in range(1, cursor.boxes if cursor.keys else 0):
        if boxes[index].kind == KEY:
            boxes[cursor.boxes], place = boxes[index], 1 + boxes[index].number
            for row in range(index, place, -1):
                boxes[row] = boxes[row - 1]
            boxes[place] = boxes[cursor.boxes]
    level.goal_stop, level.box_stop = level.box_first + 1, level.box_first + cursor.boxes
    level.key_stop = level.checkpoint_stop = level.goal_stop + cursor.keys
    level.key_names, level.field_keys = cursor.keys, (1 << cursor.keys) - 1


@outlined
def _set_going(
    cursor: Cursor, limits: JumpLimits, world: World, level: Layout, motions: int
) -> None:
    """Give the springs and moving things their arcs, and note what the level holds."""
    springs = level.enemies = 0
    level.has_platforms = level.has_slopes = level.has_ladders = False
    for index in range(level.box_first, level.box_stop):
        box = world.boxes[index]
        if box.motion == PATROLS:
            has_room = level.motion_stop - level.motion_first < motions
            set_patrolling(cursor, limits, world, level, box, has_room)
        elif box.motion == FIRES:
            set_firing(cursor, limits, world, level, box)
        elif box.motion == SWITCHES:
            set_switching(cursor, limits, world, level, box)
        elif box.kind == SPRING:
            set_launch(limits, world, level, box, springs)
            springs += 1
        if box.kind == ENEMY:
            box.number = world.motions[box.motion].number = level.enemies
            level.enemies += 1
        level.has_platforms |= box.motion >= 0 and is_among(box.kind, FLOORS)
        level.has_slopes |= box.slope != 0
        level.has_ladders |= box.kind == LADDER
    level.field_limits_jumps = level.has_ladders or springs + cursor.keys > 0
    level.extended = level.field_limits_jumps or level.has_slopes or cursor.pickups > 0


@outlined
def _list_pickups(cursor: Cursor, world: World, level: Layout) -> None:
    """The goal needs them all, and the tour takes them as they were drawn."""
    level.pickups = 0
    for index in range(cursor.boxes if cursor.pickups else 0):
        box = world.boxes[level.box_first + index]
        if box.kind == PICKUP:
            box.number = level.enemies + level.pickups
            pickup = world.pickups[level.pickup_first + level.pickups]
            pickup.box, pickup.name, pickup.gives, pickup.tour = index, 0, -1, level.pickups
            level.pickups += 1
    level.stops = level.field_stops = level.pickups
    level.field_collected = world.boxes[level.box_first].number = int(level.pickups > 0)


@outlined
def _index(world: World, env: int, capacity: Capacity) -> None:
    """Lay out the index and the shaped reward's grid, with cells large enough to fit."""
    level = world.levels[env]
    level.cell_first, level.entry_first = env * capacity.cells, env * capacity.entries
    level.cell_size = grid.CELL_TILES * TILE
    while True:
        level.columns = math.ceil(level.width / level.cell_size)
        level.rows = math.ceil(level.height / level.cell_size)
        cells, entries = grid.index_size(world.levels, env, world.boxes)
        if cells <= capacity.cells and entries <= capacity.entries:
            break
        level.cell_size *= 1.5
    grid.build_index(world, env)

    level.field_first = env * capacity.layer_cells * capacity.layers
    level.field_cell_size = FIELD_CELL_TILES * TILE
    while True:
        level.field_columns = math.ceil(level.width / level.field_cell_size)
        level.field_rows = math.ceil(level.height / level.field_cell_size) + 1
        if level.field_columns * level.field_rows <= capacity.layer_cells:
            break
        level.field_cell_size *= 1.25
