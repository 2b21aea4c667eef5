"""A tuning in the making: the script's numbers that have a key, and those that are left."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from platform_env.errors import InputError
from platform_env.levels.formats.godot.parsing.scripts import Program
from platform_env.levels.formats.godot.tuning.names import FILLER, NAMES
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.tuning import Tuning

PRESET = "godot"
DEFAULT_GRAVITY, DEFAULT_FPS = 980.0, 60
UNPLACED_SHOWN = 40


class Number(NamedTuple):
    value: float
    source: str  # in words: "SPEED in player.gd"
    expression: str = ""  # the name, or the arithmetic, that it comes from


class Guess:
    """The keys placed so far, and the numbers that are left."""

    def __init__(self, program: Program, sources: dict[str, str]) -> None:
        self.program, self._sources = program, sources
        self._preset = Tuning(PRESET)
        self.keys: dict[str, Any] = {}
        self.placed: dict[str, Number] = {}
        self._refused: list[str] = []
        self._used = set[str]()
        names = dict.fromkeys([*program.fields, *program.overrides])
        self._words = {name: words_of(name) for name in names if program.value(name) is not None}

    @property
    def fps(self) -> float:
        return float(self.keys.get("fps", DEFAULT_FPS))

    def find(self, quantity: str, *, may_be_zero: bool = False) -> Number | None:
        for pattern in NAMES[quantity]:
            fitting = [
                name
                for name, words in self._words.items()
                if re.fullmatch(pattern, FILLER.sub("", words))
                and (quantity == "double_jump") == isinstance(self.program.value(name), bool)
                and (self.program.value(name) or may_be_zero)
            ]
            if fitting:
                return self.number(min(fitting, key=self._rank))
        return None

    def number(self, name: str) -> Number:
        source = self._sources.get(name) or self.program.fields[name].source
        return Number(self.program.value(name) or 0.0, f"{name} in {source}", name)

    def is_setting(self, name: str) -> bool:
        return name in self.program.overrides or self.program.fields[name].is_setting

    def is_per_tick(self, rate: Number) -> bool:
        """Whether the script changes a speed by this much on each tick, with no delta."""
        uses = self.program.uses(rate.expression)
        changes = any(re.search(r"(?i)[-+]=|move_?toward|velocity.* [-+] ", use) for use in uses)
        return changes and not any("delta" in use.lower() for use in uses)

    def put(self, key: str, number: Number | None, value: float | None = None) -> None:
        """Give a key the number, or a `value` that is worked out from it."""
        if number is None:
            return
        value = number.value if value is None else value
        if not isinstance(value, bool):
            value = float(f"{abs(value):.9g}")
            value = int(value) if value.is_integer() else value
        try:
            Tuning(self._preset, **self.keys | {key: value})
        except InputError:
            self._refused.append(f"{number.source} would make {key} {value:g}")
        else:
            self.keys[key], self.placed[key] = value, number
        self.account_for(number)

    def account_for(self, number: Number) -> None:
        self._used |= self.program.names_in(number.expression)

    def notes(self) -> Iterator[str]:
        if self._refused:
            yield f"Out of range, and not used: {'; '.join(self._refused)}."
        left = [self.number(name) for name in self._words if name not in self._used]
        unplaced = [
            f"{number.expression} = {number_text(number.value)}"
            for number in left
            if self.is_setting(number.expression)
            or (number.value and not isinstance(number.value, bool))
        ]
        if unplaced:
            more = len(unplaced) - UNPLACED_SHOWN
            listed = ", ".join(unplaced[:UNPLACED_SHOWN]) + f" and {more:,} more" * (more > 0)
            yield f"The player's numbers that found no place in the tuning: {listed}."
        yield "Speeds are per second. To change one of the tuning's keys, give --set KEY=VALUE."

    def _rank(self, name: str) -> tuple[bool, bool, bool]:
        is_filled = bool(FILLER.search(self._words[name]))
        return name not in self.program.overrides, not self.is_setting(name), is_filled


def number_text(value: float) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"
