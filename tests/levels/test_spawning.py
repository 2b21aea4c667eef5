"""A body that doesn't fit at its marker starts beside it."""

import gymnasium
import numpy as np
import pytest

from platform_env import InputError, Tuning, load_level, solve
from platform_env.levels.notes import game_notes
from platform_env.levels.spawning import free_spawn

BODY = (40, 60)
UNDER_CEILING = {"map": "######\n.S....\n.....G\n######"}
ROOM = "#####\n#...#\n#...#\n#...#\n#####"


@pytest.mark.parametrize(
    ("drawing", "marker", "feet"),
    [
        (ROOM, (100, 160), (100, 160)),
        (ROOM, (100, 80), (100, 100)),
        (ROOM, (40, 40), (60, 100)),
        (ROOM, (155, 160), (140, 160)),
        (ROOM, (100, 170), None),
        ("#####\n.....\n#####", (100, 80), None),
        ("#####\n.....\n=====\n.....", (100, 80), None),
        (".....\n.....\n../##\n#####", (90, 110), (90, 90)),
        (".....\n.....\n../##\n#####", (110, 110), None),
    ],
    ids=[
        *("it fits", "under a ceiling", "a corner", "by a wall", "in the floor", "too low"),
        *("not through a one-way floor", "on a slope", "in a slope"),
    ],
)
def test_the_nearest_place_that_covers_the_marker(drawing, marker, feet):
    assert free_spawn(load_level({"map": drawing, "spawn": marker}), BODY) == feet


def test_the_top_edge_is_in_the_way_only_as_a_ceiling():
    level = {"map": "S.\n..\n##"}
    assert free_spawn(load_level(level), BODY) == (20, 40)
    assert free_spawn(load_level(level, ceiling=True), BODY) == (20, 60)


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_trying_every_place(seed):
    rng = np.random.default_rng(seed)
    solid = rng.random((8, 8)) < 0.2
    (x, y), (width, height) = rng.integers(8, 24, 2).tolist(), (2 * rng.integers(1, 5, 2)).tolist()
    drawing = "\n".join("".join(".#"[cell] for cell in row) for row in solid.tolist())
    level = load_level({"map": drawing, "tile_size": 4, "spawn": (x, y)})
    pixels = solid.repeat(4, 0).repeat(4, 1)
    moves = [
        abs(left + width // 2 - x) + feet - y
        for left in range(x - width, x + 1)
        for feet in range(y, y + height + 1)
        if not pixels[feet - height : feet, left : left + width].any()
    ]
    spawn = free_spawn(level, (width, height))
    assert (spawn and abs(spawn[0] - x) + spawn[1] - y) == min(moves, default=None)


def test_a_spawn_under_a_ceiling_is_played_with_a_note():
    level = load_level(UNDER_CEILING)
    assert solve(level, windows=False).verdict == "beatable"
    assert game_notes(level, Tuning()) == [
        "The 40×60 px body doesn't fit with its feet at the spawn (60, 80), so it starts at "
        "(60, 100)."
    ]
    assert game_notes(level, Tuning(height=40)) == []
    with pytest.raises(InputError, match="inside a wall"):
        solve(level, Tuning(height=81))


def test_an_environment_makes_room_in_a_level_that_reset_brings():
    env = gymnasium.make("PlatformEnv-v0", level="flat").unwrapped
    env.reset(options={"level": UNDER_CEILING})
    assert (env.player.x, env.player.y) == (40, 40)
