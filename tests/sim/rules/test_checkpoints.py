"""Checkpoints. Running right, the body's front is at 520 + 5 × the frame."""

import pytest
from support.playing import FLOOR, LEFT, NOTHING, RIGHT, START_X, box, game_v1, play, room

SPIKES = box("hazard", 800, 0, 20, FLOOR)  # they kill on the 57th frame
TO_DEATH = [RIGHT] * 57


def flag(x, y=920, width=40, height=80):
    return box("checkpoint", x, y, width, height)


def next_life(*boxes, actions=TO_DEATH):
    """The point under the middle of the feet."""
    player = play(game_v1(room(SPIKES, *boxes, lives=2)), actions)[-1]
    assert (player.vx, player.vy, player.frame) == (0, 0, len(actions))
    return player.x + 20, player.y + 60


@pytest.mark.parametrize(("bottom", "place"), [(940, (500, FLOOR)), (940.01, (620, 940.01))])
def test_the_next_life_starts_at_the_foot_of_a_checkpoint_that_the_body_overlapped(bottom, place):
    assert next_life(flag(600, bottom - 80)) == pytest.approx(place)


def test_the_last_one_touched_counts_whatever_their_order():
    flags = flag(700), flag(600)
    assert next_life(*flags) == (720, FLOOR)
    back = [RIGHT] * 40 + [LEFT] * 77
    assert next_life(*flags, box("hazard", 280, 0, 20, FLOOR), actions=back) == (620, FLOOR)


def test_one_that_is_sunk_in_the_ground_puts_the_player_on_the_ground():
    assert next_life(flag(600, 950)) == (620, FLOOR)


@pytest.mark.parametrize(("kind", "bottom"), [("solid", 960), ("solid", FLOOR), ("one_way", 960)])
def test_on_a_slope_the_player_stands_on_it(kind, bottom):
    slope = box(kind, 600, 920, 160, 80, slope="up")
    assert next_life(slope, flag(660, bottom - 120, height=120)) == (680, FLOOR - (700 - 600) / 2)


def test_a_body_that_has_no_room_in_its_middle_starts_at_an_end_or_else_at_the_spawn():
    wall = box("solid", 640, 0, 40, FLOOR)
    actions = [RIGHT] * 24 + [LEFT] * 61
    spikes = box("hazard", 280, 0, 20, FLOOR)
    assert next_life(wall, spikes, flag(580, width=120), actions=actions) == (600, FLOOR)
    assert next_life(wall, spikes, flag(630, width=40), actions=actions) == (500, FLOOR)


def test_a_reset_forgets_it():
    env = game_v1(room(SPIKES, flag(600), lives=2))
    assert play(env, TO_DEATH)[-1].x == 600
    env.reset()
    assert (play(env, [NOTHING])[0].x, env.player.checkpoint) == (START_X, 0)
