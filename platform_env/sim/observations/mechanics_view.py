"""What `state` shows of ladders, keys, the dash and the like. Its layout never changes."""

import math

import numpy as np

from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.actions import HOLDS_DASH, VERTICAL
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.observations.slots import Slot, flag, prefixed, rightward, signed
from platform_env.sim.observations.state_view import (
    DISTANCE_UNIT,
    SIGHT,
    SPEED_UNIT,
    THINGS,
    TIMER_UNIT,
    boxes_in_sight,
    within,
)
from platform_env.sim.records import Array, Box, EnvArrays, Layout, Physics, Player, World
from platform_env.sim.rules.pickups import DASH, MOVE_COUNT, usable, uses_left
from platform_env.sim.world.geometry import (
    edges,
    is_conveyor,
    is_gone,
    is_shut,
    launch_of,
    offset_to,
    pickup_offset,
    place_of,
    travel,
)
from platform_env.sim.world.kinds import CHECKPOINT, DOOR, ENEMY, LADDER, SPRING

_PLACE = [flag("seen"), rightward("dx", SIGHT), signed("dy", SIGHT)]
_LADDER_ENDS = [signed("top", SIGHT), signed("bottom", SIGHT)]
_SPEEDS = [rightward("launch_x", 5), signed("launch_y", 5), rightward("vx", 5), signed("vy", 5)]
SLOTS = [
    rightward("facing", 1),
    flag("can_cut"),
    flag("climbing"),
    Slot("dash_left", 0, 2),
    Slot("dashes_left", 0, 5),
    flag("has_checkpoint"),
    signed("vertical_down", 1),
    flag("dash_down"),
    signed("vertical_sent", 1),
    flag("dash_sent"),
    Slot("vertical_sent_age", 0, 2),
    Slot("dash_sent_age", 0, 2),
    *(flag(f"thing_{n}_stompable") for n in range(THINGS)),
    *prefixed("key", _PLACE),
    *prefixed("door", _PLACE),
    *prefixed("checkpoint", _PLACE),
    *prefixed("enemy", _PLACE),
    *prefixed("ladder", _PLACE + _LADDER_ENDS),
    *prefixed("spring", _PLACE + _SPEEDS),
    *(flag(f"holds_key_{bit}") for bit in range(MAX_KEY_NAMES)),
]
SIZE = len(SLOTS)

_NAMES = [slot.name for slot in SLOTS]
_STOMPABLE, _KEYS_HELD = map(_NAMES.index, ("thing_0_stompable", "holds_key_0"))
_KEY, _DOOR, _CHECKPOINT, _ENEMY, _LADDER, _SPRING = (
    _NAMES.index(f"{kind}_seen")
    for kind in ("key", "door", "checkpoint", "enemy", "ladder", "spring")
)


@inlined
def observe_mechanics(world: World, arrays: EnvArrays, env: int, enemies: int, out: Array) -> None:
    """`out` begins at the first of SLOTS. `enemies` is what `observe_state` returned."""
    player, episode, physics = arrays.players[env], arrays.episodes[env], arrays.physics[env]
    level, per_timer = world.levels[episode.level], 1 / (TIMER_UNIT * physics.fps)

    out[0] = player.facing
    out[1] = player.can_cut
    out[2] = player.climbing
    out[3] = min(player.dash_left * per_timer, 2.0)
    out[4] = min(usable(player, level, DASH, player.dashes_left), 5)
    out[5] = player.checkpoint > 0
    out[6] = player.vertical
    out[7] = player.dash_down
    out[8] = VERTICAL[episode.action_sent]
    out[9] = HOLDS_DASH[episode.action_sent]
    out[10] = min((player.frame - episode.vertical_sent_frame) * per_timer, 2.0)
    out[11] = min((player.frame - episode.dash_sent_frame) * per_timer, 2.0)
    for slot in range(_STOMPABLE, SIZE):
        out[np.uint64(slot)] = 0
    if level.extended or physics.stomp_speed:
        _observe_objects(player, physics, world, level, enemies, out)


@outlined
def _observe_objects(
    player: Player, physics: Physics, world: World, level: Layout, enemies: int, out: Array
) -> None:
    for thing in range(THINGS if physics.stomp_speed else 0):
        out[_STOMPABLE + thing] = (enemies >> thing) & 1
    for bit in range(level.key_names):
        out[_KEYS_HELD + bit] = (player.keys >> bit) & 1
    for move in range(min(MOVE_COUNT, MAX_KEY_NAMES - level.key_names) if level.pickups else 0):
        out[SIZE - 1 - move] = uses_left(player, move) > 0
    _observe_key(player, physics, world, level, out)
    for entry in boxes_in_sight(player, physics, world, level):
        box = world.boxes[world.entries[entry]]
        slot = _slot_for(box, player, physics, level)
        if slot and _place_if_nearest(box, player, physics, world, level, out[slot:]):
            if box.kind == LADDER:
                _observe_ends(box, player, physics, level, out[slot + 3 :])
            elif slot == _SPRING:
                _observe_speeds(box, player, physics, world, level, out[slot + 3 :])


@inlined
def _slot_for(box: Box, player: Player, physics: Physics, level: Layout) -> int:
    """The first slot for boxes of this kind, or 0 if this one isn't shown."""
    if box.kind == LADDER:
        return _LADDER
    if box.kind == SPRING or is_conveyor(level, box):
        return _SPRING
    if box.kind == CHECKPOINT and box.number != player.checkpoint:
        return _CHECKPOINT
    if (box.kind == DOOR and not is_gone(player, box)) or is_shut(box, player.collected):
        return _DOOR
    if box.kind == ENEMY and physics.stomp_speed and not is_gone(player, box):
        return _ENEMY
    return 0


@inlined
def _observe_key(player: Player, physics: Physics, world: World, level: Layout, out: Array) -> None:
    """The nearest key left, or pickup that counts, however far: it is part of the task."""
    nearest = pickup_offset(player, physics, world, level)
    for row in range(level.goal_stop, level.key_stop):
        key = world.boxes[row]
        dx, dy = offset_to(player, physics, place_of(world, key, physics, player.frame))
        if dx * dx + dy * dy < nearest[0] and not is_gone(player, key):
            nearest = (dx * dx + dy * dy, dx, dy)
    scale = 1 / (DISTANCE_UNIT * level.tile_size)
    out[_KEY] = nearest[0] < math.inf
    out[_KEY + 1] = within(nearest[1] * scale, SIGHT)
    out[_KEY + 2] = within(nearest[2] * scale, SIGHT)


@inlined
def _place_if_nearest(
    box: Box, player: Player, physics: Physics, world: World, level: Layout, out: Array
) -> bool:
    dx, dy = offset_to(player, physics, edges(world, box, physics, player.frame))
    dx, dy = dx / (DISTANCE_UNIT * level.tile_size), dy / (DISTANCE_UNIT * level.tile_size)
    if max(abs(dx), abs(dy)) > SIGHT or (out[0] and out[1] ** 2 + out[2] ** 2 <= dx * dx + dy * dy):
        return False
    out[0], out[1], out[2] = 1, dx, dy
    return True


@inlined
def _observe_ends(ladder: Box, player: Player, physics: Physics, level: Layout, out: Array) -> None:
    feet, scale = player.y + physics.height, 1 / (DISTANCE_UNIT * level.tile_size)
    out[0] = within((ladder.top - feet) * scale, SIGHT)
    out[1] = within((ladder.bottom - feet) * scale, SIGHT)


@inlined
def _observe_speeds(
    spring: Box, player: Player, physics: Physics, world: World, level: Layout, out: Array
) -> None:
    launch_x, launch_y = launch_of(world, level, spring)
    vx = vy = 0.0
    if spring.motion >= 0:
        _, _, vx, vy = travel(world.arcs, world.motions[spring.motion], player.frame / physics.fps)
    for slot, speed in enumerate((launch_x, launch_y, vx, vy)):
        out[slot] = within(speed / (SPEED_UNIT * level.tile_size), 5.0)
