"""Pickups: the goals that they open, and the moves that they give."""

import math

from platform_env.levels.model import MOVES, Move
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Box, Layout, Physics, Player, World
from platform_env.sim.world.geometry import has_removed, remove

JUMP, AIR_JUMP, DASH, WALL_JUMP = map(MOVES.index, ("jump", "air_jump", "dash", "wall_jump"))
MOVE_COUNT = len(MOVES)
ANY_NUMBER = 255  # of uses
QUEUE_LENGTH = 10  # the octal digits of Player.move_queue


@outlined
def take(player: Player, physics: Physics, world: World, level: Layout, box: Box) -> None:
    remove(player, box.number)
    pickup = world.pickups[level.pickup_first + box.number - level.enemies]
    if pickup.gives >= 0:
        had = uses_left(player, pickup.gives)
        is_counted = pickup.uses > 0 and had != ANY_NUMBER
        uses = min(had + pickup.uses, ANY_NUMBER - 1) if is_counted else ANY_NUMBER
        if is_counted and physics.moves_in_order:
            uses = had + _enqueue(player, pickup.gives, pickup.uses)
        player.move_uses += (uses - had) << 8 * pickup.gives
    if pickup.name >= 0 and _has_all(player, world, level, pickup.name):
        player.collected |= 1 << pickup.name


@inlined
def _enqueue(player: Player, move: int, uses: int) -> int:
    """Returns how many there was room for."""
    added = 0
    for digit in range(QUEUE_LENGTH):
        if added < uses and player.move_queue >> 3 * digit == 0:
            player.move_queue |= (move + 1) << 3 * digit
            added += 1
    return added


@inlined
def _next_in_queue(player: Player) -> int:
    """A move, or -1."""
    return (int(player.move_queue) & 7) - 1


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
    """As bits: those that a pickup of the level gives, and of which no use is ready."""
    if not level.locked_moves:
        return 0
    locked = 0
    for move in range(MOVE_COUNT):
        locked |= int(usable(player, level, move, 1) == 0) << move
    return locked


@inlined
def is_free(move: int, locked: int) -> bool:
    return (locked >> move) & 1 == 0


@inlined
def use(player: Player, move: int) -> None:
    if 0 < uses_left(player, move) < ANY_NUMBER:
        player.move_uses -= 1 << 8 * move
    if move == _next_in_queue(player):
        player.move_queue >>= 3


@inlined
def usable(player: Player, level: Layout, move: int, count: int) -> int:
    """How many of `count` such moves the level lets the player make.

    An air jump that no pickup gives is one of the jumps that pickups give.
    """
    given = JUMP if move == AIR_JUMP and is_free(AIR_JUMP, level.locked_moves) else move
    if is_free(given, level.locked_moves):
        return count
    uses = uses_left(player, given)
    waits = player.move_queue != 0 and uses != ANY_NUMBER and given != _next_in_queue(player)
    return 0 if waits else min(count, uses)
