"""A plan: the changes of action that lead to the goal, each with its cue."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert.ledges import Ledges
from platform_env.expert.records import (
    ANY_DAMAGE,
    ARRIVED,
    CLOCK,
    NO_LEDGE,
    NOWHERE,
    Change,
    new_ledge,
)
from platform_env.expert.rehearsal import Draft, Rehearser, timeline
from platform_env.sim.actions import NOTHING
from platform_env.sim.records import Array
from platform_env.solver.route import Route


class Plan(NamedTuple):
    steps: Array  # STEP; the last only waits for the win
    ledges: Array  # LEDGE: where it begins, and where each leg ends
    actions: Array  # what reaches the game on each frame, when every delay is the mean
    players: Array  # PLAYER: before each of those frames, and after the last
    arrivals: Array  # the index of `players` at each ledge
    losses: Array  # the share of attempts that is lost on the way to each
    risk: float

    @classmethod
    def of(cls, judges: Rehearser, start: Array, changes: Sequence[Change]) -> "Plan | None":
        """From this one player. None if the changes don't win with mean delays.

        It depends on nothing that found the changes, so they are all that need be stored.
        """
        game, first = judges.game, int(start["frame"][0])
        landing = [(change.frame + judges.lag, change.action) for change in changes]
        actions = timeline(landing, NOTHING, range(first, game.frame_limit))
        trace = game.play(actions, start[0])
        if not trace.won:
            return None
        players = trace.players.copy()
        arrivals, ledges = _ledges_along(Ledges(game, players), players)
        legs = arrivals[1:-1].searchsorted([frame - first for frame, _ in landing], "right") + 1
        changes = [each._replace(leg=leg) for each, leg in zip(changes, legs.tolist(), strict=True)]
        cloud = judges.start(start)
        steps = judges.calibrated(cloud, Draft(tuple(changes), ledges, int(players["frame"][-1])))
        if steps is None:
            return None
        # A stray is a stumble, but for those legs where some copy strays and still arrives.
        endings = judges.endings(cloud, steps, ledges)
        ledges["lenient"] = ledges["detoured"]
        if (endings["how"] != ARRIVED).any() and len(ledges) > 2:
            endings = judges.endings(cloud, steps, ledges)
        lost_on = endings["leg"][endings["how"] != ARRIVED]
        losses = np.bincount(lost_on, minlength=len(ledges)) / len(endings)
        actions = actions[: len(players) - 1].copy()
        return cls(steps, ledges, actions, players, arrivals, losses, judges.risk(endings))

    @classmethod
    def by_the_clock(cls, judges: Rehearser, route: Route) -> "Plan":
        """Each change on its own frame, which is all that a player without timing error needs."""
        frames = np.flatnonzero(np.diff(route.actions, prepend=NOTHING)).tolist()
        changes = [Change(frame, int(route.actions[frame]), CLOCK) for frame in frames]
        plan = cls.of(judges, route.players[:1], changes)
        assert plan  # as the route wins
        return plan

    def held_before(self, leg: int) -> int:
        """The action that is down as that leg begins."""
        earlier = self.steps["action"][self.steps["leg"] < leg]
        return int(earlier[-1]) if len(earlier) else NOTHING


def _ledges_along(ledges: Ledges, players: Any) -> tuple[Array, Array]:
    """The start, each touchdown or step onto another ledge, and the win: when, and where."""
    stands = np.flatnonzero(players["grounded"][:-1])
    stands = np.union1d([0], stands)
    rows = ledges.under(players[stands], bounces=False)
    has_landed = players["landed_frame"][stands] == players["frame"][stands]
    is_new = np.append(True, (rows[1:] != rows[:-1]) | has_landed[1:])
    rows = rows[is_new]
    table = np.append(ledges.table, new_ledge(NOWHERE))[np.append(rows, NO_LEDGE)]
    table["by_landing"][1:-1] = rows[1:] == rows[:-1]
    table["damage"] = ANY_DAMAGE  # after a hit, to go on is better than to start again
    ledges.require_pickups(table[:-1], players[stands[is_new]])
    return np.append(stands[is_new], len(players) - 1), table
