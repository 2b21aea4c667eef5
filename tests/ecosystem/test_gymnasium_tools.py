"""Gymnasium's own wrappers and utilities, over our environments."""

from multiprocessing import get_all_start_methods

import gymnasium as gym
import imageio
import numpy as np
import pygame
import pytest
from gymnasium import wrappers
from gymnasium.utils.play import play
from support.playing import ENV_ID, LEFT, NOTHING, RIGHT
from support.randomness import random_buttons
from support.screens import use_display

from platform_env import InputError
from platform_env.envs.vector import PlatformVectorEnv


def test_record_video_writes_a_frame_a_step_at_the_games_speed(tmp_path):
    pytest.importorskip("moviepy")
    env = gym.make(ENV_ID, level="flat", render_mode="rgb_array", max_episode_steps=10)
    with wrappers.RecordVideo(env, str(tmp_path / "videos")) as env:
        env.reset(seed=0)
        for _ in range(10):
            env.step(RIGHT)
        last = env.unwrapped.render()
    (path,) = (tmp_path / "videos").glob("*.mp4")
    with imageio.get_reader(path) as video:
        frames = list(video.iter_data())
        assert video.get_meta_data()["fps"] == 15
    assert len(frames) == 11
    first_error, last_error = (np.abs(frames[i].astype(int) - last).mean() for i in (0, -1))
    assert last_error < min(first_error, 5)


@pytest.mark.parametrize("observation", ["state", "pixels"])
def test_frame_stack_holds_the_last_observations_in_order(observation):
    plain = gym.make(ENV_ID, observation=observation)
    stacked = wrappers.FrameStackObservation(gym.make(ENV_ID, observation=observation), 4)
    for env in (plain, stacked):
        env.reset(seed=0)
    seen, stacks = ([env.step(RIGHT)[0] for _ in range(6)] for env in (plain, stacked))
    assert stacks[-1] in stacked.observation_space
    assert np.array_equal(stacks[-1], seen[-4:])
    assert not np.array_equal(stacks[-1][0], stacks[-1][-1])


def test_normalize_observation_copes_with_slots_that_never_change():
    plain, scaled = gym.make(ENV_ID), wrappers.NormalizeObservation(gym.make(ENV_ID))
    actions = random_buttons(np.random.default_rng(0), 30)
    seen, normalised = (
        np.array([env.reset(seed=0)[0], *(env.step(action)[0] for action in actions)])
        for env in (plain, scaled)
    )
    assert np.isfinite(normalised).all()
    assert scaled.obs_rms.mean == pytest.approx(seen.mean(axis=0), abs=1e-4)


def test_vector_wrappers_work_over_the_native_batch():
    envs = gym.make_vec(ENV_ID, 8, level="flat")
    envs = wrappers.vector.RecordEpisodeStatistics(wrappers.vector.NormalizeObservation(envs))
    envs.reset(seed=0)
    steps = [envs.step(np.full(8, RIGHT)) for _ in range(120)]
    assert all(np.isfinite(step[0]).all() for step in steps)
    first_end = next(number for number, step in enumerate(steps, 1) if step[2].all())
    assert list(envs.return_queue)[:8] == [1] * 8
    assert list(envs.length_queue)[:8] == [first_end] * 8


@pytest.mark.parametrize("context", sorted({"fork", "spawn"} & {*get_all_start_methods()}))
@pytest.mark.filterwarnings("ignore:.*multi-threaded, use of fork")
def test_async_vector_env_plays_exactly_as_the_native_batch(context):
    arguments = {"level": ["gaps", "dodge"], "timing_error_ms": 36, "max_episode_steps": 40}
    native = gym.make_vec(ENV_ID, 2, **arguments)
    processes = gym.make_vec(ENV_ID, 2, "async", {"context": context}, **arguments)
    try:
        assert np.array_equal(processes.reset(seed=3)[0], native.reset(seed=3)[0])
        endings = 0
        for actions in random_buttons(np.random.default_rng(0), 100, 2):
            theirs, ours = processes.step(actions), native.step(actions)
            assert all(map(np.array_equal, theirs[:4], ours[:4]))
            endings += (ours[2] | ours[3]).sum()
        assert endings >= 4
    finally:
        processes.close()


def test_utils_play_obeys_the_keys_and_leaves_the_environment_usable(monkeypatch):
    use_display(monkeypatch, None)
    env = gym.make(ENV_ID, level="flat", render_mode="rgb_array")
    events = [
        (pygame.KEYDOWN, pygame.K_RIGHT),
        (pygame.KEYDOWN, pygame.K_SPACE),
        (pygame.KEYUP, pygame.K_RIGHT),
        (pygame.KEYDOWN, pygame.K_LEFT),
        (pygame.KEYUP, pygame.K_SPACE),
        (pygame.KEYDOWN, pygame.K_ESCAPE),
    ]
    actions = []

    def press_the_next_key(before, after, action, *_):
        kind, key = events[len(actions)]
        actions.append(action)
        pygame.event.post(pygame.event.Event(kind, key=key))

    play(env, callback=press_the_next_key, seed=0)
    assert actions == [NOTHING, RIGHT, 5, 3, 4, LEFT]
    assert not env.unwrapped.player.grounded
    assert env.render().std() > 0  # though `play` has shut pygame down


def test_a_refused_batch_can_still_be_closed():
    """Gymnasium 1.2 closes a VectorEnv when it is collected."""
    envs = PlatformVectorEnv.__new__(PlatformVectorEnv)
    with pytest.raises(InputError):
        envs.__init__(num_envs=0)
    envs.close()
    assert envs.closed
