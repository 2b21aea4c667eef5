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
    started,
)
from support.randomness import MECHANICS, SIZE, random_buttons, random_level, random_tuning

from platform_env import OUTCOMES, Tuning
from platform_env.tuning.keys import KEYS


def test_random_tunings_use_every_key():
    rng = np.random.default_rng(0)
    assert {name for _ in range(50) for name in random_tuning(rng)} >= {*KEYS, *MECHANICS}


def solid_edges(level, frame, tuning):
    """Where the level's solid boxes are, worked out from the level's own words."""
    for solid in (each for each in level["boxes"] if each["kind"] == "solid"):
        place, size = np.array(solid["rect"][:2]), solid["rect"][2:]
        if "path" in solid:
            legs = frame / tuning["fps"] * solid["speed"] / np.hypot(*solid["path"][0])
            place = place + np.multiply(solid["path"][0], 1 - abs(legs % 2 - 1))
            place = np.floor(place + 1e-7) if tuning.get("whole_pixels") else place
        yield (*place, *(place + size))


@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_a_living_player_is_never_inside_a_solid_or_outside_the_walls(seed, moving):
    rng = np.random.default_rng(seed)
    level, tuning = random_level(rng, moving), Tuning(random_tuning(rng))
    env = started(level=level, tuning=tuning, frame_skip=1)
    size = np.array([tuning["width"], tuning["height"]]) * 40 / tuning.get("tile_size", 40)
    solids, frame = np.array(list(solid_edges(level, 0, tuning))), 0
    for action in random_buttons(rng, 400):
        if any(env.step(action)[2:4]):
            env.reset()
            frame = 0
            continue
        frame += 1
        solids = np.array(list(solid_edges(level, frame, tuning))) if moving else solids
        low = np.array([env.player.x, env.player.y]) + 1e-6
        high = low + size - 2e-6
        assert not ((low < solids[:, 2:]) & (high > solids[:, :2])).all(axis=1).any()
        assert low[0] > 0 and high[0] < SIZE[0] and (low[1] > 0 or not level["ceiling"])


@pytest.mark.parametrize("seed", range(20))
def test_no_player_gets_out_of_a_cage_of_one_pixel_bars(seed):
    rng = np.random.default_rng(seed)
    bars = [(200, 100, 1, 400), (600, 100, 1, 400), (200, 100, 401, 1), (200, 499, 401, 1)]
    level = random_level(rng, moving=seed % 2 == 1) | {"time_limit_seconds": 9}
    level["boxes"] += [box("solid", *bar) for bar in bars]
    envs = gym.make_vec(ENV_ID, 32, level=level, tuning=[random_tuning(rng) for _ in range(8)])
    envs.reset(seed=seed)
    places = np.array([envs.step(actions)[0][:, :2] for actions in random_buttons(rng, 200, 32)])
    corners = (places + 1) / 2 * SIZE
    assert (corners > [200.99, 100.99]).all() and (corners < [600, 499]).all()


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


@pytest.mark.parametrize("seed", range(8))
def test_observations_stay_within_their_bounds(seed):
    rng = np.random.default_rng(seed)
    envs = gym.make_vec(
        ENV_ID,
        64,
        level=[random_level(rng, moving) | {"tile_size": rng.uniform(2, 40)} for moving in (0, 1)],
        tuning=[random_tuning(rng) for _ in range(16)],
        observation="sensors",
        observe_tuning=True,
        timing_error_ms=[0, 40, 300],
        reward="shaped",
    )
    assert envs.reset(seed=seed)[0] in envs.observation_space
    for actions in random_buttons(rng, 150, 64):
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
