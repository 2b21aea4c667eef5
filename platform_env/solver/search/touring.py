"""Looking for a route through many pickups: a few at a time, and in another order if stuck."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array
from platform_env.sim.world.tours import have_taken, stops_along
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import search

USUAL_NODES, MANY_NODES = 40_000, 400_000  # of one search
CELLS_A_FRAME = 10  # of the distance field, that are filled in the time of one frame


class Attempt(NamedTuple):
    tour: list[int]
    kept: int  # how many stops of the way so far it keeps
    detail: resolutions.Detail
    nodes: int


class Touring:
    """It proves nothing. What it has found stays, so a second `run` goes on from there."""

    def __init__(self, game: Game, frame_skip: int, budget: Budget) -> None:
        self._game, self._frame_skip, self._budget = game, frame_skip, budget
        self.tour, self.made = game.tour, 0  # so many stops are made, by the way so far
        self._actions = np.zeros(0, np.int8)
        self._stands = np.zeros((0, 2), int)  # the stops made and the frame, where it can resume
        self._route: Route | None = None

    def run(self, *, thorough: bool) -> Route | None:
        while not self._route and any(map(self._gains, self._attempts(thorough))):
            pass
        self._game.tour = self.tour
        return self._route

    def _attempts(self, thorough: bool) -> Iterator[Attempt]:
        """The cheapest first. The last stop is made again, since it may have led into a trap."""
        tour, made = self.tour, self.made
        for detail in (resolutions.COARSEST, resolutions.COARSE):
            yield Attempt(tour, made - 1, detail, USUAL_NODES)
        if not thorough:
            return
        yield Attempt(tour, made - 1, resolutions.COARSE, MANY_NODES)
        for other, kept in _other_orders(tour, made):
            yield Attempt(other, kept, resolutions.COARSE, 2 * USUAL_NODES)
        for detail in (resolutions.FINE, resolutions.FINEST):
            yield Attempt(tour, made - 1, detail, MANY_NODES)

    def _gains(self, attempt: Attempt) -> bool:
        """Whether it wins, or stands somewhere with more stops made."""
        game = self._game
        if attempt.tour != game.tour:
            self._budget.spend(len(game.world.distance_field) // CELLS_A_FRAME)
            game.tour = attempt.tour
        # The start may have more stops made than are kept.
        frame = self._stands[self._stands[:, 0] <= attempt.kept, 1].max(initial=0)
        beginning = self._actions[: frame - frame % self._frame_skip]
        result = search(
            game,
            self._budget,
            resolutions.resolution_of(attempt.detail, game.physics, self._frame_skip),
            start=game.play(beginning).players[-1],
            max_nodes=attempt.nodes,
        )
        if result.found:
            self.tour, self._route = attempt.tour, Route(game, beginning, result.actions())
            return True
        made = game.stops_made(result.players) * _is_standing(result.players)
        if made.max() <= self.made:
            return False
        self.made = int(made.max())
        self._actions = np.concatenate([beginning, result.actions(int(made.argmax()))])
        players = game.play(self._actions).players
        # The stops that are made go in the order in which the way came by them.
        times = have_taken(game.world, 0, players).argmax(axis=0)
        self.tour = sorted(attempt.tour[: self.made], key=times.item) + attempt.tour[self.made :]
        frames = np.union1d([0], np.flatnonzero(_is_standing(players)))
        stops, firsts = np.unique(
            stops_along(game.world, 0, self.tour, players[frames]), return_index=True
        )
        self._stands = np.column_stack([stops, frames[firsts]])
        return True


def _is_standing(players: Array) -> Array:
    return np.asarray(players["grounded"] | players["climbing"])


def _other_orders(tour: list[int], made: int) -> Iterator[tuple[list[int], int]]:
    """For a way that is stuck after so many stops. Each comes with the stops that it leaves alone.

    The next stop may need a later one's move or key, or lie behind a drop that has no way back. Or
    the last few may lie beyond such a drop.
    """
    stuck, later = tour[made : made + 1], tour[made + 1 :]
    if later:
        yield tour[:made] + later + stuck, made
    for back in dict.fromkeys(min(2**power, made) for power in range(made.bit_length() + 1)):
        before, moved = tour[: made - back], tour[made - back : made]
        if stuck and moved:
            yield before + stuck + moved + later, made - back
        if later and moved:
            yield before + stuck + later + moved, made - back
