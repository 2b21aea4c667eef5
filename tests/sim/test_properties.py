"""What holds for any level, tuning and buttons."""

import gymnasium as gym
import numpy as np
import pytest
from support.playing import (
    ENV_ID,
    JUMP,
    LEFT,
    NOTHING,
    RIGHT,
    box,
    ending,
    game,
    play,
    room,
)
from support.randomness import (
    MECHANICS,
    SIZE,
    able,
    random_buttons,
    random_extended_level,
    random_level,
    random_tuning,
)
from support.surfaces import has_sunk, is_inside, surfaces_of

from platform_env import OUTCOMES, Tuning, load_level
from platform_env.levels.model import KINDS
from platform_env.sim.actions import ACTIONS
from platform_env.sim.batch import Batch
from platform_env.sim.settings import Settings
from platform_env.sim.world.level_sets import LevelList
from platform_env.tuning.keys import KEYS


def test_random_tunings_use_every_key():
    rng = np.random.default_rng(0)
    assert {name for _ in range(50) for name in random_tuning(rng)} >= {*KEYS, *MECHANICS}


def random_play(rng, level, steps=150, players=64):
    """Each player's physics, and its record and lives after each frame: (steps, players)."""
    tunings = [Tuning(able(random_tuning(rng), level)) for _ in range(16)]
    settings = Settings.check(tuning=tunings, reward="sparse")
    batch = Batch(players, LevelList([level], False), settings)
    batch.action_count = len(ACTIONS)
    batch.start(batch.everyone)
    states, lives = [], []
    for actions in random_buttons(rng, steps, players, len(ACTIONS)):
        batch.advance(actions, 1)
        states.append(batch.players.copy())
        lives.append(batch.lives.copy())
    return batch.physics.view(np.recarray), np.stack(states).view(np.recarray), np.stack(lives)


@pytest.mark.parametrize("make", [random_level, random_extended_level])
@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_a_living_player_is_never_inside_a_solid_or_under_a_slope_or_outside(seed, moving, make):
    rng = np.random.default_rng(seed)
    level = load_level(make(rng, moving))
    physics, players, lives = random_play(rng, level)
    surfaces = surfaces_of(level)[:, None, None]
    assert not (is_inside(players, physics, surfaces) & (lives > 0)).any()
    assert not (
        has_sunk(players[:-1], players[1:], physics, surfaces) & (lives[1:] == lives[:-1])
    ).any()
    assert (players.x >= 0).all() and (players.x + physics.width < SIZE[0] + 1e-6).all()
    assert not level.ceiling or (players.y > -1e-6).all()


def test_random_play_meets_every_mechanic():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(5):
        level = load_level(random_extended_level(rng, True))
        _, players, _ = random_play(rng, level)
        seen |= {name for name in players.dtype.names if (players[name] > 0).any()}
        seen |= {each.kind for each in level.boxes} | {each.slope for each in level.boxes}
    assert seen >= {*players.dtype.names, *KINDS, "up", "down"}


@pytest.mark.parametrize("seed", range(10))
def test_mechanics_that_are_out_of_reach_change_nothing(seed):
    """The frame is compiled with and without them, and a level with slopes is walked in legs."""
    level = random_level(np.random.default_rng(seed), moving=seed % 2 == 1)
    buried = [box("solid", 0, 599.5, 1, 0.5, slope="up"), box("ladder", 0, 599.5, 1, 0.5)]
    level["boxes"].append(box("solid", 0, 590, 9, 10))
    (_, plain, lives), (_, extended, extended_lives) = (
        random_play(np.random.default_rng(seed), load_level(level, boxes=level["boxes"] + more))
        for more in ([], buried)
    )
    assert (lives == extended_lives).all()
    assert np.hypot(plain.x - extended.x, plain.y - extended.y)[lives > 0].max() < 1e-6


@pytest.mark.parametrize("make", [random_level, random_extended_level])
@pytest.mark.parametrize("seed", range(10))
def test_no_player_gets_out_of_a_cage_of_one_pixel_bars(seed, make):
    rng = np.random.default_rng(seed)
    bars = [(200, 100, 1, 400), (600, 100, 1, 400), (200, 100, 401, 1), (200, 499, 401, 1)]
    level = make(rng, moving=seed % 2 == 1) | {"lives": 1}
    level["boxes"] += [box("solid", *bar) for bar in bars]
    physics, players, _ = random_play(rng, load_level(level))
    assert (players.x > 200.99).all() and (players.x + physics.width < 600.01).all()
    assert (players.y > 100.99).all() and (players.y + physics.height < 499.01).all()


@pytest.mark.parametrize("kind", ["solid", "hazard", "goal"])
@pytest.mark.parametrize(
    ("action", "rect", "stop"),
    [
        (RIGHT, (1700, 0, 1, 1200), ("x", 1699)),
        (LEFT, (30, 0, 1, 1200), ("x", 31)),
        (JUMP, (0, 50, 2000, 1), ("y", 51)),
        (NOTHING, (0, 1150, 2000, 1), ("y", 1149)),
    ],
)
def test_no_allowed_speed_passes_through_a_one_pixel_box(kind, action, rect, stop):
    for speed in (7.3, 61.7, 100):
        falls = action == NOTHING
        level = room(box(kind, *rect), **({"floor": 0, "spawn": [500, 9]} if falls else {}))
        keys = {"run_speed": speed, "jump_speed": speed, "gravity": speed / 2 if falls else 0.001}
        env = game(level, width=1, height=1, **keys)
        if kind == "solid":
            farthest = max if action in (RIGHT, NOTHING) else min
            assert farthest(getattr(p, stop[0]) for p in play(env, [action] * 200)) == stop[1]
        else:
            assert ending(env, [action] * 200)[1] == kind


@pytest.mark.parametrize(
    ("env_id", "make"), [(ENV_ID, random_level), ("PlatformEnv-v1", random_extended_level)]
)
@pytest.mark.parametrize("seed", range(6))
def test_observations_stay_within_their_bounds(seed, env_id, make):
    rng = np.random.default_rng(seed)
    levels = [load_level(make(rng, moving), tile_size=rng.uniform(2, 40)) for moving in (0, 1)]
    envs = gym.make_vec(
        env_id,
        64,
        level=levels,
        tuning=[able(random_tuning(rng), *levels) for _ in range(16)],
        observation="sensors",
        observe_tuning=True,
        timing_error_ms=[0, 40, 300],
        reward="shaped",
    )
    assert envs.reset(seed=seed)[0] in envs.observation_space
    for actions in random_buttons(rng, 150, 64, envs.single_action_space.n):
        observations, rewards, *_ = envs.step(actions)
        assert observations in envs.observation_space
        assert np.isfinite(rewards).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_platform_in_the_open_never_crushes(seed):
    rng = np.random.default_rng(seed)
    motion = {"path": rng.uniform(-90, 90, (3, 2)).tolist(), "speed": rng.uniform(30, 900)}
    level = room(box("solid", 400, 600, *rng.uniform(1, 200, 2), **motion), floor=0)
    tunings = [random_tuning(rng) for _ in range(8)]
    envs = gym.make_vec(ENV_ID, 64, level=level | {"spawn": [450, 500]}, tuning=tunings)
    envs.reset(seed=seed)
    infos = [envs.step(actions)[-1] for actions in random_buttons(rng, 200, 64)]
    outcomes = {
        OUTCOMES[each] for info in infos if info for each in info["outcome"][info["_outcome"]]
    }
    assert outcomes - {"timeout"} == {"fell"}
