"""The obstacles. Each is a share of what the tuning can jump, and ends on ground to rest on."""

import math

from platform_env.generator.cursor import (
    GRAIN,
    PATROLS,
    Pen,
    advance,
    between,
    change_floor,
    draw,
    draw_one_way,
    grained,
    landing_length,
    lay_ground,
)
from platform_env.generator.jump_limits import RISES, RUNWAYS, TILE, Reach
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import HAZARD, SOLID, Array

NARROWEST_HURDLE = 20.0  # px; a jump that clears less meets neither spikes nor enemies
LADDER_RISE = 0.7  # of the jump's height


@outlined
def add_obstacle(pen: Pen, reach: Reach, boxes: Array) -> None:
    choice = uniform(pen)
    hurdles = reach.hurdle_width >= NARROWEST_HURDLE
    if choice < 0.14:
        _stairs(pen, reach, boxes)
    elif choice < 0.24:
        _pillar(pen, reach, boxes)
    elif choice < 0.35:
        _ceiling(pen, reach, boxes)
    elif choice < 0.45 and pen.highest - pen.floor > 1.2 * reach.jump_height:
        _cliff(pen, reach, boxes)
    elif 0.45 <= choice < 0.53 and hurdles:
        _spikes(pen, reach, boxes)
    elif 0.53 <= choice < 0.62 and hurdles:
        _enemy(pen, reach, boxes)
    else:
        _gap(pen, reach, boxes)
    pen.roof = max(pen.roof, pen.floor + reach.running_jump_height + reach.height)


@outlined
def _gap(pen: Pen, reach: Reach, boxes: Array) -> None:
    most = (RISES[-1] if pen.hard else 0.4) * reach.jump_height
    rise = 0.0 if uniform(pen) < 0.3 else _rise(pen, 1.5 * most, most)
    runway = 0
    while runway + 1 < len(RUNWAYS) and RUNWAYS[runway + 1] <= pen.runway:
        runway += 1
    row = min(max(math.ceil(rise / reach.jump_height / RISES[1]), 0), len(RISES) - 1)
    widest = reach.distances[runway, row] + reach.width
    low, high = (0.35, 0.88) if pen.hard else (0.3, 0.62)
    gap, length = between(pen, low * widest, high * widest), landing_length(pen)

    style = uniform(pen)
    floats = style < 0.45 and pen.floor + rise - pen.base >= 2 * TILE
    if pen.base:  # an upper storey has no pit to fall out of
        spiked = gap + (length if floats else 0.0)
        draw(pen, boxes, HAZARD, 0.0, max(spiked, GRAIN), pen.base, pen.base + TILE / 2)
    advance(pen, gap)
    change_floor(pen, rise)
    if not floats:
        lay_ground(pen, boxes, length)
        return
    if style < 0.2:
        draw_one_way(pen, boxes, 0.0, length, pen.floor)
    else:
        draw(pen, boxes, SOLID, 0.0, length, pen.floor - TILE, pen.floor)
    advance(pen, length)


@outlined
def _stairs(pen: Pen, reach: Reach, boxes: Array) -> None:
    steps = 1 + below(pen, 4)
    most = _highest_step(pen, reach)
    rise = grained(_rise(pen, 1.5 * most, most * min(steps, 2)) / steps)
    rise = max(rise, grained((pen.lowest - pen.floor) / steps) + GRAIN)
    for step in range(steps):
        change_floor(pen, rise)
        lay_ground(pen, boxes, TILE if step < steps - 1 else landing_length(pen))


@outlined
def _pillar(pen: Pen, reach: Reach, boxes: Array) -> None:
    height = between(pen, 0.3 * reach.jump_height, _highest_step(pen, reach))
    lay_ground(pen, boxes, between(pen, TILE, 2 * TILE))
    change_floor(pen, height)
    lay_ground(pen, boxes, between(pen, TILE, 2.5 * TILE))
    pen.roof = max(pen.roof, pen.floor + reach.running_jump_height + reach.height)
    change_floor(pen, -height)
    lay_ground(pen, boxes, grained(reach.width) + between(pen, 1.5 * TILE, 4 * TILE))


@outlined
def _ceiling(pen: Pen, reach: Reach, boxes: Array) -> None:
    """A row of blocks overhead, or a tunnel under a wall."""
    margin = grained(reach.width) + TILE
    length = between(pen, TILE, 6 * TILE)
    underside = pen.floor + between(pen, reach.height + 20, reach.height + reach.jump_height)
    thickness = TILE if uniform(pen) < 0.6 else between(pen, TILE, 1.5 * reach.jump_height)
    draw(pen, boxes, SOLID, margin, length, underside, underside + thickness)
    lay_ground(pen, boxes, length + 2 * margin)


@outlined
def _cliff(pen: Pen, reach: Reach, boxes: Array) -> None:
    """Higher than a jump, with one-way platforms to climb."""
    most = min(2.2 * reach.jump_height, pen.highest - pen.floor)
    height, length = between(pen, 1.2 * reach.jump_height, most), between(pen, 2 * TILE, 3 * TILE)
    add_ladder(pen, reach, boxes, TILE, length, height)
    lay_ground(pen, boxes, TILE + length)
    change_floor(pen, height)
    lay_ground(pen, boxes, landing_length(pen))


@outlined
def add_ladder(
    pen: Pen, reach: Reach, boxes: Array, ahead: float, length: float, height: float
) -> None:
    """One-way platforms above one another, the last a jump below `height`."""
    jumps = math.ceil(height / (LADDER_RISE * reach.jump_height))
    for rung in range(1, jumps):
        draw_one_way(pen, boxes, ahead, length, pen.floor + grained(height * rung / jumps))


@outlined
def _spikes(pen: Pen, reach: Reach, boxes: Array) -> None:
    widest = (0.65 if pen.hard else 0.4) * reach.hurdle_width
    width, margin = between(pen, 10, min(widest, 3 * TILE)), _hurdle_margin(reach)
    draw(pen, boxes, HAZARD, margin, width, pen.floor, pen.floor + grained(reach.hurdle_height))
    _lay_hurdle_ground(pen, boxes, margin, width)


@outlined
def _enemy(pen: Pen, reach: Reach, boxes: Array) -> None:
    side = grained(min(reach.hurdle_height, 0.6 * reach.hurdle_width))
    beat, margin = side + between(pen, 2 * TILE, 5 * TILE), _hurdle_margin(reach)
    draw(pen, boxes, HAZARD, margin, beat, pen.floor, pen.floor + side)
    boxes[pen.boxes - 1].motion = PATROLS
    _lay_hurdle_ground(pen, boxes, margin, beat)


@outlined
def _lay_hurdle_ground(pen: Pen, boxes: Array, margin: float, width: float) -> None:
    lay_ground(pen, boxes, width + 2 * margin)
    pen.runway = TILE  # what is left of the margin, after the body has landed


@outlined
def _hurdle_margin(reach: Reach) -> float:
    """Room for the body, the run-up, and the part of the jump that is lower than the hurdle."""
    return grained(reach.width + TILE + 0.2 * reach.jump_distance)


@outlined
def _highest_step(pen: Pen, reach: Reach) -> float:
    return (0.97 if pen.hard else 0.7) * reach.jump_height


@outlined
def _rise(pen: Pen, down: float, up: float) -> float:
    """A change of floor that stays within the storey."""
    return between(pen, max(-down, pen.lowest - pen.floor), min(up, pen.highest - pen.floor))
