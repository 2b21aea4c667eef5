"""Tracks, boxes that come and go, conveyors, and what a player keeps of a floor's speed."""

import json

import numpy as np
import pytest
from support.playing import (
    FLOOR,
    JUMP,
    NOTHING,
    RIGHT,
    START_X,
    box,
    ending,
    feet,
    game_v1,
    play,
    room,
    speeds,
)

from platform_env import InputError, Tuning, load_level
from platform_env.levels.recipe import recipe_text
from platform_env.sim.batch import Batch

TRACK = [[0, 0, 0], [0.5, 0, 0], [1, 30, -120], [2, 0, 0]]
FIRST_HALF = {"period_seconds": 1, "active": [[0, 0.5]]}
SECOND_HALF = {"period_seconds": 1, "active": [[0.5, 1]]}


def standing_on(kind="solid", **keys):
    return room(box(kind, 300, 800, 400, 10, **keys), spawn=[500, 800])


@pytest.mark.parametrize("fps", [30, 60])
def test_a_rider_follows_the_track_round_and_round(fps):
    players = play(game_v1(standing_on(track=TRACK), fps=fps), [NOTHING] * 5 * fps)
    seconds, (times, dx, dy) = np.arange(1, 5 * fps + 1) / fps % 2, np.transpose(TRACK)
    assert [each.x for each in players] == pytest.approx(START_X + np.interp(seconds, times, dx))
    assert [each.y for each in players] == pytest.approx(740 + np.interp(seconds, times, dy))


def test_a_phase_starts_a_track_part_way():
    level = room(box("hazard", 0, 500, 9, 9, track=TRACK, phase=0.5))
    assert Batch.of(load_level(level)).scene(0).things[0].rect == (30, 380, 9, 9)


def test_a_track_that_ends_elsewhere_jumps_back_with_no_rider_and_hits_nothing_on_the_way():
    level = standing_on(track=[[0, 0, 0], [1, 600, 0]])
    last = play(game_v1(level), [NOTHING] * 70)[-1]
    assert (last.x, last.grounded) == (pytest.approx(START_X + 590), False)
    over = [[0, 0, 0], [0.2, 0, -200], [0.4, 400, -200], [0.6, 400, 0], [1, 400, 0]]
    assert ending(game_v1(room(box("hazard", 300, 960, 9, 9, track=over))), [NOTHING] * 130) is None


@pytest.mark.parametrize("kind", ["hazard", "enemy", "goal", "solid"])
@pytest.mark.parametrize(("start", "frame"), [(0.5, 30), (0.501, 31)])
def test_a_box_acts_from_the_frame_on_which_it_comes(kind, start, frame):
    level = room(box(kind, 490, 960, 9, 9, period_seconds=1, active=[[start, 1]]))
    assert ending(game_v1(level), [NOTHING] * 40) == (frame, "goal" if kind == "goal" else "hazard")


@pytest.mark.parametrize("kind", ["solid", "one_way", "ladder"])
def test_a_floor_that_goes_drops_the_player(kind):
    assert feet(game_v1(standing_on(kind, **FIRST_HALF)), [NOTHING] * 31)[28:] == [
        800,
        800.5,
        801.5,
    ]


def test_a_wall_stops_the_player_only_while_it_is_there():
    players = play(game_v1(room(box("solid", 530, 900, 9, 100, **FIRST_HALF))), [RIGHT] * 30)
    assert [player.x for player in players[-3:]] == [490, 490, 495]


@pytest.mark.parametrize(("kind", "field"), [("key", "keys"), ("checkpoint", "checkpoint")])
def test_what_is_away_is_not_taken(kind, field):
    env = game_v1(room(box(kind, 490, 960, 9, 9, **SECOND_HALF)))
    assert speeds(env, [NOTHING] * 30, field)[-2:] == [0, 1]


def test_an_agent_sees_how_soon_a_box_comes_or_goes():
    timing = {"period_seconds": 8, "active": [[7, 8], [0, 1], [0.5, 3]]}
    env = game_v1(room(box("hazard", 600, 960, 40, 40, **timing)))
    slot = env.observation_names.index("thing_0_kind")
    seen = [env.step(NOTHING)[0][slot : slot + 2] for _ in range(8 * 60)][29::60]
    assert [-kind for kind, _ in seen] == pytest.approx([1, 0.9, 0.7, 0.1, 0.1, 0.2, 0.4, 1])
    assert {dx for _, dx in seen} == {120 / 160}


@pytest.mark.parametrize("kind", ["solid", "one_way"])
def test_a_conveyor_carries_only_feet_that_are_on_it(kind):
    env = game_v1(standing_on(kind, surface_speed=-120))
    places = speeds(env, [NOTHING, RIGHT, JUMP, NOTHING], "x")
    assert places == [START_X - 2, START_X + 1, START_X - 1, START_X - 1]


def test_a_conveyor_stops_at_a_wall_and_ends_at_its_edge():
    belt = box("solid", 400, FLOOR, 200, 9, surface_speed=600)
    assert play(game_v1(room(belt)), [NOTHING] * 30)[-1].x == 600
    assert play(game_v1(room(belt, box("solid", 555, 900, 9, 100))), [NOTHING] * 30)[-1].x == 515


def test_an_agent_sees_a_conveyor_as_a_sideways_spring():
    env = game_v1(standing_on(surface_speed=-120))
    seen = dict(zip(env.observation_names, env.step(NOTHING)[0], strict=True))
    assert (seen["spring_launch_x"], seen["spring_launch_y"]) == pytest.approx((-0.3, 0))


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize("rise", [-2, 2])
def test_a_jump_keeps_a_share_of_the_floors_velocity(share, rise):
    level = standing_on(path=[[0, -60 * rise]], speed=120, surface_speed=180)
    env = game_v1(level, platform_momentum=share, air_acceleration=0)
    _, off, later = play(env, [NOTHING, JUMP, NOTHING])
    assert (off.vx, off.vy) == pytest.approx((3 * share, -11.5 - rise * share))
    assert (later.vx, later.vy) == pytest.approx((off.vx, off.vy + 0.5))


@pytest.mark.parametrize(("snap", "stays"), [(2.5, True), (2.49, False)])
def test_feet_follow_a_slope_down_only_as_far_as_the_snap(snap, stays):
    hill = box("solid", 480, 800, 400, 200, slope="down")
    player = play(game_v1(room(hill, spawn=[500, 800]), floor_snap=snap), [RIGHT])[0]
    assert (player.grounded, player.y + 60) == (stays, 802.5 if stays else 800.5)


def test_a_run_off_a_slope_is_a_take_off_and_its_landing_slides():
    hill = room(box("solid", 480, 800, 400, 200, slope="down"), spawn=[500, 800])
    env = game_v1(hill, floor_snap=1, gravity_on_takeoff=False, run_speed=4.8)
    first, *_, last, landed = play(env, [RIGHT] * 11)
    assert (first.y + 60, last.grounded, landed.grounded) == (800, False, True)
    # It would fall 27.5 px where the slope drops 26.4. Of the rest, 0.5 / (1 + 0.5²) goes across.
    across = 11 * 4.8 + 1.1 * 0.4
    assert (landed.x, landed.y + 60) == pytest.approx((480 + across, 800 + across / 2))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"track": [[0, 0, 0], [2, 9, 0], [2, 0, 0]]}, "must rise, but 2 s comes after 2 s"),
        ({"track": [[1, 0, 0], [2, 9, 0]]}, "starts at 0 seconds"),
        ({"track": [[0, 0], [9, 0]]}, r"\[seconds, dx, dy\]"),
        ({"track": TRACK, "path": [[9, 0]]}, "Keep one"),
        ({"track": TRACK, "kind": "ladder"}, "a ladder can't move"),
        ({"period_seconds": 2}, "go together"),
        ({"active": [[0, 1]]}, "go together"),
        ({"period_seconds": 2, "active": [[1, 3]]}, "within period_seconds"),
        ({"period_seconds": 2, "active": [0, 1]}, r"\[from, to\]"),
        ({"slope": "up", **FIRST_HALF}, "a slope can't"),
        ({"kind": "hazard", "surface_speed": 9}, "only a solid or one_way"),
    ],
)
def test_a_slip_is_named(keys, cause):
    with pytest.raises(InputError, match=cause):
        load_level(room(box("solid", 0, 500, 9, 9) | keys))


@pytest.mark.parametrize("keys", [{"track": TRACK, "phase": 0.2}, FIRST_HALF, {"surface_speed": 9}])
def test_a_recipe_gives_the_same_box_and_only_such_files_have_format_3(keys, tmp_path):
    drawn = load_level({"map": "S..\n#.x", "solid": ["#", {"what": "x", **keys}]})
    listed = load_level({"map": "S..\n#..", "boxes": [box("solid", 80, 40, 40, 40, **keys)]})
    assert set(drawn.boxes) == set(listed.boxes)
    stored = json.loads(json.dumps(drawn.to_dict()))
    assert (stored["format"], load_level(stored)) == (3, drawn)
    assert load_level(room()).to_dict()["format"] == 2
    (tmp_path / "a.txt").write_text("S..\n#.x")
    solid = ["#", {"what": "x", **keys}]
    assert "format = 3" in recipe_text(tmp_path / "a.txt", tmp_path / "a.toml", solid=solid)


def test_only_a_tuning_with_a_newer_key_has_format_3(tmp_path):
    for tuning, number in ((Tuning("celeste"), 2), (Tuning(floor_snap=1), 3)):
        tuning.save(tmp_path / "a.toml")
        assert (tmp_path / "a.toml").read_text().startswith(f"format = {number}")
        assert Tuning(tmp_path / "a.toml") == tuning


def test_the_default_time_limit_allows_for_each_wait():
    slow = box("one_way", 0, 500, 9, 9, period_seconds=200, active=[[199, 200]])
    assert load_level(room(slow)).time_limit_seconds == load_level(room()).time_limit_seconds + 200
