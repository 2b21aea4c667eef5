"""What a network that plays from pixels is fed, and its convolutions, run with NumPy."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from platform_env.sim.actions import ACTIONS, DIRECTION, MIRRORED
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array

Layers: TypeAlias = list[tuple[Array, Array]]  # each a weight and a bias; ReLU between

ON = 255  # a flag's value among the inputs, which are bytes
OUTLINE_PLANES, COLOUR_PLANES = 3, 3
LATER_STRIDE = 2  # the first convolution's patches lie side by side
CHUNK = 64  # pictures, which stay in the processor's cache
_PLACE_VALUES = np.array([1, 2**8, 2**16], np.float32)  # a float32 holds 24 bits exactly


@dataclass(frozen=True)
class PictureFeatures:
    """From the rows that a `Sight` gives to the output of the convolutions, and the last action."""

    side: int
    has_colours: bool  # or else the network goes by outlines alone
    mirrors: bool
    convolutions: Layers  # weights of (outputs, inputs, rows, columns)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of an observation."""
        return self.side, self.side, 3

    @property
    def planes(self) -> tuple[int, int, int]:
        return OUTLINE_PLANES + COLOUR_PLANES * self.has_colours, self.side, self.side

    @property
    def row_size(self) -> int:
        return int(np.prod(self.planes)) + len(ACTIONS) + 1

    @property
    def strides(self) -> list[int]:
        first, *later = self.convolutions
        return [first[0].shape[-1]] + [LATER_STRIDE] * len(later)

    @property
    def size(self) -> int:
        """Of its output, or 0 if the convolutions don't fit one another and the picture."""
        channels, side, _ = self.planes
        for (weight, bias), stride in zip(self.convolutions, self.strides, strict=True):
            width = weight.shape[-1]
            if weight.shape != (*bias.shape, channels, width, width) or not 0 < width <= side:
                return 0
            channels, side = len(bias), (side - width) // stride + 1
        return channels * side**2 + len(ACTIONS)

    def sight(self, batch: Batch) -> "Sight":
        return Sight(self, batch)

    def mirrored(self, rows: Array) -> Array:
        return np.asarray(rows[:, -1] == ON)

    def __call__(self, rows: Array) -> Array:
        chunks = (rows[first : first + CHUNK] for first in range(0, len(rows), CHUNK))
        return np.concatenate([self._convolved(chunk / np.float32(ON)) for chunk in chunks])

    def _convolved(self, rows: Array) -> Array:
        planes, last_action = np.split(rows[:, :-1], [-len(ACTIONS)], axis=1)
        values = planes.reshape(-1, *self.planes)
        for (weight, bias), stride in zip(self.convolutions, self.strides, strict=True):
            windows = sliding_window_view(values, weight.shape[2:], (2, 3))
            sums = np.tensordot(windows[:, :, ::stride, ::stride], weight, ((1, 4, 5), (1, 2, 3)))
            values = np.maximum(sums + bias, 0).transpose(0, 3, 1, 2)
        return np.hstack([values.reshape(len(rows), -1), last_action])


class Sight:
    """Follows a batch's episodes, and turns each picture into a row of bytes.

    A row has planes that mark where the colour changes rightward, downward and since the last step,
    and then the colours, if wanted. After them come the last action, and whether all is mirrored,
    as it is while that action heads left.
    """

    def __init__(self, features: PictureFeatures, batch: Batch) -> None:
        self._features, self._batch = features, batch
        self._last = np.zeros((batch.size, *features.shape[:2]), np.float32)
        self._is_new = np.ones(batch.size, bool)

    def forget(self, envs: Array) -> None:
        """For episodes that start again."""
        self._is_new[envs] = True

    def __call__(self, pictures: Array, envs: Array) -> Array:
        rows = np.zeros((len(envs), self._features.row_size), np.uint8)
        for first in range(0, len(envs), CHUNK):
            some = slice(first, first + CHUNK)
            self._fill(rows[some], pictures[some], envs[some])
        return rows

    def _fill(self, rows: Array, pictures: Array, envs: Array) -> None:
        sent = self._batch.sent_actions[envs]
        left = (DIRECTION[sent] < 0) & self._features.mirrors
        colours = (pictures.reshape(-1, 3) @ _PLACE_VALUES).reshape(pictures.shape[:3])
        changes = (colours != self._last[envs]) & ~self._is_new[envs, None, None]
        self._last[envs], self._is_new[envs] = colours, False
        colours[left], changes[left] = colours[left, :, ::-1], changes[left, :, ::-1]

        planes = np.zeros((len(envs), *self._features.planes), np.uint8)
        planes[:, 0, :, :-1] = colours[:, :, 1:] != colours[:, :, :-1]
        planes[:, 1, :-1] = colours[:, 1:] != colours[:, :-1]
        planes[:, 2] = changes
        planes *= ON
        if self._features.has_colours:
            planes[:, OUTLINE_PLANES:] = pictures.transpose(0, 3, 1, 2)
            planes[left, OUTLINE_PLANES:] = planes[left, OUTLINE_PLANES:, :, ::-1]
        rows[:, : planes[0].size] = planes.reshape(len(envs), -1)
        rows[np.arange(len(envs)), planes[0].size + np.where(left, MIRRORED[sent], sent)] = ON
        rows[:, -1] = ON * left
