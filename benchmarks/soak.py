"""Random buttons on random tunings and levels, with the invariants checked after every step.

python benchmarks/soak.py [--steps 1e9] [--seed 0]

The same few batches live through the whole run, so that whatever they leak shows. Each round
resets one of them to new levels and tunings. Exits with 1 on a broken invariant or on growth.
"""

import argparse
import itertools
import sys
from collections import Counter
from pathlib import Path

import gymnasium as gym
import numba
import numpy as np
import psutil

from platform_env import OUTCOMES, Tuning, load_level
from platform_env.envs.config import EnvConfig
from platform_env.sim.records import RUNNING

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from support.randomness import (
    able,
    random_buttons,
    random_extended_level,
    random_level,
    random_tuning,
)
from support.surfaces import TOLERANCE, has_sunk, is_inside, surfaces_of

ENVS, LEVELS, TUNINGS = 2000, 8, 25  # in a round, in which each tuning meets each level
ROUND_STEPS = 2000
ALLOWED_GROWTH_MB = 10  # after the first cycle; the allocator's own drift is a few MB

INVARIANTS = (
    "the position, speed and reward are finite",
    "the observation is within its bounds",
    "a living player is inside no solid, solid slope or shut door",
    "a living player is between the walls, and under any ceiling",
    "a running episode has a life and time left",
    "no player sinks unasked through a one-way floor or slope",
)

PLAIN = {"frame_skip": 1}
LATE = {"frame_skip": 1, "timing_error_ms": [0, 36, 300], "autoreset_mode": "SameStep"}
RICH = {"observation": "sensors", "observe_tuning": True, "reward": "shaped", "frame_skip": 2}
PROCEDURAL = {"difficulty": "hard", "frame_skip": 1}
# Version 1 gets levels with springs, slopes, ladders and the rest, and every button.
V0, V1 = "PlatformEnv-v0", "PlatformEnv-v1"
EVERY_BUTTON = {"actions": 36}
# A batch's id and arguments, whether random levels have moving things, and its rounds in each
# cycle. The slow ones have fewer.
BATCHES = [
    (V0, RICH, True, 1),
    (V1, RICH | EVERY_BUTTON, True, 1),
    (V0, PLAIN, True, 2),
    (V1, PLAIN | EVERY_BUTTON, True, 5),
    (V0, PROCEDURAL, False, 20),
    (V0, LATE, False, 3),
    (V1, LATE | EVERY_BUTTON, False, 3),
    (V0, PLAIN, False, 7),
    (V1, PLAIN | EVERY_BUTTON, False, 8),
]


@numba.njit
def first_broken(
    arrays, before, lives, observations, rewards, low, high, level_of, surfaces, firsts, walls
):
    """An environment and an index of INVARIANTS, or (-1, -1). `lives` are as `before` the step."""
    for env in range(len(rewards)):
        player, physics, episode = arrays.players[env], arrays.physics[env], arrays.episodes[env]
        if not np.isfinite(player.x + player.y + player.vx + player.vy + rewards[env]):
            return env, 0
        within = True
        for slot in range(len(low)):
            within &= (low[slot] <= observations[env, slot]) & (
                observations[env, slot] <= high[slot]
            )
        if not within:
            return env, 1
        if episode.outcome != RUNNING:
            continue
        level = level_of[env]
        one_frame_on = player.frame == before[env].frame + 1 and episode.lives == lives[env]
        for row in range(firsts[level], firsts[level + 1]):
            if surfaces[row].is_wall:
                if is_inside(player, physics, surfaces[row]):
                    return env, 2
            elif one_frame_on and has_sunk(before[env], player, physics, surfaces[row]):
                return env, 5
        right, top = walls[level, 0], walls[level, 1]
        if min(player.x, right - player.x - physics.width, player.y - top) < -TOLERANCE:
            return env, 3
        if episode.lives < 1 or player.frame >= episode.frame_limit:
            return env, 4
    return -1, -1


def start_round(envs, arguments, moving, rng):
    """Returns what `first_broken` needs to know of the new levels."""
    if "difficulty" in arguments:
        chosen = rng.integers(2**40, size=LEVELS).tolist()
        levels = [
            EnvConfig.parse(arguments | {"start_level": seed}).games()[0][0] for seed in chosen
        ]
    else:
        make = random_extended_level if "actions" in arguments else random_level
        chosen = levels = [load_level(make(rng, moving)) for _ in range(LEVELS)]
    tunings = [Tuning(able(random_tuning(rng), *levels)) for _ in range(TUNINGS)]
    level_of = np.arange(ENVS) * LEVELS // ENVS
    options = {
        "level": [chosen[level] for level in level_of],
        "tuning": [tunings[env % TUNINGS] for env in range(ENVS)],
    }
    envs.reset(seed=int(rng.integers(2**40)), options=options)
    walls = np.array([(level.size[0], 0 if level.ceiling else -np.inf) for level in levels])
    space = envs.single_observation_space
    surfaces = list(map(surfaces_of, levels))
    firsts = np.cumsum([0, *map(len, surfaces)])
    return space.low, space.high, level_of, np.concatenate(surfaces), firsts, walls


def play_round(envs, arguments, moving, rng, endings, steps=ROUND_STEPS):
    """Returns what broke, if anything."""
    known, arrays = start_round(envs, arguments, moving, rng), envs.unwrapped._batch.arrays
    # Drawing every step's buttons would take longer than the steps.
    buttons = random_buttons(rng, min(steps, 250), ENVS, envs.single_action_space.n)
    for step in range(steps):
        actions = np.roll(buttons[step % len(buttons)], step // len(buttons))
        before = arrays.players.copy(), arrays.episodes["lives"].copy()
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        env, invariant = first_broken(arrays, *before, observations, rewards, *known)
        if env >= 0:
            return f"{INVARIANTS[invariant]}: not so at step {step} of environment {env}"
        if (ended := terminated | truncated).any():
            endings.update(infos.get("final_info", infos)["outcome"][ended].tolist())
    return None


def main(steps: float, seed: int) -> bool:
    cycle = []
    for env_id, arguments, moving, share in BATCHES:
        cycle += [(gym.make_vec(env_id, ENVS, **arguments), arguments, moving)] * share
    rounds = max(round(steps / ENVS / ROUND_STEPS), 2 * len(cycle))
    endings, megabytes, failures = Counter(), [], 0
    for number, (envs, arguments, moving) in zip(range(rounds), itertools.cycle(cycle)):
        rng = np.random.default_rng([seed, number])
        if broken := play_round(envs, arguments, moving, rng, endings):
            failures += 1
            print(f"round {number}, {arguments}: {broken}", flush=True)
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
        if (number + 1) % (rounds // 10) == 0:
            print(
                f"{(number + 1) * ENVS * ROUND_STEPS:>13,} steps, {megabytes[-1]:.1f} MB",
                flush=True,
            )
    growth = megabytes[-1] - megabytes[len(cycle) - 1]
    print(f"{rounds * LEVELS:,} levels and {rounds * TUNINGS:,} tunings")
    print("Episodes:", ", ".join(f"{name} {endings[i]:,}" for i, name in enumerate(OUTCOMES)))
    print(f"Rounds with a broken invariant: {failures}. Growth in memory: {growth:+.1f} MB")
    return failures == 0 and growth < ALLOWED_GROWTH_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=float, default=1e9)
    parser.add_argument("--seed", type=int, default=0)
    sys.exit(0 if main(**vars(parser.parse_args())) else 1)
