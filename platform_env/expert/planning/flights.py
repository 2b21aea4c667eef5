"""Ways to use the buttons between leaving the ground and landing: a fixed, seeded sample.

A leg that tolerates timing error takes up much of this space, so a sample finds it.
"""

from typing import Any, NamedTuple

import numpy as np

from platform_env.sim.actions import BY_BUTTONS, DOWN, UP, VERTICAL
from platform_env.sim.records import Array

COUNT = 512
PLAIN = 0  # the row of a full jump with the direction held
TAP_SECONDS = 0.15  # of a press whose length makes no difference
FALL_SECONDS, CLIMB_SECONDS = 2.5, 8.0  # allowed for, beyond the jump itself


class Flights(NamedTuple):
    """Each row is an action for each frame, heading right."""

    jumps: Array
    drops: Array  # without a jump from the ground


def sample_flights(physics: Any, actions: Array, frame_skip: int) -> Flights:
    """`actions` are those that the game has a use for."""
    sampler = _Sampler(physics, actions, frame_skip)
    return Flights(sampler.flights(COUNT, jumps=True), sampler.flights(COUNT // 4, jumps=False))


class _Sampler:
    def __init__(self, physics: Any, actions: Array, frame_skip: int) -> None:
        self._physics, self._skip, self._random = physics, frame_skip, np.random.default_rng(0)
        self._apex = max(float(physics["apex_frames"]), 2.0)
        self._tap = min(TAP_SECONDS * physics["fps"], self._apex)
        self._verticals = [each for each in (UP, DOWN) if each in VERTICAL[actions]]
        seconds = CLIMB_SECONDS if UP in self._verticals else FALL_SECONDS
        length = 2 * self._apex * (1 + min(physics["air_jumps"], 3)) + seconds * physics["fps"]
        self._frames = np.arange(int(length)) // frame_skip * frame_skip

    def flights(self, count: int, *, jumps: bool) -> Array:
        self._count, physics, apex = count, self._physics, self._apex
        direction = np.tile(self._choice((1, 0, -1), (0.75, 0.2, 0.05)), len(self._frames))
        steers = self._time(1, 2.3 * apex)
        for share in (0.7, 0.2):
            turned = np.where(self._frames >= steers, self._choice((1, 0, -1)), direction)
            direction = np.where(self._some(share), turned, direction)
            steers = steers + self._time(1, apex)
        hold = np.where(self._some(0.5), self._hold(apex + 2), self._hold(self._time(1, apex)))
        hold[PLAIN], direction[PLAIN] = self._hold(apex + 2), 1
        jump = (self._frames < hold) & jumps
        pressed = self._time(apex / 3, 2.2 * apex)
        for _ in range(min(int(physics["air_jumps"]) + (physics["wall_jump_speed"] > 0), 3)):
            again = self._some(0.7)
            jump &= ~(again & (self._frames >= pressed - max(self._tap / 2, self._skip)))
            jump |= again & self._between(pressed, self._hold(apex))
            pressed = pressed + self._time(apex / 2, 2 * apex)
        vertical, dash = np.zeros_like(direction), np.zeros_like(jump)
        if self._verticals:
            start = np.where(self._some(0.5), 0, self._time(0, 2 * apex))
            climbs = self._some(0.5 if jumps else 0.8) & (self._frames >= start)
            vertical = climbs * self._choice(self._verticals)
            stops = np.where((start > 0) | (not jumps), start, self._time(0, 2 * apex))
            direction = np.where(climbs & self._some(0.7) & (self._frames >= stops), 0, direction)
        if physics["dashes"]:
            dash = self._some(0.6) & self._between(self._time(0, 2.2 * apex), self._tap)
        return np.asarray(BY_BUTTONS[direction + 1, jump * 1, vertical + 1, dash * 1])

    def _hold(self, frames: Any) -> Any:
        physics = self._physics
        cuts = physics["release_gravity_scale"] != 1 or physics["jump_cut"] != 1
        if physics["apex_speed"]:
            frames = np.where(frames > self._apex, 1.5 * self._apex, frames)
        elif not cuts and not physics["jump_hold_frames"]:
            frames = self._tap
        return np.maximum(frames, self._skip)

    def _between(self, start: Array, frames: Any) -> Array:
        stop = start + np.maximum(frames, self._skip)
        return np.asarray((start <= self._frames) & (self._frames < stop))

    def _time(self, low: float, high: float) -> Array:
        return self._random.uniform(low, max(low, high), (self._count, 1))

    def _choice(self, values: Any, shares: Any = None) -> Array:
        return np.asarray(self._random.choice(values, (self._count, 1), p=shares))

    def _some(self, share: float) -> Array:
        """A random part of the rows, which never has the plain one."""
        some = self._random.random((self._count, 1)) < share
        some[PLAIN] = False
        return some
