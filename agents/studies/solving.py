"""The solver's part of a cell, which needs no agent."""

import dataclasses
from typing import Any

from platform_env.agents.studies.cells import Cell, CellSpec, is_capped
from platform_env.agents.studies.report import drawings
from platform_env.errors import InputError
from platform_env.expert import Analysis, solve
from platform_env.levels import Level
from platform_env.solver.solution import Jump
from platform_env.tuning import Tuning

SOLVER_MB = 400  # each worker may take this much
GLANCE_MB = 3  # a budget of memory, unlike one of time, gives the same answer on any machine


def solve_cell(spec: CellSpec, frame_skip: int) -> Cell:
    return solve_spec(spec, frame_skip)[0]


def solve_spec(spec: CellSpec, frame_skip: int) -> tuple[Cell, Analysis | None]:
    """An invalid cell has no analysis."""
    level, _, values = spec
    try:
        tuning = spec.tuning
        analysis = Analysis(level, tuning, memory_mb=SOLVER_MB)
        solution = analysis.solution
        seen = drawings.of_solution(level, tuning, solution)
    except InputError as error:
        return Cell(level.name, values, "invalid", str(error), "invalid"), None
    cell = Cell(
        level.name,
        values,
        solution.verdict,
        solution.reason,
        tightest_window=solution.tightest_window,
        jumps=[_described(jump, seen["fps"]) for jump in solution.jumps],
        exact=solution.exact,
        sights=seen,
        cause=solution.cause,
    )
    if solution.verdict == "no_route":
        cell = dataclasses.replace(cell, success_rate=0.0, interval=(0.0, 0.0))
    elif solution.verdict == "beatable" and _is_too_fine(level, tuning, frame_skip):
        why = (
            f" It needs a finer frame skip than {frame_skip}: only luck in the timing wins at that."
        )
        cell = dataclasses.replace(cell, mark="finer_frame_skip", reason=cell.reason + why)
    return cell, analysis


def is_plainly_beatable(level: Level, tuning: Tuning, frame_skip: int) -> bool:
    solution = solve(level, tuning, frame_skip=frame_skip, windows=False, memory_mb=GLANCE_MB)
    return solution.verdict == "beatable"


def _is_too_fine(level: Level, tuning: Tuning, frame_skip: int) -> bool:
    if frame_skip == 1:
        return False
    solution = solve(level, tuning, frame_skip=frame_skip, windows=False, memory_mb=SOLVER_MB)
    return solution.verdict == "no_route" or solution.cause == "left_out"


def _described(jump: Jump, fps: int) -> dict[str, Any]:
    return {
        "x": jump.x,
        "y": jump.y,
        "kind": jump.kind,
        "window_frames": jump.window_frames,
        "capped": is_capped(jump.window_frames, fps),
        "deaths": None,
        "deaths_by_error": {},
    }
