"""The dash. PLAIN has gravity 0.5 and runs 5 px a frame."""

import math

import pytest
from pytest import approx
from support.playing import (
    DASH,
    DOWN,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    START_X,
    UP,
    box,
    ending,
    game_v1,
    play,
    room,
    speeds,
)

AIR = room(spawn=[500, 500])


def dasher(level=AIR, **keys):
    return game_v1(level, **{"dash_speed": 20, "dash_frames": 4} | keys)


@pytest.mark.parametrize("frames", [1, 4, 30])
def test_it_holds_its_speed_without_gravity_or_steering_for_dash_frames(frames):
    *dashing, after = play(dasher(dash_frames=frames), [DASH] + [LEFT] * frames)
    assert [(p.x, p.y) for p in dashing] == [(START_X + 20 * (n + 1), 440) for n in range(frames)]
    assert (after.vx, after.vy) == (-5, 0.5)


@pytest.mark.parametrize(("fps", "frames"), [(20, 3), (60, 9), (240, 36)])
def test_it_lasts_for_0_15_seconds_unless_given(fps, frames):
    falls = speeds(game_v1(AIR, dash_speed=2, fps=fps), [DASH] * (frames + 1))
    assert [speed > 0 for speed in falls] == [False] * frames + [True]


@pytest.mark.parametrize(("slowing", "expected"), [(2, [20, 18, 16, 14]), (8, [20, 12, 4, 0])])
def test_it_slows_from_its_second_frame_and_never_turns_back(slowing, expected):
    assert speeds(dasher(dash_deceleration=slowing), [DASH] * 4, "vx") == approx(expected)


def test_without_a_direction_it_goes_the_way_that_the_player_faces():
    assert speeds(dasher(), [LEFT, NOTHING, DASH], "vx") == [-5, 0, -20]


@pytest.mark.parametrize(("sideways", "across"), [(NOTHING, 0), (LEFT, -1), (RIGHT, 1)])
@pytest.mark.parametrize(("vertical", "down"), [(UP, -1), (DOWN, 1)])
def test_up_and_down_aim_it_only_with_eight_directions(sideways, across, vertical, down):
    action, length = DASH + sideways + vertical, math.hypot(across, down)
    (aimed,) = play(dasher(dash_directions=8), [action])
    assert (aimed.x - START_X, aimed.y - 440) == approx((20 * across / length, 20 * down / length))
    (level,) = play(dasher(), [action])
    assert (level.vx, level.vy) == (20 * (across or 1), 0)


@pytest.mark.parametrize(("speed", "left"), [(20, 5), (5, 5), (3, 3)])
def test_it_ends_no_faster_than_a_run(speed, left):
    env = dasher(dash_speed=speed, dash_directions=8)
    assert speeds(env, [DASH + UP] * 5) == [-speed] * 4 + [0.5 - left]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_dashes_are_counted_and_come_back_on_landing(count):
    env = dasher(dashes=count, dash_frames=1)
    assert speeds(env, [DASH, NOTHING] * 4, "vx").count(20) == count
    assert play(env, [NOTHING] * 60)[-1].dashes_left == count


def test_it_needs_a_fresh_press_after_the_last_has_ended():
    assert speeds(dasher(dashes=2), [DASH] * 9, "vx").count(20) == 4
    early, in_time = ([DASH] + [NOTHING] * wait + [DASH] * 6 for wait in (2, 3))
    assert speeds(dasher(dashes=2), early, "vx").count(20) == 4
    assert speeds(dasher(dashes=2), in_time, "vx").count(20) == 8


@pytest.mark.parametrize(("ledge", "left"), [(560, 0), (560.01, 1)])
def test_a_dash_along_the_ground_comes_back_only_if_it_ends_there(ledge, left):
    assert play(dasher(room(floor=ledge)), [DASH] * 4)[-1].dashes_left == left


@pytest.mark.parametrize(("buffer", "jumps"), [(0, False), (2, False), (3, True)])
def test_a_jump_pressed_during_it_waits_in_the_buffer(buffer, jumps):
    env = dasher(room(), jump_buffer_frames=buffer)
    assert speeds(env, [DASH, JUMP, JUMP, JUMP, JUMP]) == [0] * 4 + [-11.5 * jumps]


def test_an_upward_dash_is_not_cut_and_leaves_no_coyote_time():
    env = dasher(room(), dash_directions=8, jump_cut=0, coyote_frames=20)
    assert speeds(env, [DASH + UP] * 4 + [NOTHING, JUMP]) == [-20] * 4 + [-4.5, -4]


def test_a_downward_dash_is_not_capped_as_a_fall_is():
    env = dasher(dash_directions=8, max_fall_speed=2)
    assert speeds(env, [DASH + DOWN] * 5) == [20] * 4 + [2]


def test_it_stops_at_a_thin_wall_and_dies_on_a_thin_hazard():
    wall, spikes = (room(box(kind, 700, 0, 1, 1000)) for kind in ("solid", "hazard"))
    assert play(dasher(wall, dash_speed=100), [DASH] * 4)[-1].x == 660
    assert ending(dasher(spikes, dash_speed=100), [DASH] * 4) == (2, "hazard")


def test_a_diagonal_dash_slides_along_a_ceiling():
    level = room(box("solid", 0, 400, 2000, 30), spawn=[500, 500])
    players = play(dasher(level, dash_directions=8, ceiling_bounce=3), [DASH + UP + RIGHT] * 4)
    assert [player.y for player in players] == [430] * 4
    assert players[-1].x == approx(START_X + 4 * 20 / math.sqrt(2))


@pytest.mark.parametrize(("pause", "speed"), [(3, 0), (4, 9)])
def test_a_dash_waits_for_the_cooldown_after_the_last(pause, speed):
    env = game_v1(dash_speed=9, dash_frames=2, dash_cooldown_frames=4)
    assert play(env, [DASH, NOTHING] + [NOTHING] * pause + [DASH])[-1].vx == speed
