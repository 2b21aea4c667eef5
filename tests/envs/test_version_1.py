"""PlatformEnv-v1: its defaults, actions, infos and spec, and what version 0 says in its place."""

import copy
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from support.playing import FLOOR, LEFT, RIGHT, box, room
from support.randomness import random_arguments, random_buttons

from platform_env import OUTCOMES, InputError, Tuning, load_level
from platform_env.agents import make_sb3_env

V0, V1 = "PlatformEnv-v0", "PlatformEnv-v1"
UP = 6
WALK = room(box("goal", 900, 0, 40, FLOOR), time_limit_seconds=3)
LADDER = room(box("ladder", 480, 700, 40, 300), box("goal", 480, 700, 40, 40))
SPRING = room(box("spring", 700, 980, 40, 20, launch=[0, -900]))
KEYS = {"level", "tuning", "timing_error_ms", "progress", "is_success", "outcome"}


def episode(env, action, **options):
    """The rewards, and the infos from the reset on."""
    rewards, infos, ended = [], [env.reset(seed=0, options=options)[1]], False
    while not ended:
        _, reward, terminated, truncated, info = env.step(action)
        rewards.append(reward)
        infos.append(info)
        ended = terminated or truncated
    return rewards, infos


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"level": LADDER, "observation": "sensors", "observe_tuning": True, "timing_error_ms": 36},
        {"tuning": "celeste-dash", "observation": "pixels", "tuning_ranges": {"dashes": [1, 2]}},
    ],
)
def test_gymnasium_and_stable_baselines_accept_it(arguments, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gym.make(V1, **arguments).unwrapped)
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(gym.make(V1, **arguments))


def test_the_reward_is_shaped_unless_sparse_is_asked_for_and_progress_is_the_same():
    shaped, shaped_infos = episode(gym.make(V1, level=WALK), RIGHT)
    sparse, sparse_infos = episode(gym.make(V1, level=WALK, reward="sparse"), RIGHT)
    # The body touches the goal when its centre has gone 380 of the 400 px.
    assert sum(shaped) == pytest.approx(1 + 10 * 380 / 400, abs=0.25)
    assert sparse == [0] * (len(shaped) - 1) + [1]
    assert sparse_infos == shaped_infos
    progress = [info["progress"] for info in shaped_infos]
    assert (progress[0], progress[-1]) == (pytest.approx(0, abs=1e-6), 1)
    assert 10 * np.diff(progress)[:-1] == pytest.approx(shaped[:-1])


@pytest.mark.parametrize(
    ("level", "action", "outcome"),
    [(WALK, RIGHT, "goal"), (WALK, LEFT, "timeout"), (room(floor=600), RIGHT, "fell")],
)
def test_info_has_the_same_numbers_at_reset_and_on_every_step(level, action, outcome):
    env = gym.make(V1, level=level, tuning_ranges={"run_speed": [5, 6]}, timing_error_ms=36)
    *running, last = infos = episode(env, action)[1]
    for info in infos:
        assert info.keys() == KEYS | {"tuning_run_speed"}
        assert list(map(type, info.values())) == list(map(type, last.values()))
        assert all(isinstance(value, int | float) and np.isfinite(value) for value in info.values())
        assert info["timing_error_ms"] == 36
        assert 5 < info["tuning_run_speed"] == last["tuning_run_speed"] < 6
    assert {(info["outcome"], info["is_success"]) for info in running} == {(-1, False)}
    assert (OUTCOMES[last["outcome"]], last["is_success"]) == (outcome, outcome == "goal")


def test_info_names_what_each_episode_drew():
    speeds, floors = [3, 3, 7], [1000, 800]
    levels = [room(box("solid", 0, y, 2000, 10), spawn=[500, y]) for y in floors]
    tunings = [{"run_speed": speed} for speed in speeds]
    env, seen = (
        gym.make(V1, level=levels, tuning=tunings, timing_error_ms=[0, 1], frame_skip=9),
        set(),
    )
    for seed in range(40):
        info = env.reset(seed=seed)[1]
        env.step(RIGHT)
        player = env.unwrapped.player
        assert (player.vx, player.y + 60) == (speeds[info["tuning"]], floors[info["level"]])
        assert (player.x == 480 + 9 * player.vx) == (info["timing_error_ms"] == 0)
        seen.add((info["level"], info["tuning"]))
    assert seen == {(0, 0), (0, 2), (1, 0), (1, 2)}


@pytest.mark.parametrize(
    ("key", "listed", "others"),
    [("level", "flat", ["gaps", "steps"]), ("tuning", "classic", ["heavy", "ball"])],
)
def test_what_is_given_to_reset_has_a_number_of_its_own_everywhere(key, listed, others):
    env, envs = gym.make(V1, **{key: listed}), gym.make_vec(V1, 3, **{key: listed})
    numbers = [env.reset(options={key: each})[1][key] for each in (listed, *others)]
    assert numbers[0] == 0
    assert len(set(numbers)) == 3
    assert (
        envs.reset(options={key: [others[1], others[0], listed]})[1][key].tolist() == numbers[::-1]
    )
    assert envs.step([0, 0, 0])[4][key].tolist() == numbers[::-1]
    state = env.unwrapped.get_state()
    assert env.reset()[1][key] == 0
    env.unwrapped.set_state(state)
    assert env.step(0)[4][key] == numbers[2]


@pytest.mark.parametrize("mode", list(AutoresetMode), ids=lambda mode: mode.name)
def test_a_batch_gives_the_results_and_infos_of_separate_environments(mode):
    random = np.random.default_rng(7)
    arguments = random_arguments(random)
    native = gym.make_vec(V1, 4, autoreset_mode=mode, **arguments)
    separate = gym.make_vec(V1, 4, "sync", {"autoreset_mode": mode}, **arguments)
    assert data_equivalence(native.reset(seed=5), separate.reset(seed=5), exact=True)
    endings = 0
    for actions in random_buttons(random, 240, 4):
        ours, theirs = native.step(actions), separate.step(actions)
        assert data_equivalence(ours, theirs, exact=True)
        endings += (ended := ours[2] | ours[3]).sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            for envs in (native, separate):
                envs.reset(options={"reset_mask": ended})
    assert endings > 4


def test_the_sb3_batch_has_the_keys_on_every_step():
    envs = make_sb3_env(V1, 2, seed=0, level=WALK)
    envs.reset()
    infos = [envs.reset_infos[1]]
    while "episode" not in infos[-1]:
        infos.append(envs.step(np.array([LEFT, RIGHT]))[3][1])
    assert [{key: info[key] for key in KEYS} for info in infos] == episode(
        gym.make(V1, level=WALK), RIGHT
    )[1]


@pytest.mark.parametrize("make", [gym.make, lambda *a, **k: gym.make_vec(*a, 1, **k)])
def test_observe_follows_set_state(make):
    env = make(V1, observation="sensors", timing_error_ms=36).unwrapped
    action = np.full(env.action_space.shape, RIGHT)
    env.reset(seed=0)
    before, state = env.step(action)[0], env.get_state()
    for _ in range(5):
        after = env.step(action)[0]
    assert np.array_equal(env.observe(), after)
    env.set_state(state)
    assert np.array_equal(env.observe(), before)
    assert not np.array_equal(before, after)


@pytest.mark.parametrize("env_id", [V0, V1])
def test_a_spec_goes_to_json_and_back(env_id, tmp_path):
    Tuning("heavy").save(tmp_path / "heavy.toml")
    arguments = {
        "level": [load_level("ferry"), "gaps"],
        "tuning": [Tuning("celeste"), Path(tmp_path, "heavy.toml")],
        "tuning_ranges": {"coyote_frames": np.array([1, 5])},
        "frame_skip": np.int64(3),
    }
    env = gym.make(env_id, **arguments)
    for again in (gym.make(EnvSpec.from_json(env.spec.to_json())), copy.deepcopy(env)):
        assert again.spec == env.spec
        assert episode(again, RIGHT) == episode(env, RIGHT)
    envs = gym.make_vec(env_id, 2, autoreset_mode=AutoresetMode.SAME_STEP, **arguments)
    again = gym.make_vec(EnvSpec.from_json(envs.spec.to_json()))
    assert again.autoreset_mode is AutoresetMode.SAME_STEP
    assert data_equivalence(again.reset(seed=1), envs.reset(seed=1), exact=True)


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ({}, 6),
        ({"level": SPRING, "tuning": "smb-stomp"}, 6),
        ({"level": ["flat", LADDER]}, 18),
        ({"tuning": {"drop_through": True}}, 18),
        ({"tuning": ["classic", "celeste-dash"]}, 36),
        ({"tuning_ranges": {"dash_speed": [8, 12]}}, 36),
        ({"actions": 36}, 36),
    ],
)
def test_the_action_space_is_the_smallest_that_the_game_needs(arguments, count):
    env = gym.make(V1, **arguments).unwrapped
    assert env.action_space == gym.make_vec(V1, 2, **arguments).single_action_space
    assert env.action_space.n == count == len(env.get_keys_to_action()) + 1
    env.reset()
    env.step(count - 1)
    with pytest.raises(InputError, match=rf"Discrete\({count}\)"):
        env.step(count)


def test_a_later_game_that_needs_more_actions_is_refused_and_changes_nothing():
    env = gym.make(V1, level=WALK).unwrapped
    before = env.reset(seed=0)[0]
    for options, cure in (
        ({"level": LADDER}, "ladders.*actions=18"),
        ({"tuning": "celeste-dash"}, "dashing.*actions=36"),
    ):
        with pytest.raises(InputError, match=cure):
            env.reset(options=options)
    assert np.array_equal(env.observe(), before)
    assert episode(gym.make(V1, level=WALK, actions=18), UP, level=LADDER)[1][-1]["is_success"]


@pytest.mark.parametrize(
    ("env_id", "arguments", "message"),
    [
        (V1, {"actions": 7}, "6, 18 .* or 36"),
        (V1, {"actions": [0, 1]}, "6, 18 .* or 36"),
        (V1, {"actions": 6, "level": LADDER}, "needs 18"),
        (V0, {"actions": 18}, "PlatformEnv-v1"),
    ],
)
def test_a_bad_action_space_is_refused(env_id, arguments, message):
    with pytest.raises(InputError, match=message):
        gym.make(env_id, **arguments)


@pytest.mark.parametrize(
    ("arguments", "lack"),
    [
        ({"level": LADDER}, "no buttons for ladders"),
        ({"tuning": "celeste-dash"}, "no buttons for dashing"),
        ({"level": SPRING}, "nothing of springs"),
    ],
)
def test_version_0_keeps_its_spaces_and_says_once_what_it_lacks(arguments, lack, caplog):
    env = gym.make(V0, **arguments)
    assert (env.action_space.n, env.observation_space.shape) == (6, (41,))
    later = gym.make(V0)
    for _ in range(2):
        later.reset(options=arguments)
    notes = [message for message in caplog.messages if lack in message]
    assert len(notes) == 2
    assert all("PlatformEnv-v1" in note for note in notes)


def test_version_0_says_nothing_of_enemies_that_cannot_be_stomped(caplog):
    gym.make(V0, level=room(box("enemy", 700, 960, 40, 40)))
    assert "Version 0" not in caplog.text


def test_more_enemies_than_can_be_stomped_are_refused_only_with_stomping():
    crowd = room(*(box("enemy", n, 100, 1, 10) for n in range(1025)))
    env = gym.make(V1, level=crowd)
    with pytest.raises(InputError, match="1,024"):
        env.reset(options={"tuning": "smb-stomp"})
    with pytest.raises(InputError, match="1,024"):
        gym.make(V1, level=crowd, tuning_ranges={"stomp_speed": [4, 5]})


def test_frameskip_is_refused_with_the_error_on_which_torchrl_tries_again():
    with pytest.raises(TypeError, match=r"unexpected keyword argument 'frameskip'.*frame_skip"):
        gym.make(V1, frameskip=1)


def test_make_vec_takes_the_arguments_of_make():
    envs = gym.make_vec(V1, 2, disable_env_checker=True, max_episode_steps=1, render_mode="ansi")
    envs.reset(seed=0)
    assert envs.step([0, 0])[3].all()
