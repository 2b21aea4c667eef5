"""The expert's decisions in real episodes, from what it can see of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.cues import LEGS_AHEAD
from platform_env.expert.plan import Plan
from platform_env.expert.records import LEDGE, NOWHERE, STEP, new_ledge
from platform_env.expert.rehearsal import new_followers
from platform_env.expert.strategy import Strategy
from platform_env.sim.actions import NOTHING
from platform_env.sim.batch import Batch
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.records import Array

RESTART_SECONDS = 0.25  # where things move, a new plan begins on a multiple of this

_decide = without_dispatch(kernels.decide)


class Stint(NamedTuple):
    """One episode's time on one plan."""

    plan: Plan
    start: np.void  # the player as it began
    leg: int  # the row of the plan's ledges that it was heading for in the end
    stop: int  # the frame on which it ended


class _PlanTable:
    """One strategy's plans in one table, for the compiled code."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy, self.steps, self.ledges = strategy, np.zeros(0, STEP), np.zeros(0, LEDGE)
        self._firsts: dict[int, tuple[int, int]] = {}

    def first_rows(self, plan: Plan) -> tuple[int, int]:
        if id(plan) not in self._firsts:
            self._firsts[id(plan)] = len(self.steps), len(self.ledges)
            steps = plan.steps.copy()
            steps["leg"] += len(self.ledges)
            self.steps = np.append(self.steps, steps)
            self.ledges = np.concatenate(
                [self.ledges, plan.ledges, *[new_ledge(NOWHERE)] * LEGS_AHEAD]
            )
        return self._firsts[id(plan)]


class Following:
    """For the episodes that a batch has just started. One with no strategy stands still."""

    def __init__(self, batch: Batch, strategies: Sequence[Strategy | None]) -> None:
        self._batch, self._followers = batch, new_followers(batch.players)
        self.stumbles: dict[int, Stint] = {}  # the latest in each episode
        self._lives, self._is_lost = batch.lives.copy(), np.zeros(batch.size, bool)
        self.has_given_up = np.zeros(batch.size, bool)
        self._starts, self._first_legs = batch.players.copy(), np.zeros(batch.size, int)
        self._plans = [strategy and strategy.plan for strategy in strategies]
        self.headroom = float(np.mean([each.headroom if each else 0 for each in strategies]))
        numbers = {each: n for n, each in enumerate(dict.fromkeys(strategies)) if each}
        self._tables = {number: _PlanTable(strategy) for strategy, number in numbers.items()}
        self._table_of = np.array([numbers[each] if each else -1 for each in strategies])
        for table in self._tables.values():
            table.first_rows(table.strategy.plan)
        self._running, self._groups = batch.everyone[:0], list[tuple[_PlanTable, Array]]()

    @property
    def actions(self) -> Array:
        """The last that was sent in each episode."""
        return self._followers["action"]

    def choose(self, envs: Array) -> Array:
        batch, followers = self._batch, self._followers
        if len(envs) != len(self._running):
            self._running, numbers = envs, self._table_of[envs]
            tables = self._tables.items()
            self._groups = [(table, envs[numbers == n]) for n, table in tables if n in numbers]
        players, landed = batch.players, np.ascontiguousarray(batch.landed_actions)
        was_lost = self._is_lost.copy()
        self._is_lost |= batch.lives != self._lives
        for table, group in self._groups:
            game, pace = table.strategy.game, table.strategy.pace
            arguments = (table.steps, table.ledges, followers, players, landed, group)
            _decide(game.world, game.physics, pace, *arguments, self._is_lost)
        if self._is_lost.any():
            self._let_go(envs[self._is_lost[envs] & ~was_lost[envs]])
            self._recover(envs[self._is_lost[envs] & ~self.has_given_up[envs]])
        return np.asarray(self.actions[envs])

    def stint(self, env: int) -> Stint | None:
        """The episode's latest. None if it has no plan."""
        if self._is_lost[env] and env in self.stumbles:
            return self.stumbles[env]
        return self._stint_so_far(env)

    def _stint_so_far(self, env: int) -> Stint | None:
        plan, leg = self._plans[env], int(self._followers["leg"][env] - self._first_legs[env])
        frame = int(self._batch.players["frame"][env])
        return Stint(plan, self._starts[env].copy(), leg, frame) if plan else None

    def _let_go(self, envs: Array) -> None:
        for env in envs.tolist():
            if stint := self._stint_so_far(env):
                self.stumbles[env] = stint
        self.actions[envs] = NOTHING
        self._followers["sent_frame"][envs] = self._batch.players["frame"][envs]

    def _recover(self, envs: Array) -> None:
        """Those that have come to rest, with no change on its way, begin a new plan."""
        players = self._batch.players[envs]
        rests = (players["grounded"] | players["climbing"]) & (players["vx"] == 0)
        for env in envs[rests & (self._table_of[envs] >= 0)].tolist():
            table, player = self._tables[self._table_of[env]], self._batch.players[[env]]
            game, (_, skip, lag) = table.strategy.game, table.strategy.timing
            frame = int(player["frame"][0])
            stride = skip * -(-round(RESTART_SECONDS * game.fps) // skip)
            is_early = frame - self._followers["sent_frame"][env] <= 2 * lag
            if is_early or (len(game.world.motions) and frame % max(stride, 1)):
                continue
            if plan := table.strategy.recovery(player):
                follower = new_followers(player)
                follower["step"], follower["leg"] = table.first_rows(plan)
                self._followers[env], self._first_legs[env] = follower[0], follower["leg"][0]
                self._plans[env], self._starts[env] = plan, player[0]
                self._lives[env], self._is_lost[env] = self._batch.lives[env], False
            else:
                self.has_given_up[env] = True
