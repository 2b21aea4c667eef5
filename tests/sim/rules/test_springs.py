"""Springs. PLAIN has gravity 0.5 and runs 5 px a frame, so 900 px a second is 15 a frame."""

import pytest
from pytest import approx
from support.playing import (
    DASH,
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    START_X,
    box,
    ending,
    feet,
    game,
    game_v1,
    play,
    room,
    speeds,
    started,
)


def spring(*rect, launch=(0, -900), **motion):
    return box("spring", *rect, launch=list(launch), **motion)


UNDERFOOT = room(spring(480, 980, 40, 20))
BELOW = room(spring(400, 900, 200, 20), spawn=[500, 890])  # the 6th frame falls to 900.5


@pytest.mark.parametrize("make", [game, game_v1])
def test_a_launch_rises_as_a_jump_of_that_speed_would(make):
    heights = [FLOOR - y for y in feet(make(UNDERFOOT), [NOTHING] * 40)]
    assert heights == [15 * n - 0.25 * n * (n + 1) for n in range(40)]
    assert max(heights) == 217.5


@pytest.mark.parametrize(("left", "launched"), [(525, False), (524.99, True)])
def test_the_body_must_overlap_it(left, launched):
    (player,) = play(game_v1(room(spring(left, 980, 40, 20))), [RIGHT])
    assert (player.vy, player.grounded) == ((-15, False) if launched else (0, True))


def test_a_fall_turns_round_on_its_top():
    assert feet(game_v1(BELOW), [NOTHING] * 7)[4:] == [897.5, 900, 885.5]


@pytest.mark.parametrize("gravity", [0.5, 7.3, 50])
def test_every_bounce_is_as_high_whatever_the_fall(gravity):
    level = room(spring(400, 900, 200, 1, launch=(0, -3600)), spawn=[500, 100])
    heights = feet(game_v1(level, gravity=gravity), [NOTHING] * 200)
    rise = sum(max(60 - gravity * n, 0) for n in range(1, 121))
    after = heights[heights.index(900) :]
    assert (max(after), min(after)) == (900, approx(900 - rise))


def test_a_fall_onto_it_stops_short_of_the_spikes_beneath():
    boxes = spring(400, 900, 200, 1), box("hazard", 400, 901, 200, 20)
    assert ending(game_v1(room(*boxes, spawn=[500, 100]), gravity=9), [NOTHING] * 60) is None


@pytest.mark.parametrize("keys", [{"jump_cut": 0}, {"jump_hold_frames": 9}, {"coyote_frames": 9}])
def test_the_jump_button_neither_cuts_holds_nor_replaces_a_launch(keys):
    actions = [NOTHING, JUMP, NOTHING, JUMP, NOTHING]
    assert speeds(game_v1(UNDERFOOT, **keys), actions) == [-15, -14.5, -14, -13.5, -13]


def test_a_launch_is_not_cut_though_a_jump_led_to_it():
    env = game_v1(room(spring(480, 900, 40, 30)), jump_cut=0)
    assert speeds(env, [JUMP, NOTHING, NOTHING]) == [-15, -14.5, -14]


def test_a_zero_keeps_the_players_own_speed():
    (upward,) = play(game_v1(UNDERFOOT), [RIGHT])
    assert (upward.vx, upward.vy) == (5, -15)
    (sideways,) = play(game_v1(room(spring(480, 900, 40, 100, launch=(600, 0)))), [JUMP])
    assert (sideways.vx, sideways.vy) == (10, -11.5)


def test_a_sideways_launch_cannot_be_steered_for_nine_frames():
    env = game_v1(room(spring(480, 980, 5, 20, launch=(600, 0))))
    assert speeds(env, [LEFT] * 11, "vx") == [10] * 10 + [-5]
    assert env.player.x == START_X - 5 + 9 * 10 - 5


def test_a_downward_launch_is_capped_as_a_fall_is():
    level = room(spring(480, 400, 40, 20, launch=(0, 1200)), spawn=[500, 400])
    assert speeds(game_v1(level), [NOTHING] * 2) == [20, 20.5]
    assert speeds(game_v1(level, max_fall_speed=8), [NOTHING] * 2) == [20, 8]


def test_it_restores_air_jumps_and_dashes_and_ends_a_dash():
    level = room(spring(540, 400, 40, 200), spawn=[500, 500])
    env = game_v1(level, air_jumps=1, dash_speed=15)
    _, before, touching, after = play(env, [JUMP, DASH, NOTHING, RIGHT])
    assert (before.air_jumps_left, before.dashes_left) == (0, 0)
    assert (touching.air_jumps_left, touching.dashes_left) == (1, 1)
    assert (after.vx, after.vy) == (5, -14.5)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_launch_is_per_second_and_is_not_scaled_with_the_tuning(fps):
    env = started(level=UNDERFOOT, tuning={"base": "celeste", "fps": fps}, frame_skip=1)
    assert speeds(env, [NOTHING]) == [approx(-900 / fps)]


def test_a_moving_spring_launches_when_it_arrives():
    level = room(spring(530, 980, 40, 20, path=[[-100, 0]], speed=120))
    assert speeds(game_v1(level), [NOTHING] * 6) == [0] * 5 + [-15]
