"""The arcs of a drawn level's springs and moving things.

They are those that `sim/world/packing.py` gives the exported level, so that both play alike.
"""

import math

from platform_env.generator.cursor import STILL, Cursor
from platform_env.generator.jump_limits import JumpLimits
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Arc, Box, Layout, Motion, World
from platform_env.sim.world.geometry import ABSENT
from platform_env.sim.world.kinds import FLOORS, is_among

PHASES = 16
ARCS_PER_MOTION = 2
PLATFORM_WAITS = 1.5  # round trips that the time limit allows for each moving platform


@outlined
def set_patrolling(
    cursor: Cursor, limits: JumpLimits, world: World, level: Layout, box: Box, has_room: bool
) -> None:
    """As drawn, the box covers its whole way, and its `number` is its own width."""
    width, is_platform = float(box.number), is_among(box.kind, FLOORS)
    box.number = 0
    if not has_room:
        box.motion, box.right = STILL, box.left + width
        return
    beat, slowest = box.right - box.left - width, 0.3 if is_platform else 0.15
    share = slowest + uniform(cursor) * (0.3 if cursor.hard else 0.1)
    seconds = beat / math.ceil(limits.run_speed * share)
    motion = _add_motion(world, level, box, width, 2 * seconds)
    motion.delay = -below(cursor, PHASES) / PHASES * motion.cycle
    for leg in range(2):
        x, vx = box.left + leg * beat, (-beat if leg else beat) / seconds
        _set_arc(world.arcs[motion.arc_first + leg], leg * seconds, x, box.top, vx, 0.0)
    box.left, box.top = box.left - 1, box.top - 1
    cursor.extra_seconds += PLATFORM_WAITS * motion.cycle * is_platform


@outlined
def set_firing(cursor: Cursor, limits: JumpLimits, world: World, level: Layout, box: Box) -> None:
    """As drawn, the box covers the projectile's whole flight, and its `slope` is its direction."""
    side, share = box.bottom - box.top, 0.6 + uniform(cursor) * (0.6 if cursor.hard else 0.2)
    speed = float(math.ceil(limits.run_speed * share))
    seconds = (box.right - box.left - side) / speed
    period = (math.ceil(4 * seconds) + 1 + below(cursor, 4)) / 4  # so that one flies at a time
    motion, x = _add_motion(world, level, box, side, period), box.left
    x = x if box.slope > 0 else box.right - side
    _set_arc(world.arcs[motion.arc_first], 0.0, x, box.top, box.slope * speed, 0.0)
    _set_arc(world.arcs[motion.arc_first + 1], seconds, ABSENT, 0.0, 0.0, 0.0)
    box.left, box.top, box.slope = box.left - 1, box.top - 1, 0


@outlined
def set_switching(
    cursor: Cursor, limits: JumpLimits, world: World, level: Layout, box: Box
) -> None:
    """It is away for long enough to run through. Its two arcs begin as it comes and as it goes."""
    width, spare = box.right - box.left, 0.6 if cursor.hard else 1.0
    away = math.ceil(4 * ((width + limits.width) / limits.run_speed + spare)) + below(cursor, 3)
    comes, stays = below(cursor, away + 1) / 4, (4 + below(cursor, 5)) / 4
    motion = _add_motion(world, level, box, width, away / 4 + stays)
    motion.period = motion.cycle
    motion.switch_first, motion.switch_stop = motion.arc_first, motion.arc_stop
    for switch, time in enumerate((comes, comes + stays)):
        _set_arc(world.arcs[motion.arc_first + switch], time, box.left, box.top, 0.0, 0.0)
    box.left, box.top = box.left - 1, box.top - 1
    cursor.extra_seconds += PLATFORM_WAITS * motion.cycle


@outlined
def set_launch(limits: JumpLimits, world: World, level: Layout, box: Box, number: int) -> None:
    """As drawn, a spring's `number` is the height to which it throws."""
    speed = math.ceil(math.sqrt(2 * limits.rising_gravity * box.number))
    _set_arc(world.arcs[level.launch_first + number], 0.0, 0.0, 0.0, 0.0, -speed)
    box.number = number


@inlined
def _add_motion(world: World, level: Layout, box: Box, width: float, cycle: float) -> Motion:
    row = box.motion = level.motion_stop
    level.motion_stop += 1
    motion: Motion = world.motions[row]
    motion.width, motion.height, motion.cycle, motion.delay = width, box.bottom - box.top, cycle, 0
    motion.kind, motion.number, motion.period = box.kind, 0, 0.0
    motion.arc_first, motion.arc_stop = ARCS_PER_MOTION * row, ARCS_PER_MOTION * (row + 1)
    return motion


@inlined
def _set_arc(arc: Arc, start: float, x: float, y: float, vx: float, vy: float) -> None:
    arc.start, arc.x, arc.y, arc.vx, arc.vy = start, x, y, vx, vy
