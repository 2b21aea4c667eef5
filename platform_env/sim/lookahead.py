"""Fetching what the next few environments of a batch will read, while this one is worked on.

A large batch would otherwise spend most of its time waiting for memory. An environment's records
lead to its level's cells, and those to their entries, so each is asked for a stage before the next.
"""

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.jit.hints import CACHE_LINE, prefetch_line
from platform_env.sim.records import BOX, EPISODE, LAYOUT, PHYSICS, Array, EnvArrays, World
from platform_env.sim.world.distance_field import cell_near
from platform_env.sim.world.grid import cell_for

STAGE = 4  # environments
FEW_LEVELS = 64  # so many stay in the processor's cache by themselves
FEW_BOXES = 12
PLAYER_LINES = 2  # of its numbers, which come before its arrays
MOTION_LINES = 3  # of a level's first motions, and of their arcs
EPISODE_LINES, PHYSICS_LINES, LAYOUT_LINES, BOX_LINES = (
    size // CACHE_LINE + 1
    for size in (EPISODE.itemsize, PHYSICS.itemsize, LAYOUT.itemsize, FEW_BOXES * BOX.itemsize)
)


@inlined
def fetch_for_step(world: World, arrays: EnvArrays, env: int) -> None:
    """What a step of the environments after this one will read."""
    far = env + 3 * STAGE
    _prefetch(arrays.episodes, far + STAGE, EPISODE_LINES)
    _prefetch(arrays.players, far, PLAYER_LINES)
    _prefetch(arrays.physics, far, PHYSICS_LINES)
    if far >= len(arrays.episodes) or len(world.levels) <= FEW_LEVELS:
        return
    _prefetch(world.levels, arrays.episodes[far].level, LAYOUT_LINES)
    _fetch_level(world, arrays, far - STAGE)
    fetch_index(world, arrays, env, 1.49)  # a fine cell's square, as `around` has it
    near = world.levels[arrays.episodes[env + STAGE].level]
    if near.motion_stop > near.motion_first:
        _prefetch(world.arcs, world.motions[near.motion_first].arc_first, MOTION_LINES)


@inlined
def fetch_index(world: World, arrays: EnvArrays, env: int, tiles: float) -> None:
    """The list of the boxes within this many tiles, for the environments after this one."""
    if env + 2 * STAGE < len(arrays.episodes) and len(world.levels) > FEW_LEVELS:
        _prefetch(world.cells, _cell_around(world, arrays, env + 2 * STAGE, tiles), 1)
        _prefetch(world.entries, world.cells[_cell_around(world, arrays, env + STAGE, tiles)], 2)


@inlined
def _fetch_level(world: World, arrays: EnvArrays, env: int) -> None:
    level = world.levels[arrays.episodes[env].level]
    if len(world.distance_field):
        cell = cell_near(arrays.players[env], arrays.physics[env], world, level)
        _prefetch(world.distance_field, cell, 1)
        _prefetch(world.distance_field, cell + level.field_columns, 1)
    _prefetch(world.boxes, level.box_first, BOX_LINES)
    if level.box_stop - level.box_first > FEW_BOXES:
        _prefetch(world.boxes, level.box_first + FEW_BOXES, BOX_LINES)
    if level.motion_stop > level.motion_first:
        _prefetch(world.motions, level.motion_first, MOTION_LINES)


@inlined
def _cell_around(world: World, arrays: EnvArrays, env: int, tiles: float) -> int:
    player, physics = arrays.players[env], arrays.physics[env]
    level = world.levels[arrays.episodes[env].level]
    x, y = player.x + physics.width / 2, player.y + physics.height / 2
    reach = tiles * level.tile_size
    return cell_for(level, x - reach, y - reach, x + reach, y + reach)


@inlined
def _prefetch(array: Array, row: int, lines: int) -> None:
    for line in range(lines):
        prefetch_line(array, row, line)
