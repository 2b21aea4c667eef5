"""The solver's part of a cell, which needs no agent."""

from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.report import drawings
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.solver import solve
from platform_env.tuning import Tuning

SOLVER_MB = 400  # each worker may take this much
GLANCE_MB = 3  # a budget of memory, unlike one of time, gives the same answer on any machine


def solve_cell(spec: CellSpec, frame_skip: int) -> Cell:
    level, _, values = spec
    try:
        tuning = spec.tuning
        solution = solve(level, tuning, memory_mb=SOLVER_MB)
        seen = drawings.of_solution(level, tuning, solution)
    except InputError as error:
        return Cell(level.name, values, "invalid", str(error), "invalid")
    if solution.verdict == "no_route":
        return Cell(
            level.name,
            values,
            solution.verdict,
            solution.reason,
            success_rate=0.0,
            interval=(0.0, 0.0),
            exact=solution.exact,
            sights=seen,
        )
    is_too_fine = (
        solution.verdict == "beatable"
        and solve(level, tuning, frame_skip=frame_skip, windows=False, memory_mb=SOLVER_MB).verdict
        == "no_route"
    )
    why = f" It needs a finer frame skip than {frame_skip}: only luck in the timing wins at that."
    return Cell(
        level.name,
        values,
        solution.verdict,
        solution.reason + why * is_too_fine,
        "finer_frame_skip" if is_too_fine else None,
        solution.tightest_window,
        [
            {"x": jump.x, "y": jump.y, "window_frames": jump.window_frames, "deaths": None}
            for jump in solution.jumps
        ],
        exact=solution.exact,
        sights=seen,
    )


def is_plainly_beatable(level: Level, tuning: Tuning, frame_skip: int) -> bool:
    solution = solve(level, tuning, frame_skip=frame_skip, windows=False, memory_mb=GLANCE_MB)
    return solution.verdict == "beatable"
