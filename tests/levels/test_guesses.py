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

from platform_env.errors import InputError
from platform_env.levels import load_level
from platform_env.levels.interpret.vocabulary import meaning_of

FLOOR = (0, 48, 128, 16)
LEDGE = (32, 0, 16, 16)


@pytest.fixture
def load(tmp_path):
    def load_layers(*layers, tiles=(), **keys):
        document = tiled_map(*layers, tilesets=[tileset(*tiles)])
        return load_level(save(tmp_path / "map.tmx", document), **keys)

    return load_layers


def ledge(name, gid=2):
    return tile_layer(name, [[0, 0, gid]])


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("Collisions", "collision"),
        ("Foreground collision", "collision"),
        ("no_collision", "scenery"),
        ("background", "scenery"),
        ("Wall_shadows", "scenery"),
        ("OneWayPlatforms", "one_way"),
        ("Player Death Zones", "hazard"),
        ("Don't Touch", "hazard"),
        ("enemy_spawn", "enemy"),
        ("PlayerStart2", "spawn"),
        ("checkpoint flag", "checkpoint"),
        ("LadderTop", "ladder"),
        ("jump_pad", "leave_out"),
        ("red door", None),
        ("item_block", "ground"),
        ("bridge_end", None),
        ("Sawdust", None),
    ],
)
def test_names_are_read_as_words(name, meaning):
    assert meaning_of(name) == meaning


def test_each_guess_is_given_as_a_recipe_line(load):
    level = load(floor("Terrain"), ledge("Lava"), ledge("Sky"))
    assert level.guesses[:-1] == (
        'Guessed solid = ["Terrain"].',
        'Guessed empty = ["Sky"], as scenery or pickups.',
        'Guessed hazard = ["Lava"].',
        'Guessed spawn = "left", the first standing place.',
        'Guessed goal = "right", the right edge.',
    )
    assert "--write-recipe" in level.guesses[-1]


def test_platforms_are_one_way_only_beside_other_ground(load):
    assert rects(load(floor("Platforms")), "solid") == [FLOOR]
    assert rects(load(floor("Terrain"), ledge("Platforms")), "one_way") == [LEDGE]
    assert rects(load(floor(), ledge("Platforms"), one_way=[]), "solid") == [FLOOR, LEDGE]


def test_a_collision_layer_makes_the_ground_artwork(load):
    level = load(ledge("Ground"), object_layer("Collision", item(*FLOOR)))
    assert (rects(level, "solid"), level.ignored) == ([FLOOR], ())


@pytest.mark.parametrize(
    "tile",
    [
        {"properties": properties(collides=True)},
        {"type": "Solid"},
        {"objectgroup": {"objects": [item(0, 0, 16, 16)]}},
    ],
)
def test_solid_tiles_are_told_by_their_own_marks(load, tile):
    assert rects(load(floor("a"), ledge("b"), tiles=[{"id": 0, **tile}]), "solid") == [FLOOR]


def test_a_layers_property(load):
    level = load(floor("a", properties=properties(collidable=True)), ledge("b"))
    assert rects(level, "solid") == [FLOOR]


def test_the_only_layer_is_solid_whatever_its_name(load):
    assert rects(load(floor("background")), "solid") == [FLOOR]
    assert rects(load(floor("Tile Layer 1"), ledge("Decor")), "solid") == [FLOOR]


def test_a_toss_up_between_layers_is_asked_about(load):
    with pytest.raises(InputError, match=r"layers are: 'a', 'b'.*--level-set solid="):
        load(floor("a"), ledge("b"))


def test_a_toss_up_between_spawns_is_asked_about(load):
    players = object_layer("a", item(8, 48, name="player1"), item(40, 48, name="player2"))
    with pytest.raises(InputError, match="--spawn 8,48"):
        load(floor(), players)
    assert load(floor(), players, spawn="player2").spawn == (40, 48)
    assert load(floor(), players, spawn=(70, 48)).spawn == (70, 48)


def test_a_spawn_drawn_into_the_floor_is_lifted(load):
    assert load(floor(), object_layer("a", item(0, 20, 10, 30, type="hero"))).spawn == (5, 48)


def test_an_exit_beyond_the_edge_is_moved_in(load):
    level = load(floor(), object_layer("a", item(128, 0, 16, 48, name="exit")))
    assert rects(level, "goal") == [(120, 0, 16, 48)]
    assert "moved in" in level.guesses[0]


def test_a_walled_room_gets_no_goal(load):
    level = load(floor(), tile_layer("Walls", [[0] * 7 + [1]] * 3))
    assert not level.has_goal
    assert "--goal" in level.guesses[0]


def test_nothing_that_could_matter_is_dropped_in_silence(load):
    things = object_layer(
        "Things",
        item(1, 1, 4, 4, type="Spring"),
        item(2, 2, 4, 4, name="lever"),
        item(3, 3, polygon=corners((0, 0), (4, 0), (4, 4))),
        item(4, 4, 4, 4, name="coin"),
    )
    moving = object_layer("Moving", item(5, 5, 4, 4, name="saw"))
    tiles = [{"id": 2, "image": "art/vine_top.png"}]
    level = load(floor(), ledge("Bridges"), ledge("Walls", 3), things, moving, tiles=tiles)
    assert ignored(level) == [
        ("Bridges", LEDGE),
        ("Spring", (1, 1, 4, 4)),
        ("Things", (3, 3, 4, 4)),
        ("lever", (2, 2, 4, 4)),
        ("saw", (5, 5, 4, 4)),
        ("vine_top", LEDGE),
    ]


def test_a_point_or_a_note_in_a_collision_layer_is_no_wall(load):
    markers = item(40, 16, name="here", point=True), item(0, 0, 9, 9, text={"wrap": True})
    level = load(object_layer("Collision", item(*FLOOR), *markers))
    assert (rects(level, "solid"), ignored(level)) == ([FLOOR], [("here", LEDGE)])


def test_ground_that_a_recipe_does_not_name_is_listed(load):
    level = load(floor(), ledge("Walls"), solid="Ground")
    assert (rects(level, "solid"), ignored(level)) == ([FLOOR], [("Walls", LEDGE)])


def test_floating_is_one_way_as_a_property_and_not_as_a_name(load):
    things = [
        item(0, 0, 16, 16, properties=properties(bodyType="static", floating=True)),
        item(32, 0, 16, 16, properties=properties(bodyType="static", floating=False)),
        item(64, 0, 16, 16, properties=properties(bodyType="static"), name="floating island"),
    ]
    level = load(object_layer("a", *things), spawn=(8, 0))
    assert rects(level, "one_way") == [(0, 0, 16, 16)]
    assert rects(level, "solid") == [LEDGE, (64, 0, 16, 16)]
