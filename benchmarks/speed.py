"""Steps per second beside Gymnasium's CartPole, in one run, and memory for each environment."""

import statistics
import time
import tracemalloc

import gymnasium as gym
import numpy as np

import platform_env  # noqa: F401 (registers the environments)

BATCH = 4096
ROUNDS = 7


def batch_rate(envs, seconds=0.3):
    actions = np.random.default_rng(0).integers(
        envs.single_action_space.n, size=(64, envs.num_envs)
    )
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        for row in actions:
            envs.step(row)
        steps += actions.size
    return steps / elapsed


def single_rate(env, seconds=0.3):
    actions = np.random.default_rng(0).integers(env.action_space.n, size=2000).tolist()
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        steps += len(actions)
    return steps / elapsed


def compare(name, rate, ours, peer):
    """Rounds alternate, so that a busy moment slows both."""
    for env in (ours, peer):
        env.reset(seed=0)
        rate(env)
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    our_rate, peer_rate = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:<44}{our_rate:>13,.0f}{peer_rate:>13,.0f}{our_rate / peer_rate:>7.2f}")


def bytes_for_each_env(**arguments):
    peaks = []
    for count in (1_000, 11_000):
        tracemalloc.start()
        envs = gym.make_vec("PlatformEnv-v0", num_envs=count, **arguments)
        envs.reset(seed=0)
        envs.step(np.zeros(count, int))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    return (peaks[1] - peaks[0]) / 10_000


def main():
    print(
        f"{'frame_skip=1, random actions, with resets':<44}{'steps/s':>13}{'CartPole':>13}  ratio"
    )
    cartpoles = gym.make_vec("CartPole-v1", num_envs=BATCH)
    for name, arguments in {
        "steps": {},
        "dodge with celeste": {"level": "dodge", "tuning": "celeste"},
    }.items():
        envs = gym.make_vec("PlatformEnv-v0", num_envs=BATCH, frame_skip=1, **arguments)
        compare(f"batch of {BATCH}, {name}", batch_rate, envs, cartpoles)
        env = gym.make("PlatformEnv-v0", frame_skip=1, **arguments)
        compare(f"one env, {name}", single_rate, env, gym.make("CartPole-v1"))
    for error in (0, 36):
        size = bytes_for_each_env(timing_error_ms=error)
        print(f"peak memory for each env, timing error {error} ms: {size:,.0f} bytes")


if __name__ == "__main__":
    main()
