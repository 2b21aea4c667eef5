"""The shaped reward's way, through keys, ladders, springs, slopes and very large levels."""

import itertools

import gymnasium as gym
import numpy as np
import pytest
from pytest import approx
from support.playing import FLOOR, LEFT, PLAIN, RIGHT, box, room

from platform_env import Tuning, load_level
from platform_env.sim.batch import Batch
from platform_env.sim.world.distance_field import fill_distance_fields

GOAL = box("goal", 1500, 960, 40, 40)


def batch_of(level, **keys):
    return Batch.of(load_level(level), Tuning(PLAIN | keys), reward="shaped", frame_skip=1)


def paid(batch, actions):
    return np.array([batch.advance([action])[0][0] for action in actions])


def leads(level, **keys):
    """The way in which the first steps are paid, while those the other way cost."""
    left, right = (paid(batch_of(level, **keys), [action] * 8).sum() for action in (LEFT, RIGHT))
    return "left" if left > 0 > right else "right" if right > 0 > left else (left, right)


def key(x, name="a"):
    return box("key", x, 960, 20, 40, name=name)


def door(x, name="a", tiles=25):
    return box("door", x, FLOOR - 40 * tiles, 40, 40 * tiles, name=name)


def test_the_way_leads_by_the_key_and_pays_evenly_all_along():
    batch = batch_of(room(GOAL, key(100), door(1000), ceiling=True))
    rewards = paid(batch, [LEFT] * 73 + [RIGHT] * 270)
    assert batch.outcomes[0] == 0
    assert np.median(rewards) == approx(10 * 5 / (380 + 1380), rel=0.03)
    assert (rewards[:-1] > 0).all()
    assert rewards[:-1].max() < 10 * 70 / 1760  # the body touches the key before its centre does
    assert rewards.sum() == approx(11, abs=0.2)


@pytest.mark.parametrize(
    ("boxes", "way"),
    [
        ([key(100), door(1800)], "right"),
        ([key(100)], "right"),
        ([key(100), key(800), door(1000)], "right"),
        ([key(100), door(1000, tiles=6)], "left"),
        ([key(100), door(1000, tiles=2)], "right"),
        ([key(100), door(300, "b"), key(800, "b"), door(1000)], "right"),
    ],
    ids=["a door off the way", "no door", "a nearer twin", "a high door", "a low one", "two keys"],
)
def test_the_way_fetches_the_keys_that_it_needs(boxes, way):
    assert leads(room(GOAL, *boxes)) == way


@pytest.mark.parametrize("seed", range(8))
def test_the_way_through_a_corridor_is_as_long_as_the_best_order_of_its_keys(seed):
    places = 100 + 140 * np.random.default_rng(seed).permutation([0, 1, 2, 4, 5, 6, 7, 8, 9])
    keys = dict(zip("abcd", np.array(sorted(places, key=lambda x: abs(x - 500))[:4]), strict=True))
    doors = dict(zip("abc", [x for x in places if x not in keys.values()], strict=False))

    def length(order):
        x, total = 500, 0
        for held, to in enumerate([*(keys[name] + 10 for name in order), 1510]):
            shut = [at for name, at in doors.items() if name not in order[:held]]
            total += np.inf if any(min(x, to) < at < max(x, to) for at in shut) else abs(to - x)
            x = to
        return total

    best = min(length(order) for n in range(5) for order in itertools.permutations("abcd", n))
    boxes = [key(int(x), name) for name, x in keys.items()]
    boxes += [door(int(x), name) for name, x in doors.items()]
    layout = batch_of(room(GOAL, *boxes, ceiling=True)).world.levels[0]
    assert 20 * layout["spawn_distance"] == approx(best, abs=10)


def test_the_way_on_a_route_turns_back_where_the_route_takes_its_key():
    batch = batch_of(room(GOAL, key(100), door(1000, tiles=1)))
    out = [(x, 970, 0, 0) for x in range(500, 135, -5)]
    back = [(x, 970, 1, 0) for x in range(135, 1500, 5)]
    fill_distance_fields(batch.world, np.array([0]), np.array(out + back, float))
    batch.restart(batch.everyone)
    rewards = paid(batch, [LEFT] * 73 + [RIGHT] * 270)
    assert (rewards[3:70] > 0).all() and (rewards[76:] > 0).all()
    assert rewards.sum() == approx(11, abs=0.3)


@pytest.mark.parametrize(
    ("aid", "way"),
    [
        ([box("ladder", 200, 600, 40, 400)], "left"),
        ([box("spring", 200, 980, 40, 20, launch=[0, -1300])], "left"),
        ([box("spring", 200, 980, 40, 20, launch=[900, 0])], "right"),
        ([], "right"),
    ],
    ids=["a ladder", "a spring", "a sideways spring", "nothing"],
)
def test_the_way_up_a_cliff_is_by_what_lifts_the_player(aid, way):
    cliff = [box("solid", 900, 600, 1100, 400), box("goal", 1500, 560, 40, 40)]
    assert leads(room(*cliff, box("one_way", 240, 600, 660, 10), *aid)) == way


def test_the_way_goes_down_through_a_one_way_floor_by_a_ladder_or_by_dropping():
    shelf = [box("one_way", 300, 800, 1700, 10), GOAL]
    level = room(*shelf, spawn=[500, 800])
    assert leads(level) == "left"
    assert leads(level, drop_through=True) == "right"
    assert leads(room(*shelf, box("ladder", 900, 800, 40, 200), spawn=[500, 800])) == "right"
    tunings = [PLAIN, PLAIN | {"drop_through": True}]
    envs = gym.make_vec("PlatformEnv-v1", 2, level=level, tuning=tunings)
    assert envs.reset(options={"tuning": tunings})[1]["progress"] == approx([0, 0], abs=0.02)
    assert np.sign(envs.step([RIGHT, RIGHT])[1]).tolist() == [-1, 1]


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize("height", [37, 200, 400])
def test_every_step_up_a_slope_is_paid(kind, height):
    top = FLOOR - height
    hill = [box(kind, 603, top, 200, height, slope="up"), box("solid", 803, top, 1197, height)]
    rewards = paid(batch_of(room(*hill, box("goal", 1500, top - 40, 40, 40))), [RIGHT] * 197)
    assert (rewards > 0).all()
    # The body's centre starts 20 px up the way, and is 25 px from its end on touching the goal.
    assert rewards.sum() == approx(11 - 10 * 45 / (1010 + height), abs=0.05)


def test_the_way_does_not_lead_down_through_a_one_way_slope():
    roof = [box("one_way", 400, 500, 1600, 300, slope="up"), GOAL]
    assert leads(room(*roof, spawn=[600, 740]), gravity=5) == "left"


def test_checkpoints_keys_and_springs_are_no_obstacles():
    across = [box(kind, x, 0, 40, FLOOR) for kind, x in [("checkpoint", 700), ("key", 800)]]
    across += [box("spring", 900, 0, 40, FLOOR, launch=[300, 0]), box("ladder", 990, 0, 40, FLOOR)]
    pen = [box("solid", 560, 900, 20, 100), box("solid", 400, 900, 160, 20)]
    assert leads(room(GOAL, *across, *pen, ceiling=True)) == "left"


@pytest.mark.parametrize("floor", [80_000, 80_040, 80_080, 159_960])
def test_a_level_of_4000_by_4000_tiles_pays_for_progress(floor):
    boxes = [box("solid", 0, floor, 160_000, 40), box("goal", 2500, floor - 80, 40, 80)]
    batch = batch_of({"size": [160_000, 160_000], "spawn": [500, floor], "boxes": boxes})
    rewards = paid(batch, [RIGHT] * 397)
    assert (rewards[:370] > 0).all()
    assert rewards.sum() == approx(11, abs=0.5)


def test_a_body_smaller_than_a_cell_is_paid_on_a_floor_that_lies_off_the_grid():
    level = room(GOAL, box("solid", 0, 999, 2000, 1), spawn=[500, 999])
    assert leads(level, width=6, height=6) == "right"


MANY_DOORS = [part(600 + 80 * n, str(n)) for n in range(9) for part in (key, door)]


@pytest.mark.parametrize(
    ("level", "note"),
    [
        (room(), "no goal, so the shaped reward is always 0"),
        (room(GOAL, size=[160_000, 160_000]), "cells of 2.8 tiles"),
        (room(GOAL, *MANY_DOORS), "has 9 keys that open doors, and the shaped reward leads by the"),
        (room(GOAL, *MANY_DOORS[:-2]), None),
    ],
)
def test_an_environment_says_where_its_shaped_reward_falls_short(level, note, caplog):
    gym.make("PlatformEnv-v1", level=level, reward="sparse")
    assert not caplog.text.count("shaped")
    gym.make("PlatformEnv-v1", level=level)
    assert caplog.text.count(note or "shaped") == bool(note)
