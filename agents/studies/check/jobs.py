"""The workers' jobs in a check."""

from dataclasses import dataclass

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.check.results import Section
from platform_env.agents.studies.check.stretches import Course
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, Measurement
from platform_env.agents.studies.measuring.expert import by_expert
from platform_env.agents.studies.solving import SOLVER_MB
from platform_env.expert import solve
from platform_env.levels import Level
from platform_env.tuning import Tuning


@dataclass(frozen=True)
class Examined:
    whole: Measurement
    sections: list[Section]
    is_final: bool


def examine(level: Level, tuning: Tuning, conditions: Conditions) -> Examined:
    """The whole level, and then each section between its checkpoints."""

    def play(part: Level) -> Measurement:
        return by_expert(CellSpec(part, tuning, {}), conditions, Purpose.EVALUATION)

    whole = play(level)
    if whole.verdict == "invalid" or not any(box.kind == "checkpoint" for box in level.boxes):
        return Examined(whole, [], whole.is_final)
    is_beatable, sections, is_final = whole.verdict == "beatable", [], whole.is_final
    route = solve(level, tuning, memory_mb=SOLVER_MB, windows=False).actions if is_beatable else ()
    for number, (part, start, end) in enumerate(Course(level, tuning, route).between_checkpoints()):
        first = f"checkpoint {number}" if start else "spawn"
        name, own = f"{first} to {f'checkpoint {number + 1}' if end else 'goal'}", play(part)
        sections.append(Section(name, start, end, own.verdict, own.success_rate, own.interval))
        is_final &= own.is_final
    return Examined(whole, sections, is_final)
