"""Hit points and the part that can be hurt. Running right, the front is at 520 + 5 × the frame."""

import pytest
from support.playing import FLOOR, JUMP, NOTHING, RIGHT, box, ending, game_v1, play, room

SPIKES = box("hazard", 400, 980, 200, 20)  # under the spawn


@pytest.mark.parametrize("kind", ["hazard", "enemy"])
@pytest.mark.parametrize(("points", "safe"), [(1, 9), (2, 0), (2, 9), (4, 3)])
def test_each_hit_takes_a_point_and_then_none_lands_for_a_while(kind, points, safe):
    env = game_v1(room(SPIKES | {"kind": kind}), hit_points=points, invulnerable_frames=safe)
    assert ending(env, [NOTHING] * 30) == (1 + (points - 1) * (safe + 1), "hazard")


def test_the_safe_time_is_a_second_unless_given():
    assert ending(game_v1(room(SPIKES), hit_points=2, fps=30), [NOTHING] * 99) == (32, "hazard")


def test_a_pit_and_a_crush_take_every_point():
    assert ending(game_v1(room(floor=0), hit_points=9), [NOTHING] * 99)[1] == "fell"
    press = box("solid", 400, 900, 200, 30, path=[[0, 60]], speed=60)
    assert ending(game_v1(room(press, SPIKES), hit_points=9), [NOTHING] * 99) == (11, "hazard")


def test_points_are_parts_of_a_life_and_a_new_life_has_them_all():
    env = game_v1(room(SPIKES, lives=2), hit_points=2, invulnerable_frames=0)
    slot = env.observation_names.index("lives")
    assert [env.step(NOTHING)[0][slot] for _ in range(4)] == [0.75, 0.5, 0.25, 0]


def test_a_hit_throws_the_player_up_and_back():
    env = game_v1(room(box("hazard", 524, 980, 9, 20)), hit_points=2, knockback_speed=4)
    hit, *after = play(env, [RIGHT] * 11)
    assert (hit.damage, hit.vx, hit.vy) == (1, -4, -4)
    assert [player.vx for player in after] == [-4] * 9 + [5]


@pytest.mark.parametrize(("left", "is_hurt"), [(515, False), (514.99, True)])
def test_only_the_middle_of_the_width_is_hurt(left, is_hurt):
    env = game_v1(room(box("hazard", left, 900, 9, 99)), hurt_width=20)
    assert bool(ending(env, [RIGHT])) == is_hurt


@pytest.mark.parametrize(("top", "is_hurt"), [(FLOOR - 10, False), (FLOOR - 10.01, True)])
def test_only_the_middle_of_the_height_is_hurt(top, is_hurt):
    env = game_v1(room(box("hazard", 540, top, 9, 99)), hurt_height=40)
    assert bool(ending(env, [RIGHT] * 20)) == is_hurt


def test_the_whole_body_wins_and_stomps():
    small = {"hurt_width": 1, "hurt_height": 1}
    assert ending(game_v1(room(box("goal", 524, 990, 9, 9)), **small), [RIGHT]) == (1, "goal")
    env = game_v1(room(box("enemy", 519, 990, 9, 9)), stomp_speed=5, **small)
    assert play(env, [JUMP] + [NOTHING] * 50)[-1].stomped == 1
