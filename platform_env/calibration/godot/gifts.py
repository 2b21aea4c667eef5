"""Pickups that give the player a move."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from platform_env.calibration.godot.controls import FASTER, MOVED, Controls, is_same, sample
from platform_env.calibration.godot.player import Player, measure_player
from platform_env.calibration.godot.room import Room
from platform_env.errors import InputError
from platform_env.levels.formats.measured import BASIC_KEYS
from platform_env.levels.model import Move
from platform_env.sim.records import Array
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units

KEYS: dict[Move, str] = {
    "air_jump": "air_jumps",
    "dash": "dash_speed",
    "wall_jump": "wall_jump_speed",
}
NO_JUMP = {"jump_speed": 0, "air_jumps": "off", "air_jump_speed": "off"}
ANY_NUMBER = 100  # of dashes in one flight, where pickups are the limit
USES_COUNTED = 6  # a pickup that gives this many is taken to give any number
UNCLEAR = "changes how the player moves"


class Gift(NamedTuple):
    gives: Move | None = None
    uses: int = 0
    doubt: str = ""


class _Effect(NamedTuple):
    """What a spare action does once a pickup is taken, if that is a jump or a dash."""

    move: Move | None = None
    action: str = ""
    uses: int = 0


class Gifts:
    """For one player, in any level. Pickups are known by their kinds."""

    def __init__(self, controls: Controls, usual: Array) -> None:
        """`usual` is the player's `sample`."""
        self.controls, self.usual = controls, usual
        self._effects: dict[str, _Effect | None] = {}  # None if it doesn't change the player
        self._jumping: tuple[Room, str] | None = None  # where a pickup gives the jump, and by what
        self._plain: dict[bool, Player] = {}  # by whether pickups supply a dash
        self._players: dict[frozenset[str], tuple[Player, dict[str, Gift]]] = {}

    def player(self, room: Room, pickups: Mapping[str, int]) -> tuple[Player, dict[str, Gift]]:
        """With every move that it can get in the level, and what each pickup gives it."""
        for kind in [kind for kind in pickups if kind not in self._effects]:
            self._effects[kind] = self._effect(room, pickups[kind])
        effects = {kind: effect for kind in pickups if (effect := self._effects[kind])}
        if (key := frozenset(effects)) not in self._players:
            self._players[key] = self._measured(room, pickups, effects)
        return self._players[key]

    def _effect(self, room: Room, pickup: int) -> _Effect | None:
        taken = room._replace(first=(pickup,))
        if is_same(sample(taken, self.controls), self.usual):
            return _Effect() if _restores(room, self.controls, pickup) else None
        for action in self.controls.spare:
            moves = _moves(taken, self.controls, action)
            if moves[0] and not any(_moves(room, self.controls, action)):
                return _Effect(moves[0], action, moves.count(moves[0]) % USES_COUNTED)
        return _Effect()

    def _measured(
        self, room: Room, pickups: Mapping[str, int], effects: Mapping[str, _Effect]
    ) -> tuple[Player, dict[str, Gift]]:
        gifts, controls = dict.fromkeys(effects, Gift(doubt=UNCLEAR)), self.controls
        givers: dict[Move | None, int] = {}
        jumping, dashing = room, None
        for kind, (move, action, uses) in effects.items():
            supplied = room._replace(refill=(pickups[kind], action))
            if move == "jump" and "jump" not in self.controls.actions:
                jumping = supplied if uses else room._replace(first=(pickups[kind],))
                self._jumping = jumping, action
            elif move == "dash" and uses:
                dashing, controls = supplied, controls.with_button("dash", action)
            else:
                continue
            gifts[kind], givers[move] = Gift(move, uses), pickups[kind]
        if "jump" not in controls.actions:
            if not self._jumping:
                raise room.failure("in an empty room, no action makes the player jump")
            jumping, controls = self._jumping[0], controls.with_button("jump", self._jumping[1])
        if (key := bool(dashing)) not in self._plain:
            self._plain[key] = measure_player(jumping, controls, dashing)
        player = self._plain[key]
        if dashing and "dash_speed" in player.fitted.tuning:
            player = player._replace(fitted=player.fitted.with_keys({"dashes": ANY_NUMBER}))
        elif givers.pop("dash", None) is not None:
            gifts |= {k: Gift(doubt=UNCLEAR) for k, gift in gifts.items() if gift.gives == "dash"}
        if "jump" not in self.controls.actions and "jump" not in givers:
            return player._replace(fitted=player.fitted.with_keys(NO_JUMP)), gifts
        if controls.has_one_button and givers.keys() >= {"jump", "dash"}:
            return _in_order(room, player, givers["jump"], givers["dash"]), gifts
        for kind in [kind for kind, gift in gifts.items() if gift.doubt and not jumping.refill]:
            taken = jumping._replace(first=(*jumping.first, pickups[kind]))
            with suppress(InputError):  # it stays unclear
                gifted = measure_player(taken, controls, dashing)
                if gained := _gained(player, gifted):
                    gifts[kind], jumping, player = Gift(gained), taken, gifted
        return player, gifts


def _moves(room: Room, controls: Controls, action: str) -> Sequence[Move | None]:
    """What each of several presses does, in a run to and fro."""
    fps, held = room.engine.fps, list[list[str]]()
    for number in range(USES_COUNTED):
        run = [controls.run_buttons[number % 2]]
        held += [run] * fps + [[*run, action]] * 5 + [run] * (fps - 5)
    if len(path := room.play(held)) < len(held):
        return [None]
    moves: list[Move | None] = []
    for x, y in (part.T for part in np.split(path, USES_COUNTED)):
        speeds = abs(np.diff(x))
        is_dash = speeds[fps - 1 : fps + 5].max() > FASTER * speeds[-1] + 0.1
        moves.append("jump" if y.min() < -MOVED else "dash" if is_dash else None)
    return moves


def _restores(room: Room, controls: Controls, pickup: int) -> bool:
    """Whether it gives back a move that was used up in the air."""
    if "jump" not in controls.actions:
        return False
    jump, unit = controls.actions["jump"], room.engine.fps // 4
    held: list[list[str]] = [[]]
    for names in ([jump], controls.spare) * 3:
        held += [[controls.actions["right"]]] * unit + [list(names)] * 2
    lifts = {1: 100 * room.level.body[3]}
    usual, other = (r.play(held, lifts) for r in (room, room._replace(refill=(pickup, jump))))
    return len(usual) == len(other) and not is_same(usual, other)


def _in_order(room: Room, player: Player, jump: int, dash: int) -> Player:
    """One button makes both moves, so something decides which comes first."""
    action = player.controls.actions["jump"]
    orders = (room._replace(first=first) for first in ((jump, dash), (dash, jump)))
    if [_moves(each, player.controls, action)[0] for each in orders] == ["jump", "dash"]:
        return player._replace(fitted=player.fitted.with_keys({"moves_in_order": True}))
    return player._replace(unexplained=[*player.unexplained, "the order in which moves are used"])


def _gained(before: Player, after: Player) -> Move | None:
    """The one move by which they differ, if that is all."""
    old, new = before.fitted.tuning, after.fitted.tuning
    moves = [move for move, key in KEYS.items() if key in new and key not in old]
    is_alike = all(
        np.isclose(_per_frame(old, key), _per_frame(new, key), rtol=0.08) for key in BASIC_KEYS
    )
    is_whole = set(after.unexplained) <= set(before.unexplained) and not after.is_rough
    return moves[0] if len(moves) == 1 and is_alike and is_whole else None


def _per_frame(tuning: Tuning, key: str) -> float:
    return float(tuning[key] / Units.of(tuning).per_frame_divisor(key))
