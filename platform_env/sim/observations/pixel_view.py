"""The `pixels` observation: flat colours around the player, drawn without a display."""

import itertools
import math
from typing import Any, TypeAlias

import numpy as np
from numba import prange, types
from numba.core import cgutils
from numba.extending import intrinsic

from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.jit.compiling import inlined, kernel, outlined, parallel_kernel
from platform_env.sim.jit.threads import CHUNK
from platform_env.sim.lookahead import fetch_index
from platform_env.sim.records import (
    Array,
    Array1,
    Array3,
    Box,
    Channel,
    Edges,
    EnvArrays,
    Layout,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.pickups import DASH, usable
from platform_env.sim.world.geometry import body, edges, is_gone, is_shut, surface
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import (
    CHECKPOINT,
    DOOR,
    ENEMY,
    GOAL,
    HAZARD,
    KEY,
    LADDER,
    ONE_WAY,
    PICKUP,
    SOLID,
    SPRING,
)

Picture: TypeAlias = tuple[Array, int]  # its lines of pixels, and its palette

VIEW_TILES = 16
MAX_SIDE = 512  # pixels
# A key and its doors share their green, which differs most between the first few names.
_GREENS = [12 * int(f"{bit:04b}"[::-1], 2) for bit in range(MAX_KEY_NAMES)]
COLOURS = {
    "solid": (140, 140, 140),
    "one_way": (60, 110, 255),
    "hazard": (255, 40, 40),
    "goal": (40, 255, 40),
    "player": (255, 255, 255),
    "spring": (255, 255, 0),
    "ladder": (130, 80, 20),
    "enemy": (255, 140, 0),
    "checkpoint": (0, 110, 110),
    "last_checkpoint": (0, 190, 130),
    "climbing": (255, 220, 170),
    "dash": (0, 255, 255),
    **{f"key_{bit}": (255, green, 255) for bit, green in enumerate(_GREENS)},
    **{f"door_{bit}": (130, green, 200) for bit, green in enumerate(_GREENS)},
}
_CHANNELS = np.array([*COLOURS.values(), (0, 0, 0)])
_row = list(COLOURS).index
_SOLID, _ONE_WAY, _HAZARD, _GOAL = map(_row, ("solid", "one_way", "hazard", "goal"))
_PLAYER, _CLIMBING, _DASH = map(_row, ("player", "climbing", "dash"))
_SPRING, _LADDER, _ENEMY = map(_row, ("spring", "ladder", "enemy"))
_CHECKPOINT, _LAST_CHECKPOINT = map(_row, ("checkpoint", "last_checkpoint"))
_FIRST_KEY, _FIRST_DOOR = map(_row, ("key_0", "door_0"))
_BACKGROUND, _HIDDEN = len(COLOURS), -1
_CHANNEL_ORDERS = np.array(list(itertools.permutations(range(3))))
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier that spreads bits well

# The kinds from back to front, and those that a level of plain boxes has.
_ORDER = np.array(
    [CHECKPOINT, SOLID, DOOR, ONE_WAY, LADDER, SPRING, KEY, PICKUP, HAZARD, ENEMY, GOAL]
)
_PLAIN_ORDER = np.array([SOLID, ONE_WAY, HAZARD, GOAL])


@kernel
def observe_pixels(
    world: World,
    arrays: EnvArrays,
    envs: Array1[Long],
    pictures: Array3[Channel],
    mechanics: bool,
    varied: bool,
) -> None:
    """`pictures` is (environments, side, side × 3).

    `mechanics` gives each kind its own look, and `varied` gives each level its own colours.
    """
    for env in envs:
        fetch_index(world, arrays, env, VIEW_TILES / 2)
        player, physics = arrays.players[env], arrays.physics[env]
        level = world.levels[arrays.episodes[env].level]
        picture = (pictures[env], _palette_of(level) if varied else 0)
        me, span = body(player, physics), VIEW_TILES * level.tile_size
        left, top = (me[0] + me[2] - span) / 2, (me[1] + me[3] - span) / 2
        view = (left, top, left + span, top + span)

        _paint(picture, view, view, _BACKGROUND)
        _paint(picture, view, (left, top, 0.0, view[3]), _SOLID)
        _paint(picture, view, (level.width, top, view[2], view[3]), _SOLID)
        _paint(picture, view, (left, top, view[2], level.top), _SOLID)
        for kind in _ORDER if level.extended or level.enemies else _PLAIN_ORDER:
            for entry in nearby(world, level, left, top, view[2], view[3]):
                box = world.boxes[world.entries[entry]]
                if box.kind == kind and (kind != PICKUP or _counts(world, level, box)):
                    _paint_box(picture, view, box, player, physics, world, mechanics)
        _paint(picture, view, me, _player_colour(player) if mechanics else _PLAYER)
        if mechanics:
            _paint_inventory(picture, player, level)


@parallel_kernel
def observe_pixels_in_parallel(
    world: World,
    arrays: EnvArrays,
    envs: Array1[Long],
    pictures: Array3[Channel],
    mechanics: bool,
    varied: bool,
) -> None:
    for chunk in prange((len(envs) + CHUNK - 1) // CHUNK):
        some = envs[chunk * CHUNK : (chunk + 1) * CHUNK]
        observe_pixels(world, arrays, some, pictures, mechanics, varied)


@inlined
def _palette_of(level: Layout) -> int:
    """From the level's content, so that it looks the same in any environment."""
    content = level.width * 7919 + level.height * 104_729 + level.spawn_y * 31 + level.spawn_x
    spread = np.uint64(content) * _GOLDEN
    return np.int64((spread ^ (spread >> np.uint64(29))) * _GOLDEN >> np.uint64(32))  # type: ignore[return-value]


@inlined
def _counts(world: World, level: Layout, box: Box) -> bool:
    """Whether a pickup is needed, or gives a move."""
    pickup = world.pickups[level.pickup_first + box.number - level.enemies]
    return bool(max(pickup.name, pickup.gives) >= 0)


@inlined
def _paint_box(
    picture: Picture,
    view: Edges,
    box: Box,
    player: Player,
    physics: Physics,
    world: World,
    mechanics: bool,
) -> None:
    colour = _colour(box, player, physics) if mechanics else _plain_colour(box.kind)
    if colour == _HIDDEN or is_gone(player, box):
        return
    if box.slope:
        _paint_slope(picture, view, box, colour)
    elif box.kind == LADDER and not mechanics:  # its top alone, as a one-way floor
        pixel = (view[3] - view[1]) / len(picture[0])
        _paint(picture, view, (box.left, box.top, box.right, box.top + pixel), colour)
    else:
        _paint(picture, view, edges(world, box, physics, player.frame), colour)


@inlined
def _plain_colour(kind: int) -> int:
    """That of a solid, a one-way floor, a hazard or a goal, whichever the box acts like."""
    if kind in (SOLID, DOOR):
        return _SOLID
    if kind in (ONE_WAY, LADDER):
        return _ONE_WAY
    if kind in (HAZARD, ENEMY):
        return _HAZARD
    return _GOAL if kind == GOAL else _HIDDEN


@inlined
def _colour(box: Box, player: Player, physics: Physics) -> int:
    if box.kind in (KEY, DOOR):
        return (_FIRST_KEY if box.kind == KEY else _FIRST_DOOR) + box.number
    if box.kind == PICKUP or is_shut(box, player.collected):  # as the last name of keys
        return (_FIRST_KEY if box.kind == PICKUP else _FIRST_DOOR) + MAX_KEY_NAMES - 1
    if box.kind in (SPRING, LADDER):
        return _SPRING if box.kind == SPRING else _LADDER
    if box.kind == CHECKPOINT:
        return _LAST_CHECKPOINT if box.number == player.checkpoint else _CHECKPOINT
    return _ENEMY if box.kind == ENEMY and physics.stomp_speed else _plain_colour(box.kind)


@inlined
def _player_colour(player: Player) -> int:
    if player.dash_left:
        return _DASH
    return _CLIMBING if player.climbing else _PLAYER


@inlined
def _paint_inventory(picture: Picture, player: Player, level: Layout) -> None:
    """A tile along the top for each key held, and along the bottom for each dash left."""
    tiles = float(VIEW_TILES)
    view = (0.0, 0.0, tiles, tiles)
    for bit in range(level.key_names):
        if (player.keys >> bit) & 1:
            _paint(picture, view, (float(bit), 0.0, bit + 1.0, 1.0), _FIRST_KEY + bit)
    dashes = usable(player, level, DASH, player.dashes_left)
    _paint(picture, view, (0.0, tiles - 1, float(dashes), tiles), _DASH)


@inlined
def _paint(picture: Picture, view: Edges, area: Edges, colour: int) -> None:
    side = len(picture[0])
    top, bottom = _span(area[1], area[3], view[1], view[3], side)
    left, right = _span(area[0], area[2], view[0], view[2], side)
    _fill(picture, top, bottom, left, right, colour)


@outlined
def _paint_slope(picture: Picture, view: Edges, slope: Box, colour: int) -> None:
    side = len(picture[0])
    left, right = _span(slope.left, slope.right, view[0], view[2], side)
    for column in range(left, right):
        x = view[0] + (column + 0.5) * (view[2] - view[0]) / side
        top, bottom = _span(surface(slope, x, x), slope.bottom, view[1], view[3], side)
        # `_span` would put a tip that is under a pixel high below the slope's foot.
        foot = _span(slope.top, slope.bottom, view[1], view[3], side)[1]
        _fill(picture, top, min(bottom, foot), column, column + 1, colour)


@outlined
def _fill(picture: Picture, top: int, bottom: int, left: int, right: int, colour: int) -> None:
    """A palette's three low bytes are added to the channels, and the next puts them in an order.

    So colours that differed still do, and the palette 0 changes none.
    """
    lines, palette = picture
    if top >= bottom or left >= right:
        return
    own, order = _CHANNELS[colour], _CHANNEL_ORDERS[(palette >> 24) % len(_CHANNEL_ORDERS)]
    red, green = own[order[0]] + palette, own[order[1]] + (palette >> 8)
    blue, first = own[order[2]] + (palette >> 16), lines[top, 3 * left : 3 * right]
    for pixel in range(right - left):
        at = np.uint64(3 * pixel)  # unsigned, or Numba tests each index for being negative
        first[at], first[at + np.uint64(1)], first[at + np.uint64(2)] = red, green, blue
    for row in range(top + 1, bottom):
        _copy(first, lines[row, 3 * left : 3 * right])


@intrinsic  # type: ignore[untyped-decorator]
def _copy(_: Any, source: Any, target: Any) -> Any:
    """Between lines of one length. For so few bytes, `memcpy` is far quicker than a loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        old, new = (context.make_array(source)(context, builder, each) for each in arguments)
        cgutils.raw_memcpy(builder, new.data, old.data, new.nitems, 1)
        return context.get_dummy_value()

    return types.void(source, target), generate


@inlined
def _span(start: float, stop: float, low: float, high: float, side: int) -> tuple[int, int]:
    """The pixels that a stretch covers: at least one, if any of it is in view."""
    start, stop = max(start, low), min(stop, high)
    if start >= stop:
        return 0, 0
    scale = side / (high - low)
    first = min(math.floor((start - low) * scale + 0.5), side - 1)
    return first, max(math.floor((stop - low) * scale + 0.5), first + 1)
