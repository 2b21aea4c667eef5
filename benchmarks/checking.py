"""`check` as a user runs it: its time and memory, and whether its advice finds damage.

python benchmarks/checking.py mario [FOLDER OF VGLC LEVELS]
python benchmarks/checking.py many [--counts 100 1000]
python benchmarks/checking.py advice [LEVEL ...] [--seed 0] [--damage gap spikes]

The exit status is 1 if a target is missed.
"""

import json
import math
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import tomlkit

from platform_env import InputError, files, load_level, solve
from platform_env.agents import check
from platform_env.agents.studies.check import rects
from platform_env.agents.studies.check.stretches import Course
from platform_env.envs.config import EnvConfig
from platform_env.levels import Box

MARIO_SECONDS, MARIO_MB = 60, 1000
MOST_GROWTH = 1.25  # of the time for each level, and of the memory, from the fewest to the most
ADVICE_SECONDS = 20
SPOILT = 0.15  # damage grows by a tile at a time, until the rate has fallen by this much
SLACK = 0.05  # the target is this far below the rate of the level as it was
LARGEST_DAMAGE = 8  # tiles


class Run(NamedTuple):
    levels: list[dict]
    seconds: float
    cpu_seconds: float
    peak_mb: float  # resident, summed over the command and its workers


def run_check(*arguments) -> Run:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as log:
        command = [sys.executable, "-m", "platform_env", "check", *map(str, arguments)]
        start, peak, cpu = time.perf_counter(), 0, {}
        with psutil.Popen([*command, "--out", out], stdout=log, stderr=log) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                    cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                time.sleep(0.1)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
        levels = json.loads(Path(out, "result.json").read_bytes())["levels"]
    return Run(levels, seconds, sum(cpu.values()), peak / 1e6)


def mario(folder: Path) -> bool:
    run = run_check(folder, "--workers", 2)
    for level in run.levels:
        print(f"{level['name']:<12} {level['verdict']:<9} {level['success_rate']}")
    print(
        f"{len(run.levels)} levels: {run.seconds:.1f} s (target {MARIO_SECONDS}), "
        f"{run.cpu_seconds:.1f} s of CPU, {run.peak_mb:.0f} MB (target {MARIO_MB})"
    )
    is_rated = all(level["success_rate"] for level in run.levels)
    return is_rated and run.seconds < MARIO_SECONDS and run.peak_mb < MARIO_MB


def many(counts: list[int]) -> bool:
    runs = []
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(count):
                chosen = {"difficulty": "easy", "start_level": seed, "num_levels": 1}
                level = EnvConfig.parse(chosen).games()[0][0]
                Path(folder, f"{seed}.toml").write_text(tomlkit.dumps(level.to_dict()), "utf-8")
            runs.append(run := run_check(folder, "--workers", 2))
        rated = sum(bool(level["success_rate"]) for level in run.levels)
        print(
            f"{count:>5} levels, {rated} with a rate: {run.seconds:.1f} s, "
            f"{1000 * run.seconds / count:.0f} ms each ({1000 * run.cpu_seconds / count:.0f} of "
            f"CPU), {run.peak_mb:.0f} MB",
            flush=True,
        )
    each = runs[-1].seconds / counts[-1] / (runs[0].seconds / counts[0])
    memory = runs[-1].peak_mb / runs[0].peak_mb
    print(f"time for each level ×{each:.2f}, memory ×{memory:.2f} (target {MOST_GROWTH} at most)")
    return max(each, memory) <= MOST_GROWTH


class Damage(NamedTuple):
    level: object
    rect: tuple
    tiles: int
    place: tuple  # the damage, with the jump that it spoils


def wider_gap(level, start, end, tiles):
    """The ledge that a leg lands on loses its nearest columns."""
    tile, heading = level.tile_size, 1 if end[0] >= start[0] else -1
    floors = [box.rect for box in level.boxes if box.kind in ("solid", "one_way") and not box.moves]

    def holds(x):
        return any(rects.overlap(rect, (x - 1, end[1], 2, 1)) for rect in floors)

    x = (end[0] // tile + 0.5) * tile
    x += heading * tile * (not holds(x))
    while holds(x - heading * tile):
        x -= heading * tile
    edge = x - heading * tile / 2
    if (edge - start[0]) * heading < tile or not holds(x + heading * tiles * tile):
        return None  # there is no gap, or no ledge would be left
    if not (hit := [rect for rect in floors if rects.overlap(rect, (x - 1, end[1], 2, 1))]):
        return None
    hole = rects.between(
        edge, end[1], edge + heading * tiles * tile, end[1] + max(r[3] for r in hit)
    )
    boxes = [
        box._replace(rect=part)
        for box in level.boxes
        for part in (rects.without(box.rect, hole) if box.rect in floors else [box.rect])
    ]
    return replace(level, boxes=tuple(boxes)), hole


def spikes(level, start, end, tiles):
    """A row of them, from where a leg lands onward."""
    tile, heading = level.tile_size, 1 if end[0] >= start[0] else -1
    edge = (end[0] // tile + (heading < 0)) * tile
    row = rects.between(edge, end[1] - tile, edge + heading * tiles * tile, end[1])
    under = [(x + 1, end[1], 2, 1) for x in np.arange(row[0], row[0] + row[2], tile)]
    still = [box for box in level.boxes if not box.moves]
    if any(rects.overlap(box.rect, row) for box in still) or not all(
        any(rects.overlap(box.rect, foot) for box in still) for foot in under
    ):
        return None
    return replace(level, boxes=(*level.boxes, Box("hazard", row))), row


DAMAGES = {"gap": wider_gap, "spikes": spikes}


def spoil(level, rate, damage, random, folder) -> Damage | None:
    """At a landing of the route, picked at random. Walks count as landings, after the jumps."""
    tuning = EnvConfig.parse({"level": level}).games()[0][1]
    course = Course(level, tuning, solve(level).actions)
    feet = course.feet.tolist()
    legs = [(feet[leg[0]], feet[leg[-1]]) for leg in course.legs]
    walks = [(feet[frame - 1], feet[frame]) for frame in range(30, len(feet), 30)]
    for places in (legs, walks):
        for start, end in (places[index] for index in random.permutation(len(places))):
            for tiles in range(1, LARGEST_DAMAGE + 1):
                with suppress(InputError):
                    if not (spoilt := damage(level, start, end, tiles)):
                        break
                    left = check(spoilt[0], out=folder, workers=1).levels[0].success_rate
                    if left is not None and left <= rate - SPOILT:
                        place = rects.around([spoilt[1], rects.between(*start, *end)])
                        return Damage(*spoilt, tiles, place)
    return None


def advice(levels: list[str], seed: int, damage: list[str]) -> bool:
    verdicts = []
    for name in levels or files.bundled("level"):
        level = load_level(name)
        for kind in damage:
            with tempfile.TemporaryDirectory() as folder:
                rate = check(level, out=folder, workers=1).levels[0].success_rate or 0
                done = spoil(level, rate, DAMAGES[kind], np.random.default_rng(seed), folder)
                if done is None:
                    print(f"{name}, {kind}: there is no place where this spoils it", flush=True)
                    continue
                path, target = Path(folder, f"{name}.toml"), math.floor(100 * (rate - SLACK)) / 100
                path.write_text(tomlkit.dumps(done.level.to_dict()), "utf-8")
                run = run_check(path, "--target", target)
            verdicts.append(judge(f"{name}, {kind}", done, rate, run))
    print(
        ", ".join(f"{sum(v[key] for v in verdicts)} {key}" for key in verdicts[0]),
        "of",
        len(verdicts),
    )
    return all(all(verdict.values()) for verdict in verdicts)


def judge(case: str, damage: Damage, rate: float, run: Run) -> dict[str, bool]:
    """Only the first edit counts, and every change in it must be at the place."""
    (level,), near = run.levels, rects.grown(damage.place, damage.level.tile_size)
    edit = level["edits"][0] if level["edits"] else None
    verdict = {
        "reached": bool(edit and edit["reaches_target"]),
        "at the place": bool(edit) and all(rects.overlap(c["rect"], near) for c in edit["changes"]),
        "no larger": bool(edit) and edit["tiles"] <= damage.tiles,
        "in time": run.seconds < ADVICE_SECONDS,
    }
    missed = "".join(f" NOT {key.upper()}" for key, holds in verdict.items() if not holds)
    print(
        f"{case}: {damage.tiles} tiles at {damage.rect}, from {rate:.0%} to "
        f"{level['success_rate']:.0%}; {run.seconds:.1f} s ({run.cpu_seconds:.1f} of CPU){missed}\n"
        f"    {edit and edit['success_rate']}: {edit and edit['description']}",
        flush=True,
    )
    return verdict


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("mario").add_argument("folder", nargs="?", default="../shared/levels/vglc")
    parts.add_parser("many").add_argument("--counts", type=int, nargs="+", default=[100, 1000])
    spoiling = parts.add_parser("advice")
    spoiling.add_argument("levels", nargs="*")
    spoiling.add_argument("--seed", type=int, default=0)
    spoiling.add_argument("--damage", nargs="+", choices=DAMAGES, default=list(DAMAGES))
    given = vars(parser.parse_args())
    run_check("flat", "steps", "--set", "jump_speed=8")  # so that compiling is not timed
    sys.exit(not {"mario": mario, "many": many, "advice": advice}[given.pop("part")](**given))
