import gymnasium as gym
import numpy as np
import pytest
from pytest import approx
from support.playing import ENV_ID, LEFT, NOTHING, RIGHT, box, room, started
from support.randomness import random_buttons, random_level

CORRIDOR = room(box("goal", 1500, 0, 40, 1000))  # 1,000 px from the spawn


def rewards(actions, level, **arguments):
    env = started(level=level, **{"reward": "shaped", "frame_skip": 1} | arguments)
    return np.array([env.step(action)[1] for action in actions])


def test_the_sparse_reward_is_one_at_the_goal_and_paid_once():
    paid = rewards([RIGHT] * 200, CORRIDOR, reward="sparse")
    assert paid.tolist() == [0] * 196 + [1] + [0] * 3


def test_the_shaped_reward_pays_ten_over_the_way_and_one_at_the_goal():
    paid = rewards([RIGHT] * 197, CORRIDOR)
    assert paid[:-1] == approx(10 * 5 / 1000, rel=0.02)
    assert paid.sum() == approx(11, abs=0.3)


def test_standing_and_going_there_and_back_pay_nothing():
    assert not rewards([NOTHING] * 9, CORRIDOR).any()
    assert rewards([RIGHT] * 30 + [LEFT] * 30, CORRIDOR).sum() == approx(0, abs=1e-9)


def test_frame_skip_adds_up_the_rewards_of_its_frames():
    each = rewards([RIGHT] * 200, CORRIDOR).reshape(-1, 4).sum(axis=1)
    assert rewards([RIGHT] * 50, CORRIDOR, frame_skip=4) == approx(each)


@pytest.mark.parametrize(
    "rows",
    [
        ["..........", "..######..", ".......#..", "....S..#G.", "##########"],
        ["....S.....", "..========", "........G.", "##########"],
    ],
    ids=["a wall", "a one-way floor"],
)
def test_the_way_leads_round_what_is_in_it(rows):
    level = {"map": "\n".join(["." * 10, *rows])}
    assert (rewards([LEFT] * 8, level, tuning="ball") > 0).all()
    assert (rewards([RIGHT] * 8, level, tuning="ball") < 0).all()


def test_a_sealed_goal_falls_back_to_the_way_without_walls():
    level = room(box("goal", 1500, 960, 40, 40), box("solid", 900, 0, 40, 1200), ceiling=True)
    assert (rewards([RIGHT] * 9, level) > 0).all()


@pytest.mark.parametrize("lives", [1, 5])
def test_death_takes_nothing_back_and_the_same_ground_is_paid_for_once(lives):
    level = room(box("goal", 1500, 0, 40, 1000), box("hazard", 1019, 999, 9, 1), lives=lives)
    paid = rewards([RIGHT] * 500, level)
    assert paid[:100].sum() == approx(5, abs=0.2)
    assert not paid[100:].any()


@pytest.mark.parametrize("seed", range(6))
def test_no_way_of_playing_earns_more_than_the_whole_way(seed):
    rng = np.random.default_rng(seed)
    level = random_level(rng, moving=True) | {"lives": 30, "time_limit_seconds": 99}
    envs = gym.make_vec(
        ENV_ID, 64, level=level, tuning={"air_jumps": 3}, reward="shaped", autoreset_mode="Disabled"
    )
    envs.reset(seed=seed)
    returns = np.cumsum([envs.step(a)[1] for a in random_buttons(rng, 300, 64)], axis=0)
    assert 0 < returns.max() < 11.5


def test_the_way_is_found_from_a_floor_that_lies_off_its_grid():
    wall = [box("solid", 600, 700, 40, 300), box("solid", 400, 700, 200, 20)]
    level = room(*wall, box("solid", 0, 985, 600, 15), box("goal", 700, 960, 40, 40))
    assert (rewards([LEFT] * 8, level | {"spawn": [500, 985]}) > 0).all()
