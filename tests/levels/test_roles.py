"""Springs, slopes, ladders, keys, doors and hitboxes in maps and recipes."""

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
    tile_layer,
    tiled_map,
    tileset,
)

from platform_env import InputError, load_level
from platform_env.levels import Box
from platform_env.levels.model import STEPPED_SLOPE
from platform_env.levels.recipe import recipe_text

ACROSS, DOWN, DIAGONAL = (1 << bit for bit in (31, 30, 29))
FLOOR = Box("solid", (0, 48, 128, 16))


@pytest.fixture
def load(tmp_path):
    def load_layers(*layers, tiles=(), **keys):
        document = tiled_map(floor(), *layers, tilesets=[tileset(*tiles)])
        level = load_level(save(tmp_path / "map.tmx", document), spawn=(8, 48), goal=[], **keys)
        assert load_level(level.to_dict()) == level
        return level

    return load_layers


@pytest.fixture
def load_table(tmp_path):
    (tmp_path / "a.csv").write_text("-1,-1,-1,-1\n9,5,5,6\n1,1,1,1\n")
    return lambda **keys: load_level(tmp_path / "a.csv", **{"solid": 1, "spawn": 9} | keys)


def added(level):
    return sorted(box for box in level.boxes if box != FLOOR)


def test_each_has_a_character():
    drawing = "SH....\n.H.KDC\n.H*/#\\"
    level = load_level({"map": drawing, "spring": {"what": "*", "launch": [0, -900]}})
    assert set(level.boxes) == {
        Box("ladder", (40, 0, 40, 120)),
        Box("key", (120, 40, 40, 40)),
        Box("door", (160, 40, 40, 40)),
        Box("checkpoint", (200, 40, 40, 40)),
        Box("spring", (80, 80, 40, 40), launch=(0, -900)),
        Box("solid", (120, 80, 40, 40), slope="up"),
        Box("solid", (160, 80, 40, 40)),
        Box("solid", (200, 80, 40, 40), slope="down"),
    }


def test_a_maps_spring_needs_a_launch():
    with pytest.raises(InputError, match=r'spring = \{ what = "\*", launch = \[0, -900\] \}'):
        load_level({"map": "S*\n##"})


def test_characters_that_a_legend_names_keep_their_meaning():
    level = load_level({"map": "SHKC\n#//#", "solid": "#/", "hazard": "H", "empty": "KC"})
    assert set(level.boxes) == {Box("solid", (0, 40, 160, 40)), Box("hazard", (40, 0, 40, 40))}


def test_another_games_legend_gets_none_of_our_new_characters(tmp_path):
    (tmp_path / "a.txt").write_text("S.C.\nWWWW")
    with pytest.raises(InputError, match="unknown character 'C'"):
        load_level(tmp_path / "a.txt", solid="W")


def test_keys_and_doors_are_paired_by_name():
    keys = {
        role: [{"what": red, "name": "red"}, {"what": blue, "name": "blue"}]
        for role, (red, blue) in (("key", "rb"), ("door", "RB"))
    }
    level = load_level({"map": "SrbRB\n#####", **keys})
    assert {(box.kind, box.name, box.rect[0]) for box in level.boxes if box.name} == {
        ("key", "red", 40),
        ("key", "blue", 80),
        ("door", "red", 120),
        ("door", "blue", 160),
    }


def test_a_hitbox_is_the_part_of_each_tile_that_counts(load_table):
    level = load_table(hazard=[{"what": [5, 6], "rect": [0, 30, 40, 10]}])
    assert rects(level, "hazard") == [(40, 70, 120, 10)]


def test_a_table_beats_a_range_and_two_tables_both_count(load_table):
    tables = [{"what": 6, "rect": [0, 0, 5, 5]}, {"what": 6, "rect": [30, 30, 5, 5]}]
    level = load_table(hazard=["5-6", *tables])
    assert rects(level, "hazard") == [(40, 40, 80, 40), (120, 40, 5, 5), (150, 70, 5, 5)]


def test_any_role_takes_a_table(load_table):
    level = load_table(
        spawn={"what": 9, "rect": [0, 0, 10, 30]},
        goal={"what": 6, "rect": [10, 20, 20, 20]},
        one_way={"what": 5, "rect": [0, 20, 40, 20], "slope": "down"},
    )
    assert (level.spawn, rects(level, "goal")) == ((5, 70), [(130, 60, 20, 20)])
    assert [box for box in level.boxes if box.slope] == [
        Box("one_way", (x, 60, 40, 20), slope="down") for x in (40, 80)
    ]


def test_an_enemys_table_gives_its_size_and_speed(load_table):
    enemy = {"what": 6, "rect": [10, 20, 20, 20], "speed": 0, "stompable": False}
    assert Box("hazard", (130, 60, 20, 20)) in load_table(enemy=enemy).boxes


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"spring": 5}, "spring: a spring needs a launch"),
        ({"hazard": {"what": 5, "slope": "up"}}, "hazard: only a solid or one_way box has a slope"),
        ({"hazard": {"what": 5, "rect": [0, 30, 40, 11]}}, "reaches outside '5', which is 40×40"),
        ({"hazard": {"what": 5, "rect": [-1, 0, 9, 9]}}, r"rect = \[-1, 0, 9, 9\] reaches outside"),
        ({"hazard": {"what": 5, "rect": [0, 0, 0, 9]}}, "hazard, entry 1, rect: give"),
        ({"hazard": {"what": 5, "rec": [0, 0, 9, 9]}}, "unknown key 'rec'. Did you mean 'rect'"),
        ({"goal": {"what": 5, "rec": [0, 0, 9, 9]}}, "unknown key 'rec'. Did you mean 'rect'"),
        ({"hazard": {"rect": [0, 0, 9, 9]}}, "hazard, entry 1, what: give"),
        ({"hazard": 1.5}, "hazard: give names or tile values"),
        ({"hazard": {"what": 5, "speed": 3}}, "only a table under enemy has the key speed"),
        ({"door": 5}, "has no key"),
        ({"moving": {"what": 5, "kind": "ladder"}}, "a ladder can't move"),
        ({"moving": {"what": 5, "kind": "spring"}}, "a spring needs a launch"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(load_table, keys, cause):
    with pytest.raises(InputError, match=cause):
        load_table(**keys)


@pytest.mark.parametrize(
    ("flips", "rect", "launch"),
    [
        (0, (32, 12, 8, 4), (30, -90)),
        (ACROSS, (40, 12, 8, 4), (-30, -90)),
        (DOWN, (32, 0, 8, 4), (30, 90)),
        (DIAGONAL, (44, 0, 4, 8), (-90, 30)),
    ],
)
def test_a_hitbox_and_a_launch_flip_with_their_tile(load, flips, rect, launch):
    spring = {"what": 2, "rect": [0, 12, 8, 4], "launch": [30, -90]}
    level = load(tile_layer("Things", [[0, 0, flips + 2]]), spring=spring)
    assert added(level) == [Box("spring", rect, launch=launch)]


def test_a_hitbox_counts_from_the_image_and_not_from_its_collision_shape(load):
    tile = {"id": 1, "objectgroup": {"objects": [item(4, 4, 4, 4)]}}
    sprite = item(64, 32, 32, 32, gid=2, name="saw")
    level = load(
        object_layer("a", sprite), tiles=[tile], hazard={"what": "saw", "rect": [0, 16, 32, 16]}
    )
    assert rects(level, "hazard") == [(64, 16, 32, 16)]


def test_a_moving_spring(load):
    moving = {"what": "pad", "kind": "spring", "launch": [0, -9], "path": [[9, 0]], "speed": 5}
    level = load(object_layer("a", item(0, 0, 8, 8, name="pad")), moving=moving)
    assert added(level) == [Box("spring", (0, 0, 8, 8), ((9, 0),), 5, launch=(0, -9))]


@pytest.mark.parametrize(
    ("outline", "boxes"),
    [
        (
            {"polygon": corners((0, 16), (32, 0), (48, 0), (64, 16), (64, 24), (0, 24))},
            [
                Box("solid", (0, 0, 32, 16), slope="up"),
                Box("solid", (0, 16, 32, 8)),
                Box("solid", (32, 0, 16, 24)),
                Box("solid", (48, 0, 16, 16), slope="down"),
                Box("solid", (48, 16, 16, 8)),
            ],
        ),
        (
            {"polyline": corners((0, 0), (40, 20)), "type": "platform"},
            [Box("one_way", (0, 0, 40, 20), slope="down")],
        ),
    ],
    ids=["a hill", "a one-way line"],
)
def test_imported_slopes_are_slopes(load, outline, boxes):
    level = load(object_layer("Walls", item(0, 0, **outline)))
    assert (added(level), level.ignored) == (boxes, ())


@pytest.mark.parametrize(
    ("layer", "points", "slopes"),
    [
        ("Walls", [(0, 32), (16, 0), (16, 32)], 1),
        ("Walls", [(0, 33), (16, 0), (16, 33)], 0),
        ("Walls", [(0, 0), (16, 0), (16, 16)], 0),
        ("Spikes", [(0, 16), (16, 0), (16, 16)], 0),
    ],
    ids=["the steepest slope", "a slanted wall", "a ceiling", "a hazard"],
)
def test_any_other_slant_is_built_as_steps_and_listed(load, layer, points, slopes):
    level = load(object_layer(layer, item(32, 0, polygon=corners(*points))))
    assert sum(box.slope is not None for box in level.boxes) == slopes
    assert [thing.what for thing in level.ignored] == ([] if slopes else [STEPPED_SLOPE])


def test_the_start_is_on_a_slopes_surface_and_an_enemy_keeps_to_the_flat():
    level = load_level({"map": "......\n......\n\\.E../\n######", "spawn": "left"})
    (enemy,) = (box for box in level.boxes if box.path)
    assert (level.spawn, enemy.rect[0], enemy.path) == ((20, 80), 45, ((120, 0),))


def test_ladders_and_checkpoints_are_guessed_and_springs_and_doors_are_not(load):
    things = [item(x, 0, 8, 8, name=name) for x, name in enumerate(["SavePoint", "spring", "door"])]
    tile = {"id": 2, "properties": properties(climbable=True)}
    level = load(object_layer("a", *things), tile_layer("Walls", [[0, 0, 3]] * 3), tiles=[tile])
    assert added(level) == [Box("checkpoint", (0, 0, 8, 8)), Box("ladder", (32, 0, 16, 48))]
    assert ignored(level) == [("door", (2, 0, 8, 8)), ("spring", (1, 0, 8, 8))]
    assert 'Guessed ladder = ["climbable=true"].' in level.guesses


def test_a_door_among_the_walls_is_solid_and_listed(load):
    walls = object_layer("Walls", item(64, 0, 8, 48, name="red_door"))
    level = load(walls)
    assert (added(level), ignored(level)) == (
        [Box("solid", (64, 0, 8, 48))],
        [("red_door", (64, 0, 8, 48))],
    )
    assert load(walls, solid=["Ground", "red_door"]).ignored == ()


def test_a_ladder_drawn_in_pieces_has_one_top(load):
    layers = tile_layer("a", [[0, 0, 2], [0, 0, 2]]), object_layer("b", item(32, 32, 16, 16))
    level = load(*layers, ladder={"what": ["a", "b"], "rect": [4, 0, 8, 16]})
    assert added(level) == [Box("ladder", (36, 0, 8, 48))]


def test_a_written_recipe_keeps_its_tables(tmp_path):
    source = save(tmp_path / "a.tmx", tiled_map(floor(), tile_layer("Ladders", [[0, 2, 3]])))
    keys = {"spring": [{"what": 3, "launch": [0, -900], "rect": [0, 8, 16, 8]}]}
    (tmp_path / "r.toml").write_text(recipe_text(source, tmp_path / "r.toml", **keys))
    assert load_level(tmp_path / "r.toml") == load_level(source, **keys)


def test_a_slip_in_a_spawns_table_is_named():
    with pytest.raises(InputError, match=r"spawn: unknown key 'wat'\. Did you mean 'what'\?$"):
        load_level({"map": "S.G\n###", "spawn": {"wat": "S"}})
