"""The number keys of `play`, which turn gravity, the jump and the run down and up."""

import math

from platform_env.tuning import Tuning

# Each key's dial, and which way it turns.
DIAL_KEYS = {"1": (0, -1), "2": (0, 1), "3": (1, -1), "4": (1, 1), "5": (2, -1), "6": (2, 1)}
_NOTCH = 0.05  # of the starting value, at most


def dial_readings(tuning: Tuning) -> str:
    return "    ".join(f"{name} {tuning[name]:g}" for name in _dials(tuning))


def turned(tuning: Tuning, key: str, start: Tuning) -> Tuning:
    """One notch on. Notches are sized by `start`, so that turning back undoes a turn."""
    dial, way = DIAL_KEYS[key]
    name = _dials(tuning)[dial]
    if name == "apex_frames":  # more gravity is an earlier apex
        return Tuning(tuning, apex_frames=tuning[name] - way)
    notch = _round_number_below(_NOTCH * start[name]) if start[name] else 1
    value = max(round(tuning[name] + way * notch, 9), 0)  # a tuning would ignore the sign
    return Tuning(tuning, **{name: value})


def _dials(tuning: Tuning) -> tuple[str, str, str]:
    if "gravity" in tuning:
        return "gravity", "jump_speed", "run_speed"
    return "apex_frames", "jump_height", "run_speed"


def _round_number_below(limit: float) -> float:
    power = math.pow(10, math.floor(math.log10(limit)))
    return next((digit * power for digit in (5, 2) if digit * power <= limit), power)
