"""Levels of 100 gems: processor seconds to the verdict, and to the expert's rate at 36 ms.

python benchmarks/gems.py [SEED...]
"""

import sys
import time

import numpy as np

from platform_env import load_level, solve
from platform_env.agents import evaluate

WIDTH, HEIGHT, GEMS = 6000, 600, 100
SEEDS = (3, 4, 5)


def level_of(seed, *, buried=0):
    """Ledges and pits, with gems on them, above them and above shelves, and some in the ground."""
    random, boxes, spots, x, y = np.random.default_rng(seed), [], [], 0, 400
    while x < WIDTH:
        width = 40 * int(random.integers(4, 10))
        boxes.append({"kind": "solid", "rect": [x, y, width, HEIGHT - y]})
        for along in range(20, width - 20, 40):
            spots.append((x + along, y - int(random.choice([30, 30, 100, 150]))))
        if random.random() < 0.4:
            boxes.append({"kind": "one_way", "rect": [x + 40, y - 110, 120, 10]})
            spots += [(x + 60, y - 140), (x + 120, y - 240)]
        goal = {"kind": "goal", "rect": [x + width - 40, y - 80, 40, 80], "needs": "gem"}
        x += width + int(random.choice([0, 80, 120]))
        y = int(np.clip(y + random.choice([-80, -40, 0, 40, 80]), 320, 520))
    chosen = [spots[index] for index in random.choice(len(spots), GEMS - buried, replace=False)]
    chosen += [(40, 500)] * buried
    boxes += [{"kind": "pickup", "name": "gem", "rect": [*spot, 20, 20]} for spot in chosen]
    return load_level({"size": [x, HEIGHT], "spawn": [30, 400], "boxes": [*boxes, goal]})


def timed(function, *arguments, **keywords):
    start = time.process_time()
    return function(*arguments, **keywords), time.process_time() - start


def main(*seeds):
    evaluate("expert", level="gems", timing_error_ms=36, episodes=10)  # compiling is not timed
    for seed in seeds or SEEDS:
        found, solving = timed(solve, level_of(seed), windows=False)
        failed, failing = timed(solve, level_of(seed, buried=1), windows=False)
        rate, rating = timed(evaluate, "expert", level=level_of(seed), timing_error_ms=36)
        print(
            f"seed {seed}: {found.verdict} in {solving:.2f} s, and {rate.success_rate:.1%} in "
            f"{rating:.1f} s. With one buried, {failed.verdict} in {failing:.2f} s.",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
