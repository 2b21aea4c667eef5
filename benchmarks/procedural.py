"""Procedural levels: the solver beats them all, and how the generalist does.

python benchmarks/procedural.py solver [COUNT]       10,000 levels of each kind
python benchmarks/procedural.py generalist [FOLDER]  unseen levels, and the .txt levels there
"""

import sys
import time
from collections import Counter
from itertools import product
from pathlib import Path

from platform_env import Tuning, files, load_level, solve
from platform_env.agents import evaluate
from platform_env.envs.config import EnvConfig
from platform_env.envs.needs import Needs
from platform_env.generator.settings import LAYOUTS, MAZE_OBSTACLES, OBSTACLES

LEVELS = 10_000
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
    def row(name, agents, **arguments):
        rates = [
            evaluate(agent, timing_error_ms=error, **arguments).success_rate
            for agent, error in agents
        ]
        print(f"{name:<28}" + "".join(f"{rate:>16.1%}" for rate in rates), flush=True)

    plain = [name for name in PRESETS if not Needs.of([load_level("flat")], [Tuning(name)]).names()]
    agents = [
        ("generalist", 0),
        ("generalist", 36),
        ("generalist", 61),
        ("runner", 0),
        ("random", 0),
    ]
    print(" " * 28 + "".join(f"{f'{agent} {error}':>16}" for agent, error in agents))
    for difficulty in ("easy", "hard"):
        for name, tuning in (("classic", "classic"), ("all presets", plain)):
            row(
                f"{difficulty}, {name}",
                agents,
                difficulty=difficulty,
                num_levels=1000,
                level_tuning=tuning,
            )
    for path in sorted(Path(folder).glob("*.txt")) if folder else ():
        level = load_level(path, enemies=False)
        row(f"{path.stem}, smb", agents[:4], level=level, tuning="smb", episodes=200)
    for name in files.bundled("level"):
        row(name, agents[:4], level=name, episodes=200)


if __name__ == "__main__":
    {"solver": solver, "generalist": generalist}[sys.argv[1]](*sys.argv[2:])
