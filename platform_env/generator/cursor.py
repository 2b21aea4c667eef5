"""The cursor that lays a level out. It goes forward along the way, and its heights grow upward."""

import math
from typing import Annotated, TypeAlias

import numpy as np

from platform_env.generator.settings import MAX_LISTED
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array, Box, Flag, Float, Int
from platform_env.sim.world.kinds import ONE_WAY, SOLID

GRID = 5.0  # px; every length is a multiple
THIN = 10.0  # px; of a one-way platform
# A drawn box's `motion`, until the level is packed.
STILL, PATROLS, FIRES, TO_ROOF, SWITCHES = range(-1, 4)

Ends: TypeAlias = Annotated[Array, (np.float64, 2)]  # the lowest and the highest


class Cursor:
    stream: Annotated[int, np.uint64]
    x: Float  # where the way has got to
    direction: Float
    floor: Float  # the height of the ground there
    runway: Float  # level ground just behind the cursor
    base: Float  # the height on which this storey stands
    lowest: Float  # limits of `floor` in this storey
    highest: Float
    roof: Float  # the height that all so far needs clear, jumps included
    extra_seconds: Float  # for the time limit: of climbing, waiting and going back
    boxes: Int
    keys: Int
    pickups: Int
    # What is to be drawn.
    hard: Flag
    may_turn_back: Flag
    length: Ends  # obstacles
    gap_size: Ends  # shares of the widest gap
    ledge_size: Ends
    listed: Int  # how many of `obstacles` count. With none, the usual ones are drawn
    obstacles: Annotated[Array, (np.int8, MAX_LISTED)]


@outlined
def between(cursor: Cursor, low: float, high: float) -> float:
    """A length, rounded down to the grain."""
    return snap(low + uniform(cursor) * max(high - low, 0.0))


@outlined
def snap(length: float) -> float:
    return math.floor(length / GRID) * GRID


@outlined
def draw(
    cursor: Cursor, boxes: Array, kind: int, ahead: float, length: float, bottom: float, top: float
) -> None:
    """A box that starts `ahead` of the cursor."""
    near = cursor.x + cursor.direction * ahead
    far = near + cursor.direction * length
    box = boxes[cursor.boxes]
    box.left, box.right, box.top, box.bottom = min(near, far), max(near, far), top, bottom
    box.kind, box.motion, box.slope, box.number = kind, STILL, 0, 0
    cursor.boxes += 1
    cursor.roof = max(cursor.roof, top)


@inlined
def last_box(cursor: Cursor, boxes: Array) -> Box:
    box: Box = boxes[cursor.boxes - 1]
    return box


@outlined
def draw_one_way(cursor: Cursor, boxes: Array, ahead: float, length: float, height: float) -> None:
    draw(cursor, boxes, ONE_WAY, ahead, length, height - THIN, height)


@outlined
def lay_ground(cursor: Cursor, boxes: Array, length: float) -> None:
    """Solid ground, down to the storey's base. It lengthens the last ground if that is level."""
    for index in range(cursor.boxes - 1, 0, -1):
        box = boxes[index]
        end = box.right if cursor.direction > 0 else box.left
        if (
            box.kind == SOLID
            and end == cursor.x
            and (box.top, box.bottom) == (cursor.floor, cursor.base)
        ):
            box.left = min(box.left, cursor.x + cursor.direction * length)
            box.right = max(box.right, cursor.x + cursor.direction * length)
            break
    else:
        draw(cursor, boxes, SOLID, 0.0, length, cursor.base, cursor.floor)
    advance(cursor, length)


@outlined
def advance(cursor: Cursor, length: float) -> None:
    cursor.x += cursor.direction * length
    cursor.runway += length


@outlined
def change_floor(cursor: Cursor, rise: float) -> None:
    cursor.floor += rise
    cursor.runway = 0.0


@outlined
def level_length(cursor: Cursor) -> int:
    return int(cursor.length[0]) + below(cursor, int(cursor.length[1] - cursor.length[0]) + 1)


@outlined
def landing_length(cursor: Cursor) -> float:
    return between(cursor, cursor.ledge_size[0], cursor.ledge_size[1])
