"""How near the expert comes to the best possible play, and how steady its rates are.

python benchmarks/expert.py PART... [--mario FOLDER OF VGLC LEVELS]

Each part prints a table. With 2,500 episodes, chance moves a rate by a point at most.
"""

import argparse
import math
import time
from pathlib import Path
from statistics import NormalDist

import gymnasium as gym
import numpy as np

from platform_env import Tuning, files, load_level, solve
from platform_env.agents import evaluate
from platform_env.agents.studies.differences.intervals import difference_interval, is_clear
from platform_env.envs.config import EnvConfig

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
SPAWN_SHIFTS = (0, -13, 7, 20)  # px


def rate(level, tuning=None, error_ms=ERROR_MS, *, seed=0, episodes=EPISODES, agent="expert"):
    """In points."""
    game = {"level": level, "timing_error_ms": error_ms} | ({"tuning": tuning} if tuning else {})
    return 100 * evaluate(agent, episodes=episodes, seed=seed, **game).success_rate


def games(mario):
    """Each level with the tuning that it is played with."""
    for name in files.bundled("level"):
        level = load_level(name)
        yield level, level.tuning or Tuning("classic")
    yield from mario_games(mario)


def mario_games(mario):
    return [(load_level(path), Tuning("smb")) for path in sorted(mario.glob("mario-*.txt"))]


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


def levels(options):
    """The seconds are those of a default evaluation: solving, planning and 1,000 episodes."""
    rate("ferry", episodes=10)  # compiles
    for level, tuning in games(options.mario):
        start = time.perf_counter()
        rate(level, tuning, episodes=1000)
        seconds = time.perf_counter() - start
        result = evaluate(
            "expert", level=level, tuning=tuning, timing_error_ms=ERROR_MS, episodes=EPISODES
        )
        print(
            f"{level.name:<12} {result.success_rate:6.1%}, clean {result.clean_rate:6.1%}, "
            f"{seconds:5.2f} s"
        )


def steadiness(options):
    for level, tuning in games(options.mario):
        x, y = level.spawn
        rates = [rate(level, tuning, seed=seed, episodes=4 * EPISODES) for seed in (1, 2)]
        windows = []
        for shift in SPAWN_SHIFTS:
            moved = load_level(level, spawn=[max(x + shift, 1), y])
            windows.append(solve(moved, tuning).tightest_window or 0)
            rates.append(rate(moved, tuning, episodes=4 * EPISODES))
        print(
            f"{level.name:<12} rates {min(rates):5.1f} to {max(rates):5.1f}, "
            f"tightest windows {min(windows)} to {max(windows)}"
        )


def kindness(options):
    """What each kinder game adds to the rate. None should take away."""
    worst = 0.0
    for level, tuning in games(options.mario):
        base = rate(level, tuning)
        gains = {
            f"{key} +{more}": rate(level, Tuning(tuning, **{key: tuning.get(key, 0) + more})) - base
            for key in ("coyote_frames", "jump_buffer_frames")
            for more in (3, 6)
        }
        gains |= {f"{ms} ms": rate(level, tuning, ms) - base for ms in (28, 20)}
        worst = min(worst, *gains.values())
        row = ", ".join(f"{name} {gain:+.1f}" for name, gain in gains.items())
        print(f"{level.name:<12} {base:5.1f}: {row}")
    print(f"Largest loss: {-worst:.1f} points")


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
    parts = (single_jumps, gaps, levels, steadiness, kindness, procedural, itself)
    named = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=named)
    parser.add_argument("--mario", type=Path, default=Path("../shared/levels/vglc"))
    parser.add_argument("--count", type=int, default=200, help="of procedural levels")
    options = parser.parse_args()
    for name in options.parts:
        named[name](options)


if __name__ == "__main__":
    main()
