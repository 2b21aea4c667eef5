"""Air jumps, coyote time, the buffer, the moves on a wall, and what further buttons do."""

import math
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise, takewhile

from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.jumping import SLACK, Jump
from platform_env.levels.formats.godot.tuning.running import MOST_LAG, RUN_SECONDS
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Button, Trials, name_of

LONGEST_GRACE_SECONDS = 0.6  # coyote time or a buffer that lasts longer has no end
MOST_COUNTED = 4  # air jumps or dashes. More are taken as no limit
ENDLESS, ENDLESS_FRAMES = 100, 240  # the most that a tuning takes
LONGEST_COOLDOWN_SECONDS = 3.0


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

    def find_coyote_time(self) -> None:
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
            self._found.guessed.append("The player has no air jump after walking off a ledge.")
        elif has_footing(longest):
            self._found.put(coyote_frames=ENDLESS_FRAMES)
        elif frames := _longest(has_footing, longest, lag):
            self._found.put(coyote_frames=frames)

    def find_buffer(self) -> None:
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
            if frames := _longest(lambda n: jumps(n, NOTHING if repeats else button), longest):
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
        if (speed := -min(leap.down)) > 0:
            self._found.put(wall_jump_speed=self._before_gravity(speed))
            if (push := -min(leap.across)) > 0:
                locked = sum(abs(across + push) < SLACK for across in leap.across) - 1
                self._found.put(wall_jump_push=push, wall_jump_lock_frames=locked)

    def find_use(self, button: Button) -> None:
        """Of a button that neither runs nor jumps."""
        trials, jump, frames = self._trials, self._jump.button, self._trials.frames(0.75)
        with trials.aside(), trials.world.state.watching() as events:
            trials.play(button, 2)
        writes = {e.name for e in events if e.kind == "write" and e.owner is trials.player}
        if "down" in name_of(button) and writes & {"position", "collision_mask"}:
            self._found.put(drop_through=True)
            return
        with trials.aside():
            trials.play(self._right, frames)
            differs = self._differs(self._right, button, frames)
            trials.play(self._right | jump, 1 + MOST_LAG)
            trials.remove_floor()
            differs |= self._differs(self._right | jump, button, frames)
            is_explained = not differs or self._find_dash(button)
        if not is_explained:
            action = name_of(button)
            self._found.further.append(f"The action {action!r} moves the player as no key does.")
        elif differs:
            self._find_cooldown(button)

    def _differs(self, held: Button, button: Button, frames: int) -> bool:
        return self._trials.tried((held, frames)) != self._trials.tried((held | button, frames))

    def _find_dash(self, button: Button) -> bool:
        """Ours is level, and keeps one speed."""
        trials, frames = self._trials, self._trials.frames(1.0)
        flight = trials.tried((self._right | button, frames))
        top = max(flight.across)
        dash = [speed for speed in flight if abs(speed.x - top) < SLACK]
        is_level = sum(abs(speed.y) for speed in dash) <= 2 * trials.fps
        if not (
            top > self._found.keys["run_speed"] and 1 < len(dash) < frames - MOST_LAG and is_level
        ):
            return False
        count = 0
        while count < MOST_COUNTED and max(trials.play(self._right | button, frames).across) >= top:
            trials.play(self._right)
            count += 1
        self._found.put(dash_speed=top, dash_frames=len(dash))
        if count != 1:
            self._found.put(dashes=ENDLESS if count == MOST_COUNTED else count)
        return True

    def _find_cooldown(self, button: Button) -> None:
        trials, right, keys = self._trials, self._right, self._found.keys
        if "dash_speed" not in keys:
            return

        def fails(wait: int) -> bool:
            again = trials.tried((right, wait), (right | button, 1 + MOST_LAG)).across[wait:]
            return bool(max(again) < keys["dash_speed"] - 1)

        with trials.aside():
            trials.play(right, trials.frames(RUN_SECONDS))
            trials.play(right | button, keys["dash_frames"])
            if frames := _longest(fails, trials.frames(LONGEST_COOLDOWN_SECONDS)):
                self._found.put(dash_cooldown_frames=frames + 1)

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


def _longest(works: Callable[[int], bool], most: int, least: int = 0) -> int:
    """The most frames for which it works, by bisection. That is 0 if 1 fails."""
    first = max(least, 1)
    if not works(first):
        return 0
    return first + bisect_left(range(first + 1, most), True, key=lambda frames: not works(frames))
