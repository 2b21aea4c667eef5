"""One step of one environment: frames, lives, the clock and the reward."""

from collections.abc import Callable

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import RUNNING, TIMED_OUT, WON, EnvArrays, World
from platform_env.sim.reward import progress_gained
from platform_env.sim.rules.checkpoints import restart_point
from platform_env.sim.rules.frame import spawn
from platform_env.sim.timing_error import receive, send

GOAL_REWARD = 1.0


@inlined
def step(
    advance: Callable[..., int],
    world: World,
    arrays: EnvArrays,
    env: int,
    action: int,
    frames: int,
    shaped: bool,
) -> float:
    """Hold an action for some frames, or until the episode ends. Returns the reward."""
    player, episode, physics = arrays.players[env], arrays.episodes[env], arrays.physics[env]
    level, pending = world.levels[episode.level], arrays.pending[env]
    if episode.outcome != RUNNING:
        return 0.0

    reward = 0.0
    send(episode, pending, player.frame, action)
    for frames_left in range(frames - 1, -1, -1):
        landed = receive(episode, pending, player.frame)
        outcome = advance(player, physics, world, level, landed)
        out_of_time = player.frame >= episode.frame_limit
        if len(world.distance_field) and (outcome != RUNNING or out_of_time or not frames_left):
            played = 0 if outcome == WON else frames - frames_left
            gained = progress_gained(episode, player, physics, world, level, played)
            reward += gained if shaped else 0.0
        if outcome != RUNNING:
            episode.lives -= outcome != WON
            if outcome == WON or not episode.lives:
                episode.outcome = outcome
                return reward + GOAL_REWARD * (outcome == WON)
            episode.progress_floor = episode.progress
            x, y = restart_point(player, physics, world, level, episode.spawn_x, episode.spawn_y)
            spawn(player, physics, world, level, x, y)
        if out_of_time:
            episode.outcome = TIMED_OUT
            break
    return reward
