"""What a search is asked to do: whether a state has made its next stop, and how far off it is."""

import math

from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Layout, Physics, Player, World
from platform_env.sim.reward import FULL_PROGRESS, progress_of
from platform_env.sim.rules.movement import STILL
from platform_env.sim.world.distance_field import stops_made
from platform_env.sim.world.geometry import goal_offset, moving_edges
from platform_env.solver.search.records import (
    GOAL_WAYPOINT,
    PLACE_WAYPOINT,
    TAKE_OFF_WAYPOINT,
    Waypoint,
)

SAME_FLOOR = 1.0  # px


@inlined
def has_reached(waypoint: Waypoint, player: Player, physics: Physics, world: World) -> bool:
    if waypoint.kind == PLACE_WAYPOINT and player.grounded:
        dx, dy = _offset(waypoint, player, physics, world)
        is_there = abs(dx) <= waypoint.radius and abs(dy) <= SAME_FLOOR
        return is_there and stops_made(player, world, world.levels[0]) >= waypoint.stops
    return waypoint.kind == TAKE_OFF_WAYPOINT and player.jumped_frame == player.frame


@outlined
def frames_to(
    waypoint: Waypoint, player: Player, physics: Physics, world: World, level: Layout
) -> float:
    """A guess, which only orders the search."""
    if waypoint.kind == GOAL_WAYPOINT or stops_made(player, world, level) < waypoint.stops:
        share_left = 1 - progress_of(player, physics, world, level) / FULL_PROGRESS
        pixels = share_left * level.spawn_distance * level.field_cell_size
        if math.isnan(pixels):
            dx, dy = goal_offset(player, physics, world, level)
            pixels = abs(dx) + abs(dy) + level.spawn_distance * level.field_cell_size
    else:
        dx, dy = _offset(waypoint, player, physics, world)
        pixels = max(abs(dx) - waypoint.radius, 0.0) + abs(dy)
    return pixels / max(physics.run_speed, physics.air_speed, physics.jump_speed / 8, STILL)


@outlined
def _offset(
    waypoint: Waypoint, player: Player, physics: Physics, world: World
) -> tuple[float, float]:
    dx, dy = waypoint.x - player.x, waypoint.y - player.y
    if waypoint.motion < 0:
        return dx, dy
    platform = moving_edges(world, world.motions[waypoint.motion], physics, player.frame)
    return dx + platform[0], dy + platform[1]
