"""The expert's play, as examples for a network to imitate."""

from typing import NamedTuple

import numpy as np

from platform_env.agents.demonstrating import recorded
from platform_env.agents.expert import Expert
from platform_env.agents.policy import Features
from platform_env.agents.rollouts import started_batches
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import MIRRORED
from platform_env.sim.records import WON, Array

EPISODES = 256
MOST_GAMES = 8  # levels, by tunings, by timing errors: the expert plans for each


class Examples(NamedTuple):
    features: Array
    actions: Array


def can_imitate(config: EnvConfig) -> bool:
    settings = config.settings
    games = sum(map(len, map(config.tunings_of, config.levels))) * len(settings.timing_errors_ms)
    return 0 < games <= MOST_GAMES and not settings.tuning_ranges


def expert_examples(
    config: EnvConfig, features: Features, seed: np.random.SeedSequence
) -> Examples:
    """The steps of the episodes that it wins. There are none if it has no plan."""
    (batch,) = started_batches(config, EPISODES, seed)
    played = recorded(batch, Expert().chooser(batch, np.random.default_rng(seed)))
    observations, actions = played.observations, played.actions
    rows = np.flatnonzero(np.repeat(played.outcomes == WON, played.lengths))
    # The expert can wait by the clock. A network that waits where nothing changes waits for ever.
    rows = rows[:-1][np.diff(observations[rows], axis=0).any(axis=1)]
    observations, actions = observations[rows], actions[rows]
    mirrored = features.mirrored(observations)
    return Examples(features(observations), np.where(mirrored, MIRRORED[actions], actions))
