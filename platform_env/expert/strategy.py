"""All that the expert knows about one game: its plan, and the way on after each stumble."""

from typing import Any

import numpy as np

from platform_env.expert.plan import Plan, mean_actions
from platform_env.expert.planning.flights import sample_flights
from platform_env.expert.planning.ledges import NO_LEDGE, Guide, Ledges
from platform_env.expert.planning.planner import Effort, Node, Planner, cost_of
from platform_env.expert.records import STATIC, Cloud
from platform_env.expert.rehearsal import Rehearser
from platform_env.sim.actions import LEFT, NOTHING, RIGHT, useful_actions
from platform_env.sim.player_state import at_rest
from platform_env.sim.records import RUNNING, Array
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search.best_first import Budget

FIRST_PLAN = Effort(patience=3_000_000, limit=20_000_000, polishes=2)
LIMIT_A_SECOND = 6_000_000  # added to that limit for each second of the route
RECOVERY = Effort(patience=1_500_000, limit=8_000_000, polishes=0)
RECOVERY_TILES = 1.0  # stumbles that end this close together share a plan
JOIN_LEGS, JOIN_SECONDS = 3, 1.5  # rehearsed on joining a plan, and allowed for the first cue
FOREVER = 1e9  # seconds


class Strategy:
    """It follows from the game, the timing error and the frame skip, and from no episode."""

    def __init__(self, route: Route, rehearser: Rehearser, budget: Budget, share: float) -> None:
        """`route` is any that wins, and `share` of the usual effort. `plan` is None without one."""
        self.game = game = route.game
        self.rehearser, self._ledges = rehearser, Ledges(game)
        actions = useful_actions(game.level, game.tuning)
        self._flights = sample_flights(game.physics, actions, rehearser.frame_skip)
        self._recoveries: dict[bytes, Plan | None] = {}
        self._memory_mb, self._share = budget.memory_mb, share
        if not rehearser.lag:
            self.plan: Plan | None = Plan.by_the_clock(game, route.actions.tolist())
            return
        guide = Guide(game, route.players, self._ledges)
        planner = Planner(rehearser, self._ledges, guide, self._flights, budget)
        limit = FIRST_PLAN.limit + LIMIT_A_SECOND * len(route.actions) // game.fps
        self.plan = planner.plan(_around_start(game), FIRST_PLAN._replace(limit=limit).part(share))
        if self.plan:
            self._guide = Guide(game, game.play(self.actions()).players, self._ledges)

    def actions(self) -> Array:
        """The plan's, for each frame, when every delay is the mean."""
        assert self.plan
        return mean_actions(self.plan.steps, self.game.start, self.rehearser.lag)

    def route(self) -> Route:
        """Those actions, from the first that moves the player if nothing else moves."""
        game, actions = self.game, self.actions()
        places, skip = game.play(actions).players[["x", "y"]], self.rehearser.frame_skip
        still = max(int((places != places[0]).argmax()) - 1, 0) // skip * skip
        prompt = actions[max(self.rehearser.lag, still) :]
        trace = game.play(prompt)
        is_alike = trace.won and not len(game.world.motions)
        return Route(game, prompt[: len(trace.players) - 1] if is_alike else actions)

    def recovery(self, player: Array) -> Plan | None:
        """The plan from where this one player has come to rest."""
        return None if self._is_trapped(player) else self._recovery(self._typical(player))

    def _is_trapped(self, player: Array) -> bool:
        """A search that fails is slow, so one from the middle of the ledge speaks for them all."""
        row = int(self._ledges.known(player)[0])
        if row == NO_LEDGE or self._ledges.table["motion"][row] != STATIC:
            return False
        walk, middle = self._ledges.surroundings[row].walk, player.copy()
        for field in ("x", "y"):
            middle[field] = walk[field][len(walk) // 2]
        middle["frame"] = 0
        players = self._typical(middle)
        is_safe = self.game.play([NOTHING] * self.game.fps, players[0]).outcome == RUNNING
        return is_safe and not self._recovery(players)

    def _recovery(self, players: Array) -> Plan | None:
        key = players.tobytes()
        if key not in self._recoveries:
            # Each search has its own ledges, so that none depends on which stumble came first.
            ledges, budget = self._ledges.copy(), Budget(FOREVER, self._memory_mb)
            guide = self._guide.among(ledges)
            planner = Planner(self.rehearser, ledges, guide, self._flights, budget, self._join)
            self._recoveries[key] = planner.plan(players, RECOVERY.part(self._share))
        return self._recoveries[key]

    def _typical(self, player: Array) -> Array:
        """The players that stand for all who rest near this one."""
        typical = np.zeros(1, player.dtype)
        for field in player.dtype.names or ():  # and not the padding between fields
            typical[field] = at_rest(player)[field]
        typical["frame"] *= len(self.game.world.motions) > 0
        typical["jumped_frame"] = typical["landed_frame"] = typical["bounced_frame"] = -1
        typical["facing"], typical["can_cut"] = 1, False
        row = int(self._ledges.known(player)[0])
        if row == NO_LEDGE or self._ledges.table["motion"][row] != STATIC:
            return typical
        walk = self._ledges.surroundings[row].walk
        width = RECOVERY_TILES * self.game.physics["tile_size"]
        nearest = np.abs(walk["x"] - player["x"]).argmin()
        if nearest in (0, len(walk) - 1):
            walk = walk[[nearest]]
        else:
            walk = walk[walk["x"] // width == walk["x"][nearest] // width]
        players = np.repeat(typical, len(walk))
        for field in ("x", "y", "wall"):
            players[field] = np.roll(walk[field], -(len(walk) // 2))
        return players

    def _join(self, node: Node, cloud: Cloud) -> tuple[Plan, float] | None:
        """The rest of the first plan, from a node on one of its ledges, and what that adds."""
        assert self.plan
        plan, fps, joins = self.plan, self.game.fps, []
        here = node.trial.draft.ledges[-1]
        for leg, ledge in enumerate(plan.ledges[:-1]):
            held = np.append(NOTHING, plan.steps["action"][plan.steps["leg"] <= leg])[-1]
            if held != node.action or not _share_ground(ledge, here):
                continue
            rest = plan.from_leg(leg)
            rest.steps["wait"][0] += round(JOIN_SECONDS * fps)
            # Where things move, coming late matters all the way to the goal.
            legs = len(rest.ledges) if len(self.game.world.motions) else JOIN_LEGS
            part = rest.to_leg(legs, self.game.frame_limit)
            risk = self.rehearser.result(cloud, part.steps, part.ledges).risk
            planned = part.ledges["cost"][-1] - part.ledges["cost"][0]
            joins.append((rest, max(cost_of(risk) - planned, 0.0)))
        return min(joins, key=lambda join: join[1], default=None)


def _around_start(game: Game) -> Array:
    """Players on the spawn, and a few that are a frame's run to each side of it.

    Buttons pressed together at the start have no timing error, so a jump from the very spawn would
    look safe even if it lands on a ledge's last pixel, which the game's own engine may not grant.
    """
    players = np.array([game.start] * 8)
    for row, action, way in ((1, LEFT, -1), (2, RIGHT, 1)):
        runner = players[[row]]
        runner["vx"] = way * game.physics["run_speed"]
        moved = game.play([action], runner[0]).players[-1]
        if moved["grounded"] == game.start["grounded"]:
            players["x"][row] = moved["x"]
            players["y"][row] = moved["y"] if moved["grounded"] else game.start["y"]
    return players


def _share_ground(a: Any, b: Any) -> bool:
    if a["motion"] != b["motion"] or a["keys"] != b["keys"]:
        return False
    sides = (("left", "right"), ("top", "bottom"))
    return all(max(a[low], b[low]) <= min(a[high], b[high]) for low, high in sides)
