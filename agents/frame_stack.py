"""Showing a model its last few observations at once, as the wrapper that it trained under did."""

import numpy as np

from platform_env.sim.records import Array

Shape = tuple[int, ...]


class FrameStack:
    """For one batch of episodes, which all start together."""

    def __init__(self, count: int, on_new_axis: bool) -> None:
        self._count, self._on_new_axis = count, on_new_axis
        self._frames: Array | None = None  # (episodes, count, ...), the oldest first

    @classmethod
    def between(cls, frame: Shape, stacked: Shape) -> "FrameStack | None":
        """The stack that makes one shape of the other, if any does."""
        if stacked[1:] == frame:  # Gymnasium's FrameStackObservation
            return cls(stacked[0], on_new_axis=True)
        for shape in (stacked, (*stacked[1:], *stacked[:1])):  # SB3 puts a picture's channels first
            if shape and shape[:-1] == frame[:-1] and shape[-1] % frame[-1] == 0:
                return cls(shape[-1] // frame[-1], on_new_axis=False)  # SB3's VecFrameStack
        return None

    def __call__(self, observations: Array, envs: Array) -> Array:
        if self._count == 1 and not self._on_new_axis:
            return observations
        if self._frames is None:
            padding = observations if self._on_new_axis else np.zeros_like(observations)
            self._frames = np.stack([padding] * self._count, axis=1)
        frames = np.concatenate([self._frames[envs, 1:], observations[:, None]], axis=1)
        self._frames[envs] = frames
        return frames if self._on_new_axis else np.concatenate(list(frames.swapaxes(0, 1)), axis=-1)
