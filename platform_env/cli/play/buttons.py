"""From keys to actions."""

from collections.abc import Collection, Sequence

from platform_env.sim.actions import (
    ACTION_COUNT,
    DOWN,
    HOLDS_DASH,
    UP,
    VERTICAL,
    action_of,
)
from platform_env.sim.records import Array

LEFT_KEYS, RIGHT_KEYS = {"left", "a"}, {"right", "d"}
UP_KEYS, DOWN_KEYS = {"up", "w"}, {"down", "s"}
JUMP_KEYS, DASH_KEYS = {"space", "z"}, {"x", "left shift", "right shift"}


class Buttons:
    """A press counts even if it is over before the next frame."""

    def __init__(self, useful: Array | Sequence[int] = range(ACTION_COUNT)) -> None:
        """`useful` holds the game's actions. Up jumps in a game that has no other use for it."""
        self._has_up, self._has_down = (way in VERTICAL[useful] for way in (UP, DOWN))
        self._has_dash = bool(HOLDS_DASH[useful].any())
        self._useful = set(useful)
        self._jump_keys = JUMP_KEYS if self._has_up else JUMP_KEYS | UP_KEYS
        self._unplayed: set[str] = set()
        self._were_down: set[str] = set()  # all the keys of jump, and of dash, if it was down

    def help(self) -> str:
        parts = {
            "Arrows or A, D: run": not self._has_up,
            "Arrows or W, A, S, D: move": self._has_up,
            "Space, Up or W: jump": not self._has_up,
            "Space or Z: jump": self._has_up,
            "Down or S: drop": self._has_down and not self._has_up,
            "X or Shift: dash": self._has_dash,
        }
        return "    ".join(part for part, applies in parts.items() if applies)

    def press(self, keys: Sequence[str]) -> None:
        self._unplayed.update(keys)

    def action(self, held: Collection[str]) -> int:
        down = self._unplayed.union(held)
        # A new press of a button that is still down needs one frame up, to count as new.
        self._unplayed &= self._were_down
        jump, dash = (
            bool(down & keys) and not self._unplayed & keys for keys in (self._jump_keys, DASH_KEYS)
        )
        self._were_down = set().union(*[self._jump_keys] * jump, *[DASH_KEYS] * dash)
        direction = bool(down & RIGHT_KEYS) - bool(down & LEFT_KEYS)
        vertical = bool(down & DOWN_KEYS) - bool(down & UP_KEYS - self._jump_keys)
        dash &= self._has_dash
        action = action_of(direction, jump=jump, vertical=vertical, dash=dash)
        return action if action in self._useful else action_of(direction, jump=jump, dash=dash)
