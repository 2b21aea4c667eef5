"""Pickups, goals that need them, and moves. Running right, the front is at 520 + 5 × the frame."""

import pytest
from support.playing import (
    DASH,
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    UP,
    box,
    ending,
    game_v1,
    play,
    room,
    started,
)

from platform_env import InputError, load_level

EVERY_MOVE = {"air_jumps": 8, "dash_speed": 9, "dash_frames": 2, "wall_jump_speed": 7}
WALL = box("solid", 520, 0, 40, FLOOR)
# For each move: buttons that make it once and come to rest, and a speed that shows that it did.
TRIES = {
    "jump": ([JUMP] + [NOTHING] * 60, "vy", -11.5),
    "air_jump": ([JUMP, NOTHING, JUMP] + [NOTHING] * 70, "vy", -2.75),
    "dash": ([LEFT + DASH] + [NOTHING] * 9, "vx", -9),
    "wall_jump": ([JUMP, RIGHT, RIGHT + JUMP] + [NOTHING] * 70, "vy", -6.5),
}


def gem(x, name="gem", **keys):
    return box("pickup", x, 980, 10, 10, name=name, **keys)


@pytest.mark.parametrize(("left", "taken"), [(525, 0), (524.99, 1)])
def test_a_touch_takes_a_pickup(left, taken):
    assert play(game_v1(room(gem(left))), [RIGHT])[0].stomped == taken


def test_the_last_pickup_of_the_name_wins():
    level = room(gem(622), gem(542), gem(700, "coin"), goal={"collect": "gem"})
    assert ending(game_v1(level), [RIGHT] * 50) == (21, "goal")


def test_a_goal_is_shut_until_all_of_its_name_are_taken():
    level = room(box("goal", 540, 900, 10, 99, needs="gem"), gem(530), gem(622), gem(900, "coin"))
    # After 21 frames the back is at 585, and 8 more bring it past the goal's edge at 550.
    assert ending(game_v1(level), [RIGHT] * 21 + [LEFT] * 20) == (29, "goal")
    assert ending(game_v1(level), [RIGHT] * 20 + [LEFT] * 20) is None


def test_each_goal_opens_by_its_own_name():
    goals = [box("goal", x, 900, 10, 99, needs=name) for x, name in ((560, "a"), (622, "b"))]
    assert ending(game_v1(room(*goals, gem(100, "a"), gem(530, "b"))), [RIGHT] * 30) == (21, "goal")


def test_pickups_and_enemies_are_told_apart():
    env = game_v1(room(gem(490), box("enemy", 600, 980, 20, 20)), stomp_speed=5)
    assert ending(env, [RIGHT] * 30) == (17, "hazard")
    assert env.player.stomped == 0b10


def test_a_pickup_stays_taken_through_the_loss_of_a_life():
    level = room(gem(530), gem(457), box("hazard", 562, 900, 9, 99), goal={"collect": "gem"})
    assert ending(game_v1(level | {"lives": 2}), [RIGHT] * 9 + [LEFT] * 9) == (12, "goal")


def test_a_pickup_can_move_and_come_and_go():
    nearing = gem(541, track=[[0, 0, 0], [1, -120, 0]])
    late = gem(500, period_seconds=1, active=[[0.5, 1]])
    for pickup, frame in ((nearing, 11), (late, 30)):
        env = game_v1(room(pickup, goal={"collect": "gem"}))
        assert ending(env, [NOTHING] * 40) == (frame, "goal")


@pytest.mark.parametrize("move", TRIES)
@pytest.mark.parametrize(
    ("pickups", "count"),
    [
        ([(100, 0)], 0),
        ([(490, 0)], 4),
        ([(490, 1)], 1),
        ([(490, 1), (495, 2)], 3),
        ([(490, 0), (495, 1)], 4),
    ],
)
def test_a_move_is_locked_but_for_the_uses_that_pickups_have_given(move, pickups, count):
    givers = [gem(x, gives=move, uses=uses) for x, uses in pickups]
    env = game_v1(room(*givers, *[WALL] * (move == "wall_jump")), **EVERY_MOVE, air_jump_speed=3.25)
    buttons, axis, speed = TRIES[move]
    play(env, [NOTHING])
    made = [speed in [getattr(player, axis) for player in play(env, buttons)] for _ in range(4)]
    assert made == [True] * count + [False] * (4 - count)


@pytest.mark.parametrize(("air_giver", "jumps"), [([], 3), ([gem(100, gives="air_jump")], 1)])
def test_an_air_jump_that_no_pickup_gives_spends_a_use_of_jump(air_giver, jumps):
    env = game_v1(room(gem(490, gives="jump", uses=3), *air_giver), air_jumps=8)
    assert [player.vy for player in play(env, [NOTHING, JUMP] * 6)].count(-11.5) == jumps


@pytest.mark.parametrize(
    ("in_order", "made"), [(False, ["jump", "dash", "jump"]), (True, ["dash", "jump", "jump"])]
)
def test_moves_in_order_wait_for_the_uses_that_were_taken_before(in_order, made):
    givers = gem(490, gives="dash", uses=1), gem(530, gives="jump", uses=2)
    env = game_v1(room(*givers), dash_speed=9, dash_frames=2, moves_in_order=in_order)
    play(env, [RIGHT] * 4)
    players = play(env, (TRIES["jump"][0] + [DASH] + [NOTHING] * 9) * 4)
    starts = [p for p in players if p.dash_left == 2 or p.vy == -11.5]
    assert ["dash" if player.dash_left else "jump" for player in starts] == made


@pytest.mark.parametrize(("uses", "jumps"), [(10, 10), (11, 10)])
def test_the_queue_of_moves_holds_ten(uses, jumps):
    env = game_v1(room(gem(490, gives="jump", uses=uses)), air_jumps=20, moves_in_order=True)
    assert [player.vy for player in play(env, [NOTHING, JUMP] * 12)].count(-11.5) == jumps


def test_without_its_jump_the_player_jumps_off_neither_ground_nor_ladder():
    env = game_v1(room(gem(100, gives="jump"), box("ladder", 480, 0, 40, FLOOR)), air_jumps=1)
    assert play(env, [JUMP])[0].grounded
    env = game_v1(room(gem(100, gives="jump"), box("ladder", 480, 0, 40, FLOOR)))
    assert play(env, [UP] * 5 + [UP + JUMP])[-1].climbing


def test_an_agent_sees_a_needed_pickup_as_a_key_and_a_shut_goal_as_a_door():
    boxes = gem(510, "coin"), gem(532), gem(600, "", gives="air_jump")
    env = game_v1(room(*boxes, box("goal", 700, 900, 10, 99, needs="gem")), air_jumps=1)
    names = "key_seen", "key_dx", "door_seen", "air_jumps_left", "holds_key_14"
    slots = [env.observation_names.index(name) for name in names]
    seen = [env.step(RIGHT)[0][slots].tolist() for _ in range(17)]
    assert seen[0] == [1, pytest.approx(27 / 160), 1, 0, 0]
    assert seen[2] == [1, pytest.approx(85 / 160), 0, 0, 0]
    assert seen[16] == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("goal", [{"collect": "gem"}, None])
def test_the_shaped_reward_leads_by_each_pickup_in_turn(goal):
    exit_ = box("goal", 900, 900, 10, 99, needs="gem")
    level = room(gem(700), gem(300), gem(1500, "coin"), exit_, goal=goal)
    env = started(env_id="PlatformEnv-v1", level=level, frame_skip=1)
    steps = [env.step(action) for action in [LEFT] * 35 + [RIGHT] * 112]
    rewards = [step[1] for step in steps]
    assert steps[-1][-1]["is_success"] and min(rewards) >= 0
    assert sum(rewards) == pytest.approx(11, abs=0.5)


@pytest.mark.parametrize(
    ("boxes", "keys", "message"),
    [
        ([gem(9), box("goal", 0, 0, 9, 9, needs="gems")], {}, "needs 'gems', and no pickup.*'gem'"),
        ([], {"goal": {"collect": "gem"}}, "needs 'gem', and no pickup has that name"),
        ([gem(9)], {"goal": {"collect": "gem", "all": 1}}, "goal: .*'all'"),
        ([gem(9, gives="dash")], {}, "gives dash, a move that the tuning lacks.*dash_speed"),
        ([gem(9, gives="fly")], {}, "gives: .*'air_jump'"),
        ([gem(9, uses=2)], {}, "uses counts a move"),
        ([gem(9, gives="jump", uses=100)], {}, "uses: .* 99"),
        ([gem(9, needs="gem")], {}, "only a goal needs pickups"),
        ([box("key", 0, 0, 9, 9, gives="jump")], {}, "only a pickup gives a move"),
        ([gem(9)] * 1025, {}, "1,025 pickups, over the limit of 1,024"),
    ],
)
def test_bad_pickups_are_refused_with_the_cause(boxes, keys, message):
    with pytest.raises(InputError, match=message):
        game_v1(room(*boxes, **keys))


def test_a_level_with_pickups_is_stored_whole_in_format_3():
    level = load_level(room(gem(9, gives="jump", uses=2), goal={"collect": "gem"}))
    assert level.to_dict()["format"] == 3
    assert load_level(level.to_dict()) == level
    assert load_level(level, goal=[50, 50]).needed_names == ()


def test_each_tile_of_a_recipes_pickup_is_one():
    keys = {"pickup": {"what": "o", "name": "gem"}, "goal": {"what": "G", "needs": "gem"}}
    level = load_level({"map": "Sooo.G\n######", **keys})
    assert [each.rect for each in level.pickups] == [(x, 0, 40, 40) for x in (40, 80, 120)]
    assert level.needed_names == ("gem",)
