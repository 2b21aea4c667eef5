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
