"""How fast `train` learns. Rates are from the true spawn, on seeds that training never used.

python benchmarks/learning.py baseline [ID]      untouched SB3 PPO beside `train`, on `steps`
python benchmarks/learning.py levels [NAME...]   the bundled and Mario levels, at 36 ms
python benchmarks/learning.py unguided NAME...   by the shaped reward alone, for a million steps
python benchmarks/learning.py memory [STEPS]     resident memory through a long procedural training

The seconds are those until `train` confirms its target, without its imports and its pictures.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import gymnasium as gym
import psutil
from stable_baselines3 import PPO

from platform_env import files, load_level
from platform_env.agents import evaluate, train

SEEDS = (0, 1, 2)
VGLC = Path("../shared/levels/vglc")
MINUTES = 1.5


def measure(name, seed, target, minutes=MINUTES, **arguments):
    with tempfile.TemporaryDirectory() as folder:
        result = train(out=folder, seed=seed, target=target, minutes=minutes, **arguments)
    print(
        f"{name:<14} seed {seed}: {result.success_rate:6.1%} of {target:.1%} after "
        f"{result.steps:>10,} steps, {result.seconds:5.1f} s, stopped by {result.stopped_by}",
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
    ours = [measure("train", seed, 0.9).seconds for seed in SEEDS]
    theirs = [untouched_ppo(seed, env_id) for seed in range(5)]
    print(f"train is {statistics.mean(theirs) / statistics.mean(ours):.1f} times sooner")


def games():
    levels = (load_level(path, enemies=False) for path in sorted(VGLC.glob("*.txt")))
    mario = {level.name: {"level": level, "tuning": "smb"} for level in levels}
    return {name: {"level": name} for name in files.bundled("level")} | mario


def target_and_seconds(name, game):
    """90%, or 2 points under the expert at the same frame skip if that is less."""
    start = time.perf_counter()
    rate = evaluate("expert", frame_skip=4, **game).success_rate
    seconds = time.perf_counter() - start
    print(f"{name:<14} the expert: {rate:6.1%} in {seconds:5.1f} s", flush=True)
    return min(rate - 0.02, 0.9), seconds


def levels(*names):
    """`train` finds the expert's plan already made, so the expert's seconds are added to each."""
    results, seconds = [], []
    evaluate("expert", level="gaps", timing_error_ms=20)  # so that compiling is not timed
    for name in names or games():
        game = games()[name] | {"timing_error_ms": 36}
        target, planning = target_and_seconds(name, game)
        results += (runs := [measure(name, seed, target, **game) for seed in SEEDS])
        seconds += [planning + run.seconds for run in runs]
    print(
        f"{len(results)} runs: median {statistics.median(seconds):.1f} s, "
        f"{sum(each > 60 for each in seconds)} over 60 s, "
        f"{sum(not result.success_rate for result in results)} at 0%"
    )


def unguided(*names):
    for name in names:
        for seed in SEEDS:
            measure(name, seed, 0.9, level=name, guide=False, steps=1_000_000, minutes=60)


def memory(steps=20_000_000):
    def report(status):
        megabytes = psutil.Process().memory_info().rss / 1e6
        print(f"{status.steps:>12,} steps: {megabytes:5.0f} MB", flush=True)

    game = {"difficulty": "hard", "level_tuning": list(files.bundled("tuning"))}
    with tempfile.TemporaryDirectory() as folder:
        train(out=folder, steps=int(steps), callback=report, **game)


if __name__ == "__main__":
    with patch("platform_env.agents.training.trainer.film_learning"):
        with tempfile.TemporaryDirectory() as scratch:
            train(out=scratch, steps=1)  # so that imports and compiling are not timed
        parts = {part.__name__: part for part in (baseline, levels, unguided, memory)}
        parts[sys.argv[1]](*sys.argv[2:])
