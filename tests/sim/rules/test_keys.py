"""Keys and doors. Running right, the body's front is at 520 + 5 × the frame."""

import pytest
from support.playing import (
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    box,
    ending,
    feet,
    game_v1,
    play,
    room,
)

from platform_env import InputError

DOOR = box("door", 600, 800, 20, 200, name="red")


def key(x, name="red", y=960):
    return box("key", x, y, 10, 10, name=name)


@pytest.mark.parametrize(("left", "keys"), [(525, 0), (524.99, 1)])
def test_a_key_is_taken_by_overlapping_it(left, keys):
    assert play(game_v1(room(key(left))), [RIGHT])[0].keys == keys


@pytest.mark.parametrize(
    ("keys", "front"),
    [
        ([key(100)], 600),
        ([key(100), key(540, "blue")], 600),
        ([key(540)], 720),
        ([key(100), key(540)], 720),
    ],
)
def test_a_door_is_a_wall_until_any_key_of_its_name_is_taken(keys, front):
    assert play(game_v1(room(DOOR, *keys)), [RIGHT] * 40)[-1].x + 40 == front


def test_one_key_opens_every_door_of_its_name():
    second = box("door", 660, 800, 20, 200, name="red")
    assert play(game_v1(room(DOOR, second, key(540))), [RIGHT] * 40)[-1].x == 680


def test_a_door_is_a_ceiling_a_floor_and_a_wall_to_jump_from():
    roof = box("door", 400, 900, 200, 20, name="red")
    assert min(feet(game_v1(room(roof, key(100))), [JUMP] * 9)) == 920 + 60
    assert feet(game_v1(room(roof, key(100), spawn=[500, 890])), [NOTHING] * 9)[-1] == 900
    env = game_v1(room(DOOR, key(100), spawn=[580, 900]), wall_jump_speed=9)
    assert play(env, [RIGHT, JUMP])[-1].vy == -8.5


def test_a_door_underfoot_opens_on_the_frame_after_its_key_is_taken():
    level = room(box("door", 400, 900, 200, 20, name="red"), key(522, y=860), spawn=[500, 900])
    assert feet(game_v1(level), [RIGHT, NOTHING, NOTHING]) == [900, 900.5, 901.5]


def test_no_speed_skips_a_key_or_passes_a_door():
    thin = box("key", 560, 960, 1, 1, name="red"), box("door", 1500, 0, 1, FLOOR, name="blue")
    last = play(game_v1(room(*thin, key(100, "blue")), run_speed=100), [RIGHT] * 20)[-1]
    assert (last.keys, last.x) == (1, 1460)


def test_a_key_is_kept_after_a_lost_life_and_not_after_a_reset():
    env = game_v1(room(DOOR, key(460), box("hazard", 400, 980, 20, 20), lives=2))
    assert ending(env, [LEFT] * 13) is None
    assert (env.player.x, env.player.keys) == (480, 1)
    assert play(env, [RIGHT] * 40)[-1].x == 680
    env.reset()
    assert play(env, [RIGHT] * 40)[-1].x == 560


def test_the_16th_name_opens_only_its_own_door():
    others = [key(20 * n, str(n)) for n in range(15)]
    last_door = box("door", 660, 800, 20, 200, name="0")
    player = play(game_v1(room(*others, key(540), DOOR, last_door)), [RIGHT] * 40)[-1]
    assert (player.keys, player.x) == (2**15, 620)


def test_a_spawn_deep_inside_a_door_is_refused():
    with pytest.raises(InputError, match="spawn"):
        game_v1(room(box("door", 300, 700, 400, 300, name="red"), key(100)))
