"""The bundled agent, and the limits of what it knows. examples/train_generalist.py trains it."""

from collections.abc import Iterator
from itertools import cycle, islice

from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.envs.needs import MECHANICS
from platform_env.sim.batch import Batch

WEIGHTS = files.CONFIGS / "generalist" / "weights.npz"
ARGUMENTS = {"version": 1, "observation": "sensors", "observe_tuning": True, "frame_skip": 4}
SAMPLED_EPISODES = 256  # in which to look for what it never trained with

# Of MECHANICS, so that a note names any that is added later.
KNOWN = {"spring", "ladder", "key", "checkpoint", "pickup", "slope", "active", "surface_speed"}
KNOWN |= {"drop_through", "stomp_speed", "dash_speed", "hit_points"}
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
MOST_AIR_JUMPS = 2
LEEWAY = 1.1  # the presets, which it also trains on, reach this far beyond the ranges


class Generalist(TrainedAgent):
    name = "generalist"

    def __init__(self, sample: bool = False) -> None:
        super().__init__(self.name, Policy.load(WEIGHTS), ARGUMENTS, sample)

    def notes(self, config: EnvConfig) -> list[str]:
        tunings = list(dict.fromkeys(config.settings.tunings))
        batch = config.make_batch(max(SAMPLED_EPISODES, len(tunings), len(config.levels)))
        batch.seed(batch.everyone, batch.everyone)
        each = {"tuning": tunings, "level": range(len(config.levels))}
        in_turn = {key: list(islice(cycle(each[key]), batch.size)) for key in each if each[key]}
        batch.reset(batch.everyone, in_turn)
        new = config.needs.names({key: MECHANICS[key] for key in MECHANICS if key not in KNOWN})
        if not (strange := ", ".join([*new, *_unfamiliar(batch)])):
            return []
        return [
            f"The generalist never trained with {strange}, so it may play badly here. "
            "`--agent expert` needs no training, and `train --from generalist` fine-tunes it."
        ]


def _unfamiliar(batch: Batch) -> Iterator[str]:
    physics = batch.physics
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
        f"more than {MOST_AIR_JUMPS} air jumps": physics["air_jumps"].max() > MOST_AIR_JUMPS,
        "so slow a run-up": (
            (physics["acceleration"] > 0) & (physics["acceleration"] < slowest)
        ).any(),
        "a jump that can't be steered": (physics["air_acceleration"] == 0).any(),
        "another frame skip than 4": batch.settings.frame_skip != ARGUMENTS["frame_skip"],
    }.items():
        if found:
            yield name
