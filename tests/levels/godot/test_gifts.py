"""Pickups that hand out single moves, to a player who has none of its own."""

import pytest

from platform_env import solve

PLAYER = """extends CharacterBody2D
var held = []
var dashing = 0
func _physics_process(delta):
	velocity += get_gravity() * delta
	velocity.x = Input.get_axis("left", "right") * 130
	var move = CHOICE
	if move == "jump": velocity.y = -300
	if move == "dash": dashing = 8
	if dashing: velocity = Vector2(sign(velocity.x) * 400, 0); dashing -= 1
	move_and_slide()
func by_its_button():
	for move in ["jump", "dash"]:
		if Input.is_action_just_pressed(move) and move in held:
			held.erase(move)
			return move
"""
PICKUP = """extends Area2D
@export var move = ""
@export var count = 1
func _ready(): body_entered.connect(give)
func give(body):
	for each in count:
		if body.held.size() < ROOM: body.held.append(move)
	queue_free()
"""
OLDEST = 'held.pop_front() if Input.is_action_just_pressed("use") else null'


def with_pickups(project, *pickups, choice="by_its_button()", room=99):
    project.files["player.gd"] = PLAYER.replace("CHOICE", choice)
    project.files["pickup.gd"] = PICKUP.replace("ROOM", str(room))
    project.scene.player(script="player.gd")
    project.scene.area("Exit", (140, -8))
    for n, (move, count) in enumerate(pickups):
        project.scene.area(f"Orb{n}", (30 + 16 * n, -8), script="pickup.gd", move=move, count=count)
    return project.load()


def doubts(level):
    return [each.what for each in level.assumptions if each.bearing == "open"]


@pytest.mark.parametrize("count", [2, 5])
def test_jumps_from_one_pool_work_in_the_air_too(project, count):
    project.scene.body("Wall", (100, -35), (16, 70))  # one jump rises 48 px
    level = with_pickups(project, ("jump", count))
    assert [(box.gives, box.uses) for box in level.pickups] == [("jump", count)]
    assert solve(level, windows=False).verdict == "beatable"


def test_a_player_may_have_a_dash_and_no_jump(project):
    level = with_pickups(project, ("dash", 1))
    keys = {key: level.tuning[key] for key in ("jump_speed", "gravity", "dash_speed")}
    assert keys == {"jump_speed": 0, "gravity": 980, "dash_speed": 400}
    assert solve(level, windows=False).verdict == "beatable"


@pytest.mark.parametrize(
    ("choice", "in_order", "doubted"),
    [("by_its_button()", None, 0), (OLDEST, True, 0), (OLDEST.replace("front", "back"), None, 1)],
)
def test_one_button_makes_the_moves_in_an_order(project, choice, in_order, doubted):
    level = with_pickups(project, ("jump", 1), ("dash", 1), choice=choice)
    assert (level.tuning.get("moves_in_order"), len(doubts(level))) == (in_order, doubted)


@pytest.mark.parametrize(("room", "doubted"), [(2, True), (3, False)])
def test_more_pickups_than_the_player_can_hold_are_a_doubt(project, room, doubted):
    level = with_pickups(project, *[("jump", 1)] * 3, room=room)
    assert any("only 2" in what for what in doubts(level)) == doubted
