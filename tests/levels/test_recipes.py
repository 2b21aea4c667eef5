import tomllib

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
    tiled_map,
)

from platform_env.errors import InputError
from platform_env.levels import Box, load_level
from platform_env.levels.recipe import recipe_text

A, B, C = (0, 0, 4, 4), (8, 0, 4, 4), (16, 0, 4, 4)
THINGS = [
    object_layer("Upper", item(*A, name="pot_red"), item(*B, type="urn")),
    object_layer("Lower/2", item(*C, name="pot_red", properties=properties(hot=True))),
]


@pytest.fixture
def source(tmp_path):
    return lambda *layers: save(tmp_path / "mes cartes" / "map.tmx", tiled_map(floor(), *layers))


@pytest.mark.parametrize(
    ("selector", "chosen"),
    [
        ("Upper", [A, B]),
        ("Lower/2", [C]),
        ("pot_red", [A, C]),
        ("urn", [B]),
        ("hot=true", [C]),
        ("Upper/pot_red", [A]),
        ("Lower/2/pot_*", [C]),
        ("pot_*", [A, C]),
        ("pan_*", []),
        (99, []),
    ],
)
def test_selectors(source, selector, chosen):
    assert rects(load_level(source(*THINGS), hazard=selector), "hazard") == chosen


def test_the_more_particular_selector_wins(source):
    level = load_level(source(*THINGS), hazard="Upper", one_way="pot_red", goal="Upper/pot_red")
    assert [rects(level, kind) for kind in ("hazard", "one_way", "goal")] == [[B], [C], [A]]


def test_an_unknown_layer_lists_the_layers(tmp_path, source):
    source(*THINGS)
    (tmp_path / "r.toml").write_text("source = 'mes cartes\\map.tmx'\nsolid = 'ground'")
    with pytest.raises(
        InputError,
        match=r"r.toml: .*map.tmx: solid: nothing is marked 'ground'. Did you mean 'Ground'\? "
        "The layers are: 'Ground', 'Upper', 'Lower/2'",
    ):
        load_level(tmp_path / "r.toml")


RAFT = item(16, 16, 32, 8, name="raft")
LINE = item(40, 20, id=5, polyline=corners((0, 0), (30, 0), (30, 10)))


@pytest.mark.parametrize(
    ("things", "keys", "box"),
    [
        (
            [RAFT],
            {"path": [[0, 20]], "speed": 9, "kind": "solid"},
            Box("solid", (16, 16, 32, 8), ((0, 20),), 9),
        ),
        ([RAFT], {"size": [8, 4]}, Box("one_way", (16, 18, 8, 4), ((24, 0),), 32)),
        ([LINE | {"name": "raft"}], {}, Box("one_way", (24, 18, 32, 4), ((30, 0), (30, 10)), 32)),
        (
            [RAFT | {"properties": reference("path", 5)}, LINE],
            {},
            Box("one_way", (16, 16, 32, 8), ((30, 0), (30, 10)), 32),
        ),
    ],
    ids=["a given path", "a track", "a line", "a line that it refers to"],
)
def test_moving_platforms(source, things, keys, box):
    level = load_level(source(object_layer("a", *things)), moving={"what": "raft", **keys})
    assert ([each for each in level.boxes if each.path], level.ignored) == ([box], ())


def test_a_moving_platform_needs_a_path(source):
    with pytest.raises(InputError, match=r"'raft' at \(16, 16\) no path.*path = \[\[16, 0\]\]"):
        load_level(source(object_layer("a", RAFT)), moving="raft")


@pytest.mark.parametrize(
    ("crab", "box"),
    [
        (item(0, 28, 16, 16), Box("enemy", (0, 32, 16, 16), ((112, 0),), 24)),
        (item(8, 48, point=True), Box("enemy", (2, 36, 12, 12), ((112, 0),), 24)),
        (item(20, 8, 60, 10), Box("enemy", (20, 8, 10, 10), ((50, 0),), 24)),
    ],
    ids=["a body", "a point", "a beat"],
)
def test_objects_as_enemies(source, crab, box):
    path = source(object_layer("a", crab | {"name": "crab"}))
    assert [item.what for item in load_level(path, enemy="crab", enemies=False).ignored] == [
        "enemy"
    ]
    assert box in load_level(path, enemy="crab").boxes


@pytest.mark.parametrize(
    ("x", "box"),
    [
        (96, Box("enemy", (96, 32, 16, 16), ((16, 0),), 24)),
        (-32, Box("enemy", (0, 32, 16, 16), ((16, 0),), 24)),
        (-200, Box("enemy", (-200, 32, 16, 16))),
    ],
    ids=["over the right edge", "over the left edge", "outside"],
)
def test_an_enemy_that_strays_from_the_map_is_not_refused(source, x, box):
    assert box in load_level(source(object_layer("Enemies", item(x, 32, 64, 16)))).boxes


def written(path, recipe, **keys):
    recipe.parent.mkdir(exist_ok=True)
    recipe.write_text(recipe_text(path, recipe, **keys), encoding="utf-8")
    return recipe


@pytest.mark.parametrize(
    "keys", [{}, {"spawn": (9, 48), "empty": "urn", "tuning": {"base": "smb", "gravity": 0.2}}]
)
def test_a_written_recipe_gives_the_same_level_with_no_guesses(tmp_path, source, keys):
    path = source(
        *THINGS,
        object_layer('Traps "é"\\', item(*A, name="saw"), item(*B)),
        object_layer("Moving", item(*B, name="saw")),
        object_layer("Walls", item(*C, type="slope"), item(*B, type="platform")),
    )
    level = load_level(written(path, tmp_path / "recipes" / "r.toml", **keys))
    assert (level, level.guesses) == (load_level(path, **keys), ())


def test_a_recipe_is_rewritten_with_its_paths_still_right(tmp_path, source):
    source()
    (tmp_path / "moon.toml").write_text("gravity = 0.1")
    (tmp_path / "r.toml").write_text('source = "mes cartes/map.tmx"\ntuning = "moon.toml"')
    recipe = written(tmp_path / "r.toml", tmp_path / "copies" / "r.toml")
    assert tomllib.loads(recipe.read_text())["source"] == "../mes cartes/map.tmx"
    assert load_level(recipe) == load_level(tmp_path / "r.toml")


def test_a_recipe_never_replaces_its_level(source):
    with pytest.raises(InputError, match="is the level itself"):
        recipe_text(source(), source())
