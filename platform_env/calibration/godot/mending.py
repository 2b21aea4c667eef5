"""A play that lost in the game, and the small changes with which a person would try again."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from platform_env.calibration.godot.engine import Result
from platform_env.calibration.godot.measuring import Measured
from platform_env.levels.interpret.shapes import Shape, extent, gap
from platform_env.sim.actions import ACTIONS, NOTHING, Buttons

LEANS = (-0.3, 0.3)  # bodies to the right; a round body misses what the corner of ours touches
LEAN_SHARES = (0.4, 0.7)  # of the flight, after which it is steered back
LONG_FLIGHT_SECONDS = 1.5  # as from spring to spring
SHIFTS = (-0.03, 0.03, -0.07, 0.07, -0.12, 0.12)  # s, of a jump or a dash
WAITS = (0.3, 0.7, 1.3, 2.0)  # s
BACK = (0.1, 1.0, 2.0)  # s before the place where it was lost, at which to wait
HOPS = (0.15, 0.35)  # s, likewise
HOP_SECONDS = 0.3
LONGEST_WAIT = 25.0  # s


class Frame(NamedTuple):
    """The buttons, and before them the body's corner and whether it stands."""

    buttons: Buttons
    x: float
    y: float
    is_standing: bool
    time: int  # the frame for which it was planned


class Play(NamedTuple):
    frames: list[Frame]
    way: str
    result: Result

    @property
    def frames_left(self) -> int:
        return len(self.frames) - int(self.result.get("reached", 0))


def edits_of(lost: Play, measured: Measured, fps: int) -> Iterator[tuple[list[Frame], str]]:
    """Each with the way to follow it. First, a long flight is steered a little to one side."""
    frames, reached = lost.frames, len(lost.frames) - lost.frames_left
    landing = next((n for n in range(reached + fps // 4, len(frames)) if frames[n].is_standing), 0)
    is_long = landing - reached > LONG_FLIGHT_SECONDS * fps
    for bodies, share in product(LEANS, LEAN_SHARES) if is_long else ():
        px, end = bodies * measured.survey.body[2], reached + share * (landing - reached)
        leaning = [f._replace(x=f.x + px * (reached < n < end)) for n, f in enumerate(frames)]
        yield leaning, "steering"
    for retimed in _retimed(lost, measured, fps):
        yield retimed, lost.way.replace("frames", "cues")


def _retimed(lost: Play, measured: Measured, fps: int) -> Iterator[list[Frame]]:
    """A wait, a press sooner or later, or a hop over what was met."""
    frames, reached = lost.frames, len(lost.frames) - lost.frames_left
    presses = sorted((n, button) for button in ("jump", "dash") for n in presses_of(frames, button))
    before = [press for press in presses if press[0] < reached - fps / 10][-1:]
    after = [press for press in presses if reached - fps / 10 <= press[0] < reached + fps][:2]
    late = lost.result.get("reached_at", 0) - frames[reached].time
    for period in _periods_near(measured, frames[reached : reached + 2 * fps]) if late else ():
        for back in BACK:  # until what moves is again where the route has it
            yield _with_wait(frames, reached - round(back * fps), round(-late % (period * fps)))
    for seconds in SHIFTS:
        for press in after or before:
            yield _shifted(frames, *press, round(seconds * fps))
    for back in BACK:
        for seconds in WAITS:
            yield _with_wait(frames, reached - round(back * fps), round(seconds * fps))
    for seconds in HOPS:
        first = max(reached - round(seconds * fps), 0)
        yield _with_button(frames, range(first, first + round(HOP_SECONDS * fps)), jump=True)
    for seconds in SHIFTS if after else ():
        for press in before:
            yield _shifted(frames, *press, round(seconds * fps))


def presses_of(frames: list[Frame], button: str = "jump") -> list[int]:
    held = [getattr(each.buttons, button) for each in frames]
    return [n for n in range(1, len(held)) if held[n] > held[n - 1]]


def _periods_near(measured: Measured, frames: list[Frame]) -> list[float]:
    """The seconds in which the things repeat that come near these frames."""
    size, periods = measured.survey.body[2:], set[float]()
    for thing in (each for each in measured.level.things if each.track or each.active):
        stops = thing.track or ((0, 0, 0),)
        swept = extent(Shape(p).moved(dx, dy) for p in thing.shapes for _, dx, dy in stops)
        if any(gap(swept, (each.x, each.y, *size)) < max(size) for each in frames):
            periods.add(thing.period_seconds or thing.track[-1][0])
    return sorted(period for period in periods if period < LONGEST_WAIT)


def _with_wait(frames: list[Frame], before: int, length: int) -> list[Frame]:
    stop = next((n for n in range(before, 0, -1) if frames[n].is_standing), 0)
    waiting = frames[stop]._replace(buttons=ACTIONS[NOTHING])
    return [*frames[:stop], *[waiting] * length, *frames[stop:]]


def _shifted(frames: list[Frame], press: int, button: str, by: int) -> list[Frame]:
    ends = (n for n in range(press, len(frames)) if not getattr(frames[n].buttons, button))
    end = next(ends, len(frames))
    around = range(press + min(by, 0) - 1, end + max(by, 0) + 1)
    released = _with_button(frames, around, **{button: False})
    return _with_button(released, range(press + by, end + by), **{button: True})


def _with_button(frames: list[Frame], span: range, **held: bool) -> list[Frame]:
    return [
        each._replace(buttons=each.buttons._replace(**held)) if number in span else each
        for number, each in enumerate(frames)
    ]
