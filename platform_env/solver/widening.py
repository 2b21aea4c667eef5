"""From a route that merely wins to one that a person could follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array
from platform_env.solver import grains
from platform_env.solver.route import Route
from platform_env.solver.search import NOWHERE, Budget, Stop, search
from platform_env.solver.windows import TRIAL_NODES, Presses

COMFORTABLE_SECONDS = 0.25  # a window that needs no widening: ±2σ for a player with 61 ms
RUN_UP_SECONDS = (0.3, 0.15)  # of running, to leave before a jump, if the ledge has room
ENDING_NODES = 40_000  # for the search that finishes a changed route
DETOURS = 3  # attempts to go round the tightest jump
DETOUR_NODES = 100_000  # none starts after this much widening; a count, unlike a time, repeats


class Timed(NamedTuple):
    route: Route
    windows: list[range]  # one for each take-off

    @property
    def tightest(self) -> float:
        return min(map(len, self.windows), default=np.inf)


def widest(route: Route, frame_skip: int, budget: Budget) -> Timed:
    """The best route that can be made of this one, or found beside it."""
    widener, enough = _Widener(frame_skip, budget), budget.nodes_searched + DETOUR_NODES
    best = latest = widener.polished(route)
    for _ in range(DETOURS):
        if best.tightest >= COMFORTABLE_SECONDS * route.game.fps or budget.nodes_searched > enough:
            break
        detour = widener.round_tightest(latest)
        if detour is None:
            break
        latest = widener.polished(detour)
        best = latest if latest.tightest > best.tightest else best
    return best


class _Widener:
    """Each change keeps a route's beginning and searches for a new end, so it still wins."""

    def __init__(self, frame_skip: int, budget: Budget) -> None:
        self._frame_skip, self._budget, self._shunned = frame_skip, budget, NOWHERE

    def polished(self, route: Route) -> Timed:
        """Jump by jump: drop it if it is needless, else make room for it and press mid-window."""
        windows: dict[int, range] = {}  # by the frame of the take-off
        changes_left = 4 * len(route.take_offs)  # a new end may bring new jumps
        while untimed := [frame for frame in route.take_offs if frame not in windows]:
            take_off, changes_left = untimed[0], changes_left - 1
            if changes_left < 0:
                windows[take_off] = Presses(route, take_off, self._budget).window()
            elif simpler := self._without(route, take_off):
                route = simpler
            else:
                route, take_off, window = self._widened(route, take_off)
                windows[take_off] = window
        return Timed(route, [windows[frame] for frame in route.take_offs])

    def round_tightest(self, timed: Timed) -> Route | None:
        """A route that makes no jump from near the tightest of this one, or of earlier ones."""
        route, physics = timed.route, timed.route.game.physics
        player = route.players[route.take_offs[list(map(len, timed.windows)).index(timed.tightest)]]
        across = physics["tile_size"] + timed.tightest * physics["run_speed"]
        x, y, down = player["x"], player["y"], physics["tile_size"] / 2
        self._shunned = np.vstack([self._shunned, (x - across, y - down, x + across, y + down)])
        return self._finished(route, route.actions[:0])

    def _without(self, route: Route, take_off: int) -> Route | None:
        if take_off not in route.from_ground:
            return None
        beginning = route.actions[: self._on_step(take_off)]
        other = self._finished(route, beginning, route.stops_after(take_off)[:1])
        return other if other and len(other.take_offs) < len(route.take_offs) else None

    def _widened(self, route: Route, take_off: int) -> tuple[Route, int, range]:
        index = route.take_offs.index(take_off)
        presses = Presses(route, take_off, self._budget)
        window = presses.window()
        if roomier := self._with_run_up(route, index, window):
            other = Presses(roomier, roomier.take_offs[index], self._budget)
            if len(wider := other.window()) > len(window):
                route, take_off, presses, window = roomier, roomier.take_offs[index], other, wider
        middle = self._on_step((window.start + window.stop - 1 + self._frame_skip) // 2)
        lead_up = presses.before(middle) if middle != take_off and middle in window else None
        if lead_up:
            errand = [presses.take_off_stop(middle), route.stops_after(take_off)[0]]
            centred = self._finished(route, lead_up[0], errand)
            if centred and centred.take_offs[: index + 1] == [*route.take_offs[:index], middle]:
                return centred, middle, window
        return route, take_off, window

    def _with_run_up(self, route: Route, index: int, window: range) -> Route | None:
        """Where the landing cuts a window short: a route that lands sooner, or steps back."""
        game, take_off = route.game, route.take_offs[index]
        player = route.players[take_off]
        is_cut_short = window.start <= player["landed_frame"] and take_off in route.from_ground
        if not is_cut_short or len(window) >= COMFORTABLE_SECONDS * game.fps:
            return None
        apex = route.players[min(take_off + int(game.physics["apex_frames"]), len(route.actions))]
        step = np.sign(apex["x"] - player["x"]) * game.physics["run_speed"]
        kept = self._on_step(route.previous_take_off(take_off) + self._frame_skip)
        here = route.stop_before(take_off)._replace(radius=abs(step), may_jump=False)
        for seconds in RUN_UP_SECONDS:
            back = here._replace(x=here.x - step * seconds * game.fps)
            other = self._finished(route, route.actions[:kept], [back])
            if other and set(other.take_offs[index : index + 1]) & set(other.from_ground):
                return other
        return None

    def _finished(
        self, route: Route, beginning: Array, errand: Sequence[Stop] = ()
    ) -> Route | None:
        """A route with that beginning, which runs the errand on its way."""
        game = route.game
        parts, start = [beginning], game.play(beginning).players[-1]
        for stops in (errand, ()) if errand else ((),):
            leg = self._leg(route, start, stops)
            if leg is None:
                return None
            parts.append(leg)
            trace = game.play(leg, start)
            if trace.won:
                break
            start = trace.players[-1]
        return Route(game, *parts)

    def _leg(self, route: Route, start: np.void, errand: Sequence[Stop]) -> Array | None:
        game = route.game
        for rung in (grains.COARSE,) if errand else (grains.SKETCH, grains.COARSE):
            result = search(
                game,
                self._budget,
                grains.grain_of(rung, game.physics, self._frame_skip),
                start=start,
                errand=errand,
                shunned=self._shunned,
                max_nodes=TRIAL_NODES if errand else ENDING_NODES,
            )
            if result.found:
                return result.actions()
        return None

    def _on_step(self, frame: int) -> int:
        return frame - frame % self._frame_skip
