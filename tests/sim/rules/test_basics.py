import pytest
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
    ending,
    game,
    play,
    room,
    speeds,
)


def motion(player):
    return player.x, player.y, player.vx, player.vy, player.grounded


def test_starts_standing():
    env = game()
    assert motion(env.player) == (START_X, START_Y, 0, 0, True)
    assert {motion(p) for p in play(env, [NOTHING] * 9)} == {(START_X, START_Y, 0, 0, True)}


def test_starts_falling_from_a_spawn_in_the_air():
    env = game(room(spawn=[500, 999]))
    assert not env.player.grounded
    assert [(p.y, p.grounded) for p in play(env, [JUMP, JUMP])] == [(939.5, False), (940, True)]


def test_moves_left():
    assert motion(play(game(), [LEFT] * 3)[-1]) == (START_X - 15, START_Y, -5, 0, True)


def test_moves_right():
    assert motion(play(game(), [RIGHT] * 3)[-1]) == (START_X + 15, START_Y, 5, 0, True)


def test_jumps():
    assert motion(play(game(), [JUMP])[0]) == (START_X, START_Y - 11.5, 0, -11.5, False)


def test_rises_then_falls_after_release():
    heights = [START_Y - player.y for player in play(game(), [JUMP] + [NOTHING] * 46)]
    assert heights == [12 * n - 0.5 * n * (n + 1) / 2 for n in range(1, 48)]


def test_cannot_jump_again_in_the_air():
    assert speeds(game(), [JUMP, NOTHING] * 20) == [-12 + 0.5 * n for n in range(1, 41)]


def test_lands_and_stops():
    players = play(game(), [RIGHT_JUMP] + [RIGHT] * 46 + [NOTHING] * 3)
    assert [player.grounded for player in players] == [False] * 46 + [True] * 4
    assert motion(players[-1]) == (START_X + 47 * 5, START_Y, 0, 0, True)


def test_steers_left_and_right_in_the_air():
    players = play(game(), [JUMP, LEFT, LEFT_JUMP, RIGHT, NOTHING])
    assert [player.x - START_X for player in players] == [0, -5, -10, -5, -5]


@pytest.mark.parametrize(("action", "edge"), [(LEFT, 0), (RIGHT, 1960)])
def test_stays_inside_the_edges(action, edge):
    assert motion(play(game(run_speed=97), [action] * 20)[-1]) == (edge, START_Y, 0, 0, True)


def test_stops_at_a_wall():
    players = play(game(room(box("solid", 532, 900, 40, 100))), [RIGHT] * 4)
    assert [(p.x, p.vx) for p in players] == [(485, 5), (490, 5), (492, 0), (492, 0)]


def test_stays_grounded_across_seams():
    tiles = [box("solid", 33.3 * n, FLOOR, 33.3, 10 + n) for n in range(60)]
    players = play(game(room(*tiles, floor=0), run_speed=3.7), [RIGHT] * 300)
    assert all(player.grounded and player.vx == 3.7 for player in players)


def test_a_one_way_box_is_passed_from_below_and_the_side_and_stood_on():
    level = room(box("one_way", 400, 900, 200, 20), box("one_way", 700, 960, 40, 40))
    assert motion(play(game(level), [JUMP] * 60)[-1]) == (START_X, 840, 0, 0, True)
    assert play(game(level), [RIGHT] * 60)[-1].x == START_X + 300


@pytest.mark.parametrize(("top", "rests_on"), [(862, 862), (861.9, FLOOR)])
def test_a_one_way_box_holds_only_feet_that_got_above_it(top, rests_on):
    assert play(game(room(box("one_way", 400, top, 200, 20))), [JUMP] * 60)[-1].y == rests_on - 60


@pytest.mark.parametrize(("ceiling", "highest"), [(False, 40 - 138), (True, 0)])
def test_the_top_is_open_unless_there_is_a_ceiling(ceiling, highest):
    level = room(box("solid", 0, 100, 900, 9), spawn=[500, 100], ceiling=ceiling)
    assert min(player.y for player in play(game(level), [JUMP] * 40)) == highest


def test_the_bottom_is_a_pit():
    frames = next(n for n in range(99) if START_Y + 0.5 * n * (n + 1) / 2 > 1200)
    assert ending(game(room(floor=0)), [NOTHING] * 99) == (frames, "fell")


@pytest.mark.parametrize("kind", ["goal", "hazard"])
@pytest.mark.parametrize(("left", "frame"), [(529.9, 2), (530, 3)])
def test_a_box_counts_once_it_is_overlapped_and_not_when_touched(kind, left, frame):
    assert ending(game(room(box(kind, left, 960, 40, 40))), [RIGHT] * 9) == (frame, kind)


def test_the_goal_comes_before_a_hazard_and_a_hazard_before_the_fall():
    both = room(box("hazard", 521, 960, 40, 40), box("goal", 524, 960, 40, 40))
    assert ending(game(both), [RIGHT]) == (1, "goal")
    spikes = room(box("hazard", 0, 1199, 2000, 1), floor=0, spawn=[500, 1190])
    assert ending(game(spikes, gravity=50, height=10), [NOTHING]) == (1, "hazard")


def test_a_move_goes_along_x_and_then_along_y():
    keys = {"run_speed": 100, "jump_speed": 100}
    assert ending(game(room(box("hazard", 530, 990, 5, 5)), **keys), [RIGHT_JUMP]) == (1, "hazard")
    assert ending(game(room(box("hazard", 530, 900, 5, 5)), **keys), [RIGHT_JUMP]) is None
