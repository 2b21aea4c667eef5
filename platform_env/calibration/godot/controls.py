"""Finding the player's buttons, by pressing each of the game's actions in an empty room."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from platform_env.calibration.godot.room import Room
from platform_env.calibration.recording import TOUCHING
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.sim.actions import DOWN, UP, Buttons
from platform_env.sim.records import Array

BUILT_IN = ("ui_left", "ui_right", "ui_accept", "ui_up", "ui_down", "ui_select")
MOVED = 2.0  # px
SAME = 0.5  # px
FASTER = 1.05  # than the run, for a sprint or a dash
SHAFT_BODIES = 3
ENDS = "the game ends while the player runs in an empty room"


class Controls(NamedTuple):
    """The game's action for each of our buttons."""

    actions: Mapping[str, str]  # by left, right, jump, and any of up, down, dash and sprint
    spare: Sequence[str]  # further actions, which don't end or pause the game
    quiet: Sequence[str]  # those of them that don't move a player who stands
    others: Sequence[str] = ()  # those that move it in a way that no button of ours does

    @property
    def run_buttons(self) -> list[str]:
        return [self.actions["right"], self.actions["left"]]

    @property
    def has_one_button(self) -> bool:
        """For the jump and the dash."""
        return self.actions.get("dash", "") == self.actions.get("jump")

    def with_button(self, button: str, action: str) -> "Controls":
        spare, quiet = ([n for n in names if n != action] for names in (self.spare, self.quiet))
        return self._replace(actions={**self.actions, button: action}, spare=spare, quiet=quiet)

    def pressing(self, buttons: Buttons) -> list[str]:
        held = {
            "left": buttons.direction < 0,
            "right": buttons.direction > 0,
            "sprint": buttons.direction != 0,
            "jump": buttons.jump,
            "up": buttons.vertical == UP,
            "down": buttons.vertical == DOWN,
            "dash": buttons.dash,
        }
        return [action for button, action in self.actions.items() if held[button]]


class Arc(NamedTuple):
    """A held jump at full run."""

    frames: int
    height: float
    distance: float


def basic_controls(room: Room) -> Controls:
    """It lacks `jump` if no action lifts the player, as a pickup may have to give that."""
    fps = room.engine.fps
    own = [name for name in room.level.result["actions"] if not name.startswith("ui_")]
    paths = {name: room.play([[]] + [[name]] * fps) for name in (*own, *BUILT_IN)}
    paths = {name: path for name, path in paths.items() if len(path) > fps}
    found: dict[str, str] = {}
    for name in sorted(paths, key=lambda name: "jump" not in name.lower()):
        x, y = paths[name].T
        last_run = x[-1] - x[-fps // 4]
        if y.min() < -MOVED and y.argmin() < fps - 1:
            found.setdefault("jump", name)
        elif abs(last_run) > MOVED and abs(x[-1]) > MOVED:
            found.setdefault("right" if last_run > 0 else "left", name)
    if missing := [button for button in ("left", "right") if button not in found]:
        raise room.failure(f"in an empty room, no action makes the player run {missing[0]}")
    basic = [paths[name] for name in found.values()]
    spare = [name for name in paths if not any(is_same(paths[name], path) for path in basic)]
    return Controls(found, spare, [name for name in spare if abs(paths[name]).max() < SAME])


def with_further_moves(room: Room, controls: Controls) -> tuple[Controls, Arc]:
    """Each spare action is tried during a jump, and then held through a long run."""
    fps, found, others = room.engine.fps, dict(controls.actions), []
    take_off, run_start, end = fps, 4 * fps, 10 * fps
    pressed = [*range(take_off + fps // 6, take_off + fps // 3), *range(run_start, end)]

    def trial(*names: str) -> Array:
        held = [[found["right"]] for _ in range(end)]
        for frame in range(take_off, run_start - 1):
            held[frame] += [found["jump"]]
        for frame in pressed:
            held[frame] += names
        return room.play(held)

    if len(plain := trial()) < end:
        raise room.failure(ENDS)
    top_speed = np.diff(plain[:, 0]).max()
    for name in controls.spare:
        if len(path := trial(name)) < end:
            continue
        faster = np.diff(path[:, 0]) > FASTER * top_speed
        if faster[-fps:].all() and "sprint" not in found:
            found["sprint"] = name
        elif (
            faster.any()
            and not faster[run_start : run_start + 2 * fps][-fps:].all()
            and "dash" not in found
        ):
            found["dash"] = name
        elif faster.any() or not is_same(path[:, 1], plain[:, 1]):  # a mere halt opens no route
            others.append(name)
        elif is_same(path, plain) and (vertical := re.search(r"\b(up|down)\b", words_of(name))):
            found.setdefault(vertical[1], name)
    in_air = np.flatnonzero(plain[take_off:, 1] < -TOUCHING)
    frames = int(in_air[np.append(np.diff(in_air) > 1, True).argmax()]) + 2 if len(in_air) else fps
    arc = Arc(max(frames, 16), -plain[:, 1].min(), frames * top_speed)
    return controls._replace(actions=found, others=others), arc


def sample(room: Room, controls: Controls) -> Array:
    """A little of every action, in the open and at a wall, by which to tell players apart."""
    unit, sides = room.engine.fps // 10, controls.run_buttons
    jump = [controls.actions["jump"]] if "jump" in controls.actions else []
    held: list[list[str]] = [[]] * unit
    for number, name in enumerate([*jump, *controls.spare]):
        for extra, units in ((jump, 2), ([], 1), ([name], 1), ([], 1)):
            held += [[sides[number % 2], *extra]] * units * unit
        held += [[]] * 4 * unit
    at_wall = ([[sides[0], *jump]] * 2 * unit + [sides[:1]] * unit) * 10
    shaft = SHAFT_BODIES * room.level.body[2]
    return np.concatenate([room.play(held), room.play(at_wall, shaft=shaft)])


def is_same(path: Array, other: Array) -> bool:
    return path.shape == other.shape and bool(np.allclose(path, other, atol=SAME))
