"""The run's speed, and how quickly the player starts, stops and steers in the air."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from platform_env.levels.formats.godot.tuning.findings import Findings, distance
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Button, Trials

RUN_SECONDS, STEER_SECONDS = 2.0, 0.6
MOST_LAG = 2  # frames by which a script may answer late
INSTANT = 360_000.0  # px a second²: the most that a tuning takes


class Easing(NamedTuple):
    """How a speed nears its target: by px a second², or by a share of the gap in each frame."""

    rate: float = INSTANT
    share: float = 0.0

    def speeds(self, speed: float, target: float, count: int, fps: int) -> list[float]:
        found = []
        for _ in range(count):
            gap = target - speed
            speed += math.copysign(min(self.rate / fps + self.share * abs(gap), abs(gap)), gap)
            found.append(speed)
        return found


class Change(NamedTuple):
    """The speeds with which the script went from one speed towards another."""

    start: float
    target: float
    speeds: Sequence[float]
    fps: int

    def error(self, easing: Easing, slack: float = 1.0) -> float:
        ours = easing.speeds(self.start, self.target, len(self.speeds), self.fps)
        gaps = (abs(a - b) for a, b in zip(ours, self.speeds, strict=True))
        return distance(ours, self.speeds, self.fps) if slack else sum(gaps)

    def nearest(self, *, may_be_share: bool) -> Easing:
        gap, first = abs(self.target - self.start), abs(self.speeds[0] - self.start)
        behind = sum(abs(self.target - speed) for speed in self.speeds) / self.fps  # px
        rates = [INSTANT, first * self.fps, gap * gap / 2 / behind if behind else INSTANT]
        easings = [Easing(min(rate, INSTANT)) for rate in rates]
        easings += [Easing(0.0, first / gap)] if may_be_share and 0 < first < gap else []
        return min(easings, key=lambda easing: round(self.error(easing, slack=0), 3))


def _change(trials: Trials, start: float, target: float | None, speeds: list[float]) -> Change:
    lag = next((i for i in range(MOST_LAG + 1) if not math.isclose(speeds[i], start)), 0)
    return Change(start, _limit(speeds) if target is None else target, speeds[lag:], trials.fps)


def _limit(speeds: list[float]) -> float:
    """A `lerp` never quite gets there, so its limit is extrapolated, by Aitken's method."""
    a, b, c = speeds[-3:]
    return c + (c - b) ** 2 / (2 * b - a - c) if 1e-6 < c - b < 0.999 * (b - a) else c


def find_run(trials: Trials, right: Button, left: Button, found: Findings) -> list[Easing]:
    """Returns how it starts and how it stops."""
    with trials.aside():
        start = _change(trials, 0.0, None, trials.play(right, trials.frames(RUN_SECONDS)).across)
        speed, frames = start.speeds[-1], trials.frames(RUN_SECONDS / 2)
        stop = _change(trials, speed, 0.0, trials.tried((NOTHING, frames)).across)
        turn = _change(trials, speed, -start.target, trials.tried((left, frames)).across)
    found.put(run_speed=start.target)
    easings = [change.nearest(may_be_share=True) for change in (start, stop)]
    for key, easing in zip(("acceleration", "deceleration"), easings, strict=True):
        if easing != Easing():
            found.put(**{f"{key}_share": easing.share} if easing.share else {key: easing.rate})
    found.compare("run", max(start.error(easings[0]), stop.error(easings[1])))
    found.compare("turn", turn.error(easings[0]))
    return easings


def find_steering(
    trials: Trials, right: Button, jump: Button, ground: list[Easing], found: Findings
) -> None:
    frames, run_speed = trials.frames(STEER_SECONDS), found.keys.get("run_speed", 0.0)
    with trials.aside():
        trials.play(jump, 1 + MOST_LAG)
        trials.remove_floor()
        from_rest = trials.play(jump | right, frames).across
    with trials.aside():
        trials.play(right, trials.frames(RUN_SECONDS))
        trials.play(jump | right, 1 + MOST_LAG)
        trials.remove_floor()
        let_go = trials.tried((jump, frames)).across
        speed, *_, top = trials.play(jump | right, frames).across
    if abs(top - run_speed) > 0.01 * run_speed:
        found.put(air_speed=top)
    changes = _change(trials, 0.0, top, from_rest), _change(trials, speed, 0.0, let_go)
    easings = list(ground)
    for index, key in enumerate(("air_acceleration", "air_deceleration")):
        own, change = changes[index].nearest(may_be_share=False), changes[index]
        is_nearer = change.error(own, slack=0) < change.error(ground[index], slack=0) - 1
        if is_nearer or "air_acceleration" in found.keys:
            easings[index] = own
            found.put(**{key: own.rate})
    if found.keys.keys() & {"air_speed", "air_acceleration"}:
        taking_off, running = (trials.tried((held, 1)).across[0] for held in (jump | right, right))
        if abs(taking_off - running) < abs(taking_off - from_rest[0]):
            found.put(ground_steering_on_takeoff=True)
    found.compare("steering in the air", max(map(Change.error, changes, easings)))
