"""Scenes that can't be read get a message that names the cause."""

import json
import os
import random

import pytest
from levels.formats.test_fuzz import damaged
from support.godot import RAMP, SHELF, SQUARE, Raw, Scene, packed, write_project

from platform_env.errors import InputError
from platform_env.levels import limits, load_level
from platform_env.levels.notes import game_notes

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "50"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tscn", b'[gd_scene load_steps=2 format=2]\n[node name="A" type="Node2D"]', "Godot 3"),
        ("a.tscn", b"[gd_scene format=5]", "format 5"),
        ("a.scn", b"RSRC\0\0\xff\xfe", "binary"),
        ("a.tscn", b"RSCC\x02\0\0\xff\xfe", "binary"),
        ("a.tres", b'[gd_resource type="TileSet" format=3]', "Name the scene"),
        ("project.godot", b"config_version=5", "Name a level's scene"),
        ("a.tscn", b"", "not a Godot scene"),
        ("a.tscn", b"[gd_scene format=3]\n", "no nodes"),
        ("a.tscn", b"[gd_scene format=3]\n<<<<<<< HEAD\n", "line 2 is part of a merge conflict"),
        (
            "a.tscn",
            b'[gd_scene format=3]\n[node name="A"]\nposition = Vector2(1,',
            "line 3.*cut off",
        ),
        ("a.tscn", b'[gd_scene format=3]\n[node name="A"]\nshape = SubResource("7")', "'7'"),
        ("a.tscn", b'[gd_scene format=3]\n[node name="Menu" type="Control"]', "can stand on"),
    ],
)
def test_files_that_are_no_level(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_level(tmp_path / name)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("gone.tscn", "the scene 'res://gone.tscn' is missing"),
        ("level.tscn", "instances itself: res://level.tscn > res://level.tscn"),
        ("loop.tscn", "instances itself: res://level.tscn > res://loop.tscn > res://level.tscn"),
        ("../outside.tscn", "leaves the project"),
        ("/outside.tscn", "leaves the project"),
        ("old.tscn", "res://old.tscn: Godot 3"),
        ("packed.scn", "res://packed.scn: this is in Godot's binary format"),
    ],
)
def test_bad_instances(project, path, cause):
    Scene().save(project.folder.parent / "outside.tscn")
    project.files = {"loop.tscn": Scene("Loop", "level.tscn"), "old.tscn": Scene().text(2)}
    project.files["packed.scn"] = "RSRC"
    project.scene.node("Part", path)
    with pytest.raises(InputError, match=cause):
        project.load()


def test_a_scene_tile_of_the_scene_itself(project):
    project.scene.tiles([(0, 0, 0, 1, 1)], project.scene.tile_set(scenes=["level.tscn"]))
    with pytest.raises(InputError, match="instances itself"):
        project.load()


def test_only_the_resources_that_collide_are_needed(project):
    scene = project.scene
    scene.player(script="gone.gd")
    scene.node("Art", "Sprite2D", texture=scene.link("gone.png"), material=scene.link("gone.tres"))
    assert project.load().boxes
    scene.tiles([(0, 0, 0)], scene.link("tiles.tres"), "More")
    with pytest.raises(
        InputError, match=r"node 'More': the resource 'res://tiles\.tres' is missing"
    ):
        project.load()


def test_a_fault_in_the_settings_is_not_blamed_on_a_node(project):
    project.settings = "# Godot's comments begin with a semicolon"
    with pytest.raises(InputError, match=r"level\.tscn: project\.godot: line 2: expected key"):
        project.load()


def test_tiles_that_are_not_square(project):
    project.scene.tiles([(0, 0, 0)], project.scene.tile_set(SQUARE, tile_shape=1))
    with pytest.raises(InputError, match="isometric"):
        project.load()


def test_a_mask_that_fits_no_ground(project):
    project.scene.player(collision_mask=8)
    with pytest.raises(InputError, match="collision_mask of Player is 8"):
        project.load()


def test_instances_that_multiply_are_refused(project):
    for depth in range(12):
        part = project.files[f"{depth}.tscn"] = Scene()
        for copy in range(10 * (depth < 11)):
            part.node(f"Copy{copy}", f"{depth + 1}.tscn")
    project.scene.node("Part", "0.tscn")
    with pytest.raises(InputError, match=r"nodes .*, over the limit of 100,000"):
        project.load()


def test_limits(project, monkeypatch):
    def refused(limit, **values):
        scene = Scene()
        scene.node("Thing", "StaticBody2D")
        scene.node("Shape", "CollisionPolygon2D", "Thing", **values)
        with pytest.raises(InputError, match=limit):
            load_level(scene.save(project.path))

    refused("inside one another, over the limit of 64", deep=Raw("[" * 5000))
    refused("2,001 corners", polygon=packed("Vector2", range(4002)))
    refused("1,000,000", polygon=packed("Vector2", [(0, 0), (2e6, 0), (0, 9)]))
    monkeypatch.setattr(limits, "SCENE_VALUES", limits.SCENE_VALUES._replace(most=100))
    refused("values .*, over the limit of 100", many=[1] * 100)
    monkeypatch.setattr(limits, "SCENE_BYTES", limits.SCENE_BYTES._replace(most=2**20))
    refused("bytes .*, over the limit of 1,048,576", text="x" * 2**20)

    parent = "."
    for _ in range(65):
        parent = project.scene.node("N", "Node2D", parent)
    monkeypatch.undo()
    with pytest.raises(InputError, match="inside one another, over the limit of 64"):
        project.load()


def test_tiles_that_lie_too_far_apart(project):
    project.scene.tiles([(-30_000, -30_000, 0), (30_000, 30_000, 0)])
    with pytest.raises(InputError, match=r"node 'Tiles': .* 3,600,120,001 tiles in a layer"):
        project.load()


def game_files():
    scene, part = Scene(), Scene("Part", "AnimatableBody2D")
    part.shape(
        ".", part.resource("CapsuleShape2D", radius=4.0, height=12.0), one_way_collision=True
    )
    part.animate(".", {0: (0, 0), 1: (9, 0)}, loop_mode=2, speed_scale=2)
    tile_set = scene.tile_set(
        SQUARE, RAMP, SHELF, one_way=[2], scenes=["part.tscn"], tile_size=(16, 16)
    )
    scene.old_tiles({"Mid": [(0, 0, 0), (1, 0, 1, 4096), (2, 0, 2), (3, -2, 0, 1, 1)]}, tile_set)
    scene.tiles([(0, 0, 0)], tile_set, rotation=0.3, scale=(1, 2))
    scene.player(script="player.gd", speed=90.0, collision_mask=1)
    scene.area(
        "Killzone", (0, 40), scene.resource("WorldBoundaryShape2D", normal=(0, -1), distance=2)
    )
    scene.node(
        "Shape", "CollisionPolygon2D", scene.node("Exit", "Area2D"), polygon=packed("Vector2", RAMP)
    )
    scene.body("Slime", (20, -9), type="CharacterBody2D", groups=["enemy"])
    curve = scene.resource(
        "Curve2D", _data={"points": packed("Vector2", [0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 30, 9])}
    )
    path = scene.node("Path", "Path2D", curve=curve)
    scene.area("Saw", (0, -30), parent=scene.node("Follow", "PathFollow2D", path))
    scene.animate(path, {0: 0.0, 2: 1.0}, "Follow:progress_ratio")
    script = """@export var speed := 80.0
const JUMP_HEIGHT = 40
func _physics_process(delta):
	velocity.y += get_gravity().y * 2 * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = -sqrt(3600 * JUMP_HEIGHT)
	velocity.x = lerp(velocity.x, Input.get_axis("left", "right") * speed, 0.25)
	move_and_slide()
"""
    settings = "[physics]\n2d/default_gravity=900\ncommon/physics_ticks_per_second=120\n"
    settings += '[input]\na={"b": [Object(K,"c":1)]}'
    return {
        "a.tscn": scene.text(),
        "part.tscn": part.text(),
        "player.gd": script,
        "project.godot": settings,
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", game_files())
def test_damaged_files(tmp_path, name):
    """For a longer run: FUZZ_ROUNDS=20000 pytest tests/levels/godot/test_bad_scenes.py"""
    texts, rng, path = game_files(), random.Random(name), tmp_path / "a.tscn"
    whole = load_level(write_project(tmp_path, files=texts) / "a.tscn")
    changed = 0
    for _ in range(ROUNDS):
        (tmp_path / name).write_text(damaged(texts[name], rng), encoding="utf-8")
        try:
            level = load_level(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            str(error).encode()
            continue
        changed += level != whole
        assert load_level(json.loads(json.dumps(level.to_dict(), allow_nan=False))) == level
        "".join([*level.guesses, *game_notes(level, level.tuning)]).encode()
    assert changed
