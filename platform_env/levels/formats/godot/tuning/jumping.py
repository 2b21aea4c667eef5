"""The jump's arc: gravity on the way up and down, and what letting go of the button does."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from statistics import median

from platform_env.levels.formats.godot.scripts.values import is_known
from platform_env.levels.formats.godot.tuning.findings import CLOSE_PIXELS, Findings, distance
from platform_env.levels.formats.godot.tuning.running import MOST_LAG, RUN_SECONDS
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Button, NotKnownError, Trials

FLIGHT_SECONDS = 3.5  # long enough to reach any cap on the fall
SLACK = 1e-4  # px a second


class Jump:
    def __init__(self, trials: Trials, button: Button, found: Findings) -> None:
        self._trials, self.button, self._found = trials, button, found
        first = trials.tried((button, 1 + MOST_LAG)).down
        self.lag = next((index for index, speed in enumerate(first) if speed < 0), 0)
        with trials.world.state.watching() as events:
            self._held = self._flight(trials.frames(FLIGHT_SECONDS))
        trials.world.state.events += events
        pairs = enumerate(pairwise(self._held), 1)
        if stop := next((n for n, (speed, later) in pairs if later <= 0 < speed), None):
            self._held = self._held[:stop]
            fallen = sum(speed for speed in self._held if speed > 0) / trials.fps
            found.guessed.append(f"The player stops falling after {fallen:.0f} px, and not here.")
        self.rise = sum(speed < 0 for speed in self._held)  # frames
        written = (e.value[1].y for e in events if e.kind == "write" and e.name == "velocity")
        self._speed = -min(filter(is_known, written), default=self._held[0])

    def _flight(self, held: int, free: int = 0, also: Button = NOTHING) -> list[float]:
        """Its speeds from the take-off, with no floor to land on."""
        trials = self._trials
        with trials.aside():
            speeds = trials.play(self.button | also, 1 + self.lag)[self.lag :]
            trials.remove_floor()
            rest = trials.play(self.button | also, held - 1).down + trials.play(also, free).down
            return [speeds[0].y, *rest]

    def find_arc(self) -> None:
        held, fps, found = self._held, self._trials.fps, self._found
        pulls = [(speed, (later - speed) * fps) for speed, later in pairwise(held)]
        hold = len(list(takewhile(lambda pull: abs(pull[1]) < SLACK, pulls)))
        rising = [pull for speed, pull in pulls[hold:] if speed < 0]
        if not rising or held[-1] <= 0 or (gravity := median(rising[:3])) <= 0:
            raise NotKnownError
        keys = {"gravity": gravity, "jump_speed": -held[0]}
        if not hold and math.isclose(self._speed, gravity / fps - held[0]):
            keys |= {"jump_speed": self._speed, "gravity_on_takeoff": True}
        if hold:
            keys["jump_hold_frames"] = hold
        if held[-1] - held[-2] < SLACK:
            keys["max_fall_speed"] = held[-1]
        falling = [pull for speed, pull in pulls if speed > 0 and pull > SLACK][:-1]
        if falling and not math.isclose(median(falling), gravity, rel_tol=SLACK):
            keys["fall_gravity_scale"] = median(falling) / gravity
        slowed = [(-v, pull) for v, pull in pulls[hold:] if v < 0 and pull < 0.95 * gravity]
        with_hang = keys | {
            "apex_speed": slowed[0][0] + SLACK if slowed else 0.0,
            "apex_gravity_scale": slowed[0][1] / gravity if slowed else 1.0,
        }
        keys = min(keys, with_hang, key=lambda each: round(self._error(each, held, len(held)), 3))
        found.put(**keys)
        found.compare("jump", self._error(keys, held, len(held)))

    def find_release(self) -> None:
        """Two taps, of different lengths, tell a share of the rise from a cap on it."""
        found, fps = self._found, self._trials.fps
        pull, lengths = found.keys["gravity"] / fps, [2, max(self.rise // 4, 3)]
        taps = [self._flight(length + self.lag, 2 * self.rise) for length in lengths]
        lengths = [self._let_go(tap, n) for tap, n in zip(taps, lengths, strict=True)]
        (a, a_after), (b, b_after) = (t[n - 1 : n + 1] for t, n in zip(taps, lengths, strict=True))
        ways: list[dict[str, float]] = [
            {},
            {"jump_cut": (a_after - b_after) / (a - b) if a != b else (a_after - pull) / a},
            {"jump_cut_speed": max(pull - a_after, 0.0)},
            {"release_gravity_scale": (taps[0][lengths[0] + 1] - a_after) / pull},
        ]

        def error(way: dict[str, float]) -> float:
            pairs = zip(taps, lengths, strict=True)
            return round(max(self._error(found.keys | way, *pair) for pair in pairs), 1)

        if error(best := min(ways, key=error)) <= CLOSE_PIXELS:
            found.put(**best)
        else:
            found.further.append("Letting go of jump changes it in a way that no key gives.")

    def _let_go(self, tap: Sequence[float], length: int) -> int:
        """The frame on which the script answered a release, which has a lag of its own."""
        late = range(length, length + self.lag + MOST_LAG + 1)
        return next((n for n in late if abs(tap[n] - self._held[n]) > SLACK), length)

    def find_running_bonus(self, right: Button) -> None:
        trials, found = self._trials, self._found
        with trials.aside():
            trials.play(right, trials.frames(RUN_SECONDS))
            running = self._flight(2 * self.rise, also=right)
        if (bonus := self._held[0] - running[0]) > SLACK:
            found.put(run_jump_bonus=bonus)
        keys = found.keys | {"jump_speed": found.keys["jump_speed"] + max(bonus, 0.0)}
        found.compare("running jump", self._error(keys, running, len(running)))

    def _error(self, keys: Mapping[str, float], speeds: Sequence[float], held: int) -> float:
        """Over the rise and a fall of as long again."""
        theirs = speeds[: 2 * self.rise + 1]
        return distance(_arc(keys, self._trials.fps, held, len(theirs)), theirs, self._trials.fps)


def find_fall(trials: Trials, found: Findings) -> None:
    """Of a player who has no jump."""
    with trials.aside():
        trials.remove_floor()
        speeds = trials.play(NOTHING, trials.frames(FLIGHT_SECONDS)).down
    pulls = [later - speed for speed, later in pairwise(speeds) if later > speed + SLACK]
    if not pulls:
        raise NotKnownError
    found.put(gravity=median(pulls) * trials.fps, jump_speed=0)
    if speeds[-1] - speeds[-2] < SLACK:
        found.put(max_fall_speed=speeds[-1])


def _arc(keys: Mapping[str, float], fps: int, held: int, count: int) -> list[float]:
    """The speeds that these keys stand for, with the button held for so many frames."""
    pull = keys["gravity"] / fps
    speeds = [pull * keys.get("gravity_on_takeoff", 0) - keys["jump_speed"]]
    for frame in range(1, count):
        speed, is_held = speeds[-1], frame < held
        if frame == held and speed < 0:
            speed = max(speed * keys.get("jump_cut", 1), -keys.get("jump_cut_speed", math.inf))
        scale = keys.get("fall_gravity_scale", 1) if speed > 0 else 1
        if speed < 0 and not is_held:
            scale = keys.get("release_gravity_scale", 1)
        if is_held and abs(speed) < keys.get("apex_speed", 0):
            scale *= keys["apex_gravity_scale"]
        if is_held and frame <= keys.get("jump_hold_frames", 0):
            scale = 0
        speeds.append(min(speed + pull * scale, keys.get("max_fall_speed", math.inf)))
    return speeds
