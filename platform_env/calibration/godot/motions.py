"""From a thing's bounds on every frame to a track, and the times at which it is there."""

from typing import Any, NamedTuple

import numpy as np

from platform_env.levels import limits
from platform_env.levels.model import Point, Rect, Track
from platform_env.sim.records import Array

SETTLING_SECONDS = 2.0  # what happens only before this is taken for a start-up
SHORTEST_REPEAT_SECONDS = 3.0  # for which a motion must be seen to repeat
STILL = 0.6  # px
RESIZED = 2.0  # px
TRACK_ERROR = 0.25  # px
STRAY_SHARE = 0.03  # of frames, on which a repeat may differ, as a switch may come a frame late
PROBES = 12  # frames that a period must fit, before it is tried on all
STRAIGHT_SECONDS = 600.0  # for which a thing that never turns is taken to go on
POSES = 12  # of a thing that turns or changes size
LIVE_PIXELS = 1000.0  # what being there or not counts for, beside a place


class Motion(NamedTuple):
    """Offsets count from the thing's place on the first frame."""

    offset: Point = (0.0, 0.0)  # of a thing that keeps still
    track: Track = ()
    period_seconds: float = 0.0
    active: tuple[Point, ...] = ()
    rect: Rect | None = None  # in place of its own shapes


class Motions(NamedTuple):
    parts: list[Motion]  # none if it is not there, and one for each pose if it changes its shape
    repeats: bool = True
    is_rough: bool = False  # the poses cover more than it does


def motions_of(states: Array, fps: int) -> Motions:
    """`states` are as `Survey.states` gives them."""
    start = min(round(SETTLING_SECONDS * fps), len(states) - 1)
    if not states[start:, 4].any():
        return Motions([])
    exists = states[:, :4].any(axis=1)
    bounds = states[np.maximum.accumulate(np.arange(len(states)) * exists), :4]
    centres = bounds[:, :2] + bounds[:, 2:] / 2
    signal = np.column_stack([centres - centres[0], bounds[:, 2:], states[:, 4] * LIVE_PIXELS])
    spans = np.ptp(signal[start:], axis=0)
    is_resized = abs(bounds[start:, 2:] - bounds[0, 2:]).max() > RESIZED
    if spans.max() < STILL:
        rect = _rounded(bounds[-1]) if is_resized else None
        return Motions([Motion(_rounded(signal[-1, :2]), rect=rect)])
    if spans[2:].max() < STILL and (straight := _straight(signal[:, :2], start, fps)):
        return Motions([Motion(track=straight)])
    period = _period(signal[start:], fps)
    length = period or len(states) - 1
    frames = np.append(np.arange(np.ceil(length - 0.01)), length)
    seen = (frames - start) % period + start if period else frames  # the same moment, once settled
    live, seconds = states[seen.round().astype(int), 4] > 0, frames / fps
    if is_resized:
        poses, is_rough = _poses(bounds[seen.round().astype(int)], live, seconds)
        return Motions(poses, bool(period), is_rough)
    offsets = np.column_stack(
        [np.interp(seen, np.arange(len(signal)), signal[:, a]) for a in (0, 1)]
    )
    motion = Motion(offset=_rounded(offsets[0]))
    if spans[:2].max() >= STILL:
        motion = Motion(track=_simplified(seconds, offsets))
    return Motions([motion._replace(**_timing(live, seconds))], bool(period))


def _straight(offsets: Array, start: int, fps: int) -> Track:
    frames = np.arange(start, len(offsets))[:, None]
    velocity = offsets[-1] / frames[-1]
    if abs(offsets[start:] - frames * velocity).max() > STILL:
        return ()
    dx, dy = _rounded(velocity * fps * STRAIGHT_SECONDS)
    return (0.0, 0.0, 0.0), (STRAIGHT_SECONDS, dx, dy)


def _period(signal: Array, fps: int) -> float:
    """The frames after which it repeats, which needn't be a whole number; or 0."""
    tolerance = STILL + 0.6 * np.quantile(abs(np.diff(signal[:, :4], axis=0)), 0.95, axis=0).max()
    overlap = round(SHORTEST_REPEAT_SECONDS * fps)
    longest = min(len(signal) - overlap, 2 * len(signal) // 3)
    lags, probes = np.arange(2, max(longest, 2)), np.linspace(0, overlap - 1, PROBES).astype(int)
    if not len(lags):
        return 0.0
    strays = abs(signal[lags[:, None] + probes] - signal[probes]).max(axis=2) > tolerance
    whole = np.ptp(signal, axis=0) - 2 * tolerance

    def misses(lag: int) -> Array:
        return np.asarray(abs(signal[lag:] - signal[:-lag]).max(axis=1))

    def best_near(lag: int, reach: int) -> int:
        near = range(max(lag - reach, 2), min(lag + reach, longest) + 1)
        return min(near, key=lambda each: misses(each).mean())

    for lag in lags[strays.sum(axis=1) <= 2].tolist():
        covers_all = (np.ptp(signal[: lag + 1], axis=0) >= whole).all()
        if covers_all and (misses(lag) > tolerance).mean() <= STRAY_SHARE:
            lag = best_near(lag, max(lag // 10, 1))
            turns = longest // lag
            return _refined(signal, best_near(turns * lag, min(turns, lag // 2))) / turns
    return 0.0


def _refined(signal: Array, lag: int) -> float:
    """The lag, to a fraction of a frame, at which the places repeat best."""
    later, earlier = signal[lag - 1 :, :2], signal[: len(signal) - lag - 1, :2]
    slopes, misses = (later[2:] - later[:-2]) / 2, later[1:-1] - earlier
    is_smooth = abs(misses) <= abs(slopes)  # and not where it jumps back
    weight = (slopes**2)[is_smooth].sum()
    return lag - (float((misses * slopes)[is_smooth].sum() / weight) if weight else 0.0)


def _simplified(seconds: Array, offsets: Array) -> Track:
    """The fewest points that keep within TRACK_ERROR at every time, by Douglas and Peucker."""
    kept, spans = {0, len(seconds) - 1}, [(0, len(seconds) - 1)]
    while spans:
        first, last = spans.pop()
        shares = (seconds[first:last] - seconds[first]) / (seconds[last] - seconds[first])
        line = offsets[first] + shares[:, None] * (offsets[last] - offsets[first])
        errors = abs(offsets[first:last] - line).max(axis=1)
        if errors.max() > TRACK_ERROR and len(kept) < limits.TRACK_POINTS.most:
            kept.add(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    points = ((round(float(seconds[n]), 5), _rounded(offsets[n])) for n in sorted(kept))
    return tuple((time, dx, dy) for time, (dx, dy) in points)


def _timing(live: Array, seconds: Array) -> dict[str, Any]:
    """The keys for being there on those frames. The last frame is the first of the next round."""
    if live[:-1].all():
        return {}
    edges = np.flatnonzero(np.diff(np.concatenate([[0], live[:-1], [0]])))
    times = seconds.round(5)[edges].reshape(-1, 2)[: limits.ACTIVE_SPANS.most]
    return {
        "period_seconds": round(float(seconds[-1]), 5),
        "active": tuple(map(tuple, times.tolist())),
    }


def _poses(bounds: Array, live: Array, seconds: Array) -> tuple[list[Motion], bool]:
    """Still boxes that take turns, and whether they only cover what it sweeps."""
    rects, numbers = np.unique(bounds.round(), axis=0, return_inverse=True)
    is_rough = len(rects) > POSES
    numbers = np.arange(len(bounds)) * POSES // len(bounds) if is_rough else numbers.ravel()
    poses = []
    for number in np.unique(numbers[:-1][live[:-1]]):
        is_shown = live & (numbers == number)
        low, high = (
            bounds[is_shown, :2].min(axis=0),
            (bounds[:, :2] + bounds[:, 2:])[is_shown].max(axis=0),
        )
        poses.append(
            Motion(rect=_rounded(np.append(low, high - low)), **_timing(is_shown, seconds))
        )
    return poses, is_rough


def _rounded(numbers: Array) -> Any:
    return tuple((numbers.round(3) + 0.0).tolist())
