"""The soak's checks, which must be able to fail."""

import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from support.playing import ENV_ID, box, room
from support.surfaces import has_sunk, is_inside, surfaces_of

from platform_env import load_level
from platform_env.sim.records import PLAYER

pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def soak():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "soak.py"))


@pytest.mark.parametrize(("env_id", "more"), [(ENV_ID, {}), ("PlatformEnv-v1", {"actions": 36})])
def test_a_round_breaks_nothing(soak, env_id, more):
    arguments, rng = soak["LATE"] | more, np.random.default_rng(0)
    envs, endings = gym.make_vec(env_id, soak["ENVS"], **arguments), Counter()
    assert soak["play_round"](envs, arguments, True, rng, endings, 200) is None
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
    before = arrays.players.copy(), arrays.episodes["lives"]
    for name, value in player.items():
        arrays.players[name][7] = value
    assert soak["first_broken"](arrays, *before, observations, rewards, *known) == (7, invariant)


@pytest.mark.parametrize(("slope", "rest"), [(None, 900), ("up", 940), ("down", 920)])
def test_the_surfaces_are_where_the_level_says(slope, rest):
    """The body spans x = 440 to 480, and `rest` is the y at which its feet touch."""
    physics = SimpleNamespace(width=40, height=60, fps=60, whole_pixels=0)
    on, under = np.zeros(2, PLAYER).view(np.recarray)
    on.x, on.y, under.x, under.y = 440, rest - 60, 440, rest - 59.99
    solid, one_way = (
        surfaces_of(load_level(room(box(kind, 400, 900, 160, 80, slope=slope), floor=0)))[0]
        for kind in ("solid", "one_way")
    )
    assert is_inside(under, physics, solid) and not is_inside(on, physics, solid)
    assert has_sunk(on, under, physics, one_way) and not has_sunk(on, on, physics, one_way)
