"""Every test runs on Tiled's XML and on its JSON."""

import numpy as np
import pytest
from levels.editors import (
    corners,
    floor,
    ignored,
    item,
    object_layer,
    properties,
    rects,
    save,
    tile_data,
    tile_layer,
    tiled_map,
    tileset,
)

from platform_env.errors import InputError
from platform_env.levels import load_level
from platform_env.levels.model import STEPPED_SLOPE

ACROSS, DOWN, DIAGONAL, TURNED = (1 << bit for bit in (31, 30, 29, 28))


@pytest.fixture(params=[("tmx", "tsx", "tx"), ("tmj", "tsj", "tj")], ids=["xml", "json"])
def suffixes(request):
    return dict(zip(("map", "tileset", "template"), request.param, strict=True))


@pytest.fixture
def load(tmp_path, suffixes):
    def load_map(document, **keys):
        path = save(tmp_path / f"map.{suffixes['map']}", document)
        return load_level(path, **{"spawn": (1, 1), **keys})

    return load_map


def shaped(*parts, **keys):
    return {"id": 0, "objectgroup": {"objects": list(parts)}, **keys}


def test_groups_add_their_offsets_and_lend_their_names(load):
    inner = tile_layer("a", [[1]], offsetx=1, offsety=2, visible=False)
    shapes = object_layer("b", item(40, 0, 8, 4), offsetx=2)
    group = {"type": "group", "name": "Collision", "offsetx": 10, "layers": [inner, shapes]}
    outer = {"type": "group", "name": "All", "offsety": 20, "layers": [group]}
    assert rects(load(tiled_map(outer)), "solid") == [(11, 22, 16, 16), (52, 20, 8, 4)]


@pytest.mark.parametrize(
    ("flags", "rect"),
    [
        (0, (0, 0, 8, 4)),
        (TURNED, (0, 0, 8, 4)),
        (ACROSS, (8, 0, 8, 4)),
        (DOWN, (0, 12, 8, 4)),
        (DIAGONAL, (0, 0, 4, 8)),
        (DIAGONAL | ACROSS, (12, 0, 4, 8)),
        (DIAGONAL | DOWN, (0, 8, 4, 8)),
        (DIAGONAL | ACROSS | DOWN, (12, 8, 4, 8)),
    ],
)
def test_a_collision_shape_flips_with_its_tile(load, flags, rect):
    tilesets = [tileset(shaped(item(0, 0, 8, 4)))]
    level = load(tiled_map(tile_layer("Ground", [[1 | flags]]), tilesets=tilesets))
    assert rects(level, "solid") == [rect]


@pytest.mark.parametrize(
    ("part", "rect"),
    [
        (item(0, 0), (0, 48, 128, 16)),
        (item(0.3, 0.4, 15.6, 7.7), (0, 48, 128, 8)),
    ],
    ids=["of no size", "drawn by hand"],
)
def test_collision_shapes_make_one_flat_floor(load, part, rect):
    assert rects(load(tiled_map(floor(), tilesets=[tileset(shaped(part))])), "solid") == [rect]


def test_a_sloped_tile_becomes_a_slope(load):
    slope = shaped(item(0, 16, polygon=corners((0, 0), (16, -16), (16, 0))))
    level = load(tiled_map(tile_layer("Ground", [[0, 1]]), tilesets=[tileset(slope)]))
    assert (level.boxes[0].rect, level.boxes[0].slope, level.ignored) == ((16, 0, 16, 16), "up", ())


@pytest.mark.parametrize(
    ("keys", "rect"),
    [
        ({}, (16, 0, 32, 32)),
        ({"tileoffset": {"x": 2, "y": 3}}, (18, 3, 32, 32)),
        ({"tilerendersize": "grid"}, (16, 16, 16, 16)),
    ],
)
def test_a_large_tile_stands_on_its_cell(load, keys, rect):
    document = tiled_map(
        tile_layer("Ground", [[0, 0], [0, 1]]), tilesets=[tileset(side=32, **keys)]
    )
    assert rects(load(document), "solid") == [rect]


@pytest.mark.parametrize(
    ("thing", "rect"),
    [
        (item(10, 40, 30, 20, gid=1), (10, 20, 30, 20)),
        (item(10, 40, gid=1), (10, 24, 16, 16)),
        (item(10, 20, 30, 20, gid=1, rotation=90), (10, 20, 20, 30)),
        (item(40, 40, 30, 20, gid=2), (25, 30, 30, 20)),
        (item(10, 40, 32, 32, gid=3 | DOWN), (10, 24, 32, 16)),
        (item(40, 10, 30, 20, rotation=90), (20, 10, 20, 30)),
        (item(10, 10, polyline=corners((0, 0), (30, 0))), (10, 10, 30, 2)),
        (item(10, 10, polyline=corners((0, 0), (0, 30))), (9, 10, 2, 30)),
        (item(10, 10, polygon=corners((0, 0), (9, 0), (9, 5), (0, 5))), (10, 10, 9, 5)),
    ],
)
def test_where_an_object_lies(load, thing, rect):
    tilesets = [
        tileset(),
        tileset(firstgid=2, objectalignment="center"),
        tileset(shaped(item(0, 0, 16, 8)), firstgid=3),
    ]
    level = load(tiled_map(object_layer("Collision", thing), tilesets=tilesets))
    assert (rects(level, "solid"), level.ignored) == ([rect], ())


def test_an_ellipse_is_listed_as_approximate(load):
    level = load(tiled_map(object_layer("Collision", item(8, 8, 48, 32, ellipse=True))))
    assert ignored(level) == [(STEPPED_SLOPE, (8, 8, 48, 32))]


def test_external_tilesets_of_which_the_later_wins(tmp_path, suffixes, load):
    entries = []
    for kind in ("ladder", "spikes"):
        name = f"sets/{kind}.{suffixes['tileset']}"
        save(tmp_path / name, tileset({"id": 1, "type": kind, "image": "missing.png"}))
        entries.append({"firstgid": 5, "source": name.replace("/", "\\")})
    level = load(tiled_map(tile_layer("Ground", [[5, 6]]), tilesets=entries))
    assert (rects(level, "solid"), rects(level, "hazard")) == ([(0, 0, 16, 16)], [(16, 0, 16, 16)])


def test_templates_are_resized_and_keep_their_own_tile_inside_a_group(tmp_path, suffixes, load):
    tiles, template = f"traps.{suffixes['tileset']}", f"parts/trap.{suffixes['template']}"
    save(tmp_path / tiles, tileset({"id": 0, "class": "spikes"}))
    content = {"tileset": {"firstgid": 1, "source": f"../{tiles}"}}
    save(tmp_path / template, content | {"object": {"gid": 1, "width": 16, "height": 8}})
    uses = [{"x": 0, "y": 48}, {"x": 32, "y": 48, "width": 40}]
    layer = object_layer("Things", *({"template": template, **use} for use in uses))
    level = load(tiled_map(floor(), {"type": "group", "name": "g", "layers": [layer]}))
    assert rects(level, "hazard") == [(0, 40, 16, 8), (32, 40, 40, 8)]


@pytest.mark.parametrize("encoding", ["csv", "xml", "base64 zlib"])
def test_an_infinite_map_is_shifted_to_begin_at_zero(load, encoding):
    coding = tile_data([[0, 0], [1, 1]], encoding)
    data = coding.pop("data")
    chunks = [item(x, y, 2, 2, data=data) for x, y in [(-2, -2), (2, 0)]]
    ground = {"type": "tilelayer", "name": "Ground", **coding, "chunks": chunks}
    bare = {"type": "tilelayer", "name": "Bare", **coding, "chunks": []}
    player = object_layer("Things", item(-16, -16, name="Player", point=True))
    level = load(tiled_map(ground, bare, player, columns=1, rows=1, infinite=True), spawn=None)
    assert (level.size, level.spawn) == ((96, 64), (16, 16))
    assert rects(level, "solid") == [(0, 16, 32, 16), (64, 48, 32, 16)]
    assert "(-32, -32) in Tiled" in level.guesses[0]


def infinite(left, **keys):
    """A floor of 18 tiles from column `left`, in the padded chunks that Tiled writes."""
    gids = np.zeros((16, 64), int)
    gids[14, 32 + left : 50 + left] = 1
    chunks = [
        item(x - 32, 0, 16, 16, data=gids[:, x : x + 16].ravel().tolist()) for x in range(0, 64, 16)
    ]
    return {"type": "tilelayer", "name": "Ground", "encoding": "csv", "chunks": chunks, **keys}


@pytest.mark.parametrize("left", [0, -5, -16])
def test_an_infinite_map_is_as_large_as_what_is_drawn_in_play(load, left):
    finite = tiled_map(tile_layer("Ground", [[0] * 18] * 14 + [[1] * 18]), columns=18, rows=15)
    backdrop = infinite(9, name="Hills", parallaxx=0.5)
    assert load(tiled_map(infinite(left), backdrop, infinite=True)) == load(finite)


def test_an_old_layer_lies_where_its_x_and_y_say(load):
    assert rects(load(tiled_map(tile_layer("Ground", [[1]], x=2, y=1))), "solid") == [
        (32, 16, 16, 16)
    ]


@pytest.mark.parametrize(
    ("keys", "thing", "rect"),
    [
        ({"tileoffset": {"x": 0, "y": 8}}, item(32, 48, 32, 32), (32, 32, 32, 32)),
        ({"fillmode": "preserve-aspect-fit"}, item(32, 64, 64, 16), (56, 48, 16, 16)),
        (
            {"fillmode": "preserve-aspect-fit", "tileoffset": {"x": 2, "y": 0}},
            item(32, 64, 32, 64),
            (36, 16, 32, 32),
        ),
    ],
)
def test_a_resized_tile_object(load, keys, thing, rect):
    document = tiled_map(object_layer("Walls", thing | {"gid": 1}), tilesets=[tileset(**keys)])
    assert rects(load(document), "solid") == [rect]


@pytest.mark.parametrize(("flags", "rect"), [(0, (1, 4, 16, 8)), (DIAGONAL, (5, 0, 8, 16))])
def test_a_tile_fitted_to_its_cell(load, flags, rect):
    keys = {"tilerendersize": "grid", "fillmode": "preserve-aspect-fit", "tilewidth": 32}
    tilesets = [tileset(tileoffset={"x": 2, "y": 0}, **keys)]
    level = load(tiled_map(tile_layer("Ground", [[1 | flags]]), tilesets=tilesets))
    assert rects(level, "solid") == [rect]


@pytest.mark.parametrize("size", [(64, 32), (32, 64)])
def test_a_capsule_has_round_ends(load, size):
    level = load(tiled_map(floor(), object_layer("Spikes", item(32, 0, *size, capsule=True))))

    def is_deadly(x, y):
        return any(0 < x - a < w and 0 < y - b < h for a, b, w, h in rects(level, "hazard"))

    width, height = size
    assert not any(is_deadly(32 + x, y) for x in (1, width - 1) for y in (1, height - 1))
    assert all(is_deadly(32 + x, height / 2 + 0.1) for x in (0.5, width / 2 + 0.1, width - 0.5))
    assert all(is_deadly(32.1 + width / 2, y) for y in (0.5, height - 0.5))


def test_tiles_need_not_be_square(load):
    level = load(tiled_map(floor(), tilewidth=32, tilesets=[tileset(tilewidth=32)]))
    assert (level.size, rects(level, "solid")) == ((256, 64), [(0, 48, 256, 16)])


def test_tile_size_rescales_the_whole_map(load):
    player = object_layer("Things", item(16, 32, 16, 16, name="Player"))
    level = load(tiled_map(floor(), player), tile_size=40, spawn=None)
    assert (level.size, level.spawn, level.tile_size) == ((320, 160), (60, 120), 40)
    assert rects(level, "solid") == [(0, 120, 320, 40)]


def test_json_from_before_tiled_1_2(tmp_path):
    old = tileset(tiles={"1": {"type": "lava"}}, tileproperties={"0": {"collides": True}})
    layer = tile_layer("a", [[0, 0, 0], [1, 2, 3]], properties={"depth": 1})
    level = load_level(save(tmp_path / "old.json", tiled_map(layer, tilesets=[old])), spawn=(1, 1))
    assert (rects(level, "solid"), rects(level, "hazard")) == (
        [(0, 16, 16, 16)],
        [(16, 16, 16, 16)],
    )


def test_a_number_property_is_spelt_alike_in_both_formats(load):
    level = load(tiled_map(floor("a", properties=properties(z=2.0)), floor("b")), solid="z=2")
    assert rects(level, "solid") == [(0, 48, 128, 16)]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (tiled_map(floor(), orientation="isometric"), "is isometric, and only orthogonal"),
        (tiled_map(floor(), orientation="hexagonal"), "is hexagonal, and only orthogonal"),
        (tiled_map(floor(), tilesets=[{"source": "a.tsx"}]), "tileset 'a.tsx' is missing. Put it"),
        (tiled_map(object_layer("a", {"id": 7, "template": "b.tx"})), "object 7: the template"),
        (tiled_map(floor(height=5)), "layer 'Ground': 8×5 tiles are declared, .* only 32"),
        (tiled_map(floor(encoding="base64", compression="zlib")), "layer 'Ground': .*damaged"),
        (tiled_map(floor(encoding="base64", compression="rar")), "unknown compression 'rar'"),
        (tiled_map(floor(data=[1, "x", *[1] * 30])), "layer 'Ground': .*damaged"),
        (tiled_map(floor(data=[2**70] * 32)), "layer 'Ground': .*damaged"),
        (tiled_map(floor(), tilewidth=0), "at tilewidth: .*greater than or equal to 1"),
        (tiled_map(object_layer("a", item("NaN", 0, id=3))), "'a': object 3: at x: .*finite"),
        (tiled_map(object_layer("Solid", item(9e5, 0, 4, 4), offsetx=9e5)), "out of range"),
        (tiled_map(), "nothing says what is solid. The layers are: none"),
    ],
)
def test_bad_maps(load, suffixes, document, message):
    with pytest.raises(InputError, match=f"map.{suffixes['map']}: .*{message}"):
        load(document)


def test_a_cut_off_map(tmp_path, suffixes):
    path = save(tmp_path / f"map.{suffixes['map']}", tiled_map(floor()))
    path.write_text(path.read_text()[:-30])
    with pytest.raises(InputError, match=r"cut off.*line \d+"):
        load_level(path)
