import re
import tomllib

import numpy as np
import pytest
from levels.editors import ignored, rects

from platform_env.errors import InputError
from platform_env.levels import load_level


@pytest.fixture
def load(tmp_path):
    def load_text(text, **keys):
        (tmp_path / "map.csv").write_text(text)
        return load_level(tmp_path / "map.csv", tile_size=10, **keys)

    return load_text


@pytest.mark.parametrize(
    "text",
    ["-1,-1,-1,-1\n0,0,5,5", "0,0,0,0\n1,1,2,2", "-1,-1,-1,-1\n-2147483641,7,2147483655,7"],
    ids=["exported", "typed", "flipped"],
)
def test_the_empty_value_is_guessed(load, text):
    level = load(text)
    assert (rects(level, "solid"), level.spawn) == ([(0, 10, 40, 10)], (5, 10))


def test_cells_may_hold_the_characters_of_a_text_map(load):
    assert load("S,,^,G\n#,=,#,#") == load_level({"map": "S.^G\n#=##", "tile_size": 10})


def test_values_that_could_be_markers_are_asked_about(load):
    with pytest.raises(InputError, match=r"1 ×4, 2 ×1, 3 ×1\..*--level-set solid="):
        load("2,0,0,3\n1,1,1,1")


def test_values_that_a_recipe_leaves_unnamed_are_listed(load):
    level = load("20,0,7,21\n1,2,3,9", solid="1-3", hazard=[9, 10], spawn=20, goal="21")
    assert (rects(level, "solid"), rects(level, "hazard")) == (
        [(0, 10, 30, 10)],
        [(30, 10, 10, 10)],
    )
    assert (level.spawn, rects(level, "goal")) == ((5, 10), [(30, 0, 10, 10)])
    assert ignored(level) == [("tile 7", (20, 0, 10, 10))]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("", {}, "no row of tile values"),
        ("name,age\nAda,36", {}, "no row of tile values"),
        ("0,0,0\n1,wall,1", {}, "row 2, column 2: 'wall' is not a tile value"),
        ("NaN,NaN,NaN\n1,1,1", {}, "row 1, column 1: 'NaN'"),
        ("(1),0\n1,1", {}, r"row 1, column 1: '\(1\)'"),
        ("0,0.5,0\n1,1,1", {}, "row 1, column 2: '0.5'"),
        ("0,0,0\n1,nan,1", {}, "row 2, column 2: 'nan'"),
        ("0,0\n1,1", {"solid": "Ground"}, "solid: nothing is marked 'Ground'. Give tile values"),
        ("0,0\n1,1", {"solid": 1.5}, "solid: give names or tile values"),
        ("0,0\n1,1", {"spawn": 4}, "spawn: nothing in the map is marked 4"),
    ],
)
def test_bad_tables(load, text, keys, message):
    with pytest.raises(InputError, match=f"map.csv: .*{message}"):
        load(text, **keys)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("separator", ",;\t")
def test_blank_cells_read_as_zeros_do_in_the_margins_too(load, separator, seed):
    rng = np.random.default_rng(seed)
    ground = rng.random(rng.integers(1, 6, 2)) < 0.6
    ground[0, 0] = True
    ground = np.pad(ground, rng.integers(1, 5, (2, 2)))
    blanks, zeros = (
        "".join(separator.join(row) + "\n" for row in np.where(ground, "1", air))
        for air in ("", "0")
    )
    assert load(blanks, spawn=(1, 1)) == load(zeros, spawn=(1, 1))


def test_blanks_around_a_map_that_writes_its_air_are_margins(load):
    assert load(",,,,\n,0,0,0,\n,1,1,1,\n,,,,") == load("0,0,0\n1,1,1")
    assert load(",,\n0,0,0", solid="0-8") == load("-1,-1,-1\n0,0,0")


MAP = ["0,0,0,0,0,0", "0,0,0,0,0,0", "0,0,0,0,0,0", "1,1,0,0,1,1"]


@pytest.mark.parametrize(
    ("header", "first_index"),
    [
        (",0,1,2,3,4,5", 0),
        (",0,1,2,3,4,5", 7),
        ("row,1,2,3,4,5,6", 1),
        (",A,B,C,D,E,F", 1),
        ('"","V1","V2","V3","V4","V5","V6"', 1),
        ("0,1,2,3,4,5", None),
        ("A,B,C,D,E,F,", None),
        ("", 0),
    ],
)
def test_a_header_and_an_index_are_passed_over_and_mentioned(load, header, first_index):
    rows = MAP if first_index is None else [f"{n},{row}" for n, row in enumerate(MAP, first_index)]
    level = load("\n".join([header, *rows]), solid=1)
    assert level == load("\n".join(MAP), solid=1)
    assert level == load("\n".join(["Cave,,,", ",,,", header, *rows, ",,,"]), solid=1)
    assert ("read as an index" in "".join(level.guesses)) == (first_index is not None)


def test_a_column_of_different_tiles_is_no_index(load):
    assert load("0,0\n1,1\n2,2\n3,3", spawn=(1, 1)).size == (20, 40)


def test_a_single_lower_case_s_and_g_are_the_spawn_and_the_goal(load):
    assert load("s,.,g\n#,#,#") == load("S,.,G\n#,#,#")
    assert rects(load(".,.,.,.\ng,g,s,s"), "solid") == [(0, 10, 40, 10)]


@pytest.mark.parametrize(
    "text", ["p,.,q\nw,w,w", "p,.,q\n#,#,#", "p,.,q\n\\,\\,\\", "2,0,3\n7,7,7", "2,0,3\n-7,-7,-7"]
)
def test_the_hint_about_what_is_solid_is_valid_and_right(load, text):
    with pytest.raises(InputError) as caught:
        load(text)
    line = re.search(r"or (solid = .*) in a recipe", str(caught.value))[1]
    assert rects(load(text, **tomllib.loads(line)), "solid") == [(0, 10, 30, 10)]


@pytest.mark.parametrize(
    ("cell", "rect"),
    [(5, (0, 6, 8, 4)), (5 + 2**30, (0, 0, 8, 4)), (5 - 2**31 + 2**29, (0, 0, 4, 8))],
    ids=["upright", "upside down", "turned clockwise"],
)
def test_a_hitbox_flips_with_its_tile(load, cell, rect):
    level = load(f"{cell},-1\n1,1", solid=1, hazard={"what": 5, "rect": [0, 6, 8, 4]}, spawn=(1, 1))
    assert rects(level, "hazard") == [rect]
