"""Cloning the oracle, and then PPO.

`train` is made for minutes on a few levels. To take hundreds of millions of steps on one core, this
loop learns from each step once, with Muon, and leaves out the buttons that could do nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from generalist.network import Network, useless
from generalist.pool import SEEN, Lesson
from generalist.practice import Practice
from platform_env.agents.training.features import choose_features
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import MIRRORED
from platform_env.sim.records import Array

NUM_ENVS, ROLLOUT_STEPS, BATCH_SIZE = 1024, 64, 4096
CLONING_RATE, LEARNING_RATE = 0.003, 0.0015
GAE_LAMBDA, CLIP_RANGE, VALUE_WEIGHT = 0.9, 0.2, 4.0
# Each goes from its first value to its second. Caution is for an agent that can already win.
GAMMA, LOSS_PENALTY, ENTROPY = (0.985, 0.995), (0.1, 0.8), (0.03, 0.003)
FORBIDDEN = -30.0  # a logit


def new_network(lessons: Sequence[Lesson], random: np.random.Generator) -> Network:
    """It is fed as `train`'s is on procedural levels, each value scaled by how much it varies."""
    usual = choose_features(EnvConfig.parse({"difficulty": "hard", **SEEN}), random)
    seen = np.concatenate([each.observations[::20] for each in lessons], dtype=np.float32)
    shift = np.where(usual.mirror < 0, 0, seen.mean(axis=0))
    scale = np.where(usual.scale < 1, 0.5, 1) / (seen.std(axis=0) + 0.15)
    # Such as the timing error. It starts with no weight, so that it can do no harm until learnt.
    never_varied = np.flatnonzero(np.ptp(seen, axis=0) == 0)
    scale[never_varied] = 2
    network = Network(replace(usual, shift=np.float32(shift), scale=np.float32(scale)))
    network.hidden[0].weight.data[:, never_varied] = 0
    return network


def clone(network: Network, lessons: Sequence[Lesson], epochs: int) -> None:
    inputs, actions = [], []
    for lesson in lessons:
        seen = lesson.observations.astype(np.float32)
        inputs.append(network.inputs(seen))
        actions.append(_mirrored(network, seen, lesson.actions))
    examples, labels = torch.cat(inputs), torch.from_numpy(np.concatenate(actions))
    batches = [rows for _ in range(epochs) for rows in _batches(len(labels))]
    optimisers = network.optimisers()
    for number, rows in enumerate(batches):
        loss = torch.nn.functional.cross_entropy(
            network(examples[rows])[0], labels[rows], label_smoothing=0.03
        )
        _descend(optimisers, loss, CLONING_RATE * (1 - number / len(batches)))


def improve(network: Network, practice: Practice, steps: int) -> Iterator[int]:
    """Yields the steps taken after each update."""
    optimisers, per_update = network.optimisers(), NUM_ENVS * ROLLOUT_STEPS
    for taken in range(0, steps, per_update):
        done = taken / steps
        gamma, penalty = (np.interp(done, (0, 0.6), ends) for ends in (GAMMA, LOSS_PENALTY))
        rollout = _rollout(network, practice, float(gamma), float(penalty))
        rate = LEARNING_RATE * (1 - done)
        for rows in _batches(per_update):
            entropy = float(np.interp(done, (0, 1), ENTROPY))
            _descend(optimisers, _loss(network, *(each[rows] for each in rollout), entropy), rate)
        practice.reweigh()
        yield taken + per_update


@torch.no_grad()
def _rollout(
    network: Network, practice: Practice, gamma: float, penalty: float
) -> list[torch.Tensor]:
    """A win is worth 1, and so is running at full speed for ever."""
    names, steps, results = practice.batch.observer.names, [], []
    for _ in range(ROLLOUT_STEPS):
        seen = practice.observations
        inputs, barred = network.inputs(seen), useless(seen, names)
        logits, values = network(inputs)
        chances = logits.masked_fill(barred, FORBIDDEN).softmax(1)
        totals = chances.cumsum(1)
        actions = (totals < torch.rand(len(seen), 1) * totals[:, -1:]).sum(1, keepdim=True)
        speeds, won, lost = practice.step(_mirrored(network, seen, actions[:, 0].numpy()))
        steps.append((inputs, barred, actions, chances.gather(1, actions)[:, 0].log()))
        results.append((values.numpy(), (1 - gamma) * speeds + won - penalty * lost, won | lost))
    values, rewards, ended = map(np.array, zip(*results, strict=True))
    later_values = network(network.inputs(practice.observations))[1].numpy()
    advantages, later = np.zeros_like(values), np.zeros_like(later_values)
    for step in reversed(range(ROLLOUT_STEPS)):
        ahead = gamma * ~ended[step] * (later_values + GAE_LAMBDA * later)
        advantages[step] = later = rewards[step] + ahead - values[step]
        later_values = values[step]
    targets, scaled = advantages + values, (advantages - advantages.mean()) / advantages.std()
    columns = [torch.cat(column) for column in zip(*steps, strict=True)]
    return [*columns, torch.from_numpy(scaled.ravel()), torch.from_numpy(targets.ravel())]


def _loss(
    network: Network,
    inputs: torch.Tensor,
    barred: torch.Tensor,
    actions: torch.Tensor,
    old_logs: torch.Tensor,
    advantages: torch.Tensor,
    targets: torch.Tensor,
    entropy_weight: float,
) -> torch.Tensor:
    logits, values = network(inputs)
    logs = logits.masked_fill(barred, FORBIDDEN).log_softmax(1)
    ratios = (logs.gather(1, actions)[:, 0] - old_logs).exp()
    gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP_RANGE, 1 + CLIP_RANGE) * advantages)
    entropy = -(logs.exp() * logs).sum(1)
    # The finished agent plays with nothing barred, so it must learn to leave those buttons alone.
    strays = (logits.softmax(1) * barred).sum(1)
    error = (values - targets).square()
    return (VALUE_WEIGHT * error + 0.1 * strays - gain - entropy_weight * entropy).mean()


def _mirrored(network: Network, observations: Array, actions: Array) -> Array:
    return np.where(network.features.mirrored(observations), MIRRORED[actions], actions)


def _batches(count: int) -> tuple[torch.Tensor, ...]:
    return torch.randperm(count).split(BATCH_SIZE)


def _descend(optimisers: list[torch.optim.Optimizer], loss: torch.Tensor, rate: float) -> None:
    loss.backward()
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
