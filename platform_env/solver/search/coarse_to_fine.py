"""Looking for any route: coarsely, then where that came closest, then ever more finely."""

from typing import Literal

import numpy as np

from platform_env.sim.records import Array
from platform_env.solver.game import Game
from platform_env.solver.proof.bound import Bound
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Budget, Search, search
from platform_env.solver.search.reachability import Reachability

REFINING_NODES = 1_000_000  # for each search after the coarse one, which has no limit
FOCUS_NODES = 150_000
PROVED_NODES = 300_000  # for measuring the reach, once the verdict is known
RUN_UP_SECONDS = 1.0  # searched again before the jump of the nearest miss
SPAWN = np.zeros(0, np.int8)


class CoarseToFine:
    """What it has learnt stays readable when the budget ends."""

    def __init__(self, game: Game, frame_skip: int, budget: Budget) -> None:
        self._game, self._frame_skip, self._budget = game, frame_skip, budget
        self.reachability: Reachability | None = None
        self.proof: Literal["bound", "full search"] | None = None
        self.finest: resolutions.Detail = resolutions.COARSEST  # that was searched to its end
        self.ran_late = False  # that search met the time limit

    def run(self) -> Route | None:
        game = self._game
        coarsest = self._search(resolutions.COARSEST, SPAWN)
        if coarsest.found:
            return Route(game, coarsest.actions())
        bound = Bound(game, self._budget)
        self.reachability = reachability = Reachability(game, bound)
        reachability.add(coarsest, SPAWN)
        del coarsest  # one tree at a time is all that the memory budget allows for
        if bound.rules_out_the_goal():
            self.proof = "bound"

        route = self._try(
            reachability, resolutions.COARSE, SPAWN, PROVED_NODES if self.proof else None
        )
        route = route or self._press_on(reachability)
        if route or self.proof:
            return route
        for detail in (resolutions.FINE, resolutions.FINEST, resolutions.EXACT):
            route = self._try(reachability, detail, SPAWN, REFINING_NODES)
            if route or (detail is resolutions.FINEST and self.finest is not detail):
                return route  # where even that is too large, a full search is hopeless
        # Dying returns the player to the spawn, which is a new state only if the level has changed.
        if self.finest is resolutions.EXACT and (
            game.level.lives == 1 or not len(game.world.motions)
        ):
            self.proof = "full search"
        return None

    def _search(
        self, detail: resolutions.Detail, beginning: Array, max_nodes: int | None = None
    ) -> Search:
        game = self._game
        start = game.play(beginning).players[-1]
        resolution = resolutions.resolution_of(detail, game.physics, self._frame_skip)
        result = search(game, self._budget, resolution, start=start, max_nodes=max_nodes)
        tells_time = detail is resolutions.EXACT and len(game.world.motions)
        if tells_time or not (result.ran_late and result.exhausted):
            return result
        # A state that was first reached by a slow way may have hidden a quick way to it.
        del result
        resolution = resolutions.resolution_of(
            detail, game.physics, self._frame_skip, earliest_first=True
        )
        return search(game, self._budget, resolution, start=start, max_nodes=max_nodes)

    def _try(
        self,
        reachability: Reachability,
        detail: resolutions.Detail,
        beginning: Array,
        max_nodes: int | None,
    ) -> Route | None:
        result = self._search(detail, beginning, max_nodes)
        if result.found:
            return Route(self._game, beginning, result.actions())
        reachability.add(result, beginning)
        if result.exhausted and not len(beginning):
            self.finest, self.ran_late = detail, result.ran_late
        return None

    def _press_on(self, reachability: Reachability) -> Route | None:
        """Search finely round the nearest miss, and go on coarsely from each that is made."""
        game = self._game
        resolution = resolutions.resolution_of(resolutions.FINEST, game.physics, self._frame_skip)
        tried: set[int] = set()
        while (attempt := reachability.closest) and attempt.ledge not in tried:
            tried.add(attempt.ledge)
            players = game.play(attempt.actions).players
            last_stood = np.flatnonzero(players["grounded"]).max(initial=0)
            frame = max(last_stood - round(RUN_UP_SECONDS * game.fps), 0)
            beginning = attempt.actions[: frame - frame % self._frame_skip]
            start, waypoints = players[len(beginning)], [reachability.waypoint_at(attempt)]
            result = search(
                game,
                self._budget,
                resolution,
                start=start,
                waypoints=waypoints,
                max_nodes=FOCUS_NODES,
            )
            onward = np.concatenate([beginning, result.actions()])
            if result.found and game.play(onward).won:
                return Route(game, onward)
            reachability.add(result, beginning)
            if result.found and (
                route := self._try(reachability, resolutions.COARSE, onward, REFINING_NODES)
            ):
                return route
        return None
