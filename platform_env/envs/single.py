"""The Gymnasium Env."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from platform_env.envs.adapter import RENDER_MODES, Adapter, stream_from
from platform_env.sim.actions import ACTION_COUNT, JUMP, LEFT, LEFT_JUMP, RIGHT, RIGHT_JUMP
from platform_env.sim.batch import Snapshot, action_error
from platform_env.sim.records import RUNNING, TIMED_OUT, Array
from platform_env.sim.scene import PlayerView


class PlatformEnv(Adapter, gymnasium.Env[Array, Any]):
    """
    ## Description
    Run and jump to the goal of a platform level. docs/environment.md is the full reference.

    ## Action Space
    `Discrete(6)`: 0 nothing, 1 left, 2 right, 3 jump, 4 left and jump, 5 right and jump.

    ## Observation Space
    `"state"` is 41 floats that start with x, y, vx, vy and grounded. `"sensors"` adds the terrain
    around the player. `"pixels"` is a picture around the player.

    ## Rewards
    1 at the goal. `"shaped"` adds the progress gained, which is worth 10 over the level.

    ## Starting State
    At rest, at the level's spawn.

    ## Episode End
    Terminated at the goal or on losing the last life; truncated at the level's time limit.

    ## Arguments
    `level`, `tuning`, `tuning_ranges`, `observation`, `observe_tuning`, `picture_size`, `reward`,
    `frame_skip`, `timing_error_ms` and `render_mode`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012 (as gymnasium.Env)

    def __init__(self, *, render_mode: str | None = None, **arguments: Any) -> None:
        super().__init__(1, render_mode, arguments)
        self.metadata = self._metadata()
        self.observation_space = self._observation_space()
        self.action_space = spaces.Discrete(ACTION_COUNT)
        self._frame_skip = self._batch.settings.frame_skip
        self._seeded_from: np.random.Generator | None = None

    @property
    def player(self) -> PlayerView:
        """A copy, with `x`, `y`, `vx`, `vy` (pixels per frame) and `grounded`."""
        return self._batch.player(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        batch = self._batch
        # Otherwise the stream runs on, as it does through a batch's automatic resets.
        if self.np_random is not self._seeded_from:
            self._seeded_from = self.np_random
            batch.seed(batch.everyone, [int(stream_from(self.np_random))])
        batch.reset(batch.everyone, options)
        if self.render_mode == "human":
            self.render()
        return batch.observe()[0], {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        try:
            action = operator.index(action)
        except TypeError:
            raise action_error(action) from None
        if self.render_mode == "human":
            observations, rewards, outcomes = self._step_showing_every_frame([action])
            observation, reward, outcome = observations[0], float(rewards[0]), int(outcomes[0])
        else:
            observation, reward, outcome = self._batch.step_alone(action, self._frame_skip)
        if outcome == RUNNING:
            return observation, reward, False, False, {}
        timed_out = outcome == TIMED_OUT
        return observation, reward, not timed_out, timed_out, self._last_info(0, outcome)

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        self._close_viewers()

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        """For `gymnasium.utils.play`: the arrows run, and the space bar jumps."""
        from pygame import K_LEFT, K_RIGHT, K_SPACE

        return {
            (K_LEFT,): LEFT,
            (K_RIGHT,): RIGHT,
            (K_SPACE,): JUMP,
            (K_LEFT, K_SPACE): LEFT_JUMP,
            (K_RIGHT, K_SPACE): RIGHT_JUMP,
        }

    def get_state(self) -> Snapshot:
        """Everything that decides the future, random stream and clock included."""
        return self._batch.snapshot()

    def set_state(self, state: Snapshot) -> None:
        self._batch.restore(state)
        self._seeded_from = self.np_random
