"""The oracle on hard procedural levels: steps for each CPU second, and how many episodes it wins.

python benchmarks/demonstrations.py

Its peers are the expert, and one environment that steps along the route of `solve` without looking.
Then it labels the states of a learner that strays, and takes over from that learner.
"""

import time
from functools import partial

import gymnasium as gym
import numpy as np

from platform_env import generate_level, solve
from platform_env.agents import Oracle, demonstrations

ARGUMENTS = {"difficulty": "hard", "observation": "sensors", "frame_skip": 4}
FIRST_LEVEL = 10_000  # those before it were used in tuning
LEARNERS, LEARNER_STEPS = 60, 40
STRAYING = 0.25  # the share of the learner's actions that are random


def by_agent(agent, levels, error_ms):
    own = {"start_level": FIRST_LEVEL, "num_levels": levels, "timing_error_ms": error_ms}
    data = demonstrations(agent, episodes=levels, **own, **ARGUMENTS)
    return len(data.actions), (data.outcomes == 0).sum()


def by_solve(levels, error_ms):
    env = gym.make("PlatformEnv-v1", timing_error_ms=error_ms, **ARGUMENTS)
    steps = wins = 0
    for seed in range(FIRST_LEVEL, FIRST_LEVEL + levels):
        env.reset(seed=seed, options={"level": seed})
        route = solve(generate_level(seed, difficulty="hard"), frame_skip=4).step_actions
        for action in route:
            *_, terminated, truncated, info = env.step(action)
            steps += 1
            if terminated or truncated:
                break
        wins += info["is_success"]
    return steps, wins


# The numbers of levels, each with a timing error in ms.
RECORDERS = {
    "oracle": (partial(by_agent, "oracle"), ((500, 0), (200, 36), (100, 61))),
    "expert": (partial(by_agent, "expert"), ((20, 36),)),
    "solve": (by_solve, ((8, 0),)),
}


def recording():
    for name, (record, cases) in RECORDERS.items():
        record(1, cases[-1][1])  # loads the kernels
        for levels, error_ms in cases:
            began = time.process_time()
            steps, wins = record(levels, error_ms)
            rate = steps / (time.process_time() - began)
            case = f"{name:<6} {error_ms:>2} ms: {rate:>7,.0f} steps a second"
            print(f"{case}, {wins} of {levels} won", flush=True)


def labelling(error_ms):
    own = {"start_level": FIRST_LEVEL, "timing_error_ms": error_ms, "autoreset_mode": "Disabled"}
    envs = gym.make_vec("PlatformEnv-v1", LEARNERS, **own, **ARGUMENTS)
    oracle, random, labels = Oracle(envs), np.random.default_rng(0), []
    envs.reset(seed=0)
    began = time.process_time()
    for _ in range(LEARNER_STEPS):
        actions = oracle.act()
        labels += actions[oracle.can_win()].tolist()
        strays = random.random(LEARNERS) < STRAYING
        envs.step(np.where(strays, random.integers(6, size=LEARNERS), actions))
    rate, promised = len(labels) / (time.process_time() - began), oracle.can_win()
    while oracle.can_win().any():
        infos = envs.step(oracle.act())[4]
    print(
        f"labels {error_ms:>2} ms: {rate:>7,.0f} a second, {labels.count(0) / len(labels):.0%} to "
        f"do nothing; taking over, {infos['is_success'][promised].sum()} of {promised.sum()} won"
    )


if __name__ == "__main__":
    recording()
    for error_ms in (0, 36):
        labelling(error_ms)
