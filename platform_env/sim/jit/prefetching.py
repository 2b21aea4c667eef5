"""Asking for a level's rows ahead of time.

When each environment has a level of its own, a large batch spends most of its time waiting for
memory. This changes no result.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Array, EnvArrays, World
from platform_env.sim.world.grid import cell_for

AHEAD = 3  # environments
CACHE_LINE = 64  # bytes


@inlined
def prefetch_after(world: World, arrays: EnvArrays, env: int, tiles: float) -> None:
    """For the environments after this one, which will look this many tiles around."""
    if env + 2 * AHEAD >= len(arrays.episodes) or len(world.levels) < len(arrays.episodes):
        return
    far = world.levels[arrays.episodes[env + 2 * AHEAD].level]
    _prefetch_rows(world.boxes, far.box_first, min(far.box_stop, far.box_first + 24))
    _prefetch_rows(world.motions, far.motion_first, min(far.motion_stop, far.motion_first + 2))
    player, reach = arrays.players[env + 2 * AHEAD], tiles * far.tile_size
    cell = cell_for(far, player.x - reach, player.y - reach, player.x + reach, player.y + reach)
    _prefetch(world.cells, cell * world.cells.itemsize)

    near = world.levels[arrays.episodes[env + AHEAD].level]
    player, reach = arrays.players[env + AHEAD], tiles * near.tile_size
    cell = cell_for(near, player.x - reach, player.y - reach, player.x + reach, player.y + reach)
    _prefetch(world.entries, world.cells[cell] * world.entries.itemsize)
    if near.motion_stop > near.motion_first:
        _prefetch(world.arcs, world.motions[near.motion_first].arc_first * world.arcs.itemsize)


@inlined
def _prefetch_rows(array: Array, first: int, stop: int) -> None:
    for offset in range(first * array.itemsize, stop * array.itemsize, CACHE_LINE):
        _prefetch(array, offset)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    """The cache line this many bytes into the array. Any address is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        bytes_, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.gep(builder.bitcast(data, bytes_), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [bytes_, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [bytes_], kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
