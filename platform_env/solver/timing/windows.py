"""Timing windows: on which frames a jump's press could have come."""

import numpy as np

from platform_env.sim.actions import WITHOUT_JUMP
from platform_env.sim.records import RUNNING, Array
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Budget, Waypoint, search
from platform_env.solver.search.records import TAKE_OFF_WAYPOINT

LONGEST_SECONDS = 1.0  # counting stops here; a jump from standing may have no limit
TRIAL_NODES = 2_000


def window_of(route: Route, take_off: int, budget: Budget) -> range:
    return Presses(route, take_off, budget).window()


class Presses:
    """Other frames for the press of one jump: the approach is kept, and the steering is free."""

    def __init__(self, route: Route, take_off: int, budget: Budget) -> None:
        self._route, self._take_off, self._budget = route, take_off, budget
        self._longest = round(LONGEST_SECONDS * route.game.fps)
        self._approach = route.approach(take_off, self._longest)
        self._trace = route.game.play(self._approach)
        self._previous = route.previous_take_off(take_off)
        waypoints = route.waypoints_after(take_off)
        # Each trial is made as coarsely as the route's own frame allows.
        for detail, self._waypoints in (
            (resolutions.COARSE, waypoints),
            (resolutions.COARSE, waypoints[:1]),
            (resolutions.FINEST, waypoints[:1]),
        ):
            self._resolution = resolutions.resolution_of(detail, route.game.physics, 1)
            if self._works(take_off):
                break

    def window(self) -> range:
        first = last = self._take_off
        early = late = True
        while (early or late) and last - first + 1 < self._longest:
            if late and (not early or last - self._take_off <= self._take_off - first):
                late = self._works(last + 1)
                last += late
            else:
                early = self._works(first - 1)
                first -= early
        return range(first, last + 1)

    def before(self, frame: int, frame_skip: int = 1) -> tuple[Array, np.void] | None:
        """The actions that lead up to a press on that frame, and the state that they leave."""
        ended = self._trace.outcome != RUNNING and frame >= len(self._trace.players) - 1
        if frame <= self._previous or frame >= self._route.game.frame_limit or ended:
            return None
        actions, state = self._approach[:frame].copy(), self._trace.players[frame]
        if state["jump_down"] and not (state["grounded"] and self._repeats):
            release = frame - frame_skip  # a press needs the button up first
            if release <= self._previous:
                return None
            actions[release:] = WITHOUT_JUMP[actions[release:]]
            trace = self._route.game.play(actions[release:], self._trace.players[release])
            return (actions, trace.players[-1]) if trace.outcome == RUNNING else None
        return actions, state

    def take_off_waypoint(self, frame: int) -> Waypoint:
        game = self._route.game
        latest = frame + 1 + int(game.physics["jump_buffer_frames"])
        return Waypoint(deadline=min(latest, game.frame_limit), kind=TAKE_OFF_WAYPOINT)

    @property
    def _repeats(self) -> bool:
        return bool(self._route.game.physics["jump_repeats"])

    def _works(self, frame: int) -> bool:
        lead_up = self.before(frame)
        if lead_up is None:
            return False
        game, waypoints = self._route.game, [self.take_off_waypoint(frame), *self._waypoints]
        return search(
            game,
            self._budget,
            self._resolution,
            start=lead_up[1],
            waypoints=waypoints,
            max_nodes=TRIAL_NODES,
        ).found
