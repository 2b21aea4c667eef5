import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_array_equal
from pytest import approx
from support.playing import ENV_ID, JUMP, NOTHING, RIGHT, box, room
from support.randomness import random_arguments, random_buttons

from platform_env import OUTCOMES, InputError, agents
from platform_env.sim.jit.threads import PARALLEL_FROM

NEAR_GOAL = room(box("goal", 531, 960, 40, 40))
VX = 2  # its slot; one pixel a frame is 0.15


def batch(size, seed=0, **arguments):
    envs = gym.make_vec(ENV_ID, size, **arguments)
    envs.reset(seed=seed)
    return envs


def ended_infos(infos):
    """A batch's infos as {env: plain values}, whether outcomes are names or indices."""
    infos = infos.get("final_info", infos)
    return {
        env: (
            OUTCOMES[outcome]
            if isinstance(outcome := infos["outcome"][env], np.integer)
            else outcome,
            infos["is_success"][env],
            infos["level"][env],
            infos["tuning"]["run_speed"][env],
        )
        for env in np.flatnonzero(infos.get("_outcome", []))
    }


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
@pytest.mark.parametrize("mode", list(AutoresetMode), ids=lambda mode: mode.name)
def test_a_batch_equals_separate_environments(mode, observation):
    rng = np.random.default_rng(len(observation))
    arguments = random_arguments(rng)
    arguments |= {"observation": observation, "observe_tuning": observation == "sensors"}
    native = gym.make_vec(ENV_ID, 4, autoreset_mode=mode, **arguments)
    separate = gym.make_vec(ENV_ID, 4, "sync", {"autoreset_mode": mode}, **arguments)
    assert native.metadata["autoreset_mode"] is mode
    assert_array_equal(native.reset(seed=5)[0], separate.reset(seed=5)[0])
    episodes = 0
    for actions in random_buttons(rng, 240, 4):
        (*ours, our_infos), (*theirs, their_infos) = native.step(actions), separate.step(actions)
        assert data_equivalence(ours, theirs, exact=True)
        assert ended_infos(our_infos) == ended_infos(their_infos)
        assert our_infos.keys() == their_infos.keys()
        ended = ours[2] | ours[3]
        episodes += ended.sum()
        if mode is AutoresetMode.SAME_STEP and ended.any():
            assert data_equivalence(our_infos["final_obs"], their_infos["final_obs"], exact=True)
        if mode is AutoresetMode.DISABLED and ended.any():
            assert_array_equal(
                *(e.reset(options={"reset_mask": ended})[0] for e in (native, separate))
            )
    assert episodes > 4


def test_a_batch_on_every_core_equals_one_on_a_single_core():
    rng = np.random.default_rng(0)
    arguments, size = random_arguments(rng), PARALLEL_FROM + 77
    large, tail = batch(size, **arguments), batch(400, seed=size - 400, **arguments)
    for actions in random_buttons(rng, 60, size):
        for ours, theirs in zip(
            large.step(actions)[:4], tail.step(actions[-400:])[:4], strict=True
        ):
            assert_array_equal(ours[-400:], theirs)


@pytest.mark.parametrize("size", [5, PARALLEL_FROM])
def test_the_stable_baselines_batch_equals_separate_environments(size):
    pytest.importorskip("stable_baselines3")
    rng = np.random.default_rng(size)
    arguments = random_arguments(rng)
    native = agents.make_sb3_env(ENV_ID, num_envs=size, **arguments)
    native.seed(7)
    singles = {env: gym.make(ENV_ID, **arguments) for env in (0, 1, size - 1)}
    observations = native.reset()
    for env, single in singles.items():
        assert_array_equal(observations[env], single.reset(seed=7 + env)[0])
    episodes = 0
    for actions in random_buttons(rng, 240, size):  # two time limits at 144 fps
        observations, rewards, dones, infos = native.step(actions)
        for env, single in singles.items():
            observation, reward, terminated, truncated, info = single.step(actions[env])
            assert (rewards[env], dones[env]) == (np.float32(reward), terminated or truncated)
            if dones[env]:
                assert_array_equal(infos[env]["terminal_observation"], observation)
                expected = info | {"TimeLimit.truncated": truncated}
                assert {key: infos[env][key] for key in expected} == expected
                observation, episodes = single.reset()[0], episodes + 1
            assert_array_equal(observations[env], observation)
    assert episodes > 3


def test_the_batch_is_native_and_resets_on_the_next_step():
    envs = batch(2, level=NEAR_GOAL)
    start = envs.reset()[0]
    assert type(envs).__name__ == "PlatformVectorEnv"
    _, rewards, terminated, _, infos = envs.step([RIGHT, NOTHING])
    assert (rewards.tolist(), terminated.tolist()) == ([1, 0], [True, False])
    assert OUTCOMES[infos["outcome"][0]] == "goal"
    assert infos["_outcome"].tolist() == infos["is_success"].tolist() == [True, False]
    observations, rewards, terminated, _, infos = envs.step([JUMP, NOTHING])
    assert_array_equal(observations, start)
    assert not (rewards.any() or terminated.any() or infos)


def test_results_are_fresh_arrays():
    envs = batch(2, level=NEAR_GOAL, tuning_ranges={"gravity": [1, 2]})
    results = envs.step([RIGHT, RIGHT])
    kept = copy.deepcopy(results)
    for _ in range(20):
        envs.step([JUMP, RIGHT])
    assert results[-1]
    assert data_equivalence(results, kept, exact=True)


def test_max_episode_steps_truncates():
    envs = batch(1, level=room(), max_episode_steps=3)
    assert [envs.step([NOTHING])[3][0] for _ in range(7)] == [0, 0, 1, 0, 0, 0, 1]


def test_each_episode_draws_its_level_tuning_and_ranges_evenly():
    envs = batch(
        2000,
        level=[room(time_limit_seconds=0.01), room(time_limit_seconds=0.01, lives=2)],
        tuning=[{"run_speed": 1}, {"run_speed": 2}],
        tuning_ranges={"jump_speed": [10, 14], "air_jumps": [1, 3]},
        autoreset_mode="SameStep",
    )
    results = [envs.step(np.full(2000, RIGHT + JUMP))[-1] for _ in range(2)]
    observations, infos = np.stack(results[1]["final_obs"]), results[1]["final_info"]
    speeds, jumps = infos["tuning"]["jump_speed"], infos["tuning"]["air_jumps"]
    fast = observations[:, VX] > 0.2
    assert np.bincount(2 * infos["level"] + fast) == approx([500] * 4, abs=70)
    assert np.histogram(speeds, 4, (10, 14))[0] == approx([500] * 4, abs=70)
    assert np.bincount(jumps.astype(int)) == approx([0, 667, 667, 667], abs=70)
    assert observations[:, 3] == approx((0.5 - speeds) * 0.15)
    assert (speeds != results[0]["final_info"]["tuning"]["jump_speed"]).all()


def test_options_take_one_value_for_each_environment_and_outlast_automatic_resets():
    envs = batch(3, level=[room(), NEAR_GOAL])
    tunings = [{"run_speed": speed} for speed in (1, 2, 3)]
    spawns = [[100, 1000], [200, 1000], [500, 1000]]
    start, _ = envs.reset(
        options={"level": [0, room(lives=2), 1], "tuning": tunings, "spawn": spawns}
    )
    assert (start[:, 0] + 1) * 1000 == approx([80, 180, 480], abs=1e-3)
    for _ in range(9):
        observations, rewards, *_ = envs.step([RIGHT] * 3)
        assert observations[:, VX] == approx([0.15, 0.3, 0.45])
        assert rewards.tolist() == [0, 0, 1]
        envs.step([NOTHING] * 3)


def test_reset_mask_resets_only_those_environments_and_is_left_in_the_options():
    envs = batch(3, level=room())
    envs.reset(options={"tuning": {"run_speed": 2}})
    moved = envs.step([RIGHT] * 3)[0]
    options = {"reset_mask": np.array([False, True, False]), "tuning": {"run_speed": 1}}
    observations, _ = envs.reset(options=options)
    assert_array_equal(observations[::2], moved[::2])
    assert envs.step([RIGHT] * 3)[0][:, VX] == approx([0.3, 0.15, 0.3])
    assert "reset_mask" in options


def test_a_list_of_seeds_seeds_each_environment():
    arguments = {"tuning_ranges": {"gravity": [1, 2]}, "observe_tuning": True}
    envs = batch(3, **arguments)
    assert_array_equal(envs.reset(seed=[9, 8, 7])[0][::-1], envs.reset(seed=7)[0])
    unseeded = gym.make_vec(ENV_ID, 3, **arguments).reset()[0]
    assert (
        len(np.unique([*unseeded, *gym.make_vec(ENV_ID, 3, **arguments).reset()[0]], axis=0)) == 6
    )


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_snapshot_or_a_copy_repeats_the_future(mode):
    rng = np.random.default_rng(0)
    arguments, actions = (
        random_arguments(rng) | {"autoreset_mode": mode},
        random_buttons(rng, 60, 9),
    )
    envs, restored = batch(9, **arguments), batch(9, seed=99, **arguments)
    while not envs.step(actions[0])[-1]:  # until one is waiting for its reset
        pass
    restored.set_state(envs.get_state())
    twins = [restored, copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    expected = [envs.step(each) for each in actions]
    for twin in twins:
        assert data_equivalence([twin.step(each) for each in actions], expected, exact=True)


@pytest.mark.filterwarnings("error", "ignore:.*v0 is out of date")
def test_gymnasium_s_vector_wrappers_work():
    wrappers = gym.wrappers.vector
    envs = gym.make_vec(ENV_ID, 2, level=NEAR_GOAL, frame_skip=1)
    envs = wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(envs))
    envs = wrappers.DictInfoToList(envs)
    envs.reset(seed=0)
    winner, other = [envs.step(np.array([RIGHT, NOTHING]))[-1] for _ in range(7)][-1]
    assert (winner["episode"]["r"], winner["episode"]["l"], winner["is_success"]) == (1, 3, True)
    assert other == {}


@pytest.mark.parametrize("actions", [[0, 6], [-1, 0], [0], [[0], [0]], [0.5, 1], 0, None], ids=repr)
def test_bad_actions_are_refused_and_move_nobody(actions):
    envs = batch(2, level=room(floor=0))
    with pytest.raises(InputError, match="action"):
        envs.step(actions)
    assert_array_equal(envs.step([0, 0])[0], batch(2, level=room(floor=0)).step([0, 0])[0])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seed": [1]}, "one for each of 2"),
        ({"seed": [1, -1]}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"options": {"reset_mask": [1, 0]}}, "2 booleans"),
        ({"options": {"tuning": ["ball"] * 3}}, "one for each of 2"),
        ({"options": {"spawn": [[9, 9]] * 3}}, "one of those for each"),
    ],
)
def test_a_bad_reset_is_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        batch(2).reset(**keywords)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"num_envs": 0}, "num_envs"), ({"autoreset_mode": "next_step"}, "Did you mean 'NextStep'")],
)
def test_a_bad_batch_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        gym.make_vec(ENV_ID, **arguments)
