"""Other people's levels, which are kept outside the repository."""

from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
from levels.editors import rects

from platform_env.levels import load_level
from platform_env.levels.formats.reader import SourceFile
from platform_env.levels.formats.tiled import reader as tiled
from platform_env.levels.formats.tiled.layer_data import TILE_ID_MASK
from platform_env.levels.recipe import recipe_text

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared" / "levels"
RECIPES = sorted((ROOT / "examples" / "recipes").glob("*.toml"))
TILED_MAPS = sorted([*SHARED.glob("tiled-*/**/*.tmx"), *SHARED.glob("tiled-*/map*.json")])

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the real levels are not here")


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_a_recipe_of_ten_lines_gives_a_level_with_a_goal(recipe):
    assert len(recipe.read_text().splitlines()) <= 10
    assert load_level(recipe).has_goal


@pytest.mark.parametrize(
    ("name", "ground"),
    [
        ("tiled-arcade/map2_level_1.json", {"solid": "Platforms", "one_way": []}),
        ("tiled-arcade/map2_level_2.json", {"solid": "Platforms", "one_way": []}),
        ("tiled-super-pirate-world/levels/1.tmx", {"solid": "Terrain", "one_way": "Platforms"}),
        ("tiled-melonjs/map1.tmx", {"solid": "Collision", "one_way": "platform"}),
        (
            "tiled-love-platformer/blue-1.tmx",
            {"solid": "collidable=true", "one_way": "class=one_way"}
            | {"goal": "class=goal", "ladder": "class=ladder"},
        ),
        (
            "tiled-sticker-knight/sandbox.tmx",
            {"solid": "bodyType=static", "one_way": "floating=true"},
        ),
        ("ldtk-samples/Typical_2D_platformer_example.ldtk", {"solid": [1, 3], "one_way": []}),
        ("ldtk-gamebase/sampleWorld.ldtk", {"solid": 1, "one_way": []}),
        ("vglc/mario-1-2.txt", {"solid": "XS?Q<>[]Bb", "one_way": []}),
    ],
)
def test_the_guessed_ground_is_the_games_own(tmp_path, name, ground):
    guessed, told = load_level(SHARED / name), load_level(SHARED / name, **ground)
    assert rects(guessed, "solid") == rects(told, "solid") != []
    assert rects(guessed, "one_way") == rects(told, "one_way")
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(recipe_text(SHARED / name, recipe))
    assert load_level(recipe) == guessed


def test_one_map_in_two_formats():
    folder = SHARED / "tiled-melonjs"
    assert load_level(folder / "map1.tmx") == load_level(folder / "map1.json")


@pytest.mark.parametrize("path", TILED_MAPS, ids=lambda path: path.name)
def test_tile_layers_agree_with_pytiled_parser(path):
    theirs = {}
    for layer in pytiled_parser.parse_map(path).layers:
        if isinstance(layer, pytiled_parser.TileLayer):
            chunks = [(chunk.coordinates, chunk.data) for chunk in layer.chunks or ()]
            for (left, top), data in chunks or [((0, 0), layer.data)]:
                for (row, column), gid in np.ndenumerate(np.array(data, np.int64) & TILE_ID_MASK):
                    if gid:
                        theirs[layer.name, left + column, top + row] = gid

    ours = {}
    for grid in tiled.read_source_map(SourceFile(path)).grids:
        left, top = grid.first_cell
        for (row, column), index in np.ndenumerate(grid.cells):
            if tile := grid.tiles[index]:
                ours[tile.marks.layers[0].names[0], left + column, top + row] = int(
                    tile.marks.value
                )
    assert ours == theirs
