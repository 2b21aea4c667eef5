"""Other people's Godot games, which are kept outside the repository, without their scripts."""

import tomllib
from pathlib import Path

import pytest

from platform_env.levels import load_level
from platform_env.levels.listing import level_files
from platform_env.levels.notes import fallback_warning

ROOT = Path(__file__).parents[3]
SHARED = ROOT.parent / "shared" / "levels"
RECIPES = ROOT / "examples" / "recipes" / "godot"
# What each scene's own files say: the kinds of its things, its movers, body, gravity and ticks.
GAMES = {
    "brackeys": ({"one_way", "hazard"}, 1, (10, 10), 980, 60),
    "demo-kinematic": ({"one_way", "goal"}, 3, (14, 14), 500, 120),
    "demo-platformer": ({"one_way"}, 2, (42.5, 54.5), 2100, 120),
    "moddable": ({"one_way", "hazard", "goal"}, 0, (62, 92), 980, 60),
    "scalable": ({"hazard", "goal", "checkpoint"}, 0, (38, 73), 980, 60),
}

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the real levels are not here")


@pytest.mark.parametrize("game", GAMES)
def test_a_game_needs_no_recipe_but_for_a_goal_and_its_scripts_numbers(game):
    kinds, movers, body, gravity, fps = GAMES[game]
    recipe = RECIPES / f"{game}.toml"
    keys = tomllib.loads(recipe.read_text())
    scene = (RECIPES / keys["source"]).resolve()
    level = load_level(scene, enemies=False)
    tuning = level.tuning
    assert {box.kind for box in level.boxes} == {"solid", *kinds}
    assert len({(box.track, box.phase) for box in level.boxes if box.track}) == movers
    assert (tuning["width"], tuning["height"]) == body
    assert (tuning["gravity"], tuning["fps"]) == (gravity, fps)
    assert fallback_warning(level, tuning)
    assert scene in [path.resolve() for path in level_files(SHARED / f"godot-{game}")]

    walkers = len(load_level(scene).boxes) - len(level.boxes)
    assert walkers == sum(thing.what == "enemy" for thing in level.ignored)

    assert keys.keys() == {"source", "tuning"} | ({"goal"} - kinds)
    told = load_level(recipe)
    assert told.has_goal and not fallback_warning(told, told.tuning)
