"""Searching again where a plan loses attempts, and joining the best legs that were found."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from platform_env.expert.copies import Copies, Timing
from platform_env.expert.ledges import Ledges
from platform_env.expert.plan import Plan
from platform_env.expert.planning.places import Guide, ways_along
from platform_env.expert.planning.search import Found, Search
from platform_env.expert.rehearsal import Rehearser
from platform_env.expert.settings import Settings
from platform_env.sim.actions import RUNNING_TOWARDS
from platform_env.sim.records import Array
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.game import Game

HOPELESS = 0.9  # with so much in doubt, too few copies win to tell what is at stake


class Planned(NamedTuple):
    plan: Plan
    headroom: float  # the share of attempts that further searches might still gain


class Planner:
    def __init__(self, game: Game, timing: Timing, settings: Settings, budget: Budget) -> None:
        self._game, self._timing, self._settings, self._budget = game, timing, settings, budget
        self.judges = Rehearser(
            game, timing, Copies.judges(timing, settings.judges), budget, settings.retry_share
        )

    def first_plan(self, route: Array) -> Planned | None:
        """`route` is the players along any way to the goal. Raises OutOfBudgetError."""
        settings, start = self._settings, _around_start(self._game, route)
        found = self._search(self._guide(route), start, 0).run()
        first = self._plan(found, start)
        if found is None or first is None:
            return None
        plans, best = [first], first
        at_stake = min((1 - first.risk) * found.doubt / (1 - found.doubt + 1e-9), first.risk)
        is_worth_it = at_stake > settings.worth_restarting or found.doubt > HOPELESS
        with suppress(OutOfBudgetError):
            for seed in range(1, settings.searches if is_worth_it else 0):
                if _agree(plans, settings) or self._budget.work > settings.restart_work:
                    break
                search = self._search(self._guide(best.players), start, seed)
                search.known.add(best, _safe_legs(best, settings))
                plans += filter(None, [self._plan(search.run(), start)])
                best = _safest(plans)
            if _spread(plans) > settings.agreement:
                search = self._search(self._guide(best.players), start, settings.searches)
                for plan in plans:
                    search.known.add(plan, range(1, len(plan.ledges)))
                joined = self._plan(search.run(finds_legs=False), start)
                best = _safest([best, joined or best])
        return Planned(best, _headroom(best, plans, settings.untested_share * at_stake))

    def recovery(self, plan: Plan, players: Array) -> Plan | None:
        """From players who have come to rest off that plan's way. Raises OutOfBudgetError."""
        search = self._search(self._guide(plan.players), players, 0)
        search.known.add(plan, range(1, len(plan.ledges)))
        return self._plan(search.run(rejoins=True), players)

    def _guide(self, route: Array) -> Guide:
        self._game.follow(route)
        return Guide(self._game, route, Ledges(self._game, route))

    def _search(self, guide: Guide, players: Array, seed: int) -> Search:
        copies = Copies.of(self._timing, self._settings, seed)
        # Among moving things, a stumble spoils the timing of all that follows.
        retry_share = self._settings.retry_share * (not self._game.meets_moving_things(guide.route))
        rehearser = Rehearser(self._game, self._timing, copies, self._budget, retry_share)
        return Search(rehearser, guide, self._settings, players, seed)

    def _plan(self, found: Found | None, players: Array) -> Plan | None:
        return found and Plan.of(self.judges, players[:1], found.changes)


def _agree(plans: Sequence[Plan], settings: Settings) -> bool:
    best, *others = sorted(plan.risk for plan in plans)
    return best < settings.risky or (bool(others) and others[0] - best < settings.agreement)


def _headroom(best: Plan, plans: Sequence[Plan], untested: float) -> float:
    """As far as the second best search fell short, but searches may also agree by chance."""
    risks = sorted(plan.risk for plan in plans)
    short = risks[1] - best.risk if len(plans) > 1 else 0.0
    return min(max(short, untested / len(plans)), best.risk)


def _safest(plans: Iterable[Plan]) -> Plan:
    return min(plans, key=lambda plan: plan.risk)


def _spread(plans: Sequence[Plan]) -> float:
    return float(np.ptp([plan.risk for plan in plans]))


def _safe_legs(plan: Plan, settings: Settings) -> list[int]:
    """Those that lose next to nothing, and don't lead into one that does."""
    is_safe = plan.losses < settings.risky / 2
    return (np.flatnonzero((is_safe & np.append(is_safe[1:], True))[1:]) + 1).tolist()


def _around_start(game: Game, route: Array) -> Array:
    """Players on the spawn, and a few that are a frame's run to each side of it.

    Buttons pressed together at the start have no timing error, so a jump from the very spawn would
    look safe even if it lands on a ledge's last pixel, which the game's own engine may not grant.
    """
    players = np.array([game.start] * 8)
    for row, way in enumerate(reversed(ways_along(route)), 1):
        runner = players[[row]]
        runner["vx"] = way * game.physics["run_speed"]
        moved = game.play([RUNNING_TOWARDS[way + 1]], runner[0]).players[-1]
        if moved["grounded"] == game.start["grounded"]:
            players["x"][row] = moved["x"]
            players["y"][row] = moved["y"] if moved["grounded"] else game.start["y"]
    return players
