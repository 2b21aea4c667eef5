"""The runs and replays that each release wrote play as they did."""

import json
import shutil

import pytest
from support.training import RELEASED

from platform_env.agents import evaluate, train, watch
from platform_env.agents.runs import Run
from platform_env.replay import Replay


@pytest.mark.parametrize(("name", "version", "actions"), [("run-1", 0, 6), ("run-2", 1, 36)])
def test_a_run_opens_whole_and_wins_as_often_as_it_did(name, version, actions):
    stored, run = json.loads((RELEASED / name / "run.json").read_bytes()), Run.load(RELEASED / name)
    assert (run.config.version, run.config.actions) == (version, actions)
    assert [check._asdict() for check in run.curve] == stored["curve"]
    assert run.training == stored["training"]
    was = stored["training"]["evaluation"]["success_rate"]
    assert evaluate(RELEASED / name).success_rate == pytest.approx(was, abs=0.01)


@pytest.mark.parametrize("name", ["run-1", "run-2"])
def test_a_run_resumes_in_its_own_environment(name, tmp_path):
    before = Run.load(shutil.copytree(RELEASED / name, tmp_path / name))
    train(out=tmp_path / name, resume=True, steps=1)
    after = Run.load(tmp_path / name)
    assert (after.config, after.curve[:-1]) == (before.config, before.curve)


def test_a_replay_with_a_dash_is_what_its_run_still_plays(tmp_path):
    replay = Replay.load(RELEASED / "dash.replay")
    last = replay.last_scene()
    assert (last.outcome, last.player.frame, last.player.x) == ("goal", 79, 725)
    watch(RELEASED / "run-2", tmp_path / "again.replay")
    assert Replay.load(tmp_path / "again.replay") == replay
