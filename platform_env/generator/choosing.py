"""Which obstacle comes next."""

from platform_env.generator import obstacles, structures
from platform_env.generator.cursor import Cursor
from platform_env.generator.jump_limits import JumpLimits
from platform_env.generator.settings import MAX_KEYS, OBSTACLES
from platform_env.sim.jit.compiling import outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array

GAPS, STAIRS, PILLARS, CEILINGS, CLIFFS, SPIKES, ENEMIES, TOWERS, DETOURS = range(9)
MOVING_PLATFORMS, PROJECTILES, SPRINGS, SLOPES, LADDERS, KEYS, DASHES = range(9, 16)
PICKUPS, TIMED_TRAPS = range(16, len(OBSTACLES))


@outlined
def add_obstacle(cursor: Cursor, limits: JumpLimits, boxes: Array) -> None:
    chosen = _listed(cursor) if cursor.listed else _usual(cursor, limits)
    if chosen < TOWERS:
        _add_plain(cursor, limits, boxes, chosen)
    else:
        _add_structure(cursor, limits, boxes, chosen)
    cursor.roof = max(cursor.roof, cursor.floor + limits.running_jump_height + limits.height)


@outlined
def _listed(cursor: Cursor) -> int:
    while True:
        chosen = int(cursor.obstacles[below(cursor, cursor.listed)])
        if chosen != KEYS or cursor.keys < MAX_KEYS:
            return chosen


@outlined
def _usual(cursor: Cursor, limits: JumpLimits) -> int:
    choice = uniform(cursor)
    if choice < 0.35:
        return STAIRS if choice < 0.14 else PILLARS if choice < 0.24 else CEILINGS
    if choice < 0.45:
        return CLIFFS if obstacles.has_room_for_cliff(cursor, limits) else GAPS
    if choice < 0.62 and limits.hurdle_width >= obstacles.NARROWEST_HURDLE:
        return SPIKES if choice < 0.53 else ENEMIES
    return GAPS


@outlined
def _add_plain(cursor: Cursor, limits: JumpLimits, boxes: Array, chosen: int) -> None:
    if chosen == GAPS:
        obstacles.add_gap(cursor, limits, boxes)
    elif chosen == STAIRS:
        obstacles.add_stairs(cursor, limits, boxes)
    elif chosen == PILLARS:
        obstacles.add_pillar(cursor, limits, boxes)
    elif chosen == CEILINGS:
        obstacles.add_ceiling(cursor, limits, boxes)
    elif chosen == CLIFFS:
        obstacles.add_cliff(cursor, limits, boxes)
    elif chosen == SPIKES:
        obstacles.add_spikes(cursor, limits, boxes)
    elif chosen == ENEMIES:
        obstacles.add_enemy(cursor, limits, boxes)


@outlined
def _add_structure(cursor: Cursor, limits: JumpLimits, boxes: Array, chosen: int) -> None:
    if chosen == TOWERS:
        structures.add_tower(cursor, limits, boxes)
    elif chosen == DETOURS:
        structures.add_detour(cursor, limits, boxes)
    elif chosen == MOVING_PLATFORMS:
        structures.add_moving_platform(cursor, limits, boxes)
    elif chosen == PROJECTILES:
        structures.add_projectiles(cursor, limits, boxes)
    elif chosen == SPRINGS:
        structures.add_spring(cursor, limits, boxes)
    elif chosen == SLOPES:
        structures.add_hill(cursor, limits, boxes)
    elif chosen == LADDERS:
        structures.add_ladder(cursor, limits, boxes)
    elif chosen == KEYS:
        structures.add_key(cursor, limits, boxes)
    elif chosen == DASHES:
        structures.add_dash_gap(cursor, limits, boxes)
    elif chosen == PICKUPS:
        structures.add_pickup(cursor, limits, boxes)
    elif chosen == TIMED_TRAPS:
        structures.add_timed_trap(cursor, limits, boxes)
