"""How near the expert comes to the best possible play, and how long it takes.

python benchmarks/expert.py PART... [--mario FOLDER OF VGLC LEVELS]

Each part prints a table. steadiness.py measures how steady the rates are.
"""

import argparse
import math
import sys
import time
from pathlib import Path
from statistics import NormalDist

import gymnasium as gym
import numpy as np

from platform_env import Tuning, files, load_level, solve
from platform_env.agents import evaluate
from platform_env.agents.studies.differences.intervals import difference_interval, is_clear
from platform_env.envs.config import EnvConfig

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support import courses

EPISODES = 2500
ERROR_MS = 36
RUN, RUN_AND_JUMP = 2, 5
FLOOR, RUNWAY = 400, 600
GAPS_REFERENCE = {
    11: 18,
    11.25: 35,
    11.5: 63,
    12: 82,
    12.5: 96,
    13: 99,
}  # windows 1, 2, 4, 6, 9, 11


def rate(level, tuning=None, error_ms=ERROR_MS, *, seed=0, episodes=EPISODES, agent="expert"):
    """In points."""
    game = {"level": level, "timing_error_ms": error_ms} | ({"tuning": tuning} if tuning else {})
    return 100 * evaluate(agent, episodes=episodes, seed=seed, **game).success_rate


def pit(width):
    far = RUNWAY + width
    boxes = [
        {"kind": "solid", "rect": [0, FLOOR, RUNWAY, 40]},
        {"kind": "solid", "rect": [far, FLOOR, 400, 40]},
        {"kind": "goal", "rect": [far + 360, FLOOR - 200, 40, 200]},
    ]
    return load_level({"size": [far + 400, 440], "spawn": [20, FLOOR], "boxes": boxes})


def window_by_trial(level, tuning):
    """On how many frames a running player can press jump and win, in the environment itself."""
    frames = np.arange(200)
    envs = gym.make_vec("PlatformEnv-v0", len(frames), level=level, tuning=tuning, frame_skip=1)
    envs.reset(seed=0)
    running, won = np.ones(len(frames), bool), np.zeros(len(frames), bool)
    for frame in range(500):
        _, rewards, ended, cut, _ = envs.step(np.where(frames == frame, RUN_AND_JUMP, RUN))
        won |= running & (rewards > 0)
        running &= ~(ended | cut)
    return int(won.sum())


def best_possible(window, error_ms, fps=60):
    """In points: the chance that one press, sent on the best frame, lands in the window."""
    sigma = error_ms * fps / 1000
    lag, cdf = math.ceil(3 * sigma), NormalDist(0, sigma).cdf
    edges = [0, *(cdf(delay + 0.5) for delay in range(-lag, lag)), 1]
    return 100 * np.convolve(np.diff(edges), np.ones(window)).max()


def single_jumps(_):
    tunings = {"instant": Tuning("classic"), "accelerating": Tuning(acceleration=0.25)}
    tunings["accelerating"] = Tuning(tunings["accelerating"], deceleration=0.25)
    worst = 0.0
    for name, tuning in tunings.items():
        widths = {window_by_trial(pit(width), tuning): width for width in range(200, 290, 5)}
        for error_ms in (20, 36, 61):
            pairs = [
                (rate(pit(widths[window]), tuning, error_ms), best_possible(window, error_ms))
                for window in range(1, 13)
            ]
            worst = max(worst, *(abs(got - best) for got, best in pairs))
            row = " ".join(f"{got:5.1f}/{best:<5.1f}" for got, best in pairs)
            print(f"{name:<12} {error_ms} ms {row}")
    print(f"Windows of 1 to 12 frames, as expert/best. Largest difference: {worst:.1f} points")


def gaps(_):
    for speed, reference in GAPS_REFERENCE.items():
        tuning = Tuning(jump_speed=speed)
        windows = [jump.window_frames for jump in solve("gaps", tuning).jumps]
        print(
            f"jump_speed {speed:<5} {rate('gaps', tuning):5.1f}% of {reference}%, windows {windows}"
        )


def report(name, level):
    """The seconds are those of the processor, for solving, planning and 1,000 episodes."""
    start = time.process_time()
    result = evaluate("expert", level=level, timing_error_ms=ERROR_MS)
    seconds = time.process_time() - start
    rates = f"{result.success_rate:6.1%} (up to {result.interval[1]:6.1%})"
    print(f"{name:<16} {rates}, clean {result.clean_rate:6.1%}, {seconds:5.1f} s", flush=True)


def bundled(_):
    for name in files.bundled("level"):
        report(name, name)


def mario(options):
    for path in sorted(options.mario.glob("mario-*.txt")):
        report(path.stem, path)


def lengths(_):
    for lifts in (15, 60):
        report(f"{lifts} lifts", courses.lifts(lifts))
    for islands in (8, 30):
        report(f"{2 * islands} spare keys", courses.spare_keys(islands, 2))
    for islands in (26, 101):
        report(f"{3 * (islands - 1)} enemies", courses.enemies(islands))


def procedural(options):
    hard = {"difficulty": "hard", "start_level": 10_000, "num_levels": options.count}
    batch = EnvConfig.parse(hard).make_batch(options.count)
    batch.pin_levels(batch.everyone)
    batch.start(batch.everyone)
    rates = []
    for env in batch.everyone:
        level, tuning = batch.level(env), batch.tuning(env)
        expert, generalist = (
            rate(level, tuning, episodes=200, agent=agent) for agent in ("expert", "generalist")
        )
        rates.append((rate(level, tuning, 0, episodes=1), expert, generalist))
        if expert <= generalist - 20:
            print(f"seed {hard['start_level'] + env}: expert {expert}, generalist {generalist}")
    exact, expert, generalist = np.mean(rates, axis=0)
    print(f"0 ms: {exact:.1f}%. {ERROR_MS} ms: expert {expert:.1f}%, generalist {generalist:.1f}%")


def itself(_):
    """How often `compare`'s test tells a tuning from itself. About one time in 20 is right."""
    game = {"level": "gaps", "tuning": {"jump_speed": 11.5}, "timing_error_ms": ERROR_MS}
    sides = [evaluate("expert", episodes=1000, seed=seed, **game) for seed in range(400)]
    claims = sum(
        is_clear(difference_interval(a.success_rate, a.interval, b.success_rate, b.interval))
        for a, b in zip(sides[::2], sides[1::2], strict=True)
    )
    mean = np.mean([side.success_rate for side in sides])
    print(f"At a rate of {mean:.1%}, {claims} of 200 comparisons claim a difference")


def main():
    parts = (single_jumps, gaps, bundled, mario, lengths, procedural, itself)
    named = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=named)
    parser.add_argument("--mario", type=Path, default=Path("../shared/levels/vglc"))
    parser.add_argument("--count", type=int, default=200, help="of procedural levels")
    options = parser.parse_args()
    rate("ferry", episodes=10)  # compiles
    for name in options.parts:
        named[name](options)


if __name__ == "__main__":
    main()
