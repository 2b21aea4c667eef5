"""A course: one storey of obstacles, or two with a climb and a turn back between them."""

from platform_env.generator.choosing import add_obstacle
from platform_env.generator.cursor import (
    Cursor,
    between,
    draw,
    draw_one_way,
    lay_ground,
    level_length,
    snap,
)
from platform_env.generator.jump_limits import TILE, JumpLimits
from platform_env.generator.obstacles import add_rungs
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import uniform
from platform_env.sim.records import Array
from platform_env.sim.world.kinds import GOAL, SOLID

SPAWN_X = 2 * TILE
START_ROOM = 4 * TILE  # px square, clear in every level
SHAFT = 4 * TILE
SPARE_BOXES = 12  # more than one obstacle and the ending take


@outlined
def draw_course(cursor: Cursor, limits: JumpLimits, boxes: Array) -> tuple[float, float]:
    """Returns the place of the spawn. The goal is box 0."""
    turns_back = uniform(cursor) < (0.3 if cursor.hard else 0.1) and cursor.may_turn_back
    obstacles = level_length(cursor)
    cursor.x, cursor.direction, cursor.roof, cursor.boxes = 0.0, 1.0, 0.0, 1
    _begin_storey(cursor, 0.0, (1.3 if turns_back else 2.5) * limits.jump_height)
    spawn_height = cursor.floor
    cursor.roof = cursor.floor + max(START_ROOM, limits.running_jump_height + limits.height)
    lay_ground(cursor, boxes, between(cursor, START_ROOM, 7 * TILE))

    for _ in range(obstacles // 2 if turns_back else obstacles):
        add_obstacle(cursor, limits, boxes)
    if turns_back:
        _turn_back(cursor, limits, boxes)
    _end(cursor, limits, boxes)
    return SPAWN_X, spawn_height


@outlined
def _begin_storey(cursor: Cursor, base: float, band: float) -> None:
    cursor.base, cursor.lowest = base, base + TILE
    cursor.highest = cursor.lowest + snap(band)
    cursor.floor, cursor.runway = between(cursor, cursor.lowest, cursor.lowest + band / 3), 0.0


@outlined
def _turn_back(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """Climb a shaft, and come back over the first storey until past the spawn."""
    shaft_floor, slab = cursor.floor, snap(cursor.roof) + TILE / 2
    lay_ground(cursor, boxes, SHAFT)
    cursor.direction = -1.0
    _begin_storey(cursor, slab + TILE, 1.3 * limits.jump_height)
    upper_floor, cursor.floor = cursor.floor, shaft_floor
    add_rungs(cursor, limits, boxes, 0.0, SHAFT, upper_floor - shaft_floor)
    draw_one_way(cursor, boxes, 0.0, SHAFT, upper_floor)
    cursor.floor, cursor.x = upper_floor, cursor.x - SHAFT

    slab_box = boxes[cursor.boxes]
    draw(cursor, boxes, SOLID, 0.0, TILE, slab, cursor.base)
    lay_ground(cursor, boxes, 3 * TILE)
    while cursor.x > 5 * TILE and cursor.boxes < len(boxes) - SPARE_BOXES:
        add_obstacle(cursor, limits, boxes)
    lay_ground(cursor, boxes, max(cursor.x - 3 * TILE, TILE))
    slab_box.left = cursor.x - 3 * TILE
    if slab_box.left < 0:  # wall off the drop behind the spawn
        draw(cursor, boxes, SOLID, cursor.x, -slab_box.left, 0.0, slab)


@outlined
def _end(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    lay_ground(cursor, boxes, 3 * TILE)
    cursor.roof = (
        snap(max(cursor.roof, cursor.floor + limits.running_jump_height + limits.height)) + TILE
    )
    is_finish_line = not cursor.base and uniform(cursor) < 0.3
    count, cursor.boxes = cursor.boxes, 0
    if is_finish_line:
        draw(cursor, boxes, GOAL, -TILE / 2, TILE / 2, 0.0, cursor.roof)
    else:
        draw(cursor, boxes, GOAL, -2 * TILE, TILE, cursor.floor, cursor.floor + 2 * TILE)
    cursor.boxes = count
