"""The soak's checks, which must be able to fail."""

import runpy
from collections import Counter
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from support.playing import ENV_ID

pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def soak():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "soak.py"))


def test_a_round_breaks_nothing(soak):
    envs, endings = gym.make_vec(ENV_ID, soak["ENVS"], **soak["LATE"]), Counter()
    assert (
        soak["play_round"](envs, soak["LATE"], True, np.random.default_rng(0), endings, 200) is None
    )
    assert endings.total() > soak["ENVS"]


@pytest.mark.parametrize(
    ("invariant", "player", "observation"),
    [
        (0, {"vy": np.nan}, 0),
        (1, {}, 99),
        (2, {"x": 100, "y": 579.9}, 0),  # every random level has a floor at 580
        (3, {"x": -500}, 0),
        (4, {"frame": 10**6}, 0),
    ],
)
def test_each_broken_invariant_is_noticed(soak, invariant, player, observation):
    envs = gym.make_vec(ENV_ID, soak["ENVS"])
    known = soak["start_round"](envs, {}, False, np.random.default_rng(0))
    arrays = envs.unwrapped._batch.arrays
    observations, rewards = (
        np.zeros(envs.observation_space.shape, np.float32),
        np.zeros(envs.num_envs),
    )
    observations[7, 0] = observation
    for name, value in player.items():
        arrays.players[name][7] = value
    assert soak["first_broken"](arrays, observations, rewards, *known) == (7, invariant)
