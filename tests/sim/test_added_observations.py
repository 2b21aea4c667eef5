"""What version 1 adds to each observation, and how version 0 shows the same things."""

import gymnasium as gym
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from support.playing import FLOOR, JUMP, LEFT, NOTHING, PLAIN, RIGHT, box, room
from support.randomness import random_level

from platform_env import Tuning, load_level
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import MIRRORED
from platform_env.sim.batch import Batch

PX, SPEED, FRAME, FAR = 1 / 160, 60 / 400, 1 / 12, 2  # as in test_observations.py
UP, DOWN, DASH = 6, 12, 18
# The body spans x 480 to 520 and y 940 to 1000, so its centre is at (500, 970).


def make(level, version=1, tuning=None, **arguments):
    tuning = PLAIN | (tuning or {})
    name = f"PlatformEnv-v{version}"
    env = gym.make(name, level=level, tuning=tuning, frame_skip=1, **arguments).unwrapped
    env.reset(seed=0)
    return env


def seen(env, actions=()):
    """The observation after these actions; a vector as a dict by name."""
    for action in actions:
        env.step(action)
    observation = env.observe()
    return dict(zip(env.observation_names, observation, strict=False)) or observation


def values(observation, prefix):
    return [value for name, value in observation.items() if name.startswith(prefix)]


def profile(observation, name):
    """In pixels, by column, where it shows something."""
    row = {column: observation[f"{name}_{column:+}"] for column in range(-10, 11)}
    return {column: round(value / PX, 2) for column, value in row.items() if value != FAR}


def walker(kind, x, **more):
    return box(kind, x, 960, 40, 40, path=[[0, -1]], speed=0.01, **more)


def playground(rng):
    """Some of everything, scattered over a floor."""
    boxes = [box("goal", 1900, 0, 40, 40)]
    details = [("spring", {"launch": [x, -700]}) for x in (0, 300)]
    details += [(kind, {"slope": way}) for kind in ("solid", "one_way") for way in ("up", "down")]
    details += [(kind, {"name": name}) for kind in ("key", "door") for name in "ab"]
    details += [(kind, {}) for kind in ("ladder", "ladder", "checkpoint", "enemy", "one_way")]
    details += [("enemy", {"path": [[90, 0]], "speed": 47})] * 2
    for kind, detail in details:
        width, height = rng.uniform(20, 130, 2).tolist()
        x = rng.choice([rng.uniform(0, 220), rng.uniform(560, 900)])
        boxes.append(
            box(kind, x, FLOOR - height - rng.choice([0, 0, 71.3]), width, height, **detail)
        )
    return room(*boxes, lives=50)


EVERY_MOVE = PLAIN | {"stomp_speed": 8, "dash_speed": 11, "drop_through": True}


def held_buttons(rng, steps, players):
    return rng.integers(36, size=(steps // 6, players)).repeat(6, axis=0)


@pytest.mark.parametrize(
    ("observation", "with_tuning", "sizes"),
    [
        ("state", False, (41, 96)),
        ("state", True, (74, 136)),
        ("sensors", False, (141, 261)),
        ("sensors", True, (174, 301)),
    ],
)
def test_version_1_starts_with_version_0s_values_and_keeps_its_bounds(
    observation, with_tuning, sizes
):
    rng = np.random.default_rng(sum(sizes))
    level, tuning = load_level(playground(rng)), Tuning(EVERY_MOVE)
    arguments = {"observation": observation, "observe_tuning": with_tuning}
    arguments |= {"level": level, "tuning": tuning, "reward": "sparse"}
    old, new = (EnvConfig.parse(arguments | {"version": n}).make_batch(64) for n in (0, 1))
    for batch in (old, new):
        batch.action_count = len(MIRRORED)
        batch.start(batch.everyone)
    assert (len(set(old.observer.names)), len(set(new.observer.names))) == sizes
    assert_array_equal(new.observer.bounds[: sizes[0]], old.observer.bounds)
    assert new.observer.names[: sizes[0]] == old.observer.names
    of_tuning = [n for n, name in enumerate(new.observer.names) if name.startswith("tuning_")]
    assert new.observer.tuning_slots.tolist() == of_tuning
    low, high = new.observer.bounds.T
    for actions in held_buttons(rng, 120, 64):
        shown = new.step(actions)[0]
        assert_array_equal(shown[:, : sizes[0]], old.step(actions)[0])
        assert_array_equal(shown, new.observe())
        assert ((low <= shown) & (shown <= high)).all()


def test_a_mirrored_game_gives_the_mirrored_observation():
    def flipped(each):
        x, y, width, height = each["rect"]
        each = each | {"rect": [2000 - x - width, y, width, height]}
        if "slope" in each:
            each["slope"] = {"up": "down", "down": "up"}[each["slope"]]
        if "launch" in each:
            each["launch"] = [-each["launch"][0], each["launch"][1]]
        return each | ({"path": [[-90, 0]]} if "path" in each else {})

    rng = np.random.default_rng(1)
    level = playground(rng) | {"lives": 1, "spawn": [500.37, FLOOR]}
    image = level | {"spawn": [1499.63, FLOOR], "boxes": list(map(flipped, level["boxes"]))}
    arguments = {"observation": "sensors", "observe_tuning": True}
    # Ties aren't symmetric: a column on a box's left edge sees it, and one on its right doesn't.
    # With round numbers, a body that has stopped at a wall would go on to meet them.
    tuning = Tuning(EVERY_MOVE | {"width": 37.3, "run_speed": 4.93})
    ours, theirs = (Batch.of(load_level(each), tuning, 64, **arguments) for each in (level, image))
    mirror, agreed = ours.observer.mirror(), []
    for actions in [np.full(64, RIGHT), *held_buttons(rng, 60, 64)]:  # both start facing right
        expected = ours.step(actions)[0][:, np.abs(mirror).astype(int) - 1] * np.sign(mirror)
        expected[:, 0] -= 37.3 / 1000  # x is the body's left edge
        agreed.append(np.isclose(theirs.step(MIRRORED[actions])[0], expected, atol=1e-4))
    assert np.all(agreed), [ours.observer.names[n] for n in np.flatnonzero(~np.all(agreed, (0, 1)))]


def test_state_shows_the_dash_and_the_new_buttons():
    env = make(room(), tuning={"dash_speed": 10, "dash_frames": 6, "dashes": 2})
    names = ["facing", "dash_left", "dashes_left", "dash_down", "dash_sent", "dash_sent_age"]
    assert [seen(env)[name] for name in names] == [1, 0, 2, 0, 0, 2]
    state = seen(env, [JUMP, JUMP, LEFT + DASH + 3, LEFT + DASH + 3 + UP])
    assert [state[name] for name in names] == approx([-1, 5 * FRAME, 1, 1, 1, 2 * FRAME])
    assert values(state, "vertical") == approx([-1, -1, FRAME])
    assert seen(make(room()), [JUMP])["can_cut"] == 1
    assert seen(make(room()), [JUMP, NOTHING])["can_cut"] == 0


def test_state_shows_the_new_buttons_sent_before_they_land():
    state = seen(make(room(), tuning={"dash_speed": 10}, timing_error_ms=300), [DOWN + DASH])
    assert (values(state, "vertical")[:2], state["dash_down"], state["dash_sent"]) == ([0, 1], 0, 1)


def test_state_shows_the_nearest_key_left_however_far_and_the_keys_held():
    keys = [box("key", 1900, 100, 20, 20, name="far"), box("key", 560, 900, 20, 80, name="near")]
    doors = [
        box("door", 700, 900, 40, 100, name="near"),
        box("door", 160, 900, 40, 100, name="far"),
    ]
    env = make(room(*keys, *doors))
    assert values(seen(env), "key_") + values(seen(env), "door_") == approx(
        [1, 60 * PX, 0, 1, 200 * PX, 0]
    )
    assert not any(values(seen(env), "holds_key"))
    state = seen(env, [RIGHT] * 10)
    assert values(state, "holds_key") == [0, 1] + [0] * 14
    assert values(state, "key_") + values(state, "door_") == approx([1, 2.5, -2.5, 1, -350 * PX, 0])


def test_state_shows_the_nearest_ladder_and_climbing():
    env = make(room(box("ladder", 510, 700, 40, 300), box("ladder", 100, 700, 40, 300)))
    assert values(seen(env), "ladder_") == approx([1, 10 * PX, 0, -300 * PX, 0])
    state = seen(env, [UP] * 4)
    assert [state["climbing"], *values(state, "ladder_")[3:]] == approx([1, -280 * PX, 20 * PX])


def test_state_shows_the_nearest_spring_in_sight_with_its_launch_and_speed():
    def spring(x, **motion):
        return box("spring", x, 980, 40, 20, launch=[-200, -800], **motion)

    state = seen(make(room(spring(850), spring(700, path=[[99, 0]], speed=40))))
    assert values(state, "spring_") == approx([1, 200 * PX, 10 * PX, -0.5, -2, 0.1, 0])
    assert not any(values(state, "thing_"))
    assert seen(make(room(spring(900))))["spring_seen"] == 1
    assert not any(values(seen(make(room(spring(901)))), "spring_"))


def test_state_shows_the_next_checkpoint():
    env = make(room(box("checkpoint", 540, 900, 20, 100), box("checkpoint", 800, 900, 20, 100)))
    for actions, expected in [([], [0, 1, 40 * PX, 0]), ([RIGHT] * 10, [1, 1, 250 * PX, 0])]:
        state = seen(env, actions)
        assert [state["has_checkpoint"], *values(state, "checkpoint_")] == approx(expected)


@pytest.mark.parametrize("others", [0, 30], ids=["few things", "many things"])
def test_state_tells_the_things_that_can_be_stomped(others):
    things = [walker("enemy", 800), walker("hazard", 700), walker("enemy", 600)]
    level = room(*things, walker("enemy", 850), *[walker("hazard", 1800)] * others)
    stomping, other = seen(make(level, tuning={"stomp_speed": 8})), seen(make(level))
    for state, flags in [(stomping, [1, 0, 1]), (other, [0, 0, 0])]:
        assert [state[f"thing_{n}_stompable"] for n in range(3)] == flags
        assert [state[f"thing_{n}_kind"] for n in range(3)] == [-1, -1, -1]
        assert [state[f"thing_{n}_dx"] / PX for n in range(3)] == approx([120, 220, 320])
    assert values(stomping, "enemy_") == approx([1, 100 * PX, 0])
    assert not any(values(other, "enemy_"))


def test_far_moving_things_change_nothing_about_the_near_ones_even_in_a_tie():
    near = [walker("hazard", 600), walker("solid", 360), walker("one_way", 600)] * 2
    far = [walker("hazard", 1800)] * 30
    assert seen(make(room(*near))) == seen(make(room(*far, *near, *far)))


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
@pytest.mark.parametrize("enemy", [walker("enemy", 480), box("enemy", 480, 960, 40, 40)])
def test_a_stomped_enemy_is_gone(observation, enemy):
    env = make(room(enemy, spawn=[500, 950]), tuning={"stomp_speed": 3}, observation=observation)
    before, after = seen(env), seen(env, [NOTHING] * 60)
    empty = seen(make(room(), observation=observation), [NOTHING] * 60)
    assert env.player.stomped
    assert_array_equal(after, empty)
    if observation == "sensors":
        assert profile(before, "enemy") == {0: 10}


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
def test_version_0_shows_new_things_as_the_old_ones_that_they_act_like(observation):
    def shown(*boxes):
        env = make(room(*boxes), 0, observation=observation, tuning={"stomp_speed": 8})
        return seen(env, [NOTHING])

    unseen = [box("spring", 560, 980, 40, 20, launch=[0, -900]), box("checkpoint", 400, 900, 9, 99)]
    keys = [box("key", 340, 900, 20, 20, name="shut"), box("key", 490, 950, 9, 9, name="open")]
    doors = [box("door", x, 880, 40, 120, name=name) for x, name in [(700, "shut"), (640, "open")]]
    new = [box("ladder", 260, 800, 40, 200), box("enemy", 200, 960, 40, 40), walker("enemy", 760)]
    old = [box("one_way", 260, 800, 40, 10), box("hazard", 200, 960, 40, 40), walker("hazard", 760)]
    assert_array_equal(
        shown(*unseen, *keys, *doors, *new), shown(box("solid", 700, 880, 40, 120), *old)
    )


def test_sensors_follow_a_slope_and_the_ground_beyond_it():
    hill = [box("solid", 560, 920, 160, 80, slope="up"), box("solid", 720, 920, 60, 80)]
    env = make(room(*hill, floor=560), observation="sensors")
    sensors = seen(env)
    floor = profile(sensors, "floor")
    assert [floor.get(column) for column in range(9)] == [0, 0, -10, -30, -50, -70, -80, None, None]
    assert [sensors["ledge_right"], sensors["wall_right"]] == approx([300 * PX, 200 * PX])
    assert sensors["slope"] == 0
    sensors = seen(env, [RIGHT] * 20)
    assert [sensors["slope"], sensors["ledge_left"], sensors["ledge_right"]] == approx(
        [0.5, FAR, 200 * PX]
    )
    back = seen(make(room(box("solid", 560, 920, 160, 80, slope="down")), observation="sensors"))
    assert back["wall_right"] == approx(40 * PX)


def test_sensors_show_springs_ladders_and_one_way_floors():
    boxes = [box("spring", x, 980, 40, 20, launch=[0, -900]) for x in (360, 680)]
    boxes += [box("ladder", 560, 800, 40, 200), box("ladder", 240, 0, 40, 1000)]
    sensors = seen(make(room(*boxes), observation="sensors"))
    assert profile(sensors, "spring") == {-3: -20, 5: -20}
    assert profile(sensors, "ladder") == {-6: -320, 2: -200}
    assert sensors["one_way_below"] == 0
    for solid_too, expected in [(False, 1), (True, 0)]:
        shelf = [box("one_way", 400, 900, 100, 9), *[box("solid", 500, 900, 99, 9)] * solid_too]
        for each in (shelf, shelf[::-1]):
            env = make(room(*each, spawn=[500, 900]), observation="sensors")
            assert seen(env)["one_way_below"] == expected


def test_observe_tuning_shows_the_new_keys():
    keys = {"climb_speed": 3, "drop_through": True, "stomp_speed": 8, "dash_speed": 10}
    keys |= {"dash_frames": 6, "dashes": 2, "dash_directions": 8}
    expected = [3 * SPEED, 1, 8 * SPEED, 10 * SPEED, 6 * FRAME, 2, 1]
    assert make(room(), tuning=keys, observe_tuning=True).observe()[-7:] == approx(expected)
    assert make(room(), observe_tuning=True).observe()[-7:] == approx([5 * SPEED] + [0] * 6)


def test_pixels_give_each_new_thing_its_colour_and_show_what_the_player_has():
    # A pixel is a tile. The body's centre is at (520, 960), so the view starts at (200, 640).
    def tile(kind, column, row, **more):
        return box(kind, 200 + 40 * column, 640 + 40 * row, 40, 40, **more)

    boxes = [tile("key", 1, 2, name="a"), tile("door", 2, 2, name="a"), tile("key", 7, 7, name="b")]
    boxes += [tile("door", 3, 2, name="b"), tile("spring", 4, 2, launch=[0, -900])]
    boxes += [tile("ladder", 5, 2), tile("enemy", 6, 2), tile("checkpoint", 7, 2)]
    boxes += [box("checkpoint", 440, 920, 80, 40)]
    tuning = {"width": 80, "height": 80, "stomp_speed": 8, "dash_speed": 9, "dashes": 2}
    level = room(*boxes, spawn=[520, FLOOR])
    env = make(level, tuning=tuning, observation="pixels", picture_size=16)
    assert seen(env)[2, 3].tolist() == [130, 96, 200]
    expected = np.zeros((16, 16, 3), np.uint8)
    expected[9], expected[7:9, 7:9], expected[7, 6] = 140, 255, (0, 190, 130)
    expected[2, 1:4] = (255, 0, 255), (130, 0, 200), (0, 0, 0)
    expected[2, 4:8] = (255, 255, 0), (130, 80, 20), (255, 140, 0), (0, 110, 110)
    expected[0, 1], expected[15, :2] = (255, 96, 255), (0, 255, 255)
    assert_array_equal(seen(env, [NOTHING]), expected)
    assert seen(env, [DASH])[8, 8].tolist() == [0, 255, 255]
    ladder = make(room(box("ladder", 480, 0, 40, FLOOR)), observation="pixels")
    assert seen(ladder, [UP])[32, 32].tolist() == [255, 220, 170]


@pytest.mark.parametrize("version", [0, 1])
def test_pixels_draw_a_slope_as_a_triangle(version):
    level = room(box("solid", 580, 650, 160, 160, slope="up"))
    grey = seen(make(level, version, observation="pixels"))[:30, :, 0] == 140
    assert_allclose(grey.sum(axis=0), [0] * 40 + [n + 0.5 for n in range(16)] + [0] * 8, atol=0.5)
    assert grey[15, 41:56].all()


def test_pixels_of_a_level_with_nothing_new_are_the_same_in_both_versions():
    level = random_level(np.random.default_rng(0), moving=True)
    old, new = (make(level, version, observation="pixels") for version in (0, 1))
    assert_array_equal(seen(old, [RIGHT] * 9), seen(new, [RIGHT] * 9))
