"""Procedural levels: the solver beats them all, and how the generalist does.

python benchmarks/procedural.py solver [COUNT]       10,000 levels of each kind
python benchmarks/procedural.py generalist [FOLDER]  unseen levels, the .txt levels there, the suite
"""

import sys
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

from platform_env import files, load_level, solve
from platform_env.agents import evaluate, score
from platform_env.envs.config import EnvConfig
from platform_env.generator.settings import LAYOUTS, MAZE_OBSTACLES, OBSTACLES

LEVELS, ERRORS_MS = 10_000, (0, 36, 61)
PRESETS = list(files.bundled("tuning"))


def solver(count=LEVELS):
    count, mixed = int(count), {"obstacles": sorted(set(OBSTACLES) - {"dashes"}), "length": 5}
    mazes = [{"layout": name, "obstacles": MAZE_OBSTACLES} for name in LAYOUTS[1:]]
    for difficulty, controls in product(("easy", "hard"), ({}, mixed, *mazes)):
        arguments = {"difficulty": difficulty, "level_tuning": PRESETS, **controls}
        batch = EnvConfig.parse(arguments).make_batch(count)
        difficulty += f", {controls.get('layout', 'mixed obstacles')}" * bool(controls)
        batch.pin_levels(batch.everyone)
        start = time.perf_counter()
        batch.restart(batch.everyone)
        microseconds = (time.perf_counter() - start) / count * 1e6
        verdicts = Counter()
        for seed in batch.everyone:
            verdict = solve(batch.level(seed), windows=False).verdict
            verdicts[verdict] += 1
            if verdict != "beatable":
                print(f"{difficulty} level {seed}: {verdict}", flush=True)
        print(f"{difficulty}: {dict(verdicts)}; a reset takes {microseconds:.1f} µs", flush=True)


def generalist(folder=None):
    def row(name, episodes, **arguments):
        rates = [
            evaluate(
                "generalist",
                timing_error_ms=error,
                episodes=episodes if error or "level" not in arguments else 1,
                **arguments,
            ).success_rate
            for error in ERRORS_MS
        ]
        print(f"{name:<24}" + "".join(f"{rate:>8.1%}" for rate in rates), flush=True)
        return rates

    print(" " * 24 + "".join(f"{error:>5} ms" for error in ERRORS_MS))
    for name in files.bundled("level"):
        row(name, 200, level=name)
    if paths := sorted(Path(folder).glob("*.txt")) if folder else ():
        levels = [load_level(path, enemies=False) for path in paths]
        rates = [row(level.name, 200, level=level, tuning="smb") for level in levels]
        print(f"{'their mean':<24}" + "".join(f"{it:>8.1%}" for it in np.mean(rates, axis=0)))
    for difficulty, (name, tuning) in product(
        ("easy", "hard"), {"classic": "classic", "all presets": PRESETS}.items()
    ):
        levels = {"difficulty": difficulty, "num_levels": 1000, "level_tuning": tuning}
        row(f"{difficulty}, {name}", 1000, **levels)
    print(score("generalist"))


if __name__ == "__main__":
    {"solver": solver, "generalist": generalist}[sys.argv[1]](*sys.argv[2:])
