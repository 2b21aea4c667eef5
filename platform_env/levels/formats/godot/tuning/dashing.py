"""What a button that neither runs nor jumps does: a dash, or a drop through floors."""

from itertools import takewhile
from statistics import linear_regression

from platform_env.levels.formats.godot.tuning.abilities import ENDLESS, MOST_COUNTED, longest_that
from platform_env.levels.formats.godot.tuning.findings import CLOSE_PIXELS, Findings
from platform_env.levels.formats.godot.tuning.jumping import SLACK
from platform_env.levels.formats.godot.tuning.running import MOST_LAG, RUN_SECONDS
from platform_env.levels.formats.godot.tuning.trials import Button, Controls, Trials, name_of

LONGEST_COOLDOWN_SECONDS = 3.0
LEVEL_PIXELS = 2  # that a level dash may rise or fall


class FurtherButton:
    def __init__(self, trials: Trials, controls: Controls, button: Button, found: Findings) -> None:
        self._trials, self._controls, self._button, self._found = trials, controls, button, found
        self._right, self._top = controls.right, 0.0  # the dash's speed at its fastest

    def find_use(self) -> None:
        trials, button, frames = self._trials, self._button, self._trials.frames(0.75)
        with trials.aside(), trials.world.state.watching() as events:
            trials.play(button, 2)
        writes = {e.name for e in events if e.kind == "write" and e.owner is trials.player}
        if "down" in name_of(button) and writes & {"position", "collision_mask"}:
            self._found.put(drop_through=True)
            return
        with trials.aside():
            trials.play(self._right, frames)
            differs = self._differs(self._right, frames)
            self._take_off(self._right)
            differs |= self._differs(self._right | self._controls.jump, frames)
            is_explained = not differs or self._find_dash()
        if not is_explained:
            action = name_of(button)
            self._found.further.append(f"The action {action!r} moves the player as no key does.")
        elif differs:
            self._controls.dash = button
            self._find_cooldown()
            self._compare_the_ways()

    def _take_off(self, way: Button) -> None:
        self._trials.play(way | self._controls.jump, 1 + MOST_LAG)
        self._trials.remove_floor()

    def _differs(self, held: Button, frames: int) -> bool:
        tried = self._trials.tried
        return tried((held, frames)) != tried((held | self._button, frames))

    def _find_dash(self) -> bool:
        """Ours is level, and keeps its speed or loses it steadily."""
        trials, frames, held = self._trials, self._trials.frames(1.0), self._right | self._button
        flight, run_speed = trials.tried((held, frames)), self._found.keys["run_speed"]
        self._top = top = max(flight.across)
        onward = flight[next(n for n, speed in enumerate(flight.across) if speed > top - SLACK) :]
        dash = list(takewhile(lambda speed: speed.x > top - SLACK, onward))
        if len(dash) == 1:
            dash = list(takewhile(lambda s: s.x > run_speed + 1 and abs(s.y) < 1, onward))
        is_level = sum(abs(speed.y) for speed in dash) <= LEVEL_PIXELS * trials.fps
        if not (top > run_speed and 1 < len(dash) < frames - MOST_LAG and is_level):
            return False
        count = 0
        while count < MOST_COUNTED and max(trials.play(held, frames).across) > top - 1:
            trials.play(self._right)
            count += 1
        slope, speed = linear_regression(range(len(dash)), [each.x for each in dash])
        self._found.put(dash_speed=speed, dash_frames=len(dash))
        if slope < -SLACK:
            self._found.put(dash_deceleration=-slope * trials.fps)
        if count != 1:
            self._found.put(dashes=ENDLESS if count == MOST_COUNTED else count)
        kept = max(run_speed, self._found.keys.get("air_speed", 0))
        if (
            sum(max(each.x - kept, 0) for each in onward[len(dash) + 1 :])
            > CLOSE_PIXELS * trials.fps
        ):
            self._found.further.append("The player keeps speed after a dash, and here it doesn't.")
        return True

    def _find_cooldown(self) -> None:
        trials, right, held = self._trials, self._right, self._right | self._button

        def fails(wait: int) -> bool:
            again = trials.tried((right, wait), (held, 1 + MOST_LAG)).across[wait:]
            return max(again) < self._top - 1

        with trials.aside():
            trials.play(right, trials.frames(RUN_SECONDS))
            trials.play(held, self._found.keys["dash_frames"])
            if frames := longest_that(fails, trials.frames(LONGEST_COOLDOWN_SECONDS)):
                self._found.put(dash_cooldown_frames=frames + 1)

    def _compare_the_ways(self) -> None:
        trials, keys = self._trials, self._found.keys

        def length(way: Button) -> float:
            with trials.aside():
                trials.play(way, trials.frames(RUN_SECONDS / 2))
                self._take_off(way)
                dash = trials.play(way | self._button, keys["dash_frames"])
                return abs(sum(dash.across)) / trials.fps

        if (lost := length(self._right) - length(self._controls.left)) > CLOSE_PIXELS:
            what = (
                f"A dash to the left is {lost:.0f} px shorter than one to the right, and not here."
            )
            speed = keys["dash_speed"] - lost * trials.fps / keys["dash_frames"]
            self._found.weaker[what] = {"dash_speed": max(speed, 0.0)}
        elif lost < -CLOSE_PIXELS:
            self._found.further.append(f"A dash to the left is {-lost:.0f} px longer than ours.")
