"""Looking for any route: coarsely, then where that came closest, then ever more finely."""

from typing import Literal

import numpy as np

from platform_env.sim.records import Array
from platform_env.solver.budget import Budget
from platform_env.solver.diagnosis.misses import Misses, Target
from platform_env.solver.diagnosis.reachability import Reachability, States
from platform_env.solver.game import Game
from platform_env.solver.proof.bound import Bound
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Search, search
from platform_env.solver.solution import Miss

REFINING_NODES = 1_000_000  # for each search after the coarse one, which has no limit
FOCUS_NODES = 150_000
PROVED_NODES = 300_000  # for measuring the reach, once the verdict is known
RUN_UP_SECONDS = 1.0  # searched again before the jump of the nearest miss
SPAWN = np.zeros(0, np.int8)


class CoarseToFine:
    """What it has learnt stays readable when the budget ends."""

    def __init__(self, game: Game, frame_skip: int, budget: Budget) -> None:
        self.game, self.frame_skip, self.budget = game, frame_skip, budget
        self.reachability: Reachability | None = None
        self._misses: Misses  # once the first search has failed
        self.nearest_miss: Miss | None = None
        self.proof: Literal["bound", "full search"] | None = None
        self.finest: resolutions.Detail = resolutions.COARSEST  # that was searched to its end
        self.ran_late = False  # that search met the time limit

    def run(self) -> Route | None:
        game = self.game
        coarsest = self._search(resolutions.COARSEST, SPAWN)
        if coarsest.found:
            return Route(game, coarsest.actions())
        self.reachability, states = Reachability(game), States.of(coarsest)
        self.reachability.add(states)
        bound = Bound(game, self.budget)
        self._misses = Misses(game, bound, self.reachability, self.budget)
        self._note_misses(coarsest, states, SPAWN)
        del coarsest, states  # one tree at a time is all that the memory budget allows for
        if bound.rules_out_the_goal():
            self.proof = "bound"

        route = self._try(resolutions.COARSE, SPAWN, PROVED_NODES if self.proof else None)
        route = route or self._press_on()
        if route or self.proof:
            return route
        for detail in (resolutions.FINE, resolutions.FINEST, resolutions.EXACT):
            route = self._try(detail, SPAWN, REFINING_NODES)
            if route or (detail is resolutions.FINEST and self.finest is not detail):
                return route  # where even that is too large, a full search is hopeless
        if self.finest is resolutions.EXACT and not _dying_may_help(game):
            self.proof = "full search"
        return None

    def _search(
        self, detail: resolutions.Detail, beginning: Array, max_nodes: int | None = None
    ) -> Search:
        game = self.game
        start = game.play(beginning).players[-1]
        resolution = resolutions.resolution_of(detail, game.physics, self.frame_skip)
        result = search(game, self.budget, resolution, start=start, max_nodes=max_nodes)
        tells_time = detail is resolutions.EXACT and len(game.world.motions)
        if tells_time or not (result.ran_late and result.exhausted):
            return result
        # A state that was first reached by a slow way may have hidden a quick way to it.
        del result
        resolution = resolutions.resolution_of(
            detail, game.physics, self.frame_skip, earliest_first=True
        )
        return search(game, self.budget, resolution, start=start, max_nodes=max_nodes)

    def _try(
        self, detail: resolutions.Detail, beginning: Array, max_nodes: int | None
    ) -> Route | None:
        result = self._search(detail, beginning, max_nodes)
        if result.found:
            return Route(self.game, beginning, result.actions())
        self._note(result, beginning)
        if result.exhausted and not len(beginning):
            self.finest, self.ran_late = detail, result.ran_late
        return None

    def _note(self, failed: Search, beginning: Array) -> None:
        assert self.reachability
        states = States.of(failed)
        self.reachability.add(states)
        self._note_misses(failed, states, beginning)

    def _note_misses(self, failed: Search, states: States, beginning: Array) -> None:
        self._misses.add(failed, states, beginning)
        self.nearest_miss = self._misses.closest.miss if self._misses.closest else None

    def _press_on(self) -> Route | None:
        """Search finely round the nearest miss, and go on coarsely from each that is made."""
        game = self.game
        resolution = resolutions.resolution_of(resolutions.FINEST, game.physics, self.frame_skip)
        tried: set[Target] = set()
        while (attempt := self._misses.closest) and attempt.target not in tried:
            tried.add(attempt.target)
            players = game.play(attempt.actions).players
            last_stood = np.flatnonzero(players["grounded"]).max(initial=0)
            frame = max(last_stood - round(RUN_UP_SECONDS * game.fps), 0)
            beginning = attempt.actions[: frame - frame % self.frame_skip]
            start, waypoints = players[len(beginning)], [self._misses.waypoint_at(attempt.target)]
            result = search(
                game,
                self.budget,
                resolution,
                start=start,
                waypoints=waypoints,
                max_nodes=FOCUS_NODES,
            )
            onward = np.concatenate([beginning, result.actions()])
            if result.found and game.play(onward).won:
                return Route(game, onward)
            self._note(result, beginning)
            if result.found and (route := self._try(resolutions.COARSE, onward, REFINING_NODES)):
                return route
        return None


def _dying_may_help(game: Game) -> bool:
    """A new life starts in a new state if the level has changed, or if it starts elsewhere."""
    kinds = {box.kind for box in game.level.boxes}
    lasting = {"key", "checkpoint"} | ({"enemy"} if game.physics["stomp_speed"] else set())
    lasting |= {"pickup"} if any(map(game.level.counts, game.level.pickups)) else set()
    return game.level.lives > 1 and bool(len(game.world.motions) or kinds & lasting)
