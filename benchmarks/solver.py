"""Seconds and memory to solve each level, once compiled, and to replay the route in the Env.

python benchmarks/solver.py [FOLDER OF VGLC LEVELS]
"""

import resource
import sys
import time
from pathlib import Path

import gymnasium as gym

from platform_env import Tuning, files, load_level, solve

VGLC = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/levels/vglc")
TARGET_SECONDS, TARGET_MB = 1.0, 500


def wins(level, tuning, actions):
    env = gym.make("PlatformEnv-v1", level=level, tuning=tuning, frame_skip=1)
    env.reset(seed=0)
    return [env.step(action) for action in actions][-1][4].get("is_success", False)


def measure(level, tuning, label):
    """Prints a row. Returns the seconds for the full solution and its replay."""
    level = load_level(level)
    start = time.perf_counter()
    solve(level, tuning, windows=False)
    middle = time.perf_counter()
    solution = solve(level, tuning)
    if solution.actions and not wins(level, tuning, solution.actions):
        sys.exit(f"the route for {level.name} does not win")
    seconds = time.perf_counter() - middle
    print(
        f"{level.name:<12} {label:<16} {solution.verdict:<9} exact {solution.exact!s:<5} "
        f"verdict {1000 * (middle - start):6.1f} ms, with windows and replay {seconds:5.2f} s, "
        f"{len(solution.jumps):2} jumps, tightest {solution.tightest_window}"
    )
    return seconds if solution.actions else float("inf")


def peak_mb():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def main():
    wins("ferry", None, solve("ferry").actions)
    solve("double-jump", "ball")
    for name in files.bundled("level"):
        measure(name, None, "its own")
    measure("double-jump", "ball", "no air jump")
    measure("wall-jump", "classic", "no wall jump")
    if levels := [load_level(path, enemies=False) for path in sorted(VGLC.glob("*.txt"))]:
        slowest = max(measure(level, Tuning("smb"), "smb") for level in levels)
        print(f"slowest with smb: {slowest:.2f} s (target {TARGET_SECONDS:g})")
        print(f"peak memory of the process: {peak_mb():.0f} MB (target {TARGET_MB})")
        for level in levels:
            measure(level, "classic", "classic")


if __name__ == "__main__":
    main()
