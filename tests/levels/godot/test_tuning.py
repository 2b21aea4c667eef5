"""The tuning that is guessed from scripts, in the styles that Godot's users write."""

import math

import pytest
from support.godot import Scene

from platform_env import Tuning
from platform_env.levels.notes import game_notes

TEMPLATE = """extends CharacterBody2D
const SPEED = 130.0  # px
const JUMP_VELOCITY = -300.0
# const GRAVITY = 5
func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_action_just_pressed("ui_accept") and is_on_floor():
		velocity.y = JUMP_VELOCITY
	var way := Input.get_axis("ui_left", "ui_right")
	velocity.x = way * SPEED if way else move_toward(velocity.x, 0, SPEED)
	move_and_slide()
"""
STYLES = {
    "template": (TEMPLATE, {"run_speed": 130, "jump_speed": 300}),
    "forces": (
        """const WALK_FORCE = 700
const WALK_MAX_SPEED = 180
const STOP_FORCE = 1_100
const JUMP_SPEED = 240
@onready var gravity := float(ProjectSettings.get_setting("physics/2d/default_gravity"))
func _physics_process(delta):
	var push := WALK_FORCE * Input.get_axis(&"left", &"right")
	if push:
		velocity.x += push * delta
	else:
		velocity.x = move_toward(velocity.x, 0, STOP_FORCE * delta)
	velocity.y += gravity * delta
	move_and_slide()
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = -JUMP_SPEED
""",
        {"run_speed": 180, "jump_speed": 240, "acceleration": 700, "deceleration": 1100}
        | {"gravity_on_takeoff": True},
    ),
    "double jump": (
        """class_name Hero extends CharacterBody2D
const WALK_SPEED = 250.0
const ACCELERATION_SPEED = WALK_SPEED * 4.0
const JUMP_VELOCITY = -600.0
const TERMINAL_VELOCITY = 650
var gravity: int = ProjectSettings.get("physics/2d/default_gravity")
var _double_jump_charged := false
func _physics_process(delta):
	if Input.is_action_just_pressed("jump"):
		leap()
	elif Input.is_action_just_released("jump") and velocity.y < 0.0:
		velocity.y *= 0.7
	velocity.y = minf(TERMINAL_VELOCITY, velocity.y + gravity * delta)
	velocity.x = move_toward(velocity.x, wanted(), ACCELERATION_SPEED * delta)
	move_and_slide()
""",
        {"run_speed": 250, "jump_speed": 600, "acceleration": 1000, "deceleration": 1000}
        | {"max_fall_speed": 650, "jump_cut": 0.7, "air_jumps": 1, "gravity_on_takeoff": True},
    ),
    "exports": (
        """@tool
@export_range(0, 900, 10, "suffix:px/s") var speed: float = 450.0:
	set = _set_speed
@export
var jump_velocity = -800.0
@export_range(0, 100, 5, "suffix:%") var jump_cut_factor: float = 25
@export_range(0, 0.5, 1 / 60.0) var coyote_time: float = 5.0 / 60.0
@export var jump_buffer := 0.1
@export var double_jump: bool = false
var coyote_timer: float = 0
var double_jump_armed := false
func _physics_process(delta):
	if Input.is_action_just_released("jump") and velocity.y < 0:
		velocity.y *= (
			1 - jump_cut_factor / 100.0
		)
""",
        {"run_speed": 450, "jump_speed": 800, "jump_cut": 0.75}
        | {"coyote_frames": 5, "jump_buffer_frames": 6},
    ),
    "height and time": (
        """@export var move_speed = 200
@export var jump_height := 64.0
@export var jump_time_to_peak := 0.4
@export var jump_time_to_descent := 0.2
@onready var jump_velocity := -2.0 * jump_height / jump_time_to_peak
@onready var jump_gravity := 2.0 * jump_height / pow(jump_time_to_peak, 2)
@onready var fall_gravity := 2.0 * jump_height / jump_time_to_descent ** 2
""",
        {"run_speed": 200, "jump_speed": 320, "gravity": 800, "fall_gravity_scale": 4},
    ),
    "per tick, with a speed called a height": (
        """const GRAVITY = 20
const ACCEL = 50
const MAXSPEED = 200
const JUMP_HEIGHT = 500
const FRICTION = 0.2
func _physics_process(_delta):
	velocity.y += GRAVITY
	velocity.x = min(velocity.x + ACCEL, MAXSPEED)
	velocity.x = lerp(velocity.x, 0.0, FRICTION)
	velocity.y = -JUMP_HEIGHT
""",
        {"run_speed": 200, "jump_speed": 500, "gravity": 1200, "acceleration": 3000}
        | {"deceleration_share": 0.2},
    ),
    "numbers in the statements": (
        """func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * 1.5 * delta
	if hurt:
		velocity.y = -100
	if Input.is_action_just_pressed("jump"):
		velocity.y = -350
	velocity.x = direction * 90
""",
        {"run_speed": 90, "jump_speed": 350, "gravity": 1470},
    ),
    "extras": (
        """var speed = 100
var sprint_speed = 160
var jump_force = 310
@export var max_jumps = 3
const WALL_JUMP_VELOCITY = -280
const WALL_JUMP_PUSHBACK = 120
const WALL_SLIDE_SPEED = 40
const DASH_SPEED = 420
const DASH_DURATION = 0.2
const COYOTE_FRAMES = 7
""",
        {"run_speed": 160, "jump_speed": 310, "air_jumps": 2, "wall_jump_speed": 280}
        | {"wall_jump_push": 120, "wall_slide_speed": 40, "dash_speed": 420, "dash_frames": 12}
        | {"coyote_frames": 7},
    ),
}


def played_with(project, script, name="player.gd", **overrides):
    project.files[name] = script
    project.scene.player(script=name, **overrides)
    return project.load()


def expected(**keys):
    return pytest.approx(dict(Tuning("godot", width=10, height=14, **keys)))


@pytest.mark.parametrize("style", STYLES)
def test_styles_of_script(project, style):
    script, keys = STYLES[style]
    level = played_with(project, script)
    assert dict(level.tuning) == expected(**keys)
    for key in keys:
        assert any(guess.startswith(f"Guessed the tuning's {key} = ") for guess in level.guesses)
    assert not any("fallback" in note for note in game_notes(level, level.tuning))


def test_a_script_in_csharp(project):
    script = """public partial class Player : CharacterBody2D
{
    public const float Speed = 210.0f; // px
    [Export] public float JumpVelocity { get; set; } = -330.0f;
    /* private float Gravity = 5f; */
}"""
    level = played_with(project, script, "Player.cs", JumpVelocity=-360.0)
    assert dict(level.tuning) == expected(run_speed=210, jump_speed=360)


def test_the_project_gives_gravity_and_ticks(project):
    project.settings = "[physics]\ncommon/physics_ticks_per_second=120\n2d/default_gravity=2100"
    tuning = played_with(project, TEMPLATE + "const COYOTE_TIME = 0.1").tuning
    assert (tuning["fps"], tuning["gravity"], tuning["coyote_frames"]) == (120, 2100, 12)


def test_overrides_reach_only_what_is_worked_out_after_them(project):
    script = """@export var height := 50.0
var speed = height * 2
@onready var jump_speed = sqrt(2 * 980 * height)
"""
    tuning = played_with(project, script, height=90.0).tuning
    assert (tuning["run_speed"], tuning["jump_speed"]) == (100, 420)


def test_bases_resources_and_timers_hold_numbers_too(project):
    project.files["base/actor.gd"] = "extends CharacterBody2D\nclass_name Actor\nvar speed = 170"
    project.files["walker.gd"] = "extends Actor\nconst MAX_FALL_SPEED = 500"
    project.files["data.gd"] = "extends Resource\n@export var jump_velocity = -100.0"
    player = Scene("Player", "CharacterBody2D", script="player.gd")
    player.shape(".", (10, 14))
    player.node("CoyoteTimer", "Timer", wait_time=0.15)
    project.files |= {"player.tscn": player, "player.gd": 'extends "walker.gd"'}
    data = project.scene.resource(
        "Resource", script=project.scene.link("data.gd"), jump_velocity=-345.0
    )
    project.scene.node("Player", "player.tscn", position=(8, -7), movement_data=data)
    keys = {"run_speed": 170, "jump_speed": 345, "max_fall_speed": 500, "coyote_frames": 9}
    assert dict(project.load().tuning) == expected(**keys)


def test_overrides_count_though_the_script_is_missing(project):
    project.scene.player(script="gone.gd", jump_height=100, friction=0.4, floor_snap_length=8.0)
    level = project.load()
    assert dict(level.tuning) == expected(jump_speed=math.sqrt(196_000), deceleration_share=0.4)
    assert "The player's script res://gone.gd is not there to read." in level.guesses


def test_numbers_that_find_no_place_are_told(project):
    script = (
        TEMPLATE
        + "const KNOCKBACK = 90\n@export var lives = 3\nconst MAX_FALL_SPEED = 1e9\nvar t = 0"
    )
    said = "\n".join(played_with(project, script).guesses)
    assert "no place in the tuning: KNOCKBACK = 90, lives = 3." in said
    assert "not used: MAX_FALL_SPEED in player.gd would make max_fall_speed 1e+09." in said


def test_a_verdict_says_when_its_jump_is_a_fallback(project):
    level = played_with(project, "const SPEED = 120\nvar jump_velocity = Stats.jump()")
    (note,) = (note for note in game_notes(level, level.tuning) if "fallback" in note)
    assert "jump_speed = 400" in note and "run_speed" not in note
    told = project.load(tuning={"jump_speed": 333})
    assert dict(told.tuning) == expected(run_speed=120, jump_speed=333)
    assert not any("fallback" in note for note in (*told.guesses, *game_notes(told, told.tuning)))
    assert project.load(tuning="celeste").tuning == Tuning("celeste")


def test_a_script_is_never_run(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = (
        "const SPEED = open('ran', 'w').write('')\nconst JUMP_SPEED = 9 ** 9 ** 9 ** 9\nconst A = A"
    )
    assert dict(played_with(project, script).tuning) == expected()
    assert not (tmp_path / "ran").exists()


def test_another_tile_size_scales_the_tuning_with_the_level(project):
    played_with(project, TEMPLATE)
    level = project.load(tile_size=32)
    assert (level.tile_size, level.tuning["tile_size"], level.tuning["run_speed"]) == (32, 16, 130)
