"""From Levels to the tables of a World."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Box, Level
from platform_env.levels.limits import MOVING_THINGS
from platform_env.levels.model import KINDS, MAX_STOMPABLE_ENEMIES, MOVES, Point
from platform_env.sim.records import (
    ARC,
    BOX,
    EPSILON,
    LAYOUT,
    MOTION,
    PICKUP_ROW,
    Array,
    Edges,
    World,
)
from platform_env.sim.world import grid, trajectories
from platform_env.sim.world.distance_field import FieldShape
from platform_env.sim.world.kinds import (
    CHECKPOINT,
    FLOORS,
    GOAL,
    HAZARD,
    KEY,
    LADDER,
    PICKUP,
    PLAIN,
    SOLID,
    are_among,
)
from platform_env.sim.world.tours import plan_way

MAX_CELLS = 2_000_000  # of a level's index; past this, the cells are made larger
MAX_ENTRIES = 20_000_000
_FIRST_KINDS = {GOAL: "goal_stop", KEY: "key_stop", CHECKPOINT: "checkpoint_stop"}  # of its rows
_SLOPE_SIDES = {None: 0, "up": 1, "down": -1}


def pack(levels: Sequence[Level], *, with_distances: bool) -> World:
    layouts = np.zeros(len(levels), LAYOUT)
    boxes: list[Any] = []
    motions: list[Any] = []
    arcs: list[Any] = []
    pickups: list[Any] = []
    for layout, level in zip(layouts, levels, strict=True):
        _describe(layout, level)
        layout["box_first"], layout["motion_first"] = len(boxes), len(motions)
        layout["launch_first"] = len(arcs)
        own = _box_rows(level, motions, arcs)
        for kind, stop in _FIRST_KINDS.items():
            boxes += [row for row in own if row[4] == kind]
            layout[stop] = len(boxes)
        boxes += [row for row in own if row[4] not in _FIRST_KINDS]
        layout["box_stop"], layout["motion_stop"] = len(boxes), len(motions)
        layout["pickup_first"] = len(pickups)
        pickups += _pickup_rows(level, boxes[layout["box_first"] :]) if level.pickups else []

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
        distances += _size_distance_field(layout, levels[row]) if with_distances else 0

    world = World(
        layouts,
        box_table,
        np.array(motions, MOTION),
        np.array(arcs, ARC),
        np.zeros(cells, np.uint32),
        np.zeros(entries, np.uint32),
        np.zeros(distances, np.float32),
        np.array(pickups, PICKUP_ROW),
    )
    for row in range(len(levels)):
        grid.build_index(world, row)
        if with_distances:
            plan_way(world, row)
    return world


def _size_distance_field(layout: Any, level: Level) -> int:
    """Lay out the grid of the shaped reward. Returns its number of cells."""
    shape = FieldShape.of(level)
    for name, value in shape._asdict().items():
        layout[f"field_{name}"] = value
    return shape.cells


def _describe(layout: Any, level: Level) -> None:
    layout["width"], layout["height"] = level.size
    layout["spawn_x"], layout["spawn_y"] = level.spawn
    layout["top"] = 0 if level.ceiling else -np.inf
    layout["tile_size"] = level.tile_size
    layout["lives"] = level.lives
    layout["time_limit_seconds"] = level.time_limit_seconds
    layout["has_conveyors"] = has_conveyors = any(box.surface_speed for box in level.boxes)
    layout["has_platforms"] = has_conveyors or any(
        box.moves and are_among(KINDS.index(box.kind), FLOORS) for box in level.boxes
    )
    kinds = Counter(box.kind for box in level.boxes)
    layout["has_slopes"] = any(box.slope for box in level.boxes)
    layout["has_ladders"] = "ladder" in kinds
    is_plain = are_among([*map(KINDS.index, kinds)], PLAIN).all()
    layout["extended"] = layout["has_slopes"] or has_conveyors or not is_plain
    layout["key_names"], layout["enemies"] = len(level.key_names), kinds["enemy"]
    layout["pickups"], layout["wins_by_collecting"] = len(level.pickups), bool(level.collect)
    given = {pickup.gives for pickup in level.pickups if pickup.gives}
    layout["locked_moves"] = sum(1 << MOVES.index(move) for move in given)


def _pickup_rows(level: Level, boxes: list[Any]) -> Iterator[tuple[int, int, int, int, int]]:
    """`boxes` is the level's own rows of that table."""
    rows = sorted((box[6], row) for row, box in enumerate(boxes) if box[4] == PICKUP)
    for pickup, (_, row) in zip(level.pickups, rows, strict=True):
        name = level.needed_names.index(pickup.name) if pickup.name in level.needed_names else -1
        yield row, name, MOVES.index(pickup.gives) if pickup.gives else -1, pickup.uses, 0


def _box_rows(level: Level, motions: list[Any], arcs: list[Any]) -> list[Any]:
    """A level's rows of `boxes`. Its launches and moving things go to `arcs` and `motions`."""
    launches = list(dict.fromkeys(filter(None, map(_launch, level.boxes))))
    if any(box.surface_speed for box in level.boxes):
        launches.insert(0, (0.0, 0.0))  # for the other floors, whose number is 0
    arcs += [(0.0, 0.0, 0.0, *launch, 0.0) for launch in launches]
    numbered = list(zip(level.boxes, _numbers(level, launches), strict=True))
    rows: list[Any] = [
        (*_edges(*box.rect), KINDS.index(box.kind), _SLOPE_SIDES[box.slope], number, -1)
        for box, number in numbered
        if not box.moves and box.kind != "ladder"
    ]
    rows += _ladder_rows([box for box in level.boxes if box.kind == "ladder" and not box.moves])
    moving: Iterable[tuple[int, int, trajectories.Trajectory]] = (
        (KINDS.index(box.kind), number, trajectories.trajectory_of(box))
        for box, number in numbered
        if box.moves
    )
    if level.launchers:
        solids = np.array([row[:4] for row in rows if row[4] == SOLID]).reshape(-1, 4)
        flights = (trajectories.flights(each, level, solids) for each in level.launchers)
        moving = itertools.chain(moving, ((HAZARD, 0, each) for each in flights))
    limit = len(motions) + MOVING_THINGS.most
    for kind, number, trajectory in moving:
        if len(motions) + len(trajectory.delays) > limit:
            raise InputError(
                f"{level.name}: over {MOVING_THINGS.most:,} things move at once, the limit. "
                "Give the launchers a longer period_seconds."
            )
        first = len(arcs)
        arcs += trajectory.arcs
        stop = len(arcs)
        arcs += [(time, 0.0, 0.0, 0.0, 0.0, 0.0) for time in trajectory.switches]
        switching = (trajectory.period, stop, len(arcs), trajectory.jumps_back)
        for delay in trajectory.delays:
            rows.append((*trajectory.bounds, kind, 0, number, len(motions)))
            timing = (trajectory.cycle, delay, first, stop)
            motions.append((*trajectory.size, *timing, kind, number, *switching))
    return rows


def _edges(x: float, y: float, width: float, height: float) -> Edges:
    return x, y, x + width, y + height


def _launch(box: Box) -> Point | None:
    return (box.surface_speed, 0.0) if box.surface_speed else box.launch


def _numbers(level: Level, launches: list[Any]) -> Iterator[int]:
    """Each box's `number`."""
    names, rows = level.key_names, {launch: row for row, launch in enumerate(launches)}
    enemies, checkpoints = itertools.count(), itertools.count(1)
    pickups = itertools.count(sum(box.kind == "enemy" for box in level.boxes))
    for box in level.boxes:
        if box.kind == "enemy":  # past the limit, no tuning that stomps is accepted
            yield next(enemies) % MAX_STOMPABLE_ENEMIES
        elif box.kind == "pickup":
            yield next(pickups)
        elif box.needs:
            yield 1 + level.needed_names.index(box.needs)
        elif box.kind == "checkpoint":
            yield next(checkpoints)
        elif box.kind in ("key", "door"):
            yield names.index(box.name)
        else:
            yield rows.get(_launch(box), 0)


def _ladder_rows(ladders: list[Box]) -> list[Any]:
    """Ladders that stand on one another are joined, so that only the highest has a top."""
    spans: list[list[float]] = []
    for x, width, y, height in sorted((x, w, y, h) for _, (x, y, w, h), *_ in ladders):
        if spans and spans[-1][::2] == [x, x + width] and y <= spans[-1][3] + EPSILON:
            spans[-1][3] = max(spans[-1][3], y + height)
        else:
            spans.append([x, y, x + width, y + height])
    return [(*span, LADDER, 0, 0, -1) for span in spans]


def _size_index(layouts: Array, row: int, boxes: Array) -> tuple[int, int]:
    layout = layouts[row]
    smallest = math.sqrt(layout["width"] * layout["height"] / MAX_CELLS)
    side = max(grid.CELL_TILES * layout["tile_size"], smallest)
    while True:
        layout["cell_size"] = side
        layout["columns"], layout["rows"] = (
            math.ceil(layout[s] / side) for s in ("width", "height")
        )
        cells, entries = grid.index_size(layouts, row, boxes)
        if entries <= MAX_ENTRIES:
            return cells, entries
        side *= 2
