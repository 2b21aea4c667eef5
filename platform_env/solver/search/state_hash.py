"""One number for each state, equal for those that a Resolution does not tell apart."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.player_state import fields_compared
from platform_env.sim.records import Layout, Physics, Player, World
from platform_env.sim.rules.movement import cuts_jumps
from platform_env.sim.world.distance_field import stops_made
from platform_env.sim.world.geometry import has_removed, is_gone
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import DEADLY, ENEMY, is_among
from platform_env.solver.search.records import EVERY_FRAME, NEARBY_THINGS, PLATFORMS, Resolution

_MULTIPLIER = 0x5851F42D4C957F2D
_OFF_LATTICE = 0.382  # of a cell, so that round numbers don't lie on a border
NOTICE_TILES = 2.5  # a moving thing's timing counts from this far outside its trajectory
MEMORY_TILES = 8  # whether an enemy was stomped counts from this far
_FINEST = 2.0**30  # values closer than its inverse count as equal

_exact_fields, _timers = fields_compared("exactly"), fields_compared("as_timer")


@inlined
def mixed(state_hash: int, value: int) -> int:
    product = (state_hash ^ value) * _MULTIPLIER
    return (product ^ ((product >> 29) & 0x7FFFFFFFF)) * _MULTIPLIER + 1


@outlined
def hash_state(
    player: Player,
    physics: Physics,
    world: World,
    level: Layout,
    resolution: Resolution,
    waypoint: int,
) -> int:
    result = waypoint + 1
    for cells in (
        player.x / resolution.x,
        player.y / resolution.y,
        player.vx / resolution.vx,
        player.vy / resolution.vy,
    ):
        result = mixed(result, math.floor(cells + _OFF_LATTICE))
    for value in _exact_fields(player):
        result = mixed(result, int(value * _FINEST))
    for frames in _timers(player):
        result = mixed(result, math.ceil(frames / resolution.timer))
    # Each of these matters only in some games. Platforms move before the buttons are read.
    can_cut = player.can_cut & cuts_jumps(physics)
    facing = player.facing * (physics.dashes + physics.knockback_speed) > 0
    result = mixed(result, can_cut + 2 * facing + 4 * (player.dropping & level.has_platforms))
    if level.enemies and physics.stomp_speed:
        result = mixed(result, _stomped(player, world, level, resolution))
    if level.field_stops:
        result = mixed(result, _taken(player, world, level, resolution))
    if level.motion_stop == level.motion_first:
        return result
    if resolution.clock == EVERY_FRAME:
        return mixed(result, player.frame)
    return mixed(result, _phases(player, physics, world, level, resolution))


@inlined
def _stomped(player: Player, world: World, level: Layout, resolution: Resolution) -> int:
    """A coarse search forgets far enemies, each of which would double the states that lie ahead."""
    reach, stomped = MEMORY_TILES * level.tile_size, 0
    if resolution.clock == EVERY_FRAME:
        for number in range(level.enemies):
            stomped = mixed(stomped, has_removed(player, number))
        return stomped
    x, y = player.x, player.y
    for entry in nearby(world, level, x - reach, y - reach, x + reach, y + reach):
        box = world.boxes[world.entries[entry]]
        apart = max(box.left - x, x - box.right, box.top - y, y - box.bottom)
        if box.kind == ENEMY and apart < reach and is_gone(player, box):
            stomped += mixed(1, box.number << 1)
    return stomped


@outlined
def _taken(player: Player, world: World, level: Layout, resolution: Resolution) -> int:
    """A coarse search knows only how far the tour has got, since each pickup doubles the states."""
    taken = stops_made(player, world, level)
    for index in range(level.pickups if resolution.clock == EVERY_FRAME else 0):
        pickup = world.pickups[level.pickup_first + index]
        if max(pickup.name, pickup.gives) >= 0:
            taken = mixed(taken, has_removed(player, level.enemies + index))
    return taken


@inlined
def _phases(
    player: Player, physics: Physics, world: World, level: Layout, resolution: Resolution
) -> int:
    """How far along their trajectories the things that matter here are. 0 where there are none."""
    notice = NOTICE_TILES * level.tile_size
    left, right = player.x - notice, player.x + physics.width + notice
    top, bottom = player.y - notice, player.y + physics.height + notice
    result, nearest = 0, notice
    for entry in nearby(world, level, left, top, right, bottom):
        box = world.boxes[world.entries[entry]]
        is_ignored = is_among(box.kind, DEADLY) and resolution.clock == PLATFORMS
        if box.motion < 0 or is_ignored or is_gone(player, box):
            continue
        apart = notice + max(box.left - right, left - box.right, box.top - bottom, top - box.bottom)
        if apart < nearest:
            motion = world.motions[box.motion]
            frames = (player.frame - motion.delay * physics.fps) % (motion.cycle * physics.fps)
            phase = mixed(box.motion + 1, int(frames / resolution.phase))
            if motion.period:
                frames = player.frame % (motion.period * physics.fps)
                phase = mixed(phase, int(frames / resolution.phase))
            if resolution.clock == NEARBY_THINGS:
                result += phase
            else:
                result, nearest = phase, apart
    return result
