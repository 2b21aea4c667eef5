"""Actions that win one game if none is mistimed, from the routes found so far or a new one."""

import math

import numpy as np

from platform_env.sim.records import PLAYER, RUNNING, Array
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.game import Game
from platform_env.solver.onward import route_from

MEMORY_MB = 200  # of one search
MOST_STATES = 5_000  # that are remembered, beside the newest route's
RETRY_SECONDS = 2.0  # of game time, after a search that its budget ended

_MEANINGFUL = np.zeros(PLAYER.itemsize, np.uint8)  # the bytes of a record that are not padding
for _kind, _offset, *_ in (PLAYER.fields or {}).values():
    _MEANINGFUL[_offset : _offset + _kind.itemsize] = 0xFF


def state_keys(players: Array) -> list[bytes]:
    """Equal for equal players."""
    rows = np.ascontiguousarray(players).view(np.uint8).reshape(-1, PLAYER.itemsize) & _MEANINGFUL
    return list(rows.view(f"V{PLAYER.itemsize}").ravel().tolist())


class Routes:
    def __init__(self, game: Game, frame_skip: int, seconds: float) -> None:
        self.game, self._frame_skip, self._seconds = game, frame_skip, seconds
        self._actions: dict[bytes, int] = {}  # each leads to another of these states, or wins
        self._hopeless: dict[bytes, float] = {}  # with the frame from which to search again

    def known(self, state: bytes) -> int | None:
        return self._actions.get(state)

    def action(self, player: Array) -> int | None:
        """For an array of one player. None if no way to win is found."""
        (state,), skip = state_keys(player), self._frame_skip
        if state not in self._actions and (actions := self.route(player)) is not None:
            states = state_keys(self.game.play(actions, player[0]).players[:-1:skip])
            self._actions.update(zip(states, actions[::skip].tolist(), strict=True))
        return self._actions.get(state)

    def route(self, player: Array) -> Array | None:
        """A new one, with an action for each frame."""
        (state,), frame = state_keys(player), int(player["frame"][0])
        if len(self._actions) + len(self._hopeless) > MOST_STATES:
            self._actions, self._hopeless = {}, {state: self._hopeless.get(state, 0)}
        if frame >= (retry_frame := self._hopeless.get(state, 0)):
            budget = Budget(self._seconds, MEMORY_MB)
            try:
                actions = route_from(self.game, player[0], self._frame_skip, budget)
                if actions is not None:
                    return actions
                retry_frame = math.inf
            except OutOfBudgetError:
                retry_frame = frame + RETRY_SECONDS * self.game.fps
        self._give_up_after(player[0], retry_frame)
        self._hopeless[state] = retry_frame
        return None

    def _give_up_after(self, player: np.void, retry_frame: float) -> None:
        """A search that fails is slow, and would fail again from wherever the next step leads."""
        for action in self.game.actions:
            players, outcome = self.game.play([action] * self._frame_skip, player)
            if outcome == RUNNING:
                self._hopeless[state_keys(players[-1:])[0]] = retry_frame
