"""PlatformEnv-v0 plays as it did when it was released.

A failure here is a change of dynamics, observations or rewards, and so takes a new id version.
To store the episodes of a new version: `python -m envs.test_stored_episodes`, in tests/.
"""

from pathlib import Path

import numpy as np
import pytest
from support.playing import box, started

STORED = Path(__file__).with_name("PlatformEnv-v0.npz")
YARD = {
    "map": """
....................
..###..........G....
.........===..###...
....................
#.S...#.....E..^....
#########..#########
""",
    "boxes": [box("solid", 280, 170, 70, 10, path=[[90, -30]], speed=70)],
    "launchers": [{"position": [700, 30], "velocity": [-150, 0], "gravity": 300, "bounces": 3}],
    "lives": 2,
    "time_limit_seconds": 6,
}
WALLS = {"base": "ball", "air_jumps": 1, "jump_cut": 0.4, "acceleration_share": 0.3}
WALLS |= {"wall_jump_speed": 9, "wall_jump_push": 6, "wall_slide_speed": 2, "whole_pixels": True}
CASES = {
    "defaults": {},
    "sensors": {
        "level": YARD,
        "tuning": ["celeste", "smb", "forgiving", WALLS],
        "tuning_ranges": {"coyote_frames": [1, 8]},
        "timing_error_ms": 36,
        "observation": "sensors",
        "observe_tuning": True,
        "reward": "shaped",
    },
    "pixels": {"level": YARD, "tuning": "godot", "observation": "pixels"},
}


def record(name):
    """The path on every step, and every tenth observation."""
    env, path, observations = started(**CASES[name]), [], []
    for step in range(600):
        observation, *results, _ = env.step(int("225522055314422552"[step * step // 97 % 18]))
        path.append([*env.player[:4], *results])
        observations.append(observation)
        if any(results[1:]):
            env.reset()
    return {f"{name} path": np.array(path), f"{name} observations": np.array(observations[::10])}


@pytest.mark.parametrize("name", CASES)
def test_the_stored_episodes_are_repeated(name):
    with np.load(STORED) as stored:
        for key, values in record(name).items():
            np.testing.assert_allclose(values, stored[key], rtol=0, atol=1e-6, err_msg=key)


if __name__ == "__main__":
    np.savez_compressed(STORED, **{k: v for name in CASES for k, v in record(name).items()})
