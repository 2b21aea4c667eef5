"""The expert's actions in one environment with timing error, whether or not they are taken."""

import numpy as np

from platform_env.agents.oracle.routes import Routes, state_keys
from platform_env.expert.copies import Timing
from platform_env.expert.following import Following
from platform_env.expert.strategy import Strategy
from platform_env.sim.actions import NOTHING
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, WON, Array

STOPPING_SECONDS = 1.5  # for which letting go must be safe


class _Episode:
    """One environment of a batch, as a batch of one for `Following`."""

    size, everyone = 1, np.zeros(1, np.int64)

    def __init__(self, batch: Batch, env: int) -> None:
        self._batch, self._row = batch, slice(env, env + 1)

    @property
    def players(self) -> Array:
        return self._batch.players[self._row]

    @property
    def lives(self) -> Array:
        return self._batch.lives[self._row]

    @property
    def landed_actions(self) -> Array:
        return self._batch.landed_actions[self._row]


class Plans:
    """Off the expert's plan, it stops and plans again. Until it can stop, the solver steers."""

    def __init__(
        self, batch: Batch, env: int, routes: Routes, timing: Timing, strategy: Strategy | None
    ) -> None:
        self._batch, self._env, self._episode = batch, env, _Episode(batch, env)
        self._routes, self._timing, self._strategy = routes, timing, strategy
        (self._start,) = state_keys(np.array([routes.game.start]))
        self._following: Following | None = None
        self._may_plan = True  # until the expert has found no way on in this episode
        self._state, self._frame, self._restores = b"", 0, -1  # as when it last answered
        self._action: int | None = None

    def action(self, state: bytes) -> int | None:
        """`state` is the key of the environment's player."""
        batch, env = self._batch, self._env
        frame, restores = int(batch.players["frame"][env]), int(batch.restore_counts[env])
        if (state, restores) == (self._state, self._restores):
            return self._action
        goes_on = (frame - self._timing.frame_skip, restores) == (self._frame, self._restores)
        self._may_plan |= not goes_on
        if not (self._following and goes_on and batch.sent_actions[env] == self._action):
            self._following = self._begin(state)
        self._state, self._frame, self._restores = state, frame, restores
        if self._following:
            self._action = int(self._following.choose(self._episode.everyone)[0])
            if not self._following.has_given_up[0]:
                return self._action
            self._following, self._may_plan = None, False
        self._action = self._without_plan()
        return self._action

    def _begin(self, state: bytes) -> Following | None:
        strategy, player = self._strategy, self._episode.players.copy()
        if strategy is None or not self._may_plan:
            return None
        if state == self._start:
            return Following(self._episode, [strategy])
        coming = self._batch.coming_actions(self._env, 2 * self._timing.lag + 1)
        if not _rests(player[0]) or (coming != NOTHING).any():
            return None
        plan = strategy.recovery(player)
        self._may_plan = plan is not None
        return plan and Following(self._episode, [Strategy(strategy.game, self._timing, plan)])

    def _without_plan(self) -> int | None:
        """For the state in which an action that is sent now will land, after the mean delay."""
        game, coming = self._routes.game, self._batch.coming_actions(self._env, self._timing.lag)
        players, outcome = game.play(coming, self._episode.players[0])
        if outcome != RUNNING:
            return int(coming[-1]) if outcome == WON else None
        if (action := self._routes.action(players[-1:])) is None:
            return None
        stopped = game.play([NOTHING] * round(STOPPING_SECONDS * game.fps), players[-1])
        can_stop = stopped.outcome == RUNNING and _rests(stopped.players[-1])
        return NOTHING if can_stop and self._strategy and self._may_plan else action


def _rests(player: np.void) -> bool:
    return bool((player["grounded"] or player["climbing"]) and not player["vx"])
