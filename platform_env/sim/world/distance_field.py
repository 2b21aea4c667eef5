"""Each place's distance to the goal, found by a flood fill round walls."""

import math

import numpy as np

from platform_env.sim.jit.compiling import allocating_kernel, outlined
from platform_env.sim.records import EPSILON, Array, Layout, World
from platform_env.sim.world.kinds import GOAL, ONE_WAY

UNREACHED = -1.0
NO_ROUTE = np.empty((0, 2))
_FREE, _BLOCKED, _NO_DROPPING_IN = range(3)


@outlined
def cells_to_goal(distance_field: Array, level: Layout, x: float, y: float) -> float:
    """Blends the four nearest cells. Row 0 lies above the level."""
    columns, rows = level.field_columns, level.field_rows
    across = min(max(x / level.field_cell_size - 0.5, 0.0), columns - 1.0)
    down = min(max(y / level.field_cell_size + 0.5, 0.0), rows - 1.0)
    total = weights = 0.0
    for row in range(int(down), min(int(down) + 2, rows)):
        for column in range(int(across), min(int(across) + 2, columns)):
            cells = distance_field[level.field_first + row * columns + column]
            if cells != UNREACHED:
                weight = (1 - abs(across - column)) * (1 - abs(down - row)) + 1e-9
                total += weight * cells
                weights += weight
    return total / weights if weights else math.nan


@allocating_kernel
def fill_distance_fields(world: World, rows: Array, route: Array) -> None:
    """Fill in `world.ways` and `spawn_distance` for these levels.

    The fill knows nothing of gravity. Given a `route`, the body's centre on each frame, the way
    leads to the nearest point of that, and then along it.
    """
    for row in rows:
        level = world.levels[row]
        count = level.field_columns * level.field_rows
        marks, queue = np.empty(count, np.uint8), np.empty(count, np.int32)
        # Where walls leave no way, as with passages narrower than a cell, go straight.
        for with_walls in (True, False):
            queued = _mark(world, level, marks, queue, with_walls)
            queued = _seed_route(world, level, queue, queued, route)
            _flood(world, level, marks, queue, queued)
            # Half a cell up, since a floor blocks every cell that it reaches into.
            above_spawn = level.spawn_y - level.field_cell_size / 2
            length = cells_to_goal(world.distance_field, level, level.spawn_x, above_spawn)
            if not math.isnan(length):
                break
        level.spawn_distance = length if length > 1 else 1.0


@outlined
def _seed_route(world: World, level: Layout, queue: Array, queued: int, route: Array) -> int:
    """Queue the route's cells, each at its distance along the route. Returns the queue's length."""
    side, remaining = level.field_cell_size, 0.0
    for index in range(len(route) - 2, -1, -1):
        x, y = route[index, 0], route[index, 1]
        remaining += math.hypot(route[index + 1, 0] - x, route[index + 1, 1] - y) / side
        row = min(max(math.floor(y / side) + 1, 0), level.field_rows - 1)
        cell = row * level.field_columns + min(max(int(x / side), 0), level.field_columns - 1)
        if world.distance_field[level.field_first + cell] == UNREACHED:
            world.distance_field[level.field_first + cell] = remaining
            queue[queued] = cell
            queued += 1
    return queued


@outlined
def _mark(world: World, level: Layout, marks: Array, queue: Array, with_walls: bool) -> int:
    """Mark the obstacles, and queue the goal's cells. Returns how many those are."""
    columns, rows, side = level.field_columns, level.field_rows, level.field_cell_size
    for cell in range(len(marks)):
        marks[cell] = _BLOCKED if cell < columns and level.top == 0 else _FREE
        world.distance_field[level.field_first + cell] = UNREACHED
    queued = 0
    for index in range(level.box_first, level.box_stop):
        box = world.boxes[index]
        if box.kind != GOAL and (box.motion >= 0 or not with_walls):
            continue
        top, bottom = math.floor(box.top / side + EPSILON), math.ceil(box.bottom / side - EPSILON)
        left, right = math.floor(box.left / side + EPSILON), math.ceil(box.right / side - EPSILON)
        bottom = top + 1 if box.kind == ONE_WAY else bottom
        for row in range(max(top + 1, 0), min(bottom + 1, rows)):
            for cell in range(row * columns + max(left, 0), row * columns + min(right, columns)):
                if box.kind == GOAL and world.distance_field[level.field_first + cell] == UNREACHED:
                    world.distance_field[level.field_first + cell] = 0
                    queue[queued] = cell
                    queued += 1
                elif box.kind != GOAL and marks[cell] != _BLOCKED:
                    marks[cell] = _NO_DROPPING_IN if box.kind == ONE_WAY else _BLOCKED
    return queued


@outlined
def _flood(world: World, level: Layout, marks: Array, queue: Array, queued: int) -> None:
    columns, first = level.field_columns, level.field_first
    done = 0
    while done < queued:
        cell = int(queue[done])
        done += 1
        column = cell % columns
        for neighbour, open_ in (
            (cell - 1, column > 0),
            (cell + 1, column < columns - 1),
            (cell - columns, cell >= columns and marks[cell] != _NO_DROPPING_IN),
            (cell + columns, cell + columns < len(marks)),
        ):
            if (
                open_
                and marks[neighbour] != _BLOCKED
                and world.distance_field[first + neighbour] < 0
            ):
                world.distance_field[first + neighbour] = world.distance_field[first + cell] + 1
                queue[queued] = neighbour
                queued += 1
