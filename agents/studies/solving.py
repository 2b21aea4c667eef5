"""The solver's part of a measurement, which needs no agent."""

from dataclasses import replace

from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, Jump, Measurement, Plans
from platform_env.agents.studies.measuring.plans import restored
from platform_env.errors import InputError
from platform_env.expert import Analysis
from platform_env.expert.analysis import DEFAULT_SECONDS
from platform_env.expert.windows import LONGEST_SECONDS
from platform_env.levels import Level
from platform_env.solver.sights import sights_of
from platform_env.tuning import Tuning

SOLVER_MB = 400  # each worker may take this much
GLANCE_MB = 3


def by_solver(spec: CellSpec, conditions: Conditions) -> Measurement:
    return solve_spec(spec, conditions)[0]


def analysis_of(
    level: Level, tuning: Tuning, conditions: Conditions, frame_skip: int = 1
) -> Analysis:
    """Its route and windows are those of the plan that is played at the headline error."""
    return Analysis(
        level,
        tuning,
        frame_skip=frame_skip,
        seconds=DEFAULT_SECONDS * conditions.budget,
        memory_mb=SOLVER_MB * conditions.budget,
        route_error_ms=conditions.headline_ms,
    )


def solve_spec(
    spec: CellSpec, conditions: Conditions, plans: Plans | None = None
) -> tuple[Measurement, Analysis | None]:
    """The analysis is at the conditions' frame skip. There is none without a route at that."""
    skip = conditions.frame_skip
    try:
        analysis = analysis_of(spec.level, spec.tuning, conditions, skip)
        for key, own in (plans or {}).items():
            restored(analysis, own, float(key))
        solved = _described(
            analysis_of(spec.level, spec.tuning, conditions) if skip > 1 else analysis
        )
    except InputError as error:
        return Measurement(verdict="invalid", reason=str(error), mark="invalid"), None
    if solved.verdict == "no_route":
        first_try = 0.0 if conditions.is_expert else None
        return replace(
            solved, success_rate=0.0, interval=(0.0, 0.0), first_try_rate=first_try
        ), None
    if solved.verdict != "beatable":
        return solved, None
    if analysis.found.verdict == "no_route" or analysis.found.cause == "left_out":
        why = f" It needs a finer frame skip than {skip}: only luck in the timing wins at that."
        return replace(solved, mark="finer_frame_skip", reason=solved.reason + why), None
    return solved, analysis


def is_plainly_beatable(level: Level, tuning: Tuning, frame_skip: int) -> bool:
    solution = Analysis(level, tuning, frame_skip=frame_skip, memory_mb=GLANCE_MB).found
    return solution.verdict == "beatable"


def _described(analysis: Analysis) -> Measurement:
    game, solution = analysis.game, analysis.solution
    jumps = []
    for number, jump in enumerate(solution.jumps, start=1):
        window = jump.window_frames
        capped = (window or 0) >= round(LONGEST_SECONDS * game.fps)
        jumps.append(Jump(number, jump.x, jump.y, jump.place, jump.kind, window, capped))
    return Measurement(
        verdict=solution.verdict,
        reason=solution.reason,
        exact=solution.exact,
        cause=solution.cause,
        barrier=solution.barrier.name if solution.barrier else None,
        tuning=dict(game.tuning),
        tightest_window=solution.tightest_window,
        jumps=jumps,
        sights=sights_of(game, solution),
    )
