"""Giving a trained network the further inputs and actions of version 1, to fine-tune it there."""

import numpy as np

from platform_env.agents.pictures import Layers
from platform_env.agents.policy import Features, Policy
from platform_env.agents.training.features import choose_features
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import ACTIONS, action_of
from platform_env.sim.observations.observer import Observer

NEW_ACTION_LOGIT = -1.0  # below its likeness: it is tried about a third as often


def widened(policy: Policy, config: EnvConfig, random: np.random.Generator) -> Policy:
    """A policy for this environment, whose likeliest actions are those of `policy`."""
    features, actor, critic = policy.features, policy.actor, policy.critic
    known = features.shape[0]
    if isinstance(features, Features) and (added := Observer(config.settings).vector_size - known):
        features = _with_later_slots(features, choose_features(config, random))
        actor, critic = (_with_inputs(layers, known, added) for layers in (actor, critic))
    return Policy(features, _with_actions(actor, config.actions), critic)


def _with_later_slots(own: Features, fresh: Features) -> Features:
    """A later version's observation starts with the earlier one's."""
    known, added = len(own.shift), len(fresh.shift) - len(own.shift)
    shift = np.append(own.shift, np.where(fresh.mirror < 0, 0, fresh.shift)[known:])
    scale = np.append(own.scale, fresh.scale[known:])
    heading, ramps = np.pad(own.heading, (0, added)), np.pad(own.ramps, ((0, added), (0, 0)))
    return Features(shift, scale, heading, fresh.mirror, own.waves, ramps)


def _with_inputs(layers: Layers, first: int, count: int) -> Layers:
    (weight, bias), *rest = layers
    return [(np.insert(weight, [first] * count, 0, axis=1), bias), *rest]


def _with_actions(layers: Layers, count: int) -> Layers:
    """Each new action starts as a less likely copy of the one that runs and jumps as it does."""
    *hidden, (weight, bias) = layers
    alike = [action_of(new.direction, jump=new.jump) for new in ACTIONS[len(bias) : count]]
    new_bias = bias[alike] + np.float32(NEW_ACTION_LOGIT)
    return [*hidden, (np.vstack([weight, weight[alike]]), np.append(bias, new_bias))]
