"""A file in a format that we don't read is named as what it is."""

import pytest

from platform_env import InputError, load_level


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "data.json",
            '{"uniqueIdentifer": "x", "layers": ["a.png"]}',
            "LDtk's super simple export",
        ),
        ("a.json", '{"identifier": "A", "layerInstances": []}', "one level's part of a project"),
        ("a.json", '{"ogmoVersion": "3.4.0", "layers": []}', "an Ogmo Editor level"),
        ("a.json", '{"tileSize": 16, "mapWidth": 2, "layers": []}', "a Sprite Fusion map"),
        ("a.json", '{"tilewidth": 16, "tilecount": 4}', "this is a tileset"),
        ("a.json", "[[0, 0], [1, 1]]", "a bare array"),
        ("a.json", '{"layers": [1]}', "this is JSON, but neither"),
        ("a.xml", "<level/>", "this holds <level>"),
        ("a.txt", '<?xml version="1.0"?>\n<map/>', "this is JSON or XML"),
        ("a.csv", '{"layers": []}', "this is JSON or XML"),
        ("room.YY", "{}", "a GameMaker file, a format that we don't read"),
        ("a.unity", "%YAML 1.1", "a Unity file"),
        ("a.lua", "return {}", "Name the .tmx or .tmj map"),
        ("a.lvl", "\x00\x01level", r"we know no format with the suffix \.lvl"),
        ("LICENSE", "Permission is granted.", "we know no format with no suffix"),
    ],
)
def test_what_a_file_is(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_level(tmp_path / name)


@pytest.mark.parametrize("content", ["S..G\n####", "0,0,0,0\n1,1,1,1"])
def test_a_map_in_text_may_have_a_suffix_of_its_own(tmp_path, content):
    (tmp_path / "a.lvl").write_text(content)
    assert load_level(tmp_path / "a.lvl").size == (160, 80)
