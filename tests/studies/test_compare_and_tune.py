from pathlib import Path

import pytest
from support.studies import QUICK

from platform_env import Tuning
from platform_env.agents import compare, tune
from platform_env.agents.studies.differences.intervals import difference_interval, over_seeds


def test_compare_tells_how_and_why_two_tunings_differ():
    result = compare("classic", "floaty", **QUICK)
    (level,) = result.levels
    assert 0 < level.interval[0] < level.difference < level.interval[1]
    assert "floaty is easier than classic" in result.summary[0]
    assert level.halving_error_ms["a"] < 61 < level.halving_error_ms["b"]
    ((a, b),) = [(jump["a"], jump["b"]) for jump in level.jumps]
    assert a["window_frames"] < b["window_frames"]
    assert a["deaths"] > b["deaths"]
    effects = {effect["key"]: effect["difference"] for effect in level.effects}
    assert effects["gravity"] > 0 > effects["jump_speed"]


def test_a_tuning_against_itself_has_no_clear_difference():
    assert "no clear difference" in compare("classic", "classic", **QUICK).summary[0]


def test_compare_names_the_ledges_that_only_one_reaches():
    result = compare("classic", "short-hop", **QUICK)
    assert result.levels[0].only_reached_by == {"a": [{"x": 500, "y": 320, "width": 220}], "b": []}
    assert "short-hop makes the level impossible" in result.summary[0]


def test_limits_make_compare_a_check(cli, leap):
    def status(*limits):
        return cli("compare", "floaty", "classic", *leap, *limits).status

    assert status("--fail-under=0.2", "--fail-over=0.6") == 0
    assert status("--fail-under=0.6") == status("--fail-over=0.2") == 1
    assert status("--fail-under=60") == 2


def test_intervals_match_known_values():
    # Newcombe's example of 56/70 against 48/80.
    interval = difference_interval(0.6, (0.4905, 0.7004), 0.8, (0.6918, 0.8770))
    assert interval == pytest.approx((0.0524, 0.3339), abs=1e-3)
    assert over_seeds([0.4, 0.5, 0.6], (0.47, 0.53)) == pytest.approx((0.2516, 0.7484), abs=1e-3)


def test_tune_saves_the_nearest_tuning(cli, leap):
    done = cli("tune", *leap, "--vary=jump_speed=11:15", "--target=0.7", "--out=t.toml", "--json")
    assert done.status == 0
    assert done.json["success_rate"] >= 0.7
    assert dict(Tuning("t.toml")) == done.json["tuning"]
    assert 12.5 < done.json["tuning"]["jump_speed"] < 13.3  # these give 59% and over 80%


def test_tune_can_make_a_level_harder_but_not_impossible():
    found = tune({"jump_speed": [10, 11.5, 12]}, 0.25, at_most=True, **QUICK)
    assert found.changes == {"jump_speed": 11.5}


def test_tune_says_when_there_is_none(cli, leap):
    done = cli("tune", *leap, "--vary=jump_speed=11,12", "--target=0.9", "--out=t.toml")
    assert done.status == 1
    assert "None in these ranges" in done.out
    assert not Path("t.toml").exists()


def test_tune_takes_a_tuple_as_a_range_and_keeps_each_targets_tuning():
    low, high = (tune({"jump_speed": (12, 15)}, rate, **QUICK, out="out") for rate in (0.6, 0.9))
    assert 12 < low.tuning["jump_speed"] < high.tuning["jump_speed"] < 15
    assert (Tuning(low.file), Tuning(high.file)) == (low.tuning, high.tuning)


def test_tune_does_not_overwrite_a_tuning(cli, leap):
    Path("mine.toml").write_text("# mine")
    refused = cli("tune", *leap, "--vary=jump_speed=12:15", "--target=0.6", "--out=mine.toml")
    assert "would overwrite mine.toml" in refused.err
    assert Path("mine.toml").read_text() == "# mine"


def test_compare_gives_windows_in_time_too():
    assert "3 frames (50 ms)" in str(compare("classic", "floaty", **QUICK))
