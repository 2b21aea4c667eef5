"""The delays of the copies that rehearse a plan: fixed, and spread evenly over what may happen."""

import math
from enum import IntEnum
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.settings import Settings
from platform_env.sim.records import Array

COLUMNS = 64  # a copy's delays repeat after this many changes
EVEN_COLUMNS = 4  # any so many in a row are spread evenly together
CLUMSY_ERROR, CLUMSY_WEIGHT = 1.8, 0.04  # times the error, and the share of attempts
JUDGES_SEED = 2**32  # which no search has


class Timing(NamedTuple):
    """How changes land, in frames."""

    error: float  # the standard deviation of their delay
    frame_skip: int
    lag: int  # its mean

    @classmethod
    def of(cls, error: float, frame_skip: int, *, aligned: bool = False) -> "Timing":
        """`aligned` rounds the mean delay up to whole steps."""
        lag = int(_delays(error, np.zeros(1))[0])
        return cls(error, frame_skip, lag + -lag % frame_skip * aligned)

    def chance_of_missing(self, window: int) -> float:
        """For one press, aimed at the middle of a window of so many frames."""
        cdf = NormalDist(0, self.error).cdf
        return 1 - cdf(math.ceil(window / 2) - 0.5) + cdf(-(window // 2) - 0.5)


class Group(IntEnum):
    """Which copies play."""

    CLUMSY = 0  # alone, which soon tells crude drafts apart
    ROUGH = 1  # those and the rough ones
    ALL = 2


class Copies(NamedTuple):
    """Copy 0 has the mean delays and no weight. Then come the clumsy, the rough and the further."""

    delays: Array  # (copies, COLUMNS)
    weights: tuple[Array, ...]  # for each Group, of the first so many copies

    @classmethod
    def of(cls, timing: Timing, settings: Settings, seed: int) -> "Copies":
        clumsy, rough = settings.clumsy_copies, settings.rough_copies
        blocks = [CLUMSY_ERROR * lattice(clumsy, seed), lattice(rough, seed)]
        blocks.append(lattice(settings.further_copies, seed))
        mixed = (
            np.repeat([0, CLUMSY_WEIGHT / clumsy, (1 - CLUMSY_WEIGHT) / count], [1, clumsy, count])
            for count in (rough, rough + settings.further_copies)
        )
        return cls(_table(timing, blocks), (_equal_weights(clumsy), *mixed))

    @classmethod
    def judges(cls, timing: Timing, count: int) -> "Copies":
        count = count if timing.error else 1  # or all would be alike
        delays = _table(timing, [lattice(count, JUDGES_SEED)])
        return cls(delays, (_equal_weights(count),) * len(Group))


def _equal_weights(count: int) -> Array:
    return np.append(0, np.full(count, 1 / count))


@cache
def lattice(count: int, seed: int) -> Array:
    """(count, COLUMNS) standard normal deviations, on a shifted Korobov lattice."""
    if not count:
        return np.zeros((0, COLUMNS))
    multiplier = _best_multiplier(count)
    powers = [pow(multiplier, column, count) for column in range(COLUMNS)]
    shifts = np.random.default_rng([count, seed]).integers(count, size=COLUMNS)
    quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in range(count)])
    return np.asarray(quantiles[(np.outer(np.arange(count), powers) + shifts) % count])


@cache
def _best_multiplier(count: int) -> int:
    """By the P₂ criterion, which bounds a lattice rule's error."""

    def criterion(multiplier: int) -> float:
        points = np.outer(np.arange(count), multiplier ** np.arange(EVEN_COLUMNS)) % count / count
        terms = 1 + math.pi**2 / 2 * (points**2 - points + 1 / 6)
        return round(float(terms.prod(axis=1).mean()), 12)

    return min(range(1, count // 2 + 2), key=criterion)


def _table(timing: Timing, blocks: list[Array]) -> Array:
    delays = _delays(timing.error, np.vstack([np.zeros(COLUMNS), *blocks]))
    return np.asarray(delays + timing.lag - delays[0, 0])


def _delays(error: float, deviations: Array) -> Array:
    delays = np.empty(deviations.shape, np.int64)
    kernels.fill_delays(error, deviations.ravel(), delays.ravel())
    return delays
