"""A hint is valid TOML, settles its thing, and changes nothing else."""

import random
import re
import tomllib

import pytest
from levels.editors import floor, item, object_layer, save, tile_layer, tiled_map

from platform_env import InputError, Tuning, load_level
from platform_env.levels.notes import game_notes, hint
from platform_env.levels.recipe import recipe_text

NAMES = ["spring", "Red Door", "key", "vine", "water", "lever", "coin", "spike", "ladder", "crate"]
NAMES += ["", "", 'a "b"', "a\\b", "a/b", "x=1", "*", "7", "é\x1b", "slime", "exit", "brick"]
LAYERS = ["Things", "Moving", "Walls", "Decor", "Traps", "Platforms", "7"]


def settled(source, thing, **keys):
    line = hint(load_level(source, **keys), thing).line
    return load_level(source, **keys | tomllib.loads(line))


def lines(source, **keys):
    level = load_level(source, **keys)
    return {thing.what: hint(level, thing).line for thing in level.ignored}


def test_a_hint_offers_what_the_name_suggests(tmp_path):
    names = ["Trampoline", "vine", "gate", "lever", "water", "slime", "ladder"]
    things = object_layer("a", *(item(8 * n, 0, 8, 8, name=name) for n, name in enumerate(names)))
    lift = object_layer("Lifts", item(112, 16, 16, 4))
    assert lines(save(tmp_path / "a.tmx", tiled_map(floor(), things, lift)), enemies=False) == {
        "Trampoline": 'spring = [{what = "Trampoline", launch = [0, -360]}]',
        "vine": 'ladder = ["ladder", "vine"]',
        "gate": 'key = ["lever"]\ndoor = ["gate"]',
        "lever": 'key = ["lever"]',
        "water": 'empty = ["water"]',
        "Lifts": 'moving = [{what = "Lifts", path = [[-16, 0]], speed = 32}]',
        "enemy": "enemies = true",
    }


@pytest.mark.parametrize(
    ("layer", "name", "kind"),
    [("Moving", "saw", "hazard"), ("Moving bats", "", "enemy"), ("Moving", "raft", "one_way")],
)
def test_a_hint_about_a_moving_thing_keeps_it_deadly(tmp_path, layer, name, kind):
    things = object_layer(layer, item(16, 16, 8, 8, name=name))
    source = save(tmp_path / "a.tmx", tiled_map(floor(), things))
    (thing,) = load_level(source).ignored
    assert [box.kind for box in settled(source, thing).boxes if box.path] == [kind]


@pytest.mark.parametrize(
    ("name", "kinds"), [("Trampoline", {"spring"}), ("lever", {"key"}), ("water", set())]
)
def test_a_hint_added_to_the_written_recipe_settles_its_thing(tmp_path, name, kinds):
    things = object_layer("a", item(16, 16, 8, 8, name=name))
    source, recipe = save(tmp_path / "a.tmx", tiled_map(floor(), things)), tmp_path / "a.toml"
    recipe.write_text(recipe_text(source, recipe) + lines(source)[name])
    level = load_level(recipe)
    assert not level.ignored
    assert {box.kind for box in level.boxes} - {"solid", "goal"} == kinds


def test_a_hint_takes_its_thing_out_of_leave_out(tmp_path):
    (tmp_path / "a.csv").write_text("0,4,5,6\n1,1,1,1\n")
    found = lines(tmp_path / "a.csv", solid=1, leave_out="4-5", empty=0)
    assert found["tile 4"] == "empty = [0, 4]\nleave_out = [5]"
    assert found["tile 6"] == "empty = [0, 6]"
    text = lines({"map": 'S"\\\n###', "leave_out": '"\\'})
    assert tomllib.loads(text['tile "']) == {"empty": ['"'], "leave_out": ["\\"]}


@pytest.mark.parametrize("seed", range(30))
def test_following_a_hint_settles_its_thing_and_nothing_else(tmp_path, seed):
    rng = random.Random(seed)
    places = iter(range(0, 128, 8))
    layers = [
        object_layer(layer, *(item(next(places), 16, 4, 4, name=n) for n in rng.sample(NAMES, 4)))
        for layer in rng.sample(LAYERS, 3)
    ]
    tiles = tile_layer("Extras", [[0, 2, 3]])
    source = save(tmp_path / "a.tmj", tiled_map(floor(), tiles, *layers))
    keys = {"spawn": [8, 48]} | rng.choice(
        [{}, {"solid": "Ground"}, {"leave_out": layers[0]["name"]}, {"leave_out": "2-3"}]
    )
    level = load_level(source, **keys)
    assert level.ignored
    for thing in {thing.what: thing for thing in level.ignored}.values():
        after = settled(source, thing, **keys)
        gone = set(level.ignored) - set(after.ignored)
        assert thing in gone
        assert set(after.ignored) <= set(level.ignored)
        is_door = "door =" in hint(level, thing).line  # which settles its keys too
        assert is_door or {other.what for other in gone} == {thing.what}
        at = {other.rect[0] for other in gone}
        changed = set(level.boxes) ^ set(after.boxes)
        assert thing.what == "enemy" or {box.rect[0] for box in changed} <= at


def test_a_hint_in_an_error_is_toml(tmp_path):
    source = save(tmp_path / "a.tmx", tiled_map(floor('a "1"\\'), floor("b")))
    with pytest.raises(InputError) as error:
        load_level(source)
    line = re.search(r"solid = \[.*\]", str(error.value))[0]
    assert load_level(source, **tomllib.loads(line)).spawn == (8, 48)


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        (
            "a.csv",
            "-1,-1,-1,-1,-1,-1\n" * 2 + "5,-1,-1,-1,-1,6\n1,1,1,1,1,1",
            "solid = 1\nspawn = 5\ngoal = 6",
        ),
        ("a.txt", "......\n......\nP....F\nWWWWWW", 'solid = "W"\nspawn = "P"\ngoal = "F"'),
    ],
)
def test_a_sections_own_markers_are_not_left_out(tmp_path, name, text, keys):
    (tmp_path / name).write_text(text)
    (tmp_path / "r.toml").write_text(f'source = "{name}"\n{keys}')
    level = load_level(tmp_path / "r.toml", spawn=(60, 120), goal=(160, 120))
    assert (level.spawn, level.ignored, game_notes(level, Tuning())) == ((60, 120), (), [])
    assert [box.rect for box in level.boxes if box.kind == "goal"] == [(140, 80, 40, 40)]


@pytest.mark.parametrize(
    ("drawing", "section"),
    [
        ("Sa...b...........c..G\n" + "#" * 21, {"spawn": (170, 40), "goal": (300, 40)}),
        ("\n".join("Ga...b...........c..S#"), {"spawn": (20, 300), "goal": (20, 220)}),
    ],
    ids=["across", "up"],
)
def test_notes_on_a_section_list_only_what_lies_in_it(drawing, section):
    whole = load_level({"map": drawing, "leave_out": "abc"})
    assert len(game_notes(whole, Tuning())) == 3
    part = load_level(whole, **section)
    assert [note[:21] for note in game_notes(part, Tuning())] == ["Not simulated: tile b"]
    assert (part.ignored, part.hints) == (whole.ignored, whole.hints)  # a route may go round
