"""The workers' jobs in a check."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import play_strategy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.check import doubts
from platform_env.agents.studies.check.results import Section
from platform_env.agents.studies.check.stretches import Course
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, KeptPlan, Measurement
from platform_env.agents.studies.measuring.expert import by_expert
from platform_env.agents.studies.measuring.plans import improved, restored
from platform_env.agents.studies.solving import analysis_of
from platform_env.levels import Level
from platform_env.solver.solution import Doubt
from platform_env.stored import stored_level, stored_tuning
from platform_env.tuning import Tuning


@dataclass(frozen=True)
class Examined:
    whole: Measurement
    sections: list[Section]
    doubts: list[Doubt]
    is_final: bool


class Side(NamedTuple):
    """A checked level, as its result holds it."""

    level: dict[str, Any]
    tuning: dict[str, Any]
    plan: KeptPlan


def examine(level: Level, tuning: Tuning, conditions: Conditions, origin: str) -> Examined:
    """The whole level, and then each section between its checkpoints.

    `origin` is a digest of how the level was read, so that a stored job has the same doubts.
    """

    def play(part: Level) -> Measurement:
        return by_expert(CellSpec(part, tuning, {}), conditions, Purpose.EVALUATION)

    whole, found = doubts.measure(level, tuning, conditions, play)
    is_played = whole.verdict != "invalid" and whole.cause not in ("tuning", "goal", "doubt")
    if not (is_played and any(box.kind == "checkpoint" for box in level.boxes)):
        return Examined(whole, [], found, whole.is_final)
    is_beatable, sections, is_final = whole.verdict == "beatable", [], whole.is_final
    route = analysis_of(level, tuning, conditions).found.actions if is_beatable else ()
    for number, (part, start, end) in enumerate(Course(level, tuning, route).between_checkpoints()):
        first = f"checkpoint {number}" if start else "spawn"
        name, own = f"{first} to {f'checkpoint {number + 1}' if end else 'goal'}", play(part)
        sections.append(Section(name, start, end, own.verdict, own.success_rate, own.interval))
        is_final &= own.is_final
    return Examined(whole, sections, found, is_final)


def rematch(old: Side, new: Side, conditions: Conditions) -> list[Evaluation]:
    """Each side's rate with the better of the two plans. One whose plans both fail is left out."""
    error_ms, seed, rates = conditions.headline_ms, seeded(conditions.seed, Purpose.EVALUATION), []
    for side, other in ((old, new), (new, old)):
        analysis = analysis_of(stored_level(side.level), stored_tuning(side.tuning), conditions)
        own = restored(analysis, side.plan, error_ms)
        if best := improved(analysis, own, [other.plan.plan], error_ms, conditions) or own:
            attempts = play_strategy(analysis, best, episodes=conditions.episodes, seed=seed)
            rates.append(Evaluation.of(attempts.rollouts))
    return rates
