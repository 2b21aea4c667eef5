"""The Gymnasium Env."""

import operator
from typing import Any

import gymnasium
import numpy as np

from platform_env.envs.adapter import RENDER_MODES, Adapter, stream_from
from platform_env.sim.actions import ACTIONS, DOWN, UP, Buttons
from platform_env.sim.batch import Snapshot, action_error
from platform_env.sim.player_state import PlayerView
from platform_env.sim.records import RUNNING, TIMED_OUT, Array


class PlatformEnv(Adapter, gymnasium.Env[Array, Any]):
    """
    ## Description
    Run and jump to the goal of a platform level. docs/environment.md is the full reference.

    ## Action Space
    `Discrete(6)`: 0 nothing, 1 left, 2 right, 3 jump, 4 left and jump, 5 right and jump. Where
    the level or tuning needs them, add 6 for up, 12 for down and 18 for a dash.

    ## Observation Space
    `"state"` is a vector that starts with x, y, vx, vy and grounded. `"sensors"` adds the terrain
    around the player. `"pixels"` is a picture around the player.

    ## Rewards
    1 at the goal, plus the progress gained, which is worth 10 over the level. `"sparse"` pays for
    the goal alone.

    ## Starting State
    At rest, at the level's spawn.

    ## Episode End
    Terminated at the goal or on losing the last life; truncated at the level's time limit.

    ## Arguments
    `level`, `tuning`, `tuning_ranges`, `observation`, `observe_tuning`, `picture_size`, `reward`,
    `frame_skip`, `timing_error_ms`, `actions` and `render_mode`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012 (as gymnasium.Env)

    def __init__(self, *, render_mode: str | None = None, **arguments: Any) -> None:
        super().__init__(1, render_mode, arguments)
        self.metadata = self._metadata()
        self.observation_space = self._observation_space()
        self.action_space = self._action_space()
        self._frame_skip = self._batch.settings.frame_skip
        self._has_no_running_info = not self._infos.single(RUNNING)  # saves a call on each step
        self._seeded_from: np.random.Generator | None = None

    @property
    def player(self) -> PlayerView:
        """A copy, with `x`, `y`, `vx`, `vy` (pixels per frame) and `grounded`."""
        return self._batch.player(0)

    @property
    def lives(self) -> int:
        """How many are left, counting the one being played."""
        return int(self._batch.lives[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        batch = self._batch
        # Otherwise the stream runs on, as it does through a batch's automatic resets.
        if self.np_random is not self._seeded_from:
            self._seeded_from = self.np_random
            batch.seed(batch.everyone, [int(stream_from(self.np_random))])
        self._reset(batch.everyone, options)
        if self.render_mode == "human":
            self.render()
        return self.observe(), self._infos.single(RUNNING)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        try:
            action = operator.index(action)
        except TypeError:
            raise action_error(action, self._config.actions) from None
        if self.render_mode == "human":
            observations, rewards, outcomes = self._step_showing_every_frame([action])
            observation, reward, outcome = observations[0], float(rewards[0]), int(outcomes[0])
        else:
            observation, reward, outcome = self._batch.step_alone(action, self._frame_skip)
        if outcome == RUNNING and self._has_no_running_info:
            return observation, reward, False, False, {}
        timed_out = outcome == TIMED_OUT
        terminated = outcome != RUNNING and not timed_out
        return observation, reward, terminated, timed_out, self._infos.single(outcome)

    def observe(self) -> Array:
        """The observation of the present state, as after `set_state`."""
        return np.asarray(self._batch.observe()[0])

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        self._close_viewers()

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        """For `gymnasium.utils.play`: the arrows move, the space bar jumps, and X dashes."""
        from pygame import K_DOWN, K_LEFT, K_RIGHT, K_SPACE, K_UP, K_x

        def keys(buttons: Buttons) -> tuple[int, ...]:
            sideways = {-1: K_LEFT, 1: K_RIGHT}.get(buttons.direction)
            vertical = {UP: K_UP, DOWN: K_DOWN}.get(buttons.vertical)
            down = (sideways, vertical, buttons.jump and K_SPACE, buttons.dash and K_x)
            return tuple(key for key in down if key)

        return {keys(ACTIONS[action]): action for action in range(1, self._config.actions)}

    def get_state(self) -> Snapshot:
        """Everything that decides the future, random stream and clock included."""
        return self._batch.snapshot()

    def set_state(self, state: Snapshot) -> None:
        self._restore(state)
        self._seeded_from = self.np_random
