"""A trained network as plain arrays, run with NumPy."""

import zipfile
import zlib
from dataclasses import dataclass, fields
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.sim.actions import ACTION_COUNT, MIRRORED
from platform_env.sim.records import Array

Layers = list[tuple[Array, Array]]  # each a weight (outputs, inputs) and a bias; ReLU between


@dataclass(frozen=True)
class Features:
    """What the network is fed: the observation, centred and scaled, then waves and ramps.

    Sines and cosines of the position let a small network tell apart places that are a few pixels
    from each other. Ramps do the same for the distance to an edge. While the player heads left,
    the observation and the action are mirrored, so that what is learnt one way serves both.
    """

    shift: Array  # (observation,)
    scale: Array
    heading: Array  # its product with an observation is negative for left; zeros never mirror
    mirror: Array  # each value's counterpart, counting from 1, and negative if its sign changes
    waves: Array  # (2, waves): radians for each unit of x and of y
    ramps: Array  # (observation, ramps): each falls from 2 to 0 as this product goes from 0 to 1

    @property
    def size(self) -> int:
        return len(self.shift) + 2 * int(self.waves.shape[1]) + int(self.ramps.shape[1])

    def mirrored(self, observations: Array) -> Array:
        return np.asarray(observations @ self.heading < 0)

    def __call__(self, observations: Array) -> Array:
        if (left := self.mirrored(observations)).any():
            counterparts = np.abs(self.mirror).astype(int) - 1
            observations = observations.copy()
            observations[left] = observations[left][:, counterparts] * np.sign(self.mirror)
        angles = observations[:, :2] @ self.waves
        ramps = 2 * np.maximum(1 - observations @ self.ramps, 0)
        centred = (observations - self.shift) * self.scale
        return np.concatenate([centred, np.sin(angles), np.cos(angles), ramps], axis=1)


@dataclass(frozen=True)
class Policy:
    features: Features
    actor: Layers
    critic: Layers  # kept so that training can go on

    def logits(self, observations: Array) -> Array:
        logits = _through(self.actor, self.features(observations))
        left = self.features.mirrored(observations)
        return np.asarray(np.where(left[:, None], logits[:, MIRRORED], logits))

    def save(self, path: Path) -> None:
        arrays = dict(vars(self.features))
        for name, layers in (("actor", self.actor), ("critic", self.critic)):
            for index, (weight, bias) in enumerate(layers):
                arrays |= {f"{name}_{index}_weight": weight, f"{name}_{index}_bias": bias}
        with files.replacing(path) as draft:
            np.savez(draft, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Policy":
        with located(path), files.undamaged("weights file"):
            try:
                with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                    arrays = {name: stored[name].astype(np.float32) for name in stored}
            except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error):
                raise InputError("the weights are missing or damaged. Train again.") from None
            features = Features(*(arrays[field.name] for field in fields(Features)))
            policy = cls(features, _layers(arrays, "actor"), _layers(arrays, "critic"))
            logits = policy.logits(features.shift[None])
            value = _through(policy.critic, features(features.shift[None]))
            shapes = logits.shape, value.shape
            if shapes != ((1, ACTION_COUNT), (1, 1)) or not np.isfinite(logits + value).all():
                raise InputError("the weights are damaged. Train again.")
            return policy


def _through(layers: Layers, values: Array) -> Array:
    for weight, bias in layers[:-1]:
        values = np.maximum(values @ weight.T + bias, 0)
    weight, bias = layers[-1]
    return np.asarray(values @ weight.T + bias)


def _layers(arrays: dict[str, Array], name: str) -> Layers:
    indices = takewhile(lambda index: f"{name}_{index}_weight" in arrays, count())
    return [(arrays[f"{name}_{i}_weight"], arrays[f"{name}_{i}_bias"]) for i in indices]
