"""The tuning that is traced from scripts, in the styles that Godot's users write."""

import random

import pytest
from support.godot import Scene

from platform_env import Tuning, load_level, solve
from platform_env.levels.formats.godot import player
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.scripts.values import Vector
from platform_env.levels.formats.godot.tuning.trials import Trials
from platform_env.levels.notes import game_notes
from platform_env.sim.actions import ACTIONS
from platform_env.sim.batch import Batch

HEAD = "extends CharacterBody2D\n"
FRAME = "func _physics_process(delta):\n"
FALL = "	if not is_on_floor():\n		velocity += get_gravity() * delta\n"
JUMP = '	if Input.is_action_just_pressed("jump") and is_on_floor():\n		velocity.y = -300\n'
RUN = '	velocity.x = Input.get_axis("left", "right") * 130\n'
MOVE = "	move_and_slide()\n"
PLAIN = {"run_speed": 130, "jump_speed": 300}


def script(more="", fields="", jump=JUMP, run=RUN):
    return HEAD + fields + "\n" + FRAME + FALL + jump + run + more + "\n" + MOVE


STYLES = {
    "template": (script(), PLAIN),
    "forces": (
        """const FORCE = 700
@onready var gravity := float(ProjectSettings.get_setting("physics/2d/default_gravity"))
func _physics_process(delta):
	var push := FORCE * Input.get_axis(&"left", &"right")
	if push:
		velocity.x += push * delta
	else:
		velocity.x = move_toward(velocity.x, 0, 1_100 * delta)
	velocity.x = clamp(velocity.x, -180, 180)
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = -240
	velocity.y += gravity * delta
	move_and_slide()
""",
        {"run_speed": 180, "jump_speed": 240, "acceleration": 700, "deceleration": 1100}
        | {"gravity_on_takeoff": True},
    ),
    "double jump": (
        """class_name Hero extends CharacterBody2D
var charged := false
func _physics_process(delta):
	if is_on_floor(): charged = true
	if Input.is_action_just_pressed("jump"):
		leap()
	elif Input.is_action_just_released("jump") and velocity.y < 0.0:
		velocity.y *= 0.7
	velocity.y = minf(650, velocity.y + 980 * delta)
	velocity.x = move_toward(velocity.x, Input.get_axis("left", "right") * 250, 1000 * delta)
	move_and_slide()
func leap():
	if not is_on_floor():
		if not charged:
			return
		charged = false
	velocity.y = -400 if charged else -350
""",
        {"run_speed": 250, "jump_speed": 400, "acceleration": 1000, "deceleration": 1000}
        | {"max_fall_speed": 650, "jump_cut": 0.7, "air_jumps": 1, "air_jump_speed": 350}
        | {"gravity_on_takeoff": True},
    ),
    "counters for coyote time and the buffer": (
        script(
            fields="var late := 0\nvar early := 0",
            jump="""	late = 6 if is_on_floor() else late - 1
	early = 5 if Input.is_action_just_pressed("jump") else early - 1
	if late > 0 and early > 0:
		velocity.y = -300
		late = 0
		early = 0
""",
        ),
        PLAIN | {"coyote_frames": 5, "jump_buffer_frames": 4},
    ),
    "a state machine, per tick": (
        """enum State {GROUND, AIR}
var state: State
func _physics_process(_delta):
	var way = int(Input.is_action_pressed("right")) - int(Input.is_action_pressed("left"))
	velocity.x = lerp(velocity.x, way * 200.0, 0.2)
	match state:
# A comment at the margin ends no block.
		State.GROUND when Input.is_action_pressed("jump"):
			velocity.y = -500
		State.AIR:
			velocity.y += 20 if velocity.y <= 0 else 30
	move_and_slide()
	state = State.GROUND if is_on_floor() else State.AIR
""",
        {"run_speed": 200, "jump_speed": 500, "gravity": 1200, "fall_gravity_scale": 1.5}
        | {"acceleration_share": 0.2, "deceleration_share": 0.2, "jump_repeats": True},
    ),
    "a cap on release, and slower steering": (
        script(
            '	if Input.is_action_just_released("jump"): velocity.y = max(velocity.y, -80)',
            run="""	var rate = 2000 if is_on_floor() else 500
	velocity.x = move_toward(velocity.x, Input.get_axis("left", "right") * 130, rate * delta)
""",
        ),
        PLAIN
        | {"acceleration": 2000, "deceleration": 2000, "jump_cut_speed": 80 + 980 / 60}
        | {"air_acceleration": 500, "air_deceleration": 500, "ground_steering_on_takeoff": True},
    ),
    "a sprint": (
        script('	if Input.is_action_pressed("run"): velocity.x *= 2'),
        PLAIN | {"run_speed": 260},
    ),
    "walls": (
        script(
            """	if is_on_wall_only():
		velocity.y = min(velocity.y, 40)
		if Input.is_action_just_pressed("jump"):
			velocity = Vector2(get_wall_normal().x * 120, -280)""",
        ),
        PLAIN
        | {"wall_slide_speed": 40, "wall_jump_speed": 280, "wall_jump_push": 120}
        | {"wall_jump_lock_frames": 0},
    ),
    "a dash that waits for a timer": (
        script(
            """	if is_on_floor(): can_dash = true
	if Input.is_action_just_pressed("dash") and can_dash and not dashing: dash()
	if dashing: velocity = Vector2(420, 0)""",
            """var dashing = false
var can_dash = true
func dash():
	dashing = true
	can_dash = false
	await get_tree().create_timer(0.2).timeout
	dashing = false""",
        ),
        PLAIN | {"dash_speed": 420, "dash_frames": 12},
    ),
    "a dash that slows, as often as you like": (
        script(
            """	if Input.is_action_just_pressed("dash"): left = 8
	if left: velocity = Vector2(sign(velocity.x) * (260 + 30 * left), 0); left -= 1""",
            "var left = 0",
        ),
        PLAIN | {"dash_speed": 500, "dash_frames": 8, "dash_deceleration": 1800, "dashes": 100},
    ),
    "a jump at any time": (
        script(jump=JUMP.replace(" and is_on_floor()", "")),
        PLAIN | {"air_jumps": 100},
    ),
}


def played_with(project, text, name="player.gd", **overrides):
    project.files[name] = text
    project.scene.player(script=name, **overrides)
    return project.load()


def expected(**keys):
    engine = {"platform_momentum": 1, "floor_snap": 1}
    tuning = Tuning("godot", width=10, height=14, **engine | keys)
    return {
        key: pytest.approx(v, rel=1e-4) if key != "time_unit" else v for key, v in tuning.items()
    }


def assumed(level, topic):
    return [(each.bearing, each.what) for each in level.assumptions if each.topic == topic]


@pytest.mark.parametrize("style", STYLES)
def test_styles_of_script(project, style):
    text, keys = STYLES[style]
    level = played_with(project, text)
    assert dict(level.tuning) == expected(**keys)
    assert assumed(level, "tuning") == assumed(level, "moves") == []


@pytest.mark.parametrize("style", [s for s in STYLES if s not in ("a sprint", "forces")])
def test_our_physics_follows_the_script_under_random_buttons(project, style):
    tuning = played_with(project, STYLES[style][0]).tuning
    floor = [{"kind": "solid", "rect": [0, 900, 9000, 99]}]
    flat = load_level({"size": [9000, 999], "spawn": [4500, 900], "boxes": floor})
    batch, scene, rng = Batch.of(flat, tuning), LoadedScene(project.path), random.Random(style)
    scene.start()
    trials = Trials(scene.world, player.find_player(scene, ()), Vector(5, 7))
    plain = [n for n, a in enumerate(ACTIONS[:6]) if not (a.dash or a.vertical)]
    with trials.standing():
        starts = trials.position, Vector(*batch.centres()[0])
        for action in (rng.choice(plain) for _ in range(25)):
            direction, jump = ACTIONS[action].direction, ACTIONS[action].jump
            held = ["left"] * (direction < 0) + ["right"] * (direction > 0) + ["jump"] * jump
            for _ in range(rng.randint(2, 20)):
                trials.play(frozenset(held))
                batch.step_alone(action, 1)
                gap = trials.position - starts[0] - (Vector(*batch.centres()[0]) - starts[1])
                assert gap.length() < 2 + tuning["run_speed"] / 60  # 2 px, and one frame


@pytest.mark.parametrize(
    ("expression", "speed"),
    [
        ("7 / 2 * 16", 48),
        ("7.0 / 2 * 16", 56),
        ("-7 % 4 + 50", 47),
        ("-2 ** 2 + 50", 46),
        ("40 if not 1 == 2 else 50", 40),
        ("40 if 3 not in [1, 2] and not self is Area2D else 50", 40),
        ("whole", 12),
        ("again", 70),
        ("Enemy.SPEED", 33),
        ("SPEED", 90),
        ("{a = 60}.a + Vector2(3, 4).length()", 65),
        ("doubled", 180),
    ],
)
def test_gdscripts_arithmetic_and_names(project, expression, speed):
    project.files["enemy.gd"] = "class_name Enemy extends Node\nconst SPEED = 33"
    fields = """const SPEED = 90
var whole: int = 12.9
var again = 10
var doubled: float:
	get: return 2 * SPEED
func _ready():
	again = 70
	if again > 100:
		again = 5"""
    level = played_with(project, script(fields=fields, run=RUN.replace("130", f"({expression})")))
    assert level.tuning["run_speed"] == speed


def test_a_script_in_csharp(project):
    text = """public partial class Player : CharacterBody2D
{
    public const float Speed = 210.0f; // px
    [Export] public float JumpVelocity { get; set; } = -330.0f;
    float gravity = ProjectSettings.GetSetting("physics/2d/default_gravity").AsSingle();
    public override void _PhysicsProcess(double delta)
    {
        Vector2 velocity = Velocity;
        if (!IsOnFloor()) velocity.Y += gravity * (float)delta;
        if (Input.IsActionJustPressed("jump") && IsOnFloor()) { velocity.Y = JumpVelocity; }
        Vector2 way = Input.GetVector("left", "right", "up", "down");
        velocity.X = way != Vector2.Zero ? way.X * Speed : Mathf.MoveToward(Velocity.X, 0, Speed);
        Velocity = velocity;
        MoveAndSlide();
    }
}"""
    level = played_with(project, text, "Player.cs", JumpVelocity=-360.0)
    assert dict(level.tuning) == expected(run_speed=210, jump_speed=360)


def test_the_project_gives_gravity_and_ticks(project):
    project.settings = "[physics]\ncommon/physics_ticks_per_second=120\n2d/default_gravity=2100"
    tuning = played_with(project, script()).tuning
    assert (tuning["fps"], tuning["gravity"]) == (120, 2100)


def test_overrides_reach_only_what_is_worked_out_after_them(project):
    fields = """@export var height := 50.0
var speed = height * 2
@onready var up = sqrt(2 * 980 * height)"""
    text = script(fields=fields).replace("130", "speed").replace("300", "up")
    tuning = played_with(project, text, height=90.0).tuning
    assert (tuning["run_speed"], tuning["jump_speed"]) == (100, 420)


def test_bases_resources_children_and_timers_take_part(project):
    hero = Scene("Player", "CharacterBody2D", script="player.gd")
    hero.shape(".", (10, 14))
    hero.node("Coyote", "Timer", wait_time=0.15, one_shot=True)
    hero.node("Legs", "Node", script="legs.gd")
    project.files |= {
        "base/actor.gd": "class_name Actor extends CharacterBody2D\n" + FRAME + FALL + MOVE,
        "data.gd": "extends Resource\n@export var jump = -100.0",
        "legs.gd": "extends Node\n" + FRAME + RUN.replace("velocity", "owner.velocity"),
        "player.gd": """extends Actor
@export var data: Resource
func _physics_process(delta):
	if is_on_floor() and velocity.y == 0: $Coyote.start()
	super(delta)
func _unhandled_input(event):
	if event.is_action_pressed("jump") and not $Coyote.is_stopped():
		velocity.y = data.jump
		$Coyote.stop()
""",
        "player.tscn": hero,
    }
    data = project.scene.resource("Resource", script=project.scene.link("data.gd"), jump=-345.0)
    project.scene.node("Player", "player.tscn", position=(8, -7), data=data)
    tuning = project.load().tuning
    assert (tuning["run_speed"], tuning["jump_speed"], tuning["coyote_frames"]) == (130, 345, 8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (script().replace("-300", "Stats.jump()"), "line 7 of player.gd"),
        (
            script("	velocity.y += Wind.pull()"),
            "line 9 of player.gd (velocity.y += Wind.pull())",
        ),
        (script("	if if"), "can't be parsed"),
        (script("	while true: pass"), "no button that we tried"),
        (script("	velocity.x *= 1 + Time.get_ticks_msec() / 9000.0"), "no keys give"),
    ],
)
def test_a_plain_move_that_is_not_understood_leaves_no_answer(project, text, cause):
    project.scene.area("Exit", (140, -8))
    solution = solve(played_with(project, text))
    assert (solution.verdict, solution.cause) == ("unknown", "tuning")
    assert cause in solution.doubts[0].what
    assert not assumed(project.load(tuning=PLAIN | {"gravity": 900}), "tuning")


@pytest.mark.parametrize(
    ("more", "bearing", "told"),
    [
        ('	if Input.is_action_pressed("jet"): velocity.y -= 9', "helpful", "'jet'"),
        ("	if position.x > 5000: velocity.y = -900", "helpful", "line 9 of player.gd"),
        ("	if velocity.y > 900: return", "open", "stops falling after"),
        ("	if Weather.is_windy(): velocity.x -= 40", "open", "line 9 of player.gd"),
    ],
)
def test_a_further_move_that_is_not_understood_is_assumed_away(project, more, bearing, told):
    level = played_with(project, script(more))
    assert dict(level.tuning) == expected(**PLAIN)
    ((found, what),) = assumed(level, "moves")
    assert found == bearing and told in what


@pytest.mark.parametrize(("shape", "verdict"), [("Capsule", "unknown"), ("Rectangle", "no_route")])
def test_a_round_foot_may_catch_a_ledge_that_a_box_misses_by_4_px(project, shape, verdict):
    scene, project.files["player.gd"] = project.scene, script()
    body = scene.resource(f"{shape}Shape2D", radius=10.0, height=30.0, size=(20, 30))
    scene.player((20, -15), body, script="player.gd")
    scene.body("Cliff", (120, -26.2), (80, 52.4))
    scene.area("Exit", (150, -70))
    assert solve(project.load(), windows=False).verdict == verdict


def test_a_missing_script_is_told_and_keys_settle_it(project):
    project.scene.player(script="gone.gd", floor_snap_length=8.0, platform_on_leave=2)
    level = project.load()
    (note,) = (note for note in game_notes(level, level.tuning) if "fallback" in note)
    assert "res://gone.gd is not there to read" in note and 'jump_speed = "?"' in note
    told = project.load(tuning=PLAIN)
    assert dict(told.tuning) == expected(**PLAIN, floor_snap=8, platform_momentum=0)
    assert not any("fallback" in note for note in (*told.guesses, *game_notes(told, told.tuning)))
    assert project.load(tuning="celeste").tuning == Tuning("celeste")


def test_a_script_reaches_nothing_real(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fields = """const A = A
var huge = 9 ** 9 ** 9 ** 9
func _ready():
	FileAccess.open("ran", FileAccess.WRITE).store_string("")
	OS.execute("touch", ["ran"])
	var text = "ab"
	for turn in 100: text += text
	_ready()"""
    assert dict(played_with(project, script(fields=fields)).tuning) == expected(**PLAIN)
    assert not (tmp_path / "ran").exists()


def test_another_tile_size_scales_the_tuning_with_the_level(project):
    played_with(project, script())
    level = project.load(tile_size=32)
    assert (level.tile_size, level.tuning["tile_size"], level.tuning["run_speed"]) == (32, 16, 130)
