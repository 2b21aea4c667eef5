"""A field of the player that the hash forgot would merge states, and so prove false verdicts."""

import numpy as np
import pytest
from support.playing import box
from support.solving import ledge

from platform_env import Tuning, load_level
from platform_env.sim.jit.compiling import kernel
from platform_env.sim.player_state import STATES
from platform_env.sim.records import PLAYER, Physics, Player, World
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.records import Resolution
from platform_env.solver.search.state_hash import hash_state

NOT_HASHED = {name for name, state in STATES.items() if state.compared == "never"}
THINGS = [
    box("one_way", 0, 330, 80, 5, path=[[50, 0]], speed=40),
    box("enemy", 130, 380, 30, 20, path=[[20, 0]], speed=10),
    box("ladder", 60, 250, 40, 150),
    box("spring", 240, 390, 20, 10, launch=[-200, -500]),
    box("key", 60, 200, 20, 20),
    box("checkpoint", 100, 300, 20, 100),
    box("solid", 180, 380, 50, 20, slope="up"),
    box("pickup", 20, 300, 20, 20, gives="dash", uses=2),
]
EVERYTHING = {"jump_cut": 0.5, "stomp_speed": 8, "dash_speed": 9, "dash_directions": 8}


@kernel
def hashed(player: Player, physics: Physics, world: World, resolution: Resolution) -> int:
    return hash_state(player, physics, world, world.levels[0], resolution, 0)


@pytest.fixture(scope="module")
def game():
    level = load_level(ledge(200), boxes=[*ledge(200).to_dict()["boxes"], *THINGS])
    return Game(level, Tuning(drop_through=True, air_jumps=1, **EVERYTHING))


@pytest.mark.parametrize("field", sorted(set(PLAYER.names) - NOT_HASHED))
def test_a_full_search_tells_states_apart_by_each_field(game, field):
    exact = resolutions.resolution_of(resolutions.EXACT, game.physics, 1)
    one, other = np.array([game.start, game.start])
    other[field] = (
        not other[field]
        if PLAYER[field].kind == "b"
        else other[field] ^ 1
        if PLAYER[field].kind == "u"
        else other[field] - 1
    )
    assert len({hashed(each, game.physics, game.world, exact) for each in (one, other)}) == 2


def test_the_other_fields_change_nothing(game):
    random, kept = np.random.default_rng(0), sorted(set(PLAYER.names) - NOT_HASHED)
    for _ in range(30):
        actions = random.choice(game.actions, 30).repeat(random.geometric(0.15, 30))
        players = game.play(actions).players
        for frame in random.integers(len(players) - 1, size=20):
            scrambled = players[frame].copy()
            for field in NOT_HASHED:
                scrambled[field] = random.integers(-1, 2) + frame * field.endswith("frame")
            after = game.play(actions[frame : frame + 1], scrambled).players[1]
            assert after[kept] == players[frame + 1][kept]
