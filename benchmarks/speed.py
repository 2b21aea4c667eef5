"""Steps per second beside peers, in one run; memory; and the time to start.

python benchmarks/speed.py peers    beside Gymnasium's CartPole
python benchmarks/speed.py pixels   beside EnvPool's CoinRun (pip install envpool)
python benchmarks/speed.py curve    from 1 to 100,000 environments, on one thread and two
python benchmarks/speed.py memory
python benchmarks/speed.py start    --help, the first step, and the first compilation
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc

import gymnasium as gym
import numba
import numpy as np

import platform_env  # noqa: F401 (registers the environments)
from platform_env.envs.config import EnvConfig

FIXED, PROCEDURAL = "PlatformEnv-v0", "PlatformEnv-Procedural-v0"
BATCH = 4096
ROUNDS = 7
SECONDS = 0.4
WARM_UP_STEPS = 3000  # so that episodes are ending, as in a long run


def batch_stepper(step, size, actions, warm_up=WARM_UP_STEPS):
    """A function that steps with random actions, and returns how many steps that was."""
    random = np.random.default_rng(0)
    for _ in range(warm_up):
        step(random.integers(actions, size=size))
    rows = random.integers(actions, size=(64, size))

    def run():
        for row in rows:
            step(row)
        return rows.size

    return run


def vector_stepper(env_id, size=BATCH, warm_up=WARM_UP_STEPS, **arguments):
    envs = gym.make_vec(env_id, num_envs=size, **arguments)
    envs.reset(seed=0)
    return batch_stepper(envs.step, size, envs.single_action_space.n, warm_up)


def single_stepper(env_id, **arguments):
    env = gym.make(env_id, **arguments)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=2000).tolist()

    def run():
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return run


def rate(stepper):
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        steps += stepper()
    return steps / elapsed


def compare(name, ours, peer):
    """Rounds alternate, so that a busy moment slows both."""
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    our_rate, peer_rate = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:<46}{our_rate:>13,.0f} against {peer_rate:>11,.0f}{our_rate / peer_rate:>7.2f}")


def peers():
    cartpoles, cartpole = vector_stepper("CartPole-v1"), single_stepper("CartPole-v1")
    for name, (env_id, arguments) in {
        "steps": (FIXED, {}),
        "dodge with celeste": (FIXED, {"level": "dodge", "tuning": "celeste"}),
        "procedural, sensors": (PROCEDURAL, {"observation": "sensors"}),
    }.items():
        arguments |= {"frame_skip": 1}
        compare(f"batch of {BATCH}, {name}", vector_stepper(env_id, **arguments), cartpoles)
        compare(f"one env, {name}", single_stepper(env_id, **arguments), cartpole)


def pixels():
    import envpool

    for size in (256, BATCH):
        coinrun = envpool.make_gymnasium("CoinrunEasy-v0", num_envs=min(size, 256))
        coinrun.reset()
        peer = batch_stepper(coinrun.step, min(size, 256), coinrun.action_space.n, 50)
        ours = vector_stepper(PROCEDURAL, size, 300, observation="pixels", frame_skip=1)
        compare(f"batch of {size}, procedural, pixels", ours, peer)


def curve():
    print(f"{'environments':>12}{'one thread':>14}{'two threads':>14}")
    for size in (1, 16, 256, 1024, BATCH, 16_384, 100_000):
        print(f"{size:>12,}{on_one_thread_and_two(vector_stepper(FIXED, size, frame_skip=1))}")
    batch = EnvConfig.parse({"level": {"map": "......\n......\nS..#..\n######"}}).make_batch(BATCH)
    batch.set_frame_limits(batch.everyone, 2**30)
    bare = batch_stepper(lambda actions: batch.advance(actions, 1), BATCH, 6)
    print(f"{'bare kernel':>12}{on_one_thread_and_two(bare)}   no observations and no resets")


def on_one_thread_and_two(stepper):
    columns = ""
    for threads in (1, 2):
        numba.set_num_threads(threads)
        columns += f"{statistics.median(rate(stepper) for _ in range(3)):>14,.0f}"
    return columns


def memory():
    for name, (env_id, arguments) in {
        "state": (FIXED, {}),
        "state, 36 ms of timing error": (FIXED, {"timing_error_ms": 36}),
        "procedural, sensors": (PROCEDURAL, {"observation": "sensors"}),
        "procedural, shaped reward": (PROCEDURAL, {"reward": "shaped"}),
    }.items():
        peaks = [peak_bytes(env_id, size, arguments) for size in (3000, 3000, 13_000)]
        print(f"{name:<30}{(peaks[2] - peaks[1]) / 10_000:>10,.0f} bytes for each environment")


def peak_bytes(env_id, size, arguments):
    tracemalloc.start()
    envs = gym.make_vec(env_id, num_envs=size, **arguments)
    envs.reset(seed=0)
    envs.step(np.zeros(size, int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def start():
    first_step = f"import gymnasium as g; e = g.make('platform_env:{FIXED}'); e.reset(); e.step(0)"
    with tempfile.TemporaryDirectory() as cache:
        for name, arguments, repeats in (
            ("--help", ["-m", "platform_env", "--help"], 7),
            ("import and first step, compiling", ["-c", first_step], 1),
            ("import and first step, cached", ["-c", first_step], 5),
        ):
            times = [seconds_to_run(arguments, cache) for _ in range(repeats)]
            print(f"{name:<34}{statistics.median(times):6.2f} s")


def seconds_to_run(arguments, cache):
    began, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (peers, pixels, curve, memory, start)}
    for name in sys.argv[1:] or ("peers", "curve", "memory", "start"):
        benchmarks[name]()
