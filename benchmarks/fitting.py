"""How near fitted tunings follow controllers of many styles, on buttons that they never saw.

python benchmarks/fitting.py [CONTROLLER...]
python benchmarks/fitting.py --godot PATH SCENE...

With --godot, the controllers are the players of those levels, whose code is run.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.controllers import CONTROLLERS, error_on, error_on_other_buttons, mashing, record

from platform_env.calibration.fitting import fit
from platform_env.calibration.godot import session
from platform_env.calibration.godot.room import Room
from platform_env.calibration.recording import Recording, actions_of
from platform_env.sim.actions import ACTIONS

RECORDED_SECONDS, SEEDS = 40, range(1, 11)


def of_controller(name):
    fitted = fit([record(name, RECORDED_SECONDS, seed=0)], CONTROLLERS[name].fps)
    return fitted, [error_on_other_buttons(name, fitted, seed) for seed in SEEDS]


def of_player(godot, level):
    room, player, errors = Room(godot, level.survey), level.player, []
    for seed in SEEDS:
        actions = actions_of(mashing(5 * godot.fps, seed, dash="dash" in player.controls.actions))
        path = room.play([player.controls.pressing(ACTIONS[action]) for action in actions])
        recording = Recording(actions, path, np.zeros(len(path)), is_open=True)
        errors.append(error_on(recording, player.fitted))
    return player.fitted, errors


def of_scene(program, scene):
    with session.opened(program, [scene]) as game:
        return of_player(game.godot, game.levels[scene])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=CONTROLLERS)
    parser.add_argument("--godot", type=Path)
    flags = parser.parse_args()
    for name in flags.names:
        started = time.process_time()
        fitted, errors = (
            of_scene(flags.godot, Path(name).resolve()) if flags.godot else of_controller(name)
        )
        others = f"median {np.median(errors):6.2f}, worst {max(errors):6.2f} px"
        seconds = f"{time.process_time() - started:.1f} CPU s"
        print(f"{name:20} fit {fitted.error_px:6.2f} px  other buttons: {others}  {seconds}")
        print(f"    {fitted.tuning} {fitted.delays}", flush=True)


if __name__ == "__main__":
    main()
