import pytest
from levels.editors import (
    entities,
    entity,
    ignored,
    int_grid,
    ldtk_level,
    ldtk_project,
    rects,
    save,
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
    assert ignored(level) == [("ladder", (16, 0, 16, 32))]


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
    assert ignored(load(project)) == [("enemy", (32, 32, 16, 16))]
    assert Box("hazard", (32, 32, 16, 16), ((64, 0),), 24) in load(project, enemies=True).boxes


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
