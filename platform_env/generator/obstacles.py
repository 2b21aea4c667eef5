"""The usual obstacles. Each is a share of what the tuning can jump, and ends on ground."""

import math

from platform_env.generator.cursor import (
    GRID,
    PATROLS,
    Cursor,
    advance,
    between,
    change_floor,
    draw,
    draw_one_way,
    landing_length,
    last_box,
    lay_ground,
    snap,
)
from platform_env.generator.jump_limits import RISES, RUNWAYS, TILE, JumpLimits
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array
from platform_env.sim.world.kinds import ENEMY, HAZARD, SOLID

NARROWEST_HURDLE = 20.0  # px; a jump that clears less meets neither spikes nor enemies
RUNG_RISE = 0.7  # of the jump's height


@outlined
def add_gap(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    most = (RISES[-1] if cursor.hard else 0.4) * limits.jump_height
    rise = 0.0 if uniform(cursor) < 0.3 else _rise(cursor, 1.5 * most, most)
    runway = 0
    while runway + 1 < len(RUNWAYS) and RUNWAYS[runway + 1] <= cursor.runway:
        runway += 1
    row = min(max(math.ceil(rise / limits.jump_height / RISES[1]), 0), len(RISES) - 1)
    widest = limits.distances[runway, row] + limits.width
    low, high = cursor.gap_size[0], cursor.gap_size[1]
    gap, length = between(cursor, low * widest, high * widest), landing_length(cursor)

    style = uniform(cursor)
    floats = style < 0.45 and cursor.floor + rise - cursor.base >= 2 * TILE
    if cursor.base:  # an upper storey has no pit to fall out of
        spiked = gap + (length if floats else 0.0)
        draw(cursor, boxes, HAZARD, 0.0, max(spiked, GRID), cursor.base, cursor.base + TILE / 2)
    advance(cursor, gap)
    change_floor(cursor, rise)
    if not floats:
        lay_ground(cursor, boxes, length)
        return
    if style < 0.2:
        draw_one_way(cursor, boxes, 0.0, length, cursor.floor)
    else:
        draw(cursor, boxes, SOLID, 0.0, length, cursor.floor - TILE, cursor.floor)
    advance(cursor, length)


@outlined
def add_stairs(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    steps = 1 + below(cursor, 4)
    most = highest_step(cursor, limits)
    rise = snap(_rise(cursor, 1.5 * most, most * min(steps, 2)) / steps)
    rise = max(rise, snap((cursor.lowest - cursor.floor) / steps) + GRID)
    for step in range(steps):
        change_floor(cursor, rise)
        lay_ground(cursor, boxes, TILE if step < steps - 1 else landing_length(cursor))


@outlined
def add_pillar(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    height = between(cursor, 0.3 * limits.jump_height, highest_step(cursor, limits))
    lay_ground(cursor, boxes, between(cursor, TILE, 2 * TILE))
    change_floor(cursor, height)
    lay_ground(cursor, boxes, between(cursor, TILE, 2.5 * TILE))
    cursor.roof = max(cursor.roof, cursor.floor + limits.running_jump_height + limits.height)
    change_floor(cursor, -height)
    lay_ground(cursor, boxes, snap(limits.width) + between(cursor, 1.5 * TILE, 4 * TILE))


@outlined
def add_ceiling(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A row of blocks overhead, or a tunnel under a wall."""
    margin = snap(limits.width) + TILE
    length = between(cursor, TILE, 6 * TILE)
    underside = cursor.floor + between(
        cursor, limits.height + 20, limits.height + limits.jump_height
    )
    thickness = TILE if uniform(cursor) < 0.6 else between(cursor, TILE, 1.5 * limits.jump_height)
    draw(cursor, boxes, SOLID, margin, length, underside, underside + thickness)
    lay_ground(cursor, boxes, length + 2 * margin)


@outlined
def add_cliff(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """Higher than a jump, with one-way platforms to climb."""
    if not has_room_for_cliff(cursor, limits):
        change_floor(cursor, cursor.lowest - cursor.floor)
        lay_ground(cursor, boxes, snap(limits.jump_distance + limits.width))
    most = min(2.2 * limits.jump_height, cursor.highest - cursor.floor)
    height, length = (
        between(cursor, 1.2 * limits.jump_height, most),
        between(cursor, 2 * TILE, 3 * TILE),
    )
    add_rungs(cursor, limits, boxes, TILE, length, height)
    lay_ground(cursor, boxes, TILE + length)
    change_floor(cursor, height)
    lay_ground(cursor, boxes, landing_length(cursor))


@outlined
def has_room_for_cliff(cursor: Cursor, limits: JumpLimits) -> bool:
    return cursor.highest - cursor.floor > 1.2 * limits.jump_height


@outlined
def add_rungs(
    cursor: Cursor, limits: JumpLimits, boxes: Array, ahead: float, length: float, height: float
) -> None:
    """One-way platforms above one another, the last a jump below `height`."""
    jumps = math.ceil(height / (RUNG_RISE * limits.jump_height))
    for rung in range(1, jumps):
        draw_one_way(cursor, boxes, ahead, length, cursor.floor + snap(height * rung / jumps))


@outlined
def add_spikes(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    widest = (0.65 if cursor.hard else 0.4) * limits.hurdle_width
    width, margin = between(cursor, 10, min(widest, 3 * TILE)), hurdle_margin(limits)
    draw(
        cursor,
        boxes,
        HAZARD,
        margin,
        width,
        cursor.floor,
        cursor.floor + snap(limits.hurdle_height),
    )
    _lay_hurdle_ground(cursor, boxes, margin, width)


@outlined
def add_enemy(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    side = snap(min(limits.hurdle_height, 0.6 * limits.hurdle_width))
    beat, margin = side + between(cursor, 2 * TILE, 5 * TILE), hurdle_margin(limits)
    kind = ENEMY if cursor.listed else HAZARD  # the usual levels' can't be stomped
    draw(cursor, boxes, kind, margin, beat, cursor.floor, cursor.floor + side)
    enemy = last_box(cursor, boxes)
    enemy.motion, enemy.number = PATROLS, int(side)
    _lay_hurdle_ground(cursor, boxes, margin, beat)


@outlined
def _lay_hurdle_ground(cursor: Cursor, boxes: Array, margin: float, width: float) -> None:
    lay_ground(cursor, boxes, width + 2 * margin)
    cursor.runway = TILE  # what is left of the margin, after the body has landed


@outlined
def hurdle_margin(limits: JumpLimits) -> float:
    """Room for the body, the run-up, and the part of the jump that is lower than the hurdle."""
    return snap(limits.width + TILE + 0.2 * limits.jump_distance)


@outlined
def highest_step(cursor: Cursor, limits: JumpLimits) -> float:
    return (0.97 if cursor.hard else 0.7) * limits.jump_height


@outlined
def _rise(cursor: Cursor, down: float, up: float) -> float:
    """A change of floor that stays within the storey."""
    return between(
        cursor, max(-down, cursor.lowest - cursor.floor), min(up, cursor.highest - cursor.floor)
    )
