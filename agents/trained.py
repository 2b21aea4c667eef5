"""An agent that plays a policy which `train` or a study has learnt."""

import hashlib
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.policy import Policy
from platform_env.agents.rollouts import Chooser
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array


class TrainedAgent(Agent):
    def __init__(
        self,
        name: str,
        policy: Policy,
        defaults: Mapping[str, Any] | None = None,
        sample: bool = False,
    ) -> None:
        self.name, self.policy, self.defaults, self.is_random = name, policy, defaults or {}, sample

    def identity(self) -> str:
        weights = [array.tobytes() for layer in self.policy.actor for array in layer]
        return hashlib.sha256(pickle.dumps(weights, protocol=4)).hexdigest()

    def notes(self, config: EnvConfig) -> list[str]:
        if self.policy.action_count >= config.actions:
            return []
        return [
            f"The agent {self.name} was trained without buttons for {config.needs.buttons}. "
            "`train --from` teaches it those."
        ]

    def adapt(self, config: EnvConfig) -> EnvConfig:
        return config.for_model(self.policy.features.shape, self.policy.action_count)

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        self.check_fits(batch)
        sight = self.policy.features.sight(batch)

        def choose(observations: Array, envs: Array) -> Array:
            logits = self.policy.logits(sight(observations, envs))
            noise = random.gumbel(size=logits.shape) if self.is_random else 0
            return np.asarray((logits + noise).argmax(axis=1))

        return choose

    def check_fits(self, batch: Batch) -> None:
        """Refuse an environment with other observations than the policy's."""
        if batch.observer.shape == self.policy.features.shape:
            return
        given = batch.settings.arguments()
        own = given | {**self.defaults}
        shaping = "picture_size" if own["observation"] == "pixels" else "observe_tuning"
        keys = [key for key in ("observation", shaping) if own[key] != given[key]]
        if not keys:
            raise InputError(f"the run {self.name} is damaged: its weights are from another run.")
        needs, has = (", ".join(f"{key}={each[key]!r}" for key in keys) for each in (own, given))
        raise InputError(f"the agent {self.name} needs {needs}, but the environment has {has}.")
