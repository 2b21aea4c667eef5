"""Rates that are set side by side share their plans, so that a planner's luck is no difference."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import play_strategy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, KeptPlan, Measurement, Plans
from platform_env.agents.studies.measuring.expert import by_expert
from platform_env.agents.studies.measuring.plans import improved, kept, restored
from platform_env.agents.studies.solving import analysis_of
from platform_env.agents.studies.store import digest
from platform_env.expert import StoredPlan
from platform_env.levels import Level
from platform_env.tuning import Tuning

MOST_ROUNDS = 6  # in each, a plan that was taken up is offered on to the next neighbours
PROMISE = 0.005  # a grid offers hundreds of plans, and most are as good as a cell's own

Offer: TypeAlias = tuple[str, StoredPlan]  # with the `error_key` at which to try it


class Exchange:
    """Each round waits for the last, so nothing depends on the order in which jobs finish."""

    def __init__(
        self, conditions: Conditions, results: Callable[[str, list[partial[Any]]], list[Any]]
    ) -> None:
        self._conditions, self._results = conditions, results
        self._improved: dict[str, Plans] = {}  # by the digest of a cell's spec
        self._offered: dict[str, set[Offer]] = defaultdict(set)

    def measure(self, specs: Sequence[CellSpec], purpose: Purpose) -> list[Measurement]:
        """With the best plans so far."""
        jobs = [
            partial(
                by_expert, spec, self._conditions, purpose, self._improved.get(digest(spec), {})
            )
            for spec in specs
        ]
        return self._results("Playing", jobs)

    def share(self, specs: Sequence[CellSpec], pairs: Iterable[tuple[int, int]]) -> None:
        """Among each cell's timing errors, and between the cells of each pair of indexes."""
        measured, names = self.measure(specs, Purpose.EVALUATION), list(map(digest, specs))
        plans = [self._improved.get(name, m.plans) for name, m in zip(names, measured, strict=True)]
        rivals: dict[int, list[int]] = {
            index: [] for index, each in enumerate(measured) if each.plans or each.mark == "no_plan"
        }
        for first, second in pairs:
            if first in rivals and second in rivals:
                rivals[first].append(second)
                rivals[second].append(first)
        for _ in range(MOST_ROUNDS):
            offers = {
                index: self._new_offers(names[index], plans[index], [plans[n] for n in others])
                for index, others in rivals.items()
            }
            jobs = {
                index: partial(best_plans, specs[index], self._conditions, plans[index], offered)
                for index, offered in offers.items()
                if offered
            }
            chosen = self._results("Sharing plans", list(jobs.values()))
            for index, best in zip(jobs, chosen, strict=True):
                if best != plans[index]:
                    plans[index] = self._improved[names[index]] = best

    def _new_offers(self, name: str, own: Plans, others: list[Plans]) -> list[Offer]:
        offers = [(key, each.plan) for plans in others for key, each in plans.items()]
        offers += [(key, each.plan) for key in own for other, each in own.items() if other != key]
        known = self._offered[name]
        known.update((key, each.plan) for key, each in own.items())
        new = [offer for offer in dict.fromkeys(offers) if offer not in known]
        known.update(new)
        return new


def best_plans(spec: CellSpec, conditions: Conditions, own: Plans, offers: list[Offer]) -> Plans:
    analysis = analysis_of(spec.level, spec.tuning, conditions, conditions.frame_skip)
    best = dict(own)
    for key in dict(offers):
        error_ms, offered = float(key), [plan for other, plan in offers if other == key]
        current = restored(analysis, own[key], error_ms) if key in own else None
        if better := improved(analysis, current, offered, error_ms, conditions, promise=PROMISE):
            best[key] = kept(better)
    return best


def shared_rates(
    sides: Sequence[tuple[Level, Tuning, KeptPlan]], conditions: Conditions
) -> list[Evaluation]:
    """Each side's rate with the best of all their plans. One where they all fail is left out."""
    error_ms, seed, rates = conditions.headline_ms, seeded(conditions.seed, Purpose.EVALUATION), []
    for level, tuning, plan in sides:
        analysis = analysis_of(level, tuning, conditions)
        own = restored(analysis, plan, error_ms)
        offered = [other.plan for *_, other in sides if other != plan]
        if best := improved(analysis, own, offered, error_ms, conditions) or own:
            attempts = play_strategy(analysis, best, episodes=conditions.episodes, seed=seed)
            rates.append(Evaluation.of(attempts.rollouts))
    return rates
