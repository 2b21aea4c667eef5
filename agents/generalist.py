"""The bundled agent, and what it is trained on. examples/train_generalist.py trains it."""

import math
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

import numpy as np

from platform_env import files
from platform_env.agents.runs import Run
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.levels.model import DEFAULT_TILE_SIZE as TILE
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array
from platform_env.sim.world.geometry import ABSENT
from platform_env.tuning import Tuning

FOLDER = files.CONFIGS / "generalist"
SAMPLED_EPISODES = 256  # in which to look for what it never trained with

TUNINGS = 600
TIMING_ERRORS_MS = [0, 0, 0, 18, 36, 36, 50, 65]
TRAINING_LEVELS = {"start_level": 2**32, "num_levels": 2**31}  # above all that the default draws

# In tiles and seconds.
RANGES = {
    "body width": (0.6, 1.5),
    "body height": (0.75, 2.0),
    "jump height": (1.25, 5.5),
    "time to the apex": (0.18, 0.65),
    "run speed": (2.75, 10.5),
}
LONGEST_RUN_UP_SECONDS = 0.9
LEEWAY = 1.1  # the presets, which it also trains on, reach this far beyond the ranges
# A small, fast body that is slow to stop is the hardest to learn, and rare among the draws above.
SLIPPERY_RANGES = {
    "body width": (0.6, 1.0),
    "body height": (0.75, 1.3),
    "jump height": (3.0, 5.0),
    "time to the apex": (0.4, 0.65),
    "run speed": (7.0, 10.5),
}


class Generalist(TrainedAgent):
    name = "generalist"

    def __init__(self, sample: bool = False) -> None:
        run = Run.load(FOLDER)
        trained_with = run.config.arguments()
        kept = ("version", "observation", "observe_tuning", "frame_skip")  # no level or tuning
        super().__init__(self.name, run.policy, {key: trained_with[key] for key in kept}, sample)

    def notes(self, config: EnvConfig) -> list[str]:
        tunings = list(dict.fromkeys(config.settings.tunings))
        batch = config.make_batch(max(SAMPLED_EPISODES, len(tunings), len(config.levels)))
        batch.seed(batch.everyone, batch.everyone)
        each = {"tuning": tunings, "level": range(len(config.levels))}
        in_turn = {key: list(islice(cycle(each[key]), batch.size)) for key in each if each[key]}
        batch.reset(batch.everyone, in_turn)
        if not (strange := ", ".join([*config.needs.names(), *_unfamiliar(batch)])):
            return []
        return [
            f"The generalist never trained with {strange}, so it may play badly here. "
            "`--agent expert` needs no training, and `train --from generalist` fine-tunes it."
        ]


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
        "timing_error_ms": TIMING_ERRORS_MS,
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
        "timing_error_ms": [0, 0, 18, 36, 36, 36, 50, 65],
    }


def _unfamiliar(batch: Batch) -> Iterator[str]:
    physics, world = batch.physics, batch.world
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
        for value in values[(values < low / LEEWAY) | (values > high * LEEWAY)][:1]:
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
        "projectiles": (world.arcs["x"] == ABSENT).any(),
        "another frame skip than 4": batch.settings.frame_skip != 4,
    }.items():
        if found:
            yield name
