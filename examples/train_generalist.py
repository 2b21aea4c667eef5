"""Train the bundled generalist: python examples/train_generalist.py

To bundle the result, copy run.json and weights.npz from runs/generalist to configs/generalist.
"""

from typing import Any

import numpy as np

from platform_env import Tuning, files
from platform_env.agents import train
from platform_env.agents.generalist import LARGEST_ERROR_MS, LONGEST_RUN_UP_SECONDS, RANGES
from platform_env.levels.model import DEFAULT_TILE_SIZE as TILE

TUNINGS = 600
TRAINING_LEVELS = {"start_level": 2**32, "num_levels": 2**31}  # above all that the default draws
# A small, fast body that is slow to stop is the hardest to learn, and rare within RANGES.
SLIPPERY_RANGES = {
    "body width": (0.6, 1.0),
    "body height": (0.75, 1.3),
    "jump height": (3.0, 5.0),
    "time to the apex": (0.4, 0.65),
    "run speed": (7.0, 10.5),
}


def draw_tuning(random: np.random.Generator, *, slippery: bool = False) -> Tuning:
    """A jump within RANGES, with each mechanic on now and then."""
    ranges = RANGES | SLIPPERY_RANGES if slippery else RANGES
    width, height, jump, apex, run = (random.uniform(*ends) for ends in ranges.values())
    run = max(run, 1.1 / apex)  # so that the jump crosses a tile or two
    speed, gravity = 2 * jump * TILE / apex, 2 * jump * TILE / apex**2
    keys: dict[str, Any] = {
        "time_unit": "second",
        "fps": 30 if random.random() < 0.12 else 60,
        "width": round(width * TILE),
        "height": round(height * TILE),
        "jump_height": round(jump * TILE),
        "apex_seconds": apex,
        "run_speed": round(run * TILE),
    }
    run_up = run * TILE / random.uniform(0.05, LONGEST_RUN_UP_SECONDS)
    weight = random.uniform(1.3, 4)
    for chance, mechanic in (
        (0.5, {"acceleration": run_up, "deceleration": run_up * max(1, random.uniform(0, 3))}),
        (0.12, {"air_acceleration": max(run_up * random.uniform(0.5, 1), 400)}),
        (0.2, {"fall_gravity_scale": weight, "release_gravity_scale": weight}),
        (0.12, {"fall_gravity_scale": random.uniform(1, 3)}),
        (0.1, {"jump_cut": random.uniform(0.2, 0.7)}),
        (0.12, {"jump_hold_seconds": apex * random.uniform(0.2, 0.65)}),
        (0.12, {"apex_speed": gravity * 0.045, "apex_gravity_scale": 0.5}),
        (0.35, {"max_fall_speed": speed * random.uniform(1, 2)}),
        (0.2, {"run_jump_bonus": speed * random.uniform(0.03, 0.15)}),
        (0.35, {"coyote_seconds": random.uniform(0, 0.15)}),
        (0.35, {"jump_buffer_seconds": random.uniform(0, 0.15)}),
        (0.1, {"corner_correction": random.uniform(4, 20)}),
        (0.35, {"jump_repeats": True}),
        (0.1, {"air_jumps": 1}),
        (0.1, {"ceiling_bounce": 120}),
    ):
        keys |= mechanic if random.random() < chance else {}
    if slippery:
        slowly = run * TILE / random.uniform(0.45, LONGEST_RUN_UP_SECONDS)
        keys |= {"acceleration": slowly, "deceleration": slowly}
        keys |= {"fall_gravity_scale": weight, "release_gravity_scale": weight}
    return Tuning({key: round(v, 3) if isinstance(v, float) else v for key, v in keys.items()})


def training_arguments() -> dict[str, Any]:
    random = np.random.default_rng(0)
    return {
        "difficulty": ["easy", "hard", "hard", "hard"],
        "level_tuning": [draw_tuning(random) for _ in range(TUNINGS)],
        "timing_error_ms": [0, 0, 0, 18, 36, 36, 50, LARGEST_ERROR_MS],
        "observation": "sensors",
        "observe_tuning": True,
        **TRAINING_LEVELS,
    }


def practice_arguments() -> dict[str, Any]:
    """For a second stage, with more of what the first leaves weak."""
    first, random = training_arguments(), np.random.default_rng(1)
    slippery = [draw_tuning(random, slippery=True) for _ in range(TUNINGS // 3)]
    new_moves = {"dash_speed", "stomp_speed"}
    without_new_moves = [
        name for name in files.bundled("tuning") if not new_moves & {*Tuning(name)}
    ]
    presets = [*without_new_moves, *["smb"] * 10] * 10
    return first | {
        "level_tuning": [*first["level_tuning"][: TUNINGS // 2], *slippery, *presets],
        "timing_error_ms": [0, 0, 18, 36, 36, 36, 50, LARGEST_ERROR_MS],
    }


if __name__ == "__main__":
    first = train(
        out="runs/generalist-first", steps=45_600_000, settings="generalist", **training_arguments()
    )
    second = train(
        out="runs/generalist",
        start_from=first.run,
        steps=24_000_000,
        settings="generalist-practice",
        **practice_arguments(),
    )
    print(second.evaluation)
