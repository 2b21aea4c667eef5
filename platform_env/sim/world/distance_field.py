"""Each place's distance to the goal, round walls and by the keys of the doors in the way.

A level's field has a layer of cells for each set of keys that the player may hold. If it has
one-way floors, it has all of those again, for a tuning that can drop through them.
"""

import math
from typing import NamedTuple

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.jit.compiling import allocating_kernel, inlined, kernel, outlined
from platform_env.sim.records import (
    EPSILON,
    Array,
    Array1,
    Array2,
    Float,
    Layout,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.world.flood_fill import (
    UNREACHED,
    clear_marks,
    columns_of,
    flood,
    limit_crossing,
    limit_rising,
    mark_boxes,
    mark_take_offs,
    rows_between,
    rows_touching,
)

FIELD_CELL_TILES = 0.5
MAX_LAYER_CELLS = 2_000_000  # past this, the cells are made larger
# Past either of these, the doors of further keys count as open.
MAX_FIELD_KEYS = 8
MAX_CELLS_FOR_KEYS = 8_000_000
# The heights of generous jump that are tried, on a level with springs, ladders or doors.
JUMP_TILES = (4.0, 8.0)
NO_ROUTE = np.empty((0, 3))


class FieldShape(NamedTuple):
    """Its fields are those of a Layout, less the `field_`."""

    cell_size: float
    columns: int
    rows: int
    keys: int
    drops: bool
    limits_jumps: bool

    @classmethod
    def of(cls, level: Level) -> "FieldShape":
        width, height = level.size
        side = max(FIELD_CELL_TILES * level.tile_size, math.sqrt(width * height / MAX_LAYER_CELLS))
        columns, rows = math.ceil(width / side), math.ceil(height / side) + 1
        room = min(int(math.log2(max(MAX_CELLS_FOR_KEYS / (columns * rows), 1))), MAX_FIELD_KEYS)
        keys = sum(1 << bit for bit in door_keys(level)[:room])
        kinds = {box.kind for box in level.boxes}
        has_aids = not kinds.isdisjoint(("spring", "ladder", "door"))
        return cls(side, columns, rows, keys, "one_way" in kinds, has_aids)

    @property
    def cells(self) -> int:
        return self.columns * self.rows << self.keys.bit_count() + self.drops


def door_keys(level: Level) -> list[int]:
    """The bits of Player.keys that open a door."""
    names = {box.name for box in level.boxes if box.kind == "door"}
    return [bit for bit, name in enumerate(level.key_names) if name in names]


@inlined
def _first_cell(level: Layout, keys: int, drops: bool) -> int:
    """Of the layer for a player who holds these keys."""
    index, place = 0, 1
    for bit in range(MAX_KEY_NAMES if level.field_keys else 0):
        if (level.field_keys >> bit) & 1:
            index, place = index + place * ((keys >> bit) & 1), 2 * place
    index += place if drops and level.field_drops else 0
    return level.field_first + index * level.field_columns * level.field_rows


@kernel
def layer_start(levels: Array1[Layout], row: int, keys: int, drops: bool) -> int:
    """For Python: the index in World.distance_field at which a layer begins."""
    return _first_cell(levels[row], keys, drops)


@inlined
def cells_from_spawn(physics: Physics, level: Layout) -> float:
    drops = physics.drop_through and level.field_drops
    return level.spawn_distance_dropping if drops else level.spawn_distance


@inlined
def cells_from_player(player: Player, physics: Physics, field: Array, level: Layout) -> float:
    """NaN where there is no way."""
    first = _first_cell(level, player.keys, physics.drop_through > 0)
    x, half = player.x + physics.width / 2, level.field_cell_size / 2
    # It is the feet that a jump must bring above a ledge.
    y = player.y + (physics.height - half if level.field_jump_height else physics.height / 2)
    cells = _blend(field, first, level, x, y)
    if math.isnan(cells) and (level.field_jump_height or physics.height < level.field_cell_size):
        # A box blocks every cell that it reaches into, and feet or a small body fit in the rest.
        for across, down in ((0, -1), (-1, 0), (1, 0), (-1, -1), (1, -1), (0, 1)):
            if math.isnan(cells):
                cells = _blend(field, first, level, x + across * half, y + down * half)
    return cells


@inlined
def _blend(field: Array, first: int, level: Layout, x: float, y: float) -> float:
    """Between the four nearest cells of the layer that begins at `first`."""
    columns, rows = level.field_columns, level.field_rows
    across = min(max(x / level.field_cell_size - 0.5, 0.0), columns - 1.0)
    down = min(max(y / level.field_cell_size + 0.5, 0.0), rows - 1.0)
    total = weights = 0.0
    for row in range(int(down), min(int(down) + 2, rows)):
        for column in range(int(across), min(int(across) + 2, columns)):
            cells = field[first + row * columns + column]
            if cells != UNREACHED:
                weight = (1 - abs(across - column)) * (1 - abs(down - row)) + 1e-9
                total += weight * cells
                weights += weight
    return total / weights if weights else math.nan


@allocating_kernel
def fill_distance_fields(world: World, rows: Array1[Long], route: Array2[Float]) -> None:
    """Fill in `world.distance_field` and the distances from the spawn, for these levels.

    A `route` has the x and y of the body's centre, and the keys held, on each frame. Given one, the
    way leads to the nearest point of that, and then along it.
    """
    for row in rows:
        level = world.levels[row]
        if len(route):
            level.field_jump_height = level.field_body_height = 0.0
        count = level.field_columns * level.field_rows
        marks, queue = np.empty(count, np.uint8), np.empty(count, np.int32)
        key_cells = 0
        for index in range(level.goal_stop, level.key_stop if level.field_keys else 0):
            key = world.boxes[index]
            touching = rows_between(level, key.top, key.bottom + level.field_body_height)
            key_cells += len(columns_of(level, key)) * len(touching)
        late = np.empty((key_cells, 2))
        for dropping in range(1 + level.field_drops):
            length = _fill_likeliest(world, level, dropping > 0, route, marks, queue, late)
            if dropping:
                level.spawn_distance_dropping = length
            else:
                level.spawn_distance = length


@outlined
def _fill_likeliest(
    world: World, level: Layout, drops: bool, route: Array, marks: Array, queue: Array, late: Array
) -> float:
    """Fill the layers by the strictest rules that leave a way. Returns its length from the spawn.

    It tries the tuning's jump, if it has one, and then an ordinary jump, a high one and any. Where
    the walls still leave no way, as with passages narrower than a cell, it goes through them.
    """
    own_jump, any_jump = -1, len(JUMP_TILES)
    generous = 0 if level.field_limits_jumps and not len(route) else any_jump
    for attempt in range(own_jump if level.field_jump_height else generous, any_jump + 2):
        if own_jump < attempt < generous:
            continue
        keys: int = np.int64(level.field_keys)  # type: ignore[assignment]
        while True:  # each subset of the keys, after those that include it
            clear_marks(level, marks)
            if attempt <= any_jump:
                mark_boxes(world, level, marks, keys | ~level.field_keys, drops)
            if attempt == own_jump:
                mark_take_offs(world, level, marks)
                # A cell less, since the cell on top of a ledge can always be entered.
                jump = max(int(level.field_jump_height / level.field_cell_size + EPSILON) - 1, 0)
                limit_rising(level, marks, jump, queue)
                limit_crossing(level, marks, -1, queue)
                limit_crossing(level, marks, 1, queue)
            elif attempt < any_jump:
                jump = math.ceil(JUMP_TILES[attempt] * level.tile_size / level.field_cell_size)
                limit_rising(level, marks, jump, queue)
            _fill_layer(world, level, keys, drops, route, marks, queue, late)
            if not keys:
                break
            keys = (keys - 1) & level.field_keys
        # Half a cell up, since a floor blocks every cell that it reaches into.
        x, y = level.spawn_x, level.spawn_y - level.field_cell_size / 2
        length = _blend(world.distance_field, _first_cell(level, 0, drops), level, x, y)
        if not math.isnan(length):
            return max(length, 1.0)
    return 1.0


@inlined
def _fill_layer(
    world: World,
    level: Layout,
    keys: int,
    drops: bool,
    route: Array,
    marks: Array,
    queue: Array,
    late: Array,
) -> None:
    first = _first_cell(level, keys, drops)
    layer = world.distance_field[first : first + len(marks)]
    for cell in range(len(layer)):
        layer[cell] = UNREACHED
    leg = _leg_of_route(level, route, keys)
    queued = _seed_goals(world, level, marks, layer, queue) if leg.stop == len(route) else 0
    queued = _seed_route(level, layer, queue, queued, route, leg)
    key_cells = 0 if len(route) else _seed_keys(world, level, marks, keys, drops, late)
    flood(level, marks, layer, queue, queued, late[:key_cells])


@outlined
def _seed_goals(world: World, level: Layout, marks: Array, layer: Array, queue: Array) -> int:
    """Queue the goals' cells. Returns how many those are."""
    queued = 0
    for index in range(level.box_first, level.goal_stop):
        goal = world.boxes[index]
        for column in columns_of(level, goal):
            for row in rows_touching(level, marks, goal, column):
                cell = row * level.field_columns + column
                if layer[cell] == UNREACHED:
                    layer[cell], queue[queued] = 0, cell
                    queued += 1
    return queued


@outlined
def _seed_keys(
    world: World, level: Layout, marks: Array, keys: int, drops: bool, late: Array
) -> int:
    """List the cells of the keys that aren't held, each at its distance once that key is."""
    count, missing = 0, level.field_keys & ~keys
    for index in range(level.goal_stop, level.key_stop if missing else 0):
        key = world.boxes[index]
        if not (missing >> key.number) & 1:
            continue
        with_key = _first_cell(level, keys | 1 << key.number, drops)
        for column in columns_of(level, key):
            for row in rows_touching(level, marks, key, column):
                cell = row * level.field_columns + column
                late[count, 0], late[count, 1] = cell, world.distance_field[with_key + cell]
                count += late[count, 1] != UNREACHED
    _sort_by_value(late[:count])
    return count


@inlined
def _sort_by_value(rows: Array) -> None:
    """Shell sort, since NumPy's sorts allocate."""
    gap = len(rows) // 2
    while gap:
        for index in range(gap, len(rows)):
            at = index
            while at >= gap and rows[at - gap, 1] > rows[at, 1]:
                for field in range(2):
                    rows[at - gap, field], rows[at, field] = rows[at, field], rows[at - gap, field]
                at -= gap
        gap //= 2


@inlined
def _leg_of_route(level: Layout, route: Array, keys: int) -> range:
    """The last stretch of frames on which the route holds the same keys, and only these."""
    first = stop = 0
    while stop < len(route) and not int(route[stop, 2]) & level.field_keys & ~keys:
        first = stop if (int(route[stop, 2]) ^ int(route[first, 2])) & level.field_keys else first
        stop += 1
    return range(first, stop)


@outlined
def _seed_route(
    level: Layout, layer: Array, queue: Array, queued: int, route: Array, leg: range
) -> int:
    """Queue the leg's cells, each at its distance along the route. Returns the queue's length."""
    side, remaining = level.field_cell_size, 0.0
    for index in range(len(route) - 2, leg.start - 1, -1):
        x, y = route[index, 0], route[index, 1]
        remaining += math.hypot(route[index + 1, 0] - x, route[index + 1, 1] - y) / side
        row = min(max(math.floor(y / side) + 1, 0), level.field_rows - 1)
        cell = row * level.field_columns + min(max(int(x / side), 0), level.field_columns - 1)
        if index < leg.stop and layer[cell] == UNREACHED:
            layer[cell], queue[queued] = remaining, cell
            queued += 1
    return queued
