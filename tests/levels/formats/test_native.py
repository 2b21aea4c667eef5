"""Our own formats: TOML, dicts, bare text maps, and VGLC text."""

import json
import pickle

import pytest
from levels.editors import ignored, rects

from platform_env.errors import InputError
from platform_env.levels import Box, Launcher, load_level

MAP = """
..........G
....==..###
S.....^....
###########
"""
BARE = {"size": [400, 200], "spawn": [20, 160]}
EVERY_KEY = f'''
tile_size = 20
lives = 3
ceiling = true
time_limit_seconds = 12.5
tuning = {{ base = "classic", gravity = 0.6 }}
map = """{MAP}"""

[[boxes]]
kind = "hazard"
rect = [20, 10, 15, 15]
path = [[120, 0], [120, 20]]
speed = 90
phase = 0.25

[[launchers]]
position = [100, 20]
velocity = [-50, 0]
bounces = 2
'''


def test_each_character_of_a_map():
    level = load_level({"map": MAP})
    assert (level.size, level.spawn, level.tile_size) == ((440, 160), (20, 120), 40)
    assert rects(level, "solid") == [(0, 120, 440, 40), (320, 40, 120, 40)]
    assert rects(level, "one_way") == [(160, 40, 80, 40)]
    assert rects(level, "hazard") == [(240, 80, 40, 40)]
    assert rects(level, "goal") == [(400, 0, 40, 40)]
    assert level.guesses == level.ignored == ()


def test_every_key_of_a_toml_file(tmp_path):
    path = tmp_path / "cave.toml"
    path.write_text(EVERY_KEY)
    level = load_level(path)
    assert (level.name, level.size, level.lives, level.ceiling) == ("cave", (220, 80), 3, True)
    assert (level.time_limit_seconds, level.tuning["gravity"]) == (12.5, 0.6)
    assert level.boxes[-1] == Box("hazard", (20, 10, 15, 15), ((120, 0), (120, 20)), 90, 0.25)
    assert level.launchers == (Launcher((100, 20), (-50, 0), 0, 2, 2, 10),)
    assert load_level(json.loads(json.dumps(level.to_dict()))) == level
    assert pickle.loads(pickle.dumps(level)) == level


def test_a_text_file_is_a_bare_map(tmp_path):
    path = tmp_path / "cave.txt"
    path.write_text(MAP)
    assert load_level(path) == load_level({"map": MAP})


def test_stacked_one_way_tiles_are_a_surface_each():
    level = load_level({"map": "S=\n.=\n##"})
    assert rects(level, "one_way") == [(40, 0, 40, 40), (40, 40, 40, 40)]


@pytest.mark.parametrize("source", [{"map": MAP}, load_level({"map": MAP})])
@pytest.mark.parametrize(
    ("goal", "rect"),
    [("right", (420, 0, 20, 160)), ((100, 120), (80, 80, 40, 40)), ((1, 2, 3, 4), (1, 2, 3, 4))],
)
def test_keywords_replace_the_spawn_and_the_goal(source, goal, rect):
    level = load_level(source, spawn=(60, 120), goal=goal)
    assert (level.spawn, rects(level, "goal")) == ((60, 120), [rect])


@pytest.mark.parametrize(
    ("drawing", "enemy"),
    [
        ("S#.E..#\n#######", Box("enemy", (85, 10, 30, 30), ((120, 0),), 60, 1 / 6)),
        ("S..E...\n#.#==..", Box("enemy", (85, 10, 30, 30), ((80, 0),), 60, 0.25)),
        ("S#E#\n####", Box("enemy", (85, 10, 30, 30))),
        ("S.E\n...\n###", Box("enemy", (85, 10, 30, 30))),
    ],
    ids=["between walls", "between ledges", "boxed in", "in the air"],
)
def test_an_enemy_patrols_its_floor(drawing, enemy):
    assert load_level({"map": drawing}).boxes[-1] == enemy


def test_vglc_starts_on_the_floor_and_has_its_enemies():
    drawing = "------\nS-----\nS-----\nS-?o--\nS-----\nS--E--\nXXXX-X"
    level = load_level({"map": drawing, "tile_size": 16})
    assert level.spawn == (24, 96)
    assert rects(level, "goal") == [(88, 0, 8, 112)]
    assert (32, 48, 16, 16) in rects(level, "solid")
    assert (ignored(level), len(rects(level, "enemy"))) == ([], 1)
    assert "VGLC" in level.guesses[0]
    assert ignored(load_level({"map": drawing}, enemies=False)) == [("enemy", (120, 200, 40, 40))]


def test_a_map_with_a_legend_of_its_own():
    drawing = "__________F\n____--__WXW\nP_____v____\nXXXXXXXXXXX"
    legend = {"solid": "XW", "one_way": "-", "hazard": ["v"], "empty": "_"}
    assert load_level({"map": drawing, "spawn": "P", "goal": "F", **legend}) == load_level(
        {"map": MAP}
    )


def test_a_legend_of_digits_can_leave_things_out():
    level = load_level({"map": "9020\n1111", "solid": 1, "empty": 0, "leave_out": 2, "spawn": 9})
    assert (level.spawn, ignored(level)) == ((20, 40), [("tile 2", (80, 0, 40, 40))])


def box(**keys):
    return BARE | {"boxes": [{"kind": "solid", "rect": [0, 160, 100, 40], **keys}]}


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ({"map": "..G\n###"}, "no spawn. Put an 'S'"),
        ({"map": "S.S\n###"}, r"row 1, column 1, and another at \(100, 40\).*--spawn 20,40"),
        ({"map": "S..\n#%#"}, "row 2, column 2: unknown character '%'.*'#/.' solid.*solid="),
        ({"map": "S\t.\n###"}, r"row 1, column 2: unknown character '\\t'"),
        ({"map": "..x..\nS...G\n#####"}, "row 1, column 3: unknown character 'x'"),
        ({"map": " \n"}, "the map is empty"),
        ({"map": MAP, "solid": "#", "hazard": "#"}, "'#' is both solid and hazard"),
        ({"map": MAP, "spawn": "P", "empty": "S"}, "spawn: nothing in the map is marked 'P'"),
        ({"map": MAP, "goal": "F", "empty": "G"}, "goal: nothing in the map is marked 'F'"),
        ({"map": MAP, "source": "a.txt"}, "map and source both"),
        ({"map": MAP, "level": "Level_1"}, "LDtk"),
        ({"map": MAP, "tile_sise": 8}, "unknown key 'tile_sise'. Did you mean 'tile_size'"),
        ({"map": MAP, "tile_size": float("nan")}, "tile_size: .*finite"),
        ({"map": MAP, "lives": 0}, "lives: .*greater than or equal to 1"),
        ({"map": MAP, "format": 4}, "Upgrade"),
        ({"map": MAP, "tuning": "clasic"}, "Did you mean 'classic'"),
        ({"map": MAP, "spawn": [float("nan"), 0]}, r"spawn: give \[x, y\]"),
        ({"map": MAP, "spawn": [20, 500]}, r"spawn at \(20, 500\) is outside"),
        ({"map": MAP, "goal": [900, 40]}, "goal is outside"),
        ({"spawn": [0, 0]}, "needs a map, a source, or size"),
        (BARE | {"spawn": "left"}, "no floor to start on.*--spawn"),
        (BARE | {"spawn": "lefty"}, r'spawn: .*Give \[x, y\] or "left"'),
        (BARE | {"solid": "Ground"}, "solid: 'Ground' can only be looked for in a map"),
        (BARE | {"launchers": [{"position": [-5, 0], "velocity": [1, 0]}]}, "launcher .* outside"),
        (box(rect=[0, 0, 0, 5]), "boxes, entry 1, rect: .*above 0"),
        (box(rect=[0, float("inf"), 5, 5]), "boxes, entry 1, rect"),
        (box(kind="lava"), "boxes, entry 1, kind: .*'hazard'"),
        (box(sped=3), "entry 1: unknown key 'sped'. Did you mean 'speed'"),
        (box(speed=3), "speed needs a path"),
        (box(path=[[0, 0]]), "path goes nowhere"),
        (box(path=[[301, 0]]), r"at \(0, 160\) leaves the level at the offset \[301, 0\]"),
        (7, "a bundled name, a path or a dict"),
        ("nowhere/cave.toml", "there is no level file"),
    ],
)
def test_bad_input_names_the_place_and_the_cure(level, message):
    with pytest.raises(InputError, match=message):
        load_level(level)


def test_an_unknown_level_gets_the_nearest_name():
    with pytest.raises(InputError, match=r"unknown level 'stepz'. Did you mean 'steps'"):
        load_level("stepz")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", b'map = """\nS..', "not valid TOML"),
        ("a.txt", MAP.encode("utf-16"), "Save it as UTF-8"),
        ("a.toml", b'source = "a.toml"', "can't read itself"),
        ("a.toml", b'source = "gone.tmx"', "source: there is no level file .*gone.tmx"),
        ("a.xlsx", b"PK\x03\x04", "Save the sheet as CSV"),
        ("a.tsx", b"<tileset/>", "this is a tileset"),
        ("a.json", b"[1, 2]", "neither a Tiled map"),
        ("a.ldtkl", b"{}", "Name the .ldtk file"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_level(tmp_path / name)
