import csv
import json
from pathlib import Path

import pytest
from support.studies import LEAP, QUICK, WALK

from platform_env import InputError
from platform_env.agents import evaluate, sweep
from platform_env.agents.studies import conditions, training
from platform_env.agents.studies.report import wording
from platform_env.agents.training.settings import load_settings
from platform_env.sim.actions import RIGHT

OFTEN_CHECKED = load_settings("sweep").model_copy(update={"check_steps": 30_000})


def test_cells_give_the_verdict_the_window_and_both_rates(cli, leap):
    done = cli("sweep", *leap, "--vary=jump_speed=11:14:4", "--out=out", "--json")
    impossible, *cells = done.json["cells"]
    assert (impossible["verdict"], impossible["success_rate"]) == ("no_route", 0)
    assert [cell["tightest_window"] for cell in cells] == [3, 7, 11]
    assert cells[0]["success_rate"] < cells[1]["success_rate"] < cells[2]["success_rate"]
    for cell in cells:
        perfect, usual, clumsy = (rate["success_rate"] for rate in cell["rates"])
        assert perfect == 1 > usual == cell["success_rate"] > clumsy
        assert cell["interval"][0] < usual < cell["interval"][1]
        assert cell["jumps"][0]["deaths"] == cell["outcomes"]["fell"] / 200
    assert "it is impossible with jump_speed 11, harsh with 12" in done.json["summary"][0]
    assert "habits" in done.err
    assert json.loads(Path("out/result.json").read_text())["cells"] == done.json["cells"]
    rows = list(csv.DictReader(Path("out/cells.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["success_rate"]) for row in rows[1:]] == [c["success_rate"] for c in cells]


def test_cells_share_their_random_numbers_with_each_other_and_with_evaluate():
    first, second = sweep({"ceiling_bounce": [0, 1]}, timing_error_ms=50, **QUICK).cells
    assert list(first.rates) == [0, 36, 50, 61]
    assert first.rates == second.rates
    alone = evaluate("solver", level=LEAP, timing_error_ms=50, episodes=200)
    assert first.success_rate == alone.success_rate


def test_invalid_cells_are_marked_and_the_rest_go_on():
    roofed = WALK | {"map": "######\n......\nS....G\n######"}
    vary = {"gravity": [0, 0.5], "height": [40, 100]}
    cells = sweep(vary, **QUICK | {"level": roofed}).cells
    assert [cell.state for cell in cells] == ["invalid", "invalid", "measured", "invalid"]
    assert "gravity" in cells[0].reason
    assert "spawn" in cells[3].reason


def test_an_agents_failure_is_not_shown_as_a_hard_tuning():
    (cell,) = sweep({"gravity": [0.5]}, **QUICK | {"level": WALK, "agent": lambda _: 0}).cells
    assert (cell.verdict, cell.mark, cell.success_rate) == ("beatable", "agent_failure", None)


def test_a_window_between_decisions_is_marked_as_that():
    tuning = {"base": "classic", "jump_repeats": False, "air_acceleration": 0}
    (cell,) = sweep({"jump_speed": [11.5]}, tuning=tuning, frame_skip=20, **QUICK).cells
    assert (cell.verdict, cell.mark) == ("beatable", "finer_frame_skip")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--vary=gravty=1,2", "Did you mean 'gravity'"),
        ("--vary=gravity=1:1:3", "empty"),
        ("--vary=gravity=1:2:0", "empty"),
        ("--vary=gravity=2:1:3", "reversed"),
        ("--vary=gravity=1:2", "LOW:HIGH:COUNT"),
        ("--vary=gravity=nan,1", "gravity"),
        ("--vary=gravity=1:2:60 --vary=run_speed=1:2:60", "limit of 2,500"),
        ("--vary=gravity=1 --vary=gravity=2", "twice"),
        ("--vary=gravity=1 --vary=jump_height=90", "two ways"),
        ("--vary=gravity=1 --seeds=2", "--retrain"),
        ("--vary=gravity=1 --agent=runner --retrain", "--agent"),
        ("--vary=gravity=1 --episodes=0", "episodes"),
        ("--vary=gravity=1 --out=report.html", "folder"),
        ("--vary=gravity=1 --difficulty=easy", "procedural"),
        ("", "nothing to vary"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, flags, words):
    done = cli("sweep", *flags.split())
    assert done.status == 2
    assert words in done.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("flag", ["--agent=trained", "--steps=9", "--retrain"])
def test_training_without_torch_points_to_the_expert(cli, monkeypatch, flag):
    monkeypatch.setattr(conditions, "find_spec", lambda _: None)
    done = cli("sweep", "--vary=gravity=0.5", flag)
    assert done.status == 2
    assert "let the expert play" in done.err
    assert not list(Path().iterdir())


def test_one_agent_learns_every_cell_and_is_kept_for_a_resume(monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(training, "load_settings", lambda _: OFTEN_CHECKED)
    arguments = {"level": WALK, "episodes": 50, "steps": 100_000, "workers": 1, "out": "out"}
    slow, fast = cells = sweep({"run_speed": [3, 6]}, **arguments).cells
    assert min(slow.success_rate, fast.success_rate) > 0.9
    assert slow.seconds_to_goal > fast.seconds_to_goal
    monkeypatch.delattr(training, "train")
    for path in Path("out/work").glob("*-by_agents.json"):
        path.unlink()
    assert sweep({"run_speed": [3, 6]}, **arguments).cells == cells


def test_a_studys_agent_learns_a_jump_that_holding_right_misses(monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(training, "load_settings", lambda _: OFTEN_CHECKED)
    assert evaluate(lambda _: RIGHT, level=LEAP, episodes=20).success_rate == 0
    arguments = {"level": LEAP, "episodes": 200, "workers": 1}
    (cell,) = sweep({"jump_speed": [14]}, steps=200_000, **arguments).cells
    assert cell.success_rate > 0.8


@pytest.mark.parametrize(("patience", "runs_out"), [(20_000, False), (10**9, True)])
def test_a_training_ends_when_its_patience_does_or_says_that_it_was_cut_short(
    monkeypatch, patience, runs_out
):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(training, "load_settings", lambda _: OFTEN_CHECKED)
    monkeypatch.setattr(training, "PERFECT", 2)  # so that no rate ends it
    monkeypatch.setattr(training, "PATIENCE_STEPS", patience)
    result = sweep({"run_speed": [5]}, level=WALK, episodes=50, steps=120_000, workers=1)
    (agent,) = result.report.parent.glob("work/*-shared_agent.json")
    assert (json.loads(agent.read_text())["result"][0] >= 120_000) == runs_out
    assert result.cells[0].still_learning == runs_out


def test_retraining_shows_each_seed(monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(training, "load_settings", lambda _: OFTEN_CHECKED)
    arguments = {"level": WALK, "episodes": 50, "steps": 60_000, "workers": 1}
    (cell,) = sweep({"run_speed": [5]}, retrain=True, seeds=2, **arguments).cells
    assert len(cell.seed_rates) == 2
    assert cell.success_rate == pytest.approx(sum(cell.seed_rates) / 2)


def test_percentages_round_halves_up_and_never_to_all_or_nothing():
    rates = (0, 0.0001, 0.585, 0.9999, 1)
    assert list(map(wording.percent, rates)) == ["0%", "0.1%", "59%", "99.9%", "100%"]


def test_the_notes_say_why_a_cell_is_invalid_and_what_the_generalist_never_met():
    result = sweep({"jump_speed": [12, 18], "width": [40, 900]}, **QUICK | {"agent": "generalist"})
    notes = " ".join(result.notes)
    assert "jump_speed 12, width 900 is invalid: " in notes
    assert "never trained with a jump height of" in notes
    assert "never trained" not in " ".join(
        sweep({"jump_speed": [12]}, **QUICK | {"agent": "generalist"}).notes
    )


def test_a_cell_says_whether_its_verdict_is_proved():
    (proved,) = sweep({"jump_speed": [5]}, **QUICK).cells
    assert (proved.verdict, proved.exact) == ("no_route", True)
    wall = {"kind": "hazard", "rect": [150, 0, 10, 320], "path": [[1, 0]], "speed": 30}
    with_lives = LEAP | {"boxes": [*LEAP["boxes"], wall], "lives": 2}
    result = sweep({"jump_speed": [13]}, **QUICK | {"level": with_lives})
    assert (result.cells[0].verdict, result.cells[0].exact) == ("no_route", False)
    assert "it is likely unbeatable with jump_speed 13" in result.summary[0]
    assert "impossible" not in str(result)


def test_a_step_in_place_of_a_count_is_pointed_out():
    with pytest.raises(InputError, match="not a step"):
        sweep({"gravity": "0.4:0.6:0.05"}, **QUICK)


def test_a_report_does_not_overwrite_the_users_files(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        sweep({"gravity": [0.5]}, **QUICK, out=tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
