"""Training, fine-tuning and playing with further mechanics, and across versions."""

from pathlib import Path

import numpy as np
import pytest
from support.playing import FLOOR, box, room
from support.training import PIT, QUICK, QUICK_TOML, RELEASED, quickly

from platform_env import InputError, Tuning, load_level
from platform_env.agents import evaluate
from platform_env.agents.loading import load_agent
from platform_env.agents.runs import Run
from platform_env.agents.training.widening import widened
from platform_env.replay import Replay

STORED_RUN = RELEASED / "run-1"
GOAL = box("goal", 900, 0, 40, FLOOR)
BY_A_LADDER = room(GOAL, box("ladder", 200, 700, 40, 300), time_limit_seconds=3)
BY_A_SPRING = room(GOAL, box("spring", 200, 980, 40, 20, launch=[0, -900]), time_limit_seconds=3)


@pytest.mark.parametrize(
    ("arguments", "version", "actions"),
    [
        ({}, 1, 6),
        ({"level": BY_A_SPRING, "version": 0}, 0, 6),
        ({"level": BY_A_LADDER}, 1, 18),
        ({"tuning": "celeste-dash"}, 1, 36),
    ],
)
def test_train_uses_version_1_and_the_actions_that_are_needed(
    arguments, version, actions, tmp_path
):
    result = quickly(tmp_path, guide=False, **arguments)
    run = Run.load(tmp_path)
    assert (run.config.version, run.policy.action_count) == (version, actions)
    assert vars(evaluate(tmp_path)).items() > vars(result.evaluation).items()


def test_a_replay_holds_further_actions(tmp_path):
    Replay(load_level("flat"), Tuning("classic"), bytes([2, 8])).save(tmp_path / "a.replay")
    assert Replay.load(tmp_path / "a.replay").actions == bytes([2, 8])


def test_an_agent_of_version_0_plays_a_level_with_a_ladder_and_says_that_it_cannot_climb(caplog):
    agent, plain = STORED_RUN, room(GOAL, time_limit_seconds=3)
    arguments = {"episodes": 20, "timing_error_ms": 36, "reward": "sparse"}
    assert evaluate(agent, level=BY_A_LADDER, **arguments).episodes == 20
    assert "no buttons for ladders" in caplog.text
    assert evaluate(agent, level=plain, version=1, **arguments) == evaluate(
        agent, level=plain, **arguments
    )


def test_a_widened_network_chooses_as_it_did_and_tries_the_new_actions():
    agent, random = load_agent(STORED_RUN), np.random.default_rng(0)
    old = agent.configure({"level": "gaps", "tuning": "celeste-dash"})
    new = old.replace(version=1, actions=36)
    wide, batches = widened(agent.policy, new, random), [old.make_batch(64), new.make_batch(64)]
    for actions in random.integers(6, size=(10, 64)):
        before, after = (batch.step(actions)[0] for batch in batches)
    logits = wide.logits(after)
    assert after.shape[1] > before.shape[1]
    assert logits[:, :6] == pytest.approx(agent.policy.logits(before), abs=1e-3)
    assert logits[:, 6:] == pytest.approx(np.tile(logits[:, :6], 5) - 1, abs=1e-3)


def test_fine_tuning_moves_to_version_1_and_never_back(cli, tmp_path):
    Path("quick.toml").write_text(QUICK_TOML)
    flags = ["--steps", 1, "--settings", "quick.toml", "--no-guide", "--level", "flat"]
    done = cli("train", "--from", STORED_RUN, "--tuning", "celeste-dash", "--out", "a", *flags)
    assert done.status == 0, done.err
    assert "Version 0" not in done.err
    quickly("b", start_from="a", level=PIT, tuning="classic", settings=QUICK, guide=False)
    for run in map(Run.load, (tmp_path / "a", tmp_path / "b")):
        assert (run.config.version, run.config.actions, run.policy.action_count) == (1, 36, 36)
    with pytest.raises(InputError, match="version=1"):
        quickly("c", start_from="a", version=0)


def test_an_agent_with_six_actions_says_which_buttons_it_lacks(tmp_path, caplog):
    quickly(tmp_path, guide=False)
    evaluate(tmp_path, level=BY_A_LADDER, episodes=1)
    assert "trained without buttons for ladders" in caplog.text


def test_training_says_where_the_shaped_reward_falls_short(tmp_path, caplog):
    parts = [box(kind, 40 * n, 0, 9, 9, name=str(n)) for n in range(9) for kind in ("key", "door")]
    quickly(tmp_path, level=room(GOAL, *parts, time_limit_seconds=3), guide=False)
    assert caplog.text.count("has 9 keys that open doors") == 1
