"""The workers' jobs in a check."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.check import doubts
from platform_env.agents.studies.check.results import Section
from platform_env.agents.studies.check.stretches import Course
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, KeptPlan, Measurement
from platform_env.agents.studies.measuring.exchange import shared_rates
from platform_env.agents.studies.measuring.expert import by_expert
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
    notes: list[str] = field(default_factory=list)


class Side(NamedTuple):
    """A checked level, as its result holds it."""

    level: dict[str, Any]
    tuning: dict[str, Any]
    plan: KeptPlan


def examine(level: Level, tuning: Tuning, conditions: Conditions, origin: str) -> Examined:
    """The whole level, and then each section between its checkpoints.

    `origin` is a digest of how the level was read, so that a stored job has the same doubts.
    """

    def play(part: Level, keys: Tuning = tuning) -> Measurement:
        return by_expert(CellSpec(part, keys, {}), conditions, Purpose.EVALUATION)

    whole, found = doubts.measure(level, tuning, conditions, play)
    notes: list[str] = []
    if whole.verdict == "beatable" and level.pickups:
        notes += filter(None, [analysis_of(level, tuning, conditions).spare_pickups_out_of_reach])
    is_played = whole.verdict != "invalid" and whole.cause not in ("tuning", "goal", "doubt")
    if not (is_played and any(box.kind == "checkpoint" for box in level.boxes)):
        return Examined(whole, [], found, whole.is_final, notes)
    is_beatable, sections, is_final = whole.verdict == "beatable", [], whole.is_final
    route = analysis_of(level, tuning, conditions).found.actions if is_beatable else ()
    for number, (part, start, end) in enumerate(Course(level, tuning, route).between_checkpoints()):
        first = f"checkpoint {number}" if start else "spawn"
        name, own = f"{first} to {f'checkpoint {number + 1}' if end else 'goal'}", play(part)
        sections.append(Section(name, start, end, own.verdict, own.success_rate, own.interval))
        is_final &= own.is_final
    return Examined(whole, sections, found, is_final, notes)


def rematch(old: Side, new: Side, conditions: Conditions) -> list[Evaluation]:
    sides = [(stored_level(s.level), stored_tuning(s.tuning), s.plan) for s in (old, new)]
    return shared_rates(sides, conditions)
