"""Whether a sweep's rate measures the tuning.

python benchmarks/validity.py CHECK... [--keep FOLDER]

jump       a running jump over five widths, against the best possible rate
spawn      the rate while the spawn moves by up to 20 px
seeds      one sweep with three training seeds
itself     compare's test on a tuning against itself, 200 times
trends     the rate as coyote time and timing error grow
failures   beatable cells that the agent fails, on the bundled levels
speed      a 7×7 sweep's time and memory, against --retrain; needs a quiet machine

The exit status is 1 if a target is missed. With --keep, reports stay there and checks resume.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import NormalDist, fmean

import numpy as np
import psutil
from scipy.stats import spearmanr

from platform_env import Tuning, files, load_level
from platform_env.agents import evaluate, sweep, train
from platform_env.agents.studies.differences.intervals import difference_interval, is_clear
from platform_env.sim.actions import RIGHT, RIGHT_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.records import WON

RUNNING = {
    "gravity": 0.5,
    "jump_speed": 12,
    "run_speed": 5,
    "width": 40,
    "height": 60,
    "acceleration": 0.25,
    "deceleration": 0.25,
    "air_acceleration": 0,
}
RUNWAY, FLOOR, FRAMES, FRAME_SKIP = 240, 320, 130, 4
WIDTHS = (270, 260, 250, 240, 230)
GRID = {"gravity": "0.4:0.7:7", "jump_speed": "10:13:7"}


def running_jump(gap):
    far = RUNWAY + gap
    boxes = [
        {"kind": "solid", "rect": [0, FLOOR, RUNWAY, 80]},
        {"kind": "solid", "rect": [far, FLOOR, 240, 80]},
        {"kind": "goal", "rect": [far, FLOOR - 0.01, 240, 0.01]},
    ]
    return load_level(
        {"name": f"gap-{gap}", "size": [far + 240, 400], "spawn": [20, FLOOR], "boxes": boxes},
        time_limit_seconds=FRAMES / 60,
        tuning=RUNNING,
    )


def window(level):
    """On how many frames a press wins, after a run from the wall."""

    def wins(press):
        batch = Batch.of(level, level.tuning)
        batch.advance([RIGHT], frames=press)
        return batch.advance([RIGHT_JUMP], frames=FRAMES)[1][0] == WON

    return sum(map(wins, range(1, FRAMES)))


def best_rate(frames, error_ms):
    """The chance that a well-aimed press lands in the window, over the frame skip's phases."""
    delay = NormalDist(0, error_ms * 60 / 1000)  # in frames; rounding makes the half frames

    def chance(aim):
        return delay.cdf(frames - 0.5 - aim) - delay.cdf(-0.5 - aim)

    aims = range(-FRAME_SKIP, frames + FRAME_SKIP)
    return fmean(max(map(chance, aims[phase::FRAME_SKIP])) for phase in range(FRAME_SKIP))


def rates(cells):
    return np.array([cell["success_rate"] for cell in cells], float)


def beatable(result):
    return [cell for cell in result["cells"] if cell["verdict"] == "beatable"]


def jump(out):
    levels, shortfalls = list(map(running_jump, WIDTHS)), []
    result = sweep({"coyote_frames": [0]}, level=levels, episodes=2000, out=out)
    for level, cell in zip(levels, result.cells, strict=True):
        best = best_rate(frames := window(level), 36)
        shortfalls.append(abs(best - (cell.success_rate or 0)))
        print(
            f"{level.name}: {frames} frames, best {best:.1%}, measured {cell.success_rate or 0:.1%}"
        )
    return max(shortfalls) <= 0.05


def spawn(out):
    """With `classic`, and with a weaker jump whose rate is far from 100%."""
    (x, y), shifts = load_level("gaps").spawn, (0, -20, -7, 10)
    levels = [load_level("gaps", spawn=[x + shift, y]) for shift in shifts]
    result = sweep({"jump_speed": [11.5, 12]}, level=levels, out=out)
    table = rates(result.to_dict()["cells"]).reshape(len(shifts), -1)
    for shift, row in zip(shifts, table, strict=True):
        print(f"{shift:+3} px: jump speed 11.5 gives {row[0]:.1%}, 12 gives {row[1]:.1%}")
    print(f"the largest move is {100 * abs(table - table[0]).max():.1f} points")
    return abs(table - table[0]).max() < 0.05


def seeds(out):
    """Only beatable cells count, as the impossible ones would agree for nothing."""
    results = [sweep(GRID, level="gaps", seed=seed, out=out / str(seed)) for seed in range(3)]
    table = np.nan_to_num([rates(beatable(result.to_dict())) for result in results])
    varying = table[:, table.mean(axis=0) < 0.99]
    gaps = [abs(a - b).mean() for a, b in itertools.combinations(table, 2)]
    ranks = [spearmanr(a, b).statistic for a, b in itertools.combinations(varying, 2)]
    print(f"{table.shape[1]} beatable cells differ by {np.round(100 * np.array(gaps), 1)} points")
    print(f"{varying.shape[1]} under 99% have rank correlations of {np.round(ranks, 3)}")
    return fmean(gaps) <= 0.05 and min(ranks) >= 0.9


def itself(out):
    run = train(level=running_jump(260), timing_error_ms=36, steps=600_000, out=out, overwrite=True)
    sides = [evaluate(run.run, seed=seed) for seed in range(400)]
    claims = sum(
        is_clear(difference_interval(a.success_rate, a.interval, b.success_rate, b.interval))
        for a, b in zip(sides[::2], sides[1::2], strict=True)
    )
    rate = fmean(side.success_rate for side in sides)
    print(f"at a rate of {rate:.1%}, {claims} of 200 comparisons claim a difference")
    return claims <= 15 and abs(rate - 0.6) < 0.1


def trends(out):
    result = sweep({"coyote_frames": "0:6:7"}, level=running_jump(270), episodes=2000, out=out)
    table = np.array([[rate.success_rate for rate in cell.rates.values()] for cell in result.cells])
    for frames, row in enumerate(table):
        print("coyote {}: {:.1%} at 0 ms, {:.1%} at 36, {:.1%} at 61".format(frames, *row))
    return (np.diff(table[:, 1:], axis=0) > 0).all() and (np.diff(table, axis=1) < 0).all()


def failures(out):
    """Gravity and jump speed are each the level's own, and a tenth less and more."""
    failed = total = 0
    for name in files.bundled("level"):
        own = Tuning(load_level(name).tuning or "classic")
        vary = {key: [round(own[key] * share, 4) for share in (0.9, 1, 1.1)] for key in GRID}
        cells = beatable(sweep(vary, level=name, out=out / name).to_dict())
        count = sum(cell["mark"] == "agent_failure" for cell in cells)
        failed, total = failed + count, total + len(cells)
        print(f"{name}: {count} of {len(cells)}", flush=True)
    print(f"the agent fails {failed} of {total} beatable cells")
    return failed < 0.05 * total


def timed(name, out, *flags):
    """The whole command. Memory is the peak of all its processes' resident sizes together."""
    command = [
        sys.executable,
        "-m",
        "platform_env",
        "sweep",
        "--level=gaps",
        f"--out={out}",
        *flags,
    ]
    command += [f"--vary={key}={values}" for key, values in GRID.items()]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
    seconds = time.perf_counter() - began
    print(f"{name}: {seconds:.0f} s, {peak / 1e9:.2f} GB", flush=True)
    return seconds, peak, rates(beatable(json.loads((out / "result.json").read_text())))


def speed(_):
    with tempfile.TemporaryDirectory() as folder:  # a kept sweep would resume in no time
        sweep({"gravity": [0.5]}, level="gaps", steps=1, out=Path(folder, "compiling"))
        seconds, peak, shared = timed("one agent", Path(folder, "shared"))
        slow, _, own = timed("--retrain --seeds 1", Path(folder, "own"), "--retrain", "--seeds=1")
    gap, unrated = np.nanmean(abs(shared - own)), np.isnan(shared - own).sum()
    print(f"{slow / seconds:.1f} times sooner than one seed a cell; the default is three")
    print(f"{len(own)} beatable cells ({unrated} unrated) differ by {100 * gap:.1f} points")
    return seconds < 180 and peak < 2e9 and slow >= 10 * seconds and gap <= 0.05


CHECKS = {check.__name__: check for check in (jump, spawn, seeds, itself, trends, failures, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__.replace("%", "%%"))
    parser.add_argument("checks", nargs="+", choices=CHECKS)
    parser.add_argument("--keep", type=Path)
    given, is_met = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.checks:
            is_met[name] = CHECKS[name]((given.keep or Path(scratch)) / name)
            print(f"{name}: {'met' if is_met[name] else 'MISSED'}\n", flush=True)
    sys.exit(not all(is_met.values()))
