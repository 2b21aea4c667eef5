"""The pen that lays a level out. It goes forward along the way, and its heights grow upward."""

import math
from typing import Annotated

import numpy as np

from platform_env.generator.jump_limits import TILE
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import uniform
from platform_env.sim.records import ONE_WAY, SOLID, Array, Flag, Float, Int

MAX_BOXES = 128
GRAIN = 5.0  # px; every length is a multiple
THIN = 10.0  # px; of a one-way platform
STILL, PATROLS = -1, 0  # a drawn box's `motion`, until the level is finished


class Pen:
    stream: Annotated[int, np.uint64]
    x: Float  # where the way has got to
    direction: Float
    floor: Float  # the height of the ground there
    runway: Float  # level ground just behind the pen
    base: Float  # the height on which this storey stands
    lowest: Float  # limits of `floor` in this storey
    highest: Float
    roof: Float  # the height that all so far needs clear, jumps included
    boxes: Int
    hard: Flag


@outlined
def between(pen: Pen, low: float, high: float) -> float:
    """A length, rounded down to the grain."""
    return grained(low + uniform(pen) * max(high - low, 0.0))


@outlined
def grained(length: float) -> float:
    return math.floor(length / GRAIN) * GRAIN


@outlined
def draw(
    pen: Pen, boxes: Array, kind: int, ahead: float, length: float, bottom: float, top: float
) -> None:
    """A box that starts `ahead` of the pen."""
    near = pen.x + pen.direction * ahead
    far = near + pen.direction * length
    box = boxes[pen.boxes]
    box.left, box.right, box.top, box.bottom = min(near, far), max(near, far), top, bottom
    box.kind, box.motion = kind, STILL
    pen.boxes += 1
    pen.roof = max(pen.roof, top)


@outlined
def draw_one_way(pen: Pen, boxes: Array, ahead: float, length: float, height: float) -> None:
    draw(pen, boxes, ONE_WAY, ahead, length, height - THIN, height)


@outlined
def lay_ground(pen: Pen, boxes: Array, length: float) -> None:
    """Solid ground, down to the storey's base. It lengthens the last ground if that is level."""
    for index in range(pen.boxes - 1, 0, -1):
        box = boxes[index]
        end = box.right if pen.direction > 0 else box.left
        if box.kind == SOLID and end == pen.x and (box.top, box.bottom) == (pen.floor, pen.base):
            box.left = min(box.left, pen.x + pen.direction * length)
            box.right = max(box.right, pen.x + pen.direction * length)
            break
    else:
        draw(pen, boxes, SOLID, 0.0, length, pen.base, pen.floor)
    advance(pen, length)


@outlined
def advance(pen: Pen, length: float) -> None:
    pen.x += pen.direction * length
    pen.runway += length


@outlined
def change_floor(pen: Pen, rise: float) -> None:
    pen.floor += rise
    pen.runway = 0.0


@outlined
def landing_length(pen: Pen) -> float:
    return between(pen, TILE, 5 * TILE) if pen.hard else between(pen, 3 * TILE, 6 * TILE)
