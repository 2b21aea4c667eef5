"""Our reading of Godot scenes against the engine itself: areas, animations and routes.

python benchmarks/levels/godot.py PATH_OF_GODOT [--record]

--record saves the scenes and the engine's answers as the data of tests/levels/godot.
"""

import argparse
import base64
import gzip
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))

from godot_files import scenes  # noqa: E402
from support import godot_records as records  # noqa: E402
from support.godot import write_project  # noqa: E402

from platform_env import load_level, solve  # noqa: E402
from platform_env.sim.actions import ACTIONS  # noqa: E402

RECORD = HERE.parents[1] / "tests" / "levels" / "godot" / "recorded.json.gz"
LEVELS, MOTION_FRAMES = 20, 360
EXTRA_FRAMES = 30  # the route's last buttons stay down this long, for a body that is a little late
# Buttons change on the route's own frames, or "by place": where the route's body was then.
TRIALS = {
    "steady": {"script": "steady.gd", "floor_snap_length": 4.0},
    "template": {"script": "player.gd"},
    "template-by-place": {"script": "player.gd"},
    "capsule-by-place": {"script": "player.gd", "is_capsule": True},
}

_routes = {}


def run_engine(engine, project, jobs):
    (project / "jobs.json").write_text(json.dumps(jobs))
    command = [engine, "--headless", "--fixed-fps", "60", "--path", project, "-s", "driver.gd"]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return json.loads((project / "results.json").read_text())


def measure_areas(engine, project, names):
    job = {"task": "points", "side": records.SIDE, "first": records.FIRST}
    results = run_engine(engine, project, {n: job | {"lines": "/line" in n} for n in names})
    recorded = {n: base64.b64encode(np.packbits(results[n])).decode() for n in names}
    rows = defaultdict(list)
    for name in names:
        theirs = records.recorded_points(recorded[name])
        boxes = records.box_points(project / name)
        outlines = theirs if "/line" in name else records.outline_points(project / name)
        kind = Path(name).stem.removeprefix("default-")
        for transform in (*scenes.TRANSFORMS, "plain", "scaled"):
            kind = kind.removesuffix(f"-{transform}")
        wrong = [(ours != theirs).sum() for ours in (outlines, boxes)]
        depths = records.farthest(theirs, boxes), records.farthest(boxes, theirs)
        rows[kind].append((theirs.sum(), *wrong, not wrong[1], *depths))
    print(f"{len(names)} scenes, {records.SIDE**2:,} points in each, tiles of 16 px")
    print(
        "shape          scenes  solid points  outline differs  boxes differ  equal"
        "  px less  px more"
    )
    for kind, found in rows.items():
        solid, outline, box, equal = np.sum(found, 0)[:4].astype(int)
        less, more = np.max(found, 0)[4:]
        outline = "-" if kind.startswith("line") else outline
        print(
            f"{kind:<15}{len(found):>6}{solid:>14,}{outline:>17}{box:>14,}{equal:>7}"
            f"{less:>9.1f}{more:>9.1f}"
        )
    return recorded


def measure_motions(engine, project, names):
    job = {"task": "motion", "frames": MOTION_FRAMES}
    results = run_engine(engine, project, dict.fromkeys(names, job))
    print(f"\nanimated platforms, over {MOTION_FRAMES} frames")
    for name in names:
        gap = records.platform_gap(project / name, results[name])
        print(f"{Path(name).stem:<12} at most {gap:.2f} px from Godot's place")
    return {name: np.round(results[name], 3).tolist() for name in names}


def buttons_of(actions):
    held = [ACTIONS[action] for action in actions + actions[-1:] * EXTRA_FRAMES]
    return [
        ["ui_left"] * (b.direction < 0) + ["ui_right"] * (b.direction > 0) + ["ui_accept"] * b.jump
        for b in held
    ]


def route_of(level):
    """The trials differ only in what we don't read, so they share their routes."""
    key = (level.boxes, level.spawn, level.tuning)
    if key not in _routes:
        solution = solve(level)
        assert solution.verdict == "beatable", (level.name, solution.reason)
        _routes[key] = list(solution.actions)
    return _routes[key]


def measure_routes(engine, project, names):
    routes, places, jobs = {}, {}, {}
    for name in names:
        routes[name] = route_of(load_level(project / name))
        places[name] = records.route_places(project / name, routes[name][:-1])
        xs = places[name][:, 0].tolist() if "by-place" in name else []
        jobs[name] = {"task": "route", "buttons": buttons_of(routes[name]), "xs": xs}
    results = run_engine(engine, project, jobs)

    rows = defaultdict(list)
    for name, found in results.items():
        boxes = load_level(project / name).boxes
        ground = "slopes" if any(box.slope for box in boxes) else "flat"
        gap = math.nan if "by-place" in name else records.route_gap(places[name], found["places"])
        has_one_way = any(box.kind == "one_way" for box in boxes)
        on_slopes = records.frames_on_slopes(project / name, routes[name])
        rows[Path(name).parent.name, ground].append((found["won"], has_one_way, on_slopes, gap))
    print("\nthe solver's routes, played in Godot")
    print("player and timing   ground       won  with one-way  frames on slopes  most px apart")
    for (trial, ground), found in rows.items():
        won, one_way, on_slopes = (sum(column) for column in list(zip(*found, strict=True))[:3])
        gap = f"{max(each[3] for each in found):.2f}".replace("nan", "-")
        print(
            f"{trial:<20}{ground:<8}{won:>2} of {len(found)}{one_way:>14}{on_slopes:>18}{gap:>15}"
        )
    print("lost:", *(name for name, found in results.items() if not found["won"]))
    return {
        name: {
            "actions": routes[name],
            "won": found["won"],
            "places": np.round(found["places"], 3).tolist(),
        }
        for name, found in results.items()
        if "by-place" not in name
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the Godot 4 program")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--only", choices=["areas", "motions", "routes"])
    parser.add_argument("--seed", type=int, default=0, help="of the first of the routes' levels")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + LEVELS)
    route_scenes = (
        (f"{trial}/{seed}", scenes.route_scene(seed, **player))
        for trial, player in TRIALS.items()
        for seed in seeds
    )
    groups = {
        "areas": (measure_areas, scenes.area_scenes()),
        "motions": (measure_motions, scenes.motion_scenes()),
        "routes": (measure_routes, route_scenes),
    }
    texts = {name: scene.text() for name, scene in scenes.part_scenes().items()}
    texts |= {path.name: path.read_text() for path in (HERE / "godot_files").glob("*.gd")}
    version = subprocess.check_output([options.engine, "--headless", "--version"], text=True)
    record = {"engine": version.strip(), "files": texts}
    print(f"Godot {record['engine']}")
    with tempfile.TemporaryDirectory() as folder:
        for group, (measure, named) in groups.items():
            if options.only in (None, group):
                own = {f"{group}/{name}.tscn": scene.text() for name, scene in named}
                texts |= own
                record[group] = measure(
                    options.engine, write_project(folder, files=texts), list(own)
                )
    if options.record and not options.only:
        RECORD.write_bytes(gzip.compress(json.dumps(record).encode(), mtime=0))


if __name__ == "__main__":
    main()
