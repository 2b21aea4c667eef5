"""Each tuning key, on both sides of its limits. Unless said: gravity 0.5, jump 12 and run 5."""

import numpy as np
import pygame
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
    START_X,
    START_Y,
    box,
    game,
    play,
    room,
    speeds,
)

LEDGE = room(floor=500)  # the 4th frame of running right leaves it
WALL = room(box("solid", 520, 0, 40, 1000), spawn=[500, 500])  # in the air, touching on the right
AIR_FRAMES = 47
TAKE_OFF = -11.5


def test_the_body_stands_on_the_spawn_and_fits_a_gap_of_its_own_size():
    tunnel = room(box("solid", 520, 900, 100, 70))
    player = game(tunnel, width=20, height=30).player
    assert (player.x, player.y) == (490, 970)
    assert play(game(tunnel, width=20, height=30), [RIGHT] * 9)[-1].x == 535
    assert play(game(tunnel, width=20, height=30.1), [RIGHT] * 9)[-1].x == 500


@pytest.mark.parametrize("sign", [1, -1])
def test_gravity_and_jump_speed_take_either_sign(sign):
    assert speeds(game(gravity=2 * sign, jump_speed=-9 * sign), [JUMP] * 3) == [-7, -5, -3]


def test_numbers_per_second_are_divided_by_the_frame_rate():
    env = game(time_unit="second", fps=50, gravity=2500, jump_speed=500, run_speed=100)
    assert [(p.vx, p.vy) for p in play(env, [RIGHT_JUMP] * 2)] == [(2, -9), (2, -8)]


def test_acceleration_and_deceleration():
    env = game(acceleration=2, deceleration=1.5)
    assert speeds(env, [RIGHT] * 4 + [NOTHING] * 5, "vx") == [2, 4, 5, 5, 3.5, 2, 0.5, 0, 0]
    assert speeds(env, [LEFT] * 2 + [RIGHT] * 3, "vx") == [-2, -4, -2, 0, 2]


def test_either_one_alone_leaves_the_other_instant():
    assert speeds(game(acceleration=2), [RIGHT, RIGHT, NOTHING], "vx") == [2, 4, 0]
    assert speeds(game(deceleration=0), [RIGHT, NOTHING, NOTHING], "vx") == [5, 5, 5]


def test_shares_are_a_lerp():
    env = game(acceleration_share=0.2, deceleration_share=0.5)
    assert speeds(env, [RIGHT] * 3, "vx") == approx([5 * (1 - 0.8**n) for n in (1, 2, 3)])
    assert speeds(env, [NOTHING] * 2, "vx") == approx([1.22, 0.61])


def test_air_speed_holds_from_take_off_to_landing():
    assert speeds(game(air_speed=3), [RIGHT] + [RIGHT_JUMP] * 48, "vx") == [5, *[3] * AIR_FRAMES, 5]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"acceleration": 5, "deceleration": 1}, [5, 0, -5, -4]),
        ({"air_acceleration": 2}, [5, 3, 1, 0]),
        ({"air_acceleration": 0}, [5, 5, 5, 5]),
    ],
)
def test_air_acceleration(keys, expected):
    assert speeds(game(**keys), [RIGHT, LEFT_JUMP, LEFT, NOTHING], "vx") == expected


def test_max_fall_speed_caps_the_fall_and_not_the_rise():
    assert speeds(game(max_fall_speed=1.2), [JUMP] * 28) == [
        min(-12 + 0.5 * n, 1.2) for n in range(1, 29)
    ]


def test_fall_gravity_acts_once_the_player_is_moving_down():
    assert speeds(game(fall_gravity_scale=3), [JUMP] * 27)[22:] == [-0.5, 0, 0.5, 2, 3.5]


def test_release_gravity_acts_only_while_rising_and_released():
    env = game(release_gravity_scale=8)
    assert speeds(env, [JUMP] * 2 + [NOTHING] * 5) == [-11.5, -11, -7, -3, 1, 1.5, 2]


def test_jump_cut_acts_once_and_only_on_the_way_up():
    assert speeds(game(jump_cut=0.5), [JUMP, JUMP, NOTHING, JUMP, NOTHING])[2:] == [-5, -4.5, -4]
    assert speeds(game(jump_cut=0), [JUMP, NOTHING]) == [TAKE_OFF, 0.5]
    assert speeds(game(jump_cut=0), [JUMP] * 28 + [NOTHING])[-2:] == [2, 2.5]


def test_jump_hold_sustains_the_take_off_speed_until_it_runs_out_or_is_released():
    assert speeds(game(jump_hold_frames=3), [JUMP] * 6) == [-12] * 4 + [-11.5, -11]
    assert speeds(game(jump_hold_frames=3), [JUMP, JUMP, NOTHING, JUMP]) == [-12, -12, -11.5, -11]


def test_a_head_bump_ends_the_hold():
    env = game(room(box("solid", 0, 900, 900, 20)), jump_hold_frames=9)
    assert speeds(env, [JUMP] * 4) == [-12, 0, 0.5, 1]


def test_apex_hang_acts_below_apex_speed_and_only_while_held():
    keys = {"apex_speed": 1, "apex_gravity_scale": 0.5}
    hang = [-1, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5]
    assert speeds(game(**keys), [JUMP] * 30)[21:] == hang
    assert speeds(game(**keys), [JUMP] + [NOTHING] * 25)[21:] == [-1, -0.5, 0, 0.5, 1]


@pytest.mark.parametrize(("run_up", "bonus"), [(0, 0), (1, 0.8), (4, 3.2), (5, 4), (9, 4)])
@pytest.mark.parametrize("side", [LEFT, RIGHT])
def test_the_running_bonus_grows_with_speed(side, run_up, bonus):
    env = game(acceleration=1, run_jump_bonus=4)
    assert speeds(env, [side] * run_up + [side + JUMP])[-1] == approx(TAKE_OFF - bonus)


@pytest.mark.parametrize("frames", [0, 1, 2, 6])
def test_coyote_time_accepts_that_many_more_frames(frames):
    def jumps_on(frame):
        env = game(LEDGE, coyote_frames=frames)
        return speeds(env, [RIGHT] * (frame - 1) + [JUMP])[-1] == TAKE_OFF

    assert [frame for frame in range(1, 20) if jumps_on(frame)] == list(range(1, 5 + frames))


def test_there_is_no_coyote_time_after_a_jump():
    assert speeds(game(coyote_frames=9), [JUMP, NOTHING, JUMP]) == [-11.5, -11, -10.5]


@pytest.mark.parametrize("frames", [0, 1, 7])
def test_the_buffer_accepts_a_press_that_many_frames_early(frames):
    def jumps_after_landing(early):
        actions = [JUMP] + [NOTHING] * AIR_FRAMES
        actions[AIR_FRAMES - early] = JUMP
        return speeds(game(jump_buffer_frames=frames), actions)[-1] == TAKE_OFF

    assert [early for early in range(12) if jumps_after_landing(early)] == list(range(frames + 1))


def test_a_buffered_press_is_spent_by_its_jump():
    players = play(game(jump_buffer_frames=99), [JUMP] + [NOTHING] * 60)
    assert all(player.grounded for player in players[AIR_FRAMES:])


@pytest.mark.parametrize(("repeats", "expected"), [(True, TAKE_OFF), (False, 0)])
def test_jump_repeats(repeats, expected):
    assert speeds(game(jump_repeats=repeats), [JUMP] * (AIR_FRAMES + 1))[-2:] == [0, expected]


@pytest.mark.parametrize(
    ("rect", "nudge"),
    [((516, 0, 99, 930), -4), ((385, 0, 99, 930), 4), ((515.9, 0, 99, 930), 0)],
)
def test_corner_correction_slips_past_a_corner_up_to_its_reach(rect, nudge):
    player = play(game(room(box("solid", *rect)), corner_correction=4), [JUMP])[0]
    expected = (START_X + nudge, START_Y + TAKE_OFF, TAKE_OFF) if nudge else (START_X, 930, 0)
    assert (player.x, player.y, player.vy) == expected


@pytest.mark.parametrize("obstacle", [(470, 950, 8, 50), (470, 900, 8, 30)])
def test_corner_correction_never_nudges_into_or_under_another_box(obstacle):
    level = room(box("solid", 516, 0, 99, 930), box("solid", *obstacle))
    player = play(game(level, corner_correction=9), [JUMP])[0]
    assert (player.x, player.y) == (START_X, 930)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_air_jumps_are_counted_and_come_back_on_landing(count):
    env = game(air_jumps=count, air_jump_speed=-8)
    for _ in range(2):
        presses = speeds(env, [JUMP, NOTHING] * 5 + [NOTHING] * 99)[:10:2]
        assert presses[: count + 1] == [TAKE_OFF] + [-7.5] * count
        assert presses[count + 1] == presses[count] + 1


def test_an_air_jump_is_as_strong_as_the_first_unless_said_and_needs_a_fresh_press():
    env = game(air_jumps=1, jump_repeats=True)
    assert speeds(env, [JUMP, JUMP, NOTHING, JUMP]) == [TAKE_OFF, -11, -10.5, TAKE_OFF]


def test_the_order_is_coyote_time_then_a_wall_then_an_air_jump():
    keys = {"coyote_frames": 5, "wall_jump_speed": 9, "air_jumps": 1, "air_jump_speed": 7}
    shaft = room(box("solid", 540, 0, 40, 1200), floor=500)
    actions = [RIGHT] * 4 + [RIGHT_JUMP, RIGHT, RIGHT_JUMP, LEFT, JUMP]
    assert speeds(game(shaft, **keys), actions)[4::2] == [TAKE_OFF, -8.5, -6.5]


@pytest.mark.parametrize(("gap", "expected"), [(0, (-6, -8.5)), (0.01, (0, 1))])
@pytest.mark.parametrize("side", [1, -1])
def test_a_wall_jump_needs_a_touch_and_pushes_away(side, gap, expected):
    level = room(box("solid", 480 + side * (40 + gap), 0, 40, 1000), spawn=[500, 500])
    player = play(game(level, wall_jump_speed=9, wall_jump_push=6), [NOTHING, JUMP])[-1]
    assert (player.vx * side, player.vy) == expected


@pytest.mark.parametrize(("lock", "frames"), [(0, 0), (3, 3), ("off", 9)])
def test_steering_is_locked_after_a_wall_jump(lock, frames):
    env = game(WALL, wall_jump_speed=9, wall_jump_push=6, wall_jump_lock_frames=lock)
    pushed = speeds(env, [RIGHT] + [RIGHT_JUMP] * (frames + 2), "vx")
    assert pushed == [0, *[-6] * (frames + 1), 5]


def test_a_wall_jump_can_be_buffered():
    level = room(box("solid", 535, 0, 40, 1000), spawn=[500, 500])
    for frames, expected in [(3, -8.5), (2, 2)]:
        env = game(level, wall_jump_speed=9, jump_buffer_frames=frames)
        assert speeds(env, [RIGHT_JUMP] + [RIGHT] * 3)[-1] == expected


def test_a_wall_slide_caps_the_fall_only_while_pushing_at_the_wall():
    actions = [RIGHT] * 4 + [NOTHING, RIGHT, LEFT]
    assert speeds(game(WALL, wall_slide_speed=1.2), actions) == [0.5, 1, 1.2, 1.2, 1.7, 1.2, 1.7]
    assert speeds(game(WALL, wall_slide_speed=1.2), [RIGHT, RIGHT_JUMP]) == [0.5, 1]


@pytest.mark.parametrize("bounce", [0, 2])
def test_ceiling_bounce(bounce):
    players = play(game(room(box("solid", 0, 900, 900, 20)), ceiling_bounce=bounce), [JUMP] * 3)
    assert [(p.y, p.vy) for p in players[1:]] == [(920, bounce), (920.5 + bounce, 0.5 + bounce)]


def test_gravity_on_takeoff():
    assert speeds(game(gravity_on_takeoff=False), [JUMP] * 3) == [-12, -11.5, -11]


@pytest.mark.parametrize("seed", range(10))
def test_whole_pixels_move_as_a_pygame_rect_does(seed):
    gravity, jump, run = np.random.default_rng(seed).uniform([0.3, 8, 1], [1.5, 16, 6]).tolist()
    env = game(gravity=gravity, jump_speed=jump, run_speed=run, whole_pixels=True)
    rect, vy = pygame.Rect(START_X, START_Y, 40, 60), -jump
    for frame, direction in enumerate([1] * 70 + [-1] * 50):
        vy += gravity
        rect.x += run * direction
        rect.y += vy
        if rect.bottom >= FLOOR:
            rect.bottom, vy = FLOOR, 0
        player = play(env, [(RIGHT if direction > 0 else LEFT) + JUMP * (frame == 0)])[0]
        assert (player.x, player.y) == rect.topleft
    assert player.grounded


@pytest.mark.parametrize("scale", [0.2, 2.5])
def test_a_tuning_with_a_tile_size_plays_the_same_in_tiles(scale):
    def path(tile_size):
        level = {"map": "\n".join(["#" * 9, *["#.......#"] * 3, "#.S.#...#", "#" * 9])}
        keys = {"base": "celeste", "wall_jump_speed": 99, "wall_jump_push": 130, "air_jumps": 1}
        env = game(level | {"tile_size": tile_size}, **keys)
        actions = np.repeat(np.random.default_rng(0).integers(6, size=60), 9)
        return np.array([(p.x, p.y) for p in play(env, actions)]) / tile_size

    assert path(40 * scale) == approx(path(40))


def test_a_tuning_without_a_tile_size_is_not_scaled():
    assert speeds(game(room(tile_size=8)), [JUMP]) == [TAKE_OFF]


@pytest.mark.parametrize(("keys", "rate"), [({}, 2), ({"air_deceleration": 0.5}, 0.5)])
def test_air_deceleration_acts_only_in_the_air_with_no_direction(keys, rate):
    env = game(air_acceleration=2, **keys)
    actions = [RIGHT, NOTHING, RIGHT, RIGHT_JUMP, NOTHING, LEFT]
    assert speeds(env, actions, "vx") == [5, 0, 5, 5, 5 - rate, 3 - rate]


@pytest.mark.parametrize(("keeps_grip", "first"), [(False, 1), (True, 3)])
def test_the_frame_of_take_off_may_steer_as_on_the_ground(keeps_grip, first):
    env = game(acceleration=3, air_acceleration=1, ground_steering_on_takeoff=keeps_grip)
    assert speeds(env, [RIGHT_JUMP] * 2, "vx") == [first, first + 1]


@pytest.mark.parametrize(("cap", "rise"), [(0, 0), (11, 11), (11.5, 11.5), (12, 11.5)])
def test_jump_cut_speed_caps_the_rise_as_jump_is_let_go(cap, rise):
    assert speeds(game(jump_cut_speed=cap), [JUMP, NOTHING]) == [-11.5, 0.5 - rise]
