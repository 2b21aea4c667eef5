"""What the generalist is trained on. `python -m platform_env.agents.generalist` trains it."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from platform_env.sim.batch import Batch
from platform_env.sim.records import Array
from platform_env.tuning import Tuning

TUNINGS = 600
TIMING_ERRORS_MS = [0, 0, 0, 18, 36, 36, 50, 65]
TRAINING_LEVELS = {"start_level": 2**32, "num_levels": 2**31}  # above all that the default draws
STEPS = 90_000_000
TILE = 40  # px

# In tiles and seconds.
RANGES = {
    "body width": (0.6, 1.5),
    "body height": (0.75, 2.0),
    "jump height": (1.25, 5.5),
    "time to the apex": (0.18, 0.65),
    "run speed": (2.75, 10.5),
}
LONGEST_RUN_UP_SECONDS = 0.9


def draw_tuning(random: np.random.Generator) -> Tuning:
    """A jump within RANGES, with each mechanic on now and then."""
    width, height, jump, apex, run = (random.uniform(*ends) for ends in RANGES.values())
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
    return Tuning({key: round(v, 3) if isinstance(v, float) else v for key, v in keys.items()})


def training_arguments() -> dict[str, Any]:
    random = np.random.default_rng(0)
    return {
        "difficulty": ["easy", "hard", "hard", "hard"],
        "level_tuning": [draw_tuning(random) for _ in range(TUNINGS)],
        "timing_error_ms": TIMING_ERRORS_MS,
        "observation": "sensors",
        "observe_tuning": True,
        **TRAINING_LEVELS,
    }


def unfamiliar(batch: Batch) -> Iterator[str]:
    """What in these episodes lies outside the generalist's training."""
    physics, world = batch.cast.physics, batch.stage.levels.world
    tile, fps = physics["tile_size"], physics["fps"]
    measures: tuple[Array, ...] = (
        physics["width"] / tile,
        physics["height"] / tile,
        physics["jump_height"] / tile,
        physics["apex_frames"] / fps,
        physics["run_speed"] * fps / tile,
    )
    units = ("tiles", "tiles", "tiles", "s", "tiles per second")
    for (name, (low, high)), values, unit in zip(RANGES.items(), measures, units, strict=True):
        for value in values[(values < low - 1e-9) | (values > high + 1e-9)][:1]:
            yield f"a {name} of {value:.3g} {unit} (it knows {low:g} to {high:g})"
    if (error := max(batch.settings.timing_errors_ms)) > max(TIMING_ERRORS_MS):
        yield f"a timing error of {error:g} ms (it knows up to {max(TIMING_ERRORS_MS)})"
    slowest = physics["run_speed"] / (LONGEST_RUN_UP_SECONDS * fps)
    for name, found in {
        "wall moves": physics["wall_jump_speed"].any()
        or physics["wall_slide_speed"].min() < math.inf,
        "more than one air jump": physics["air_jumps"].max() > 1,
        "so slow a run-up": (
            (physics["acceleration"] > 0) & (physics["acceleration"] < slowest)
        ).any(),
        "a jump that can't be steered": (physics["air_acceleration"] == 0).any(),
        "moving platforms": world.levels["has_platforms"].any(),
        "projectiles": bool(batch.level(0).launchers),
        "another frame skip than 4": batch.settings.frame_skip != 4,
    }.items():
        if found:
            yield name


def main(out: Path) -> None:
    from platform_env.agents.training import train

    result = train(out=out, steps=STEPS, settings="generalist", resume=True, **training_arguments())
    print(result.evaluation)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "runs/generalist"))
