"""Air jumps, coyote time, the buffer, and the moves on a wall."""

import math
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise, takewhile

from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.jumping import SLACK, Jump
from platform_env.levels.formats.godot.tuning.running import MOST_LAG
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Button, Trials

LONGEST_GRACE_SECONDS = 0.6  # coyote time or a buffer that lasts longer has no end
MOST_COUNTED = 4  # air jumps or dashes. More are taken as no limit
ENDLESS, ENDLESS_FRAMES = 100, 240  # the most that a tuning takes


class Abilities:
    def __init__(self, trials: Trials, right: Button, jump: Jump, found: Findings) -> None:
        self._trials, self._right, self._jump, self._found = trials, right, jump, found
        self._air_jumps = 0

    def find_air_jumps(self) -> None:
        trials, keys = self._trials, self._found.keys
        with trials.aside():
            self._take_off()
            speeds = list(takewhile(bool, (self._press() for _ in range(MOST_COUNTED))))
        self._air_jumps = len(speeds)
        if speeds:
            self._found.put(air_jumps=ENDLESS if len(speeds) == MOST_COUNTED else len(speeds))
            if not math.isclose(
                speed := self._before_gravity(speeds[0]), keys["jump_speed"], rel_tol=SLACK
            ):
                self._found.put(air_jump_speed=speed)

    @property
    def _runs_out(self) -> bool:
        """Otherwise any press jumps, and shows nothing of the ground or a wall."""
        return self._air_jumps < MOST_COUNTED

    def find_coyote_time(self) -> None:
        if not self._runs_out:
            return
        trials, lag = self._trials, self._jump.lag

        def jumps_after(frames: int) -> list[float]:
            with trials.aside():
                trials.remove_floor()
                trials.play(NOTHING, frames - lag)
                return list(filter(None, (self._press() for _ in range(1 + self._air_jumps))))

        def has_footing(frames: int) -> bool:
            speeds, full = jumps_after(frames), self._found.keys["jump_speed"]
            return len(speeds) > self._air_jumps and self._before_gravity(speeds[0]) > 0.95 * full

        longest = trials.frames(LONGEST_GRACE_SECONDS)
        if len(jumps_after(longest)) < self._air_jumps:
            what = "The player has no air jump after walking off a ledge, and here it has."
            self._found.weaker[what] = {"air_jumps": 0}
        elif has_footing(longest):
            self._found.put(coyote_frames=ENDLESS_FRAMES)
        elif frames := longest_that(has_footing, longest, lag):
            self._found.put(coyote_frames=frames)

    def find_buffer(self) -> None:
        if not self._runs_out:
            return
        trials, button, lag = self._trials, self._jump.button, self._jump.lag

        def jumps(early: int, then: Button) -> bool:
            with trials.aside():
                for frame in range(early + lag + MOST_LAG + 1):
                    if frame == early + lag - 1:
                        trials.put_floor()
                    if trials.play(then if frame else button).down[0] < 0:
                        return True
                return False

        with trials.aside():
            self._fall_with_no_jump_left()
            longest = trials.frames(LONGEST_GRACE_SECONDS)
            if repeats := jumps(longest, button):
                self._found.put(jump_repeats=True)
            if frames := longest_that(lambda n: jumps(n, NOTHING if repeats else button), longest):
                self._found.put(jump_buffer_frames=frames)

    def find_wall_moves(self) -> None:
        trials, right, button = self._trials, self._right, self._jump.button
        frames = trials.frames(0.5)
        with trials.aside():
            self._fall_with_no_jump_left()
            free = trials.tried((right, frames)).down[-1]
            trials.put_wall()
            *_, before, sliding = trials.play(right, frames).down
            leap = trials.play(right | button, frames)
        if sliding < free - SLACK and abs(sliding - before) < SLACK:
            self._found.put(wall_slide_speed=sliding)
        elif sliding < free - SLACK:
            self._found.further.append("A wall slows the fall in a way that no key gives.")
        if (speed := -min(leap.down)) > 0 and (self._runs_out or min(leap.across) < 0):
            self._found.put(wall_jump_speed=self._before_gravity(speed))
            if (push := -min(leap.across)) > 0:
                locked = sum(abs(across + push) < SLACK for across in leap.across) - 1
                self._found.put(wall_jump_push=push, wall_jump_lock_frames=locked)

    def _take_off(self) -> None:
        self._trials.play(self._jump.button, 1 + self._jump.lag)
        self._trials.remove_floor()
        self._trials.play(self._jump.button, self._jump.rise)
        self._trials.play(NOTHING, 2)

    def _press(self) -> float:
        """The speed of the jump that a press gives in a fall, or 0. Afterwards it falls again."""
        trials, button = self._trials, self._jump.button
        speeds = [math.inf, *trials.play(button, 1 + MOST_LAG).down]
        if min(speeds) < 0:
            trials.play(button, self._jump.rise)
        trials.play(NOTHING, 2)
        is_jump = any(later < min(speed, 0) for speed, later in pairwise(speeds))
        return -min(speeds) if is_jump else 0.0

    def _fall_with_no_jump_left(self) -> None:
        self._take_off()
        for _ in range(self._air_jumps):
            self._press()
        self._trials.play(NOTHING, self._trials.frames(LONGEST_GRACE_SECONDS))

    def _before_gravity(self, speed: float) -> float:
        keys = self._found.keys
        return float(speed + keys.get("gravity_on_takeoff", 0) * keys["gravity"] / self._trials.fps)


def longest_that(works: Callable[[int], bool], most: int, least: int = 0) -> int:
    """The most frames for which it works, by bisection. That is 0 if 1 fails."""
    first = max(least, 1)
    if not works(first):
        return 0
    return first + bisect_left(range(first + 1, most), True, key=lambda frames: not works(frames))
