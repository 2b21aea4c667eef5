"""The index that finds the boxes near a place.

A cell lists the boxes in itself and in the next cell right and down, so any area no larger than
a cell is answered by one list. There is a fine grid, a coarse one, and a list of every box.
"""

from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import Array1, Box, Layout, World

CELL_TILES = 3
COARSENESS = 8  # fine cells along a coarse one


@inlined
def nearby(
    world: World, level: Layout, left: float, top: float, right: float, bottom: float
) -> range:
    """Rows of `world.entries` that include every box in this area."""
    cell = cell_for(level, left, top, right, bottom)
    return range(world.cells[cell], world.cells[cell + 1])


@inlined
def in_fine_cell(world: World, level: Layout, left: float, top: float) -> range:
    """`nearby`, for a square as large as a fine cell."""
    cell = _cell_at(level, 0, left, top)
    return range(world.cells[cell], world.cells[cell + 1])


@inlined
def cell_for(level: Layout, left: float, top: float, right: float, bottom: float) -> int:
    extent = max(right - left, bottom - top)
    if extent <= level.cell_size:
        return _cell_at(level, 0, left, top)
    if extent <= level.cell_size * COARSENESS:
        return _cell_at(level, 1, left, top)
    return _cell_at(level, 2, left, top)


@inlined
def _tier(level: Layout, tier: int) -> tuple[int, int, int, float]:
    """A grid's first cell, its columns and rows, and its cells per pixel."""
    if tier == 0:
        return level.cell_first, level.columns, level.rows, 1 / level.cell_size
    first = level.cell_first + level.columns * level.rows
    columns, rows = level.columns // COARSENESS + 1, level.rows // COARSENESS + 1
    if tier == 1:
        return first, columns, rows, 1 / (level.cell_size * COARSENESS)
    return first + columns * rows, 1, 1, 0.0


@inlined
def _along(cells: float, count: int) -> int:
    return min(max(int(cells), 0), count - 1)


@inlined
def _cell_at(level: Layout, tier: int, x: float, y: float) -> int:
    first, columns, rows, density = _tier(level, tier)
    return first + _along(y * density, rows) * columns + _along(x * density, columns)


@inlined
def _listing_cells(level: Layout, tier: int, box: Box) -> tuple[range, range]:
    _, columns, rows, density = _tier(level, tier)
    return (
        range(_along(box.top * density - 1, rows), _along(box.bottom * density, rows) + 1),
        range(_along(box.left * density - 1, columns), _along(box.right * density, columns) + 1),
    )


@kernel
def index_size(levels: Array1[Layout], row: int, boxes: Array1[Box]) -> tuple[int, int]:
    """How many rows of `cells` and of `entries` a level's index takes."""
    level = levels[row]
    entries = 0
    for tier in range(3):
        for box in range(level.box_first, level.box_stop):
            rows, columns = _listing_cells(level, tier, boxes[box])
            entries += len(rows) * len(columns)
    return _tier(level, 2)[0] + 2 - level.cell_first, entries


@kernel
def build_index(world: World, row: int) -> None:
    level = world.levels[row]
    first, last = level.cell_first, _tier(level, 2)[0] + 1
    for cell in range(first, last + 1):
        world.cells[cell] = 0
    # Count each cell's boxes and sum the counts into ends, then fill each list from its end.
    for filling in range(2):
        for tier in range(3):
            tier_first, width, _, _ = _tier(level, tier)
            for box in range(level.box_first, level.box_stop):
                rows, columns = _listing_cells(level, tier, world.boxes[box])
                for y in rows:
                    for x in columns:
                        cell = tier_first + y * width + x
                        world.cells[cell] += -1 if filling else 1
                        if filling:
                            world.entries[world.cells[cell]] = box
        if not filling:
            world.cells[first] += level.entry_first
            for cell in range(first, last):
                world.cells[cell + 1] += world.cells[cell]
