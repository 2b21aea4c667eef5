"""What an area is, by what its scripts do when the player comes in."""

import pytest
from support.godot import PLAYER, SQUARE, Raw, Scene

from platform_env import load_level, solve
from platform_env.levels.recipe import recipe_text

AREA = """extends Area2D
@export var power = 500
func _ready():
	body_entered.connect(touch)
func touch(body):
	if not body is CharacterBody2D:
		return
"""


OPENS, SHUTS = (f"$'../Gate/Shape'.disabled = {flag}" for flag in ("true", "false"))


def with_area(project, statements, name="Thing", **more):
    project.files |= {"player.gd": PLAYER, "thing.gd": AREA + f"	{statements}\n"}
    project.scene.player(script="player.gd")
    project.scene.area(name, (72, -8), script="thing.gd", **more)
    return project.load()


def kinds(level):
    return [box.kind for box in level.boxes if box.kind != "solid"]


@pytest.mark.parametrize(
    ("statements", "kind"),
    [
        ("get_tree().reload_current_scene()", "hazard"),
        ("get_tree().call_deferred('reload_current_scene')", "hazard"),
        ("get_tree().change_scene_to_file('res://level.tscn')", "hazard"),
        ("get_tree().change_scene_to_file('res://game_over.tscn')", "hazard"),
        ("body.health -= 1", "hazard"),
        ("body.global_position = Vector2(8, -7)", "hazard"),
        ("get_parent().game_over()", "hazard"),
        ("get_tree().change_scene_to_file('res://two.tscn')", "goal"),
        (
            "await get_tree().create_timer(2).timeout\n	get_tree().change_scene_to_packed(x)",
            "goal",
        ),
        ("emit_signal('level_completed')", "goal"),
        ("Manager.restart()", "hazard"),
        (
            "if x: get_tree().change_scene_to_file(x)\n	else: get_tree().change_scene_to_file(y)",
            "goal",
        ),
        ("body.score += 1\n	queue_free()", None),
        ("$Sound.play()", None),
    ],
)
def test_a_touch_tells_the_role(project, statements, kind):
    level = with_area(project, statements)
    assert kinds(level) == [kind] * bool(kind)
    assert not level.ignored


@pytest.mark.parametrize(
    "statements", ["emit_signal('touched')", "$'../../Boss'.wake()", "get_tree().paused = true"]
)
def test_a_touch_that_leads_out_of_the_scene_is_not_taken_as_harmless(project, statements):
    assert [thing.what for thing in with_area(project, statements).ignored] == ["Thing"]


@pytest.mark.parametrize("polls", [False, True])
def test_the_players_own_area_tells_what_kills(project, polls):
    dies = "get_tree().reload_current_scene()"
    polling = f"	if $Skin.has_overlapping_areas() or $Skin.has_overlapping_bodies(): {dies}\n"
    project.files["player.gd"] = PLAYER + (polling if polls else f"func ouch(_other): {dies}")
    scene = project.scene
    skin = scene.area("Skin", (0, 0), parent=scene.player(script="player.gd"), collision_mask=2)
    for signal in ("body_entered", "area_entered") * (not polls):
        scene.connect(skin, signal, "Player", "ouch")
    scene.area("Thing", (72, -8), collision_layer=2)
    scene.tiles([(6, -1, 0)], scene.tile_set(SQUARE, **{"physics_layer_0/collision_layer": 2}))
    assert project.rects(project.load(), "hazard") == [(64, -16, 16, 16), (96, -16, 16, 16)]


def test_an_instance_finds_a_unique_name_of_the_level(project):
    trap = Scene("Thing", "Area2D", script="thing.gd")
    trap.shape(".")
    project.files |= {
        "thing.tscn": trap,
        "thing.gd": AREA + "	%Rules.hear()",
        "player.gd": PLAYER,
    }
    project.files["rules.gd"] = "extends Node\nfunc hear(): get_tree().reload_current_scene()"
    project.scene.player(script="player.gd")
    project.scene.node("Rules", "Node", script="rules.gd", unique_name_in_owner=True)
    project.scene.node("Thing", "thing.tscn", position=(72, -8))
    assert kinds(project.load()) == ["hazard"]


def test_a_script_outranks_the_name_of_a_pickup(project):
    assert kinds(with_area(project, "get_tree().change_scene_to_file(x)", "Coin")) == ["goal"]


def test_a_spring_has_its_exported_speed_and_a_written_recipe_keeps_it(project, tmp_path):
    project.scene.area("Pad", (120, -8), script="thing.gd")
    level = with_area(project, "body.velocity.y = -power", power=650)
    assert [box.launch for box in level.boxes if box.kind == "spring"] == [(0, -500), (0, -650)]
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(recipe_text(project.path, recipe))
    assert load_level(recipe) == level


def test_a_spring_may_want_a_fall_on_to_it(project):
    level = with_area(project, "if body.velocity.y > 0: body.velocity.y = -power")
    assert [box.launch for box in level.boxes if box.kind == "spring"] == [(0, -500)]


def test_signals_are_followed_through_the_scene_and_an_autoload(project):
    project.settings = '[autoload]\nBus="*res://bus.gd"'
    project.files["bus.gd"] = """extends Node
signal ping
func _ready(): ping.connect(func(): get_tree().reload_current_scene())"""
    project.files["relay.gd"] = "extends Node\nfunc hear(_body): Bus.ping.emit()"
    project.files["player.gd"] = PLAYER
    project.scene.player(script="player.gd")
    project.scene.node("Relay", "Node", script="relay.gd")
    project.scene.connect(project.scene.area("Thing", (72, -8)), "body_entered", "Relay", "hear")
    assert kinds(project.load()) == ["hazard"]


@pytest.mark.parametrize(
    ("statements", "told"),
    [
        ("body.speed = 20", "Thing changes how the player moves"),
        ("body.position.x += 300", "Thing takes the player elsewhere"),
        (f"{OPENS}\n	body_exited.connect(func(_b): {SHUTS})", "A touch of Thing moves or"),
        (f"{OPENS}\n	await get_tree().create_timer(9).timeout\n	{SHUTS}", "switches Gate"),
        ("create_tween().tween_property($'../Gate', 'position:y', -90, 1)", "switches Gate"),
        ("if body.score > 3: $'../Gate/Shape'.disabled = true", "switches Gate/Shape"),
    ],
)
def test_what_acts_on_the_player_or_the_level_is_a_doubt(project, statements, told):
    project.scene.area("Exit", (140, -8))
    project.scene.body("Gate", (110, -100), (16, 200))
    solution = solve(with_area(project, statements), windows=False)
    assert solution.verdict == "unknown" and told in solution.doubts[0].what


@pytest.mark.parametrize(
    "takes", ["$'../Gate'.queue_free()", OPENS, "body.score = 9; queue_free()"]
)
def test_what_takes_a_gate_away_for_good_is_its_key(project, tmp_path, takes):
    project.files["lock.gd"] = AREA + "	if body.score == 9: get_parent().queue_free()"
    project.scene.area("Exit", (140, -8))
    gate = project.scene.body("Gate", (110, -100), (16, 200))
    if "score" in takes:
        project.scene.area("Lock", (0, 92), (20, 16), parent=gate, script="lock.gd")
    level = with_area(project, takes)
    assert {box.kind: box.name for box in level.boxes if box.name} == {
        "door": "Thing",
        "key": "Thing",
    }
    solution = solve(level, windows=False)
    assert (solution.verdict, solution.doubts) == ("beatable", ())
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(recipe_text(project.path, recipe))
    assert load_level(recipe) == level


@pytest.mark.parametrize(("height", "doubts"), [(16, 0), (200, 1)])
def test_it_stays_beside_a_route_that_cannot_avoid_it_until_accepted(project, height, doubts):
    project.scene.area("Exit", (140, -8))
    solution = solve(with_area(project, "body.speed = 20", size=(16, height)), windows=False)
    assert (solution.verdict, len(solution.doubts)) == ("beatable", doubts)
    assert not solve(project.load(accept="scripts"), windows=False).doubts


def test_an_exit_that_we_cannot_open_leaves_the_verdict_unknown_until_accepted(project):
    level = with_area(project, "if body.score > 3: get_tree().change_scene_to_file(x)")
    solution = solve(level, windows=False)
    (doubt,) = solution.doubts
    assert (solution.verdict, doubt.fix) == ("unknown", 'accept = ["exit"]')
    assert "line 8 of thing.gd (if body.score > 3" in doubt.what
    solution = solve(project.load(accept="exit"), windows=False)
    assert (solution.verdict, solution.doubts) == ("beatable", ())


LEAVES = "get_tree().change_scene_to_file(x)"


@pytest.mark.parametrize(
    "waiting",
    [
        f"func _process(_d):\n	if near: {LEAVES}",
        f"func _process(_d):\n	if near and Input.is_action_just_pressed('use'): {LEAVES}",
        f"func _input(e):\n	if near and e is InputEventKey and e.keycode == KEY_E: {LEAVES}",
        f"func _input(e):\n	if near and e is InputEventMouseButton and e.pressed: {LEAVES}",
    ],
)
@pytest.mark.parametrize("owner", ["Thing", "Rules"])
def test_a_door_may_wait_for_a_frame_or_a_press_in_any_script(project, waiting, owner):
    script = f"var near = false\n{waiting}"
    project.files["rules.gd"] = f"extends Node\n{script * (owner == 'Rules')}"
    project.scene.node("Rules", "Node", script="rules.gd")
    level = with_area(project, f"$'../{owner}'.near = true\n{script * (owner == 'Thing')}")
    assert (kinds(level), [each.topic for each in level.assumptions]) == (["goal"], ["rounding"])


@pytest.mark.parametrize(("ageing", "doubts"), [("age += delta", 1), ("pass", 0)])
def test_a_needed_pickup_that_expires_is_a_doubt(project, ageing, doubts):
    project.files["exit.gd"] = AREA + f"	if body.score: {LEAVES}"
    project.scene.area("Door", (140, -8), script="exit.gd")
    takes = "if age < 20: body.score += 1\n	queue_free()\nvar age = 0.0\n"
    level = with_area(project, f"{takes}func _process(delta): {ageing}")
    assert ["expire" in each.what for each in solve(level, windows=False).doubts] == [True] * doubts


def test_a_script_that_counts_the_pickups_in_each_frame_wins_the_level(project):
    counts = f"func _process(_d):\n	if $'../Player'.score == 2: {LEAVES}"
    project.files["rules.gd"] = f"extends Node\n{counts}"
    project.scene.node("Rules", "Node", script="rules.gd")
    project.scene.area("Thing2", (40, -8), script="thing.gd")
    level = with_area(project, "body.score += 1\n	queue_free()")
    assert (level.collect, [each.topic for each in level.assumptions]) == ("Thing", ["rounding"])


@pytest.mark.parametrize("count", [2, 1])
def test_an_exit_needs_its_pickups_and_fewer_may_do(project, tmp_path, count):
    project.files["exit.gd"] = AREA + f"	if body.score >= {count}: get_parent().win()"
    project.scene.area("Door", (140, -8), script="exit.gd")
    project.scene.area("Thing2", (40, -8), script="thing.gd")
    level = with_area(project, "body.score += 1\n	queue_free()")
    assert [box.needs for box in level.boxes if box.kind == "goal"] == ["Thing"]
    fixes = [each.fix for each in level.assumptions if "only 1 of its 2" in each.what]
    assert fixes == ['empty = ["./Thing"]'] * (count == 1)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(recipe_text(project.path, recipe))
    assert load_level(recipe) == level
    assert not project.load(empty="Thing").pickups


@pytest.mark.parametrize(("spends", "uses"), [("", 0), ("; has_wings = false", 1)])
def test_a_pickup_gives_a_move(project, spends, uses):
    flaps = f"""	if is_on_floor(): has_flapped = false
	elif Input.is_action_just_pressed("jump") and has_wings and not has_flapped:
		velocity.y = -250; has_flapped = true{spends}
	move_and_slide()
var has_wings = false
var has_flapped = false"""
    with_area(project, "body.has_wings = true\n	queue_free()")
    project.files["player.gd"] = PLAYER.replace("	move_and_slide()", flaps)
    level = project.load()
    assert [(box.gives, box.uses) for box in level.pickups] == [("air_jump", uses)]
    assert (level.tuning["air_jumps"], level.tuning["air_jump_speed"]) == (1, 250)


@pytest.mark.parametrize(
    ("opening", "is_told"),
    [
        ("func _process(_d):\n	if $'../Player'.position.x > 99:", True),
        ("func _process(_d):\n	if $'../Player'.health <= 0:", False),
        ("func _process(_d):\n	if Input.is_action_just_pressed('reset'):", False),
    ],
)
def test_a_script_that_ends_the_level_by_itself_is_assumed_away(project, opening, is_told):
    project.files["rules.gd"] = f"extends Node\n{opening} get_tree().reload_current_scene()"
    project.scene.node("Rules", "Node", script="rules.gd")
    level = with_area(project, "pass")
    assert any("may end the level" in each.what for each in level.assumptions) == is_told


SENDS_BACK = "$'../Player'.position = Vector2(8, -7)"


@pytest.mark.parametrize("ending", ["get_tree().reload_current_scene()", SENDS_BACK, "game_over()"])
@pytest.mark.parametrize(
    "clock",
    [
        "func _ready():\n	await get_tree().create_timer(30).timeout\n	",
        "var left = 30.0\nfunc _process(delta):\n	left -= delta\n	if left <= 0: ",
    ],
)
def test_a_clock_is_the_time_limit(project, clock, ending):
    project.files["rules.gd"] = f"extends Node\n{clock}{ending}"
    project.scene.node("Rules", "Node", script="rules.gd")
    level = with_area(project, LEAVES)
    assert (level.time_limit_seconds, [a.topic for a in level.assumptions]) == (30, ["rounding"])


def test_a_clock_for_something_else_is_no_time_limit(project):
    project.files["rules.gd"] = "extends Node\nfunc respawn(): pass"
    rules = project.scene.node("Rules", "Node", script="rules.gd")
    timer = project.scene.node("Timer", "Timer", rules, autostart=True, wait_time=6)
    project.scene.connect(timer, "timeout", rules, "respawn")
    assert with_area(project, LEAVES).time_limit_seconds > 6


def test_a_fall_that_leads_to_the_top_is_a_doubt(project):
    with_area(project, LEAVES)
    project.files["player.gd"] = PLAYER + "	if position.y > 40: position.y = -90"
    (doubt,) = solve(project.load(), windows=False).doubts
    assert "in a fall" in doubt.what


def test_a_script_that_sends_the_player_back_on_a_condition_is_a_doubt(project):
    project.files["rules.gd"] = (
        f"extends Node\nfunc _process(_d):\n	if randf() > 0.9: {SENDS_BACK}"
    )
    project.scene.node("Rules", "Node", script="rules.gd")
    (doubt,) = solve(with_area(project, LEAVES), windows=False).doubts
    assert doubt.what == "The script of Rules moves the player."


@pytest.mark.parametrize("own", [True, False])
def test_a_depth_at_which_a_script_kills_is_a_hazard(project, own):
    dies = "position.y >= 20: get_tree().reload_current_scene()"
    project.files["rules.gd"] = f"extends Node\nfunc _process(_d):\n	if $'../Player'.{dies}"
    project.files["player.gd"] = PLAYER + f"	if {dies}" * own
    project.scene.node("Rules", "Node", **{} if own else {"script": "rules.gd"})
    project.scene.player(script="player.gd")
    project.scene.area("Exit", (140, -8))
    level = project.load()
    assert [rect[1] for rect in project.rects(level, "hazard")] == [20 + 7]  # the feet
    assert [each.topic for each in level.assumptions] == ["rounding"]


def test_a_body_that_floats_to_and_fro_follows_its_track(project):
    project.files |= {"player.gd": PLAYER}
    project.files["bob.gd"] = """extends CharacterBody2D
var way = 1
func _physics_process(_delta):
	velocity.y = 30 * way
	move_and_slide()
	if abs(position.y + 50) >= 15: way = -way
"""
    project.scene.player(script="player.gd")
    project.scene.body("Spike", (80, -50), type="CharacterBody2D", script="bob.gd")
    (box,) = (box for box in project.load().boxes if box.moves)
    assert (box.track[-1][0], box.sweep[3]) == pytest.approx((2, 16 + 30), abs=0.5)


@pytest.mark.parametrize("stomps", ["body.velocity.y > 0", "position.y - body.position.y > 9"])
def test_a_harmful_walker_is_an_enemy_at_its_own_speed_and_may_be_stomped(project, stomps):
    crab = Scene("Crab", "CharacterBody2D", script="crab.gd", collision_layer=0)
    crab.shape(".")
    crab.connect(crab.area("Claws", (0, 0)), "body_entered", ".", "pinch")
    project.files |= {"crab.tscn": crab, "player.gd": PLAYER}
    project.files["crab.gd"] = f"""extends CharacterBody2D
func _physics_process(_delta):
	velocity.x = -35
	move_and_slide()
func pinch(body):
	if {stomps}: body.velocity.y = -210
	else: body.health -= 1
"""
    project.scene.player(script="player.gd")
    project.scene.node("Crab", "crab.tscn", position=(80, -8))
    level = project.load()
    assert [(box.kind, box.speed) for box in level.boxes if box.moves] == [("enemy", 35)]
    assert level.tuning["stomp_speed"] == 210


def test_a_ladders_script_gives_the_climb(project):
    climbs = (
        '	if on_ladder: velocity.y = Input.get_axis("up", "down") * 60\n	move_and_slide()'
    )
    with_area(project, "body.on_ladder = true", "Ladder")
    project.files["player.gd"] = PLAYER.replace("	move_and_slide()", climbs) + "var on_ladder"
    level = project.load()
    assert (kinds(level), level.tuning["climb_speed"]) == (["ladder"], 60)
    assert [each.topic for each in level.assumptions] == ["rounding", "goal"]


def test_what_a_script_adds_at_the_start_is_in_the_level(project):
    hero = Scene("Knight", "CharacterBody2D", script="player.gd")
    hero.shape(".", (10, 14))
    hero.node("Camera2D", "Camera2D")
    project.files |= {"knight.tscn": hero, "player.gd": PLAYER}
    project.files["setup.gd"] = """extends Node
func _ready():
	var knight = preload("res://knight.tscn").instantiate()
	knight.position = Vector2(40, -7)
	add_child(knight)
	var wall = StaticBody2D.new()
	var holder = CollisionShape2D.new()
	holder.shape = RectangleShape2D.new()
	holder.shape.size = Vector2(8, 40)
	wall.position = Vector2(100, -20)
	wall.add_child(holder)
	add_child(wall)
"""
    project.scene.node("Setup", "Node", script="setup.gd")
    level = project.load()
    assert project.spawn(level) == (40, 0)
    assert project.rects(level, "solid") == [(96, -40, 8, 40)]


def with_cannon(project, speed, touch):
    """It fires once a second from (150, -40), and a wall stands 100 px to its left."""
    ball = Scene("Ball", "Area2D", script="ball.gd")
    ball.shape(".", (4, 4))
    project.files |= {"ball.tscn": ball, "player.gd": PLAYER}
    project.files["ball.gd"] = f"""extends Area2D
func _ready(): body_entered.connect(touch)
func _physics_process(delta): position.x += {speed} * delta
func touch(body):
	if body is CharacterBody2D: {touch}
	queue_free()"""
    project.files["cannon.gd"] = """extends Node2D
@export var ball: PackedScene
func fire(): add_child(ball.instantiate())"""
    scene = project.scene
    cannon = scene.node(
        "Cannon", "Node2D", position=(150, -40), script="cannon.gd", ball=scene.link("ball.tscn")
    )
    scene.connect(scene.node("Timer", "Timer", cannon, autostart=True), "timeout", cannon, "fire")
    scene.body("Wall", (42, -40))
    scene.player(script="player.gd")
    scene.area("Exit", (30, -8))
    return project.load()


def test_steady_shots_fly_as_far_as_a_wall(project):
    level = with_cannon(project, -60, "get_tree().reload_current_scene()")
    shots = [box for box in level.boxes if box.kind == "hazard"]
    assert [box.sweep[2] for box in shots] == pytest.approx([100 + 4] * 2, abs=1.5)
    assert [(box.period_seconds, box.active[-1][0]) for box in shots] == [(2, 1), (2, 0)]
    assert not solve(level, windows=False).doubts


@pytest.mark.parametrize(("touch", "doubts"), [("body.die()", 1), ("body.score += 1", 0)])
def test_aimed_shots_are_a_doubt_wherever_they_are_fired_if_they_harm(project, touch, doubts):
    level = with_cannon(project, "sign($'../../Player'.position.x - 150)", touch)
    told = [doubt.what for doubt in solve(level, windows=False).doubts]
    assert told == ["The script of Cannon adds things that collide, which are left out."] * doubts


@pytest.mark.parametrize("trigger", ["animation", "sight", "screen"])
def test_an_enemy_that_shoots_is_a_doubt_whatever_sets_it_off(project, trigger):
    ball, scene = Scene("Ball", "Area2D", script="ball.gd"), project.scene
    ball.shape(".")
    project.files |= {"ball.tscn": ball, "ball.gd": AREA + "	body.die()"}
    project.files["boss.gd"] = """extends CharacterBody2D
func wake(): $Clock.start()
func fire(_body = null):
	if randf() < 0.5: add_child(preload("res://ball.tscn").instantiate())"""
    boss = scene.body("Boss", (150, -40), type="CharacterBody2D", script="boss.gd")
    scene.connect(scene.node("Clock", "Timer", boss), "timeout", boss, "fire")
    if trigger == "animation":
        call = {"times": Raw("PackedFloat32Array(0)"), "values": [{"method": "fire"}]}
        track = {"type": "method", "path": Raw('NodePath(".")'), "keys": call}
        clip = scene.resource("Animation", {f"tracks/0/{k}": v for k, v in track.items()})
        library = scene.resource("AnimationLibrary", _data={"attack": clip})
        scene.node("Moves", "AnimationPlayer", boss, libraries={"": library})
    elif trigger == "sight":
        scene.connect(scene.area("Eyes", (0, 0), parent=boss), "body_entered", boss, "fire")
    else:
        notifier = scene.node("Seen", "VisibleOnScreenNotifier2D", boss)
        scene.connect(notifier, "screen_entered", boss, "wake")
    (doubt,) = solve(with_area(project, LEAVES), windows=False).doubts
    assert "Boss adds things that collide" in doubt.what


def test_beside_a_script_that_wins_names_make_no_second_goal(project):
    project.files["flag.gd"] = AREA + "	$Sound.play()"
    project.scene.area("Flag", (30, -8), script="flag.gd")
    project.scene.node("End", "Marker2D", position=(40, -8))
    assert project.rects(with_area(project, LEAVES), "goal") == [(64, -16, 16, 16)]


def test_exits_to_different_scenes_are_a_doubt_until_one_is_named(project):
    project.files["back.gd"] = AREA + "	get_tree().change_scene_to_file('res://one.tscn')"
    project.scene.area("Door", (30, -8), script="back.gd")
    level = with_area(project, "get_tree().change_scene_to_file('res://three.tscn')")
    (doubt,) = solve(level, windows=False).doubts
    assert doubt.fix == 'goal = "./Thing"'
    level = project.load(goal="./Thing")
    assert (kinds(level), solve(level, windows=False).doubts) == (["goal"], ())


@pytest.mark.parametrize("arms", ["monitoring = true", "get_node('Shape').disabled = false"])
def test_a_hazard_that_another_script_arms_is_in_the_level(project, arms):
    scene, is_shape = project.scene, "Shape" in arms
    waits = "await get_tree().create_timer(0.3).timeout"
    project.files["rules.gd"] = f"extends Node\nfunc _ready():\n	{waits}\n	$'../Beam'.{arms}"
    project.files["beam.gd"] = AREA + "	body.die()"
    scene.node("Rules", "Node", script="rules.gd")
    beam = scene.node("Beam", "Area2D", position=(40, -8), script="beam.gd", monitoring=is_shape)
    scene.shape(beam, disabled=is_shape)
    assert sorted(kinds(with_area(project, LEAVES))) == ["goal", "hazard"]


def test_an_exit_that_a_script_enables_needs_the_pickups_that_do_so(project):
    scene = project.scene
    project.files["exit.gd"] = AREA + f"	{LEAVES}"
    scene.shape(scene.node("Portal", "Area2D", position=(140, -8), script="exit.gd"), disabled=True)
    level = with_area(project, "$'../Portal/Shape'.disabled = false\n	queue_free()")
    assert [box.needs for box in level.boxes if box.kind == "goal"] == ["Thing"]


@pytest.mark.parametrize(("does", "runs"), [("$'../Player'.speed = 90", 90), (LEAVES, 130)])
def test_a_start_button_is_pressed_unless_it_leaves_the_scene(project, does, runs):
    project.files["ui.gd"] = f"extends Button\nfunc _ready(): pressed.connect(func(): {does})"
    project.scene.node("StartButton", "Button", script="ui.gd")
    assert with_area(project, "pass").tuning["run_speed"] == runs


def test_tiles_with_a_linear_velocity_are_a_conveyor(project):
    belt = {"0:0/0/physics_layer_0/linear_velocity": Raw("Vector2(50, 0)")}
    project.scene.tiles([(2, -3, 0)], project.scene.tile_set(SQUARE, atlas=belt))
    project.scene.player()
    assert {box.surface_speed for box in project.load().boxes} == {0, 50}
