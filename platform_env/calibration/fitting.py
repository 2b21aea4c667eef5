"""From recordings to a tuning, with how near it comes and what the recordings leave open."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.calibration.moves import CHOICES, MOVES, Span
from platform_env.calibration.playback import ON_LANDING, STRETCH_SECONDS, Playback, Values
from platform_env.calibration.recording import Recording
from platform_env.calibration.search import Search
from platform_env.errors import InputError
from platform_env.sim.actions import DIRECTION, HOLDS_DASH
from platform_env.sim.records import Array
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units
from platform_env.tuning.keys import KEYS, Unit

CLOSE = 2.0  # px; a fit this near needs no second search
SEARCHES = 3
TAKE_OFFS = {"jump_speed", "air_jump_speed", "wall_jump_speed"}
FINAL_PULL = 0.02  # nearly free play, in which a speed that is slightly off adds up
TOLERATED_SHARE = 0.1  # of the highest jump, or a dash: a fit that strays further explains nothing
TOLERATED_FALL = 0.02  # of a long fall, over which one frame's difference adds up
ROUNDING_COST = 0.02  # the share by which a rounder number may raise the mean miss
ROUNDING_MISS = 0.02  # px, by which it may raise that too: an engine's margin is as large
ROUNDING_STRAY = 0.3  # px; in free play, rounding may stray this far, or as far as the fit did


class Miss(NamedTuple):
    """How far our player strays from one recording."""

    name: str
    error_px: float  # the most, in any stretch of free play
    frame: int  # the first on which its move is badly wrong
    tolerance_px: float  # a fit that strays further doesn't explain it
    # The share of frames in the air that are within the tolerance, if ours is put back on the path
    # at each landing. A player too makes up for a drift once it has landed.
    followed: float

    @property
    def is_explained(self) -> bool:
        return self.error_px <= self.tolerance_px


class Fit(NamedTuple):
    tuning: Tuning
    misses: list[Miss]
    not_shown: dict[str, str]  # for keys that nothing tested, what a recording would need
    at_least: list[str]  # keys whose value could as well be higher
    delays: dict[str, int]  # frames by which the game answers run, jump or dash late

    @property
    def error_px(self) -> float:
        return max(miss.error_px for miss in self.misses)

    def with_keys(self, keys: Mapping[str, Any]) -> "Fit":
        """With keys that the user knows, in the tuning's units."""
        not_shown = {name: needed for name, needed in self.not_shown.items() if name not in keys}
        at_least = [name for name in self.at_least if name not in keys]
        tuning = Tuning(self.tuning, **keys)
        return self._replace(tuning=tuning, not_shown=not_shown, at_least=at_least)

    def to_dict(self) -> dict[str, Any]:
        return {
            "tuning": dict(self.tuning),
            "error_px": self.error_px,
            "not_shown": list(self.not_shown),
        }

    def check(self) -> None:
        """Refuses a tuning that doesn't explain the first recording."""
        if not (miss := self.misses[0]).is_explained:
            raise InputError(
                f"no tuning explains this play. The nearest parts from it at frame {miss.frame}, "
                f"and strays {miss.error_px:.1f} px, where {miss.tolerance_px:.1f} would pass. "
                "Look there for a ledge, a slope, a skipped frame, or a move that tunings lack."
            )

    def notes(self) -> Iterator[str]:
        yield (
            f"It follows the game within {self.error_px:.2f} px over every "
            f"{STRETCH_SECONDS:g} s of the recorded play."
        )
        for button, frames in self.delays.items():
            yield f"The game answers {button} {frames} frame{'s' * (frames > 1)} late."
        for name in self.at_least:
            yield f"{name} is at least {self.tuning[name]}: the play never tested more."
        for name, needed in self.not_shown.items():
            yield f"Not shown: {needed}, so {name} is left out."


def fit(recordings: Sequence[Recording], fps: int = 60) -> Fit:
    """The tuning with the fewest keys that explains the paths."""
    playbacks = [Playback(recording, fps) for recording in recordings]
    start, height = _first_guess(recordings)
    found: list[Values] = []
    for seed in range(SEARCHES):
        search = Search(playbacks, seed)
        # The first is the plainest, and a move that it lacks would pull the basic numbers astray.
        plain = Search(playbacks[:1], seed).select(start).values
        whole = search.select(search.extended(plain)).values if playbacks[1:] else plain
        selected = search.best_of([whole], FINAL_PULL)
        found.append(search.pruned(search.refined(selected, FINAL_PULL), FINAL_PULL).values)
        is_same_again = seed and found[-1].keys() == found[-2].keys()
        if is_same_again or abs(search.misses(found[-1:], 0.0)).max() < CLOSE:
            break
    values = search.least_counts(search.best_of(found, FINAL_PULL).values)
    spellings = [
        _rounded(search, equal, Units(unit, fps, None))
        for equal in _equals(search, values)
        for unit in ("frame", "second")
    ]
    values, written = min(spellings, key=lambda spelling: _digits(spelling[1]))
    return Fit(
        Tuning(written),
        [_miss(each, values, height) for each in playbacks],
        dict(_not_shown(search, values)),
        list(_at_least(search, values)),
        {name.removesuffix("_delay"): int(n) for name, n in values.items() if "_delay" in name},
    )


def _first_guess(recordings: Sequence[Recording]) -> tuple[Values, float]:
    """A plain run and jump, and the height of the highest jump."""
    runs = np.concatenate([abs(r.steps[DIRECTION[r.actions[1:]] != 0, 0]) for r in recordings])
    rises = [rise for recording in recordings for rise in _rises(recording)]
    if not rises:
        raise InputError("the player never jumps from the floor. Record some jumps, high and low.")
    if not runs.any():
        raise InputError("the player never runs with left or right held. Record some running.")
    speed = float(np.median([rise[:2].mean() for rise in rises]))
    height = float(np.quantile([rise.sum() for rise in rises], 0.75))
    run_speed = float(np.quantile(runs[runs > 0], 0.75))
    guess = {"gravity": speed**2 / (2 * height), "jump_speed": speed, "run_speed": run_speed}
    for name, value in guess.items():
        if not KEYS[name].low <= value <= KEYS[name].high or height < 2 * CLOSE:
            raise InputError(
                f"jumps rise about {height:.3g} px, and the run is {run_speed:.3g} px a frame, "
                "which can't be pixels. Give the pixels in one of the game's units as --scale."
            )
    return guess, height


def _rises(recording: Recording) -> Iterator[Array]:
    """For each jump from the floor, the px risen on each frame up to its peak."""
    up = -recording.steps[:, 1]
    for frame in np.flatnonzero(recording.on_floor[:-1] & ~recording.on_floor[1:] & (up > 0)):
        yield up[frame : frame + np.append(up[frame:] <= 0, True).argmax()]


def _equals(search: Search, values: Values) -> Iterator[Values]:
    """A jump whose first frame has no gravity moves as a faster one does that has it."""
    yield values
    other = dict(values)
    sign = -1 if other.pop("gravity_on_takeoff", 1) else 1
    other |= {name: values[name] + sign * values["gravity"] for name in values.keys() & TAKE_OFFS}
    other |= {"gravity_on_takeoff": 0} if sign < 0 else {}
    if _is_same(search, values, other):
        yield other


def _digits(written: dict[str, Any]) -> int:
    """A game's own numbers are likely to be the roundest. A key costs as much as two digits."""
    numbers = (value for value in written.values() if isinstance(value, float))
    return 2 * len(written) + sum(len(f"{n:g}".replace(".", "").strip("0")) for n in numbers)


def _rounded(search: Search, values: Values, units: Units) -> tuple[Values, dict[str, Any]]:
    """With as few digits in those units as fit as well: per frame, and as a file gives them."""
    limit = abs(search.misses([values], FINAL_PULL)).mean() * (1 + ROUNDING_COST) + ROUNDING_MISS
    farthest = max(abs(search.misses([values], 0.0)).max(), ROUNDING_STRAY)
    written: dict[str, Any] = {"time_unit": units.time_unit, "fps": units.fps}
    for name in filter(values.__contains__, KEYS):
        if name in CHOICES:
            written[name] = bool(values[name]) if KEYS[name].unit is Unit.FLAG else values[name]
            continue
        scale = units.per_frame_divisor(name)
        for digits in range(1, 7):
            written[name] = float(f"{values[name] * scale:.{digits}g}")
            rounder = {**values, name: written[name] / scale}
            is_near = abs(search.misses([rounder], FINAL_PULL)).mean() <= limit
            if is_near and abs(search.misses([rounder], 0.0)).max() <= farthest:
                break
        values = rounder
    return values, written


def _miss(playback: Playback, values: Values, jump_height: float) -> Miss:
    free, steps = (np.hypot(*playback.misses([values], pull)[0].T) for pull in (0.0, 1.0))
    parting = int(np.argmax(steps >= steps.max() / 2)) + playback.recording.first_frame
    fall = float(playback.recording.lifts.max())
    dash = values.get("dash_speed", 0) * values.get("dash_frames", 0)
    size = max(jump_height, dash * HOLDS_DASH[playback.recording.actions].any())
    tolerance = max(CLOSE, TOLERATED_SHARE * size, TOLERATED_FALL * fall)
    flights = np.hypot(*playback.misses([values], ON_LANDING)[0][~playback.recording.on_floor].T)
    followed = 1 - float((flights > tolerance).sum() / max(len(flights), 1))
    return Miss(playback.recording.name, round(float(free.max()), 3), parting, tolerance, followed)


def _at_least(search: Search, values: Values) -> Iterator[str]:
    """The counts and durations that could as well be one higher."""
    for name, value in values.items():
        may_rise = name in KEYS and value + 1 in CHOICES.get(name, ())
        if may_rise and _is_same(search, values, {**values, name: value + 1}):
            yield name


def _not_shown(search: Search, values: Values) -> Iterator[tuple[str, str]]:
    """The moves that, with middling numbers, would have changed nothing."""
    for move in MOVES:
        is_known = values.keys() & move.keys.keys()
        if move.shown_by and not is_known and (not move.needs or move.needs in values):
            typical = {
                name: span.at(0.5, values) if isinstance(span, Span) else span[len(span) // 6]
                for name, span in move.keys.items()
            }
            if _is_same(search, values, {**values, **typical}):
                yield next(iter(move.keys)), move.shown_by


def _is_same(search: Search, values: Values, other: Values) -> bool:
    before, after = search.misses([values, other], 0.0)
    return bool(np.allclose(before, after, atol=1e-6))
