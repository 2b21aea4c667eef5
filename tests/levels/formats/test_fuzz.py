"""A damaged file gives a sound level or an InputError, and never anything else.

For a longer run: FUZZ_ROUNDS=20000 pytest tests/levels/formats/test_fuzz.py
"""

import json
import os
import random
import re

import pytest
from levels import editors
from levels.editors import corners, entity, floor, item, object_layer, properties, tile_layer

from platform_env.errors import InputError
from platform_env.levels import load_level
from platform_env.levels.notes import game_notes
from platform_env.tuning import Tuning

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
TOKEN = re.compile(r'"[^"\n]*"|-?[\d.]+|\w+|\[[^][{}]*\]|\{[^][{}]*\}|\S')
NUMBERS = ["0", "-1", "1", "3", "0.5", "1e-9", "1e-320", "999999", "-999999", "4294967297", "1e308"]
ODDITIES = ["", "null", "true", "NaN", "nan", "[]", "{}", "[[]]", "[null]", '""', '"*"', '"a/"']
ODDITIES += ['"\\u0000"', '"\\ud800"', '"."', "9" * 5000, "\n", "\0", ",", '"', "é", "²", "S", "E"]

SLOPE = item(0, 16, polygon=corners((0, 0), (16, -16), (16, 0)))
TIP = item(0, 0, 4, 4, type="spike")
CHUNKS = {"encoding": "csv", "chunks": [item(-2, 0, 2, 1, data=[1, 2])]}
TILED = editors.tiled_map(
    floor(encoding="base64 zlib"),
    {"type": "group", "name": "g", "offsetx": 1, "layers": [tile_layer("Lava", [[0, 2, 1]])]},
    tile_layer("Far", [[1]], parallaxx=0.5),
    {"type": "tilelayer", "name": "Walls", **CHUNKS},
    object_layer(
        "Solid",
        item(8, 40, 8, 8, name="player", gid=1),
        item(50, 20, 8, 8, type="mob", properties=editors.reference("path", 4)),
        item(60, 40, 8, 8, type="mob", properties=properties(tag=["a"], body={"solid": 1})),
        item(80, 9, 9, 5, capsule=True, gid=2),
        item(50, 20, id=4, polyline=corners((0, 0), (9, 3))),
        item(70, 9, 9, 5, rotation=30, ellipse=True),
        item(99, 9, 9, 5, name="exit"),
        {"template": "part.tx", "x": 3},
    ),
    tilesets=[
        editors.tileset({"id": 1, "image": "a.png", "objectgroup": {"objects": [SLOPE, TIP]}})
    ],
    infinite=True,
)
PATROL = {"__identifier": "patrol", "__type": "Point", "__value": {"cx": 3, "cy": 0}}
LDTK = editors.ldtk_project(
    editors.ldtk_level(
        editors.entities(entity("Player", 8, 16), entity("Mob", 24, 16, fieldInstances=[PATROL])),
        editors.int_grid([[0, 2, 0], [1, 1, 3]]),
        editors.tiles_layer("Art", (0, 0, 1), (0, 0, 2), **{"__gridSize": 8}),
    )
)
LDTK["defs"]["tilesets"] = [
    {"uid": 9, "tileGridSize": 16, "customData": [{"tileId": 1, "data": "lava"}]}
]
DOCUMENTS = {"a.tmx": TILED, "a.tmj": TILED, "a.ldtk": LDTK}
TEXTS = {
    "a.csv": "Cave\n0,0,0,0,0\n0,0,2,2,0\n1,1,1,0,1\n",
    "a.txt": "My cave\n. . = G\nS E . ^\n#######\n",
    "vglc.txt": "- - - -\n- ? E -\nXXX-XXX\n",
    "mario.txt": "- 1 - y\nM % T F\nX#X-*XX\n",
    "labelled.csv": ",0,1,2\n0,,,\n1,s,,g\n2,#,#,#\n",
    "recipe.toml": 'source = "whole.tmx"\ntile_size = 32\nsolid = ["Ground", "1-2", "g/*"]\n'
    'moving = [{ what = "exit", size = [4, 4], speed = 3 }]\nspawn = "player"\ngoal = [60, 20]\n',
    "a.toml": 'size = [99, 99]\nspawn = "left"\ngoal = "right"\nlives = 2\ntuning = "smb"\n'
    'boxes = [{ kind = "solid", rect = [0, 90, 50, 9] }, '
    '{ kind = "hazard", rect = [0, 0, 5, 5], path = [[9, 0]], speed = 5 }]\n'
    "launchers = [{ position = [5, 5], velocity = [1, 1], bounces = 1 }]\n",
}


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        tokens = list(TOKEN.finditer(text))
        numbers = [token for token in tokens if re.fullmatch(r'"?-?[\d.]+"?', token[0])]
        if numbers and rng.random() < 0.5:
            token = rng.choice(numbers)
            new = re.sub(r"-?[\d.]+", rng.choice(NUMBERS), token[0])
        else:
            token = rng.choice(tokens)
            new = rng.choice([rng.choice(ODDITIES), rng.choice(tokens)[0]])
        text = text[: token.start()] + new + text[token.end() :]
    return text[: rng.randrange(len(text))] if rng.random() < 0.03 else text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*DOCUMENTS, *TEXTS])
def test_damaged_files(tmp_path, name):
    editors.save(tmp_path / "part.tx", {"object": item(0, 9, 4, 4, name="spike")})
    editors.save(tmp_path / "whole.tmx", TILED)
    path, rng, tuning = tmp_path / name, random.Random(name), Tuning()
    whole = TEXTS.get(name) or editors.save(path, DOCUMENTS[name]).read_text()
    loaded = 0
    for _ in range(ROUNDS):
        path.write_text(damaged(whole, rng), encoding="utf-8")
        try:
            level = load_level(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            str(error).encode()
            continue
        loaded += 1
        assert load_level(json.loads(json.dumps(level.to_dict(), allow_nan=False))) == level
        "".join([*level.guesses, *game_notes(level, tuning)]).encode()
    assert 0 < loaded < ROUNDS
