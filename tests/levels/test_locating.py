"""From a place in a loaded level to the editor's layer, column and row."""

import pytest
from levels import editors
from levels.editors import floor, item, object_layer, rects, save, tile_layer, tiled_map

from platform_env import load_level
from platform_env.levels.locating import editor_map


def test_a_place_is_in_the_layer_of_the_nearest_thing_of_its_kind(tmp_path):
    walls = tile_layer("Walls", [[0] * 6 + [1]], offsety=4)
    traps = object_layer("Spikes", item(32, 40, 16, 8, id=7))
    found = editor_map(save(tmp_path / "a.tmx", tiled_map(floor(), walls, traps)))
    assert str(found.locate((16, 48, 32, 16))) == "layer 'Ground', columns 1 to 2, row 3"
    assert str(found.locate((112, 4, 16, 16))) == "layer 'Walls', column 7, row 0"
    assert str(found.locate((40, 44), "hazard")) == "layer 'Spikes', object 7, column 2, row 2"
    assert str(found.locate((40, 44), "one_way")) == "column 2, row 2"
    assert found.has_tiles


@pytest.mark.parametrize("keys", [{}, {"tile_size": 23}, {"spawn": (1, 1), "goal": (9, 9)}])
def test_an_infinite_map_keeps_its_numbers_when_shifted_scaled_or_played_in_part(tmp_path, keys):
    chunk = item(-16, -16, 4, 4, data=[0] * 9 + [1, 1] + [0] * 5)
    ground = {"type": "tilelayer", "name": "Ground", "encoding": "csv", "chunks": [chunk]}
    traps = object_layer("Lava", item(-32, 16, 16, 32, id=2))
    path = save(tmp_path / "a.tmx", tiled_map(ground, traps, infinite=True))
    keys = {"spawn": (1, 1)} | keys
    level, found = load_level(path, **keys), editor_map(path, **keys)
    assert found.locate(*rects(level, "solid")) == ("Ground", (-15, -14), (-14, -14), "")
    assert found.locate(*rects(level, "hazard"), "hazard") == ("Lava", (-2, -2), (1, 2), "object 2")
    corner = rects(level, "solid")[0][:2]
    assert level.place_name(corner) == "column -15, row -14"
    assert level.ruler.in_pixels(corner) == "(-240, -224) in the editor"


def test_an_ldtk_level(tmp_path):
    second = editors.ldtk_level(editors.int_grid([[0, 0, 0], [1, 1, 3]]), name="B")
    path = save(tmp_path / "a.ldtk", editors.ldtk_project(editors.ldtk_level(), second))
    place = editor_map(path, level="B").locate((32, 16, 16, 16), "hazard")
    assert str(place) == "layer 'Collisions', column 2, row 1"
    assert load_level(path, level="B").place_name((39.5, 16)) == "column 2, row 1"


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "My cave\n\nS..G\n##.#\n\n"), ("a.csv", "My cave,,,\n,,,\nS,.,.,G\n#,#,.,#\n")],
)
def test_text_and_tables_count_their_lines_from_one(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    gap = (80, load_level(tmp_path / name).size[1] - 40, 40, 40)
    assert str(editor_map(tmp_path / name).locate(gap)) == "column 3, row 4"
    assert load_level(load_level(tmp_path / name), lives=2).place_name(gap[:2]) == "column 3, row 4"


def test_a_level_without_tiles_names_places_in_pixels(tmp_path):
    path = save(tmp_path / "a.tmx", tiled_map(object_layer("Ground", item(0, 48, 128, 16))))
    assert load_level(path).place_name((40.2, 48)) == "(40, 48)"
    assert load_level(path, tile_size=32).place_name((80, 96)) == "(40, 48) in the editor"
    assert load_level(load_level("gaps").to_dict()).place_name((-0.2, 48)) == "(0, 48)"


def test_a_level_of_boxes_names_the_box():
    boxes = [{"kind": "solid", "rect": (x, 80, 40, 40)} for x in (0, 160)]
    found = editor_map({"size": (200, 120), "spawn": (9, 80), "boxes": boxes})
    assert (found.locate((120, 80, 40, 40)).object, found.has_tiles) == ("box 2", False)
