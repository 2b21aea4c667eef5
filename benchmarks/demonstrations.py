"""Demonstrations on hard procedural levels, in steps for each CPU second, and how many are won.

python benchmarks/demonstrations.py

The peer steps one environment along the route of `solve`, without looking.
"""

import time

import gymnasium as gym

from platform_env import generate_level, solve
from platform_env.agents import demonstrations

ARGUMENTS = {"difficulty": "hard", "observation": "sensors", "frame_skip": 4}
FIRST_LEVEL = 10_000  # those before it were used in tuning
# Levels, episodes, and the timing error in ms.
ORACLE_CASES = ((500, 500, 0), (20, 20, 36))
PEER_CASES = ((8, 8, 0),)


def by_oracle(levels, episodes, error_ms):
    own = {"start_level": FIRST_LEVEL, "num_levels": levels, "timing_error_ms": error_ms}
    data = demonstrations("oracle", episodes=episodes, **own, **ARGUMENTS)
    return len(data.actions), (data.outcomes == 0).sum()


def by_solve(levels, episodes, error_ms):
    env = gym.make("PlatformEnv-v1", timing_error_ms=error_ms, **ARGUMENTS)
    steps = wins = 0
    for episode in range(episodes):
        seed = FIRST_LEVEL + episode % levels
        env.reset(seed=episode, options={"level": seed})
        route = solve(generate_level(seed, difficulty="hard"), frame_skip=4).step_actions
        for action in route:
            *_, terminated, truncated, info = env.step(action)
            steps += 1
            if terminated or truncated:
                break
        wins += info["is_success"]
    return steps, wins


def main():
    for record, cases in ((by_oracle, ORACLE_CASES), (by_solve, PEER_CASES)):
        record(1, 1, cases[-1][2])  # loads the kernels
        for levels, episodes, error_ms in cases:
            began = time.process_time()
            steps, wins = record(levels, episodes, error_ms)
            rate = steps / (time.process_time() - began)
            case = f"{record.__name__:<9} {error_ms:>2} ms, {levels:>3} levels"
            print(f"{case}: {rate:>7,.0f} steps a second, {wins} of {episodes} won", flush=True)


if __name__ == "__main__":
    main()
