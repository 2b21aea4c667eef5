"""`drop_through`. The player starts on a floor at y = 800."""

import pytest
from support.playing import DOWN, FLOOR, NOTHING, box, feet, game_v1, room


def upstairs(*boxes, kind="one_way", **more):
    return room(box(kind, 400, 800, 200, 20, **more), *boxes, spawn=[500, 800])


@pytest.mark.parametrize(
    ("kind", "drops", "heights"),
    [
        ("one_way", True, [800.5, 801.5, 803]),
        ("one_way", False, [800] * 3),
        ("solid", True, [800] * 3),
    ],
)
def test_one_frame_of_down_starts_a_fall_through_a_one_way_floor(kind, drops, heights):
    env = game_v1(upstairs(kind=kind), drop_through=drops)
    assert feet(env, [DOWN, NOTHING, NOTHING]) == heights


@pytest.mark.parametrize(("frames", "rest"), [(5, 810), (6, FLOOR)])
def test_the_next_floor_holds_unless_down_is_held_as_the_feet_pass_it(frames, rest):
    env = game_v1(upstairs(box("one_way", 400, 810, 200, 20)), drop_through=True)
    assert feet(env, [DOWN] * frames + [NOTHING] * 40)[-1] == rest  # the 6th frame passes 810


@pytest.mark.parametrize(("left", "rest"), [(519.99, 800), (520, FLOOR)])
def test_a_solid_under_any_of_the_feet_holds_the_player(left, rest):
    env = game_v1(upstairs(box("solid", left, 800, 40, 20)), drop_through=True)
    assert feet(env, [DOWN] * 40)[-1] == rest


@pytest.mark.parametrize(
    "more",
    [
        {"slope": "up"},
        {"path": [[90, 0]], "speed": 60},
        {"path": [[0, -90]], "speed": 60},
        {"path": [[0, 190]], "speed": 75},
        {"path": [[0, 190]], "speed": 600},
    ],
    ids=str,
)
def test_slopes_and_moving_platforms_let_the_player_through(more):
    env = game_v1(upstairs(**more), drop_through=True)
    assert feet(env, [NOTHING] * 9 + [DOWN] + [NOTHING] * 40)[-1] == FLOOR


@pytest.mark.parametrize("gravity", [0.1, 0.5, 0.9])
def test_one_frame_is_enough_with_whole_pixels(gravity):
    env = game_v1(upstairs(), drop_through=True, whole_pixels=True, gravity=gravity)
    assert feet(env, [DOWN] + [NOTHING] * 99)[-1] == FLOOR
