"""The 95% intervals of a difference, and of a mean over training seeds."""

import math
import statistics
from collections.abc import Sequence
from typing import TypeAlias

Interval: TypeAlias = tuple[float, float]


def difference_interval(a: float, of_a: Interval, b: float, of_b: Interval) -> Interval:
    """For b − a, by Newcombe's method. Shared random numbers only make it cautious."""
    return (
        b - a - math.hypot(b - of_b[0], of_a[1] - a),
        b - a + math.hypot(of_b[1] - b, a - of_a[0]),
    )


def is_clear(interval: Interval) -> bool:
    return interval[0] > 0 or interval[1] < 0


def over_seeds(rates: Sequence[float], of_episodes: Interval) -> Interval:
    """Student's interval for the mean rate, and never narrower than the episodes' own."""
    if len(rates) < 2:
        return of_episodes
    from scipy import stats  # slow to import

    half = float(stats.t.ppf(0.975, len(rates) - 1) * stats.sem(rates))
    low, high = statistics.fmean(rates) - half, statistics.fmean(rates) + half
    return max(min(low, of_episodes[0]), 0.0), min(max(high, of_episodes[1]), 1.0)
