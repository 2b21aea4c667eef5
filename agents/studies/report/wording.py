"""Numbers and cells in words, for the terminal and the report."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.measurement import Jump, Measurement
from platform_env.solver.solution import jump_name


class State(NamedTuple):
    """Why a cell has no rate to show."""

    word: str  # in place of the rate
    sign: str  # in place of the word, in a small cell
    adjective: str  # after "it is"
    meaning: str


STATES = {
    "impossible": State("impossible", "×", "impossible", "it is proved that there is no route"),
    "no_route": State(
        "no route", "N", "likely unbeatable", "none is found, but a pixel-perfect one may exist"
    ),
    "invalid": State("invalid", "!", "invalid", "the values make no tuning that can be played"),
    "agent_failure": State(
        "agent failed", "A", "beyond the agent", "a route exists, but the agent can't play it"
    ),
    "finer_frame_skip": State(
        "finer skip",
        "F",
        "beatable only at a finer frame skip",
        "beatable only by deciding more often than the frame skip allows",
    ),
    "no_plan": State(
        "no plan",
        "P",
        "beatable but unrated",
        "a route exists, but the budget ended before the expert had a plan",
    ),
    "unknown": State(
        "unknown", "?", "unknown", "the budget ended before a route was found or ruled out"
    ),
    "left_out": State(
        "left out",
        "L",
        "unknown (something is left out)",
        "no route is found, but the player reaches something that is not simulated",
    ),
}
HARSH_BELOW, TRIVIAL_FROM = 0.5, 0.95
GRADES = [
    {"word": word, "from": low, "to": high, "meaning": meaning}
    for word, low, high, meaning in (
        ("harsh", 0, HARSH_BELOW, f"under {HARSH_BELOW:.0%} of attempts win"),
        ("fair", HARSH_BELOW, TRIVIAL_FROM, f"{HARSH_BELOW:.0%} to {TRIVIAL_FROM - 0.01:.0%}"),
        ("trivial", TRIVIAL_FROM, 1, f"{TRIVIAL_FROM:.0%} or more"),
    )
]


def grade(cell: Measurement) -> str:
    """How a cell plays, to follow "it is"."""
    if cell.state != "measured" or cell.mark or cell.success_rate is None:
        return STATES[cell.mark or cell.state].adjective
    rate = whole_percent(cell.success_rate) / 100  # as the reader sees it
    return "harsh" if rate < HARSH_BELOW else "fair" if rate < TRIVIAL_FROM else "trivial"


def value(given: Any) -> str:
    if isinstance(given, bool | str):
        return str(given).lower()
    return "off" if math.isinf(given) else f"{given:.6g}"


def setting(values: Values) -> str:
    return ", ".join(f"{key} {value(each)}" for key, each in values.items())


def listed(parts: Sequence[str], last: str = "and") -> str:
    *others, final = parts
    return f"{', '.join(others)}{',' * (len(others) > 1)} {last} {final}" if others else final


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


def result(cell: Measurement) -> str:
    """A cell's rate, or why it has none. A star marks a rate that only luck can win."""
    if cell.state == "measured" and cell.success_rate is not None:
        return percent(cell.success_rate) + "*" * bool(cell.mark)
    return STATES[cell.state].word


def rate_and_interval(cell: Measurement) -> str:
    if cell.state != "measured" or cell.interval is None:
        return result(cell)
    return "{} ({} to {})".format(result(cell), *map(percent, cell.interval))


def jump(own: Jump) -> str:
    """The page makes a link of this, wherever it stands."""
    return jump_name(own.kind, own.place)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tightest(cell: Measurement) -> Jump | None:
    is_counted = cell.tightest_window is not None
    return min(cell.jumps, key=lambda jump: jump.window_frames or 0) if is_counted else None


def window(jump: Jump | None, cell: Measurement | None = None) -> str:
    """With a plus if counting stopped there. A cell adds the time, since frame rates differ."""
    if jump is None or jump.window_frames is None:
        return "–"
    count, plus = jump.window_frames, "+" * jump.capped
    time = f" ({1000 * count / float(cell.tuning['fps']):.0f}{plus} ms)" if cell else ""
    return f"{count}{plus} frame{'s' * (count != 1)}{time}"


def or_dash(number: float | None, form: str = "{}") -> str:
    return "–" if number is None else form.format(number)
