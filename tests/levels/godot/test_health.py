"""The player's health and hurtbox, as its scripts and its scene have them."""

import pytest
from support.godot import PLAYER

from platform_env import solve
from platform_env.files import parse_toml

HIT = """var safe = false
func hit(_other = null):
	if safe: return
	health -= 1
	if health <= 0: get_tree().reload_current_scene()
"""
GRACE = "	safe = true\n	await get_tree().create_timer(1.05).timeout\n	safe = false\n"
TRAP = "extends Area2D\nfunc _ready(): body_entered.connect(func(body): {})"


def with_thorns(project, script, height=200):
    """They stand between the player and the exit."""
    project.files |= {"player.gd": PLAYER + script, "thorns.gd": TRAP.format("body.hit()")}
    project.scene.player(script="player.gd")
    project.scene.area("Thorns", (72, -8), (16, height), script="thorns.gd")
    project.scene.area("Exit", (140, -8))
    return project.load()


def test_health_and_a_grace_are_keys_and_the_player_may_take_a_hit(project):
    level = with_thorns(project, HIT + GRACE)
    assert (level.tuning["hit_points"], level.tuning["invulnerable_frames"]) == (3, 60)
    solution = solve(level, windows=False)
    assert (solution.verdict, solution.doubts) == ("beatable", ())


@pytest.mark.parametrize(("height", "doubts"), [(16, 0), (200, 1)])
def test_a_knockback_is_a_doubt_where_the_route_needs_a_hit(project, height, doubts):
    level = with_thorns(project, HIT + "	velocity.y = -90\n" + GRACE, height)
    assert level.tuning["knockback_speed"] == 90
    assert len(solve(level, windows=False).doubts) == doubts


@pytest.mark.parametrize(("y", "has_keys"), [(-60, False), (40, True)])
def test_hit_points_would_soften_what_kills_outright_unless_that_is_a_pit(project, y, has_keys):
    project.files["acid.gd"] = TRAP.format("get_tree().reload_current_scene()")
    project.scene.area("Acid", (30, y), script="acid.gd")
    assert ("hit_points" in with_thorns(project, HIT + GRACE).tuning) == has_keys


def test_where_the_keys_do_not_fit_the_doubt_offers_them(project):
    solution = solve(with_thorns(project, HIT), windows=False)
    (doubt,) = solution.doubts
    assert (solution.verdict, doubt.fix) == ("unknown", "tuning = {hit_points = 3}")
    assert solve(project.load(**parse_toml(doubt.fix)), windows=False).verdict == "beatable"


@pytest.mark.parametrize(
    ("size", "keys", "told"),
    [((6, 8), (6, 8), False), ((10, 14), (None, None), False), ((20, 8), (None, 8), True)],
)
def test_a_hurtbox_gives_the_part_that_can_be_hurt(project, size, keys, told):
    project.files["player.gd"] = PLAYER + "func ouch(_area): get_tree().reload_current_scene()"
    scene = project.scene
    player = scene.player(script="player.gd")
    scene.area("Reach", (0, 0), (40, 40), parent=player, collision_mask=2)
    skin = scene.area("Skin", (0, 0), size, parent=player, collision_mask=2)
    scene.connect(skin, "area_entered", player, "ouch")
    scene.area("Thing", (72, -8), collision_layer=2)
    level = project.load()
    assert (level.tuning.get("hurt_width"), level.tuning.get("hurt_height")) == keys
    assert any("5 px beyond" in each.what for each in level.assumptions) == told
