"""Putting the player in one thing, and reading what that did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from platform_env.calibration.godot.endings import Ending, ending_of, variable_changes
from platform_env.calibration.godot.engine import Engine, Result
from platform_env.calibration.godot.survey import Survey
from platform_env.levels.model import Point
from platform_env.sim.records import Array

Way: TypeAlias = Literal["inside", "beside", "on top"]

STRAYED = 2.0  # px, by which a thing must differ from how the survey saw it
PUSHED = 0.2  # px in a frame
RIDING_FRAMES = 6


@dataclass(frozen=True)
class Meeting:
    result: Result
    ending: Ending | None
    changed: dict[int, bool]  # the things that differ from the survey, and whether each is live
    approached: set[int]  # those that differed already when the player came near
    variables: list[tuple[str, str]]  # whose, and the name, of those that changed
    launch: Point | None  # px per second
    is_pushed: bool  # the player moved otherwise than it does with nothing there
    is_left_behind: bool  # what it stood on moved away under it
    drift: float  # px per second to the right over what it stood on

    @property
    def is_idle(self) -> bool:
        """Whether it did nothing that play could show."""
        return not (
            self.ending or self.changed or self.launch or self.is_pushed or self.own_changes
        )

    @property
    def own_changes(self) -> list[str]:
        """The player's variables that changed."""
        return [name for holder, name in self.variables if holder == "player"]


class Meetings:
    def __init__(self, engine: Engine, level: Survey, run_buttons: Sequence[str]) -> None:
        self._engine, self.level, self._run_buttons = engine, level, list(run_buttons)
        self._controls: dict[str, Result] = {}
        self.taps: tuple[str, ...] = ()  # the actions that pickups were found to wait for

    def meet(
        self,
        target: int | None,
        way: Way = "inside",
        *,
        parts: Sequence[int] = (),
        first: Sequence[int] = (),
        press: Sequence[str] = (),
        force: bool = False,
    ) -> Meeting:
        """Only `parts` can be met, or else the target. With no target, only `first` are."""
        level, manner = self.level, {"way": way, "press": list(press)}
        if target is None:
            result, control = self._touch(first=list(first), **manner), self.control(way, press)
        else:
            is_near = level.things[target].is_scripted and way != "beside"
            met = {"target": target, "parts": list(parts or [target]), "approach": is_near}
            result = self._touch(first=list(first), **met, **manner, force=force)
            control = self.control(way, press, first)
        changed = self._strays(result.get("states"))
        for index in self._strays(control.get("states")):
            changed.pop(index, None)
        steps, usual = (
            np.array(r.get("steps", ()), float).reshape(-1, 4) for r in (result, control)
        )
        common = min(len(steps), len(usual))
        return Meeting(
            result,
            ending_of(result, control, level, () if target is None else level.things[target].names),
            changed,
            set(self._strays(result.get("near"))),
            list(dict.fromkeys(change[:2] for change in variable_changes(result, control))),
            self._launch(steps) if result.get("is_launched") else None,
            way == "inside"
            and bool((abs(steps[2:common] - usual[2:common])[:, :2] > PUSHED).any()),
            _is_left_behind(steps),
            _drift(steps) * self._engine.fps,
        )

    def control(self, way: Way, press: Sequence[str] = (), first: Sequence[int] = ()) -> Result:
        """The same trial, with nothing met."""
        details = {"first": list(first), "way": way, "press": list(press)}
        if (key := str(details)) not in self._controls:
            self._controls[key] = self._touch(**details)
        return self._controls[key]

    def _touch(self, **details: Any) -> Result:
        details |= {"run_buttons": self._run_buttons, "taps": self.taps}
        return self._engine.run(self.level.job("touch", **details))

    def _strays(self, states: Result | None) -> dict[int, bool]:
        strays: dict[int, bool] = {}
        if not states:
            return strays
        for index in range(len(self.level.things)):
            state = states["changed"].get(str(index)) or self.level.state(index, 0)
            expected = self.level.state(index, states["frame"])
            has_moved = abs(np.subtract(state, expected)[:4]).max() > STRAYED
            if state[4] != expected[4] or (state[4] and has_moved):
                strays[index] = bool(state[4])
        return strays

    def _launch(self, steps: Array) -> Point:
        """Our springs set the speed before a frame's gravity, so that is taken off again."""
        first, second, third = steps[-3:, :2] * self._engine.fps
        return round(float(third[0])), round(float(first[1] - max(third[1] - second[1], 0)))


def _drift(steps: Array) -> float:
    """Px in a frame, of the commonest slip while the player stood."""
    slips = (steps[:, :2] - steps[:, 2:]).round(1)
    standing = slips[abs(slips[:, 1]) < PUSHED, 0]
    values, counts = np.unique(standing, return_counts=True)
    if not len(counts) or counts.max() < RIDING_FRAMES:
        return 0.0
    is_usual = (slips[:, 0] == values[counts.argmax()]) & (abs(slips[:, 1]) < PUSHED)
    return float(np.mean((steps[:, 0] - steps[:, 2])[is_usual]))


def _is_left_behind(steps: Array) -> bool:
    own, its = abs(steps[abs(steps[:, 1] - steps[:, 3]) < PUSHED][1:, ::2]).sum(axis=0)
    return bool(own < its / 2 - STRAYED)
