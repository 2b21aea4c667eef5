import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pytest import approx
from support.playing import ENV_ID, JUMP, NOTHING, RIGHT, START_X, box, ending, play, room, started
from support.randomness import random_arguments, random_buttons

from platform_env import InputError, Tuning, load_level
from platform_env.envs.single import PlatformEnv

NEAR_GOAL = room(box("goal", 531, 960, 40, 40))
VARIANTS = [
    {},
    {"observation": "sensors", "observe_tuning": True, "reward": "shaped", "timing_error_ms": 36},
    {"observation": "pixels", "level": ["steps", "gaps"], "tuning_ranges": {"gravity": [0.4, 1]}},
]


def future(env, actions):
    """Every result of these actions, over as many episodes as they make."""
    results = []
    for action in actions:
        results.append(env.step(action))
        if any(results[-1][2:4]):
            results.append(env.reset())
    return results


@pytest.mark.filterwarnings("error", "ignore:.*v0 is out of date")
@pytest.mark.parametrize("arguments", VARIANTS)
def test_gymnasium_accepts_the_environment(arguments, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")  # it renders in every mode
    check_env(gym.make(ENV_ID, **arguments).unwrapped)


@pytest.mark.filterwarnings("error", "ignore:.*v0 is out of date")
@pytest.mark.parametrize("arguments", VARIANTS)
def test_stable_baselines_accepts_the_environment(arguments):
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(
        gym.make(ENV_ID, **arguments)
    )


def test_rendering_changes_nothing(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    arguments = {
        "level": NEAR_GOAL,
        "reward": "shaped",
        "timing_error_ms": 20,
        "tuning": {"fps": 240},
    }
    expected = future(started(**arguments), [RIGHT] * 12)
    for mode, kind in [("human", type(None)), ("rgb_array", np.ndarray), ("ansi", str)]:
        env = started(render_mode=mode, **arguments)
        assert isinstance(env.render(), kind)
        assert data_equivalence(future(copy.deepcopy(env), [RIGHT] * 12), expected)
        env.close()
        env.close()


def test_the_defaults():
    env = started()
    explicit = started(level="steps", tuning="classic", frame_skip=4, reward="sparse")
    actions = random_buttons(np.random.default_rng(0), 200)
    assert data_equivalence(future(env, actions), future(explicit, actions), exact=True)
    assert (env.action_space, env.observation_space.shape) == (gym.spaces.Discrete(6), (41,))
    assert env.metadata["render_fps"] == 15


def test_a_level_names_its_default_tuning():
    level = room(tuning={"run_speed": 2})
    assert play(started(level=level), [RIGHT])[0].x == START_X + 4 * 2
    assert play(started(level=level, tuning="ball"), [RIGHT])[0].x == START_X + 4 * 4


def test_a_level_and_a_tuning_come_as_names_paths_dicts_or_objects(tmp_path):
    (tmp_path / "level.txt").write_text("S..G\n####\n")
    Tuning(run_speed=2).save(tmp_path / "slow.toml")
    for level in (
        tmp_path / "level.txt",
        {"map": "S..G\n####"},
        load_level(tmp_path / "level.txt"),
    ):
        for tuning in (str(tmp_path / "slow.toml"), {"run_speed": 2}, Tuning(run_speed=2)):
            assert ending(started(level=level, tuning=tuning), [RIGHT] * 20) == (11, "goal")


def test_a_step_stops_on_the_frame_that_ends_the_episode():
    env = started(level=NEAR_GOAL, frame_skip=8)
    _, *rest = env.step(RIGHT)
    assert rest == [1.0, True, False, {"is_success": True, "outcome": "goal", "level": 0}]
    assert env.player.x == START_X + 15


@pytest.mark.parametrize(
    ("level", "outcome", "flags"),
    [
        (room(floor=0), "fell", (True, False)),
        (room(box("hazard", 900, 0, 9, 1000)), "hazard", (True, False)),
        (room(time_limit_seconds=1), "timeout", (False, True)),
    ],
)
def test_the_ways_to_lose(level, outcome, flags):
    results = future(started(level=level), [RIGHT] * 20)
    end = next(result for result in results if result[-1])
    assert end[1:] == (0, *flags, {"is_success": False, "outcome": outcome, "level": 0})


@pytest.mark.parametrize(("fps", "steps"), [(60, 30), (30, 15)])
def test_the_time_limit_is_in_seconds(fps, steps):
    env = started(level=room(time_limit_seconds=2), tuning={"fps": fps})
    assert ending(env, [NOTHING] * 99) == (steps, "timeout")


def test_the_goal_on_the_last_frame_is_a_win():
    assert ending(started(level=NEAR_GOAL | {"time_limit_seconds": 0.05}), [RIGHT]) == (1, "goal")


@pytest.mark.parametrize("seed", range(4))
def test_one_seed_gives_one_future_and_another_seed_another(seed):
    rng = np.random.default_rng(seed)
    arguments, actions = random_arguments(rng), random_buttons(rng, 150)
    used = started(99, **arguments)
    other = future(used, actions)
    used.reset(seed=seed)
    expected = future(started(seed, **arguments), actions)
    assert data_equivalence(future(used, actions), expected, exact=True)
    assert not data_equivalence(other, expected)


@pytest.mark.parametrize("seed", range(4))
def test_a_snapshot_or_a_copy_repeats_the_future(seed):
    rng = np.random.default_rng(seed)
    arguments, actions = random_arguments(rng), random_buttons(rng, 150)
    env = started(seed, **arguments)
    if seed % 2:
        env.reset(options={"level": "gaps", "tuning": "celeste", "spawn": [60, 60]})
    future(env, actions[:33])
    state, twins = env.get_state(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = future(env, actions)
    for restored in (env, started(99, **arguments), gym.make(ENV_ID, **arguments).unwrapped):
        restored.set_state(state)
        twins.append(restored)
    for twin in twins:
        assert data_equivalence(future(twin, actions), expected, exact=True)


@pytest.mark.parametrize("other", [{"level": "flat"}, {"tuning": "ball"}, {"frame_skip": 2}])
def test_a_snapshot_of_another_environment_is_refused(other):
    for state in (started(**other).get_state(), None):
        with pytest.raises(InputError, match="not a snapshot of an environment with the same"):
            started().set_state(state)


def test_reset_options_hold_until_the_next_reset():
    env = started(level=["flat", room()], tuning="classic")
    env.reset(options={"level": 1, "tuning": {"run_speed": 1, "height": 10}, "spawn": (100, 1000)})
    assert play(env, [RIGHT])[0][:2] == (84, 990)
    env.reset(options={"level": NEAR_GOAL})
    assert env.step(RIGHT)[-1] == {"is_success": True, "outcome": "goal", "level": 2}
    starts = {(env.reset(), env.player.x)[1] for _ in range(30)}
    assert starts == {80, START_X}


def test_a_lost_life_returns_to_the_spawn_of_the_options():
    env = started(level=room(box("hazard", 121, 960, 9, 9), lives=2), frame_skip=1)
    env.reset(options={"spawn": [100, 1000]})
    assert play(env, [RIGHT])[0].x == 80


def test_the_last_info_has_the_values_drawn_in_the_tuning_s_units():
    ranges = {"run_speed": [60, 120], "gravity": [-1000, -900], "air_jumps": [1, 2]}
    env = started(level=room(time_limit_seconds=0.01), tuning="godot", tuning_ranges=ranges)
    for _ in range(9):
        drawn = env.step(RIGHT + JUMP)[-1]["tuning"]
        assert env.player.vx == approx(drawn["run_speed"] / 60)
        assert 900 <= drawn["gravity"] <= 1000
        assert env.player.air_jumps_left == drawn["air_jumps"]
        env.reset()


@pytest.mark.parametrize("action", [np.int8(2), np.uint64(2), np.array(2)])
def test_numpy_actions_are_taken(action):
    assert play(started(level=room()), [action])[0].x == START_X + 20


@pytest.mark.parametrize("action", [-1, 6, 2**70, 1.5, np.nan, "2", None, [1, 2]], ids=repr)
def test_an_action_outside_the_space_is_refused(action):
    with pytest.raises(InputError, match=r"outside Discrete\(6\)"):
        started().step(action)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"level": "towr"}, "Did you mean 'tower'"),
        ({"tuning": "clasic"}, "Did you mean 'classic'"),
        ({"frameskip": 2}, "Did you mean 'frame_skip'"),
        ({"observation": "pixel"}, "Did you mean 'pixels'"),
        ({"reward": "shape"}, "Did you mean 'shaped'"),
        ({"render_mode": "rgb"}, "unknown render_mode"),
        ({"level": []}, "empty list"),
        ({"frame_skip": 0}, "frame_skip = 0 is out of range"),
        ({"frame_skip": 1.5}, "whole number"),
        ({"picture_size": 4}, "picture_size"),
        ({"timing_error_ms": -1}, "timing_error_ms = -1 is out of range"),
        ({"timing_error_ms": np.nan}, "finite"),
        ({"observation": "pixels", "observe_tuning": True}, "observe_tuning needs"),
        ({"tuning_ranges": {"gravty": [1, 2]}}, "Did you mean 'gravity'"),
        ({"tuning_ranges": {"gravity": [2, 1]}}, r"\[low, high\]"),
        ({"tuning_ranges": {"gravity": 1}}, r"\[low, high\]"),
        ({"tuning_ranges": {"gravity": [-1, 1]}}, "passes through 0"),
        ({"tuning_ranges": {"gravity": [1, 900]}}, "out of range"),
        ({"tuning_ranges": {"fps": [30, 60]}}, "can't have a range"),
        ({"tuning_ranges": {"gravity": [1, 2], "jump_height": [9, 99]}}, "contradict"),
        ({"level": room(spawn=[500, 1020])}, "inside a wall"),
        (
            {"level": {"map": "##\n..\nS.\n##"}, "tuning_ranges": {"height": [9, 100]}},
            "wall",
        ),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        PlatformEnv(**arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levle": "flat"}, "Did you mean 'level'"),
        ({"level": 1}, "out of range"),
        ({"level": ["flat", "gaps"]}, "give reset one level"),
        ({"tuning": {"gravity": 900}}, "time_unit"),
        ({"spawn": [500, 1020]}, "inside a wall"),
        ({"spawn": [-1, 9]}, "outside the level"),
        ({"spawn": [np.nan, 9]}, r"\[x, y\]"),
        ({"spawn": 9}, r"\[x, y\]"),
    ],
)
def test_bad_options_are_refused_and_the_episode_goes_on(options, message):
    env = started(level=room())
    env.step(RIGHT)
    with pytest.raises(InputError, match=message):
        env.reset(options=options)
    assert play(env, [RIGHT])[0].x == START_X + 40
