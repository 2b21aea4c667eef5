"""A whole level: one storey of obstacles, or two with a climb and a turn back between them."""

from platform_env.generator.cursor import (
    MAX_BOXES,
    Pen,
    between,
    draw,
    draw_one_way,
    grained,
    lay_ground,
)
from platform_env.generator.jump_limits import TILE, Reach
from platform_env.generator.obstacles import add_ladder, add_obstacle
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import GOAL, SOLID, Array

SPAWN_X = 2 * TILE
START_ROOM = 4 * TILE  # px square, clear in every level
SHAFT = 4 * TILE
SPARE_BOXES = 12  # more than one obstacle and the ending take


@outlined
def draw_level(pen: Pen, reach: Reach, boxes: Array) -> float:
    """Returns the height of the spawn. The goal is box 0."""
    turns_back = uniform(pen) < (0.3 if pen.hard else 0.1)
    obstacles = 8 + below(pen, 5) if pen.hard else 4 + below(pen, 3)
    pen.x, pen.direction, pen.roof, pen.boxes = 0.0, 1.0, 0.0, 1
    _begin_storey(pen, 0.0, (1.3 if turns_back else 2.5) * reach.jump_height)
    spawn_height = pen.floor
    pen.roof = pen.floor + max(START_ROOM, reach.running_jump_height + reach.height)
    lay_ground(pen, boxes, between(pen, START_ROOM, 7 * TILE))

    for _ in range(obstacles // 2 if turns_back else obstacles):
        add_obstacle(pen, reach, boxes)
    if turns_back:
        _turn_back(pen, reach, boxes)
    _end(pen, reach, boxes)
    return spawn_height


@outlined
def _begin_storey(pen: Pen, base: float, band: float) -> None:
    pen.base, pen.lowest = base, base + TILE
    pen.highest = pen.lowest + grained(band)
    pen.floor, pen.runway = between(pen, pen.lowest, pen.lowest + band / 3), 0.0


@outlined
def _turn_back(pen: Pen, reach: Reach, boxes: Array) -> None:
    """Climb a shaft, and come back over the first storey until past the spawn."""
    shaft_floor, slab = pen.floor, grained(pen.roof) + TILE / 2
    lay_ground(pen, boxes, SHAFT)
    pen.direction = -1.0
    _begin_storey(pen, slab + TILE, 1.3 * reach.jump_height)
    upper_floor, pen.floor = pen.floor, shaft_floor
    add_ladder(pen, reach, boxes, 0.0, SHAFT, upper_floor - shaft_floor)
    draw_one_way(pen, boxes, 0.0, SHAFT, upper_floor)
    pen.floor, pen.x = upper_floor, pen.x - SHAFT

    slab_box = boxes[pen.boxes]
    draw(pen, boxes, SOLID, 0.0, TILE, slab, pen.base)
    lay_ground(pen, boxes, 3 * TILE)
    while pen.x > 5 * TILE and pen.boxes < MAX_BOXES - SPARE_BOXES:
        add_obstacle(pen, reach, boxes)
    lay_ground(pen, boxes, max(pen.x - 3 * TILE, TILE))
    slab_box.left = pen.x - 3 * TILE
    if slab_box.left < 0:  # wall off the drop behind the spawn
        draw(pen, boxes, SOLID, pen.x, -slab_box.left, 0.0, slab)


@outlined
def _end(pen: Pen, reach: Reach, boxes: Array) -> None:
    lay_ground(pen, boxes, 3 * TILE)
    pen.roof = grained(max(pen.roof, pen.floor + reach.running_jump_height + reach.height)) + TILE
    is_finish_line = not pen.base and uniform(pen) < 0.3
    count, pen.boxes = pen.boxes, 0
    if is_finish_line:
        draw(pen, boxes, GOAL, -TILE / 2, TILE / 2, 0.0, pen.roof)
    else:
        draw(pen, boxes, GOAL, -2 * TILE, TILE, pen.floor, pen.floor + 2 * TILE)
    pen.boxes = count
