"""Whoever chooses the actions. An agent answers for itself: nothing asks which class it is."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from platform_env.agents.rollouts import Chooser, Rollouts, play_out, started_batches
from platform_env.envs.config import EnvConfig, overridden
from platform_env.replay import Replay
from platform_env.sim.batch import Batch


class Agent:
    """A subclass gives `chooser`, or else plays in its own way and gives `play` and `record`."""

    name = "agent"
    # The environment's arguments, such as its own frame skip, where the user gives no others.
    defaults: Mapping[str, Any] = {}
    is_random: bool | None = False  # None if only its episodes can tell
    is_portable = True  # whether another process can be sent a copy

    def identity(self) -> str:
        """Equal for two agents only if they play alike."""
        return self.name

    def notes(self, config: EnvConfig) -> list[str]:
        """What to bear in mind about its play in this environment, once it has played there."""
        return []

    def configure(self, arguments: Mapping[str, Any]) -> EnvConfig:
        """The environment that it plays in, given the user's keyword arguments."""
        self.check_arguments(arguments)
        return self.adapt(EnvConfig.parse(overridden(self.defaults, arguments)))

    def check_arguments(self, given: Mapping[str, Any]) -> None:
        """Ask for what the user has left out, where a default could be wrong for this agent."""

    def adapt(self, config: EnvConfig) -> EnvConfig:
        """In the version, and with the actions, that it was made for."""
        return config

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        """For the episodes that this batch has just started."""
        raise NotImplementedError

    def play(
        self,
        config: EnvConfig,
        episodes: int,
        seed: np.random.SeedSequence,
        *,
        rewarded: bool = False,
    ) -> Rollouts:
        """The returns are of the environment's own reward only if it is `rewarded`."""
        config, random, parts = self.adapt(config), np.random.default_rng(seed), []
        for batch in started_batches(config, episodes, seed, rewarded=rewarded):
            steps = play_out(batch, self.chooser(batch, random), batch.settings.frame_skip)
            parts.append(Rollouts.of(batch, sum(steps, np.zeros(batch.size))))
        played = Rollouts.joined(parts)
        levels = min(episodes, batch.level_count)
        varies = not played.repeat_after(levels) if self.is_random is None else self.is_random
        return played if varies or config.settings.has_chance else played._replace(distinct=levels)

    def record(
        self, config: EnvConfig, episodes: int, seed: np.random.SeedSequence
    ) -> list[Replay]:
        """The same episodes as `play` gives, frame by frame."""
        config, random, replays = self.adapt(config), np.random.default_rng(seed), []
        for batch in started_batches(config, episodes, seed):
            frames = play_out(batch, self.chooser(batch, random), 1)
            actions = np.array([batch.landed_actions.copy() for _ in frames])
            for env, length in enumerate(batch.players["frame"]):
                buttons = actions[:length, env].tobytes()
                replays.append(Replay(batch.level(env), batch.tuning(env), buttons))
        return replays
