"""Ladders. The player's body spans x = 480 to 520, and climbs 4 px a frame."""

import pytest
from support.playing import (
    DASH,
    DOWN,
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    UP,
    box,
    feet,
    game_v1,
    play,
    room,
    speeds,
)

LADDER = box("ladder", 480, 790, 40, 210)
TOP, HALFWAY = [500, 790], [500, 900]


def climber(*boxes, spawn=(500, FLOOR), **keys):
    return game_v1(room(*boxes or [LADDER], spawn=list(spawn)), **{"climb_speed": 4} | keys)


def test_up_climbs_to_the_top_and_stands_there():
    env = climber()
    assert feet(env, [UP] * 60) == [max(FLOOR - 4 * n, 790) for n in range(1, 61)]
    assert (env.player.grounded, env.player.climbing) == (True, False)
    assert speeds(env, [NOTHING, JUMP]) == [0, -11.5]


def test_down_climbs_from_the_top_to_the_ground():
    env = climber(spawn=TOP)
    assert feet(env, [NOTHING] + [DOWN] * 59) == [min(790 + 4 * n, FLOOR) for n in range(60)]
    assert (env.player.grounded, env.player.climbing) == (True, False)


def test_the_climbing_speed_is_the_running_speed_unless_given():
    assert feet(game_v1(room(LADDER), run_speed=7), [UP] * 2) == [993, 986]


def test_a_climber_hangs_still_and_a_player_who_has_not_grabbed_falls():
    assert feet(climber(spawn=HALFWAY), [NOTHING, NOTHING, UP, NOTHING, NOTHING]) == [
        *(900.5, 901.5),
        *[897.5] * 3,
    ]


@pytest.mark.parametrize(("left", "grabs"), [(520, False), (519.99, True)])
def test_the_body_must_overlap_it_across(left, grabs):
    assert play(climber(box("ladder", left, 790, 40, 210)), [UP])[0].climbing == grabs


@pytest.mark.parametrize(("bottom", "grabs"), [(940, False), (940.01, True)])
def test_the_head_must_reach_its_foot(bottom, grabs):
    assert play(climber(box("ladder", 480, bottom - 200, 40, 200)), [UP])[0].climbing == grabs


@pytest.mark.parametrize(("frames", "grabs"), [(15, False), (16, True)])
def test_a_jump_grabs_it_only_once_it_rises_no_faster_than_a_climb(frames, grabs):
    assert play(climber(), [JUMP] * frames + [UP])[-1].climbing == grabs  # 12 − 16 × 0.5 = 4


def test_a_fresh_press_jumps_off_and_a_held_one_does_not():
    assert speeds(climber(), [UP, JUMP, JUMP]) == [-4, -11.5, -11]
    env = climber(spawn=HALFWAY, jump_repeats=True)
    assert speeds(env, [JUMP, JUMP + UP, JUMP, JUMP]) == [0.5, -4, 0, 0]


def test_the_player_moves_sideways_at_the_climbing_speed_and_falls_past_its_side():
    players = play(climber(spawn=HALFWAY), [UP] + [RIGHT] * 11)
    assert [(p.x, p.y + 60) for p in players[-3:]] == [(516, 896), (520, 896), (525, 896.5)]


def test_climbing_down_past_its_foot_is_a_fall():
    env = climber(box("ladder", 480, 700, 40, 100), spawn=(500, 800))
    assert feet(env, [DOWN] * 17)[-3:] == [860, 864.5, 869.5]


def test_it_draws_the_body_into_a_hatch_no_wider_than_itself():
    hatch = box("solid", 0, 790, 480, 20), box("solid", 520, 790, 480, 20)
    assert feet(climber(LADDER, *hatch, spawn=(530, FLOOR)), [UP] * 60)[-1] == 790
    assert feet(climber(LADDER, *hatch, spawn=(470, 790)), [DOWN] * 70)[-1] == FLOOR


@pytest.mark.parametrize(
    ("kind", "highest", "lowest"), [("one_way", 790, FLOOR), ("solid", 960, 880)]
)
def test_a_climb_passes_one_way_floors_and_stops_at_solids(kind, highest, lowest):
    floor = box(kind, 400, 880, 200, 20)
    assert feet(climber(LADDER, floor), [UP] * 60)[-1] == highest
    assert feet(climber(LADDER, floor, spawn=TOP), [DOWN] * 60)[-1] == lowest


@pytest.mark.parametrize("whole_pixels", [False, True])
def test_the_one_way_floor_that_it_stands_on_ends_the_climb(whole_pixels):
    boxes = box("ladder", 480, 790, 40, 111), box("one_way", 400, 901, 200, 20)
    env = climber(*boxes, spawn=TOP, whole_pixels=whole_pixels)
    assert feet(env, [DOWN] * 60)[-1] == 901
    assert env.player.grounded


def test_ladders_on_one_another_are_one_ladder():
    rungs = [box("ladder", 480, y, 40, 70) for y in (790, 930, 860)]
    assert feet(climber(*rungs), [UP] * 60) == feet(climber(), [UP] * 60)
    assert feet(climber(*rungs, spawn=(500, 800)), [NOTHING] * 40)[-1] == FLOOR


def test_its_top_is_a_one_way_floor_and_its_side_is_no_wall():
    assert feet(climber(spawn=(500, 700)), [NOTHING] * 40)[-1] == 790
    assert play(climber(spawn=(600, FLOOR)), [LEFT] * 40)[-1].x == 380


def test_it_restores_air_jumps_and_dashes_and_a_dash_leaves_it():
    env = climber(spawn=HALFWAY, air_jumps=1, air_jump_speed=1, dash_speed=2, dash_frames=1)
    _, spent, grabbed, dashing = play(env, [JUMP, DASH, UP, DASH])
    assert (spent.air_jumps_left, spent.dashes_left) == (0, 0)
    assert (grabbed.air_jumps_left, grabbed.dashes_left) == (1, 1)
    assert (dashing.climbing, dashing.vx) == (False, 2)
