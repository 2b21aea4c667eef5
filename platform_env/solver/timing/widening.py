"""From a route that merely wins to one that a person could follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import NOWHERE, Budget, Waypoint, search
from platform_env.solver.timing.windows import TRIAL_NODES, Presses

COMFORTABLE_SECONDS = 0.25  # a window that needs no widening: ±2σ for a player with 61 ms
HARSH_SECONDS = 0.16  # a window that is worth a detour: ±2σ at 40 ms
RUN_UP_SECONDS = (0.3, 0.15)  # of running, to leave before a jump, if the ledge has room
DETOUR_JUMPS_BACK = (1, 2, 5)  # where a detour may part from the route
DETOUR_JUMPS = 8  # at most, before it is level with the route again
ENDING_NODES = 20_000  # for the search that finishes a changed route


class Timed(NamedTuple):
    route: Route
    windows: list[range]  # of its first jumps, which are settled

    @property
    def next_take_off(self) -> int | None:
        return next(iter(self.route.take_offs[len(self.windows) :]), None)

    def is_harsh(self, jump: int) -> bool:
        return len(self.windows[jump]) < HARSH_SECONDS * self.route.game.fps


def widest(route: Route, frame_skip: int, budget: Budget) -> Timed:
    """Settle the jumps in order: drop one if it is needless, widen it, or else go round it."""
    widener, timed = _Widener(frame_skip, budget), Timed(route, [])
    changes_left = 3 * len(route.take_offs)  # each may bring new jumps
    while (take_off := timed.next_take_off) is not None:
        changes_left -= 1
        if changes_left < 0:
            timed.windows.append(Presses(timed.route, take_off, budget).window())
            continue
        timed = widener.settled(timed)
        if timed.windows and timed.is_harsh(-1):
            timed = widener.round_last(timed) or timed
    return _recounted(timed, budget)


def _recounted(timed: Timed, budget: Budget) -> Timed:
    """A jump may have an easier task now than when its window was counted."""
    route, comfortable = timed.route, COMFORTABLE_SECONDS * timed.route.game.fps
    windows = [
        max(window, Presses(route, take_off, budget).window(), key=len)
        if len(window) < comfortable
        else window
        for take_off, window in zip(route.take_offs, timed.windows, strict=True)
    ]
    return Timed(route, windows)


class _Widener:
    """Each change keeps a route's beginning and searches for a new end, so it still wins."""

    def __init__(self, frame_skip: int, budget: Budget, no_jump_zones: Array = NOWHERE) -> None:
        self._frame_skip, self._budget, self._no_jump_zones = frame_skip, budget, no_jump_zones

    def settled(self, timed: Timed) -> Timed:
        """With one more window, unless all the jumps left were needless."""
        while (take_off := timed.next_take_off) is not None:
            simpler = self._without(timed.route, take_off)
            if simpler is None:
                route, window = self._widened(timed.route, take_off)
                return Timed(route, [*timed.windows, window])
            timed = Timed(simpler, timed.windows)
        return timed

    def round_last(self, timed: Timed) -> Timed | None:
        """A way past the last settled jump that takes off elsewhere, and has wider windows."""
        route, index, frames = timed.route, len(timed.windows) - 1, len(timed.windows[-1])
        take_off, physics = route.take_offs[index], route.game.physics
        if take_off not in route.from_ground:
            return None
        x, y = route.players["x"][take_off], route.players["y"][take_off]
        across, down = physics["tile_size"] + frames * physics["run_speed"], physics["height"] / 2
        no_jump_zones = np.vstack(
            [self._no_jump_zones, (x - across, y - down, x + across, y + down)]
        )
        wary = _Widener(self._frame_skip, self._budget, no_jump_zones)
        onward = route.distance_to_goal(
            min((f for f in route.from_ground if f > take_off), default=-1)
        )
        for first in sorted({max(index + 1 - back, 0) for back in DETOUR_JUMPS_BACK}, reverse=True):
            other = wary._finished(route, self._to_last_flight(route, route.take_offs[first]))
            if other is None:
                continue
            detour = wary._settled_until(Timed(other, timed.windows[:first]), onward, frames)
            if detour:
                self._no_jump_zones = no_jump_zones
                # Each round ends with wider windows than it began, so this recursion ends.
                harsh = (i for i in range(first, len(detour.windows)) if detour.is_harsh(i))
                if (last := next(harsh, None)) is None:
                    return detour
                return self.round_last(Timed(detour.route, detour.windows[: last + 1])) or detour
        return None

    def _settled_until(self, timed: Timed, distance_to_goal: float, frames: int) -> Timed | None:
        """Until it is that near the goal; None if a window on the way is no wider than `frames`."""
        for _ in range(DETOUR_JUMPS):
            take_off = timed.next_take_off
            if take_off is None or timed.route.distance_to_goal(take_off) < distance_to_goal:
                return timed
            count, timed = len(timed.windows), self.settled(timed)
            if any(len(window) <= frames for window in timed.windows[count:]):
                break
        return None

    def _to_last_flight(self, route: Route, take_off: int) -> Array:
        """The actions up to the press before this one, which are all that its window rests on."""
        return route.actions[: self._on_step(route.previous_take_off(take_off) + self._frame_skip)]

    def _without(self, route: Route, take_off: int) -> Route | None:
        if take_off not in route.from_ground:
            return None
        beginning = self._to_last_flight(route, take_off)
        other = self._finished(route, beginning, route.waypoints_after(take_off)[:1])
        return other if other and len(other.take_offs) < len(route.take_offs) else None

    def _widened(self, route: Route, take_off: int) -> tuple[Route, range]:
        index = route.take_offs.index(take_off)
        presses = Presses(route, take_off, self._budget)
        window = presses.window()
        if roomier := self._with_run_up(route, index, window):
            other = Presses(roomier, roomier.take_offs[index], self._budget)
            if len(wider := other.window()) > len(window):
                route, take_off, presses, window = roomier, roomier.take_offs[index], other, wider
        middle = self._on_step((window.start + window.stop - 1 + self._frame_skip) // 2)
        is_better = middle != take_off and middle in window
        if is_better and (lead_up := presses.before(middle, self._frame_skip)):
            waypoints = [presses.take_off_waypoint(middle), route.waypoints_after(take_off)[0]]
            centred = self._finished(route, lead_up[0], waypoints)
            if centred and centred.take_offs[: index + 1] == [*route.take_offs[:index], middle]:
                return centred, window
        return route, window

    def _with_run_up(self, route: Route, index: int, window: range) -> Route | None:
        """Where the landing cuts a window short: a route that lands sooner, or steps back."""
        game, take_off = route.game, route.take_offs[index]
        player = route.players[take_off]
        is_cut_short = window.start <= player["landed_frame"] and take_off in route.from_ground
        if not is_cut_short or len(window) >= COMFORTABLE_SECONDS * game.fps:
            return None
        apex = route.players[min(take_off + int(game.physics["apex_frames"]), len(route.actions))]
        step = np.sign(apex["x"] - player["x"]) * game.physics["run_speed"]
        here = route.waypoint_before(take_off)._replace(radius=abs(step), may_jump=False)
        for seconds in RUN_UP_SECONDS:
            back = here._replace(x=here.x - step * seconds * game.fps)
            other = self._finished(route, self._to_last_flight(route, take_off), [back])
            if other and set(other.take_offs[index : index + 1]) & set(other.from_ground):
                return other
        return None

    def _finished(
        self, route: Route, beginning: Array, waypoints: Sequence[Waypoint] = ()
    ) -> Route | None:
        """A route with that beginning, which runs the waypoints on its way."""
        game = route.game
        parts, start = [beginning], game.play(beginning).players[-1]
        for stops in (waypoints, ()) if waypoints else ((),):
            leg = self._leg(route, start, stops)
            if leg is None:
                return None
            parts.append(leg)
            trace = game.play(leg, start)
            if trace.won:
                break
            start = trace.players[-1]
        return Route(game, *parts)

    def _leg(self, route: Route, start: np.void, waypoints: Sequence[Waypoint]) -> Array | None:
        game = route.game
        for detail in (
            (resolutions.COARSE,) if waypoints else (resolutions.COARSEST, resolutions.COARSE)
        ):
            result = search(
                game,
                self._budget,
                resolutions.resolution_of(detail, game.physics, self._frame_skip),
                start=start,
                waypoints=waypoints,
                no_jump_zones=self._no_jump_zones,
                max_nodes=TRIAL_NODES if waypoints else ENDING_NODES,
            )
            if result.found:
                return result.actions()
        return None

    def _on_step(self, frame: int) -> int:
        return frame - frame % self._frame_skip
