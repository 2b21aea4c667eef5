"""What a scene's nodes become. Their geometry is checked against the engine in test_recorded."""

import math

import pytest
from support.godot import RAMP, SHELF, SQUARE, Raw, Scene, packed, write_project

from platform_env.levels import load_level
from platform_env.levels.listing import level_files
from platform_env.levels.locating import editor_map
from platform_env.levels.notes import game_notes, hint
from platform_env.levels.recipe import recipe_text


def left_out(level):
    return sorted({thing.what for thing in level.ignored})


def test_the_player_gives_the_spawn_and_the_body(project):
    project.scene.player((40, -20), (10, 14), scale=(2, 1))
    level = project.load()
    assert project.spawn(level) == (40, -13)
    assert (level.tuning["width"], level.tuning["height"], level.tile_size) == (20, 14, 16)


@pytest.mark.parametrize("sign", ["group", "file", "camera", "input", "recipe"])
def test_a_player_of_another_name_is_found(project, sign):
    scene = project.scene
    scene.body("Crab", (100, -8), type="CharacterBody2D", script="crab.gd")
    more = {"group": {"groups": ["players"]}, "file": {"script": "player.gd"}}
    more["input"] = {"script": "knight.gd"}
    project.files["knight.gd"] = 'func _process(_d):\n\tif Input.is_action_pressed("x"): pass'
    knight = scene.body("Knight", (40, -8), type="CharacterBody2D", **more.get(sign, {}))
    if sign == "camera":
        scene.node("Camera2D", "Camera2D", knight)
    level = project.load(**{"spawn": "Knight"} if sign == "recipe" else {})
    assert level.spawn == (48 + 40, 64) and level.tuning["width"] == 16
    assert left_out(level) == ["Crab"]


def test_the_projects_player_is_put_on_a_marker(project):
    player = Scene("Player", "CharacterBody2D", position=(300, 300))
    player.shape(".", (6, 12), position=(0, -6))
    project.files["actors/player.tscn"] = player
    project.scene.node("PlayerStart", "Marker2D", position=(72, -20))
    level = project.load()
    assert project.spawn(level) == (72, -20) and level.tuning["height"] == 12
    assert any("res://actors/player.tscn" in guess for guess in level.guesses)


def test_the_players_mask_says_what_it_stands_on(project):
    project.scene.player(collision_mask=5)
    for name, layer in {"A": 1, "B": 2, "C": 6}.items():
        project.scene.body(name, (16 * layer, -40), collision_layer=layer)
    assert project.rects(project.load(), "solid") == [(8, -48, 16, 16), (88, -48, 16, 16)]


def test_an_area_counts_only_if_it_and_the_player_can_meet(project):
    scene = project.scene
    scene.area(
        "Hurtbox",
        (0, 0),
        parent=scene.player(collision_layer=2),
        collision_layer=0,
        collision_mask=8,
    )
    scene.area("Spikes", (40, -8), collision_mask=2)
    scene.area("Spikes2", (72, -8), collision_mask=4)
    scene.area("Spikes3", (104, -8), collision_mask=0, collision_layer=8)
    assert project.rects(project.load(), "hazard") == [(32, -16, 16, 16), (96, -16, 16, 16)]


@pytest.mark.parametrize(
    ("name", "more", "kind"),
    [
        ("Killzone", {}, "hazard"),
        ("MovingSaw3", {}, "hazard"),
        ("Thing", {"groups": ["hazards"]}, "hazard"),
        ("Thing", {"script": "traps/lava_pool.gd"}, "hazard"),
        ("Thing", {"collision_layer": 4}, "hazard"),
        ("Thing", {"values": {"metadata/deadly": True}}, "hazard"),
        ("LevelExit", {}, "goal"),
        ("Ladder", {}, "ladder"),
        ("CheckpointFlag", {}, "checkpoint"),
        ("Coin", {}, None),
        ("PlayerDetector", {}, None),
    ],
)
def test_what_an_area_is(project, name, more, kind):
    project.settings = '[layer_names]\n2d_physics/layer_3="Hazards"'
    project.scene.player()
    project.scene.area(name, (72, -8), **more)
    level = project.load()
    assert [box.kind for box in level.boxes if box.kind != "solid"] == [kind] * bool(kind)
    assert "Thing" not in left_out(level)


def test_names_above_a_thing_count_unless_they_are_the_levels(project):
    scene = project.scene = Scene("LavaLevel")
    cave = scene.node("SpikeCave", "Node2D")
    scene.tiles([(column, 0, 0) for column in range(10)], parent=cave)
    scene.body("Ledge", (40, -40), parent=cave)
    scene.body("GoalPost", (72, -40))
    scene.area(
        "Area2D", (104, -8), parent=scene.node("Pool", "Node2D", scene.node("Hazards", "Node"))
    )
    scene.player()
    level = project.load()
    assert project.rects(level, "solid") == [(32, -48, 16, 16), (64, -48, 16, 16)]
    assert project.rects(level, "hazard") == [(96, -16, 16, 16)] and not level.has_goal


def test_an_enemy_is_one_thing_whatever_its_areas(project):
    slime = Scene("Slime", script="slime.gd")
    slime.area("Killzone", (0, -5), (10, 10))
    slime.area("Sight", (0, 0), (200, 200))
    project.files["slime.tscn"] = slime
    project.scene.player()
    project.scene.node("Bob", "slime.tscn", position=(80, 0))
    assert [thing.what for thing in project.load(enemies=False).ignored] == ["enemy"]
    (enemy,) = (box for box in project.load().boxes if box.path)
    assert enemy.rect[2:] == (10, 10)


def test_what_a_script_may_change_is_listed_and_a_hint_settles_it(project, tmp_path):
    scene = project.scene
    scene.player()
    scene.body("Plank", (40, -40), script="plank.gd", width=2, values={"one_way": True})
    scene.body("Crate", (72, -8), type="RigidBody2D")
    scene.area("Spring", (104, -8))
    scene.body("Lift", (136, -40), type="AnimatableBody2D")
    level = project.load()
    assert left_out(level) == ["Crate", "Spring", "the movement of Lift", "the script of Plank"]
    assert project.rects(level, "one_way") == [(32, -48, 16, 16)]
    for thing in level.ignored:
        recipe = tmp_path / "recipe.toml"
        recipe.write_text(f'source = "game/level.tscn"\n{hint(level, thing).line}')
        assert left_out(load_level(recipe)) == [w for w in left_out(level) if w != thing.what]


def test_one_way_shapes_and_tiles(project):
    scene = project.scene
    scene.player()
    scene.tiles([(1, -3, 0), (2, -3, 0)], scene.tile_set(SHELF, one_way=[0]))
    scene.body("Shelf", (104, -40), (16, 4), one_way=True)
    scene.body("Valve", (136, -40), (16, 4), one_way=True, rotation=1.5708)
    level = project.load()
    assert project.rects(level, "one_way") == [(16, -48, 32, 4), (96, -42, 16, 4)]
    assert left_out(level) == ["Valve"]


def test_a_slope_is_a_wall_above_the_players_floor_angle(project):
    scene = project.scene
    scene.tiles([(2, -1, 0), (5, -1, 1)], scene.tile_set(RAMP, [(0, 8), (8, -8), (8, 8)]))
    scene.player()
    assert [box.rect[2:] for box in project.load().boxes if box.slope] == [(16, 16)]
    scene.node("Player", floor_max_angle=1.2)
    assert [box.rect[2:] for box in project.load().boxes if box.slope] == [(16, 16), (8, 16)]


def test_tiles_are_hazards_by_their_data_or_their_layers_name(project):
    scene = project.scene
    scene.player()
    data = {"custom_data_layer_0/name": "deadly"}
    marked = scene.tile_set(SQUARE, SQUARE, atlas={"1:0/0/custom_data_0": True}, **data)
    scene.tiles([(2, -3, 0), (3, -3, 1)], marked, "Foreground")
    scene.old_tiles({"Clouds": [(5, -3, 0)], "Spikes": [(7, -1, 0)]}, scene.tile_set(None))
    level = project.load()
    assert project.rects(level, "solid") == [(32, -48, 16, 16)]
    assert project.rects(level, "hazard") == [(48, -48, 16, 16), (112, -16, 16, 16)]
    assert project.rects(project.load(hazard="Clouds"), "hazard") == [(80, -48, 16, 16)]


def test_an_endless_kill_zone_spans_the_level_and_does_not_enlarge_it(project):
    scene = project.scene
    scene.player()
    size = project.load().size
    scene.area("Killzone", (0, 40), scene.resource("WorldBoundaryShape2D"))
    scene.area("Lava", (0, 30), (100_000, 4))
    level = project.load()
    assert level.size == size
    assert project.rects(level, "hazard") == [(-48, 28, 256, 4), (-48, 40, 256, 24)]


def test_no_goal_is_guessed_and_any_node_can_be_one(project):
    project.scene.player()
    coins = project.scene.node("Coins", "Node")
    for index, name in enumerate(["Coin", "Coin2"]):
        project.scene.area(name, (40 + 32 * index, -8), parent=coins)
    assert not project.load().has_goal
    assert project.rects(project.load(goal="Coin2"), "goal") == [(64, -16, 16, 16)]
    assert project.rects(project.load(goal="./Coins/Coin"), "goal") == [(32, -16, 16, 16)]
    assert project.rects(project.load(goal="right"), "goal")[0][0] == 152


def test_pauses_are_kept_in_a_track(project):
    project.scene.player()
    lift = project.scene.body("Lift", (40, -40), (32, 8), "AnimatableBody2D")
    project.scene.animate(lift, {0: (40, -40), 1: (40, -40), 5: (140, -40), 10: (40, -40)})
    level = project.load()
    (box,) = (box for box in level.boxes if box.moves)
    assert box.track == ((0, 0, 0), (1, 0, 0), (5, 100, 0), (10, 0, 0))
    assert project.rects(level, "solid") == [(24, -44, 32, 8)]


def test_a_ball_on_a_turning_arm_goes_round(project):
    scene = project.scene
    scene.player()
    arm = scene.node("Arm", "Node2D", position=(80, -60))
    scene.area("Saw", (40, 0), scene.resource("CircleShape2D", radius=2), parent=arm)
    scene.animate(arm, {0: 0.0, 2: math.tau}, ".:rotation")
    level = project.load()
    track = next(box.track for box in level.boxes if box.moves)
    assert [math.hypot(dx + 40, dy) for _, dx, dy in track] == pytest.approx(
        [40] * len(track), abs=0.01
    )
    assert not any(thing.may_lead_on for thing in level.ignored)


@pytest.mark.parametrize(
    "animation",
    [
        {"keys": {0: 0.0, 2: 3.0}, "track": ".:rotation"},
        {"keys": {0: (40, -40), 2: (90, -40)}, "loop_mode": 0},
    ],
)
def test_an_animation_that_we_cannot_follow_is_listed(project, animation):
    project.scene.player()
    project.scene.animate(
        project.scene.body("Bar", (40, -40), type="AnimatableBody2D"), **animation
    )
    level = project.load()
    assert left_out(level) == ["the animation of Bar"]
    assert project.rects(level, "solid") == [(32, -48, 16, 16)]


def test_a_spinning_saw_is_only_a_saw(project):
    scene = project.scene
    scene.player()
    saw = scene.area("Saw", (80, -40), scene.resource("CircleShape2D"))
    scene.animate(saw, {0: 0.0, 1: 6.28}, ".:rotation")
    assert not any(thing.may_lead_on for thing in project.load().ignored)


def test_older_spellings_read_the_same(project):
    project.scene.player()
    level = project.load()
    numbers = [0, 0, *(n for x in range(10) for n in (x, *[0] * 11))]
    project.scene.node("Floor", tile_map_data=packed("Byte", numbers))
    project.scene.node(
        "Label", "Label", text='a "b"\n[node]', tags=Raw('Array[StringName]([&"x"])')
    )
    assert project.load() == level
    project.path.write_bytes(b"\xef\xbb\xbf" + project.scene.text(3).replace("\n", "\r\n").encode())
    assert load_level(project.path) == level


def test_a_moved_scene_is_found_by_its_uid(project):
    part = Scene("Part", "StaticBody2D")
    part.shape(".")
    project.scene.player()
    project.scene.node("Part", "old.tscn", position=(40, -40))
    project.scene = project.scene.text().replace(
        'path="res://old', 'uid="uid://b1" path="res://old'
    )
    project.files["new/part.tscn"] = part.text().replace("format=4", 'format=4 uid="uid://b1"')
    assert project.rects(project.load(), "solid") == [(32, -48, 16, 16)]


def test_a_copy_without_project_godot_finds_its_root(tmp_path):
    part, scene = Scene("Part", "StaticBody2D"), Scene()
    part.shape(".")
    scene.node("Part", "parts/part.tscn")
    scene.player()
    part.save(tmp_path / "parts" / "part.tscn")
    level = load_level(scene.save(tmp_path / "levels" / "one.tscn"))
    assert [box.rect[2:] for box in level.boxes] == [(16, 16)]


def test_a_written_recipe_gives_the_same_level(project, tmp_path):
    scene = project.scene
    scene.player()
    scene.area("Flag", (140, -8))
    scene.body("Flag2", (100, -40))
    scene.area("Spikes", (72, -8))
    scene.area("Thing", (40, -8))
    level = project.load()
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(recipe_text(project.path, recipe))
    assert load_level(recipe) == level


def test_places_are_told_in_the_editors_columns_and_rows(project):
    project.scene.player()
    project.scene.tiles([(-3, -2, 0)], name="Ledges")
    ledge = min(box.rect for box in project.load().boxes)
    assert str(editor_map(project.path).locate(ledge)) == "layer 'Ledges', column -3, row -2"


def test_a_folder_lists_its_levels_and_not_their_parts(project):
    player, bare, menu = Scene("Player", "CharacterBody2D"), Scene(), Scene("Menu", "Control")
    player.shape(".")
    bare.body("Ground", (0, 0))
    boxes = Scene()
    boxes.body("Ground", (0, 0))
    boxes.node("Player", "player.tscn")
    scenes = {"level": project.scene, "player": player, "ledge": bare, "menu": menu, "boxes": boxes}
    write_project(project.folder, files={f"{name}.tscn": scenes[name] for name in scenes})
    assert [path.stem for path in level_files(project.folder)] == ["boxes", "level"]


def test_a_game_is_its_levels(project):
    def scene(type="Node2D", *, has_player=False, inside=None):
        made = Scene(type=type)
        made.body(f"Ground{len(project.files)}", (0, 0))
        made.node("Start", "Marker2D")
        if has_player:
            made.player()
        if inside:
            made.node("Inner", inside)
        return made

    frame = Scene()
    frame.node("Level", "level_1.tscn")
    for name in ("level_base", "start_zone", "main_menu"):
        project.files[f"{name}.tscn"] = scene()
    project.files["level_1.tscn"] = scene("level_base.tscn", has_player=True)
    project.files["level_2.tscn"] = scene("level_1.tscn", inside="start_zone.tscn")
    write_project(
        project.folder, files=project.files | {"main.tscn": frame, "art/sample.tmx": "<map/>"}
    )
    assert [path.stem for path in level_files(project.folder)] == ["level_1", "level_2"]


@pytest.mark.parametrize("keys", [{}, {"tile_size": 40}])
def test_a_place_is_named_by_the_scenes_own_coordinates(project, keys):
    project.scene.player()
    project.scene.area("Mystery", (100, -30), (20, 20))
    level = project.load(**keys)
    (floor,) = (box for box in level.boxes if box.kind == "solid")
    assert level.place_name(floor.rect[:2]) == "(0, 0) in the editor"
    assert "Not simulated: Mystery at (90, -40) in the editor." in game_notes(level, level.tuning)
