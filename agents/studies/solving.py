"""The solver's part of a measurement, which needs no agent."""

from dataclasses import replace

from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, Jump, Measurement
from platform_env.agents.studies.report import wording
from platform_env.errors import InputError
from platform_env.expert import Analysis, solve
from platform_env.expert.windows import LONGEST_SECONDS
from platform_env.levels import Level
from platform_env.solver.sights import sights_of
from platform_env.tuning import Tuning

SOLVER_MB = 400  # each worker may take this much
GLANCE_MB = 3  # a budget of memory, unlike one of time, gives the same answer on any machine


def by_solver(spec: CellSpec, conditions: Conditions) -> Measurement:
    return solve_spec(spec, conditions)[0]


def solve_spec(spec: CellSpec, conditions: Conditions) -> tuple[Measurement, Analysis | None]:
    """The analysis is at the conditions' frame skip. There is none without a route at that."""
    skip = conditions.frame_skip
    try:
        analysis = Analysis(spec.level, spec.tuning, memory_mb=SOLVER_MB)
        solved = _described(analysis)
    except InputError as error:
        return Measurement(verdict="invalid", reason=str(error), mark="invalid"), None
    if solved.verdict == "no_route":
        return replace(solved, success_rate=0.0, interval=(0.0, 0.0)), None
    if solved.verdict != "beatable":
        return solved, None
    if skip > 1:
        analysis = Analysis(spec.level, spec.tuning, frame_skip=skip, memory_mb=SOLVER_MB)
    if analysis.found.verdict == "no_route" or analysis.found.cause == "left_out":
        why = f" It needs a finer frame skip than {skip}: only luck in the timing wins at that."
        return replace(solved, mark="finer_frame_skip", reason=solved.reason + why), None
    return solved, analysis


def is_plainly_beatable(level: Level, tuning: Tuning, frame_skip: int) -> bool:
    solution = solve(level, tuning, frame_skip=frame_skip, windows=False, memory_mb=GLANCE_MB)
    return solution.verdict == "beatable"


def _described(analysis: Analysis) -> Measurement:
    game, solution = analysis.game, analysis.solution
    jumps = []
    for number, jump in enumerate(solution.jumps, start=1):
        place, window = wording.place(jump.x, jump.y), jump.window_frames
        capped = (window or 0) >= round(LONGEST_SECONDS * game.fps)
        jumps.append(Jump(number, jump.x, jump.y, place, jump.kind, window, capped))
    return Measurement(
        verdict=solution.verdict,
        reason=solution.reason,
        exact=solution.exact,
        cause=solution.cause,
        tuning=dict(game.tuning),
        tightest_window=solution.tightest_window,
        jumps=jumps,
        sights=sights_of(game, solution),
    )
