"""Slopes. PLAIN runs 5 px a frame with a 40×60 px body, whose bottom corner touches the slope."""

import numpy as np
import pytest
from pytest import approx
from support.playing import (
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    RIGHT_JUMP,
    START_X,
    box,
    ending,
    feet,
    game,
    play,
    room,
)
from support.randomness import random_hills


def hill(kind="solid"):
    """Up by 80 px from x = 600 to 760, flat to 840, and down by 80 px to 920."""
    return room(
        box(kind, 600, FLOOR - 80, 160, 80, slope="up"),
        box(kind, 760, FLOOR - 80, 80, 80),
        box(kind, 840, FLOOR - 80, 80, 80, slope="down"),
    )


def height_on_hill(x):
    return max(min((x + 40 - 600) / 2, 80, 920 - x), 0)


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize("speed", [0.7, 5, 33.3, 100])
def test_a_hill_is_walked_both_ways_at_full_speed_without_leaving_the_ground(kind, speed):
    frames = int(500 / speed)
    players = play(game(hill(kind), run_speed=speed), [RIGHT] * frames + [LEFT] * frames)
    steps = [*range(1, frames + 1), *range(frames - 1, -1, -1)]
    assert [player.x for player in players] == approx([START_X + speed * n for n in steps])
    assert [FLOOR - 60 - player.y for player in players] == approx(
        [height_on_hill(player.x) for player in players], abs=1e-6
    )
    assert all(player.grounded and player.landed_frame < 0 for player in players)


@pytest.mark.parametrize("seed", range(30))
def test_where_any_slopes_meet_the_feet_keep_to_the_highest_ground_beneath_them(seed):
    rng = np.random.default_rng(seed)
    boxes = random_hills(rng, 600, FLOOR, 24)
    xs = [each["rect"][0] for each in boxes] + [sum(boxes[-1]["rect"][::2])]
    ys = [each["rect"][1] + each["rect"][3] * (each.get("slope") == "up") for each in boxes]
    width, speed = rng.uniform(1, 60), rng.choice([3, rng.uniform(3, 100)])
    env = game(room(*boxes), width=width, run_speed=speed, whole_pixels=seed % 3 == 0)
    frames = int((xs[-1] - 400) / int(speed)) + 1
    players = play(env, [RIGHT, NOTHING] * frames + [LEFT] * (frames + 1))
    assert max(player.x for player in players) > xs[-1]
    assert players[-1].x + width < xs[0]
    for player in players:
        under = np.clip(xs, player.x, player.x + width)
        assert player.y + 60 == approx(np.interp(under, xs, [*ys, FLOOR]).min(), abs=1e-5)
        assert player.grounded and player.landed_frame < 0


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize("gravity", [0.5, 50])
def test_a_fall_lands_on_a_slope_and_does_not_slide(kind, gravity):
    players = play(game(hill(kind) | {"spawn": [680, 500]}, gravity=gravity), [NOTHING] * 60)
    assert {(p.x, p.y + 60) for p in players if p.grounded} == {(660, FLOOR - height_on_hill(660))}


@pytest.mark.parametrize("kind", ["solid", "one_way"])
def test_a_spawn_on_a_slope_is_raised_until_the_corner_rests_on_it(kind):
    player = game(hill(kind) | {"spawn": [680, FLOOR - 40]}).player
    assert (player.y + 60, player.grounded) == (FLOOR - 50, True)


@pytest.mark.parametrize("action", [JUMP, RIGHT_JUMP])
def test_a_jump_from_a_slope_is_as_high_as_any(action):
    heights = feet(game(hill() | {"spawn": [680, FLOOR - 50]}), [action] * 23)
    assert heights == approx([FLOOR - 50 - 12 * n + 0.25 * n * (n + 1) for n in range(1, 24)])


def test_running_off_a_slopes_top_is_a_fall_with_no_upward_speed():
    env = game(room(box("solid", 520, FLOOR - 40, 40, 40, slope="up")))
    assert feet(env, [RIGHT] * 17)[-3:] == [960, 960.5, 961.5]


@pytest.mark.parametrize(("gap", "x"), [(0, 580), (0.01, 560)])
def test_a_slope_whose_foot_is_above_the_ground_is_a_step(gap, x):
    env = game(room(box("solid", 600, FLOOR - 80 - gap, 160, 80, slope="up")))
    assert play(env, [RIGHT] * 20)[-1].x == x


@pytest.mark.parametrize(("kind", "x"), [("solid", 560), ("one_way", 780)])
def test_the_tall_side_is_a_wall_unless_the_slope_is_one_way(kind, x):
    players = play(game(room(box(kind, 600, FLOOR - 80, 160, 80, slope="down"))), [RIGHT] * 60)
    assert (players[-1].x, {player.y + 60 for player in players}) == (x, {FLOOR})


@pytest.mark.parametrize(("kind", "rest"), [("solid", FLOOR), ("one_way", 910)])
def test_the_underside_is_a_ceiling_unless_the_slope_is_one_way(kind, rest):
    env = game(room(box(kind, 400, 900, 160, 40, slope="up")))
    assert feet(env, [JUMP] * 60)[-1] == rest


@pytest.mark.parametrize(("headroom", "x"), [(60, 780), (59, 718)])
def test_a_ceiling_stops_the_climb_where_the_head_meets_it(headroom, x):
    level = hill()
    level["boxes"].append(box("solid", 500, FLOOR - 80 - headroom - 9, 500, 9))
    assert play(game(level), [RIGHT] * 60)[-1].x == x


@pytest.mark.parametrize(("top", "outcome"), [(FLOOR - 40, None), (FLOOR - 41, (2, "hazard"))])
def test_a_fast_climb_touches_what_pokes_out_of_the_slope_and_not_what_is_buried(top, outcome):
    level = hill()
    level["boxes"].append(box("hazard", 680, top, 10, 10))
    assert ending(game(level, run_speed=100), [RIGHT] * 3) == outcome


def test_a_platform_pushes_the_player_up_a_slope():
    level = hill()
    level["boxes"].append(box("solid", 440, 800, 40, 200, path=[[300, 0]], speed=120))
    player = play(game(level), [NOTHING] * 100)[-1]
    assert (player.x, player.y + 60) == approx((680, FLOOR - height_on_hill(680)))


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize(("height", "x"), [(11.5, 470), (11.6, 480)])
def test_corner_correction_never_nudges_the_feet_under_a_slope(kind, height, x):
    """The jump is at 11.5 px when a corner that overlaps the body by 10 px bars its way."""
    slope = box(kind, 470, FLOOR - height, 10, height, slope="down")
    env = game(room(slope, box("solid", 510, 900, 90, 28)), corner_correction=10)
    assert play(env, [JUMP] * 2)[-1].x == x
