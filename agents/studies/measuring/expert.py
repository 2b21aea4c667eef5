"""A cell as played by the expert. It needs no training, so one job solves and plays."""

import dataclasses

from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measuring.tally import Played, tallied
from platform_env.agents.studies.solving import SOLVER_MB, solve_spec
from platform_env.expert import Analysis, NoPlanError
from platform_env.solver.solution import Jump


def by_expert(
    spec: CellSpec, conditions: Conditions, purpose: Purpose = Purpose.EVALUATION
) -> Cell:
    cell, analysis = solve_spec(spec, conditions.frame_skip)
    if analysis is None or cell.verdict != "beatable" or cell.mark:
        return cell
    jumps, skip = analysis.solution.jumps, conditions.frame_skip
    if skip > 1:
        analysis = Analysis(spec.level, spec.tuning, frame_skip=skip, memory_mb=SOLVER_MB)
    try:
        played = {
            ms: _play(analysis, jumps, ms, conditions, purpose) for ms in conditions.errors_ms
        }
    except NoPlanError as why:
        reason = f"{cell.reason} The expert has no plan, so there is no rate. {why}"
        return dataclasses.replace(cell, mark="no_plan", reason=reason)
    return tallied(cell, spec.level, conditions, [played]).with_headline(conditions.headline_ms)


def _play(
    analysis: Analysis,
    jumps: tuple[Jump, ...],
    error_ms: float,
    conditions: Conditions,
    purpose: Purpose,
) -> Played:
    attempts = play_expert(
        analysis,
        error_ms,
        episodes=conditions.episodes if error_ms else 1,  # or all would be alike
        seed=seeded(conditions.seed, purpose),
    )
    return Played(
        attempts.rollouts, attempts.blamed_on(jumps), lambda own: list(map(attempts.replay, own))
    )
