"""Recording the player in an empty room, and fitting a tuning to that."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple

import numpy as np

from platform_env.calibration.fitting import Fit, fit
from platform_env.calibration.godot.controls import ENDS, Arc, Controls, with_further_moves
from platform_env.calibration.godot.room import Room
from platform_env.calibration.recording import Recording, wall_of
from platform_env.errors import located
from platform_env.sim.actions import ACTIONS, UP, Buttons
from platform_env.sim.records import Array

LATE_FRAMES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15)  # for coyote time and the jump buffer
MOSTLY = 0.7  # of frames in the air; a game's quirks may take the rest
PLAIN, DASHING = "running and jumping", "dashing"


class Player(NamedTuple):
    controls: Controls
    fitted: Fit
    unexplained: list[str]  # moves that the tuning lacks, each in words
    inexact: list[str]  # the kinds of play of which it follows only a part
    is_rough: bool  # not even its run and jump are explained


class _Take(NamedTuple):
    name: str
    buttons: list[Buttons]
    lifts: dict[int, float]  # px, by frame
    shaft: float = 0.0  # px between two walls


def measure_player(room: Room, controls: Controls, dashing: Room | None = None) -> Player:
    """`dashing` is a room that supplies dashes, for a player that has none of its own."""
    controls, arc = with_further_moves(room, controls)
    width, height = (round(side, 2) for side in room.level.body[2:])
    takes, whole = list(_takes(arc, width, "dash" in controls.actions, bool(dashing))), []
    for take in takes:
        held = list(map(controls.pressing, take.buttons))
        place = dashing if dashing and take.name == DASHING else room
        path = place.play(held, take.lifts, take.shaft)
        if len(path) == len(take.buttons):
            whole.append(_recording(take, path))
        elif take.name == PLAIN:
            raise room.failure(ENDS)
    with located(f"{room.level.scene}: {PLAIN}"):
        fitted = fit(whole, room.engine.fps)
        pairs = zip(whole, fitted.misses, strict=True)
        kept = [each for each, miss in pairs if miss.name == PLAIN or miss.followed > MOSTLY]
        if len(kept) < len(whole):  # numbers from a move that isn't understood would mislead
            fewer = fit(kept, room.engine.fps)
            fitted = fewer if fewer.misses[0].followed > MOSTLY else fitted
    followed = {miss.name: miss.followed for miss in fitted.misses}
    unexplained = [
        f"what it does in {take.name}" for take in takes if followed.get(take.name, 0) < 1
    ]
    unexplained += [f"its action {action}" for action in controls.others]
    return Player(
        controls,
        fitted.with_keys({"width": width, "height": height}),
        unexplained,
        [name for name, share in followed.items() if share < 1],
        followed[PLAIN] <= MOSTLY,
    )


def _recording(take: _Take, path: Array) -> Recording:
    actions = np.array([ACTIONS.index(buttons) for buttons in take.buttons], np.int8)
    lifts = np.array([take.lifts.get(frame, 0.0) for frame in range(len(path))])
    walls = wall_of(-1, actions, path[:, 0]), wall_of(1, actions, path[:, 0])
    return Recording(actions, path, lifts, walls, is_open=True, name=take.name)


def _takes(jump: Arc, width: float, has_dash: bool, is_supplied: bool) -> Iterator[_Take]:
    """Each further move has a take of its own, so that one we can't explain spoils no other."""
    random, air = Random(0), jump.frames

    def steering(frames: int) -> list[int]:
        """It keeps near its start, as a game may have bounds."""
        held = [0]
        for length in cycle((air, air // 2, air // 3, air // 4 + 1, 3 * air // 2)):
            back = -1 if sum(held) > 0 else 1
            held += [0 if held[-1] and random.random() < 0.5 else back] * length
            if len(held) >= frames:
                break
        return held[:frames]

    def take(name: str, jumps: list[bool], lifts: dict[int, float], shaft: float = 0.0) -> _Take:
        jumps = [False] * 2 + jumps
        buttons = [Buttons(*pair) for pair in zip(steering(len(jumps)), jumps, strict=True)]
        return _Take(name, buttons, {frame + 2: px for frame, px in lifts.items()}, shaft)

    def press(frames: int, of: int) -> list[bool]:
        return [frame < frames for frame in range(of)]

    def mashing(frames: int, *lengths: int) -> list[bool]:
        held: list[bool] = []
        while len(held) < frames:
            length = max(random.choice(lengths), 4)
            held += press(random.randrange(2, length - 1), length)
        return held[:frames]

    holds = (air - 3, 1, 3, air // 8, air // 4, air // 3, air // 2, air - 3, 2 * air + 5)
    jumps = [held for hold in holds for held in press(hold, hold + air + air // 3)]
    yield take(PLAIN, [False] * 3 * air + jumps, {})

    early = [
        h
        for late in LATE_FRAMES
        for h in press(air - late - 2, air - late - 1) + press(air // 4, air + 9)
    ]
    yield take("pressing jump in the air", early + mashing(6 * air, air // 4, air // 2, air), {})

    each = 2 * air
    late = [held for frames in LATE_FRAMES for held in [False] * frames + press(3, each - frames)]
    lifts = {index * each: round(jump.height / 2) + 8.0 for index in range(len(LATE_FRAMES))}
    long_fall = {len(late): round(12 * jump.height)}
    yield take("falling from a ledge", late + [False] * 3 * air, lifts | long_fall)

    at_walls = take(
        "meeting walls", mashing(12 * air, air // 2, air, air), {}, width + jump.distance / 3
    )
    sides = cycle([1] * 2 * air + [-1] * air + [1] * (air // 2) + [0] * (air // 2) + [-1] * 2 * air)
    pushing = [
        b._replace(direction=side) for b, side in zip(at_walls.buttons[2:], sides, strict=False)
    ]
    yield at_walls._replace(buttons=[*at_walls.buttons[:2], *pushing])

    if has_dash:
        dashing = take(DASHING, mashing(14 * air, 2 * air, 3 * air), {})
        dashes = [False] * 9 + mashing(14 * air, air // 3, air // 2, air, 2 * air)
        if is_supplied:  # that room may have no jumps
            lifts = dict.fromkeys(range(air, 13 * air, 4 * air), float(round(4 * jump.height)))
            dashing = take(DASHING, [False] * 14 * air, lifts)
            dashes = [False] * 9 + mashing(14 * air, air // 2, air)
        aims = [aim for aim in random.choices([0, 0, 0, UP], k=14) for _ in range(air + 1)]
        rows = zip(dashing.buttons, dashes, aims, strict=False)
        yield dashing._replace(buttons=[b._replace(dash=d, vertical=v * d) for b, d, v in rows])
