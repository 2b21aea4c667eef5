"""Pickups: the goals that they open, and the moves that they give."""

import math

from platform_env.levels.model import MOVES, Move
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Box, Layout, Player, World
from platform_env.sim.world.geometry import has_removed, remove

JUMP, AIR_JUMP, DASH, WALL_JUMP = map(MOVES.index, ("jump", "air_jump", "dash", "wall_jump"))
MOVE_COUNT = len(MOVES)
ANY_NUMBER = 255  # of uses


@outlined
def take(player: Player, world: World, level: Layout, box: Box) -> None:
    remove(player, box.number)
    pickup = world.pickups[level.pickup_first + box.number - level.enemies]
    if pickup.gives >= 0:
        had = uses_left(player, pickup.gives)
        is_counted = pickup.uses > 0 and had != ANY_NUMBER
        uses = min(had + pickup.uses, ANY_NUMBER - 1) if is_counted else ANY_NUMBER
        player.move_uses += (uses - had) << 8 * pickup.gives
    if pickup.name >= 0 and _has_all(player, world, level, pickup.name):
        player.collected |= 1 << pickup.name


@inlined
def _has_all(player: Player, world: World, level: Layout, name: int) -> bool:
    for index in range(level.pickups):
        is_named = world.pickups[level.pickup_first + index].name == name
        if is_named and not has_removed(player, level.enemies + index):
            return False
    return True


@inlined
def uses_left(player: Player, move: int) -> int:
    return (int(player.move_uses) >> 8 * move) & ANY_NUMBER


def uses_by_move(move_uses: int) -> dict[Move, float]:
    """`uses_left` of each move, for Python. Any number is inf."""
    counts = zip(MOVES, move_uses.to_bytes(MOVE_COUNT, "little"), strict=True)
    return {move: math.inf if count == ANY_NUMBER else count for move, count in counts}


@inlined
def still_locked(player: Player, level: Layout) -> int:
    """As bits: those that a pickup of the level gives, and of which no use is left."""
    locked = 0
    for move in range(MOVE_COUNT if level.locked_moves else 0):
        locked |= int(uses_left(player, move) == 0) << move
    return locked & level.locked_moves


@inlined
def is_free(move: int, locked: int) -> bool:
    return (locked >> move) & 1 == 0


@inlined
def use(player: Player, move: int) -> None:
    if 0 < uses_left(player, move) < ANY_NUMBER:
        player.move_uses -= 1 << 8 * move


@inlined
def usable(player: Player, level: Layout, move: int, count: int) -> int:
    """How many of `count` air jumps or dashes the level lets the player make."""
    return count if is_free(move, level.locked_moves) else min(count, uses_left(player, move))
