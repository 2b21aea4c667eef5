"""Timing error: each change of action lands a little late, by a random number of frames."""

import math

from platform_env.sim.actions import DIRECTION, HOLDS_DASH, HOLDS_JUMP, VERTICAL
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.jit.hints import choose
from platform_env.sim.jit.rng import normal
from platform_env.sim.records import Array, Episode

MAX_TIMING_ERROR_MS = 300
QUEUE_FRAMES = 512  # above the longest delay: 6σ of the largest error, at 240 fps
EMPTY = -1


@inlined
def send(episode: Episode, pending: Array, frame: int, action: int) -> None:
    """Take the action that the agent chose after `frame` frames."""
    turned = DIRECTION[action] != DIRECTION[episode.action_sent]
    toggled = HOLDS_JUMP[action] != HOLDS_JUMP[episode.action_sent]
    episode.direction_sent_frame = choose(turned, frame, episode.direction_sent_frame)
    episode.jump_sent_frame = choose(toggled, frame, episode.jump_sent_frame)
    tilted = VERTICAL[action] != VERTICAL[episode.action_sent]
    dashed = HOLDS_DASH[action] != HOLDS_DASH[episode.action_sent]
    episode.vertical_sent_frame = choose(tilted, frame, episode.vertical_sent_frame)
    episode.dash_sent_frame = choose(dashed, frame, episode.dash_sent_frame)
    changed = action != episode.action_sent
    episode.action_sent = action
    if not episode.timing_error:
        episode.action_landed = action
    elif changed:
        delay = delay_of(episode.timing_error, normal(episode))
        schedule(episode, pending, frame + delay, action)


@inlined
def delay_of(timing_error: float, deviation: float) -> int:
    """In frames, for a change that is this many standard deviations late."""
    lag = math.ceil(3 * timing_error - 1e-9)
    return lag + min(max(round(timing_error * deviation), -lag), lag)


@inlined
def schedule(episode: Episode, pending: Array, due_frame: int, action: int) -> None:
    """Changes land in order, and at most one on a frame."""
    episode.last_due_frame = max(due_frame, episode.last_due_frame + 1)
    pending[episode.last_due_frame % QUEUE_FRAMES] = action


@inlined
def receive(episode: Episode, pending: Array, frame: int) -> int:
    """The action that reaches the game after `frame` frames."""
    if episode.timing_error and pending[frame % QUEUE_FRAMES] != EMPTY:
        episode.action_landed = pending[frame % QUEUE_FRAMES]
        pending[frame % QUEUE_FRAMES] = EMPTY
    return episode.action_landed
