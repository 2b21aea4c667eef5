import pytest
from levels.editors import (
    entities,
    entity,
    ignored,
    int_grid,
    ldtk_level,
    ldtk_project,
    painted,
    rects,
    save,
    tiles_layer,
)

from platform_env.errors import InputError
from platform_env.levels import Box, load_level

FLOOR = [[0] * 8] * 3 + [[1] * 8]


@pytest.fixture
def load(tmp_path):
    return lambda project, **keys: load_level(save(tmp_path / "game.ldtk", project), **keys)


def level_of_width(columns, name):
    return ldtk_level(int_grid(FLOOR), name=name, columns=columns)


def test_values_go_by_their_names(load):
    grid = int_grid([[0, 2, 0, 5], [0, 2, 3, 4], [1, 1, 1, 1]])
    level = load(ldtk_project(ldtk_level(grid, columns=4, rows=3)))
    assert [rects(level, kind) for kind in ("solid", "hazard", "one_way", "goal")] == [
        [(0, 32, 64, 16)],
        [(32, 16, 16, 16)],
        [(48, 16, 16, 16)],
        [(48, 0, 16, 16)],
    ]
    assert (rects(level, "ladder"), ignored(level)) == ([(16, 0, 16, 32)], [])


def test_a_ladder_in_a_layer_called_solid_stays_a_ladder_unless_named(load):
    project = ldtk_project(ldtk_level(int_grid([[0, 0], [1, 2]])))
    assert rects(load(project, solid="Collisions"), "solid") == [(0, 16, 16, 16)]
    assert rects(load(project, solid=["Collisions", 2]), "solid") == [(0, 16, 32, 16)]


@pytest.mark.parametrize(("pivot", "feet"), [((0.5, 1), (42, 21)), ((0, 0), (47, 41))])
def test_pivots_and_offsets(load, pivot, feet):
    offsets = {"__pxTotalOffsetX": 2, "__pxTotalOffsetY": 1}
    player = entities(entity("Player", 40, 20, 10, 20, pivot), **offsets)
    level = load(ldtk_project(ldtk_level(player, int_grid(FLOOR, **offsets))))
    assert (level.spawn, rects(level, "solid")) == (feet, [(2, 49, 128, 16)])


def test_an_enemy_follows_its_field_of_points(load):
    patrol = {"__identifier": "patrol", "__type": "Array<Point>", "__value": [{"cx": 6, "cy": 2}]}
    crab = entity("Crab", 40, 48, fieldInstances=[patrol], **{"__tags": ["enemy"]})
    project = ldtk_project(ldtk_level(entities(crab), int_grid(FLOOR)))
    assert ignored(load(project, enemies=False)) == [("enemy", (32, 32, 16, 16))]
    assert Box("enemy", (32, 32, 16, 16), ((64, 0),), 24) in load(project).boxes


def test_a_tiles_layer_goes_by_its_tiles_tags(load):
    placed = [{"px": [0, 32], "t": 0}, {"px": [16, 32], "t": 7}]
    layer = int_grid(FLOOR, "Main", gridTiles=placed, **{"__type": "Tiles", "__tilesetDefUid": 9})
    project = ldtk_project(ldtk_level(layer))
    project["defs"]["tilesets"] = [
        {"uid": 9, "enumTags": [{"enumValueId": "Lava", "tileIds": [7]}]}
    ]
    level = load(project, spawn=(1, 1))
    assert (rects(level, "solid"), rects(level, "hazard")) == (
        [(0, 32, 16, 16)],
        [(16, 32, 16, 16)],
    )


def test_the_first_of_several_levels_is_a_guess(load):
    project = ldtk_project(level_of_width(8, "A"), level_of_width(9, "B"))
    assert load(project).size[0] == 128
    assert {'Guessed level = "A".'} < set(load(project).guesses)
    assert "'A', 'B'" in load(project).guesses[0]
    assert load(project, level="B").size[0] == 144
    with pytest.raises(InputError, match=r"unknown level 'C'. Choose from: 'A', 'B'"):
        load(project, level="C")


def test_a_recipe_may_name_what_only_other_levels_use(load):
    assert rects(load(ldtk_project(level_of_width(8, "A")), hazard="spikes"), "hazard") == []


def test_worlds(load):
    worlds = [
        {"identifier": "Sea", "levels": [level_of_width(8, "A")]},
        {"identifier": "Sky", "levels": [level_of_width(9, "A"), level_of_width(10, "B")]},
    ]
    project = ldtk_project(worlds=worlds)
    assert [load(project, level=name).size[0] for name in ("Sky/A", "B")] == [144, 160]
    with pytest.raises(InputError, match=r"several levels are named 'A'.*'Sea/A', 'Sky/A'"):
        load(project, level="A")


def test_a_level_in_a_file_of_its_own(tmp_path, load):
    whole = level_of_width(8, "A")
    project = ldtk_project(whole | {"layerInstances": None, "externalRelPath": "game/A.ldtkl"})
    with pytest.raises(InputError, match=r"level 'A': the level file 'game/A.ldtkl' is missing"):
        load(project)
    save(tmp_path / "game/A.ldtkl", whole)
    assert load(project) == load(ldtk_project(whole))


@pytest.mark.parametrize(
    ("project", "message"),
    [
        (ldtk_project(), "no levels"),
        (ldtk_project(ldtk_level()), "level 'Level_0': it has no IntGrid"),
        (ldtk_project(ldtk_level(int_grid(FLOOR, intGridCsv=[1]))), "'Collisions': .* 8×4 whole"),
        (ldtk_project({"identifier": "A"}), "at levels.0.pxWid: Field required"),
    ],
)
def test_bad_projects(load, project, message):
    with pytest.raises(InputError, match=f"game.ldtk: .*{message}"):
        load(project)


def with_tileset(*layers, layer=None, **keys):
    project = ldtk_project(ldtk_level(*layers))
    project["defs"]["tilesets"] = [{"uid": 9, **keys}]
    project["defs"]["layers"].append({"uid": 3, **(layer or {})})
    return project


def tags(**tile_ids):
    return [{"enumValueId": name, "tileIds": [tile_id]} for name, tile_id in tile_ids.items()]


@pytest.mark.parametrize("order", [1, -1])
def test_every_tile_of_a_stack_counts(load, order):
    placed = [(0, 48, 0), (16, 48, 0), (32, 48, 0), (16, 48, 1), (32, 48, 1), (32, 48, 2)]
    layer = tiles_layer("Tiles", *placed[::order])
    level = load(with_tileset(layer, enumTags=tags(Solid=0, Lava=2)))
    assert painted(level, "solid", 16)[3].tolist() == [1, 1, 1, 0, 0, 0, 0, 0]
    assert rects(level, "hazard") == [(32, 48, 16, 16)]


@pytest.mark.parametrize(
    ("size", "pivot", "flips", "rect"),
    [
        (32, 0, 0, (48, 16, 32, 32)),
        (32, 0, 1, (32, 16, 32, 32)),
        (32, 1, 0, (32, 0, 32, 32)),
        (8, 0.5, 2, (52, 20, 8, 8)),
    ],
)
def test_a_tile_has_its_tilesets_size(load, size, pivot, flips, rect):
    layer, pivots = tiles_layer("Walls", (48, 16, 0, flips)), ("tilePivotX", "tilePivotY")
    project = with_tileset(layer, layer=dict.fromkeys(pivots, pivot), tileGridSize=size)
    assert rects(load(project, spawn=(1, 1)), "solid") == [rect]


@pytest.mark.parametrize("data", ["deadly", '{"deadly": true}'])
def test_a_tiles_custom_data_marks_it(load, data):
    layer = tiles_layer("Ground", (0, 48, 0), (16, 48, 1))
    notes = [{"tileId": 1, "data": data}, {"tileId": 0, "data": "{ free text"}]
    assert rects(load(with_tileset(layer, customData=notes)), "hazard") == [(16, 48, 16, 16)]


def test_a_layer_that_scrolls_at_another_speed_is_scenery(load):
    layers = tiles_layer("Far_walls", (16, 16, 0)), int_grid(FLOOR, "Ground")
    level = load(with_tileset(*layers, layer={"parallaxFactorX": 0.5}, enumTags=tags(Solid=0)))
    assert (rects(level, "solid"), level.ignored) == ([(0, 48, 128, 16)], ())


@pytest.mark.parametrize("light", [0, 1])
def test_the_tile_size_is_that_of_the_ground(load, light):
    lights = int_grid([[light] * 32] * 16, "Lights", layerDefUid=5, **{"__gridSize": 4})
    project = ldtk_project(ldtk_level(lights, int_grid(FLOOR)))
    assert load(project).tile_size == 16
    assert load(project, tile_size=32).size == (256, 128)
    if light:
        assert load(project, solid="Lights", empty="dirt", spawn=(1, 1)).tile_size == 4


@pytest.mark.parametrize(
    ("place", "pivot"), [((32, 42), (0, 0)), ((47, 47), (0.5, 0.5)), ((48, 48), (1, 1))]
)
def test_a_path_counts_from_the_cell_that_ldtk_puts_the_entity_in(load, place, pivot):
    fields = [
        {"__identifier": name, "__type": "Point", "__value": {"cx": column, "cy": 2}}
        for name, column in (("looks_at", 0), ("path", 6))
    ]
    lift = entities(entity("Lift", *place, 16, 8, pivot, fieldInstances=fields))
    level = load(ldtk_project(ldtk_level(lift, int_grid(FLOOR))), moving="Lift")
    assert [box.path for box in level.boxes if box.path] == [((64, 0),)]


def test_each_item_of_an_array_marks_its_entity(load):
    field = {"__identifier": "tags", "__type": "Array<LocalEnum.T>", "__value": ["Red", "Hazard"]}
    block = entities(entity("Block", 56, 48, fieldInstances=[field]))
    project = ldtk_project(ldtk_level(block, int_grid(FLOOR)))
    assert rects(load(project), "hazard") == [(48, 32, 16, 16)]
    assert rects(load(project, one_way="tags=Red"), "one_way") == [(48, 32, 16, 16)]


def test_a_bad_level_spoils_no_other(load):
    project = ldtk_project(ldtk_level({"__type": "IntGrid"}), level_of_width(8, "B"))
    assert load(project, level="B").size == (128, 64)
    with pytest.raises(InputError, match=r"level 'Level_0': at layerInstances\.0\.__identifier"):
        load(project)


def test_a_hitbox_flips_with_its_tile(load):
    layer = tiles_layer("Ground", (0, 48, 0), (16, 0, 1, 0), (48, 0, 1, 3))
    level = load(with_tileset(layer), hazard={"what": 1, "rect": [0, 12, 8, 4]})
    assert rects(level, "hazard") == [(16, 12, 8, 4), (56, 0, 8, 4)]
