"""Numbers and cells in words, for the terminal and the report."""

import math
from typing import Any

from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.cells import Cell

STATES = {
    "impossible": "impossible",
    "invalid": "invalid",
    "agent_failure": "agent failed",
    "finer_frame_skip": "finer skip",
    "unknown": "unknown",
}


def value(given: Any) -> str:
    if isinstance(given, bool | str):
        return str(given).lower()
    return "off" if math.isinf(given) else f"{given:.6g}"


def setting(values: Values) -> str:
    return ", ".join(f"{key} {value(each)}" for key, each in values.items())


def whole_percent(rate: float) -> int:
    """Halves go up, as on the page."""
    return round(100 * rate + 1e-6)


def percent(rate: float) -> str:
    """Nothing is rounded to all or nothing."""
    whole = whole_percent(rate)
    if not 0 < rate < 1 or whole % 100:
        return f"{whole}%"
    return f"{min(max(round(1000 * rate + 1e-6), 1), 999) / 10}%"


def points(difference: float) -> str:
    return f"{100 * difference + 0.0:+.1f}"


def result(cell: Cell) -> str:
    """A cell's rate, or why it has none. A star marks a rate that only luck can win."""
    if cell.state == "measured" and cell.success_rate is not None:
        return percent(cell.success_rate) + "*" * bool(cell.mark)
    return STATES[cell.state]


def rate_and_interval(cell: Cell) -> str:
    if cell.state != "measured" or cell.interval is None:
        return result(cell)
    return "{} ({} to {})".format(result(cell), *map(percent, cell.interval))


def place(x: float, y: float) -> str:
    return f"({x:.0f}, {y:.0f})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def window(frames: int | None, cell: Cell) -> str:
    """With its time, since two tunings may have different frame rates."""
    if frames is None:
        return "–"
    return f"{counted(frames, 'frame')} ({1000 * frames / cell.sights['fps']:.0f} ms)"


def or_dash(number: float | None, form: str = "{}") -> str:
    return "–" if number is None else form.format(number)
