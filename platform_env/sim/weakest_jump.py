"""The jump that the shaped reward leads by. A way that suits the weakest tuning suits them all."""

import math
from collections.abc import Sequence
from functools import lru_cache

from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.sim.batch import Batch
from platform_env.sim.jump_card import flat_ground, measure_jump
from platform_env.sim.reset import at_range_end
from platform_env.sim.settings import Settings
from platform_env.sim.world.distance_field import FIELD_CELL_TILES
from platform_env.sim.world.field_jump import GENEROUS, FieldJump
from platform_env.tuning import Tuning

MOST_MEASURED = 16  # tunings, each of which takes some milliseconds


def weakest_jump(level: Level, tunings: Sequence[Tuning], settings: Settings) -> FieldJump:
    if any(box.launch and box.launch[0] for box in level.boxes):
        return GENEROUS  # a sideways spring outdoes any jump
    sample = tunings[:: math.ceil(len(tunings) / MOST_MEASURED)]
    ends = {at_range_end(tuning, settings, end) for tuning in sample for end in (0, 1)}
    return FieldJump(
        *map(min, zip(*(_measured(each, level.tile_size) for each in ends), strict=True))
    )


@lru_cache(maxsize=256)
def _measured(tuning: Tuning, tile_size: float) -> FieldJump:
    try:
        jump = measure_jump(tuning, tile_size)
    except InputError:  # it never comes down
        return GENEROUS
    physics = Batch.of(flat_ground(tile_size), tuning).physics[0]
    cell, dashed = FIELD_CELL_TILES * tile_size, physics["dash_speed"] * physics["dash_frames"]
    strength = physics["air_jump_speed"] / physics["jump_speed"] if jump.height > 0 else 0.0
    height = jump.height * (1 + physics["air_jumps"] * strength**2)
    height += dashed * physics["dashes"] * (physics["dash_directions"] == 8)
    reach = jump.distance * (1 + physics["air_jumps"] * strength) + dashed * physics["dashes"]
    reach += physics["run_speed"] * physics["coyote_frames"] + max(physics["width"] - 2 * cell, 0)
    off_walls, off_enemies = (bool(physics[key]) for key in ("wall_jump_speed", "stomp_speed"))
    return FieldJump(height, reach, max(physics["height"] - cell, 0), off_walls, off_enemies)
