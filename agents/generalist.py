"""The bundled agent, and the limits of what it knows. examples/train_generalist.py trains it."""

import math
from collections.abc import Iterator
from itertools import cycle, islice

from platform_env import files
from platform_env.agents.runs import Run
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.sim.batch import Batch
from platform_env.sim.world.geometry import ABSENT

FOLDER = files.CONFIGS / "generalist"
SAMPLED_EPISODES = 256  # in which to look for what it never trained with

LARGEST_ERROR_MS = 65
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


def _unfamiliar(batch: Batch) -> Iterator[str]:
    physics, world = batch.physics, batch.world
    tile, fps = physics["tile_size"], physics["fps"]
    measures = (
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
    if (error := max(batch.settings.timing_errors_ms)) > LARGEST_ERROR_MS:
        yield f"a timing error of {error:g} ms (it knows up to {LARGEST_ERROR_MS})"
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
