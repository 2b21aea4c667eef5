"""All that the expert knows about one game: its plan, and the way on after each stumble."""

from contextlib import suppress

import numpy as np

from platform_env.expert.copies import Timing
from platform_env.expert.ledges import walk_along
from platform_env.expert.plan import Plan
from platform_env.expert.planning.restarts import Planner
from platform_env.expert.records import joined
from platform_env.expert.rehearsal import changes_of, pace_of
from platform_env.expert.settings import RECOVERY
from platform_env.expert.stored import StoredPlan
from platform_env.sim.actions import NOTHING
from platform_env.sim.player_state import STATES, at_rest
from platform_env.sim.records import RUNNING, Array
from platform_env.sim.world.kinds import ENEMY
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search.state_hash import MEMORY_TILES

SHARES_OF_A_TILE = np.array([4, 2, 6, 0, 8, 1, 7, 3, 5]) / 8  # where its players stand
RECOVERY_SECONDS, RECOVERY_SHARE = 0.5, 0.05  # of work: that, and this share of the route's time
RECOVERY_MB = 100


class Strategy:
    """It follows from the game, the timing and the plan, and from no episode."""

    def __init__(self, game: Game, timing: Timing, plan: Plan, headroom: float = 0.0) -> None:
        """`headroom` is the share of attempts that further searches might still gain."""
        self.game, self.timing, self.plan, self.headroom = game, timing, plan, headroom
        self.pace = pace_of(game, timing)
        self.seconds_spent = 0.0  # of counted work, on plans for after a stumble
        self._recoveries: dict[bytes, Plan | None] = {}

    @property
    def risk(self) -> float:
        """The share of attempts that its rehearsal lost, with part of those that stumbled."""
        return self.plan.risk

    def stored(self) -> StoredPlan:
        return StoredPlan.of(self.plan, self.game.fps, self.timing.lag)

    def route(self) -> Route:
        """The plan with mean delays. It begins at its first move, unless it meets moving things."""
        game, actions, skip = self.game, self.plan.actions, self.timing.frame_skip
        places = self.plan.players[["x", "y"]]
        still = max(int((places != places[0]).argmax()) - 1, 0) // skip * skip
        prompt = actions[max(self.timing.lag, still) :]
        trace = game.play(prompt)
        is_alike = trace.won and not game.meets_moving_things(self.plan.players)
        return Route(game, prompt[: len(trace.players) - 1] if is_alike else actions)

    def recovery(self, player: Array) -> Plan | None:
        """The plan from where this one player has come to rest."""
        resting, span = self._at_rest(player), self._flat_span(player)
        if span is None:
            return self._recovery(resting)
        return None if self._is_trap(resting, span) else self._recovery(self._near(resting, span))

    def _at_rest(self, player: Array) -> Array:
        """With nothing that can't matter, so that players who are alike have the same bytes."""
        plain, resting = np.zeros(1, player.dtype), at_rest(player)
        for field, state in STATES.items():  # and not the padding between fields
            plain[field] = state.start if state.compared == "never" else resting[field]
        plain["stomped"] &= ~self.game.idle_pickups
        plain["frame"] *= len(self.game.world.motions) > 0
        plain["stomped"] &= ~self._far_enemies(player)
        return plain

    def _far_enemies(self, player: Array) -> Array:
        """As bits. Each that some have stomped and some not would double the plans to be made."""
        boxes, x, y = self.game.world.boxes, player["x"][0], player["y"][0]
        across = np.maximum(boxes["left"] - x, x - boxes["right"])
        apart = np.maximum(across, np.maximum(boxes["top"] - y, y - boxes["bottom"]))
        is_far = (boxes["kind"] == ENEMY) & (apart > MEMORY_TILES * self.game.level.tile_size)
        bits = np.isin(np.arange(8 * player["stomped"].size), boxes["number"][is_far])
        return np.packbits(bits, bitorder="little")

    def _flat_span(self, player: Array) -> tuple[float, float] | None:
        """The least and greatest x on its ledge, if that is flat and still."""
        if not player["grounded"][0] or self.game.platform_under(player[0])[0] >= 0:
            return None
        walk = walk_along(self.game, player)
        return None if np.ptp(walk["y"]) else (walk["x"][0], walk["x"][-1])

    def _near(self, player: Array, span: tuple[float, float]) -> Array:
        """The players that stand for all who rest on one tile, the middle one first."""
        tile, x = self.game.physics["tile_size"], player["x"][0]
        xs = (x // tile + SHARES_OF_A_TILE) * tile
        xs = xs[(span[0] < xs) & (xs < span[1])]
        if x in span or not len(xs):
            return player
        players = np.repeat(player, len(xs))
        players["x"] = xs
        return players

    def _is_trap(self, player: Array, span: tuple[float, float]) -> bool:
        """A search that fails is slow, so one from the middle of the ledge speaks for them all."""
        if self._is_on_the_way(player, span):
            return False
        middle = player.copy()
        middle["x"], middle["frame"], middle["wall"] = sum(span) / 2, 0, 0
        players = self._near(middle, span)
        is_safe = self.game.play([NOTHING] * self.game.fps, players[0]).outcome == RUNNING
        return is_safe and not self._recovery(players)

    def _is_on_the_way(self, player: Array, span: tuple[float, float]) -> bool:
        """Whether the plan stands on its ledge too."""
        way = self.plan.players
        is_level = way["grounded"] & (way["y"] == player["y"])
        return bool((is_level & (span[0] <= way["x"]) & (way["x"] <= span[1])).any())

    def _recovery(self, players: Array) -> Plan | None:
        key, game = players.tobytes(), self.game
        if key not in self._recoveries:
            seconds = RECOVERY_SECONDS + RECOVERY_SHARE * len(self.plan.actions) / game.fps
            budget, self._recoveries[key] = Budget(seconds, RECOVERY_MB), None
            planner = Planner(game, self.timing, RECOVERY, budget)
            with suppress(OutOfBudgetError):
                repeated = self._repeated(planner, players)
                self._recoveries[key] = repeated or planner.recovery(self.plan, players)
            self.seconds_spent += budget.seconds_spent
        return self._recoveries[key]

    def _repeated(self, planner: Planner, players: Array) -> Plan | None:
        """The plan from the same place on frame 0, if it is about as safe now.

        Those who are still there when the plan should have won are trying one place again and
        again, and would need a plan for each moment up to the time limit.
        """
        frame, earliest = int(players["frame"][0]), joined(players)
        earliest["frame"] = 0
        if frame <= len(self.plan.actions) or not (first := self._recovery(earliest)):
            return None
        changes = [each._replace(frame=each.frame + frame) for each in changes_of(first.steps)]
        plan = Plan.of(planner.judges, players[:1], changes)
        return plan if plan and plan.risk <= first.risk + RECOVERY.grave else None
