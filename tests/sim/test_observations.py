"""Every slot against a hand-made level. Slots are numbered as in docs/observations.md."""

import numpy as np
import pytest
from pytest import approx
from support.playing import (
    FLOOR,
    JUMP,
    LEFT,
    LEFT_JUMP,
    NOTHING,
    RIGHT,
    RIGHT_JUMP,
    box,
    game,
    room,
    started,
)

PX = 1 / 160  # one pixel as a distance: the unit is 4 tiles
SPEED = 60 / 400  # one pixel a frame: the unit is 10 tiles a second
FRAME = 1 / 12  # the unit of timers is 0.2 s
FAR = 2

# The body is one tile, on column 4. The floor is the only thing below the feet.
TERRAIN = """
..............
...###........
.........==...
..............
#...S..^.....G
########..####
"""


def last(env, actions):
    return [env.step(action)[0] for action in actions][-1]


def first(**arguments):
    return started(**arguments).reset(seed=0)[0]


def test_state_at_rest():
    state = first(level=room(box("goal", 1500, 800, 40, 40)))
    place, goal = [480 / 1000 - 1, 940 / 600 - 1], [1000 / 1000, -130 / 600]
    assert state == approx([*place, 0, 0, 1, *goal, *[0] * 6, 1, 0, 0, 0, 0, 2, 2, *[0] * 21])


def test_state_points_to_the_nearest_goal_or_to_none():
    level = room(box("goal", 1500, 800, 40, 40), box("goal", 200, 0, 100, 1000))
    assert first(level=level)[5:7] == approx([-0.2, 0])
    assert not first(level=room())[5:7].any()


def test_state_in_a_jump():
    env = game(jump_hold_frames=5, jump_buffer_frames=4, air_jumps=2)
    state = last(env, [LEFT, LEFT, LEFT_JUMP, LEFT_JUMP])
    assert state[2:5] == approx([-5 * SPEED, -12 * SPEED, 0])
    assert state[7:20] == approx([0, 0, 4 * FRAME, 0, 2, 0, 1, -1, 1, -1, 1, 4 * FRAME, 2 * FRAME])


def test_state_shows_the_timers_and_the_wall():
    assert last(game(room(floor=500), coyote_frames=6), [RIGHT] * 6)[7] == approx(4 * FRAME)
    assert last(game(jump_buffer_frames=6), [JUMP, NOTHING, JUMP, JUMP])[8] == approx(5 * FRAME)
    wall = room(box("solid", 520, 0, 40, 1000), spawn=[500, 500])
    env = game(wall, wall_jump_speed=9, wall_jump_push=6, wall_jump_lock_frames=4)
    assert last(env, [RIGHT])[12] == 1
    assert last(env, [RIGHT_JUMP])[[10, 12]] == approx([4 * FRAME, 0])


def test_state_shows_the_action_sent_before_it_lands():
    env = started(level=room(), timing_error_ms=300, frame_skip=1)
    assert last(env, [RIGHT_JUMP])[14:18].tolist() == [0, 0, 1, 1]


def test_state_shows_the_three_nearest_moving_things_nearest_first():
    def thing(kind, dx):
        return box(kind, 485 + dx, 860, 30, 20, path=[[0, -99]], speed=80)

    def slots(kind, dx):
        return [kind, dx * PX, -100 * PX, 0, -0.2, 30 * PX, 20 * PX]

    things = [thing("hazard", 300), thing("solid", -200), thing("hazard", 390)]
    level = room(*things, thing("one_way", 50), thing("goal", 0))
    assert first(level=level)[20:] == approx([*slots(1, 50), *slots(1, -200), *slots(-1, 300)])
    assert first(level=room(thing("hazard", 400)))[20] == -1
    assert not first(level=room(thing("hazard", 401)))[20:].any()


def test_sensors_on_a_hand_made_map():
    sensors = first(level={"map": TERRAIN}, tuning="ball", observation="sensors")
    floor, overhead, ceiling, danger = sensors[41:125].reshape(4, 21)[:, 6:20] * 4  # in tiles
    far = 4 * FAR
    assert sensors[:41] == approx(first(level={"map": TERRAIN}, tuning="ball"))
    assert floor == approx([-1, 0, 0, 0, 0, 0, 0, 0, far, far, 0, 0, 0, 0])
    assert overhead == approx([far] * 3 + [4] * 3 + [far] * 3 + [3] * 2 + [far] * 3)
    assert ceiling == approx([far] * 3 + [3] * 3 + [far] * 8)
    assert (danger < 0).nonzero()[0].tolist() == [7]
    assert sensors[41:47].tolist() + sensors[61:62].tolist() == [-FAR] * 7  # beyond the edges


def test_sensors_to_each_side():
    boxes = [box("solid", 300, 900, 60, 100), box("hazard", 600, 980, 20, 20)]
    boxes += [box("solid", 700, FLOOR, 50, 9), box("one_way", 640, 960, 80, 9)]
    sensors = first(
        level=room(*boxes, box("goal", 340, 800, 40, 40), floor=700), observation="sensors"
    )
    ledge, wall, spike, gap, drop, width, goal, body = sensors[125:].reshape(8, 2) / PX
    far = FAR / PX
    assert [*ledge, *wall, *spike] == approx([far, 750 - 480, 120, far, far, 80])
    assert [*gap, *drop, *width] == approx([120, 120, -100, -40, 60, 80])
    assert [*goal, *body] == approx([-120, -130, 40, 60])
    assert sensors[104 + 13] == approx(-20 * PX)


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
@pytest.mark.parametrize("tile_size", [8, 64])
def test_observations_carry_over_between_tile_sizes(observation, tile_size):
    def seen(size):
        arguments = {"observation": observation, "observe_tuning": observation == "sensors"}
        level = {"map": TERRAIN, "tile_size": size}
        env = started(level=level, tuning={"base": "ball", "tile_size": 32}, **arguments)
        return np.array([env.step(action)[0] for action in [LEFT] * 3 + [RIGHT_JUMP] * 12], float)

    np.testing.assert_allclose(seen(tile_size), seen(32), atol=1e-5)


def test_sensors_do_not_depend_on_where_in_a_level_the_terrain_is():
    def seen(padding):
        rows = [("#" * 11 + row).rjust(padding + 25, "#") for row in TERRAIN.split()]
        return first(level={"map": "\n".join(rows)}, tuning="ball", observation="sensors")[41:]

    assert seen(0) == approx(seen(37))


def test_observe_tuning_appends_the_tuning():
    tuning = {
        "acceleration": 1, "deceleration_share": 0.25, "air_speed": 4, "air_acceleration": 0.5,
        "max_fall_speed": 20, "fall_gravity_scale": 2, "release_gravity_scale": 3, "jump_cut": 0.5,
        "jump_hold_frames": 2, "apex_speed": 0.1, "apex_gravity_scale": 0.7, "run_jump_bonus": 1,
        "coyote_frames": 6, "jump_buffer_frames": 3, "corner_correction": 4, "jump_repeats": True,
        "air_jumps": 2, "air_jump_speed": 9, "wall_jump_speed": 8, "wall_jump_push": 7,
        "wall_jump_lock_frames": 5, "wall_slide_speed": 2, "ceiling_bounce": 3,
    }  # fmt: skip
    seen = first(level=room(), tuning=tuning, observe_tuning=True, timing_error_ms=25)
    assert seen[41:] == approx(
        [0.5, 1, 1, 1.5, 0.5 * 3600 / 40 / 50, 12 * SPEED, (138 + 36) * PX, 26 * FRAME, 5 * SPEED,
         4 * FRAME, 3 * FRAME, 4 * SPEED, 7 * FRAME, 1 / (20 * SPEED), 2, 3, 0.5, 2 * FRAME,
         0.1 * SPEED, 0.7, SPEED, 6 * FRAME, 3 * FRAME, 0.1, 1, 2, 9 * SPEED, 8 * SPEED, 7 * SPEED,
         5 * FRAME, 1 / (1 + 2 * SPEED), 3 * SPEED, 0]
    )  # fmt: skip
    sensors = first(level=room(), tuning=tuning, observe_tuning=True, observation="sensors")
    assert sensors[142:] == approx(seen[42:])


@pytest.mark.parametrize("size", [16, 64, 96])
def test_pixels_show_sixteen_tiles_around_the_player(size):
    # The body's centre is at (300, 980), so the view starts at (-20, 660).
    level = room(spawn=[300, FLOOR], floor=0)
    level["boxes"] = [
        box("solid", 100, 1020, 200, 40),
        box("one_way", 380, 820, 80, 40),
        box("hazard", 420, 940, 40, 40, path=[[99, 0]]),
        box("goal", 580, 660, 400, 80),
    ]
    tiles = np.zeros((16, 16, 3), np.uint8)
    tiles[9, 3:8], tiles[4, 10:12] = (140, 140, 140), (60, 110, 255)
    tiles[7, 11], tiles[:2, 15] = (255, 40, 40), (40, 255, 40)
    tiles[7:9, 7:9] = 255
    tuning, level["spawn"] = {"width": 80, "height": 80}, [300, 1020]
    picture = first(level=level, tuning=tuning, observation="pixels", picture_size=size)
    expected = tiles.repeat(size // 16, 0).repeat(size // 16, 1)
    expected[:, : max(size // 32, 1)] = 140  # the level's left edge
    np.testing.assert_array_equal(picture, expected)


def test_pixels_show_a_one_pixel_box():
    picture = first(level=room(box("hazard", 603, 903, 1, 1)), observation="pixels")
    assert picture.shape == (64, 64, 3)
    assert (picture == (255, 40, 40)).all(axis=2).sum() == 1
