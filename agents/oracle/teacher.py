"""The oracle of a whole batch, in which each environment may play another game."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple, TypeAlias

import gymnasium
import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.oracle.plans import Plans
from platform_env.agents.oracle.routes import Routes, state_keys
from platform_env.agents.rollouts import Chooser
from platform_env.envs.adapter import batch_of
from platform_env.expert.copies import Timing
from platform_env.sim.actions import NOTHING
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, Array
from platform_env.solver.game import Game
from platform_env.validation import number_within

DEFAULT_SECONDS = 2.0
KEPT_GAMES = 256  # the latest, beside those that are being played
_GameKey: TypeAlias = tuple[Hashable, int]  # the batch's, and the last frame for a win


class Oracle:
    """A winning action from the present state of an environment, or of each in a batch.

    `env` is from `gym.make`, `gym.make_vec` or `make_sb3_env`, and may be wrapped. `seconds` of
    counted work limit each search. With timing error, it keeps each press's margin wide.
    """

    def __init__(self, env: Any, *, seconds: float = DEFAULT_SECONDS) -> None:
        self._teacher = Teacher(batch_of(env), number_within("seconds", seconds, 0.001, 1e6))
        self._is_single = isinstance(env, gymnasium.Env)
        self._time_limits: list[Any] = []  # a batch applies its `max_episode_steps` itself
        while isinstance(env, gymnasium.Wrapper):
            self._time_limits += [env] * isinstance(env, gymnasium.wrappers.TimeLimit)
            env = env.env

    def act(self) -> Any:
        """An action, or an array of them. It is 0 wherever `can_win` is false."""
        actions = self._advise()[0]
        return int(actions[0]) if self._is_single else actions

    def can_win(self) -> Any:
        """Whether it knows a way to win from here, or an array of those. False after an ending."""
        can_win = self._advise()[1]
        return bool(can_win[0]) if self._is_single else can_win

    def _advise(self) -> tuple[Array, Array]:
        left = (it._max_episode_steps - (it._elapsed_steps or 0) for it in self._time_limits)
        return self._teacher.advise(min(left, default=math.inf))


class OracleAgent(Agent):
    name = "oracle"

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        teacher = Teacher(batch, DEFAULT_SECONDS)
        return lambda _, envs: teacher.advise()[0][envs]


class _Slot(NamedTuple):
    """Of one environment, for as long as it plays one game."""

    game: _GameKey
    routes: Routes
    plans: Plans | None  # with timing error


class Teacher:
    """It reads the batch, and never changes it."""

    def __init__(self, batch: Batch, seconds: float) -> None:
        self._batch, self._seconds = batch, seconds
        self._slots: dict[int, _Slot] = {}
        self._games: dict[_GameKey, Routes] = {}  # the least recently begun first

    def advise(self, steps_left: float = math.inf) -> tuple[Array, Array]:
        """Each environment's action, and whether that leads to a win within so many steps."""
        batch = self._batch
        running = np.flatnonzero((batch.outcomes == RUNNING) & (steps_left > 0))
        ends = batch.players["frame"] + steps_left * batch.settings.frame_skip
        limits = np.minimum(batch.frame_limits, ends)[running].astype(int).tolist()
        games = zip(batch.game_keys(running), limits, strict=True)
        states = state_keys(batch.players[running])
        answers = list(map(self._action, running.tolist(), games, states))
        actions, can_win = np.full(batch.size, NOTHING), np.zeros(batch.size, bool)
        actions[running] = [NOTHING if answer is None else answer for answer in answers]
        can_win[running] = [answer is not None for answer in answers]
        return actions, can_win

    def _action(self, env: int, game: _GameKey, state: bytes) -> int | None:
        slot = self._slots.get(env)
        if slot is None or slot.game != game:
            slot = self._slots[env] = self._new_slot(env, game)
        if slot.plans:
            return slot.plans.action(state)
        known = slot.routes.known(state)
        return slot.routes.action(self._batch.players[[env]]) if known is None else known

    def _new_slot(self, env: int, game: _GameKey) -> _Slot:
        routes = self._games.pop(game) if game in self._games else self._new_routes(env, game[1])
        self._games[game] = routes
        if len(self._games) > KEPT_GAMES:
            del self._games[next(iter(self._games))]
        error = float(self._batch.timing_errors_ms(np.array([env]))[0]) * routes.game.fps / 1000
        timing = Timing.of(error, self._batch.settings.frame_skip)
        return _Slot(game, routes, Plans(self._batch, env, routes, timing) if timing.lag else None)

    def _new_routes(self, env: int, frame_limit: int) -> Routes:
        batch = self._batch
        game = Game(batch.level(env), batch.tuning(env))
        game.frame_limit = frame_limit
        game.actions = game.actions[game.actions < batch.action_count]  # version 0 has only six
        return Routes(game, batch.settings.frame_skip, self._seconds)
