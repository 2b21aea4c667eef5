import logging
import math
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from support.playing import box
from support.solving import FLOOR, gap, ledge, winning_presses

from platform_env import Tuning, load_level, solve
from platform_env.agents import evaluate
from platform_env.agents.expert import Expert, play_expert
from platform_env.agents.rollouts import Purpose, seeded, started_batches
from platform_env.errors import InputError
from platform_env.expert import Analysis, NoPlanError, analysis
from platform_env.sim.records import OUTCOMES, WON

FAULTS = Path(__file__).with_name("faults")
CLASSIC = Tuning("classic")


def attempts(level, tuning=None, error_ms=36, episodes=500, seed=0):
    seed = seeded(seed, Purpose.EVALUATION)
    game = Analysis(level, tuning, route_error_ms=error_ms)
    return play_expert(game, error_ms, episodes=episodes, seed=seed)


def rate(level, episodes=500, **arguments):
    arguments = {"timing_error_ms": 36} | arguments
    return evaluate("expert", level=level, episodes=episodes, **arguments).success_rate


def chance_of_one_press(window, error_ms):
    cdf = NormalDist(0, error_ms * 60 / 1000).cdf
    return cdf(math.ceil(window / 2) - 0.5) - cdf(-math.floor(window / 2) - 0.5)


@pytest.mark.parametrize(("width", "error_ms"), [(270, 36), (255, 20), (255, 61), (240, 36)])
def test_a_single_jump_is_made_as_often_as_one_press_on_the_best_frame(width, error_ms):
    best = chance_of_one_press(len(winning_presses(gap(width), CLASSIC)), error_ms)
    assert rate(gap(width), 4000, timing_error_ms=error_ms) == pytest.approx(best, abs=0.025)


@pytest.mark.parametrize("name", ["steps", "double-jump", "wall-jump", "ferry"])
@pytest.mark.parametrize("frame_skip", [1, 4])
def test_it_wins_without_timing_error_and_mostly_with_it(name, frame_skip):
    assert rate(name, 1, timing_error_ms=0, frame_skip=frame_skip) == 1
    assert rate(name, 200, frame_skip=frame_skip) >= 0.85


def test_the_plan_is_the_same_whatever_delays_are_drawn():
    one, other = (attempts("gaps", seed=seed, episodes=50).analysis for seed in (1, 2))
    assert one.strategy(36).plan.steps.tolist() == other.strategy(36).plan.steps.tolist()


def test_the_plan_behind_the_route_is_the_one_that_is_played(monkeypatch):
    gaps = Analysis("gaps")
    assert gaps.solution == solve("gaps")
    monkeypatch.delattr(analysis, "Strategy")
    monkeypatch.delattr(analysis, "find_route")
    assert play_expert(gaps, 36, episodes=9, seed=seeded(0, Purpose.EVALUATION)).blamed.size == 9


def test_it_cannot_see_a_delay_that_is_still_pending():
    # Two episodes in which the same has landed so far must be sent the same.
    expert = Expert()
    config = expert.configure({"level": "gaps", "timing_error_ms": 36})
    (batch,) = started_batches(config, 300, seeded(0, Purpose.EVALUATION))
    choose, histories = expert.chooser(batch, None), [()] * batch.size
    for _ in range(45):
        actions, by_history = choose(None, batch.everyone), {}
        for history, action in zip(histories, actions, strict=True):
            assert by_history.setdefault(history, action) == action
        batch.advance(actions.astype(int), 1)
        histories = [(*old, new) for old, new in zip(histories, batch.landed_actions, strict=True)]
    assert 5 < len(set(histories)) < 0.8 * batch.size  # many were compared


def test_its_episodes_replay_exactly_and_are_those_of_evaluate():
    played = attempts("gaps", episodes=40)
    expert = Expert()
    config = expert.configure({"level": "gaps", "timing_error_ms": 36})
    recorded = expert.record(config, 40, seeded(0, Purpose.EVALUATION))
    assert len(set(played.rollouts.outcomes)) > 1
    for episode, outcome in enumerate(played.rollouts.outcomes):
        replay = played.replay(episode)
        assert replay.actions == recorded[episode].actions
        scene = replay.last_scene()
        assert scene.outcome == OUTCOMES[outcome]
        assert scene.player.x + 20 == played.rollouts.ends[episode, 0]


def forgiving_pit():
    """A tight jump over a shallow pit, from which the player can climb back to try again."""
    boxes = [
        box("solid", 0, FLOOR, 400, 200),
        box("solid", 400, FLOOR + 100, 30, 100),
        box("solid", 430, FLOOR + 190, 230, 10),
        box("solid", 660, FLOOR, 300, 200),
        box("goal", 900, FLOOR - 40, 40, 40),
    ]
    keys = {"size": [960, 600], "spawn": [20, FLOOR], "time_limit_seconds": 60}
    return load_level({**keys, "boxes": boxes})


def test_after_a_stumble_it_plans_again_and_the_win_is_not_clean():
    result = evaluate("expert", level=forgiving_pit(), timing_error_ms=36, episodes=1000)
    one_press = chance_of_one_press(solve(forgiving_pit()).tightest_window, 36)
    assert result.clean_rate == pytest.approx(one_press, abs=0.05)
    assert one_press < 0.75
    assert result.success_rate > 0.97


def test_an_episode_does_not_depend_on_the_stumbles_of_others():
    many = attempts(forgiving_pit(), episodes=60).rollouts
    few = attempts(forgiving_pit(), episodes=7).rollouts
    assert few.stumbled.any()
    assert few.seconds.tolist() == many.seconds[:7].tolist()


def test_a_further_life_is_a_further_try():
    one, three = (rate(gap(260, lives=lives), 2000) for lives in (1, 3))
    assert three == pytest.approx(1 - (1 - one) ** 3, abs=0.04)


def test_deaths_are_charged_to_the_tight_jump():
    played = attempts("gaps")
    windows = [jump.window_frames for jump in played.analysis.solution.jumps]
    died = played.rollouts.outcomes != WON
    assert np.bincount(played.blamed[died]).argmax() == np.argmin(windows)
    assert (played.blamed[~died & ~played.stumbled] == -1).all()


def test_an_air_jump_is_charged_with_the_deaths_that_it_causes():
    played = attempts(FAULTS / "air-jump-blame.toml", episodes=4000)
    died = played.rollouts.outcomes != WON
    kinds = [played.analysis.solution.jumps[jump].kind for jump in played.blamed[died]]
    assert len(kinds) > 20
    assert kinds.count("air") > 0.8 * len(kinds)


def test_it_plays_procedural_levels_and_drawn_tunings():
    arguments = {"difficulty": "hard", "num_levels": 4, "timing_error_ms": 0}
    assert evaluate("expert", episodes=4, **arguments).success_rate == 1
    assert rate("steps", 3, tuning_ranges={"jump_speed": [12, 13]}) == 1


def test_without_a_route_it_says_so(caplog):
    with pytest.raises(NoPlanError, match="no route"):
        attempts(ledge(200))
    with caplog.at_level(logging.WARNING, "platform_env"):
        assert rate(ledge(200), 2) == 0
    assert "The expert has no plan" in caplog.text


def with_no_budget_on(monkeypatch, name):
    """The route is found, and then planning on the level of that name has no budget."""
    planned = Analysis._planned

    def starved(self, *arguments):
        if self.found.actions and self.game.level.name == name:
            self._seconds = 1e-6
        return planned(self, *arguments)

    monkeypatch.setattr(Analysis, "_planned", starved)


def test_without_a_plan_for_a_beatable_level_there_is_no_rate(monkeypatch):
    with_no_budget_on(monkeypatch, "gaps")
    with pytest.raises(InputError, match=r"no plan, so there is no rate.*budget"):
        rate("gaps")


def test_a_level_without_a_plan_among_others_widens_the_interval(monkeypatch):
    with_no_budget_on(monkeypatch, "gaps")
    result = evaluate("expert", level=["flat", "gaps"], timing_error_ms=36, episodes=100)
    assert (result.success_rate, result.interval[1]) == (0.5, 1)


def test_a_budget_that_ends_gives_no_rate():
    gaps = Analysis("gaps")
    assert gaps.found.verdict == "beatable"
    gaps._seconds = 1e-6
    with pytest.raises(NoPlanError, match=r"budget .* ended before a plan was found"):
        gaps.strategy(36)
