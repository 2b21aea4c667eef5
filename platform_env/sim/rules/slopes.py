"""Moving sideways in a level with slopes.

The body stays upright, so one of its bottom corners touches a slope. A move is a few straight legs,
each of which ends where the body meets or leaves something. A `way` is -1 for left or 1 for right,
and a `grade` is the pixels that a surface drops for each pixel along the way.
"""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import EPSILON, Box, Edges, Layout, Physics, Player, World
from platform_env.sim.world.geometry import (
    NO_MOTION,
    around,
    body,
    edges,
    is_floor,
    is_wall,
    overlap_x,
    steepness,
    surface,
    wall_in,
)

MAX_LEGS = 256  # of one move, which ends short if it would take more


@outlined
def walk(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    target: float,
    sticks: bool,
    skip: int,
) -> None:
    """Go as near to x = `target` as walls allow: up slopes, and down them if it `sticks`."""
    way = 1 if target > player.x else -1
    target = min(max(target, 0.0), level.width - physics.width)
    for _ in range(MAX_LEGS):
        grade, length = _settle(player, physics, world, level, way, skip)
        remaining = (target - player.x) * way
        if remaining <= 0:
            return
        sticks &= grade < math.inf
        grade = grade if sticks else min(grade, 0.0)
        length = _clear(player, physics, world, level, way, grade, min(length, remaining), skip)
        if not length:
            return
        player.x = target if length == remaining else player.x + way * length
        player.y += grade * length


@outlined
def slide_down(player: Player, physics: Physics, world: World, level: Layout, depth: float) -> None:
    """After a landing downhill, go on by the part of the fall's last `depth` that lies along it."""
    way = 1 if player.vx > 0 else -1
    grade, length = _settle(player, physics, world, level, way, NO_MOTION)
    if player.vx and 0 < grade < math.inf:
        across = min(depth * grade / (1 + grade * grade), length)
        across = math.floor(across) if physics.whole_pixels else across
        walk(player, physics, world, level, player.x + way * across, True, NO_MOTION)


@inlined
def _settle(
    player: Player, physics: Physics, world: World, level: Layout, way: int, skip: int
) -> tuple[float, float]:
    """The grade of the ground ahead and how far it holds, or inf and inf in the air.

    This also puts the feet exactly on the ground, so that rounding errors never add up.
    """
    me = body(player, physics)
    grade = length = ground = math.inf
    for entry in around(player, physics, world, level, 0.0, 0.0):
        box = world.boxes[world.entries[entry]]
        if box.motion == skip or not is_floor(player, box, True):
            continue
        it = edges(world, box, physics, player.frame)
        to_reach, to_leave = _distances(me, it, way)
        top = surface(box, me[0], me[2]) if box.slope else it[1]
        if to_reach <= EPSILON < to_leave and abs(top - me[3]) <= _tolerance(box):
            own_grade, own_length = _stretch(box, way, to_reach, to_leave)
            grade, length, ground = min(grade, own_grade), min(length, own_length), min(ground, top)
    if ground < math.inf:
        player.y = ground - physics.height
    return grade, length


@inlined
def _clear(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    way: int,
    grade: float,
    length: float,
    skip: int,
) -> float:
    """How much of a leg lies before the next thing that the body meets; 0 if it is blocked."""
    me, drop = body(player, physics), grade * length
    highest, lowest = me[1] + min(drop, 0.0) - EPSILON, me[3] + max(drop, 0.0) + EPSILON
    near = around(player, physics, world, level, way * length, drop)
    length = min(length, _under_ceiling(me[1] - level.top, grade))
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if box.motion == skip or not is_floor(player, box, True):
            continue
        it = edges(world, box, physics, player.frame)
        to_reach, to_leave = _distances(me, it, way)
        if to_leave <= EPSILON or it[3] < highest or it[1] > lowest:
            continue
        if to_reach > EPSILON:
            length = min(length, to_reach)
            continue
        top = surface(box, me[0], me[2]) if box.slope else it[1]
        if top - me[3] > _tolerance(box):
            own_grade, own_length = _stretch(box, way, to_reach, to_leave)
            closing = grade - own_grade
            length = min(length, own_length, (top - me[3]) / closing if closing > 0 else math.inf)
        elif is_wall(player, box, True):
            if me[1] >= it[3] - EPSILON:
                length = min(length, _under_ceiling(me[1] - it[3], grade))
            elif box.motion >= 0 and to_reach < -EPSILON:
                continue  # it has moved into the body, and has yet to push or crush it
            elif me[3] + grade * max(to_reach, 0.0) - top > _tolerance(box):
                return 0.0
    return length


@inlined
def _under_ceiling(headroom: float, grade: float) -> float:
    if grade >= 0:
        return math.inf
    return headroom / -grade if headroom > EPSILON else 0.0


@inlined
def _distances(me: Edges, it: Edges, way: int) -> tuple[float, float]:
    """How far the body goes until its front reaches a box, and until its back leaves it."""
    return (it[0] - me[2], it[2] - me[0]) if way > 0 else (me[0] - it[2], me[2] - it[0])


@inlined
def _stretch(box: Box, way: int, to_reach: float, to_leave: float) -> tuple[float, float]:
    """The grade that a box gives a body on top of it, and how far that holds.

    It is flat while the body is over a slope's highest point.
    """
    width = box.right - box.left
    if box.slope == way and (to_reach + width) * steepness(box) > EPSILON:
        return -steepness(box), to_reach + width
    if box.slope == -way:
        to_descent = to_leave - width
        return (0.0, to_descent) if to_descent > EPSILON else (steepness(box), to_leave)
    return 0.0, to_leave


@inlined
def _tolerance(box: Box) -> float:
    """Pixels of height that count as touching, since a slope magnifies an error in x."""
    return EPSILON * (1 + steepness(box)) if box.slope else EPSILON


@inlined
def slope_across(player: Player, physics: Physics, world: World, near: range, swept: Edges) -> bool:
    """Whether a level move through this area would take the feet from above a slope to under it."""
    me = body(player, physics)
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if box.slope and overlap_x(swept, (box.left, box.top, box.right, box.bottom)):
            feet = me[3] - _tolerance(box)
            if surface(box, swept[0], swept[2]) < feet <= surface(box, me[0], me[2]):
                return True
    return False


@outlined
def step_onto_slope(player: Player, physics: Physics, world: World, level: Layout) -> None:
    """Raise a new body until its corner is out of the slope that the middle of its feet is on."""
    me = body(player, physics)
    middle = (me[0] + me[2]) / 2
    for entry in around(player, physics, world, level, 0.0, 0.0):
        box = world.boxes[world.entries[entry]]
        if box.slope and overlap_x(me, (box.left, box.top, box.right, box.bottom)):
            top = surface(box, me[0], me[2])
            if top < me[3] <= surface(box, middle, middle) + EPSILON:
                player.y = min(player.y, top - physics.height)
    if wall_in(player, physics, world, level, body(player, physics)) < math.inf:
        player.y = me[1]
