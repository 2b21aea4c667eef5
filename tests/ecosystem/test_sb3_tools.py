"""Stable-Baselines3's own tools over our environments, and its models in our functions."""

import gymnasium as gym
import numpy as np
import pytest
from support.playing import ENV_ID, RIGHT, room
from support.randomness import random_buttons

pytest.importorskip("stable_baselines3")

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack, VecNormalize

from platform_env import InputError
from platform_env.agents import evaluate, make_sb3_env, score, sweep, watch

SMALL = {"n_steps": 8, "batch_size": 32, "n_epochs": 1, "seed": 0, "device": "cpu"}


def test_subproc_vec_env_plays_exactly_as_the_native_batch():
    levels = [room(time_limit_seconds=2), room(floor=0)]
    arguments = {"level": levels, "timing_error_ms": 36}
    native = make_sb3_env(ENV_ID, 2, seed=3, **arguments)
    # The prefix makes each new process import the package, and so register the id.
    processes = make_vec_env(
        f"platform_env:{ENV_ID}", 2, seed=3, env_kwargs=arguments, vec_env_cls=SubprocVecEnv
    )
    try:
        assert np.array_equal(processes.reset(), native.reset())
        endings = []
        for actions in random_buttons(np.random.default_rng(0), 100, 2):
            theirs, ours = processes.step(actions), native.step(actions)
            assert all(map(np.array_equal, theirs[:3], ours[:3]))
            endings += [(theirs[3][env], ours[3][env]) for env in np.flatnonzero(ours[2])]
    finally:
        processes.close()
    assert {ours["outcome"] for _, ours in endings} == {"timeout", "fell"}
    for theirs, ours in endings:
        assert theirs["episode"]["l"] == ours["episode"]["l"]
        for key in ("terminal_observation", "TimeLimit.truncated", "is_success", "outcome"):
            assert np.array_equal(theirs[key], ours[key])


def test_eval_callback_follows_a_normalised_model_that_learns(tmp_path):
    arguments = {"level": "flat", "reward": "shaped", "max_episode_steps": 120}
    envs = VecNormalize(make_sb3_env(num_envs=32, **arguments))
    checked = VecNormalize(make_sb3_env(num_envs=2, seed=10**6, **arguments), training=False)
    callback = EvalCallback(
        checked, eval_freq=128, log_path=tmp_path, best_model_save_path=tmp_path
    )
    settings = SMALL | {"n_steps": 16, "batch_size": 128, "learning_rate": 0.003}
    PPO("MlpPolicy", envs, **settings).learn(32 * 256, callback)
    assert np.load(tmp_path / "evaluations.npz")["successes"][-1].all()
    assert (tmp_path / "best_model.zip").exists()

    envs.save(tmp_path / "scales.pkl")
    loaded = VecNormalize.load(tmp_path / "scales.pkl", make_sb3_env(num_envs=2, **arguments))
    assert np.array_equal(loaded.obs_rms.mean, envs.obs_rms.mean)


def test_a_model_is_evaluated_on_observations_scaled_as_in_its_training(monkeypatch):
    envs = VecNormalize(make_sb3_env(num_envs=4))
    model = PPO("MlpPolicy", envs, **SMALL).learn(32)
    seen = []

    def predict(observations, deterministic):
        seen.append(observations)
        return np.full(len(observations), RIGHT), None

    monkeypatch.setattr(model, "predict", predict)
    evaluate(model, episodes=1)
    assert seen[0] == pytest.approx(envs.normalize_obs(make_sb3_env(num_envs=1).reset()))


@pytest.mark.parametrize("stack", [1, 4])
def test_a_cnn_policy_learns_from_pixels(stack):
    envs = make_sb3_env(num_envs=4, observation="pixels", reward="shaped")
    model = PPO("CnnPolicy", VecFrameStack(envs, stack), **SMALL)
    first_layer = model.policy.features_extractor.cnn[0].weight
    before = first_layer.detach().clone()
    model.learn(64)
    assert first_layer.shape[1] == 3 * stack
    assert torch.isfinite(first_layer).all() and not torch.equal(first_layer, before)


def test_a_model_on_pixels_is_evaluated_and_another_observation_is_refused():
    model = PPO("CnnPolicy", make_sb3_env(num_envs=4, observation="pixels"), **SMALL)
    result = evaluate(model, episodes=3, level="flat", observation="pixels", max_episode_steps=5)
    assert result.outcomes["timeout"] == 3
    with pytest.raises(InputError, match=r"\(3, 64, 64\).*\(96,\)"):
        evaluate(model, episodes=1, observation="state")


def seen_by(model, **arguments):
    """The observations that `evaluate` gives a model in one episode, while it runs right."""
    seen = []

    def predict(observations):
        seen.append(observations[0])
        return np.full(len(observations), RIGHT)

    model.predict = predict
    evaluate(model, episodes=1, **arguments)
    return np.array(seen)


def seen_in(envs, steps):
    first = envs.reset()[0]
    return np.array([first, *(envs.step(np.array([RIGHT]))[0][0] for _ in range(steps - 1))])


@pytest.mark.parametrize(
    "arguments",
    [
        {"level": "gaps", "frame_skip": 1, "tuning": "floaty", "observation": "sensors"},
        {"level": "keys", "observation": "pixels", "picture_size": 40},
        {"level": "keys", "observation": "pixels", "picture_size": 40, "version": 0},
    ],
)
def test_a_saved_model_plays_in_its_own_environment(tmp_path, arguments):
    envs = make_sb3_env(num_envs=1, max_episode_steps=9, **arguments)
    PPO("MlpPolicy", envs, **SMALL | {"batch_size": 8}).save(tmp_path / "model")
    assert np.array_equal(seen_by(PPO.load(tmp_path / "model")), seen_in(envs, 9))


def test_a_saved_model_plays_the_seeds_after_its_own_with_its_own_arguments(tmp_path):
    arguments = {"num_envs": 1, "max_episode_steps": 9, "difficulty": "hard", "frame_skip": 2}
    own, unseen = (make_sb3_env(level=[seed], **arguments) for seed in (7, 8))
    PPO("MlpPolicy", own, **SMALL | {"batch_size": 8}).save(tmp_path / "model")
    model = PPO.load(tmp_path / "model")
    assert not np.array_equal(seen_by(model), seen_in(own, 9))
    assert np.array_equal(seen_by(model, num_levels=1), seen_in(unseen, 9))


def test_a_model_that_has_moved_to_another_environment_plays_in_that_one():
    model = PPO("MlpPolicy", make_sb3_env(num_envs=4, max_episode_steps=3), **SMALL)
    model.set_env(make_sb3_env(num_envs=4, max_episode_steps=5))
    assert len(seen_by(model)) == 5
    assert len(seen_by(model, max_episode_steps=2)) == 2


def test_what_a_model_does_not_say_is_asked_for(tmp_path):
    model = PPO("MlpPolicy", make_sb3_env(num_envs=4, level=lambda _: "flat"), **SMALL)
    with pytest.raises(InputError, match="came from a function"):
        evaluate(model)
    model.env, model.action_space = None, gym.spaces.Discrete(6)
    with pytest.raises(InputError, match="Give the frame_skip"):
        evaluate(model, level="flat")
    with pytest.raises(InputError, match="Give the frame_skip"):
        sweep({"run_speed": [5]}, agent=model, level="flat", out=tmp_path)
    assert len(seen_by(model, frame_skip=2, max_episode_steps=3)) == 3


def scaled(envs):
    envs = VecNormalize(envs, training=False)
    envs.obs_rms.mean += np.linspace(0, 1, len(envs.obs_rms.mean))
    return envs


@pytest.mark.parametrize(
    ("observation", "wrap"),
    [
        ("pixels", lambda envs: VecFrameStack(envs, 4)),
        ("state", lambda envs: VecFrameStack(scaled(envs), 3)),
        ("state", lambda envs: scaled(VecFrameStack(envs, 3))),
    ],
)
def test_a_model_is_shown_the_stack_that_it_trained_on(observation, wrap):
    envs = wrap(make_sb3_env(num_envs=1, observation=observation, max_episode_steps=7))
    model = PPO("MlpPolicy", envs, **SMALL | {"batch_size": 8})
    assert np.array_equal(seen_by(model), seen_in(envs, 7))


def test_so_is_one_that_trained_on_gymnasiums_stack():
    env = gym.wrappers.FrameStackObservation(gym.make(ENV_ID, frame_skip=2), 3)
    model = PPO("MlpPolicy", env, **SMALL | {"batch_size": 8})
    assert np.array_equal(seen_by(model, max_episode_steps=7), seen_in(model.env, 7))


def test_a_stacked_model_is_scored_and_watched(tmp_path):
    envs = make_sb3_env("PlatformEnv-Pixels-v1", 4, picture_size=8, frame_skip=30)
    model = PPO("MlpPolicy", VecFrameStack(envs, 4), **SMALL)
    assert score(model, tasks="Pixels", episodes=1).tasks["Pixels"].frame_skip == 30
    watch(model, tmp_path / "one.replay")
    assert (tmp_path / "one.replay").exists()


def test_a_model_is_evaluated_on_levels_that_it_did_not_train_on():
    envs = make_sb3_env("PlatformEnv-Procedural-v1", 4, num_levels=5, max_episode_steps=2)
    model = PPO("MlpPolicy", envs, **SMALL)
    assert min(each.level for each in evaluate(model, episodes=8).levels) >= 5
    own = evaluate(model, episodes=8, start_level=0, num_levels=5)
    assert [each.level for each in own.levels] == list(range(5))


def test_reset_infos_tell_of_the_episodes_being_played():
    envs = make_sb3_env(num_envs=6, seed=0, level=["flat", "steps"], max_episode_steps=1)
    envs.reset()
    for _ in range(5):
        envs.env_method("reset", indices=2)
        begun = [info["level"] for info in envs.reset_infos]
        assert begun == [info["level"] for info in envs.step(np.zeros(6, int))[3]]
