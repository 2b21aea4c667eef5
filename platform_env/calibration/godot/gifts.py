"""Pickups that give the player a move."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from platform_env.calibration.godot.controls import MOVED, Controls, basic_controls, is_same, sample
from platform_env.calibration.godot.player import Player, measure_player
from platform_env.calibration.godot.room import Room
from platform_env.errors import InputError
from platform_env.levels.model import Move
from platform_env.sim.records import Array
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units

KEYS: dict[Move, str] = {
    "air_jump": "air_jumps",
    "dash": "dash_speed",
    "wall_jump": "wall_jump_speed",
}
BASIC_KEYS = ("gravity", "jump_speed", "run_speed")
JUMPS_COUNTED = 6  # a pickup that gives this many is taken to give any number
UNCLEAR = "changes how the player moves"


class Gift(NamedTuple):
    gives: Move | None = None
    uses: int = 0
    doubt: str = ""


def player_with_gifts(
    room: Room, controls: Controls, pickups: Sequence[int]
) -> tuple[Player, dict[int, Gift]]:
    """The player with every move that it can get, and what each pickup that changes it gives."""
    gifts = dict.fromkeys(pickups, Gift(doubt=UNCLEAR))
    if "jump" not in controls.actions:
        pickup, controls = _jump_giver(room, pickups)
        jump, taken = controls.actions["jump"], room._replace(first=(pickup,))
        gifts[pickup] = Gift("jump", uses := _uses(taken, jump))
        if uses:
            return _grounded(measure_player(room._replace(refill=(pickup, jump)), controls)), gifts
        room = taken
    player = measure_player(room, controls)
    for pickup in [each for each in pickups if each not in room.first]:
        taken = room._replace(first=(*room.first, pickup))
        with suppress(InputError):  # it stays unclear
            gifted = measure_player(taken, controls)
            if move := _gained(player, gifted):
                gifts[pickup], room, player = Gift(move), taken, gifted
    return player, gifts


def changes_player(room: Room, controls: Controls, pickup: int, usual: Array) -> bool:
    return not is_same(sample(room._replace(first=(pickup,)), controls), usual)


def _jump_giver(room: Room, pickups: Sequence[int]) -> tuple[int, Controls]:
    for pickup in pickups:
        controls = basic_controls(room._replace(first=(pickup,)))
        if "jump" in controls.actions:
            return pickup, controls
    raise room.failure("in an empty room, no action makes the player jump")


def _grounded(player: Player) -> Player:
    """Our air jumps would be free, where the game's spend a use."""
    if "air_jumps" not in player.fitted.tuning:
        return player
    fitted = player.fitted.with_keys({"air_jumps": "off", "air_jump_speed": "off"})
    unexplained = [*player.unexplained, "the use of a pickup's jump in the air"]
    return player._replace(fitted=fitted, unexplained=unexplained)


def _uses(room: Room, jump: str) -> int:
    """How many times the player can jump, or 0 for any number."""
    frames = 2 * room.engine.fps
    path = room.play(([[]] + [[jump]] * 5 + [[]] * (frames - 6)) * JUMPS_COUNTED)
    heights = [-path[first : first + frames, 1].min() for first in range(0, len(path), frames)]
    return int(np.greater(heights, MOVED).sum()) % JUMPS_COUNTED


def _gained(before: Player, after: Player) -> Move | None:
    """The one move by which they differ, if that is all."""
    old, new = before.fitted.tuning, after.fitted.tuning
    moves = [move for move, key in KEYS.items() if key in new and key not in old]
    is_alike = all(
        np.isclose(_per_frame(old, key), _per_frame(new, key), rtol=0.08) for key in BASIC_KEYS
    )
    is_whole = set(after.unexplained) <= set(before.unexplained)
    return moves[0] if len(moves) == 1 and is_alike and is_whole else None


def _per_frame(tuning: Tuning, key: str) -> float:
    return float(tuning[key] / Units.of(tuning).per_frame_divisor(key))
