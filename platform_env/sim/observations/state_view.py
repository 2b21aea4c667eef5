"""The `state` observation. Its length, order and scales never change."""

import numpy as np

from platform_env.sim.actions import DIRECTION, HOLDS_JUMP
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.observations.slots import Slot, flag, prefixed, rightward, signed
from platform_env.sim.records import Array, EnvArrays, Layout, Motion, Physics, Player, World
from platform_env.sim.rules.pickups import AIR_JUMP, usable
from platform_env.sim.world.geometry import goal_offset, is_gone, presence, travel
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import DEADLY, ENEMY, FLOORS, is_among

SPEED_UNIT = 10.0  # tiles per second
DISTANCE_UNIT = 4.0  # tiles
TIMER_UNIT = 0.2  # seconds
SIGHT = 2.5  # how far moving things are seen, in DISTANCE_UNITs
THINGS = 3
SWITCH_SECONDS = 2.0  # how far ahead a box is seen to come or go
FEW_THINGS = 16  # up to so many, visiting all is quicker than asking the index

PLAYER_SLOTS = [
    rightward("x", 1),
    signed("y", 3),
    rightward("vx", 5),
    signed("vy", 5),
    flag("grounded"),
    rightward("goal_dx", 2),
    signed("goal_dy", 2),
    Slot("coyote_left", 0, 2),
    Slot("buffer_left", 0, 2),
    Slot("hold_left", 0, 2),
    Slot("lock_left", 0, 2),
    Slot("air_jumps_left", 0, 5),
    rightward("wall", 1),
    Slot("lives", 0, 1),
    rightward("direction_down", 1),
    flag("jump_down"),
    rightward("direction_sent", 1),
    flag("jump_sent"),
    Slot("direction_sent_age", 0, 2),
    Slot("jump_sent_age", 0, 2),
]
THING_SLOTS = [
    signed("kind", 1),
    rightward("dx", SIGHT),
    signed("dy", SIGHT),
    rightward("vx", 5),
    signed("vy", 5),
    Slot("width", 0, 2),
    Slot("height", 0, 2),
]
SLOTS = PLAYER_SLOTS + [slot for n in range(THINGS) for slot in prefixed(f"thing_{n}", THING_SLOTS)]
FIRST_THING, THING_SIZE, SIZE = len(PLAYER_SLOTS), len(THING_SLOTS), len(SLOTS)


@inlined
def within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@inlined
def observe_state(world: World, arrays: EnvArrays, env: int, out: Array) -> int:
    """Returns which of the moving things shown are enemies, as bits."""
    player, episode, physics = arrays.players[env], arrays.episodes[env], arrays.physics[env]
    level = world.levels[episode.level]
    per_width, per_height = 2 / level.width, 2 / level.height
    per_speed = physics.fps / (SPEED_UNIT * level.tile_size)
    per_timer = 1 / (TIMER_UNIT * physics.fps)
    goal_dx, goal_dy = goal_offset(player, physics, world, level)

    out[0] = within(player.x * per_width - 1, 1.0)
    out[1] = within(player.y * per_height - 1, 3.0)
    out[2] = within(player.vx * per_speed, 5.0)
    out[3] = within(player.vy * per_speed, 5.0)
    out[4] = player.grounded
    out[5] = within(goal_dx * per_width, 2.0)
    out[6] = within(goal_dy * per_height, 2.0)
    out[7] = min(player.coyote_left * per_timer, 2.0)
    out[8] = min(player.buffer_left * per_timer, 2.0)
    out[9] = min(player.hold_left * per_timer, 2.0)
    out[10] = min(player.lock_left * per_timer, 2.0)
    out[11] = min(usable(player, level, AIR_JUMP, player.air_jumps_left), 5)
    out[12] = player.wall
    spent = player.damage / physics.hit_points if player.damage and episode.lives else 0.0
    out[13] = (episode.lives - spent) / level.lives
    out[14] = player.direction
    out[15] = player.jump_down
    out[16] = DIRECTION[episode.action_sent]
    out[17] = HOLDS_JUMP[episode.action_sent]
    out[18] = min((player.frame - episode.direction_sent_frame) * per_timer, 2.0)
    out[19] = min((player.frame - episode.jump_sent_frame) * per_timer, 2.0)
    for slot in range(FIRST_THING, SIZE):
        out[np.uint64(slot)] = 0  # unsigned, or Numba tests each index for being negative
    if level.motion_stop == level.motion_first:
        return 0
    return _observe_things(player, physics, world, level, out)


@inlined
def boxes_in_sight(player: Player, physics: Physics, world: World, level: Layout) -> range:
    """The index's entries for every box within SIGHT of the body's centre."""
    x, y = player.x + physics.width / 2, player.y + physics.height / 2
    sight = SIGHT * DISTANCE_UNIT * level.tile_size + 1  # and rounding
    return nearby(world, level, x - sight, y - sight, x + sight, y + sight)


@inlined
def _observe_things(
    player: Player, physics: Physics, world: World, level: Layout, out: Array
) -> int:
    """The nearest moving hazards and platforms in sight, nearest first."""
    enemies = 0
    if level.motion_stop - level.motion_first <= FEW_THINGS:
        for row in range(level.motion_first, level.motion_stop):
            enemies = _add_thing(player, physics, world, level, row, enemies, out)
        return enemies
    near = boxes_in_sight(player, physics, world, level)
    for entry in range(near.stop - 1, near.start - 1, -1):  # the order above, which settles ties
        row = world.boxes[world.entries[entry]].motion
        if row >= 0:
            enemies = _add_thing(player, physics, world, level, row, enemies, out)
    return enemies


@inlined
def _add_thing(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    row: int,
    enemies: int,
    out: Array,
) -> int:
    """Show this motion if it is among the nearest. Returns `enemies`, with its bit put in."""
    per_distance = 1 / (DISTANCE_UNIT * level.tile_size)
    per_speed = 1 / SPEED_UNIT / level.tile_size
    motion = world.motions[row]
    x, y, vx, vy = travel(world.arcs, motion, player.frame / physics.fps)
    dx = (x - player.x + (motion.width - physics.width) / 2) * per_distance
    dy = (y - player.y + (motion.height - physics.height) / 2) * per_distance
    is_shown = is_among(motion.kind, FLOORS | DEADLY) and not is_gone(player, motion)
    if not is_shown or max(abs(dx), abs(dy)) > SIGHT:
        return enemies
    slot = _make_room(out, dx * dx + dy * dy)
    if slot == SIZE:
        return enemies
    out[slot] = -1 if is_among(motion.kind, DEADLY) else 1
    if motion.period:
        out[slot] *= _solidity(world, motion, player.frame / physics.fps)
    out[slot + 1], out[slot + 2] = dx, dy
    out[slot + 3], out[slot + 4] = within(vx * per_speed, 5.0), within(vy * per_speed, 5.0)
    out[slot + 5] = min(motion.width * per_distance, 2.0)
    out[slot + 6] = min(motion.height * per_distance, 2.0)
    bit = 1 << (slot - FIRST_THING) // THING_SIZE
    nearer = enemies & (bit - 1)
    own: int = bit * (motion.kind == ENEMY)
    return (nearer | own | (enemies - nearer) << 1) & (1 << THINGS) - 1


@inlined
def _solidity(world: World, motion: Motion, seconds: float) -> float:
    """From 1 down to 0.6 as a box is about to go, and from 0.1 up to 0.5 as it is about to come."""
    is_there, seconds_left = presence(world.arcs, motion, seconds)
    wait = min(seconds_left / SWITCH_SECONDS, 1.0)
    return 0.6 + 0.4 * wait if is_there else 0.5 - 0.4 * wait


@inlined
def _make_room(out: Array, squared_distance: float) -> int:
    """Shift farther things back. Returns the freed slot, or SIZE if all are nearer."""
    slot = FIRST_THING
    while slot < SIZE and out[slot] and out[slot + 1] ** 2 + out[slot + 2] ** 2 <= squared_distance:
        slot += THING_SIZE
    for index in range(SIZE - 1, slot + THING_SIZE - 1, -1):
        out[index] = out[index - THING_SIZE]
    return slot
