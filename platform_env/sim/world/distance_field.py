"""Each place's distance to the goal: round walls, by the keys of doors, and by a tour of pickups.

A level's field has a layer of cells for each set of keys that the player may hold. If it has
one-way floors, it has all of those again, for a tuning that can drop through them. If it has a
tour, it has all of that again for each stop.
"""

import math
from typing import NamedTuple

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.jit.compiling import allocating_kernel, inlined, outlined
from platform_env.sim.records import (
    EPSILON,
    Array,
    Array1,
    Array2,
    Box,
    Float,
    Float32,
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
from platform_env.sim.world.geometry import has_removed, is_shut

FIELD_CELL_TILES = 0.5
MAX_LAYER_CELLS = 2_000_000  # past this, the cells are made larger
# Past either of these, the doors of further keys count as open.
MAX_FIELD_KEYS = 8
MAX_CELLS_FOR_KEYS = 8_000_000
MAX_CELLS_FOR_TOUR = 16_000_000  # past this too, the cells are made larger
KEYS_BESIDE_TOUR = 3  # for which they leave room
# The heights of generous jump that are tried, on a level with springs, ladders or doors.
JUMP_TILES = (4.0, 8.0)
# The rules that a way may keep to, from the strictest. Those between the first two are JUMP_TILES.
OWN_JUMP, ANY_JUMP, THROUGH_WALLS = -1, len(JUMP_TILES), len(JUMP_TILES) + 1
NO_ROUTE = np.empty((0, 4))


class FieldShape(NamedTuple):
    """Its fields are those of a Layout, less the `field_`."""

    cell_size: float
    columns: int
    rows: int
    keys: int
    drops: bool
    limits_jumps: bool
    stops: int

    @classmethod
    def of(cls, level: Level) -> "FieldShape":
        (width, height), stops = level.size, sum(map(level.counts, level.pickups))
        sure_keys = min(len(door_keys(level)), KEYS_BESIDE_TOUR) if stops else 0
        most = min(MAX_LAYER_CELLS, MAX_CELLS_FOR_TOUR // (1 + stops << sure_keys))
        side = max(FIELD_CELL_TILES * level.tile_size, math.sqrt(width * height / most))
        columns, rows = math.ceil(width / side), math.ceil(height / side) + 1
        room = int(math.log2(max(MAX_CELLS_FOR_KEYS / (columns * rows * (1 + stops)), 1)))
        room = min(max(room, sure_keys), MAX_FIELD_KEYS)
        keys = sum(1 << bit for bit in door_keys(level)[:room])
        kinds = {box.kind for box in level.boxes}
        has_aids = not kinds.isdisjoint(("spring", "ladder", "door"))
        return cls(side, columns, rows, keys, "one_way" in kinds, has_aids, stops)

    @property
    def cells(self) -> int:
        return self.columns * self.rows * (1 + self.stops) << self.keys.bit_count() + self.drops


def door_keys(level: Level) -> list[int]:
    """The bits of Player.keys that open a door."""
    names = {box.name for box in level.boxes if box.kind == "door"}
    return [bit for bit, name in enumerate(level.key_names) if name in names]


@inlined
def stops_made(player: Player, world: World, level: Layout) -> int:
    """How many pickups of the tour come before the first that isn't taken."""
    for stop in range(level.stops):
        if not has_removed(player, level.enemies + world.pickups[level.pickup_first + stop].tour):
            return stop
    return int(level.stops)


@inlined
def _box_at(world: World, level: Layout, stop: int) -> Box:
    pickup = world.pickups[level.pickup_first + world.pickups[level.pickup_first + stop].tour]
    box: Box = world.boxes[level.box_first + pickup.box]
    return box


@inlined
def _first_cell(level: Layout, keys: int, drops: bool, stop: int) -> int:
    """Of the layer for a player who holds these keys, and has made so many stops."""
    index, place = 0, 1
    for bit in range(MAX_KEY_NAMES if level.field_keys else 0):
        if (level.field_keys >> bit) & 1:
            index, place = index + place * ((keys >> bit) & 1), 2 * place
    index += place if drops and level.field_drops else 0
    index += stop * place * (1 + level.field_drops)
    return level.field_first + index * level.field_columns * level.field_rows


@inlined
def cells_from_spawn(physics: Physics, level: Layout) -> float:
    drops = physics.drop_through and level.field_drops
    return level.spawn_distance_dropping if drops else level.spawn_distance


@inlined
def _place_of(
    player: Player, physics: Physics, world: World, level: Layout
) -> tuple[int, float, float]:
    """The first cell of the player's layer, and the point of the body that is measured."""
    stop, half = stops_made(player, world, level), level.field_cell_size / 2
    first = _first_cell(level, player.keys, physics.drop_through > 0, stop)
    # It is the feet that a jump must bring above a ledge.
    y = player.y + (physics.height - half if level.field_jump_height else physics.height / 2)
    return first, player.x + physics.width / 2, y


@inlined
def cell_near(player: Player, physics: Physics, world: World, level: Layout) -> int:
    """The upper left of the cells that `cells_from_player` will likely read a frame from now."""
    first, x, y = _place_of(player, physics, world, level)
    across, down = _in_cells(level, x, y + player.vy)
    return first + int(down) * level.field_columns + int(across)


@inlined
def cells_from_player(player: Player, physics: Physics, world: World, level: Layout) -> float:
    """NaN where there is no way."""
    field, half = world.distance_field, level.field_cell_size / 2
    first, x, y = _place_of(player, physics, world, level)
    cells = _blend(field, first, level, x, y)
    if math.isnan(cells) and (level.field_jump_height or physics.height < level.field_cell_size):
        # A box blocks every cell that it reaches into, and feet or a small body fit in the rest.
        for across, down in ((0, -1), (-1, 0), (1, 0), (-1, -1), (1, -1), (0, 1)):
            if math.isnan(cells):
                cells = _blend(field, first, level, x + across * half, y + down * half)
    return cells


@inlined
def _in_cells(level: Layout, x: float, y: float) -> tuple[float, float]:
    across = min(max(x / level.field_cell_size - 0.5, 0.0), level.field_columns - 1.0)
    return across, min(max(y / level.field_cell_size + 0.5, 0.0), level.field_rows - 1.0)


@inlined
def _blend(field: Array, first: int, level: Layout, x: float, y: float) -> float:
    """Between the four nearest cells of the layer that begins at `first`."""
    columns, rows = level.field_columns, level.field_rows
    across, down = _in_cells(level, x, y)
    total = weights = 0.0
    for corner in range(4):  # with no branch, since which cells count can't be predicted
        row, column = int(down) + (corner >> 1), int(across) + (corner & 1)
        cells = field[np.uint64(first + min(row, rows - 1) * columns + min(column, columns - 1))]
        counts = (row < rows) & (column < columns) & (cells != UNREACHED)
        weight = ((1 - abs(across - column)) * (1 - abs(down - row)) + 1e-9) * counts
        total += weight * cells
        weights += weight
    return total / weights if weights else math.nan


@allocating_kernel
def fill_distance_fields(world: World, rows: Array1[Long], route: Array2[Float]) -> None:
    """Fill in `world.distance_field` and the distances from the spawn, for these levels.

    A `route` has the x and y of the body's centre, the keys held and the stops made, on each frame.
    Given one, the way leads to the nearest point of that, and then along it.
    """
    for row in rows:
        level = world.levels[row]
        if len(route):
            level.field_jump_height = level.field_body_height = 0.0
        count = level.field_columns * level.field_rows
        marks, queue = np.empty(count, np.uint8), np.empty(count, np.int32)
        key_cells = stop_cells = 0
        for index in range(level.goal_stop, level.key_stop if level.field_keys else 0):
            key_cells += _most_cells(level, world.boxes[index])
        for stop in range(level.stops):
            stop_cells = max(stop_cells, _most_cells(level, _box_at(world, level, stop)))
        late = np.empty((key_cells + stop_cells, 2))
        for dropping in range(1 + level.field_drops):
            length = _fill_likeliest(world, level, dropping > 0, route, marks, queue, late)
            if dropping:
                level.spawn_distance_dropping = length
            else:
                level.spawn_distance = length


@allocating_kernel
def measure_stops(world: World, row: int, rules: int, drops: bool, cells: Array2[Float32]) -> None:
    """The way from each stop of the tour to each other, with every door open; inf if there is none.

    After those of the stops, `cells` has a row from the spawn, and a column to the goal.
    """
    level = world.levels[row]
    count = level.field_columns * level.field_rows
    marks, queue = np.empty(count, np.uint8), np.empty(count, np.int32)
    layer, no_cells = np.empty(count, np.float32), np.empty((0, 2))
    _mark(world, level, rules, -1, drops, marks, queue)
    for to in range(level.stops + 1):
        _clear(layer)
        if to < level.stops:
            queued = _seed_box(level, _box_at(world, level, to), marks, layer, queue, 0)
        else:
            queued = _seed_goals(world, level, marks, layer, queue)
        flood(level, marks, layer, queue, queued, no_cells)
        for stop in range(level.stops):
            cells[stop, to] = _least_at(level, _box_at(world, level, stop), marks, layer)
        from_spawn = _at_spawn(layer, 0, level)
        cells[level.stops, to] = math.inf if math.isnan(from_spawn) else from_spawn


@outlined
def _least_at(level: Layout, box: Box, marks: Array, layer: Array) -> float:
    least = math.inf
    for column in columns_of(level, box):
        for row in rows_touching(level, marks, box, column):
            cells = layer[row * level.field_columns + column]
            least = least if cells == UNREACHED else min(least, cells)
    return least


@inlined
def _most_cells(level: Layout, box: Box) -> int:
    """In which the way may touch a box."""
    rows = rows_between(level, box.top, box.bottom + level.field_body_height)
    return len(columns_of(level, box)) * len(rows)


@inlined
def _at_spawn(field: Array, first: int, level: Layout) -> float:
    """Half a cell up, since a floor blocks every cell that it reaches into."""
    return _blend(field, first, level, level.spawn_x, level.spawn_y - level.field_cell_size / 2)


@outlined
def _fill_likeliest(
    world: World, level: Layout, drops: bool, route: Array, marks: Array, queue: Array, late: Array
) -> float:
    """Fill the layers by the strictest rules that leave a way. Returns its length from the spawn.

    It tries the tuning's jump, if it has one, and then an ordinary jump, a high one and any. Where
    the walls still leave no way, as with passages narrower than a cell, it goes through them.
    """
    generous = 0 if level.field_limits_jumps and not len(route) else ANY_JUMP
    for rules in range(OWN_JUMP if level.field_jump_height else generous, THROUGH_WALLS + 1):
        if OWN_JUMP < rules < generous:
            continue
        keys: int = np.int64(level.field_keys)  # type: ignore[assignment]
        while True:  # each subset of the keys, after those that include it
            _mark(world, level, rules, keys, drops, marks, queue)
            for stop in range(level.stops, -1, -1):
                _fill_layer(world, level, keys, drops, stop, route, marks, queue, late)
            if not keys:
                break
            keys = (keys - 1) & level.field_keys
        length = _at_spawn(world.distance_field, _first_cell(level, 0, drops, 0), level)
        if not math.isnan(length):
            return max(length, 1.0)
    return 1.0


@outlined
def _mark(
    world: World, level: Layout, rules: int, keys: int, drops: bool, marks: Array, scratch: Array
) -> None:
    clear_marks(level, marks)
    if rules < THROUGH_WALLS:
        mark_boxes(world, level, marks, keys | ~level.field_keys, drops)
    if rules == OWN_JUMP:
        mark_take_offs(world, level, marks)
        # A cell less, since the cell on top of a ledge can always be entered.
        jump = max(int(level.field_jump_height / level.field_cell_size + EPSILON) - 1, 0)
        limit_rising(level, marks, jump, scratch)
        limit_crossing(level, marks, -1, scratch)
        limit_crossing(level, marks, 1, scratch)
    elif rules < ANY_JUMP:
        jump = math.ceil(JUMP_TILES[rules] * level.tile_size / level.field_cell_size)
        limit_rising(level, marks, jump, scratch)


@inlined
def _fill_layer(
    world: World,
    level: Layout,
    keys: int,
    drops: bool,
    stop: int,
    route: Array,
    marks: Array,
    queue: Array,
    late: Array,
) -> None:
    first = _first_cell(level, keys, drops, stop)
    layer = world.distance_field[first : first + len(marks)]
    _clear(layer)
    leg = _leg_of_route(level, route, keys, stop)
    ends_here = leg.stop == len(route) and stop == level.stops
    queued = _seed_goals(world, level, marks, layer, queue) if ends_here else 0
    queued = _seed_route(level, layer, queue, queued, route, leg)
    listed = 0 if len(route) else _list_onward(world, level, marks, keys, drops, stop, late)
    flood(level, marks, layer, queue, queued, late[:listed])


@inlined
def _clear(layer: Array) -> None:
    for cell in range(len(layer)):
        layer[cell] = UNREACHED


@outlined
def _seed_goals(world: World, level: Layout, marks: Array, layer: Array, queue: Array) -> int:
    """Queue the cells of the goals that the tour opens. Returns how many those are."""
    for cell in range(len(layer) if level.wins_by_collecting else 0):
        layer[cell] = 0
    queued = 0
    for index in range(level.box_first, level.goal_stop):
        if not is_shut(world.boxes[index], level.field_collected):
            queued = _seed_box(level, world.boxes[index], marks, layer, queue, queued)
    return queued


@outlined
def _seed_box(
    level: Layout, box: Box, marks: Array, layer: Array, queue: Array, queued: int
) -> int:
    """Queue a box's cells, at 0. Returns the queue's length."""
    for column in columns_of(level, box):
        for row in rows_touching(level, marks, box, column):
            cell = row * level.field_columns + column
            if layer[cell] == UNREACHED:
                layer[cell], queue[queued] = 0, cell
                queued += 1
    return queued


@outlined
def _list_onward(
    world: World, level: Layout, marks: Array, keys: int, drops: bool, stop: int, late: Array
) -> int:
    """List the cells of the next stop and of missing keys, at their distances once it is taken."""
    count, missing = 0, level.field_keys & ~keys
    for index in range(level.goal_stop, level.key_stop if missing else 0):
        key = world.boxes[index]
        if (missing >> key.number) & 1:
            with_key = _first_cell(level, keys | 1 << key.number, drops, stop)
            count = _list_cells(world, level, key, marks, with_key, late, count)
    if stop < level.stops:
        after = _first_cell(level, keys, drops, stop + 1)
        count = _list_cells(world, level, _box_at(world, level, stop), marks, after, late, count)
    _sort_by_value(late[:count])
    return count


@outlined
def _list_cells(
    world: World, level: Layout, box: Box, marks: Array, first: int, late: Array, count: int
) -> int:
    """Add a box's cells, with their values in the layer that begins at `first`."""
    for column in columns_of(level, box):
        for row in rows_touching(level, marks, box, column):
            cell = row * level.field_columns + column
            late[count, 0], late[count, 1] = cell, world.distance_field[first + cell]
            count += late[count, 1] != UNREACHED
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
def _leg_of_route(level: Layout, route: Array, keys: int, stops: int) -> range:
    """The last stretch of frames with the same keys and stops, and no more than these."""
    first = end = 0
    while end < len(route) and not int(route[end, 2]) & level.field_keys & ~keys:
        if route[end, 3] > stops:
            break
        has_other_keys = (int(route[end, 2]) ^ int(route[first, 2])) & level.field_keys
        first = end if has_other_keys or route[end, 3] != route[first, 3] else first
        end += 1
    return range(first, end)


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
