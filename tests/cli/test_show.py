from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from platform_env import load_level
from platform_env.render import colours

MAP = "...==.G\n.......\nS..^.E.\n#######"
VGLC = "--------\n--------\n-----E--\nXXXXXXXX"


@pytest.mark.parametrize(
    ("tuning", "height"),
    [("classic", 138), ("ball", 162.5), ("scratch", 66), ("forgiving", 94.5), ("godot", 85)],
)
def test_the_jump_card_of_a_preset(cli, tuning, height):
    assert cli("show", "--tuning", tuning, "--json").json["jump"]["height"] == height


def test_json_holds_the_level_and_the_jump(cli):
    Path("map.txt").write_text(MAP)
    shown = cli("show", "--level", "map.txt", "--json").json
    assert (shown["size"], shown["tile_size"], shown["spawn"]) == ([280, 160], 40, [20, 120])
    assert {"kind": "solid", "rect": [0, 120, 280, 40]} in shown["boxes"]
    assert shown["ignored"] == []
    assert shown["jump"] == {
        "height": 138,
        "apex_frames": 23,
        "air_frames": 47,
        "distance": 47 * 5,
        "height_tiles": 138 / 40,
        "distance_tiles": 47 * 5 / 40,
    }


def test_the_card_tells_the_four_jumps_apart_at_the_levels_scale(cli):
    shown = cli("show", "--level", "flat", "--tuning", "smb", "--json").json
    tiles = {(jump["press"], jump["start"]): jump["height_tiles"] for jump in shown["jumps"]}
    assert tiles["held", "standing"] == pytest.approx(66 / 16, abs=0.04)
    assert tiles["held", "running"] == pytest.approx(82 / 16, abs=0.04)
    assert tiles["tap", "standing"] < tiles["tap", "running"] < 2
    assert shown["body"] == [12 * 2.5, 15 * 2.5]


def test_text_gives_the_map_back_with_the_card(cli):
    Path("map.txt").write_text(MAP)
    out = cli("show", "--level", "map.txt").out
    assert out.startswith(MAP + "\n")
    assert "138 px (3.45 tiles)" in out


def test_the_trace_lists_every_frame(cli):
    trace = cli("show", "--trace", "--json").json["trace"]
    assert [row["y"] for row in trace] == [-12 * n + n * (n + 1) / 4 for n in range(1, 48)]
    assert [row["grounded"] for row in trace] == [False] * 46 + [True]
    last_line = cli("show", "--trace").out.splitlines()[-1]
    assert last_line.split() == ["47", "235", "0", "5", "0", "yes"]


def test_ignored_things_are_marked_listed_and_noted(cli):
    Path("mario.txt").write_text(VGLC)
    shown = cli("show", "--level", "mario.txt", "--level-set", "enemies=false")
    assert "S....?.G" in shown.out
    assert "enemy at (200, 80)" in shown.out
    assert "note:" in shown.err


def test_a_huge_level_prints_a_bounded_map(cli):
    Path("huge.toml").write_text("size = [1e6, 1e6]\nspawn = [1e6, 1e6]")
    out = cli("show", "--level", "huge.toml").out
    assert len(out) < 50_000
    assert "..S\n" in out


def test_the_picture_has_the_arcs(cli):
    assert cli("show", "--level", "flat", "--tuning", "smb", "--out", "a.png").status == 0
    picture = np.array(Image.open("a.png").convert("RGB"), int)[:-130]
    for colour in (colours.GREEN, colours.ORANGE, colours.RED):
        assert (np.abs(picture - colour).max(axis=2) <= 3).sum() > 10


def test_a_spawn_in_a_wall_is_refused_and_still_drawn(cli):
    Path("map.txt").write_text(MAP)
    shown = cli("show", "--level", "map.txt", "--spawn", "20,150", "--out", "a.png", "--json")
    assert (shown.status, shown.out) == (2, "")
    assert "spawn" in shown.err
    assert Path("a.png").exists()


def test_a_recipe_repeats_the_reading_and_is_never_overwritten(cli):
    Path("mario.txt").write_text(VGLC)
    arguments = ("show", "--level", "mario.txt", "--spawn", "60,120", "--write-recipe", "r/a.toml")
    assert cli(*arguments).status == 0
    assert load_level("r/a.toml") == load_level("mario.txt", spawn=[60, 120])
    Path("r/a.toml").write_text("edited")
    assert "already exists" in cli(*arguments).err
    assert Path("r/a.toml").read_text() == "edited"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "a.gif"], ".png"),
        (["--write-recipe", "a.toml"], "needs one --level"),
        (["--level", "flat", "--level", "gaps"], "one --level"),
        (["--set", "gravity=0.001"], "gravity"),
    ],
)
def test_bad_input(cli, arguments, cause):
    shown = cli("show", *arguments)
    assert shown.status == 2
    assert cause in shown.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("drawing", "flags", "cause"),
    [
        ("......G\n#######", [], "has no spawn"),
        ("S..S..G\n#######", [], "and another at"),
        ("......G\n#######", ["--spawn", "900,20"], "outside"),
        ("......G\n#######", ["--level-set", "spawn=P"], "nothing in the map is marked 'P'"),
        ("......G\n#######", ["--spawn", "20,60"], "inside a wall"),
    ],
)
def test_a_level_whose_spawn_is_bad_is_still_shown(cli, drawing, flags, cause):
    Path("map.txt").write_text(drawing)
    shown = cli("show", "--level", "map.txt", "--out", "a.png", *flags)
    assert (shown.status, cause in shown.err, Path("a.png").exists()) == (2, True, True)
    assert shown.out.startswith("......G\n")


def test_the_card_lists_the_mechanics(cli):
    drawing = "S.H....\n..HKDCG\n/#H*##\\"
    spring = 'spring = { what = "*", launch = [0, -900] }'
    Path("a.toml").write_text(f"{spring}\nmap = '''\n{drawing}'''")
    out = cli("show", "--level", "a.toml").out
    assert out.startswith(drawing + "\n")
    lines = {" ".join(line.split()) for line in out.splitlines()}
    assert {"ladder at (80, 0)", "key at (120, 40)", "door at (160, 40)"} < lines
    assert "spring launches at (0, -900) px a second, at (120, 80)" in lines
    assert "2 solid slope" in out


def test_what_is_left_out_comes_with_its_hint(cli):
    Path("a.csv").write_text("-1,-1,-1\n-1,7,-1\n1,1,1")
    flags = ("show", "--level", "a.csv", "--level-set", "solid=1")
    assert "empty = [7]" in cli(*flags).out
    assert cli(*flags, "--json").json["hints"] == [
        {"what": "tile 7", "may_lead_on": True, "recipe_line": "empty = [7]"}
    ]


def test_what_no_recipe_can_settle_has_no_hint(cli):
    Path("a.txt").write_text("------\nM-*-gF\nXXXXXX")
    shown = cli("show", "--level", "a.txt", "--level-set", "enemies=false", "--json").json
    assert len(shown["ignored"]) == 2
    assert [hint["recipe_line"] for hint in shown["hints"]] == ["enemies = true"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("health", "1, of 3 hit points"),
        ("traps", "there from 0 to 1.5 s of every 3, at (200, 280)"),
        ("gems", "shut goal"),
        ("boots", "gives air_jump"),
    ],
)
def test_the_card_tells_of_health_timing_and_pickups(cli, name, words):
    assert words in cli("show", "--level", name).out
