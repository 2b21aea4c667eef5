"""The shaped reward: progress towards the goal, by the distance field."""

import math
from collections.abc import Iterator

from platform_env.levels import Level
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Episode, Layout, Physics, Player, World
from platform_env.sim.world.distance_field import (
    FieldShape,
    cells_from_player,
    cells_from_spawn,
    door_keys,
)

FULL_PROGRESS = 10.0  # the reward for getting from the spawn to the goal
SLACK_CELLS = 2  # by which the way may shorten in a step, beyond what the body's speed explains


@inlined
def progress_gained(
    episode: Episode, player: Player, physics: Physics, world: World, level: Layout, frames: int
) -> float:
    """Over a step of so many frames. With 0, the player is taken to stand where it is."""
    before = episode.progress
    now = progress_of(player, physics, world, level)
    if frames and level.field_jump_height and not (player.grounded or player.climbing):
        # The way is far longer just below a ledge than on it. Paid in the air, that step would
        # teach an agent to jump at a ledge that it can't reach, and to shun one that it can.
        per_cell = FULL_PROGRESS / cells_from_spawn(physics, level)
        most = per_cell * frames * (abs(player.vx) + abs(player.vy)) / level.field_cell_size
        if now > before + most + per_cell * SLACK_CELLS:
            now = before
        elif now < before - most:
            now = before - most
    if not math.isnan(now):
        # Ground that an earlier life covered is not paid for again, or dying would be profitable.
        episode.progress = max(now, episode.progress_floor)
    return 0.0 if math.isnan(before) else episode.progress - before


@inlined
def progress_of(player: Player, physics: Physics, world: World, level: Layout) -> float:
    """0 at the spawn and FULL_PROGRESS at the goal. NaN where the fill didn't reach."""
    cells = cells_from_player(player, physics, world, level)
    return FULL_PROGRESS * (1 - cells / cells_from_spawn(physics, level))


def shaping_notes(level: Level) -> Iterator[str]:
    """Where the shaped reward is less than it would seem on this level."""
    if not level.has_goal:
        yield f"{level.name} has no goal, so the shaped reward is always 0."
        return
    field = FieldShape.of(level)
    if (tiles := field.cell_size / level.tile_size) > 1:
        yield (
            f"{level.name} is so large that the shaped reward measures it in cells of {tiles:.1f} "
            "tiles, and may overlook passages under two cells wide. A smaller level is measured "
            "more finely" + ", as is one with fewer pickups" * bool(field.stops) + "."
        )
    if (followed := field.keys.bit_count()) < len(door_keys(level)):
        yield (
            f"{level.name} has {len(door_keys(level))} keys that open doors, and the shaped reward "
            f"leads by the first {followed} alone. It takes the other doors to be open."
        )
