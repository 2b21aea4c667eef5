"""What a search is asked to do: whether a state has made its next stop, and how far off it is."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Layout, Physics, Player, World
from platform_env.sim.reward import WHOLE_WAY, progress_of
from platform_env.sim.rules.movement import STILL
from platform_env.sim.world.geometry import goal_offset, moving_edges
from platform_env.solver.search.records import GOAL_STOP, PLACE_STOP, TAKE_OFF_STOP, Stop

SAME_FLOOR = 1.0  # px


@inlined
def has_made(stop: Stop, player: Player, physics: Physics, world: World) -> bool:
    if stop.kind == PLACE_STOP and player.grounded:
        dx, dy = _offset(stop, player, physics, world)
        return abs(dx) <= stop.radius and abs(dy) <= SAME_FLOOR
    return stop.kind == TAKE_OFF_STOP and player.jumped_frame == player.frame


@outlined
def frames_to(stop: Stop, player: Player, physics: Physics, world: World, level: Layout) -> float:
    """A guess, which only orders the search."""
    if stop.kind == GOAL_STOP:
        share_left = 1 - progress_of(player, physics, world.ways, level) / WHOLE_WAY
        pixels = share_left * level.way_length * level.way_cell_size
        if math.isnan(pixels):
            dx, dy = goal_offset(player, physics, world, level)
            pixels = abs(dx) + abs(dy) + level.way_length * level.way_cell_size
    else:
        dx, dy = _offset(stop, player, physics, world)
        pixels = max(abs(dx) - stop.radius, 0.0) + abs(dy)
    return pixels / max(physics.run_speed, physics.air_speed, physics.jump_speed / 8, STILL)


@outlined
def _offset(stop: Stop, player: Player, physics: Physics, world: World) -> tuple[float, float]:
    dx, dy = stop.x - player.x, stop.y - player.y
    if stop.motion < 0:
        return dx, dy
    platform = moving_edges(world, world.motions[stop.motion], physics, player.frame)
    return dx + platform[0], dy + platform[1]
