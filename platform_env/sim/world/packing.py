"""From Levels to the tables of a World."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.levels.model import KINDS, MAX_MOVING_THINGS
from platform_env.sim.records import ARC, BOX, LAYOUT, MOTION, Array, World
from platform_env.sim.world import grid, trajectories
from platform_env.sim.world.distance_field import NO_ROUTE, fill_distance_fields
from platform_env.sim.world.kinds import FLOORS, GOAL, HAZARD, SOLID, are_among

MAX_CELLS = 2_000_000  # of a level's index or way; past this, the cells are made larger
MAX_ENTRIES = 20_000_000
FIELD_CELL_TILES = 0.5


def pack(levels: Sequence[Level], *, with_distances: bool) -> World:
    layouts = np.zeros(len(levels), LAYOUT)
    boxes: list[Any] = []
    motions: list[Any] = []
    arcs: list[Any] = []
    for layout, level in zip(layouts, levels, strict=True):
        _describe(layout, level)
        layout["box_first"], layout["motion_first"] = len(boxes), len(motions)
        own = sorted(_box_rows(level, motions, arcs), key=lambda row: row[4] != GOAL)
        layout["goal_stop"] = len(boxes) + sum(row[4] == GOAL for row in own)
        boxes += own
        layout["box_stop"], layout["motion_stop"] = len(boxes), len(motions)

    box_table = np.array(boxes, BOX)
    cells = entries = distances = 0
    for row, layout in enumerate(layouts):
        layout["cell_first"], layout["entry_first"], layout["field_first"] = (
            cells,
            entries,
            distances,
        )
        own_cells, own_entries = _size_index(layouts, row, box_table)
        cells, entries = cells + own_cells, entries + own_entries
        distances += _size_distance_field(layout) if with_distances else 0

    world = World(
        layouts,
        box_table,
        np.array(motions, MOTION),
        np.array(arcs, ARC),
        np.zeros(cells, np.uint32),
        np.zeros(entries, np.uint32),
        np.zeros(distances, np.float32),
    )
    for row in range(len(levels)):
        grid.build_index(world, row)
    if with_distances:
        fill_distance_fields(world, np.arange(len(levels)), NO_ROUTE)
    return world


def _size_distance_field(layout: Any) -> int:
    """Lay out the grid of the shaped reward. Returns its number of cells."""
    side = layout["field_cell_size"] = _cell_side(layout, FIELD_CELL_TILES)
    columns, rows = math.ceil(layout["width"] / side), math.ceil(layout["height"] / side) + 1
    layout["field_columns"], layout["field_rows"] = columns, rows
    return int(columns * rows)


def _describe(layout: Any, level: Level) -> None:
    layout["width"], layout["height"] = level.size
    layout["spawn_x"], layout["spawn_y"] = level.spawn
    layout["top"] = 0 if level.ceiling else -np.inf
    layout["tile_size"] = level.tile_size
    layout["lives"] = level.lives
    layout["time_limit_seconds"] = level.time_limit_seconds
    layout["has_platforms"] = any(
        box.path and are_among(KINDS.index(box.kind), FLOORS) for box in level.boxes
    )


def _box_rows(level: Level, motions: list[Any], arcs: list[Any]) -> list[Any]:
    """A level's rows of `boxes`. Its moving things are appended to `motions` and `arcs`."""
    rows: list[Any] = [
        (x, y, x + width, y + height, KINDS.index(kind), -1)
        for kind, (x, y, width, height), path, *_ in level.boxes
        if not path
    ]
    moving = [(KINDS.index(b.kind), trajectories.there_and_back(b)) for b in level.boxes if b.path]
    if level.launchers:
        solids = np.array([row[:4] for row in rows if row[4] == SOLID]).reshape(-1, 4)
        moving += [(HAZARD, trajectories.flights(each, level, solids)) for each in level.launchers]
    if sum(len(trajectory.delays) for _, trajectory in moving) > MAX_MOVING_THINGS:
        raise InputError(
            f"{level.name}: over {MAX_MOVING_THINGS:,} things move at once, the limit. "
            "Give the launchers a longer period_seconds."
        )
    for kind, trajectory in moving:
        first = len(arcs)
        arcs += trajectory.arcs
        for delay in trajectory.delays:
            rows.append((*trajectory.bounds, kind, len(motions)))
            motions.append((*trajectory.size, trajectory.cycle, delay, first, len(arcs), kind))
    return rows


def _size_index(layouts: Array, row: int, boxes: Array) -> tuple[int, int]:
    layout = layouts[row]
    side = _cell_side(layout, grid.CELL_TILES)
    while True:
        layout["cell_size"] = side
        layout["columns"], layout["rows"] = (
            math.ceil(layout[s] / side) for s in ("width", "height")
        )
        cells, entries = grid.index_size(layouts, row, boxes)
        if entries <= MAX_ENTRIES:
            return cells, entries
        side *= 2


def _cell_side(layout: Any, tiles: float) -> float:
    smallest = math.sqrt(layout["width"] * layout["height"] / MAX_CELLS)
    return float(max(tiles * layout["tile_size"], smallest))
