"""Which jump a failed attempt is charged to."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from platform_env.expert.following import Stint
from platform_env.expert.rehearsal import Rehearser
from platform_env.sim.actions import NOTHING
from platform_env.sim.records import Array

SAME_JUMP_TILES = 4  # another plan's take-off counts as the nearest jump within this


class Placed(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


def blamed_take_off(rehearser: Rehearser, stint: Stint, sent: Array, landed: Array) -> Array | None:
    """Where the jump that caused a failure takes off. None if the leg that failed has no jump.

    Of a leg's several jumps, it is the last from which perfect timing would have saved the attempt.
    `sent` and `landed` are the episode's actions on each frame.
    """
    plan, start, leg, _ = stint
    leg = max(leg, min(1, len(plan.ledges) - 1))
    steps = np.flatnonzero((plan.steps["leg"] == leg) & ~np.isnan(plan.take_offs[:, 0]))
    places = plan.take_offs[steps]
    if not len(steps) or (places == places[0]).all():
        return places[0] if len(steps) else None
    firsts = steps[np.append(True, (places[1:] != places[:-1]).any(axis=1))]
    part, frame = plan.to_leg(leg, rehearser.game.frame_limit), int(start["frame"])
    drawn = _delays(sent[frame:], landed[frame:], rehearser.lag)[: len(part.steps)]
    delays = np.full((len(firsts), len(part.steps)), rehearser.lag)
    for row, first in zip(delays, firsts, strict=True):
        row[: min(first, len(drawn))] = drawn[:first]
    saved = rehearser.arrives(np.repeat(start, len(firsts)), part.steps, part.ledges, delays)
    return np.asarray(plan.take_offs[firsts[np.flatnonzero(saved).max(initial=0)]])


def nearest_jumps(places: Array, jumps: Sequence[Placed], tile_size: float) -> Array:
    """For each (x, y), an index of `jumps`, or -1 if it is NaN or far from them all."""
    if not jumps:
        return np.full(len(places), -1)
    take_offs = np.array([(jump.x, jump.y) for jump in jumps])
    apart = np.nan_to_num(np.linalg.norm(places[:, None] - take_offs, axis=2), nan=np.inf)
    return np.where(apart.min(axis=1) <= SAME_JUMP_TILES * tile_size, apart.argmin(axis=1), -1)


def _delays(sent: Array, landed: Array, lag: int) -> Array:
    """Of each change. One that had not landed by the end is given the least that fits."""
    sent_on, landed_on = (np.flatnonzero(np.diff(each, prepend=NOTHING)) for each in (sent, landed))
    delays = np.maximum(len(landed) - sent_on, lag)
    delays[: len(landed_on)] = landed_on - sent_on[: len(landed_on)]
    return np.asarray(delays)
