"""After changing a level, store a new route: python tests/test_bundled_levels.py NAME"""

import dataclasses
import json
import sys
from itertools import groupby
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from support.solving import wins

from platform_env import Tuning, files, load_level, solve
from platform_env.levels import Box
from platform_env.sim.actions import WITHOUT_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, WON

ROUTES = Path(__file__).with_name("bundled_routes.json")  # runs of [action, frames], by level
NAMES = list(files.bundled("level"))
EPISODES = 200
MINDLESS = {
    "random": lambda random, step: random.integers(6, size=EPISODES),
    "runner": lambda random, step: np.full(EPISODES, 2 if step % 2 else 5),
    "walker": lambda random, step: np.full(EPISODES, 2),
    "holder": lambda random, step: np.full(EPISODES, 5),
}


@pytest.mark.parametrize("name", NAMES)
def test_the_stored_route_wins(name):
    actions, frames = np.transpose(json.loads(ROUTES.read_text())[name])
    assert wins(name, None, actions.repeat(frames))


@pytest.mark.parametrize("name", NAMES)
def test_the_shaped_reward_never_charges_much_for_the_stored_route(name):
    actions, frames = np.transpose(json.loads(ROUTES.read_text())[name])
    env = gym.make("PlatformEnv-v1", level=name, frame_skip=1)
    env.reset(seed=0)
    assert np.cumsum([env.step(action)[1] for action in actions.repeat(frames)]).min() > -1.5


@pytest.mark.parametrize("name", NAMES)
def test_the_solver_beats_it_at_an_agents_frame_skip(name):
    assert wins(name, None, solve(name, frame_skip=4).actions)


@pytest.mark.parametrize(
    ("name", "off"),
    [
        ("jumper", {"jump_speed": 0}),
        ("double-jump", {"air_jumps": 0}),
        ("wall-jump", {"wall_jump_speed": 0}),
        ("dash", {"dash_speed": 0}),
        ("stomp", {"stomp_speed": 0}),
        ("health", {"hit_points": 1}),
    ],
)
def test_it_needs_its_move(name, off):
    solution = solve(name, Tuning(load_level(name).tuning, **off))
    assert (solution.verdict, solution.exact) == ("no_route", True)


@pytest.mark.parametrize(
    ("name", "kind"), [("springs", "spring"), ("ladders", "ladder"), ("hills", "slope")]
)
def test_it_needs_its_things(name, kind):
    level = load_level(name)
    others = [box for box in level.boxes if ("slope" if box.slope else box.kind) != kind]
    solution = solve(dataclasses.replace(level, boxes=tuple(others)))
    assert (solution.verdict, solution.exact) == ("no_route", True)


@pytest.mark.parametrize("kind", ["hazard", "one_way"])
def test_traps_needs_its_timing(kind):
    """The flames never go out, or the bridge and the lift never come."""
    level = load_level("traps")
    boxes = [box for box in level.boxes if not box.moves]
    boxes += [Box(*box[:2]) for box in level.boxes if box.moves and kind == "hazard"]
    solution = solve(dataclasses.replace(level, boxes=tuple(boxes)))
    assert (solution.verdict, solution.exact) == ("no_route", True)


@pytest.mark.parametrize("name", ["gems", "boots"])
def test_it_needs_its_pickups(name):
    level = load_level(name)
    buried = level.pickups[0]._replace(rect=(10.0, level.size[1] - 30, 20.0, 20.0))
    boxes = [buried if box is level.pickups[0] else box for box in level.boxes]
    solution = solve(dataclasses.replace(level, boxes=tuple(boxes)))
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert f"pickup {buried.name!r} at column 1, row" in solution.reason


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_keys_needs_each_key(colour):
    level = load_level("keys")
    boxes = [
        box._replace(rect=(0, 0, 9, 9)) if (box.kind, box.name) == ("key", colour) else box
        for box in level.boxes
    ]
    solution = solve(dataclasses.replace(level, boxes=tuple(boxes)))
    assert (solution.verdict, solution.exact) == ("no_route", True)


def test_hills_is_won_without_a_jump():
    actions = solve("hills", Tuning(jump_speed=0), windows=False).actions
    assert wins("hills", None, WITHOUT_JUMP[list(actions)])


def test_each_level_of_a_new_mechanic_has_its_own_theme():
    names = ("flat", "springs", "hills", "ladders", "dash", "stomp", "keys")
    assert len({load_level(name).theme for name in names}) == len(names)


def success_rate(name, player, timing_error_ms):
    batch = Batch.of(load_level(name), size=EPISODES, timing_error_ms=timing_error_ms)
    random, step, outcomes = np.random.default_rng(0), 0, np.array([RUNNING])
    while (outcomes == RUNNING).any():
        outcomes, step = batch.step(player(random, step))[2], step + 1
    return (outcomes == WON).mean()


@pytest.mark.parametrize("timing_error_ms", [0, 36])
@pytest.mark.parametrize("player", MINDLESS)
@pytest.mark.parametrize("name", [name for name in NAMES if name != "flat"])
def test_mindless_play_seldom_wins(name, player, timing_error_ms):
    assert success_rate(name, MINDLESS[player], timing_error_ms) < 0.2


def test_holding_right_wins_flat():
    assert success_rate("flat", MINDLESS["walker"], 36) == 1


if __name__ == "__main__":
    routes = json.loads(ROUTES.read_text())
    for name in sys.argv[1:]:
        routes[name] = [[action, len(list(run))] for action, run in groupby(solve(name).actions)]
    lines = (f'"{name}": {json.dumps(runs)}' for name, runs in sorted(routes.items()))
    ROUTES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
