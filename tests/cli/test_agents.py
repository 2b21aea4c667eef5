"""demo, train, eval and watch."""

import json

import pytest
from PIL import Image
from support.screens import use_display, virtual_display
from support.training import PIT, QUICK_TOML

from platform_env.render import LiveWindow
from platform_env.replay import Replay


@pytest.fixture
def quick(tmp_path):
    """Flags for a run of a second."""
    (tmp_path / "pit.txt").write_text(PIT["map"])
    (tmp_path / "quick.toml").write_text(QUICK_TOML)
    return ["--level", "pit.txt", "--level-set", "time_limit_seconds=2", "--settings", "quick.toml"]


def frames(path):
    with Image.open(path) as picture:
        return picture.n_frames


def test_demo_trains_measures_and_records(cli, tmp_path):
    demo = cli("demo", "--level", "flat", "--json")
    run = tmp_path / "runs/demo"
    assert demo.json["success_rate"] >= 0.95
    assert demo.json["interval"][0] < demo.json["success_rate"]
    assert "success" in demo.err
    assert frames(run / "learning.gif") > frames(run / "agent.gif") > 30
    assert frames(run / "curve.png") == 1
    assert (run / "sweep/report.html").samefile(demo.json["report"])
    cells = json.loads((run / "sweep/result.json").read_text())["cells"]
    assert [cell["values"]["jump_speed"] for cell in cells] == [10.5, 11.25, 12, 12.75, 13.5]
    again = cli("eval", "--agent", run, "--json").json
    assert again["outcomes"] == demo.json["outcomes"]
    slow = cli("eval", "--agent", run, "--set", "run_speed=0.01", "--episodes", 5, "--json").json
    assert slow["outcomes"]["timeout"] == 5


def test_train_writes_a_run_and_resumes_it(cli, quick):
    first = cli("train", *quick, "--steps", 500, "--set", "gravity=0.4", "--json").json
    assert {"run", "steps", "seconds", "success_rate"} <= first.keys()
    refused = cli("train", *quick, "--out", first["run"])
    assert (refused.status, "--overwrite" in refused.err) == (2, True)
    resumed = cli("train", "--out", first["run"], "--resume", "--steps", 1000, "--json").json
    assert (first["steps"], resumed["steps"]) == (512, 1024)


def test_train_shows_the_agent_in_a_window_as_it_learns(cli, quick, monkeypatch):
    from platform_env.render.outputs.window import Window

    shown, show = [], Window.show
    monkeypatch.setattr(Window, "show", lambda *given: shown.append(show(*given)))
    monkeypatch.setattr(LiveWindow, "RATE", 240)
    with virtual_display() as display:
        use_display(monkeypatch, display)
        assert cli("train", *quick, "--steps", 20_000, "--watch").status == 0
    assert shown


def test_eval_uses_the_expert_unless_told_and_can_write_its_document(cli, tmp_path):
    done = cli("eval", "--level", "flat", "--episodes", 3, "--out", "rate.json")
    assert "expert plays" in done.err
    assert "Success rate: 100.0% of 3 episodes" in done.out
    assert "all episodes were the same one" in done.out
    assert json.loads((tmp_path / "rate.json").read_text())["outcomes"]["goal"] == 3


def test_the_expert_is_evaluated_and_watched_on_procedural_levels(cli):
    flags = ["--agent", "expert", "--difficulty", "easy", "--num-levels", 2]
    document = cli("eval", *flags, "--episodes", 2, "--json").json
    assert (document["agent"], document["success_rate"], document["clean_rate"]) == ("expert", 1, 1)
    assert cli("watch", *flags, "--out", "a.replay").status == 0
    assert Replay.load("a.replay").last_scene().outcome == "goal"
    assert all("expert" in cli(command, "--help").out for command in ("eval", "watch"))


def test_watch_records_an_agent_and_plays_its_replay_back(cli, tmp_path):
    flags = ["--agent", "runner", "--level", "gaps", "--timing-error", 36]
    for out in ("direct.gif", "one.replay"):
        assert cli("watch", *flags, "--out", out).status == 0
    cli("watch", "one.replay", "--out", "replayed.gif")
    assert (tmp_path / "direct.gif").read_bytes() == (tmp_path / "replayed.gif").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["watch", "--agent", "runner"], "--out"),
        (["train", "--watch"], "no display"),
        (["eval", "--agent", "runer"], "Did you mean 'runner'?"),
        (["eval", "--agent", "runs/none"], "not a run folder"),
        (["eval", "--level", "towr"], "Did you mean 'tower'?"),
        (["eval", "--set", "gravity=nan"], "gravity"),
        (["eval", "--set", "gravity=980"], "time_unit"),
        (["eval", "--episodes", "0"], "episodes"),
        (["train", "--resume"], "--resume needs --out"),
        (["train", "--out", "pit.txt/run"], "pit.txt/run: "),
        (["train", "--level", "double-jump", "--set", "air_jumps=0"], "no route"),
    ],
)
def test_bad_input_gets_one_message(cli, quick, monkeypatch, arguments, message):
    use_display(monkeypatch, None)
    done = cli(*arguments)
    assert (done.status, done.out, done.err.count("error: ")) == (2, "", 1)
    assert message in done.err.replace("\\", "/")


def test_a_folder_in_place_of_a_file_names_the_cure(cli):
    cli("new")
    assert "--agent my-game" in cli("watch", "my-game").err
    assert "level.toml" in cli("show", "--level", "my-game").err


def test_a_tuning_replaces_the_ranges_that_a_run_trained_on(cli, quick):
    cli("train", *quick, "--tuning-range=gravity=0.45:0.5", "--steps=1", "--out=run")
    rated = ["eval", "--agent=run", "--episodes=5", "--json"]
    assert cli(*rated).json["distinct_episodes"] == 5
    assert cli(*rated, "--tuning=classic").json["distinct_episodes"] == 1


def test_resume_says_when_it_starts_anew_and_refuses_other_choices(cli, quick, caplog):
    resume = ["train", *quick, "--steps=1", "--out=run", "--resume"]
    assert cli(*resume).status == 0
    assert "holds no run to resume" in caplog.text
    for flag in ("--seed=3", "--no-guide", "--settings=default"):
        assert "keeps the run's own choices" in cli(*resume, flag).err
