"""A tuning in the making, and what the trials showed that its keys can't say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from platform_env.errors import InputError
from platform_env.tuning import Tuning

PRESET = "godot"
CLOSE_PIXELS = 2.0


@dataclass
class Findings:
    """Speeds are in px a second, as the preset has them."""

    keys: dict[str, Any] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)  # for a key that is needed, why it isn't
    further: list[str] = field(default_factory=list)  # sentences on moves that we leave out
    misfits: dict[str, float] = field(default_factory=dict)  # px by which our move differs
    guessed: list[str] = field(default_factory=list)  # sentences on what may change the plain moves
    # For a sentence on what our keys only come near, the keys of a player who is surely no abler.
    weaker: dict[str, dict[str, float]] = field(default_factory=dict)

    def put(self, **keys: float) -> None:
        """Those out of range are left out, with the move that they are for."""
        tidy = {key: _tidy(value) for key, value in keys.items()}
        try:
            Tuning(PRESET, **self.keys | tidy)
        except InputError:
            listed = ", ".join(f"{key} = {value:g}" for key, value in tidy.items())
            self.guessed.append(f"The script gives {listed}, which a tuning can't hold.")
        else:
            self.keys |= tidy

    def add(self, other: "Findings") -> None:
        """What was found of the same player, once it had a further move."""
        self.keys |= other.keys
        self.misfits |= other.misfits
        self.weaker |= other.weaker
        self.unknown = {key: why for key, why in self.unknown.items() if key not in other.keys}
        self.further = list(dict.fromkeys([*self.further, *other.further]))
        self.guessed = list(dict.fromkeys([*self.guessed, *other.guessed]))

    def compare(self, move: str, error: float) -> None:
        if error > CLOSE_PIXELS:
            self.misfits[move] = max(error, self.misfits.get(move, 0.0))


def _tidy(value: float) -> float:
    if isinstance(value, bool):
        return value
    value = float(f"{value:.6g}")
    return int(value) if value.is_integer() else value


def distance(ours: Sequence[float], theirs: Sequence[float], fps: float) -> float:
    """The most px by which two series of speeds part, beyond what one frame covers."""
    gaps = accumulate(a - b for a, b in zip(ours, theirs, strict=False))
    fastest = accumulate(map(abs, theirs), max)
    return max((abs(gap) - top for gap, top in zip(gaps, fastest, strict=False)), default=0) / fps
