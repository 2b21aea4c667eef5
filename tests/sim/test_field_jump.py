"""The shaped reward of version 1 leads where the tuning can jump."""

import gymnasium as gym
import numpy as np
import pytest
from support.playing import JUMP, LEFT, PLAIN, RIGHT
from support.randomness import able, random_buttons, random_extended_level, random_tuning

from platform_env import load_level

# PLAIN jumps 3.45 tiles high and 5.9 long. Each map has a short way right, and a long one left.
BALCONY = """
.............G..
................
................
..==============
................
##..............
.......S........
################
"""
GAP = """
..............................
....==================........
..............................
===...........................
..............................
......S................G......
#########............#########
"""


def leads(drawing, env_id="PlatformEnv-v1", **arguments):
    returns = {}
    for action in (LEFT, RIGHT):
        env = gym.make(env_id, level={"map": drawing}, reward="shaped", **arguments)
        env.reset(seed=0)
        returns[action] = sum(env.step(action)[1] for _ in range(3))
    assert min(returns.values()) < 0 < max(returns.values())
    return max(returns, key=returns.get)


@pytest.mark.parametrize(
    ("keys", "way"),
    [
        ({}, LEFT),
        ({"jump_speed": 12.8}, LEFT),  # 157.5 px, and the balcony is 160 up
        ({"jump_speed": 13}, RIGHT),  # 162.5 px
        ({"air_jumps": 1}, RIGHT),
        ({"dash_speed": 9}, LEFT),
        ({"dash_speed": 9, "dash_directions": 8}, RIGHT),
    ],
)
def test_the_way_rises_only_as_the_tuning_can(keys, way):
    assert leads(BALCONY, tuning=PLAIN | keys) == way


@pytest.mark.parametrize(
    ("keys", "way"),
    [({}, LEFT), ({"run_speed": 8}, LEFT), ({"run_speed": 10}, RIGHT), ({"dash_speed": 30}, RIGHT)],
)
def test_the_way_crosses_only_as_the_tuning_can(keys, way):
    """The gap is 480 px, and a jump lasts 47 frames."""
    assert leads(GAP, tuning=PLAIN | keys) == way


def test_the_way_suits_the_weakest_of_several_tunings():
    assert leads(BALCONY, tuning=[PLAIN | {"air_jumps": 1}, PLAIN]) == LEFT
    assert leads(BALCONY, tuning=PLAIN, tuning_ranges={"jump_speed": [12, 15]}) == LEFT


def test_version_0_and_a_jump_with_no_way_are_generous():
    assert leads(BALCONY, "PlatformEnv-v0", tuning=PLAIN) == RIGHT
    assert leads(BALCONY, tuning=PLAIN | {"jump_speed": 5}) == RIGHT


def test_a_jump_that_falls_just_short_of_a_ledge_is_not_paid_for_it():
    """The feet come within 3 px of the balcony, from where the goal is near."""
    env = gym.make("PlatformEnv-v1", level={"map": BALCONY}, tuning=PLAIN | {"jump_speed": 12.8})
    env.reset(seed=0)
    progress = [env.step(JUMP)[4]["progress"] for _ in range(12)]
    assert max(progress) < 0.3  # the way itself is 0.6 shorter there


def test_a_level_that_reset_brings_gets_the_same_rewards():
    level, actions = {"map": BALCONY}, random_buttons(np.random.default_rng(0), 50)
    made, brought = gym.make("PlatformEnv-v1", level=level), gym.make("PlatformEnv-v1")
    made.reset(seed=0)
    brought.reset(seed=0, options={"level": level})
    assert [made.step(each)[1] for each in actions] == [brought.step(each)[1] for each in actions]


@pytest.mark.parametrize("seed", range(10))
def test_no_play_on_any_level_earns_more_than_the_whole_way(seed):
    rng = np.random.default_rng(seed)
    level = load_level(random_extended_level(rng, True))
    arguments = {"level": level, "tuning": able(random_tuning(rng), level)}
    envs = gym.make_vec("PlatformEnv-v1", 32, **arguments)
    envs.reset(seed=seed)
    for actions in random_buttons(rng, 50, 32, envs.single_action_space.n):
        _, rewards, *_, info = envs.step(actions)
        assert np.isfinite(rewards).all() and (info["progress"] <= 1 + 1e-9).all()
