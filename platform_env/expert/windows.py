"""Timing windows: on which frames a jump's press could have come."""

from typing import Any

import numpy as np

from platform_env.expert.planning.ledges import Ledges
from platform_env.sim.actions import DIRECTION, RUNNING_TOWARDS, WITHOUT_JUMP
from platform_env.sim.player_state import at_rest
from platform_env.sim.records import RUNNING, Array
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Budget, Waypoint, search
from platform_env.solver.search.records import TAKE_OFF_WAYPOINT

LONGEST_SECONDS = 1.0  # counting stops here; a jump from standing may have no limit
TRIAL_NODES = 2_000
TIGHT_FRAMES = 5
NEARBY_FRAMES = 4  # another approach may need the press this far from the route's own place


def windows_of(route: Route, budget: Budget) -> list[range]:
    """One for each jump. The route's own frame is in it, or next to it."""
    ledges, windows = Ledges(route.game), dict[int, range]()
    for take_off in reversed(route.take_offs):
        after = route.waypoints_after(take_off)
        stops = [frame for frame in route.from_ground if frame > take_off] + [
            len(route.actions)
        ] * 2
        # A coarse trial passes a tight jump only by luck, and this jump would get the blame.
        if any(len(windows[at]) <= TIGHT_FRAMES for at in windows if stops[0] <= at < stops[1]):
            del after[1:]
        window = _window(route, take_off, after, ledges, budget)
        early = max(-window.start, 0)  # a full run-up may begin before the episode does
        windows[take_off] = range(window.start + early, window.stop + early)
    return [windows[take_off] for take_off in route.take_offs]


def _window(
    route: Route, take_off: int, after: list[Waypoint], ledges: Ledges, budget: Budget
) -> range:
    """A run from the ledge's other end makes the window the same wherever the route landed."""
    longest = round(LONGEST_SECONDS * route.game.fps)
    previous, window = route.previous_take_off(take_off), range(0)
    if run_up := _full_run_up(route, take_off, ledges, longest):
        presses = _Presses(route, take_off, *run_up, after, budget)
        window = presses.window(longest, NEARBY_FRAMES)
        # A player who stands still has all the time in the world, and had to aim the stop instead.
        if len(window) == longest or (window and not route.players["vx"][take_off]):
            return window
    start = route.players[previous + 1]
    approach = route.approach(take_off, longest)[previous + 1 :]
    own = _Presses(route, take_off, start, approach, after, budget)
    return max(own.window(longest, 0) or range(take_off, take_off + 1), window, key=len)


def _full_run_up(
    route: Route, take_off: int, ledges: Ledges, longest: int
) -> tuple[Any, Array] | None:
    """A start and actions that pass the take-off on its frame. None where things move."""
    game, players = route.game, route.players
    heading = int(np.sign(players["vx"][take_off]) or DIRECTION[route.actions[take_off]])
    if take_off not in route.from_ground or not heading:
        return None
    stood = players[: take_off + 1][players["grounded"][: take_off + 1]][-1:]
    row = ledges.under(stood)[0] if len(stood) else None
    if row is None or ledges.surroundings[row].cycle:
        return None
    start = at_rest(ledges.walk(stood, RUNNING_TOWARDS[1 - heading])[: 3 * longest][-1:])
    actions = np.full(5 * longest, RUNNING_TOWARDS[1 + heading])
    xs = game.play(actions, start[0]).players["x"]
    start["frame"] = take_off - np.abs(xs - players["x"][take_off]).argmin()
    return start[0], actions


class _Presses:
    """Other frames for the press of one jump: the approach is kept, and the steering is free."""

    def __init__(
        self,
        route: Route,
        take_off: int,
        start: Any,
        approach: Array,
        after: list[Waypoint],
        budget: Budget,
    ) -> None:
        self._game, self._take_off, self._budget = route.game, take_off, budget
        self._first, self._approach = int(start["frame"]), approach
        self._trace = route.game.play(approach, start)
        self._after = after

    def window(self, longest: int, nearby: int) -> range:
        """Around the take-off, or a frame that is `nearby`. Empty if no press there works."""
        frames = sorted(range(-nearby, nearby + 1), key=abs)
        # Each trial is made as coarsely as the first frame that works allows.
        for detail, waypoints in (
            (resolutions.COARSE, self._after),
            (resolutions.COARSE, self._after[:1]),
            (resolutions.FINEST, self._after[:1]),
        ):
            self._waypoints = waypoints
            self._resolution = resolutions.resolution_of(detail, self._game.physics, 1)
            for frame in frames:
                if self._works(self._take_off + frame):
                    return self._around(self._take_off + frame, longest)
        return range(0)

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
        latest = min(frame + 1 + int(game.physics["jump_buffer_frames"]), game.frame_limit)
        waypoints = [Waypoint(deadline=latest, kind=TAKE_OFF_WAYPOINT), *self._waypoints]
        return search(
            game,
            self._budget,
            self._resolution,
            start=start,
            waypoints=waypoints,
            max_nodes=TRIAL_NODES,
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
