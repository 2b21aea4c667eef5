"""Every optional tuning key reaches the frame, and the search presses each button that it reads."""

import numpy as np
import pytest
from support.playing import PLAIN, box
from support.randomness import MECHANICS, between, random_buttons

from platform_env import Tuning, load_level
from platform_env.sim.actions import ACTIONS, HOLDS_DASH, HOLDS_JUMP
from platform_env.sim.jit.compiling import kernel
from platform_env.sim.records import Array1, Byte, Physics, Player, World
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.choices import jump_matters, worth_trying
from platform_env.solver.search.records import Resolution

BOXES = [
    box("solid", 0, 400, 600, 40),
    box("solid", 0, 0, 20, 400),
    box("solid", 380, 0, 20, 400),
    box("solid", 230, 270, 50, 20),
    box("one_way", 20, 330, 200, 10),
    box("enemy", 330, 390, 50, 10),
    box("goal", 560, 360, 40, 40),
]
# And keys that do nothing without some box.
BOXES_FOR = {
    "climb_speed": [box("ladder", 150, 100, 40, 300)],
    "platform_momentum": [box("one_way", 20, 330, 200, 10, surface_speed=90)],
    "floor_snap": [box("solid", 20, 250, 100, 80, slope="down")],
    "moves_in_order": [
        box("pickup", 160, 300, 20, 20, gives=move, uses=3) for move in ("jump", "dash")
    ],
}
# Keys that do nothing without others.
NEEDS = {
    "deceleration": {"acceleration": 1},
    "ground_steering_on_takeoff": {"air_acceleration": 0.5},
    "apex_speed": {"apex_gravity_scale": 0.5},
    "apex_gravity_scale": {"apex_speed": 3},
    "air_jump_speed": {"air_jumps": 1},
    "wall_jump_push": {"wall_jump_speed": 9},
    "wall_jump_lock_frames": {"wall_jump_speed": 9, "wall_jump_push": 5},
    "dash_frames": {"dash_speed": 9},
    "dashes": {"dash_speed": 9},
    "dash_cooldown_frames": {"dash_speed": 9},
    "dash_deceleration": {"dash_speed": 9},
    "moves_in_order": {"dash_speed": 9},
    "invulnerable_frames": {"hit_points": 2},
    "knockback_speed": {"hit_points": 2},
}
# Once jump is let go, only the last search presses it again to lighten the rest of the jump.
LIGHTER_WHILE_HELD = {"release_gravity_scale", "apex_speed", "apex_gravity_scale"}


def game_with(key, value):
    level = {"size": [600, 440], "spawn": [170, 330], "boxes": BOXES}
    level = load_level(level, boxes=BOXES + BOXES_FOR.get(key, []))
    return Game(level, Tuning(PLAIN, **NEEDS.get(key, {}), **{key: value}))


def random_plays(game, count):
    for actions in random_buttons(np.random.default_rng(0), 300, count, len(ACTIONS)).T:
        yield game.play(actions).players


def motion(players):
    return players[["x", "y", "vx", "vy"]].tolist()


@pytest.mark.parametrize("key", MECHANICS)
def test_the_key_changes_how_the_player_moves(key):
    low, high = (random_plays(game_with(key, value), 60) for value in MECHANICS[key])
    assert any(motion(one) != motion(other) for one, other in zip(low, high, strict=True))


@kernel
def actions_tried(
    actions: Array1[Byte], player: Player, physics: Physics, world: World, resolution: Resolution
) -> int:
    chosen = worth_trying(actions, player, physics, world, world.levels[0], resolution)
    for action in actions:
        if HOLDS_JUMP[action] and not jump_matters(player, physics):
            chosen &= ~(1 << action)
    return chosen


@pytest.mark.parametrize("key", MECHANICS)
def test_a_button_that_the_search_leaves_out_does_nothing(key):
    rng = np.random.default_rng(0)
    game = game_with(key, max(between(rng, *MECHANICS[key]) for _ in range(4)))
    resolution = resolutions.resolution_of(resolutions.COARSE, game.physics, 1)
    every_action = np.flatnonzero(~(HOLDS_JUMP & HOLDS_DASH))  # a dash ignores jump
    players = np.concatenate([each[:-1] for each in random_plays(game, 10)])
    for player in rng.choice(players[players["jump_down"] | (key not in LIGHTER_WHILE_HELD)], 100):
        tried = actions_tried(game.actions, player, game.physics, game.world, resolution)
        after = {action: motion(game.play([action], player).players)[1] for action in every_action}
        found = {result for action, result in after.items() if tried >> int(action) & 1}
        assert [ACTIONS[action] for action, result in after.items() if result not in found] == []
