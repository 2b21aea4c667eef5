"""Platforms, enemies, projectiles and lives. At 60 fps, a speed of 120 is 2 px a frame."""

import numpy as np
import pytest
from pytest import approx
from support.playing import (
    FLOOR,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    START_X,
    START_Y,
    box,
    ending,
    game,
    play,
    room,
)

WAIT = [NOTHING] * 300
UNIT = 160  # px in a unit of distance, in the observation


def raft(kind, dx, dy, **keys):
    return box(kind, 450, FLOOR, 100, 10, **{"path": [[dx, dy]], "speed": 120} | keys)


def nearest_thing(env, frames):
    """The centre of the nearest moving thing after each frame, or None."""
    centres = []
    for _ in range(frames):
        kind, dx, dy = env.step(NOTHING)[0][20:23]
        x, y = env.player.x + 20 + dx * UNIT, env.player.y + 30 + dy * UNIT
        centres.append(approx((x, y), abs=1e-3) if kind else None)
    return centres


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize("offset", [(100, 0), (-100, 0), (0, 100), (0, -100), (60, -80), (-60, 80)])
def test_a_platform_carries_the_player_there_and_back(kind, offset):
    players = play(game(room(raft(kind, *offset), floor=0)), WAIT[:220])
    for frame, player in enumerate(players, 1):
        share = 1 - abs(frame % 100 - 50) / 50
        assert (player.x - START_X, player.y - START_Y) == approx(np.multiply(offset, share))
        assert player.grounded


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_the_frame_rate_does_not_change_the_level(fps):
    env = game(room(raft("solid", 300, 0), floor=0), fps=fps)
    assert play(env, WAIT[:fps])[-1].x == approx(START_X + 120)


def test_a_path_goes_through_each_stop_and_phase_starts_it_part_way():
    enemy = box("hazard", 600, 800, 20, 20, path=[[20, 0], [20, 20]], speed=1200, phase=0.25)
    assert nearest_thing(game(room(enemy)), 4) == [(630, 830), (630, 810), (610, 810), (630, 810)]


def test_walking_adds_to_the_ride_and_a_jump_does_not_keep_it():
    players = play(game(room(raft("solid", 300, 0), floor=0)), [RIGHT, LEFT, JUMP, JUMP])
    assert [player.x - START_X for player in players] == approx([7, 4, 6, 6])


def test_whole_pixels_do_not_walk_the_player_off_a_platform():
    env = game(room(raft("solid", 90, -70, speed=37), floor=0), whole_pixels=True)
    players = play(env, WAIT * 4)
    assert all(p.grounded and p.x.is_integer() and START_X <= p.x <= 570 for p in players)


def test_a_platform_that_sinks_through_the_floor_leaves_the_player_on_it():
    level = room(box("solid", 450, 990, 100, 10, path=[[0, 99]], speed=120), spawn=[500, 990])
    assert [p.y for p in play(game(level), WAIT[:7])] == approx([932, 934, 936, 938] + [940] * 3)


@pytest.mark.parametrize("kind", ["solid", "one_way"])
def test_a_rising_platform_picks_the_player_up(kind):
    lift = box(kind, 450, 1100, 100, 1, path=[[0, -900]], speed=3000)
    player = play(game(room(lift, floor=0)), WAIT[:5])[-1]
    assert (player.y, player.grounded) == (approx(1100 - 250 - 60), True)


@pytest.mark.parametrize(("kind", "pushed"), [("solid", [0, 0, 2, 4]), ("one_way", [0] * 4)])
@pytest.mark.parametrize("side", [1, -1])
def test_only_a_solid_platform_pushes(side, kind, pushed):
    ram = box(kind, 480 - 44 * side, 950, 40, 40, path=[[200 * side, 0]], speed=120)
    assert [(p.x - START_X) * side for p in play(game(room(ram)), WAIT[:4])] == approx(pushed)


@pytest.mark.parametrize(("reach", "expected"), [(20, None), (22, (11, "hazard"))])
def test_a_squeeze_against_a_wall_kills_once_there_is_no_room(reach, expected):
    ram = box("solid", 440, 950, 40, 40, path=[[reach, 0]], speed=120)
    env = game(room(ram, box("solid", 540, 900, 1, 100)))
    assert ending(env, WAIT) == expected
    assert env.player.x == approx(500)


@pytest.mark.parametrize(("reach", "expected"), [(20, None), (22, (11, "hazard"))])
def test_a_squeeze_against_the_floor_or_a_ceiling_kills(reach, expected):
    press = box("solid", 450, 900, 100, 20, path=[[0, reach]], speed=120)
    assert ending(game(room(press)), WAIT) == expected
    roof = box("solid", 0, 900, 900, 20)
    assert ending(game(room(raft("solid", 0, -reach), roof, floor=0)), WAIT) == expected


def test_a_one_way_lift_drops_the_player_at_a_ceiling():
    env = game(room(raft("one_way", 0, -300), box("solid", 0, 900, 900, 20)))
    assert ending(env, WAIT[:60]) is None
    assert env.player.y == START_Y


def test_a_wall_scrapes_a_rider_off_without_harm():
    env = game(room(raft("solid", 300, 0), box("solid", 530, 900, 10, 99), floor=0))
    assert ending(env, WAIT)[1] == "fell"
    assert env.player.x == 490


def test_a_ride_can_end_in_the_goal():
    level = room(raft("solid", 300, 0), box("goal", 531, 900, 1, 99), floor=0)
    assert ending(game(level), WAIT) == (6, "goal")


@pytest.mark.parametrize(("reach", "expected"), [(80, None), (82, (41, "hazard"))])
def test_an_enemy_kills_if_its_patrol_reaches_the_player(reach, expected):
    enemy = box("hazard", 600, 970, 30, 30, path=[[-reach, 0]], speed=120)
    assert ending(game(room(enemy)), WAIT) == expected


def test_a_fast_enemy_and_a_fast_player_do_not_pass_through_each_other():
    enemy = box("hazard", 640, 990, 1, 1, path=[[-600, 0]], speed=9000)
    assert ending(game(room(enemy), run_speed=100, width=1), [RIGHT]) == (1, "hazard")


def launcher(position, velocity, **keys):
    return [{"position": position, "velocity": velocity, "size": 20, "period_seconds": 9} | keys]


def test_a_projectile_follows_its_parabola():
    env = game(room(launchers=launcher([600, 800], [60, -240], gravity=900)))
    seconds = np.arange(1, 41) / 60
    expected = [(600 + 60 * t, 800 - 240 * t + 450 * t * t) for t in seconds]
    assert nearest_thing(env, 40) == expected


@pytest.mark.parametrize("bounces", [0, 1, 2])
def test_a_projectile_bounces_to_its_full_height_that_many_times(bounces):
    # It drops 90 px to the floor, which takes 30 frames.
    env = game(room(launchers=launcher([700, 900], [0, 0], gravity=720, bounces=bounces)))
    centres, last = nearest_thing(env, 200), 30 + 60 * bounces
    assert centres[59::60] == [(700, 900)] * bounces + [None] * (3 - bounces)
    assert (centres[last - 2], centres[last]) == ((700, 900 + 360 * (29 / 60) ** 2), None)


def test_a_projectile_bounces_off_a_wall_and_flies_through_a_one_way_box():
    boxes = box("solid", 730, 700, 1, 200), box("one_way", 712, 700, 1, 200)
    env = game(room(*boxes, launchers=launcher([700, 800], [600, 0], bounces=1)))
    assert nearest_thing(env, 4) == [(710, 800), (720, 800), (710, 800), (700, 800)]


def test_a_launcher_fires_once_a_period():
    env = game(room(launchers=launcher([600, 800], [120, 0], period_seconds=0.5)))
    assert nearest_thing(env, 200)[4::30] == [(610, 800)] * 7


@pytest.mark.parametrize(("y", "expected"), [(930, None), (931, (36, "hazard"))])
def test_a_projectile_kills_unless_it_passes_over(y, expected):
    assert ending(game(room(launchers=launcher([600, y], [-120, 0]))), WAIT) == expected


def test_a_fast_projectile_does_not_pass_through_the_player():
    assert ending(game(room(launchers=launcher([640, 970], [-6000, 0]))), WAIT) == (2, "hazard")


@pytest.mark.parametrize("lives", [1, 3])
def test_a_lost_life_returns_the_player_to_the_spawn(lives):
    env = game(room(box("hazard", 531, 960, 40, 40), lives=lives))
    for left in range(lives - 1, 0, -1):
        assert ending(env, [RIGHT] * 2) is None
        observation, reward, terminated, _, _ = env.step(RIGHT)
        assert (env.player.x, env.player.vx, env.player.grounded) == (START_X, 0, True)
        assert (observation[13], reward, terminated) == (approx(left / lives), 0, False)
    assert ending(env, [RIGHT] * 9) == (3, "hazard")


def test_the_world_and_the_clock_run_on_through_a_lost_life():
    enemy = box("hazard", 600, 800, 20, 20, path=[[200, 0]], speed=120)
    env = game(room(enemy, box("hazard", 521, 960, 9, 9), lives=9, time_limit_seconds=0.1))
    play(env, [RIGHT] * 3)
    assert nearest_thing(env, 1) == [(618, 810)]
    assert ending(env, WAIT) == (2, "timeout")
