"""The `pixels` observation: flat colours around the player, drawn without a display."""

import math

import numpy as np
from numba import prange

from platform_env.sim.jit.compiling import inlined, kernel, outlined, parallel_kernel
from platform_env.sim.jit.prefetching import prefetch_after
from platform_env.sim.jit.threads import CHUNK
from platform_env.sim.records import Array, Edges, EnvArrays, World
from platform_env.sim.world.geometry import body, edges
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import SOLID

VIEW_TILES = 16
MAX_SIDE = 512  # pixels
COLOURS = np.array(
    [
        (140, 140, 140),  # solid
        (60, 110, 255),  # one-way
        (255, 40, 40),  # hazard
        (40, 255, 40),  # goal
        (255, 255, 255),  # the player
    ],
    np.uint8,
)
PLAYER = len(COLOURS) - 1
LINES = np.tile(COLOURS, MAX_SIDE)  # a row of pixels in each colour


@kernel
def observe_pixels(world: World, arrays: EnvArrays, envs: Array, pictures: Array) -> None:
    """`pictures` is (environments, side, side × 3)."""
    for env in envs:
        prefetch_after(world, arrays, env, VIEW_TILES / 2)
        player, physics, picture = arrays.players[env], arrays.physics[env], pictures[env]
        level = world.levels[arrays.episodes[env].level]
        me, span = body(player, physics), VIEW_TILES * level.tile_size
        left, top = (me[0] + me[2] - span) / 2, (me[1] + me[3] - span) / 2
        view = (left, top, left + span, top + span)

        _clear(picture)
        _paint(picture, view, (left, top, 0.0, view[3]), SOLID)
        _paint(picture, view, (level.width, top, view[2], view[3]), SOLID)
        _paint(picture, view, (left, top, view[2], level.top), SOLID)
        for kind in range(PLAYER):
            for entry in nearby(world, level, left, top, view[2], view[3]):
                box = world.boxes[world.entries[entry]]
                if box.kind == kind:
                    _paint(picture, view, edges(world, box, physics, player.frame), kind)
        _paint(picture, view, me, PLAYER)


@parallel_kernel
def observe_pixels_in_parallel(
    world: World, arrays: EnvArrays, envs: Array, pictures: Array
) -> None:
    for chunk in prange((len(envs) + CHUNK - 1) // CHUNK):
        observe_pixels(world, arrays, envs[chunk * CHUNK : (chunk + 1) * CHUNK], pictures)


@inlined
def _clear(picture: Array) -> None:
    for row in range(picture.shape[0]):
        for index in range(picture.shape[1]):
            picture[row, index] = 0


@outlined
def _paint(picture: Array, view: Edges, area: Edges, colour: int) -> None:
    side = len(picture)
    top, bottom = _span(area[1], area[3], view[1], view[3], side)
    left, right = _span(area[0], area[2], view[0], view[2], side)
    for row in range(top, bottom):
        line = picture[row, 3 * left : 3 * right]
        for index in range(len(line)):
            line[index] = LINES[colour, index]


@inlined
def _span(start: float, stop: float, low: float, high: float, side: int) -> tuple[int, int]:
    """The pixels that a stretch covers: at least one, if any of it is in view."""
    start, stop = max(start, low), min(stop, high)
    if start >= stop:
        return 0, 0
    scale = side / (high - low)
    first = min(math.floor((start - low) * scale + 0.5), side - 1)
    return first, max(math.floor((stop - low) * scale + 0.5), first + 1)
