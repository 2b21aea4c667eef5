"""Finding levels in folders and projects, and the files that a level is read from."""

import json

import pytest

from platform_env import InputError, files, load_level
from platform_env.levels.listing import find_levels, level_files, levels_in

MAP = "S..G\n####\n"
TMX = """<map width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="tiles.tsx"/>
<layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer>
<objectgroup><object template="player.tx" x="8" y="0"/></objectgroup></map>"""


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def project(*names):
    layer = {"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 16, "__cWid": 2}
    layer |= {"__cHei": 4, "intGridCsv": [0] * 6 + [1, 1]}
    levels = [{"identifier": n, "pxWid": 32, "pxHei": 64, "layerInstances": [layer]} for n in names]
    return json.dumps({"defs": {}, "levels": levels})


def test_a_folder_gives_its_levels_in_order_and_nothing_else(tmp_path):
    levels = {
        "broken.tmx": "<map",
        "broken.toml": 'map = """\nS..',
        "game.json": project("A"),
        "game.ldtk": project("A"),
        "grid.csv": "0,0\n1,1\n",
        "recipe.toml": 'source = "covered.txt"',
        "world/level2.txt": MAP,
        "world/level10.txt": MAP,
    }
    others = {
        "covered.txt": MAP,
        "LICENSE.txt": "Permission is hereby granted,\nfree of charge, to any person.\n",
        "jump.toml": "gravity = 1\ntile_size = 16\n",
        "package.json": '{"name": "game"}',
        "words.csv": "key,en\nhello,Hello\nbye,Goodbye\n",
        "tiles.tsx": "<tileset/>",
        ".backup/old.txt": MAP,
        "game/simplified/A/Walls.csv": "0,0,\n1,1",
        "game/backups/game_old.ldtk": project("A"),
    }
    write(tmp_path, levels | others)
    assert level_files(tmp_path) == [tmp_path / name for name in levels]


def test_a_project_and_a_pattern_list_levels_that_load(tmp_path):
    write(tmp_path, {"[a]/game.ldtk": project("One", "Two"), "[a]/solo.ldtk": project("Only")})
    write(tmp_path, {"all.toml": 'source = "[a]/*.ldtk"\nlives = 3'})
    listed = levels_in(tmp_path / "all.toml")
    levels = [load_level(each.path, **each.keys) for each in listed]
    assert [each.name for each in listed] == ["game/One", "game/Two", "solo"]
    assert [(level.name, level.lives) for level in levels] == [(each.name, 3) for each in listed]
    assert [each.keys["level"] for each in levels_in(tmp_path / "[a]/game.ldtk")] == ["One", "Two"]
    with pytest.raises(InputError, match="is a pattern, which only check takes"):
        load_level(tmp_path / "all.toml")


def test_a_pattern_that_fits_nothing_is_refused(tmp_path):
    write(tmp_path, {"all.toml": 'source = "*.tmx"'})
    with pytest.raises(InputError, match=r"no file fits '\*.tmx'"):
        levels_in(tmp_path / "all.toml")


def test_every_file_of_a_level_is_recorded_and_a_missing_one_too(tmp_path):
    contents = {
        "level.toml": 'source = "map.tmx"\ntuning = "jump.toml"',
        "jump.toml": "fps = 60",
        "map.tmx": TMX,
        "tiles.tsx": "<tileset/>",
        "player.tx": '<template><object name="player"/></template>',
    }
    write(tmp_path, contents)
    with files.recording(stamps := {}):
        load_level(tmp_path / "level.toml")
    assert {path.name for path in stamps} == contents.keys()

    (tmp_path / "tiles.tsx").unlink()
    with files.recording(stamps := {}), pytest.raises(InputError, match="missing"):
        load_level(tmp_path / "level.toml")
    assert stamps[tmp_path / "tiles.tsx"] is None


def test_inputs_of_every_kind_are_listed_once_under_names_that_differ(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"game/sea/1.txt": MAP, "game/sky/1.txt": MAP, "game/bad.toml": "map = ["})
    write(tmp_path, {"a.ldtk": project("One", "Two"), "x2.txt": MAP, "x10.txt": MAP})
    listed = find_levels(["game", "gaps", "a.ldtk", "x*.txt", tmp_path / "x2.txt"])
    names = ["bad", "sea/1.txt", "sky/1.txt", "gaps", "a/One", "a/Two", "x2", "x10"]
    assert [each.name for each in listed] == names
    assert [load_level(each.path, **each.keys).name for each in listed[1:]] == names[1:]


def test_a_folder_without_levels_is_refused(tmp_path):
    with pytest.raises(InputError, match="there is no level in"):
        find_levels([tmp_path])
