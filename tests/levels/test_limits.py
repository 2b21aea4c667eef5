import tracemalloc

import numpy as np
import pytest
from levels.editors import (
    corners,
    floor,
    int_grid,
    item,
    ldtk_level,
    ldtk_project,
    object_layer,
    save,
    tile_data,
    tile_layer,
    tiled_map,
    tiles_layer,
    tileset,
)

from platform_env import files
from platform_env.errors import InputError
from platform_env.levels import limits, load_level


def nested(depth):
    layer = floor()
    for _ in range(depth):
        layer = {"type": "group", "name": "g", "layers": [layer]}
    return layer


def far_chunks():
    chunks = [item(at, at, 1, 1, data=[1]) for at in (-900_000, 900_000)]
    return {"type": "tilelayer", "name": "Ground", "encoding": "csv", "chunks": chunks}


def solid_line(*points):
    return object_layer("Solid", item(0, 0, polyline=corners(*points)))


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (lambda: [floor(width=5000, height=5000)], "25,000,000 tiles in a layer, over the limit"),
        (lambda: [floor(width=4000, height=4000)] * 5, "80,000,000 tiles in all"),
        (lambda: [far_chunks()], "tiles in a layer"),
        (lambda: [nested(33)], "inside one another, over the limit of 32"),
        (lambda: [solid_line(*[(0, 0)] * 2001)], "polyline: .*over 2,000 entries, the limit"),
        (lambda: [solid_line((0, 0), (9e5, 9e5))], r"at \(0, 0\).*10,001 boxes in one shape"),
        (lambda: [object_layer("a", *[{}] * 100_001)], "100,001 objects, over the limit"),
        (
            lambda: [tile_layer("Ground", np.indices((1100, 1000)).sum(0) % 2, "base64 zlib")],
            "boxes, over the limit of 500,000",
        ),
        (
            lambda: [tile_layer("Ground", np.arange(70_000).reshape(70, -1), "base64")],
            "70,000 different tiles",
        ),
    ],
)
def test_maps_past_a_limit(tmp_path, suffix, layers, message):
    with pytest.raises(InputError, match=message):
        load_level(save(tmp_path / f"a.{suffix}", tiled_map(*layers())))


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
def test_groups_may_nest_up_to_the_limit(tmp_path, suffix):
    assert load_level(save(tmp_path / f"a.{suffix}", tiled_map(nested(32)))).spawn == (8, 48)


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_layer_that_swells_is_never_unpacked(tmp_path, compression):
    swollen = tile_data(np.zeros(5_000_000, "<u4"), f"base64 {compression}")
    path = save(tmp_path / "a.tmx", tiled_map(floor() | swollen))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="8×4 tiles are declared, and the data has more"):
            load_level(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tmx", '<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>', "entities"),
        ("a.tmx", "<map>" + "<group>" * 5000 + "</group>" * 5000 + "</map>", "inside one another"),
        ("a.json", "[" * 100_000, "not JSON"),
        ("a.txt", "#" * 5000 + "\n#" * 5000, "25,005,000 tiles in a layer"),
        ("a.csv", "1," * 5000 + "\n1,1" * 5000, "tiles in a layer"),
        ("a.txt", "S" + "#" * 30_000, "Each side must be 1 to 1,000,000"),
        ("a.txt", "S" + "E" * 2001 + "\n" + "#" * 2002, "moving things, over the limit of 2,000"),
    ],
    ids=range(7),
)
def test_files_past_a_limit(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        load_level(tmp_path / name)


def test_an_ldtk_layer_past_the_limit(tmp_path):
    layer = int_grid([[1]], **{"__cWid": 5000, "__cHei": 5000})
    with pytest.raises(InputError, match="over the limit"):
        load_level(save(tmp_path / "a.ldtk", ldtk_project(ldtk_level(layer))))


def test_a_file_past_the_limit(tmp_path):
    with (tmp_path / "a.tmx").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 64 MB"):
        load_level(tmp_path / "a.tmx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: '{kind="solid"},' * 500_001, "500,001 boxes, over the limit"),
        (
            lambda: "[[launchers]]\nvelocity = [1, 0]\n" * 20_000,
            "moving things, over the limit of 2,000",
        ),
        (lambda: 'map = """\n' + "#" * 500_000 + "\n#" * 32, "16,500,000 tiles in a layer"),
    ],
)
def test_large_toml_is_refused_before_it_is_parsed(tmp_path, text, message):
    (tmp_path / "a.toml").write_text("this is not TOML\n" + text())
    with pytest.raises(InputError, match=message):
        load_level(tmp_path / "a.toml")


def test_comments_in_large_toml_count_for_nothing(tmp_path):
    (tmp_path / "a.toml").write_text("# path = [[1, 0]]\n" * 30_000 + 'map = "S.G"')
    assert load_level(tmp_path / "a.toml").size == (120, 40)


def test_a_stack_and_a_tiles_parts_past_their_limits(tmp_path):
    stack = tiles_layer("Ground", *((0, 0, number) for number in range(65)))
    with pytest.raises(InputError, match="65 tiles stacked in one cell"):
        load_level(save(tmp_path / "a.ldtk", ldtk_project(ldtk_level(stack))))
    parts = {"objects": [item(0, 0, 4, 4, name=str(number)) for number in range(17)]}
    document = tiled_map(floor(), tilesets=[tileset({"id": 0, "objectgroup": parts})])
    with pytest.raises(InputError, match=r"tile 0: .* 17 differently marked"):
        load_level(save(tmp_path / "a.tmx", document))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tmj", '{"layers": [{"data": [1]}, {"data" : [1,1,1,1,1,1] cut off'),
        ("a.ldtk", '{"levels": [{"intGridCsv":[\n1,1,1,\n1,1,1] cut off'),
        ("a.csv", "1,1,word\n\n1,1,1\n"),
    ],
)
def test_cells_are_counted_before_they_are_parsed(tmp_path, monkeypatch, name, text):
    monkeypatch.setattr(limits, "TILES", limits.TILES._replace(most=5))
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="6 tiles in a layer, over the limit of 5"):
        load_level(tmp_path / name)
