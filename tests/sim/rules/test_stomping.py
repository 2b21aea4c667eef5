"""Enemies, and `stomp_speed`. The player's body spans x = 480 to 520."""

import pytest
from support.playing import (
    FLOOR,
    JUMP,
    NOTHING,
    RIGHT,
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

from platform_env import InputError

ENEMY = box("enemy", 480, 970, 40, 30)


def above(*boxes, **keys):
    """The 6th frame falls from 967.5 to 970.5."""
    return room(*boxes, spawn=[500, 960], **keys)


@pytest.mark.parametrize("make", [game, game_v1])
@pytest.mark.parametrize("speed", [8, -8])
def test_a_fall_bounces_from_the_enemys_top_and_the_enemy_is_gone(make, speed):
    env = make(above(ENEMY), stomp_speed=speed)
    assert feet(env, [NOTHING] * 8)[4:] == [967.5, 970, 962.5, 955.5]
    assert ending(env, [NOTHING] * 60) is None
    assert (env.player.y + 60, env.player.stomped) == (FLOOR, 1)


@pytest.mark.parametrize(("kind", "speed"), [("enemy", 0), ("hazard", 8)])
def test_it_takes_both_an_enemy_and_a_stomp_speed(kind, speed):
    env = game_v1(above(ENEMY | {"kind": kind}), stomp_speed=speed)
    assert ending(env, [NOTHING] * 9) == (6, "hazard")


@pytest.mark.parametrize(("left", "stomped"), [(519.99, 1), (520, 0), (440.01, 1), (440, 0)])
def test_any_overlap_across_is_enough(left, stomped):
    env = game_v1(above(box("enemy", left, 970, 40, 30)), stomp_speed=8)
    assert ending(env, [NOTHING] * 20) is None
    assert env.player.stomped == stomped


@pytest.mark.parametrize(("start", "outcome"), [(970, None), (970.01, (1, "hazard"))])
def test_the_feet_must_start_the_frame_no_lower_than_its_top(start, outcome):
    env = game_v1(room(box("enemy", 522, 970, 40, 30), spawn=[500, start]), stomp_speed=8)
    assert ending(env, [RIGHT] * 5) == outcome


def test_an_enemy_kills_from_the_side_and_from_above():
    beside, overhead = box("enemy", 530, 970, 40, 30), box("enemy", 480, 900, 40, 20)
    assert ending(game_v1(room(beside), stomp_speed=8), [RIGHT] * 9) == (3, "hazard")
    assert ending(game_v1(room(overhead), stomp_speed=8), [JUMP] * 9) == (2, "hazard")


def test_walking_down_a_slope_onto_an_enemy_is_no_stomp():
    boxes = box("solid", 480, 800, 200, 200, slope="down"), box("enemy", 500, 830, 100, 100)
    env = game_v1(room(*boxes, spawn=[500, 800]), stomp_speed=8)
    assert ending(env, [RIGHT] * 20) == (7, "hazard")


@pytest.mark.parametrize("gravity", [3.7, 50])
def test_no_fall_is_too_fast_to_stomp(gravity):
    env = game_v1(room(ENEMY, spawn=[500, 100]), stomp_speed=8, gravity=gravity)
    assert ending(env, [NOTHING] * 60) is None
    assert env.player.stomped == 1


@pytest.mark.parametrize(("top", "stomped"), [(970, 0b11), (970.25, 0b01)])
def test_enemies_of_one_height_are_stomped_together(top, stomped):
    env = game_v1(above(ENEMY, box("enemy", 500, top, 40, 20)), stomp_speed=8)
    assert play(env, [NOTHING] * 6)[-1].stomped == stomped


@pytest.mark.parametrize("path", [[60, 0], [0, -60], [0, 20]])
def test_a_moving_enemy_is_stomped_too(path):
    env = game_v1(above(ENEMY | {"path": [path], "speed": 60}), stomp_speed=8)
    assert ending(env, [NOTHING] * 200) is None
    assert env.player.stomped == 1


def test_a_projectile_cannot_be_stomped():
    launcher = {"position": [500, 985], "velocity": [1, 0], "size": 30}
    env = game_v1(above(launchers=[launcher]), stomp_speed=8)
    assert ending(env, [NOTHING] * 9) == (6, "hazard")


def test_a_stomp_restores_air_jumps_and_is_not_cut():
    env = game_v1(above(ENEMY), stomp_speed=8, air_jumps=1, air_jump_speed=0, jump_cut=0)
    assert [p.air_jumps_left for p in play(env, [JUMP] * 6)] == [0] * 5 + [1]
    assert speeds(env, [NOTHING] * 2) == [-7.5, -7]


def test_an_enemy_stays_gone_after_a_lost_life_and_is_back_after_a_reset():
    env = game_v1(above(ENEMY, floor=0, lives=2), stomp_speed=8)
    players = play(env, [NOTHING] * 300)
    assert {player.bounced_frame for player in players if player.bounced_frame > 0} == {6}
    env.reset()
    assert [player.stomped for player in play(env, [NOTHING] * 6)] == [0] * 5 + [1]


def crowd(count):
    return above(
        *(box("enemy", 600 + n % 100 * 5, n // 100 * 5, 5, 5) for n in range(count - 1)), ENEMY
    )


@pytest.mark.parametrize("count", [8, 9, 64, 65, 300, 1024])
def test_the_last_of_many_enemies_is_stomped_alone(count):
    env = game_v1(crowd(count), stomp_speed=8)
    assert ending(env, [NOTHING] * 60) is None
    assert env.player.stomped == 1 << count - 1


@pytest.mark.parametrize(
    "arguments",
    [
        {"tuning": "smb-stomp"},
        {"tuning": ["classic", "smb-stomp"]},
        {"tuning_ranges": {"stomp_speed": [0, 5]}},
    ],
    ids=str,
)
def test_one_too_many_is_refused_however_the_stomp_is_given(arguments):
    with pytest.raises(InputError, match="1,025 enemies to stomp, over the limit of 1,024"):
        started(level=crowd(1025), **arguments)


def test_any_number_of_enemies_kill_without_a_stomp():
    env = game_v1(crowd(1025))
    assert ending(env, [NOTHING] * 9) == (6, "hazard")
    with pytest.raises(InputError, match="1,025 enemies to stomp, over the limit of 1,024"):
        env.reset(options={"tuning": "smb-stomp"})
