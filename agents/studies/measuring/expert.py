"""A measurement by the expert. It needs no training, so one job solves and plays."""

from dataclasses import replace

from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measurement import CellSpec, Measurement
from platform_env.agents.studies.measuring.tally import Played, tallied
from platform_env.agents.studies.solving import solve_spec
from platform_env.expert import NoPlanError


def by_expert(spec: CellSpec, conditions: Conditions, purpose: Purpose) -> Measurement:
    solved, analysis = solve_spec(spec, conditions)
    if analysis is None:
        return solved
    seed, played = seeded(conditions.seed, purpose), {}
    for ms in conditions.errors_ms:
        episodes = conditions.episodes if ms else 1  # or all would be alike
        try:
            attempts = play_expert(analysis, ms, episodes=episodes, seed=seed)
        except NoPlanError as why:
            reason = f"{solved.reason} The expert has no plan, so there is no rate. {why}"
            return replace(solved, mark="no_plan", reason=reason)
        played[ms] = Played(attempts.rollouts, attempts.blamed_on(solved.jumps), attempts.replay)
    return tallied(solved, spec.level, conditions, [played]).with_headline(conditions.headline_ms)
