"""Where a new life starts."""

from platform_env.sim.jit.compiling import outlined
from platform_env.sim.records import Layout, Physics, Player, World
from platform_env.sim.world.geometry import wall_in


@outlined
def restart_point(
    player: Player, physics: Physics, world: World, level: Layout, x: float, y: float
) -> tuple[float, float]:
    """The feet's place in the last checkpoint touched; x, y if there is none or it has no room.

    That is the middle of its bottom edge, or else either end, raised out of any ground there.
    """
    if not player.checkpoint:
        return x, y
    box, half = world.boxes[level.key_stop + player.checkpoint - 1], physics.width / 2
    for place in ((box.left + box.right) / 2, box.left + half, box.right - half):
        middle = max(min(place, level.width - half), half)
        feet = max(min(box.bottom, level.height), level.top + physics.height)
        while feet >= box.top and feet - physics.height >= level.top:
            area = (middle - half, feet - physics.height, middle + half, feet)
            ground = wall_in(player, physics, world, level, area)
            if ground > feet:
                return middle, feet
            feet = ground
    return x, y
