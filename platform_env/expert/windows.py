"""Timing windows: on which frames a jump's press could have come."""

from typing import Any

import numpy as np

from platform_env.sim.actions import WITHOUT_JUMP
from platform_env.sim.records import RUNNING
from platform_env.solver.budget import Budget
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Waypoint, search
from platform_env.solver.search.records import TAKE_OFF_WAYPOINT

LONGEST_SECONDS = 1.0  # counting stops here; a jump from standing may have no limit
TRIAL_NODES = 2_000  # for a flight of up to a second; a longer one has far more states
LONGEST_FLIGHT_SECONDS = 5  # that is given more
TIGHT_FRAMES = 5


def windows_of(route: Route, budget: Budget) -> list[range]:
    """One for each jump. The route's own frame is in it."""
    windows: dict[int, range] = {}
    for take_off in reversed(route.take_offs):
        after = route.waypoints_after(take_off)
        later = [frame for frame in route.from_ground if frame > take_off]
        first, second, *_ = *later, len(route.actions), len(route.actions)
        # A coarse trial passes a tight jump only by luck, and this jump would get the blame.
        if any(len(windows[at]) <= TIGHT_FRAMES for at in windows if first <= at < second):
            del after[1:]
        windows[take_off] = _Presses(route, take_off, budget).window(after)
    return [windows[take_off] for take_off in route.take_offs]


class _Presses:
    """Other frames for the press of one jump: the approach is kept, and the steering is free."""

    def __init__(self, route: Route, take_off: int, budget: Budget) -> None:
        self._game, self._take_off, self._budget = route.game, take_off, budget
        self._longest = round(LONGEST_SECONDS * route.game.fps)
        self._first = route.previous_take_off(take_off) + 1
        self._approach = route.approach(take_off, self._longest)[self._first :]
        self._trace = route.game.play(self._approach, route.players[self._first])
        stands = np.flatnonzero(route.players["grounded"][take_off + 1 :])
        landing = take_off + 1 + int(stands[0]) if len(stands) else len(route.actions)
        self._flight = route.actions[take_off:landing]
        seconds = min(max(len(self._flight) / route.game.fps, 1), LONGEST_FLIGHT_SECONDS)
        self._nodes = round(TRIAL_NODES * seconds**2)
        self._landing = [route.waypoint_before(landing)] if len(stands) else []

    def window(self, after: list[Waypoint]) -> range:
        """Each trial is made as coarsely as the route's own frame allows."""
        for detail, waypoints in (
            (resolutions.COARSE, after),
            (resolutions.COARSE, after[:1]),
            (resolutions.FINEST, after[:1]),
            (resolutions.COARSE, self._landing or after),
        ):
            self._waypoints = waypoints
            self._resolution = resolutions.resolution_of(detail, self._game.physics, 1)
            if self._works(self._take_off):
                return self._around(self._take_off, self._longest)
        return range(self._take_off, self._take_off + 1)

    def _around(self, middle: int, longest: int) -> range:
        first = last = middle
        early = late = True
        while (early or late) and last - first + 1 < longest:
            if late and (not early or last - middle <= middle - first):
                late = self._works(last + 1)
                last += late
            else:
                early = self._works(first - 1)
                first -= early
        return range(first, last + 1)

    def _works(self, frame: int) -> bool:
        start, game = self._before(frame), self._game
        if start is None:
            return False
        waiting = int(game.physics["jump_buffer_frames"])
        if game.physics["jump_repeats"]:  # a press in the air is held until the landing
            grounded = self._trace.players["grounded"][frame - self._first :]
            waiting = max(waiting, int(grounded.argmax()))
        latest = min(frame + 1 + waiting, game.frame_limit)
        take_off = Waypoint(deadline=latest, kind=TAKE_OFF_WAYPOINT)
        return self._reaches(start, [take_off, *self._waypoints]) or self._works_as_played(start)

    def _works_as_played(self, start: Any) -> bool:
        """With the route's own buttons up to a landing, since a short search misses many stomps."""
        actions = np.pad(self._flight, (0, self._longest), "edge")
        trace = self._game.play(actions, start)
        after = trace.players[1 : None if trace.outcome == RUNNING else -1]
        if not len(after) or after["jumped_frame"][0] != after["frame"][0]:
            return False
        stands = np.flatnonzero(after["grounded"])
        if not len(stands):
            return trace.won and trace.players["frame"][-1] <= self._game.frame_limit
        return self._reaches(after[stands[0]], self._waypoints)

    def _reaches(self, start: Any, waypoints: list[Waypoint]) -> bool:
        return search(
            self._game,
            self._budget,
            self._resolution,
            start=start,
            waypoints=waypoints,
            max_nodes=self._nodes,
        ).found

    def _before(self, frame: int) -> Any:
        """The state from which a press on that frame is fresh, or None."""
        index, players = frame - self._first, self._trace.players
        alive = len(players) - (self._trace.outcome != RUNNING)
        if not 0 <= index < alive or frame >= self._game.frame_limit:
            return None
        state = players[index]
        if not state["jump_down"] or (state["grounded"] and self._game.physics["jump_repeats"]):
            return state
        if not index:
            return None
        trace = self._game.play(WITHOUT_JUMP[self._approach[index - 1 : index]], players[index - 1])
        return trace.players[-1] if trace.outcome == RUNNING else None
