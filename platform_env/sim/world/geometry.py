"""Where boxes are on a frame, and how much room they leave."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import (
    EPSILON,
    Array,
    Box,
    Edges,
    Layout,
    Motion,
    Physics,
    Player,
    World,
)
from platform_env.sim.world.grid import in_fine_cell, nearby
from platform_env.sim.world.kinds import (
    DOOR,
    ENEMY,
    FLOORS,
    GOAL,
    KEY,
    ONE_WAY,
    PICKUP,
    SOLID,
    WALLS,
    is_among,
)

ABSENT = -1e9  # the x of a projectile that isn't in flight, or of a box that isn't there
NO_MOTION = -2  # matches no box's `motion`
SAME_TIME = 1e-9  # seconds; a switch that is due on a frame is not put off by rounding


@inlined
def body(player: Player, physics: Physics) -> Edges:
    return player.x, player.y, player.x + physics.width, player.y + physics.height


@inlined
def overlap_x(a: Edges, b: Edges) -> bool:
    return (a[0] < b[2] - EPSILON) & (b[0] < a[2] - EPSILON)


@inlined
def overlap_y(a: Edges, b: Edges) -> bool:
    return (a[1] < b[3] - EPSILON) & (b[1] < a[3] - EPSILON)


@inlined
def overlap(a: Edges, b: Edges) -> bool:
    return overlap_x(a, b) & overlap_y(a, b)


@outlined
def travel(arcs: Array, motion: Motion, seconds: float) -> tuple[float, float, float, float]:
    """A moving thing's top-left corner, and its velocity in pixels per second, there or not."""
    time = seconds - motion.delay
    if time < 0:
        return ABSENT, 0.0, 0.0, 0.0
    time = max(time - _laps(time, motion.cycle) * motion.cycle, 0.0)
    arc = arcs[_latest(arcs, motion.arc_first + 1, motion.arc_stop, time)]
    time -= arc.start
    fall = arc.gravity * time
    return arc.x + arc.vx * time, arc.y + (arc.vy + fall / 2) * time, arc.vx, arc.vy + fall


@inlined
def _laps(seconds: float, lap: float) -> int:
    return math.floor(seconds / lap + 1e-12)


@inlined
def _latest(arcs: Array, first: int, stop: int, time: float) -> int:
    """The last of these rows that has started by then; the row before them if none has."""
    while first < stop:
        middle = (first + stop) // 2
        first, stop = (middle + 1, stop) if arcs[middle].start <= time else (first, middle)
    return first - 1


@outlined
def presence(arcs: Array, motion: Motion, seconds: float) -> tuple[bool, float]:
    """Whether a box that comes and goes is there, and the seconds until that changes."""
    time = (seconds + SAME_TIME) % motion.period
    first, stop = motion.switch_first, motion.switch_stop
    row = _latest(arcs, first, stop, time) + 1
    is_there = (row - first) % 2 == 1
    if row == stop:
        return is_there, motion.period + arcs[first].start - time
    if arcs[row].start == motion.period and not arcs[first].start:  # it stays into the next period
        return is_there, motion.period + arcs[first + 1].start - time
    return is_there, arcs[row].start - time


@inlined
def moving_edges(world: World, motion: Motion, physics: Physics, frame: int) -> Edges:
    x, y, _, _ = travel(world.arcs, motion, frame / physics.fps)
    if motion.period and not presence(world.arcs, motion, frame / physics.fps)[0]:
        x = ABSENT
    if physics.whole_pixels:
        # Else rounding the player's position would walk it off a platform that carries it.
        x, y = floored(x), floored(y)
    return x, y, x + motion.width, y + motion.height


@inlined
def edges(world: World, box: Box, physics: Physics, frame: int) -> Edges:
    if box.motion < 0:
        return box.left, box.top, box.right, box.bottom
    return moving_edges(world, world.motions[box.motion], physics, frame)


@inlined
def place_of(world: World, box: Box, physics: Physics, frame: int) -> Edges:
    """`edges`, but for a box that is away, all the places where it may come back."""
    it = edges(world, box, physics, frame)
    return (box.left, box.top, box.right, box.bottom) if it[0] == ABSENT else it


@inlined
def edges_before(world: World, box: Box, physics: Physics, frame: int) -> Edges:
    """Where a box came from on this frame. One that jumped back to its start came from nowhere."""
    if box.motion >= 0 and world.motions[box.motion].jumps_back:
        motion = world.motions[box.motion]
        before, now = (frame - 1) / physics.fps - motion.delay, frame / physics.fps - motion.delay
        if _laps(before, motion.cycle) != _laps(now, motion.cycle):
            return ABSENT, 0.0, ABSENT, 0.0
    return edges(world, box, physics, frame - 1)


@inlined
def edges_under(
    world: World, box: Box, physics: Physics, frame: int, me: Edges, extended: bool
) -> Edges:
    """`edges`, but a slope's top is as high as this body finds it."""
    if extended and box.slope:
        return box.left, surface(box, me[0], me[2]), box.right, box.bottom
    return edges(world, box, physics, frame)


@inlined
def surface(box: Box, left: float, right: float) -> float:
    """The y of a still box's highest point between two x, or of its nearer end."""
    if not box.slope:
        return box.top
    from_peak = box.right - right if box.slope > 0 else left - box.left
    return min(box.top + max(from_peak, 0.0) * steepness(box), box.bottom)


@inlined
def steepness(box: Box) -> float:
    return (box.bottom - box.top) / (box.right - box.left)


@inlined
def launch_of(world: World, level: Layout, box: Box) -> tuple[float, float]:
    """In pixels per second. A conveyor's is the speed of its surface, and 0."""
    arc = world.arcs[level.launch_first + box.number]
    return arc.vx, arc.vy


@inlined
def is_conveyor(level: Layout, box: Box) -> bool:
    return level.has_conveyors and is_among(box.kind, 1 << SOLID | 1 << ONE_WAY) and box.number > 0


@inlined
def has_removed(player: Player, number: int) -> bool:
    """The enemy or the pickup of that number."""
    return bool((player.stomped[number >> 3] >> (number & 7)) & 1)


@inlined
def remove(player: Player, number: int) -> None:
    player.stomped[number >> 3] |= 1 << (number & 7)


@inlined
def is_shut(box: Box, collected: int) -> bool:
    """Whether this is a goal that needs more pickups. `collected` is as a Player has it."""
    return box.kind == GOAL and box.number > 0 and not (collected >> (box.number - 1)) & 1


@inlined
def is_gone(player: Player, box: Box | Motion) -> bool:
    """Whether this is a key or a pickup that was taken, an opened door, or a stomped enemy."""
    if is_among(box.kind, 1 << ENEMY | 1 << PICKUP):
        return has_removed(player, box.number)
    return is_among(box.kind, 1 << KEY | 1 << DOOR) and (player.keys >> box.number) & 1 == 1


@inlined
def is_wall(player: Player, box: Box, extended: bool) -> bool:
    if not extended:
        return box.kind == SOLID
    return is_among(box.kind, WALLS) and not is_gone(player, box)


@inlined
def is_floor(player: Player, box: Box, extended: bool) -> bool:
    if not extended:
        return is_among(box.kind, 1 << SOLID | 1 << ONE_WAY)
    return is_among(box.kind, WALLS if player.dropping else FLOORS) and not is_gone(player, box)


@inlined
def floored(pixels: float) -> float:
    return float(math.floor(pixels + EPSILON))


@inlined
def around(
    player: Player, physics: Physics, world: World, level: Layout, dx: float, dy: float
) -> range:
    """The index's entries for every box that a move this far could meet."""
    me, slack = body(player, physics), 2 + physics.corner_correction  # and rounding, and walls
    # The usual case leaves the move out of the lookup, so that the processor can start it early.
    margin = (level.cell_size - max(physics.width, physics.height)) / 2
    if max(abs(dx), abs(dy)) + slack < margin:
        return in_fine_cell(world, level, me[0] - margin, me[1] - margin)
    left, right = me[0] + min(dx, 0.0) - slack, me[2] + max(dx, 0.0) + slack
    return nearby(world, level, left, me[1] + min(dy, 0.0) - 2, right, me[3] + max(dy, 0.0) + 2)


@inlined
def room_x(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    near: range,
    skip: int,
    extended: bool,
) -> tuple[float, float]:
    """The x at which the player meets a wall on each side, among the boxes that are `near`."""
    me = body(player, physics)
    low, high = 0.0, level.width
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if box.motion >= 0 and not is_among(box.kind, FLOORS):  # finding where it is takes time
            continue
        it = edges_under(world, box, physics, player.frame, me, extended)
        blocks = is_wall(player, box, extended) & (box.motion != skip) & overlap_y(me, it)
        low = max(low, it[2] if blocks & (it[2] <= me[0] + EPSILON) else low)
        high = min(high, it[0] if blocks & (it[0] >= me[2] - EPSILON) else high)
    return low, high - physics.width


@inlined
def room_y(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    near: range,
    skip: int,
    extended: bool,
) -> tuple[float, float]:
    """The y at which the player meets a ceiling and a floor, among the boxes that are `near`."""
    me = body(player, physics)
    low, high = level.top, math.inf
    for entry in near:
        box = world.boxes[world.entries[entry]]
        if box.motion >= 0 and not is_among(box.kind, FLOORS):  # finding where it is takes time
            continue
        it = edges_under(world, box, physics, player.frame, me, extended)
        bears = is_floor(player, box, extended) & (box.motion != skip) & overlap_x(me, it)
        roofs = bears & is_wall(player, box, extended) & (it[3] <= me[1] + EPSILON)
        low = max(low, it[3] if roofs else low)
        high = min(high, it[1] if bears & (it[1] >= me[3] - EPSILON) else high)
    return low, high - physics.height


@outlined
def wall_in(player: Player, physics: Physics, world: World, level: Layout, area: Edges) -> float:
    """The top of the highest wall that reaches into an area; inf if none does."""
    top = math.inf
    for entry in nearby(world, level, area[0], area[1], area[2], area[3]):
        box = world.boxes[world.entries[entry]]
        it = edges_under(world, box, physics, player.frame, area, True)
        if is_wall(player, box, True) and overlap(area, it):
            top = min(top, it[1])
    return top


@inlined
def offset_to(player: Player, physics: Physics, it: Edges) -> tuple[float, float]:
    """From the player's centre to the nearest point of a box."""
    x, y = player.x + physics.width / 2, player.y + physics.height / 2
    return min(max(x, it[0]), it[2]) - x, min(max(y, it[1]), it[3]) - y


@outlined
def pickup_offset(
    player: Player, physics: Physics, world: World, level: Layout
) -> tuple[float, float, float]:
    """The squared distance and the offset to the nearest pickup left that counts; or inf, 0, 0."""
    nearest = (math.inf, 0.0, 0.0)
    for row in range(level.pickup_first, level.pickup_first + level.pickups):
        pickup = world.pickups[row]
        box = world.boxes[level.box_first + pickup.box]
        if max(pickup.name, pickup.gives) >= 0 and not is_gone(player, box):
            dx, dy = offset_to(player, physics, place_of(world, box, physics, player.frame))
            if dx * dx + dy * dy < nearest[0]:
                nearest = (dx * dx + dy * dy, dx, dy)
    return nearest


@inlined
def goal_offset(
    player: Player, physics: Physics, world: World, level: Layout
) -> tuple[float, float]:
    """From the player's centre to the nearest point of the nearest goal; 0, 0 without one.

    Where the last pickup wins, the pickups stand for the goal.
    """
    if level.wins_by_collecting:
        return pickup_offset(player, physics, world, level)[1:]
    nearest, offset = math.inf, (0.0, 0.0)
    for row in range(level.box_first, level.goal_stop):
        dx, dy = offset_to(
            player, physics, place_of(world, world.boxes[row], physics, player.frame)
        )
        if dx * dx + dy * dy < nearest:
            nearest, offset = dx * dx + dy * dy, (dx, dy)
    return offset
