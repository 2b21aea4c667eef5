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
    ENEMY,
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
_PARTS = 16  # of a cell, in which `limit_crossing` counts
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


@inlined
def rows_touching(level: Layout, marks: Array, box: Box, column: int) -> range:
    """The rows of this column in which the way touches a box. The head is above the feet."""
    rows = rows_between(level, box.top, box.bottom)
    stop, lowest = (
        rows.stop,
        rows_between(level, box.top, box.bottom + level.field_body_height).stop,
    )
    while stop < lowest and not marks[stop * level.field_columns + column] & BLOCKED:
        stop += 1
    return range(rows.start, stop)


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
def mark_take_offs(world: World, level: Layout, marks: Array) -> None:
    """A body stands a cell beyond a floor's end, and some jump off walls or enemies."""
    columns = level.field_columns
    for cell in range(len(marks) - columns):
        stands = marks[cell + columns] & FLOOR and not marks[cell] & BLOCKED
        is_wall = marks[cell] & FLOOR and marks[cell] & BLOCKED
        if stands or (is_wall and level.field_off_walls):
            marks[cell - (cell % columns > 0)] |= FOOTHOLD
            marks[cell + (cell % columns < columns - 1)] |= FOOTHOLD
    for index in range(level.goal_stop, level.box_stop if level.field_off_enemies else 0):
        enemy = world.boxes[index]
        if enemy.kind == ENEMY:
            for row in rows_between(level, enemy.top - level.field_cell_size, enemy.bottom):
                for column in columns_of(level, enemy):
                    marks[row * columns + column] |= FOOTHOLD


@outlined
def limit_crossing(level: Layout, marks: Array, heading: int, spare: Array) -> None:
    """Let the way move left (-1) or right (1) only within a jump of a take-off behind it.

    `spare` is scratch, for how much farther a jump could go from each cell. The arc is taken as the
    line that touches it where it lands, so each cell of height costs the same distance.
    """
    columns, rows = level.field_columns, level.field_rows
    full = int(level.field_jump_reach / level.field_cell_size * _PARTS)
    per_row = int(level.field_jump_reach / (4 * level.field_jump_height) * _PARTS)
    for sweep in range(2 * rows):  # up the level, and then down it
        rises = sweep < rows
        row = rows - 1 - sweep if rises else sweep - rows
        behind = -1
        for step in range(columns):
            cell = row * columns + (step if heading > 0 else columns - 1 - step)
            mark, below = marks[cell], marks[cell + columns] if row < rows - 1 else 0
            best = max(behind - _PARTS, -1 if rises else spare[cell])
            if below & FLOOR or mark & (FOOTHOLD | THROWS_UP):
                best = max(best, full)
            elif rises and row < rows - 1 and not mark & NO_RISING_IN:
                best = max(best, spare[cell + columns] - per_row)
            if not rises and row and spare[cell - columns] >= 0 and not mark & NO_FALLING_IN:
                best = max(best, spare[cell - columns] + per_row)
            behind = spare[cell] = -1 if mark & BLOCKED else best
            if not rises and behind < 0:
                marks[cell] |= NO_RIGHTWARD_IN if heading > 0 else NO_LEFTWARD_IN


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
