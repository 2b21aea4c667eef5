"""A winning list of actions, replayed, and the jumps along it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import starmap, zip_longest

import numpy as np

from platform_env.sim.actions import HOLDS_JUMP, NOTHING, WITHOUT_JUMP
from platform_env.sim.records import WON, Array
from platform_env.solver.game import Game
from platform_env.solver.search.best_first import Waypoint
from platform_env.solver.search.records import PLACE_WAYPOINT
from platform_env.solver.solution import Jump, Solution, jump_name

FAR_SECONDS = 1.0  # along a long way with no jump, this far past a landing shows that it worked
DAWDLE_SECONDS = 2.0  # by which another way may fall behind this one


class Route:
    """Frames are indexes of `actions`; `players[frame]` is the state just before that frame."""

    def __init__(self, game: Game, *parts: Array | Sequence[int]) -> None:
        self.game, self.actions = game, np.concatenate(parts).astype(np.int8)
        self.players, outcome = game.play(self.actions)
        if outcome != WON or not len(self.players) - 1 == len(self.actions) <= game.frame_limit:
            raise RuntimeError("the search found a route that does not win when it is replayed.")
        after = self.players[1:]
        self.take_offs: list[int] = np.flatnonzero(after["jumped_frame"] == after["frame"]).tolist()

    @cached_property
    def from_ground(self) -> list[int]:
        footing = self.players["grounded"] | (self.players["coyote_left"] > 0)
        return [frame for frame in self.take_offs if footing[frame]]

    def solution(self, frame_skip: int, states: int, windows: Sequence[range] = ()) -> Solution:
        """`windows` are those of its jumps, if they were counted."""
        fps, jumps = self.game.fps, tuple(self._jumps(windows))
        count = {0: "no jumps", 1: "1 jump"}.get(len(jumps), f"{len(jumps)} jumps")
        reason = f"A route wins in {len(self.actions) / fps:.1f} s, with {count}."
        if windows:
            frames = min(map(len, windows))
            tightest = next(jump for jump in jumps if jump.window_frames == frames)
            name = jump_name(tightest.kind, tightest.place)
            reason += (
                f" The tightest window is {frames} frame{'s' * (frames != 1)} "
                f"({1000 * frames / fps:.0f} ms), at the {name}."
            )
        actions = tuple(self.actions.tolist())
        return Solution(
            "beatable", True, reason, actions, jumps, frame_skip=frame_skip, states=states
        )

    def _jumps(self, windows: Sequence[range]) -> Iterator[Jump]:
        passes = Counter[str]()
        for jump in starmap(self._jump, zip_longest(self.take_offs, windows)):
            place = self.game.floor_name((jump.x, jump.y))
            passes[place] += 1
            yield replace(jump, place=place + f" (pass {passes[place]})" * (passes[place] > 1))

    def _jump(self, frame: int, window: range | None) -> Jump:
        before, after = self.players[frame], self.players[frame + 1]
        in_air = after["air_jumps_left"] < before["air_jumps_left"]
        on_ground, on_ladder = frame in self.from_ground, before["climbing"]
        return Jump(
            *self.game.feet(before["x"], before["y"]),
            frame,
            "ground" if on_ground else "ladder" if on_ladder else "air" if in_air else "wall",
            None if window is None else len(window),
            None if window is None else window.start,
        )

    def previous_take_off(self, frame: int) -> int:
        return max((earlier for earlier in self.take_offs if earlier < frame), default=-1)

    def approach(self, take_off: int, frames: int) -> Array:
        """The actions up to a take-off, without its press, carried on for that many more frames."""
        actions = self.actions[:take_off].copy()
        released = np.flatnonzero(~HOLDS_JUMP[actions])
        if len(released) and released[-1] > self.previous_take_off(take_off):
            # A press that was buffered, or held until landing.
            actions[released[-1] :] = WITHOUT_JUMP[actions[released[-1] :]]
        heading = WITHOUT_JUMP[self.actions[take_off - 1]] if take_off else NOTHING
        return np.concatenate([actions, np.full(frames, heading, np.int8)])

    def waypoints_after(self, take_off: int) -> list[Waypoint]:
        """What a jump is for: getting to the next from the ground, and by that to the one after."""
        later = [frame for frame in self.from_ground if frame > take_off][:2]
        stands = take_off + 1 + np.flatnonzero(self.players["grounded"][take_off + 1 :])
        far = round(FAR_SECONDS * self.game.fps)
        if len(stands) and min([*later, len(self.actions)]) > stands[0] + 2 * far:
            return [self.waypoint_before(int(stands[0]) + far)._replace(may_jump=False)]
        waypoints = [self.waypoint_before(frame) for frame in later]
        waypoints += [Waypoint(deadline=self._deadline(len(self.actions)))]
        return [waypoints[0]._replace(may_jump=False), *waypoints[1:2]]

    def waypoint_before(self, take_off: int) -> Waypoint:
        """The place where the player last stood."""
        frame = int(np.flatnonzero(self.players["grounded"][: take_off + 1])[-1])
        player, physics = self.players[frame], self.game.physics
        motion, left, top = self.game.platform_under(player)
        radius = max(physics["width"] / 2, physics["run_speed"])
        x, y = player["x"] - left, player["y"] - top
        self.game.follow(self.players)
        stops = int(self.game.stops_made(player))
        return Waypoint(x, y, radius, motion, self._deadline(frame), PLACE_WAYPOINT, stops=stops)

    def _deadline(self, frame: int) -> int:
        spare = self.game.frame_limit - len(self.actions)
        return frame + min(round(DAWDLE_SECONDS * self.game.fps), spare)
