"""The shaped reward: progress towards the goal, by the distance field."""

import math

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Array, Episode, Layout, Physics, Player, World
from platform_env.sim.world.distance_field import cells_to_goal

FULL_PROGRESS = 10.0  # the reward for getting from the spawn to the goal


@inlined
def progress_gained(
    episode: Episode, player: Player, physics: Physics, world: World, level: Layout
) -> float:
    before = episode.progress
    now = progress_of(player, physics, world.distance_field, level)
    if not math.isnan(now):
        # Ground that an earlier life covered is not paid for again, or dying would be profitable.
        episode.progress = max(now, episode.progress_floor)
    return 0.0 if math.isnan(before) else episode.progress - before


@inlined
def progress_of(player: Player, physics: Physics, distance_field: Array, level: Layout) -> float:
    """0 at the spawn and FULL_PROGRESS at the goal. NaN where the fill didn't reach."""
    x, y = player.x + physics.width / 2, player.y + physics.height / 2
    return FULL_PROGRESS * (1 - cells_to_goal(distance_field, level, x, y) / level.spawn_distance)
