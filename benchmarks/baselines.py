"""The baseline table: RL Baselines3 Zoo with our settings files, and `train`, on three seeds.

pip install rl_zoo3; python benchmarks/baselines.py [ppo a2c dqn train] [--level steps]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from rl_zoo3 import ALGOS

from platform_env.agents import evaluate, train

SEEDS = (0, 1, 2)
TIMING_ERROR_MS = 36  # as in the settings files; without it, every episode is the same one
TRAIN_STEPS = 150_000
SETTINGS = Path(__file__).resolve().parent.parent / "examples" / "zoo"


def by_zoo(algorithm: str, level: str, seed: int, folder: str):
    command = [sys.executable, "-m", "rl_zoo3.train", "--algo", algorithm]
    command += ["--env", "PlatformEnv-v1", "--gym-packages", "platform_env"]
    command += ["--conf-file", str(SETTINGS / f"{algorithm}.yml"), "--seed", str(seed)]
    command += ["--log-folder", folder, "--eval-freq", "-1", "--verbose", "0", "--env-kwargs"]
    command += [f"level:{level!r}", "reward:'shaped'", f"timing_error_ms:{TIMING_ERROR_MS}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    model = ALGOS[algorithm].load(next(Path(folder).rglob("PlatformEnv-v1.zip")))
    return model, model.num_timesteps


def by_train(level: str, seed: int, folder: str):
    arguments = {"level": level, "timing_error_ms": TIMING_ERROR_MS}
    result = train(out=folder, seed=seed, steps=TRAIN_STEPS, **arguments)
    return result.run, result.steps


def main(algorithms: list[str], level: str) -> None:
    arguments = {"level": level, "timing_error_ms": TIMING_ERROR_MS}
    for name in ("random", "runner"):
        print(f"{name:<6} {evaluate(name, **arguments).success_rate:6.1%}", flush=True)
    for name in algorithms:
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                where = (level, seed, folder)
                agent, steps = by_train(*where) if name == "train" else by_zoo(name, *where)
                rate = evaluate(agent, **arguments).success_rate
            print(f"{name:<6} {rate:6.1%} on {level}, seed {seed}, {steps:,} steps", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", default=["ppo", "a2c", "dqn", "train"])
    parser.add_argument("--level", default="steps")
    main(**vars(parser.parse_args()))
