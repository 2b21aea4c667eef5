"""The verdict on each public game's level, by its recipe and with none.

Run: python benchmarks/levels/real_levels.py [PART OF A NAME]. It needs the levels that the recipes
in examples/recipes name. Each route is played again in the environment, each slope is walked up and
down, and each ladder is climbed. These levels were shipped, so the exit code is 1 if one has the
verdict "no_route", or if a route, a slope or a ladder fails.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import gymnasium

from platform_env import InputError, Level, Tuning, files, load_level, solve
from platform_env.levels.model import Box
from platform_env.levels.spawning import body_size, free_spawn
from platform_env.sim.actions import UP, action_of
from platform_env.sim.player_state import PlayerView
from platform_env.solver.solution import Solution

RECIPES = Path(__file__).parents[2] / "examples" / "recipes"
NOT_ROLES = ("source", "level", "tile_size", "tuning")
MOST_FRAMES = 1200  # on one slope or ladder
NEAR = 1e-3  # px


def recipes() -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each recipe, with keys that point Mario's at each level beside its own."""
    for recipe in sorted(RECIPES.glob("*.toml")):
        source = RECIPES / files.read_toml(recipe)["source"]
        if recipe.stem != "vglc-mario":
            yield recipe, {"name": recipe.stem, "source": str(source)}
            continue
        for path in sorted(source.parent.glob("mario-*.txt")):
            yield recipe, {"name": path.stem, "source": str(path)}


def play(level: Level, actions: Any) -> tuple[list[PlayerView], bool]:
    """The player on each frame, and whether it won."""
    env: Any = gymnasium.make("PlatformEnv-v1", level=level, frame_skip=1, reward="sparse")
    env.reset(seed=0)
    players = [env.unwrapped.player]
    for action in actions:
        _, _, terminated, truncated, info = env.step(action)
        players.append(env.unwrapped.player)
        if terminated or truncated:
            return players, bool(info["is_success"])
    return players, False


def body(level: Level) -> tuple[float, float]:
    return body_size(level.tuning or Tuning(), level.tile_size)


def terrain_from(level: Level, x: float, y: float) -> Level | None:
    """The level's still ground and ladders, with the spawn here. None if no body fits here."""
    kinds = ("solid", "one_way", "ladder")
    boxes = tuple(box for box in level.boxes if box.kind in kinds and not box.path)
    if not (0 <= x <= level.size[0] and 0 <= y <= level.size[1]):
        return None
    terrain = replace(level, spawn=(x, y), boxes=boxes)
    return terrain if free_spawn(terrain, body(level)) == (x, y) else None


def is_walked(level: Level, slope: Box) -> bool | None:
    """From end to end both ways, and on the ground all the while. None if it is built over."""
    left, top, run, rise = slope.rect
    (width, _), way = body(level), 1 if slope.slope == "up" else -1
    # The body's uphill corner bears it. Each end is a little inside the slope.
    foot, inset = left if way > 0 else left + run, 0.05
    ends = [
        (foot + way * (share * run - width / 2), top + rise * (1 - share))
        for share in (inset, 1 - inset)
    ]
    starts = [terrain_from(level, *end) for end in ends]
    for start, (x, _), direction in zip(starts, ends[::-1], (way, -way), strict=True):
        if start is None or None in starts:
            return None
        players, _ = play(start, [action_of(direction)] * MOST_FRAMES)
        beyond = [direction * (player.x + width / 2 - x) >= -NEAR for player in players]
        if not (any(beyond) and all(p.grounded for p in players[1 : beyond.index(True)])):
            return False
    return True


def is_climbed(level: Level, ladder: Box) -> bool | None:
    """From its foot to its top. None if there is no room at either."""
    left, top, width, height = ladder.rect
    x, tall = left + width / 2, body(level)[1]
    start = terrain_from(level, x, top + height)
    if start is None or terrain_from(level, x, top) is None:
        return None
    players, _ = play(start, [action_of(vertical=UP)] * MOST_FRAMES)
    return any(math.isclose(p.y + tall, top, abs_tol=NEAR) and p.grounded for p in players)


def in_words(solution: Solution) -> str:
    things = (f"{each.what} at ({each.x:g}, {each.y:g})" for each in solution.left_out)
    cause = f" ({solution.cause}: {', '.join(things)})" if solution.cause else ""
    return solution.verdict + cause


def by_recipe(level: Level) -> bool:
    solution = solve(level, windows=False)
    facts, is_right = [in_words(solution)], solution.verdict != "no_route"
    if solution.actions:
        players, is_right = play(level, solution.actions)
        enemies = sum(box.kind == "enemy" for box in level.boxes)
        stomps = players[-1].stomped.bit_count()
        springs = sum(
            after.bounced_frame != before.bounced_frame and after.stomped == before.stomped
            for before, after in pairwise(players)
        )
        facts.append(
            f"the route {'wins' if is_right else 'FAILS'}, with {springs} springs, "
            f"{sum(player.climbing for player in players)} frames on ladders, "
            f"and {stomps} of {enemies} enemies stomped"
        )
    for verb, results in (
        ("slopes walked", [is_walked(level, box) for box in level.boxes if box.slope]),
        ("ladders climbed", [is_climbed(level, b) for b in level.boxes if b.kind == "ladder"]),
    ):
        if results:
            blocked = f" ({results.count(None)} more have no room)" * (None in results)
            tried = len(results) - results.count(None)
            facts.append(f"{results.count(True)} of {tried} {verb}{blocked}")
            is_right &= False not in results
    print(f"{level.name:20}" + f"\n{'':20}".join(facts))
    return is_right


def by_guesses(document: dict[str, Any]) -> bool:
    """With the game's scale and tuning, and with a goal only where the file marks none."""
    keys = {key: document[key] for key in NOT_ROLES if key in document}
    if isinstance(document.get("goal"), list):
        keys["goal"] = document["goal"]
    try:
        verdict = in_words(solve(keys, windows=False))
    except InputError as error:
        verdict = f"asks: {str(error).removeprefix(keys['source'] + ': ')[:60]}"
    print(f"{'':20}with no recipe: {verdict}")
    return verdict != "no_route"


def main(wanted: str) -> int:
    failures = 0
    for recipe, keys in recipes():
        if wanted in keys["name"]:
            failures += not by_recipe(load_level(recipe, **keys))
            failures += not by_guesses(files.read_toml(recipe) | keys)
    print(f"{failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main([*sys.argv[1:], ""][0]))
