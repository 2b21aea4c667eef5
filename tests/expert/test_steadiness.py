"""Levels that are alike get one rate, and a long one is rated in proportion to its length."""

from pathlib import Path

import numpy as np
import pytest
from support import courses
from support.playing import box
from support.solving import FLOOR, gap

from platform_env import load_level
from platform_env.agents.evaluation import Evaluation
from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.expert import Analysis
from platform_env.expert.records import CLOCK
from platform_env.sim.records import WON

FAULTS = Path(__file__).with_name("faults")


def played(level, episodes=1000, effort=1.0):
    seed = seeded(0, Purpose.EVALUATION)
    return play_expert(Analysis(level), 36, episodes=episodes, seed=seed, effort=effort)


def rate(attempts):
    return float(np.mean(attempts.rollouts.outcomes == WON))


@pytest.mark.parametrize(
    "names", [("pillars", "pillars-mirrored", "pillars-buried-hazard"), ("lifts", "lifts-shifted")]
)
def test_levels_that_play_alike_get_one_rate(names):
    results = [Evaluation.of(played(FAULTS / f"{name}.toml").rollouts) for name in names]
    rates = [each.success_rate for each in results]
    assert min(rates) > 0.88
    assert np.ptp(rates) <= 0.03
    assert max(each.interval[0] for each in results) <= min(each.interval[1] for each in results)


def test_scenery_that_moves_does_not_let_it_stop_to_aim():
    buried = box("hazard", 100, FLOOR + 20, 10, 10, path=[[20, 0]], speed=20)
    level = load_level(gap(260), boxes=[*gap(260).to_dict()["boxes"], buried])
    plain, scenic = (Analysis(each).strategy(36).plan for each in (gap(260), level))
    assert plain.risk > 0.2
    assert scenic.steps.tolist() == plain.steps.tolist()
    assert CLOCK not in scenic.steps["cue"]


@pytest.mark.parametrize("kind", ["spring", "enemy"])
def test_a_chain_of_bounces_is_as_safe_as_its_links(kind):
    assert rate(played(courses.bounces(6, kind), 400)) > 0.95


@pytest.mark.parametrize(
    ("course", "short", "long", "least_rate"),
    [(courses.lifts, 4, 12, 0.93), (courses.enemies, 3, 9, 0.7), (courses.walk, 4, 16, 0.99)],
)
def test_the_work_is_in_proportion_to_the_length(course, short, long, least_rate):
    """Of one search. Further ones stop at a fixed amount of work, whatever the length."""
    brief, lengthy = played(course(short), 50, 0.9), played(course(long), 300, 0.9)
    assert rate(lengthy) > least_rate
    assert lengthy.analysis.seconds_spent < 2 * long / short * brief.analysis.seconds_spent


def test_spare_keys_change_neither_the_rate_nor_the_work():
    one, many = (played(courses.spare_keys(10, keys_each), 200) for keys_each in (0, 2))
    assert sum(box.kind == "key" for box in many.analysis.game.level.boxes) == 20
    assert min(rate(one), rate(many)) > 0.98
    assert many.analysis.seconds_spent < 2 * one.analysis.seconds_spent


@pytest.mark.parametrize("name", ["window-smb", "window-stomp"])
def test_wide_windows_lose_few_attempts_by_their_presses_and_the_rest_have_causes(name):
    attempts = played(FAULTS / f"{name}.toml")
    lost, causes = attempts.rollouts.outcomes != WON, np.array(attempts.causes)
    assert lost.mean() > 0.03
    assert (causes.astype(bool) == lost).all()
    jumps = enumerate(attempts.analysis.solution.jumps)
    wide = [index for index, jump in jumps if jump.window_frames >= 14]
    assert wide
    assert np.mean(np.isin(attempts.blamed, wide) & np.isin(causes, ["early", "late"])) < 0.05
