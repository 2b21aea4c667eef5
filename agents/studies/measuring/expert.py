"""A measurement by the expert. It needs no training, so one job solves and plays."""

from dataclasses import replace

from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, Danger, Measurement, Plans, error_key
from platform_env.agents.studies.measuring.plans import kept
from platform_env.agents.studies.measuring.tally import Played, tallied
from platform_env.agents.studies.solving import solve_spec
from platform_env.expert import Analysis, NoPlanError
from platform_env.expert.first_try import first_try

MOST_DANGERS = 5


def by_expert(
    spec: CellSpec, conditions: Conditions, purpose: Purpose, plans: Plans | None = None
) -> Measurement:
    """It plans only for the timing errors that `plans` lacks."""
    solved, analysis = solve_spec(spec, conditions, plans)
    if analysis is None:
        return solved
    seed, played, made = seeded(conditions.seed, purpose), {}, {}
    for ms in conditions.errors_ms:
        episodes = conditions.episodes if ms else 1  # or all would be alike
        try:
            attempts = play_expert(analysis, ms, episodes=episodes, seed=seed)
        except NoPlanError as why:
            reason = f"{solved.reason} The expert has no plan, so there is no rate. {why}"
            return replace(solved, mark="no_plan", reason=reason)
        blamed = attempts.blamed_on(solved.jumps)
        played[ms] = Played(attempts.rollouts, blamed, attempts.replay, attempts.causes)
        if ms:
            made[error_key(ms)] = kept(analysis.strategy(ms))
    solved = replace(_with_lapses(solved, analysis), plans=made)
    return tallied(solved, spec.level, conditions, [played]).with_headline(conditions.headline_ms)


def _with_lapses(solved: Measurement, analysis: Analysis) -> Measurement:
    survival, places = first_try(analysis.game, analysis.solution.actions)
    dangers = [
        # An enemy or a hazard is in the cell above the floor.
        Danger(x, y, analysis.game.level.place_name((x, y - (cause != "gap"))), cause, deaths)
        for x, y, cause, deaths in places[:MOST_DANGERS]
    ]
    return replace(solved, lapse_survival=survival, first_try_places=dangers)
