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
    from scipy.special import stdtrit  # slow to import

    mean, error = statistics.fmean(rates), statistics.stdev(rates) / math.sqrt(len(rates))
    half = float(stdtrit(len(rates) - 1, 0.975)) * error
    return max(min(mean - half, of_episodes[0]), 0.0), min(max(mean + half, of_episodes[1]), 1.0)
