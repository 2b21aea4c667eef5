"""A trained network as plain arrays, run with NumPy."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from platform_env import files
from platform_env.agents.pictures import Layers, PictureFeatures
from platform_env.errors import InputError, located
from platform_env.sim.actions import ACTION_COUNTS, MIRRORED
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array

MAX_BYTES = 2**30  # unpacked; above the largest network that the settings allow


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
    def shape(self) -> tuple[int, ...]:
        """Of an observation."""
        return self.shift.shape

    @property
    def size(self) -> int:
        return len(self.shift) + 2 * int(self.waves.shape[1]) + int(self.ramps.shape[1])

    def fits_together(self) -> bool:
        size, per_value = len(self.shift), (self.shift, self.scale, self.heading, self.mirror)
        return (
            all(array.shape == (size,) for array in per_value)
            and np.array_equal(np.sort(np.abs(self.mirror)), np.arange(1, size + 1))
            and (self.waves.shape[:-1], self.ramps.shape[:-1]) == ((2,), (size,))
        )

    def sight(self, batch: Batch) -> Callable[[Array, Array], Array]:
        """A vector says all that is needed, so nothing is remembered."""
        return lambda observations, envs: observations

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
    features: Features | PictureFeatures
    actor: Layers  # weights of (outputs, inputs)
    critic: Layers  # kept so that training can go on

    @property
    def action_count(self) -> int:
        return len(self.actor[-1][1])

    def logits(self, observations: Array) -> Array:
        """Pictures must first go through the features' `sight`."""
        logits = _through(self.actor, self.features(observations))
        left = self.features.mirrored(observations)
        return np.asarray(np.where(left[:, None], logits[:, MIRRORED[: logits.shape[1]]], logits))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self.features) | {"actor": self.actor, "critic": self.critic}
        for name, layers in list(arrays.items()):
            if not isinstance(layers, list):
                continue
            del arrays[name]
            for index, (weight, bias) in enumerate(layers):
                arrays |= {f"{name}_{index}_weight": weight, f"{name}_{index}_bias": bias}
        with files.replacing(path) as draft:
            np.savez(draft, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Policy":
        with located(path), files.undamaged("weights file"):
            arrays = _read_arrays(path)
            policy = cls(_features(arrays), _layers(arrays, "actor"), _layers(arrays, "critic"))
            is_finite = all(np.isfinite(array).all() for array in arrays.values())
            if not (is_finite and policy._fits_together()):
                raise InputError("the weights are damaged. Train again.")
            return policy

    def _fits_together(self) -> bool:
        if isinstance(self.features, Features) and not self.features.fits_together():
            return False
        actions, values = (_outputs(each, self.features.size) for each in (self.actor, self.critic))
        return self.features.size > 0 and actions in ACTION_COUNTS and values == 1


def _features(arrays: dict[str, Array]) -> Features | PictureFeatures:
    if not (convolutions := _layers(arrays, "convolutions")):
        return Features(*(arrays[field.name] for field in fields(Features)))
    side, has_colours, mirrors = (arrays[key].item() for key in ("side", "has_colours", "mirrors"))
    return PictureFeatures(round(side), bool(has_colours), bool(mirrors), convolutions)


def _read_arrays(path: Path) -> dict[str, Array]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            # NumPy checks an array's checksum only if its header lets it read to the end.
            unpacked = sum(entry.file_size for entry in stored.zip.infolist())
            if unpacked <= MAX_BYTES and stored.zip.testzip() is None:
                return {
                    name: stored[name].astype(np.float32, casting="same_kind") for name in stored
                }
    except Exception:  # a damaged archive raises a dozen kinds
        pass
    raise InputError("the weights are missing or damaged. Train again.")


def _outputs(layers: Layers, inputs: int) -> int | None:
    """None if the layers don't fit one another."""
    for weight, bias in layers:
        if weight.shape != (*bias.shape, inputs) or bias.ndim != 1:
            return None
        inputs = len(bias)
    return inputs if layers else None


def _through(layers: Layers, values: Array) -> Array:
    for weight, bias in layers[:-1]:
        values = np.maximum(values @ weight.T + bias, 0)
    weight, bias = layers[-1]
    return np.asarray(values @ weight.T + bias)


def _layers(arrays: dict[str, Array], name: str) -> Layers:
    indices = takewhile(lambda index: f"{name}_{index}_weight" in arrays, count())
    return [(arrays[f"{name}_{i}_weight"], arrays[f"{name}_{i}_bias"]) for i in indices]
