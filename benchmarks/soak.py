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
from support.randomness import random_buttons, random_level, random_tuning

ENVS, LEVELS, TUNINGS = 2000, 8, 25  # in a round, in which each tuning meets each level
ROUND_STEPS = 2000
ALLOWED_GROWTH_MB = 10  # after the first cycle; the allocator's own drift is a few MB
TOLERANCE = 1e-6  # px

INVARIANTS = (
    "the position, speed and reward are finite",
    "the observation is within its bounds",
    "a living player is inside no solid",
    "a living player is between the walls, and under any ceiling",
    "a running episode has a life and time left",
)

PLAIN = {"frame_skip": 1}
LATE = {"frame_skip": 1, "timing_error_ms": [0, 36, 300], "autoreset_mode": "SameStep"}
RICH = {"observation": "sensors", "observe_tuning": True, "reward": "shaped", "frame_skip": 2}
PROCEDURAL = {"difficulty": "hard", "frame_skip": 1}
# A batch's arguments, whether random levels have moving platforms and projectiles, and its rounds
# in each cycle. The slow ones have fewer.
BATCHES = [
    (RICH, True, 1),
    (PLAIN, True, 2),
    (PROCEDURAL, False, 27),
    (LATE, False, 5),
    (PLAIN, False, 15),
]


def solids_of(levels):
    """Rows of left, top, width, height, travel in x and y, and legs a second; and each level's.

    They come from the levels' own words, not from the tables that the simulation uses.
    """
    rows, firsts = [], [0]
    for level in levels:
        for box in (box for box in level.boxes if box.kind == "solid"):
            (travel,) = box.path or [(0, 0)]
            rows.append((*box.rect, *travel, box.speed / np.hypot(*travel) if box.path else 0))
        firsts.append(len(rows))
    return np.array(rows, float), np.array(firsts)


@numba.njit(inline="always")
def is_inside_a_solid(player, physics, solids):
    for row in range(len(solids)):
        left, top = solids[row, 0], solids[row, 1]
        if solids[row, 6]:
            share = 1 - abs(player.frame / physics.fps * solids[row, 6] % 2 - 1)
            left, top = left + share * solids[row, 4], top + share * solids[row, 5]
            if physics.whole_pixels:
                left, top = np.floor(left + 1e-7), np.floor(top + 1e-7)
        across = min(left + solids[row, 2] - player.x, player.x + physics.width - left)
        down = min(top + solids[row, 3] - player.y, player.y + physics.height - top)
        if min(across, down) > TOLERANCE:
            return True
    return False


@numba.njit
def first_broken(arrays, observations, rewards, low, high, level_of, solids, firsts, walls):
    """An environment and an index of INVARIANTS, or (-1, -1)."""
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
        if is_inside_a_solid(player, physics, solids[firsts[level] : firsts[level + 1]]):
            return env, 2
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
        chosen = levels = [load_level(random_level(rng, moving)) for _ in range(LEVELS)]
    tunings = [Tuning(random_tuning(rng)) for _ in range(TUNINGS)]
    level_of = np.arange(ENVS) * LEVELS // ENVS
    options = {
        "level": [chosen[level] for level in level_of],
        "tuning": [tunings[env % TUNINGS] for env in range(ENVS)],
    }
    envs.reset(seed=int(rng.integers(2**40)), options=options)
    walls = np.array([(level.size[0], 0 if level.ceiling else -np.inf) for level in levels])
    space = envs.single_observation_space
    return space.low, space.high, level_of, *solids_of(levels), walls


def play_round(envs, arguments, moving, rng, endings, steps=ROUND_STEPS):
    """Returns what broke, if anything."""
    known, arrays = start_round(envs, arguments, moving, rng), envs.unwrapped._batch.arrays
    buttons = random_buttons(rng, min(steps, 250), ENVS)  # drawing them all would take longest
    for step in range(steps):
        actions = np.roll(buttons[step % len(buttons)], step // len(buttons))
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        env, invariant = first_broken(arrays, observations, rewards, *known)
        if env >= 0:
            return f"{INVARIANTS[invariant]}: not so at step {step} of environment {env}"
        if infos:
            endings.update(
                infos.get("final_info", infos)["outcome"][terminated | truncated].tolist()
            )
    return None


def main(steps: float, seed: int) -> bool:
    cycle = []
    for arguments, moving, share in BATCHES:
        cycle += [(gym.make_vec("PlatformEnv-v0", ENVS, **arguments), arguments, moving)] * share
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
