"""Tiled's classes, properties and templates. Every test runs on its XML and on its JSON."""

import json

import pytest
from levels.editors import (
    corners,
    floor,
    item,
    object_layer,
    properties,
    rects,
    reference,
    save,
    tile_layer,
    tiled_map,
    tileset,
)

from platform_env import InputError, load_level
from platform_env.levels.listing import level_files
from platform_env.levels.recipe import recipe_text

FLOOR, BLOCK = (0, 48, 128, 16), (32, 16, 16, 16)
TOP, BASE = (32, 16, 16, 8), (32, 24, 16, 8)


@pytest.fixture(params=["tmx", "tmj"])
def load(tmp_path, request):
    def load_map(*layers, tiles=(), tilesets=None, **keys):
        tilesets = tilesets or [tileset(), tileset(*tiles, firstgid=5)]
        path = tmp_path / "maps" / f"a.{request.param}"
        level = load_level(save(path, tiled_map(floor(), *layers, tilesets=tilesets)), **keys)
        (tmp_path / "a.toml").write_text(recipe_text(path, tmp_path / "a.toml", **keys))
        assert load_level(tmp_path / "a.toml") == level
        return level

    return load_map


def kinds(level):
    """Of each box but the floor and the goal, by its rectangle."""
    assert FLOOR in rects(level, "solid")
    return {box.rect: box.kind for box in level.boxes if box.rect != FLOOR and box.kind != "goal"}


def wall(**keys):
    return object_layer("Walls", item(*BLOCK, **keys))


def one_tile(name="Terrain", **keys):
    return tile_layer(name, [[0, 0, 0], [0, 0, 5]], **keys)


def shaped(*parts, **keys):
    return [{"id": 0, "objectgroup": {"objects": list(parts)}, **keys}]


@pytest.mark.parametrize("inherited", ["type", "class"])
@pytest.mark.parametrize(
    ("own", "kind"), [({"type": "solid"}, "solid"), ({"class": "solid"}, "solid"), ({}, "hazard")]
)
def test_an_objects_class_replaces_its_tiles_and_its_templates(
    tmp_path, load, inherited, own, kind
):
    sprite = object_layer("Things", item(32, 32, gid=5, **own))
    assert kinds(load(sprite, tiles=[{"id": 0, inherited: "spike"}])) == {BLOCK: kind}
    save(tmp_path / "maps/t.tx", {"object": item(0, 0, 16, 16, **{inherited: "spike"})})
    instance = {"template": "t.tx", "x": 32, "y": 16, "type": "", "width": 0, **own}
    assert kinds(load(object_layer("Things", instance))) == {BLOCK: kind}


def test_an_objects_shape_replaces_its_templates(tmp_path, load):
    save(tmp_path / "maps/t.tx", {"object": item(0, 0, polygon=corners((0, 0), (9, 0), (0, 9)))})
    instance = {"template": "t.tx", "x": 32, "y": 16, "polyline": corners((0, 0), (16, 0))}
    assert kinds(load(object_layer("Walls", instance))) == {(32, 16, 16, 2): "solid"}


@pytest.mark.parametrize("is_external", [False, True])
def test_a_collision_shape_may_come_from_a_template(tmp_path, load, is_external):
    tiles = shaped({"template": "t.tx", "x": 0, "y": 8})
    folder = tmp_path / ("sets" if is_external else "maps")
    save(folder / "t.tx", {"object": item(0, 0, 16, 8, type="spike")})
    save(folder / "set.tsx", tileset(*tiles))
    sets = [tileset(), {"firstgid": 5, "source": "../sets/set.tsx"}] if is_external else None
    assert kinds(load(one_tile(), tiles=tiles, tilesets=sets)) == {BASE: "hazard"}


def test_automappings_rules_are_no_level_of_a_folder(tmp_path):
    level = save(tmp_path / "a.tmx", tiled_map(floor("input_map")))
    for name in ("rules.tmx", "rules.tmj", "rules.json"):
        rules = tiled_map(floor("inputnot_Ground"), floor("output1_Ground"))
        assert "Automapping" in load_level(save(tmp_path / name, rules)).guesses[0]
    assert level_files(tmp_path) == [level]


def test_a_templates_tile_has_the_maps_id(tmp_path, load):
    save(tmp_path / "maps/set.tsx", tileset())
    save(tmp_path / "maps/t.tx", {"tileset": {"source": "set.tsx"}, "object": {"gid": 2}})
    things = object_layer("Things", {"template": "t.tx", "x": 32, "y": 32})
    tilesets = [tileset(), {"firstgid": 5, "source": "set.tsx"}]
    assert kinds(load(things, tilesets=tilesets, hazard=6)) == {BLOCK: "hazard"}


@pytest.mark.parametrize(
    ("top", "base", "tile"),
    [
        ({"type": "hazard"}, {"type": "solid"}, {}),
        ({"name": "spikes"}, {}, {}),
        ({"properties": properties(deadly=True)}, {"name": "plinth"}, {}),
        ({}, {"type": "solid"}, {"type": "spikes"}),
    ],
)
def test_each_collision_shape_goes_by_its_own_marks(load, top, base, tile):
    tiles = shaped(item(0, 0, 16, 8, **top), item(0, 8, 16, 8, **base), **tile)
    for layer in (one_tile(), object_layer("Terrain", item(32, 32, gid=5))):
        assert kinds(load(layer, tiles=tiles)) == {TOP: "hazard", BASE: "solid"}


@pytest.mark.parametrize(
    ("shape", "layer", "kind"),
    [("one_way", "Terrain", "one_way"), ("collider", "Spikes", "hazard")],
)
def test_the_class_of_a_tiles_only_shape(load, shape, layer, kind):
    tiles = shaped(item(0, 0, 16, 8, type=shape))
    assert kinds(load(one_tile(layer), tiles=tiles)) == {TOP: kind}


def test_a_recipe_selects_one_shape_of_a_tile_or_all(load):
    tiles = shaped(item(0, 0, 16, 8, name="a"), item(0, 8, 16, 8, name="b"), type="crate")
    assert kinds(load(one_tile(), tiles=tiles, hazard="a")) == {TOP: "hazard", BASE: "solid"}
    assert set(kinds(load(one_tile(), tiles=tiles, hazard="crate")).values()) == {"hazard"}


def test_a_player_with_several_shapes_is_one_spawn(load):
    tiles = shaped(item(0, 0, 16, 8, type="hurt"), item(4, 8, 8, 8, type="solid"), type="player")
    level = load(object_layer("Things", item(32, 48, gid=5)), tiles=tiles)
    assert (level.spawn, kinds(level)) == ((40, 48), {})


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ({"whenBroken": {"solid": False}}, "solid"),
        ({"whenLit": {"deadly": True}}, "solid"),
        ({"physics": {"whenLit": {"deadly": True}}}, "solid"),
        ({"physics": {"deadly": True}, "deadly": False}, "solid"),
        ({"physics": {"contact": {"deadly": True}}}, "hazard"),
        ({"tag": ["red", "hazard"]}, "hazard"),
        ({"body": {"tags": [["one_way"]]}}, "one_way"),
        ({"stages": [{"deadly": True}]}, "solid"),
    ],
    ids=str,
)
def test_classes_and_lists_as_values(load, values, kind):
    assert kinds(load(wall(properties=properties(**values)))) == {BLOCK: kind}


@pytest.mark.parametrize("selector", ["whenLit.burns=true", "burns=true"])
def test_a_recipe_selects_a_member(load, selector):
    layer = wall(properties=properties(whenLit={"burns": True}))
    assert kinds(load(layer, hazard=selector)) == {BLOCK: "hazard"}


def test_only_a_property_of_type_object_refers_to_a_line(load):
    line = item(32, 16, id=1, polyline=corners((0, 0), (16, 0)))

    def with_music(walls, given):
        music = object_layer("Things", item(0, 0, 8, 8, name="music", properties=given))
        return kinds(load(object_layer("Walls", walls), music))

    assert with_music(line, properties(track=1)) == {(32, 16, 16, 2): "solid"}
    assert with_music(line, reference("track", 1)) == {}
    assert with_music(item(*BLOCK, id=1), reference("track", 1)) == {BLOCK: "solid"}


def test_a_reference_to_object_1_is_no_yes(load):
    assert kinds(load(wall(properties=reference("trap", 1)))) == {BLOCK: "solid"}


def test_a_layer_that_scrolls_at_another_speed_is_scenery(load):
    tiles = [{"id": 0, "properties": properties(collides=True)}]
    far = one_tile("Far walls", parallaxy=0.3)
    group = {"type": "group", "name": "g", "parallaxx": 0.5}
    for layer in (far, group | {"layers": [one_tile(), wall(type="lava")]}):
        level = load(layer, tiles=tiles)
        assert (kinds(level), level.ignored) == ({}, ())
    assert kinds(load(group | {"layers": [one_tile(parallaxx=2)]})) == {BLOCK: "solid"}
    assert kinds(load(far, solid=["Ground", "Far walls"])) == {BLOCK: "solid"}


def test_a_recipe_may_name_an_image_layer(load):
    assert kinds(load({"type": "imagelayer", "name": "Clouds"}, empty="Clouds")) == {}


PROJECT = {
    "propertyTypes": [
        {"name": "Cactus", "members": [{"name": "deadly", "type": "bool", "value": True}]},
        {"name": "Kind", "values": ["Plain", "Hazard"]},
        {"name": "Flags", "values": ["Red", "OneWay"], "valuesAsFlags": True},
    ]
}


def custom(name, kind, custom_type, value):
    return {
        "properties": [{"name": name, "type": kind, "propertytype": custom_type, "value": value}]
    }


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"type": "Cactus"}, "hazard"),
        ({"type": "Cactus", "properties": properties(deadly=False)}, "solid"),
        (custom("body", "class", "Cactus", {}), "hazard"),
        (custom("kind", "int", "Kind", 1), "hazard"),
        (custom("kind", "int", "Kind", 0), "solid"),
        (custom("flags", "int", "Flags", 3), "one_way"),
        (custom("flags", "string", "Flags", "Red,OneWay"), "one_way"),
    ],
)
def test_the_project_gives_defaults_and_the_names_in_an_enum(tmp_path, load, keys, kind):
    (tmp_path / "game.tiled-project").write_text(json.dumps(PROJECT))
    assert kinds(load(wall(**keys))) == {BLOCK: kind}


def test_the_project_is_named_where_it_matters_and_where_it_is_damaged(tmp_path, load):
    (tmp_path / "game.tiled-project").write_text(json.dumps(PROJECT))
    level = load(one_tile(), tiles=[{"id": 0, "type": "Cactus"}])
    assert kinds(level) == {BLOCK: "hazard"}
    assert "game.tiled-project gives values to 'Cactus'." in level.guesses
    assert "tiled-project" not in "".join(load().guesses)
    (tmp_path / "game.tiled-project").write_text("{")
    with pytest.raises(InputError, match=r"the project game\.tiled-project: this is cut off"):
        load()
