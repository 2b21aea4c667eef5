"""One layer of a distance field: marking a level's cells, and counting the steps between them.

Row 0 lies above the level. `marks` and `layer` have a value for each cell, row by row.
"""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Array, Box, Layout, World
from platform_env.sim.world.geometry import launch_of, surface
from platform_env.sim.world.kinds import (
    DEADLY,
    DOOR,
    FLOORS,
    LADDER,
    ONE_WAY,
    SPRING,
    WALLS,
    is_among,
)

UNREACHED = -1.0

# A cell's marks are bits. The first five say that the way can't be in it, or can't enter it so.
BLOCKED, NO_FALLING_IN, NO_RISING_IN, NO_RIGHTWARD_IN, NO_LEFTWARD_IN = (1 << n for n in range(5))
FLOOR = 1 << 5  # a jump can start from the cell above
FOOTHOLD = 1 << 6  # a jump can start from this cell: it is on a ladder, or a lift passes it
THROWS_UP = 1 << 7
_ONE_WAY_MARKS = NO_FALLING_IN | NO_RIGHTWARD_IN | NO_LEFTWARD_IN


@inlined
def columns_of(level: Layout, box: Box) -> range:
    side = level.field_cell_size
    left, right = math.floor(box.left / side + EPSILON), math.ceil(box.right / side - EPSILON)
    return range(max(left, 0), min(right, level.field_columns))


@inlined
def rows_between(level: Layout, top: float, bottom: float) -> range:
    side = level.field_cell_size
    first, stop = math.floor(top / side + EPSILON) + 1, math.ceil(bottom / side - EPSILON) + 1
    return range(max(first, 0), min(stop, level.field_rows))


@outlined
def clear_marks(level: Layout, marks: Array) -> None:
    for cell in range(len(marks)):
        marks[cell] = BLOCKED if cell < level.field_columns and level.top == 0 else 0


@outlined
def mark_boxes(world: World, level: Layout, marks: Array, keys: int, drops: bool) -> None:
    """For a player who holds these keys, and who can or can't drop through one-way floors."""
    for index in range(level.goal_stop, level.box_stop):
        box = world.boxes[index]
        if box.kind == SPRING and launch_of(world, level, box)[1] < 0:
            _mark_box(level, marks, box, THROWS_UP)
        elif box.kind == LADDER or (box.motion >= 0 and is_among(box.kind, FLOORS)):
            _mark_box(level, marks, box, FOOTHOLD)
        elif box.motion >= 0 or (box.kind == DOOR and (keys >> box.number) & 1):
            continue
        elif box.kind == ONE_WAY:
            _mark_one_way(level, marks, box, drops)
        elif is_among(box.kind, WALLS | DEADLY):
            _mark_box(level, marks, box, BLOCKED | FLOOR * is_among(box.kind, WALLS))
    for index in range(level.goal_stop, level.box_stop if level.has_ladders else 0):
        box = world.boxes[index]
        if box.kind == LADDER:  # it passes through one-way floors
            for row in rows_between(level, box.top, box.bottom):
                for column in columns_of(level, box):
                    marks[row * level.field_columns + column] &= ~_ONE_WAY_MARKS


@inlined
def _mark_box(level: Layout, marks: Array, box: Box, mark: int) -> None:
    columns, side = columns_of(level, box), level.field_cell_size
    if box.slope:
        for column in columns:
            top = surface(box, column * side, (column + 1) * side)
            for row in rows_between(level, top, box.bottom):
                marks[row * level.field_columns + column] |= mark
        return
    for row in rows_between(level, box.top, box.bottom):
        first = row * level.field_columns
        for cell in range(first + columns.start, first + columns.stop):
            marks[cell] |= mark


@inlined
def _mark_one_way(level: Layout, marks: Array, box: Box, drops: bool) -> None:
    """The cells that its top passes through."""
    side, uphill = level.field_cell_size, NO_RIGHTWARD_IN if box.slope > 0 else NO_LEFTWARD_IN
    mark = FLOOR if drops else FLOOR | NO_FALLING_IN | uphill * abs(box.slope)
    for column in columns_of(level, box):
        left, right = column * side, (column + 1) * side
        first = math.floor(surface(box, left, right) / side + EPSILON) + 1
        lowest = max(surface(box, left, left), surface(box, right, right))
        stop = max(math.ceil(lowest / side - EPSILON) + 1, first + 1)
        for row in range(max(first, 0), min(stop, level.field_rows)):
            marks[row * level.field_columns + column] |= mark


@outlined
def limit_rising(level: Layout, marks: Array, jump_cells: int, lift: Array) -> None:
    """Let the way rise only within a jump of a floor or a foothold, and straight above a spring.

    `lift` is scratch, for how many more cells a jump could rise from each column of a row.
    """
    columns = level.field_columns
    for column in range(columns):
        lift[column] = 0
    for first in range(len(marks) - columns, -1, -columns):
        for column in range(columns):
            cell = first + column
            below = marks[cell + columns] if cell + columns < len(marks) else 0
            if marks[cell] & BLOCKED:
                lift[column] = -1
                continue
            marks[cell] |= below & THROWS_UP if not below & BLOCKED else 0
            starts_here = below & FLOOR or marks[cell] & (FOOTHOLD | THROWS_UP)
            lift[column] = jump_cells + 1 if starts_here else max(lift[column] - 1, 0)
        # A jump may go out from a ledge before it rises, as it must to get round an overhang.
        for column in range(1, columns):
            if lift[column] >= 0:
                lift[column] = max(lift[column], lift[column - 1] - 1)
        for column in range(columns - 2, -1, -1):
            if lift[column] >= 0:
                lift[column] = max(lift[column], lift[column + 1] - 1)
        for column in range(columns):
            marks[first + column] |= NO_RISING_IN if lift[column] == 0 else 0


@outlined
def flood(
    level: Layout, marks: Array, layer: Array, queue: Array, queued: int, late: Array
) -> None:
    """Give each cell that has a way to one of the `queued` cells that one's value, plus the steps.

    `late` has further such cells, as rows of a cell and its value, by rising value.
    """
    columns, done, next_late = level.field_columns, 0, 0
    while done < queued or next_late < len(late):
        if next_late < len(late) and (done == queued or late[next_late, 1] <= layer[queue[done]]):
            cell, value = int(late[next_late, 0]), late[next_late, 1]
            next_late += 1
            if UNREACHED != layer[cell] <= value:
                continue
            layer[cell] = value
        else:
            cell = int(queue[done])
            done += 1
        column, mark = cell % columns, marks[cell]
        for neighbour, open_ in (
            (cell - 1, column > 0 and not mark & NO_RIGHTWARD_IN),
            (cell + 1, column < columns - 1 and not mark & NO_LEFTWARD_IN),
            (cell - columns, cell >= columns and not mark & NO_FALLING_IN),
            (cell + columns, cell + columns < len(marks) and not mark & NO_RISING_IN),
        ):
            if open_ and not marks[neighbour] & BLOCKED and layer[neighbour] < 0:
                layer[neighbour] = layer[cell] + 1
                queue[queued] = neighbour
                queued += 1
