"""`train` on pixels, and its runs."""

import numpy as np
import pytest
import torch
from support.playing import LEFT, NOTHING, RIGHT
from support.training import PIT, QUICK, quickly

from platform_env import InputError
from platform_env.agents import evaluate, watch
from platform_env.agents.runs import Run
from platform_env.agents.sb3 import learner as learner_module
from platform_env.agents.training import trainer
from platform_env.agents.training.features import choose_picture_features
from platform_env.agents.training.loop import learners
from platform_env.agents.training.plan import Plan
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig

SMALL = {"observation": "pixels", "picture_size": 16}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pixels")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer, "film_learning", lambda *_: None)
        settings = QUICK | {"learning_rate": 0.005, "epochs": 4, "check_steps": 1024}
        quickly(folder, **SMALL, guide=False, steps=40_000, target=1, settings=settings)
    return folder


def learner_for(parent=None, **arguments):
    config = EnvConfig.parse({"observation": "pixels", **arguments})
    with learners() as make:
        return make(Plan.of(config, load_settings(QUICK), {}, 0, parent=parent))


def test_a_run_on_pixels_wins_a_small_level_and_plays_like_any_other(run, tmp_path):
    assert evaluate(run, episodes=1).success_rate == 1
    watch(run, tmp_path / "a.replay")
    with pytest.raises(InputError, match="needs picture_size=16"):
        evaluate(run, picture_size=32)
    with pytest.raises(InputError, match="needs observation='pixels'"):
        evaluate(run, observation="state")


@pytest.mark.parametrize(
    "arguments",
    [{"level": PIT, "picture_size": 8}, {"difficulty": "easy", "palette": "varied"}],
)
def test_the_stored_network_computes_what_torch_does(arguments, monkeypatch, tmp_path):
    monkeypatch.setattr(learner_module, "_has_fast_bfloat16", lambda: False)
    learner = learner_for(**arguments)
    learner.update()
    rows = learner.envs.step(np.arange(learner.envs.num_envs) % 6)[0]
    with torch.no_grad():
        chances = learner._model.policy.get_distribution(torch.tensor(rows)).distribution.probs
    learner.policy().save(tmp_path / "weights.npz")
    policy = learner.policy().load(tmp_path / "weights.npz")
    logits = policy.logits(rows)
    left = policy.features.mirrored(rows)
    assert left.any() == ("difficulty" in arguments)
    logits[left] = logits[left][:, [0, 2, 1, 3, 5, 4]]
    assert np.allclose(torch.tensor(logits).softmax(1), chances, atol=1e-6)


def test_fine_tuning_keeps_the_convolutions_and_adds_actions(run):
    parent = Run.load(run).policy
    tuned = learner_for(parent, level="ladders", picture_size=16).policy()
    assert tuned.action_count == 18
    for new, old in zip(tuned.features.convolutions, parent.features.convolutions, strict=True):
        assert all(map(np.array_equal, new, old))


def rows_after(actions, level, palette="fixed", mirrors=False):
    config = EnvConfig.parse({"level": level, "observation": "pixels", "palette": palette})
    batch, features = config.make_batch(1), choose_picture_features(config)
    sight = type(features)(**vars(features) | {"mirrors": mirrors}).sight(batch)
    rows = [sight(batch.step([action])[0], batch.everyone)[0] for action in actions]
    sight.forget(batch.everyone)
    return [*rows, sight(batch.step([actions[-1]])[0], batch.everyone)[0]]


def test_only_a_moving_picture_of_the_same_episode_shows_changes():
    rows = rows_after([RIGHT, NOTHING, RIGHT], "gaps")
    changed = [row[2 * 64**2 : 3 * 64**2].any() for row in rows]
    assert changed == [False, False, True, False]


def test_heading_left_looks_like_heading_right_in_the_mirror_image():
    def level(spawn, left):
        boxes = [[0, 400, 800, 40], [left, 320, 80, 80]]
        solids = [{"kind": "solid", "rect": rect} for rect in boxes]
        return {"size": [800, 440], "spawn": [spawn, 400], "boxes": solids}

    rightward = rows_after([RIGHT] * 3, level(301, 480), mirrors=True)[2]
    leftward = rows_after([LEFT] * 3, level(499, 240), mirrors=True)[2]
    assert np.array_equal(rightward[:-1], leftward[:-1])
    assert (rightward[-1], leftward[-1]) == (0, 255)


@pytest.mark.parametrize(
    "damage",
    [
        {"side": np.array(32)},
        {"side": np.array([16, 16])},
        {"side": np.array(np.nan)},
        {"has_colours": np.array(False)},
        {"convolutions_0_weight": np.zeros((16, 6, 0, 0))},
        {"convolutions_1_weight": np.zeros(())},
        {"convolutions_1_bias": np.zeros(3)},
    ],
)
def test_convolutions_that_dont_fit_are_refused(run, tmp_path, damage):
    with np.load(run / "weights.npz") as stored:
        np.savez(tmp_path / "weights.npz", **{**stored, **damage})
    with pytest.raises(InputError, match="damaged"):
        Run.load(run).policy.load(tmp_path / "weights.npz")
