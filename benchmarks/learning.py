"""How fast `train` learns. Rates are from the true spawn, on seeds that training never used.

python benchmarks/learning.py baseline [ID]       untouched SB3 PPO beside `train`, on `steps`
python benchmarks/learning.py bundled MS [LEVEL]  every bundled level, with this timing error
python benchmarks/learning.py mechanics [SEEDS]   the levels that need version 1, to 90% at 36 ms
python benchmarks/learning.py vglc FOLDER         each .txt level there, with `smb` and 36 ms
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import gymnasium as gym
from stable_baselines3 import PPO

from platform_env import files
from platform_env.agents import evaluate, train

SEEDS = (0, 1, 2)
MECHANICS = ("springs", "hills", "ladders", "dash", "stomp", "keys")


def measure(name, seed, target, minutes, **arguments):
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        result = train(out=folder, seed=seed, target=target, minutes=minutes, **arguments)
    print(
        f"{name:<14} seed {seed}: {result.success_rate:6.1%} after {result.steps:>10,} steps, "
        f"{result.seconds:5.1f} s ({time.process_time() - began:5.1f} s of CPU with the pictures), "
        f"stopped by {result.stopped_by}",
        flush=True,
    )
    return result


def untouched_ppo(seed, env_id):
    """Seconds of learning until the likeliest actions win 90%; the checks are not counted."""
    model = PPO("MlpPolicy", gym.make(env_id), seed=seed)
    seconds = rate = 0
    while rate < 0.9 and model.num_timesteps < 150_000:
        start = time.perf_counter()
        model.learn(2048, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        greedy = evaluate(model, episodes=1).success_rate
        rate = greedy and min(greedy, evaluate(model, episodes=200, sample=True).success_rate)
    steps = model.num_timesteps
    print(f"untouched PPO  seed {seed}: {rate:6.1%} after {steps:>10,} steps, {seconds:5.1f} s")
    return seconds


def baseline(env_id="PlatformEnv-v1"):
    ours = [measure("train", seed, 0.9, 3).seconds for seed in SEEDS]
    theirs = [untouched_ppo(seed, env_id) for seed in range(5)]
    print(f"train is {statistics.mean(theirs) / statistics.mean(ours):.1f} times sooner")


def bundled(timing_error_ms, *names):
    error = float(timing_error_ms)
    for name in names or files.bundled("level"):
        for seed in SEEDS:
            measure(name, seed, 0.9 if error else 0.95, 3, level=name, timing_error_ms=error)


def mechanics(seeds=3):
    for name in MECHANICS:
        for seed in range(int(seeds)):
            measure(name, seed, 0.9, 2, level=name, timing_error_ms=36)


def vglc(folder):
    for path in sorted(Path(folder).glob("*.txt")):
        measure(path.stem, 0, 0.9, 5, level=path, tuning="smb", timing_error_ms=36)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        train(out=scratch, steps=1)  # so that imports and compiling are not timed
    parts = {part.__name__: part for part in (baseline, bundled, mechanics, vglc)}
    parts[sys.argv[1]](*sys.argv[2:])
