"""The run's speed and rates, from a script's numbers and the way that it uses them."""

import math
import re

from platform_env.levels.formats.godot.parsing.scripts import Program
from platform_env.levels.formats.godot.tuning.guess import (
    Guess,
    Number,
)
from platform_env.tuning import keys


def guess_running(guess: Guess) -> None:
    guess.put("run_speed", guess.find("run_speed") or _written_run(guess.program))
    acceleration, deceleration = guess.find("acceleration"), guess.find("deceleration")
    _put_rate(guess, "acceleration", acceleration)
    # One move_toward or lerp, aimed at the input's speed, slows the player as it speeds it up.
    _put_rate(guess, "deceleration", deceleration or (None if _stops_dead(guess) else acceleration))
    _put_rate(guess, "air_acceleration", guess.find("air_acceleration"))


def _written_run(program: Program) -> Number | None:
    for statement in program.statements:
        found = re.search(r"\bvelocity\.[xX] ?= ?(\w+) ?\* ?(.+)", statement.text)
        if found and (speed := program.fold(found[2])) and "dir" in found[1].lower():
            return Number(speed, f"{found[0]} in the script", found[2])
    return None


def _stops_dead(guess: Guess) -> bool:
    stop = re.compile(r"move_toward\( ?velocity\.x, ?0(?:\.0)?, ?([\w.]+) ?\)")
    rates = (stop.search(statement.text) for statement in guess.program.statements)
    top = guess.keys.get("run_speed", math.inf)
    return any((guess.program.fold(rate[1]) or 0) >= top for rate in rates if rate)


def _put_rate(guess: Guess, key: str, rate: Number | None) -> None:
    """How a number is used says whether it is a share, or a change a tick or a second."""
    if rate is None:
        return
    uses = guess.program.uses(rate.expression)
    blends = [use for use in uses if "lerp" in use.lower()]
    if blends or (not uses and abs(rate.value) <= 1):
        share = rate.value / (guess.fps if any("delta" in use for use in blends) else 1)
        if f"{key}_share" in keys.KEYS:
            guess.put(f"{key}_share", rate, min(share, 1.0))
    elif guess.is_per_tick(rate):
        guess.put(key, rate, rate.value * guess.fps)
    elif abs(rate.value) >= guess.keys.get("run_speed", 0) / 2:  # less is in some other unit
        guess.put(key, rate)
