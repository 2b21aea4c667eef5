"""The obstacles that only `obstacles=` brings: tall ones, and those with things that act."""

import math

from platform_env.generator.cursor import (
    FIRES,
    GRID,
    PATROLS,
    SWITCHES,
    TO_ROOF,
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
from platform_env.generator.jump_limits import RUNWAYS, TILE, JumpLimits
from platform_env.generator.obstacles import RUNG_RISE, add_rungs
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import uniform
from platform_env.sim.records import Array
from platform_env.sim.world.kinds import DOOR, HAZARD, KEY, LADDER, ONE_WAY, PICKUP, SOLID, SPRING

SLAB = TILE / 2
SPRING_CLEARANCE = 1.5 * TILE  # by which a spring throws the feet above its wall


@outlined
def add_tower(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A wall several jumps high, with platforms that zigzag up to it."""
    height = between(
        cursor, 2.5 * limits.jump_height, (6 if cursor.hard else 4) * limits.jump_height
    )
    length = between(cursor, 1.5 * TILE, 3 * TILE)
    gap = between(cursor, 0.2 * limits.distances[0, -1], 0.5 * limits.distances[0, -1])
    jumps = math.ceil(height / (RUNG_RISE * limits.jump_height))
    for rung in range(1, jumps):
        ahead = TILE + (length + gap) * ((jumps - rung) % 2)
        draw_one_way(cursor, boxes, ahead, length, cursor.floor + snap(height * rung / jumps))
    lay_ground(cursor, boxes, TILE + 2 * length + gap)
    _go_over(cursor, limits, boxes, height)
    cursor.extra_seconds += 2 * jumps


@outlined
def add_ladder(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    height, margin = _too_high(cursor, limits), _margin(limits)
    draw(cursor, boxes, LADDER, margin, TILE, cursor.floor, cursor.floor + height)
    lay_ground(cursor, boxes, margin + TILE)
    _go_over(cursor, limits, boxes, height)
    cursor.extra_seconds += 2 * height / limits.climb_speed


@outlined
def add_spring(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    height, margin = _too_high(cursor, limits), _margin(limits)
    draw(cursor, boxes, SPRING, margin, TILE, cursor.floor, cursor.floor + SLAB)
    last_box(cursor, boxes).number = int(height + SPRING_CLEARANCE)
    lay_ground(cursor, boxes, margin + TILE)
    cursor.roof = max(cursor.roof, cursor.floor + height + SPRING_CLEARANCE + limits.height)
    _go_over(cursor, limits, boxes, height)
    cursor.extra_seconds += 3


@outlined
def add_hill(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    height, top = between(cursor, TILE, 3 * TILE), between(cursor, TILE, 3 * TILE)
    up, down = between(cursor, height, 3 * height), between(cursor, height, 3 * height)
    floor, peak, margin = cursor.floor, cursor.floor + height, _margin(limits)
    draw(cursor, boxes, SOLID, margin, up, floor, peak)
    last_box(cursor, boxes).slope = 1
    draw(cursor, boxes, SOLID, margin + up, top, floor, peak)
    draw(cursor, boxes, SOLID, margin + up + top, down, floor, peak)
    last_box(cursor, boxes).slope = -1
    lay_ground(cursor, boxes, margin + up + top + down)
    cursor.roof = max(cursor.roof, peak + limits.running_jump_height + limits.height)
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, snap(limits.width) + landing_length(cursor))


@outlined
def add_detour(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """Three corridors above one another. The middle one leads away from the goal."""
    shaft, near = _margin(limits) + TILE / 2, _margin(limits)
    far = near + TILE + 2 * shaft + between(cursor, 2 * TILE, 7 * TILE)
    storey = snap(limits.height) + between(cursor, 1.5 * TILE, 2.5 * TILE) + SLAB
    ground, middle, top = cursor.floor, cursor.floor + storey, cursor.floor + 2 * storey
    draw(cursor, boxes, SOLID, near, far - shaft - near, middle - SLAB, middle)
    draw(cursor, boxes, SOLID, near + TILE + shaft, far - near - TILE - shaft, top - SLAB, top)
    _draw_wall_to_roof(cursor, boxes, near, middle)
    for ahead, floor in ((far - shaft, ground), (near + TILE, middle)):
        cursor.floor = floor
        add_rungs(cursor, limits, boxes, ahead, shaft, storey)
        draw_one_way(cursor, boxes, ahead, shaft, floor + storey)
    cursor.floor = ground
    lay_ground(cursor, boxes, far)
    _go_over(cursor, limits, boxes, 2 * storey)
    cursor.extra_seconds += 8 + 5 * far / limits.run_speed


@outlined
def add_key(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A key up some platforms, and its door further on."""
    height = between(cursor, 0.7 * limits.jump_height, 2.1 * limits.jump_height)
    length, ahead = between(cursor, 1.5 * TILE, 3 * TILE), between(cursor, TILE, 4 * TILE)
    add_rungs(cursor, limits, boxes, ahead, length, height)
    shelf = cursor.floor + height
    draw_one_way(cursor, boxes, ahead, length, shelf)
    draw(cursor, boxes, KEY, ahead + snap(length / 2) - 10, 20.0, shelf + 10, shelf + 30)
    last_box(cursor, boxes).number = cursor.keys
    door = ahead + length + snap(limits.width) + between(cursor, TILE, 6 * TILE)
    lintel = cursor.floor + snap(limits.height) + TILE
    draw(cursor, boxes, DOOR, door, TILE, cursor.floor, lintel)
    last_box(cursor, boxes).number = cursor.keys
    _draw_wall_to_roof(cursor, boxes, door, lintel)
    cursor.keys += 1
    cursor.roof = max(cursor.roof, shelf + limits.running_jump_height + limits.height)
    lay_ground(cursor, boxes, door + TILE)
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, _margin(limits) + landing_length(cursor))
    cursor.extra_seconds += 10


@outlined
def add_pickup(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A gem that the goal needs: a jump above the ground, or above some platforms."""
    length, ahead = between(cursor, 1.5 * TILE, 3 * TILE), between(cursor, TILE, 3 * TILE)
    shelf = cursor.floor
    if uniform(cursor) < 0.5:
        height = between(cursor, 0.7 * limits.jump_height, 2.1 * limits.jump_height)
        add_rungs(cursor, limits, boxes, ahead, length, height)
        shelf += height
        draw_one_way(cursor, boxes, ahead, length, shelf)
    rise = between(cursor, 2 * GRID, (0.8 if cursor.hard else 0.5) * limits.jump_height)
    bottom = shelf + snap(limits.height) + rise
    draw(cursor, boxes, PICKUP, ahead + snap(length / 2) - 10, 20.0, bottom, bottom + 20)
    cursor.pickups += 1
    cursor.roof = max(cursor.roof, shelf + limits.running_jump_height + limits.height)
    lay_ground(cursor, boxes, ahead + length + snap(limits.jump_distance / 2) + _margin(limits))
    cursor.extra_seconds += 8


@outlined
def add_timed_trap(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A flame that comes and goes, in a doorway."""
    margin, lintel = _margin(limits) + TILE, cursor.floor + snap(limits.height) + TILE
    draw(cursor, boxes, HAZARD, margin, TILE, cursor.floor, lintel)
    last_box(cursor, boxes).motion = SWITCHES
    _draw_wall_to_roof(cursor, boxes, margin, lintel)
    lay_ground(cursor, boxes, margin + TILE)
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, _margin(limits) + landing_length(cursor))


@outlined
def add_moving_platform(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """It goes from side to side of a pit that is too wide to jump."""
    lay_ground(cursor, boxes, 2 * TILE)
    length = between(cursor, 2 * TILE, (2.5 if cursor.hard else 3.5) * TILE)
    widest = limits.jump_distance + limits.width
    pit = length + between(cursor, 1.2 * widest, 1.8 * widest)
    draw(cursor, boxes, ONE_WAY, 0.0, pit, cursor.floor - SLAB, cursor.floor)
    platform = last_box(cursor, boxes)
    platform.motion, platform.number = PATROLS, int(length)
    advance(cursor, pit)
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, TILE + landing_length(cursor))


@outlined
def add_projectiles(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """A lane between two posts, down which the far one fires."""
    side = snap(min(limits.hurdle_height - GRID, 0.6 * limits.hurdle_width, SLAB))
    margin, floor = _margin(limits) + snap(0.2 * limits.jump_distance), cursor.floor
    lane = between(cursor, 1.5 * limits.jump_distance, 2.5 * limits.jump_distance) + 2 * margin
    for ahead in (margin, margin + SLAB + lane):
        draw(cursor, boxes, SOLID, ahead, SLAB, floor, floor + side + 2 * GRID)
    draw(cursor, boxes, HAZARD, margin + SLAB, lane, floor + GRID, floor + GRID + side)
    shot = last_box(cursor, boxes)
    shot.motion, shot.slope = FIRES, -1
    lay_ground(cursor, boxes, margin + lane + 2 * SLAB)
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, margin + landing_length(cursor))
    cursor.extra_seconds += 4


@outlined
def add_dash_gap(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    """Wider than a running jump, by part of a dash."""
    lay_ground(cursor, boxes, max(RUNWAYS[-1] - cursor.runway, TILE))
    share = 0.5 + uniform(cursor) * (0.3 if cursor.hard else 0.1)
    advance(cursor, snap(limits.jump_distance + limits.width + share * limits.dash_distance))
    change_floor(cursor, 0.0)
    lay_ground(cursor, boxes, landing_length(cursor))


@outlined
def _go_over(cursor: Cursor, limits: JumpLimits, boxes: Array, height: float) -> None:
    """The top of a wall, and ground beyond it for a player who runs off to come down on."""
    change_floor(cursor, height)
    lay_ground(cursor, boxes, between(cursor, 2 * TILE, 3 * TILE))
    cursor.roof = max(cursor.roof, cursor.floor + limits.running_jump_height + limits.height)
    change_floor(cursor, -height)
    fall = 0.6 * limits.jump_distance * math.sqrt(height / limits.jump_height)
    lay_ground(cursor, boxes, snap(fall + limits.width) + landing_length(cursor))


@outlined
def _draw_wall_to_roof(cursor: Cursor, boxes: Array, ahead: float, bottom: float) -> None:
    draw(cursor, boxes, SOLID, ahead, TILE, bottom, bottom + TILE)
    last_box(cursor, boxes).motion = TO_ROOF


@outlined
def _too_high(cursor: Cursor, limits: JumpLimits) -> float:
    jump = limits.running_jump_height
    return between(cursor, 1.5 * jump, (3 if cursor.hard else 2.2) * jump)


@outlined
def _margin(limits: JumpLimits) -> float:
    return snap(limits.width) + TILE
