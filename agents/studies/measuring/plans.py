"""Choosing among the expert's plans for one game, wherever they were made."""

from collections.abc import Iterable

import numpy as np

from platform_env.agents.expert import play_strategy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import KeptPlan
from platform_env.expert import Analysis, StoredPlan
from platform_env.expert.strategy import Strategy
from platform_env.sim.records import WON

LEAST_GAIN = 0.002  # of the rate, for which a plan is replaced
MOST_PLAYED = 2  # of the plans that are offered together: those that rehearse best


def kept(strategy: Strategy) -> KeptPlan:
    return KeptPlan(strategy.stored(), strategy.headroom)


def restored(analysis: Analysis, own: KeptPlan, error_ms: float) -> Strategy | None:
    """The analysis plays it from now on, and has no need to plan."""
    if strategy := analysis.borrow(own.plan, error_ms):
        strategy.headroom = own.headroom
        analysis.adopt(strategy)
    return strategy


def improved(
    analysis: Analysis,
    own: Strategy | None,
    offered: Iterable[StoredPlan],
    error_ms: float,
    conditions: Conditions,
    *,
    promise: float = -1.0,
) -> Strategy | None:
    """An offered plan that wins more often than `own`, which the analysis plays from now on.

    They play on random numbers that no rate is scored on. To be played at all, a plan must lose
    less than `own` in rehearsal, by the share `promise`.
    """
    most_risk = (own.risk if own else np.inf) - promise
    if most_risk <= 0:
        return None
    borrowed = filter(None, (analysis.borrow(plan, error_ms) for plan in offered))
    rivals = sorted((each for each in borrowed if each.risk < most_risk), key=lambda s: s.risk)
    if not rivals:
        return None

    def rate(strategy: Strategy) -> float:
        seed = seeded(conditions.seed, Purpose.CHECK)
        attempts = play_strategy(analysis, strategy, episodes=conditions.episodes, seed=seed)
        return float(np.mean(attempts.rollouts.outcomes == WON))

    rates = list(map(rate, rivals[:MOST_PLAYED]))
    if own and max(rates) < rate(own) + LEAST_GAIN:
        return None
    best = rivals[rates.index(max(rates))]
    analysis.adopt(best)
    return best
