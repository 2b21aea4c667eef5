"""An agent's success rate."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import Purpose, Rollouts, seeded
from platform_env.notes import report_notes
from platform_env.sim.records import OUTCOMES, WON

Z_95 = 1.959964


@dataclass(frozen=True)
class Evaluation:
    episodes: int
    distinct_episodes: int  # fewer than `episodes` when nothing was random
    success_rate: float
    interval: tuple[float, float]  # 95%, from the distinct episodes and the expert's headroom
    outcomes: dict[str, int]
    seconds_to_goal: float | None  # the median, in game time
    clean_rate: float | None = None  # of wins without a stumble; only the expert has one

    @classmethod
    def of(cls, rollouts: Rollouts) -> "Evaluation":
        won = rollouts.outcomes == WON
        counts = np.bincount(rollouts.outcomes, minlength=len(OUTCOMES)).tolist()
        low, high = wilson_interval(float(won.mean()), rollouts.distinct)
        return cls(
            len(won),
            rollouts.distinct,
            float(won.mean()),
            (low, min(high + rollouts.headroom, 1.0)),
            dict(zip(OUTCOMES, counts, strict=True)),
            float(np.median(rollouts.seconds[won])) if won.any() else None,
            None if rollouts.stumbled is None else float((won & ~rollouts.stumbled).mean()),
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        low, high = self.interval
        outcomes = ", ".join(f"{name} {count}" for name, count in self.outcomes.items())
        lines = [
            f"Success rate: {self.success_rate:.1%} of {self.episodes} episodes "
            f"(95% interval {low:.1%} to {high:.1%})",
            f"Outcomes: {outcomes}",
        ]
        if self.clean_rate is not None:
            lines.append(f"Won without a stumble: {self.clean_rate:.1%}")
        if self.seconds_to_goal is not None:
            lines.append(f"Median time to the goal: {self.seconds_to_goal:.1f} s")
        if self.distinct_episodes < self.episodes:
            where = "" if self.distinct_episodes == 1 else " on a level"
            lines.append(
                f"Nothing was random, so all episodes{where} were the same one, which the "
                "interval counts once. Add --timing-error 36 for a rate that means more."
            )
        return "\n".join(lines)


@dataclass(frozen=True)
class LevelEvaluation:
    level: int  # as `info["level"]` has it: an index into the levels given, or a procedural seed
    episodes: int
    success_rate: float
    mean_return: float


@dataclass(frozen=True, kw_only=True)
class EvaluationByLevel(Evaluation):
    mean_return: float  # undiscounted, of the environment's own reward
    levels: tuple[LevelEvaluation, ...]  # those that were played, in rising order


def evaluate(
    agent: AgentLike, *, episodes: int = 1000, seed: int = 0, sample: bool = False, **arguments: Any
) -> EvaluationByLevel:
    """Play from the true spawn, on random numbers that no training run uses.

    `agent` is a run folder, a name such as "expert" or "random", a model with `predict`, or a
    function from an observation to an action. `arguments` are the environment's, and default to
    those that a run or an SB3 model was trained with.
    """
    player = load_agent(agent, sample=sample)
    config = player.configure(arguments)
    rollouts = player.play(config, episodes, seeded(seed, Purpose.EVALUATION), rewarded=True)
    report_notes([*config.notes(), *player.notes(config)])
    return _by_level(rollouts)


def _by_level(rollouts: Rollouts) -> EvaluationByLevel:
    assert rollouts.levels is not None and rollouts.returns is not None
    levels, groups, counts = np.unique(rollouts.levels, return_inverse=True, return_counts=True)
    rates, returns = (
        np.bincount(groups, each) / counts for each in (rollouts.outcomes == WON, rollouts.returns)
    )
    columns = (column.tolist() for column in (levels, counts, rates, returns))
    return EvaluationByLevel(
        **vars(Evaluation.of(rollouts)),
        mean_return=float(rollouts.returns.mean()),
        levels=tuple(map(LevelEvaluation, *columns)),
    )


def wilson_interval(rate: float, trials: int) -> tuple[float, float]:
    pull = Z_95**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0)
