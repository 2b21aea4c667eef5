"""Studies with their default player."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.studies import LEAP, toml_of

from platform_env import Tuning
from platform_env.agents import compare, evaluate, sweep, tune
from platform_env.agents.studies import solving, training
from platform_env.agents.studies.measuring import agents, expert
from platform_env.sim.actions import RIGHT, RIGHT_JUMP

BY_EXPERT = {"level": LEAP, "episodes": 400, "workers": 1}
# Spikes under a low ceiling. Any take-off will do, but the air jump has a few frames.
LOW_CEILING = {
    "tile_size": 64,
    "size": [960, 384],
    "spawn": [100, 256],
    "goal": [900, 256],
    "boxes": [
        {"kind": "solid", "rect": [0, 0, 960, 64]},
        {"kind": "solid", "rect": [0, 256, 960, 128]},
        {"kind": "hazard", "rect": [300, 240, 300, 16]},
    ],
    "tuning": {"gravity": 0.9, "jump_speed": 17, "run_speed": 8, "width": 25, "height": 66}
    | {"air_jumps": 1, "air_jump_speed": 12},
}
ALL_THREE = """
import sys
from platform_env.agents import compare, sweep, tune
flags = {"level": "flat", "episodes": 10, "workers": 1}
print(sweep({"gravity": [0.5]}, **flags).settings["agent"])
print(compare("classic", "classic", **flags).settings["agent"])
print(tune({"gravity": [0.5]}, 0.5, **flags).settings["agent"])
print(sorted({"torch", "stable_baselines3"} & set(sys.modules)))
"""


def test_the_expert_plays_every_study_without_importing_torch():
    printed = subprocess.check_output([sys.executable, "-c", ALL_THREE], text=True, timeout=600)
    assert printed.split() == ["expert", "expert", "expert", "[]"]


def test_a_cell_has_the_rate_that_evaluate_gives_and_a_clean_rate():
    result = sweep({"jump_speed": [11, 12, 13]}, **BY_EXPERT)
    impossible, tight, wide = result.cells
    assert result.settings["frame_skip"] == 1
    assert (impossible.success_rate, impossible.clean_rate) == (0, None)
    assert 0.3 < tight.success_rate < 0.7 < wide.success_rate
    alone = evaluate("expert", level=LEAP, timing_error_ms=36, episodes=400)
    assert vars(tight.rates[36]).items() < vars(alone).items()
    assert 0 < tight.clean_rate <= tight.success_rate
    rows = list(
        csv.DictReader(result.report.with_name("cells.csv").read_text("utf-8-sig").splitlines())
    )
    assert float(rows[1]["clean_rate_61ms"]) == tight.rates[61].clean_rate
    assert sweep({"jump_speed": [11, 12, 13]}, **BY_EXPERT).cells == result.cells  # resumed


def test_an_air_jump_is_charged_with_its_deaths():
    (cell,) = sweep({"air_jumps": [1]}, **BY_EXPERT | {"level": LOW_CEILING}).cells
    deadliest = max(cell.jumps, key=lambda jump: jump["deaths"])
    assert (deadliest["kind"], deadliest["window_frames"]) == ("air", cell.tightest_window)


def test_a_budget_that_ends_before_a_route_gives_no_rate(monkeypatch, cli):
    monkeypatch.setattr(solving, "SOLVER_MB", 1)
    floor = {"kind": "solid", "rect": [0, 400, 900_000, 40]}
    level = {"size": [900_000, 440], "spawn": [20, 400], "goal": "right", "boxes": [floor]}
    Path("long.toml").write_text(toml_of(level))
    done = cli("sweep", "--level=long.toml", "--vary=gravity=0.5", "--workers=1", "--out=out")
    (cell,) = json.loads(Path("out/result.json").read_text())["cells"]
    assert (cell["verdict"], cell["cause"], cell["success_rate"]) == ("unknown", "budget", None)
    assert "it is unknown" in done.out
    assert "0%" not in done.out
    assert "There is no rate in 1 cell: the budget ended" in done.err
    assert not Path("out/work").exists()


def test_a_budget_that_ends_before_a_plan_gives_no_rate(monkeypatch):
    def give_up(*_, **__):
        raise expert.NoPlanError("The time budget ended before a plan was found.")

    monkeypatch.setattr(expert, "play_expert", give_up)
    result = sweep({"jump_speed": [13]}, **BY_EXPERT)
    (cell,) = result.cells
    assert (cell.verdict, cell.mark, cell.success_rate) == ("beatable", "no_plan", None)
    assert "budget ended before a plan" in cell.reason
    assert "no plan" in str(result)
    assert not result.report.with_name("work").exists()
    (row,) = csv.DictReader(
        result.report.with_name("cells.csv").read_text("utf-8-sig").splitlines()
    )
    assert row["success_rate"] == row["success_rate_36ms"] == ""


@pytest.mark.parametrize("agent", [None, "runner"])
def test_something_left_out_that_might_lead_on_gives_no_rate(agent):
    level = LEAP | {"ignored": [{"what": "trampoline", "rect": [200, 300, 40, 20]}]}
    result = sweep({"jump_speed": [9]}, **BY_EXPERT | {"level": level, "agent": agent})
    (cell,) = result.cells
    assert (cell.verdict, cell.cause, cell.state) == ("unknown", "left_out", "left_out")
    assert (cell.success_rate, cell.rates) == (None, {})
    assert "trampoline" in result.notes[-1]


def test_a_window_that_was_not_counted_to_its_end_has_a_plus():
    level = {"map": "....G\n....#\nS...#\n#####"}  # a jump from standing at the wall
    result = sweep({"jump_speed": [12]}, **BY_EXPERT | {"level": level})
    assert [(jump["window_frames"], jump["capped"]) for jump in result.cells[0].jumps] == [
        (60, True)
    ]
    assert " 60+ " in str(result)


def test_compare_names_the_jump_that_differs(monkeypatch):
    # Each error is planned for afresh, and these play no part in the sentence.
    monkeypatch.setattr(sys.modules[compare.__module__], "LARGE_ERRORS_MS", ())
    flags = BY_EXPERT | {"level": "gaps"}
    result = compare("classic", Tuning("classic", coyote_frames=6), **flags)
    (level,) = result.levels
    deadliest = max(level.a.jumps, key=lambda jump: jump["deaths"])
    assert level.is_clear
    assert result.summary[1].startswith(
        f"The jump from {deadliest.place} differs most: with classic it has 6 frames"
    )
    assert "with B it has 12 frames" in result.summary[1]
    barred = compare("classic", Tuning("classic", jump_speed=10), **flags)
    assert barred.summary[1].startswith(f"The jump from {deadliest.place} differs most")
    assert barred.summary[1].endswith("with B the way ends there.")


def test_tune_says_what_to_set():
    result = tune({"jump_speed": (11, 15)}, 0.9, **BY_EXPERT)
    speed, (new,), (now,) = result.changes["jump_speed"], result.recommended, result.current
    assert result.summary[0].startswith(f"Set jump_speed to {speed:g} (now 12). On leap, at 36 ms")
    assert now.success_rate < 0.9 <= new.success_rate == result.success_rate


def test_the_trained_agents_rate_is_shown_whenever_it_wins_at_all(monkeypatch):
    """An agent that jumps a little late: it always loses without error, and seldom wins with it."""

    class Late(agents.Agent):
        def __init__(self, *_):
            pass

        def chooser(self, batch, random):
            return lambda _, envs: np.where(batch.feet()[envs, 0] >= 245, RIGHT_JUMP, RIGHT)

    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(agents, "TrainedAgent", Late)
    monkeypatch.setattr(training, "train", lambda _: training.Trained(None, 1, settled=True))
    monkeypatch.setattr(training, "train_further", lambda *_: None)
    result = sweep({"jump_speed": [13]}, agent="trained", retrain=True, seeds=1, **BY_EXPERT)
    (cell,) = result.cells
    assert cell.rates[0].success_rate == 0 < cell.success_rate < 0.5
    assert (result.settings["agent"], result.settings["frame_skip"]) == ("trained", 4)
    assert "the best found by a player who backs off and retries" in result.notes[0]
