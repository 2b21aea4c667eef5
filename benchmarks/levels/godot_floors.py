"""Floors that move the player, beside the engine: lifts, a conveyor, easing and a run downhill.

python benchmarks/levels/godot_floors.py PATH_OF_GODOT

Each scene is read as a user's would be, and both play the same buttons.
"""

import sys
import tempfile

import numpy as np
from godot import HERE, buttons_of, records, run_engine, write_project
from support.godot import FLIP_ACROSS, RAMP, SQUARE, Scene

from platform_env.sim.actions import JUMP, NOTHING, RIGHT, RIGHT_JUMP

SETTLING_FRAMES = 2  # of physics, between the three drawn frames that driver.gd first waits for


def stage(feet=(0, 0)):
    scene = Scene()
    scene.tiles([(column, 12, 0) for column in range(-12, 30)])
    scene.player((feet[0], feet[1] - 7), script="player.gd")
    scene.area("Goal", (440, -150))
    scene.area("Spikes", (-170, -150))
    return scene


def lift(to, transition=1.0):
    scene = stage()
    body = scene.body("Lift", (0, 4), (96, 8), "AnimatableBody2D")
    scene.animate(body, {0: (0, 4), 2: (to[0], to[1] + 4)}, loop_mode=2, transition=transition)
    return scene


def conveyor():
    scene = stage()
    scene.body("Belt", (0, 4), (200, 8), constant_linear_velocity=(-60, 0))
    return scene


def hill(*pieces):
    """Each row of the slope is these tiles."""
    scene, cells, column = stage((-24, 0)), [(-2, 0, 0), (-1, 0, 0)], 0
    halves = [(-8, -8), (8, 0), (8, 8), (-8, 8)], [(-8, 0), (8, 8), (-8, 8)]
    for row in range(8):
        for piece in pieces:
            cells += [(column, row, piece, FLIP_ACROSS * (piece == 1)), (column, row + 1, 0)]
            column += 1
    cells += [(column + more, 8, 0) for more in range(8)]
    scene.tiles(cells, scene.tile_set(SQUARE, RAMP, *halves), "Hill")
    return scene


def trials():
    hop = [NOTHING] * 20 + [JUMP] + [NOTHING] * 80
    yield "a jump off a rising lift", lift((0, -120)), hop
    yield "a jump off a sinking lift", lift((0, 120)), hop
    yield "a jump on a sideways lift", lift((60, 0)), hop
    yield "a ride on an eased lift", lift((80, -60), -2.0), [NOTHING] * 300
    yield "a jump off an eased lift", lift((0, -120), -2.0), [NOTHING] * 30 + hop
    run = [NOTHING] * 30 + [RIGHT] * 30 + [RIGHT_JUMP] + [RIGHT] * 20 + [NOTHING] * 50
    yield "a conveyor", conveyor(), run
    yield "a run down 1 in 1", hill(1), [RIGHT] * 100
    yield "a run down 1 in 2", hill(2, 3), [RIGHT] * 140


def main(engine):
    named = {f"{number}.tscn": trial for number, trial in enumerate(trials())}
    texts = {path.name: path.read_text() for path in (HERE / "godot_files").glob("*.gd")}
    texts |= {name: scene for name, (_, scene, _) in named.items()}
    jobs = {
        name: {"task": "route", "buttons": buttons_of(actions), "xs": []}
        for name, (_, _, actions) in named.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        project = write_project(folder, files=texts)
        results = run_engine(engine, project, jobs)
        for name, (title, _, actions) in named.items():
            ours = records.route_places(project / name, [NOTHING] * SETTLING_FRAMES + actions)
            theirs = results[name]["places"][: len(actions)]
            gaps = np.hypot(*(ours[SETTLING_FRAMES:] - theirs).T)
            print(f"{title:<28} at most {gaps.max():5.2f} px apart, over {len(gaps)} frames")


if __name__ == "__main__":
    main(sys.argv[1])
