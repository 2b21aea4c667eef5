"""Hand-made levels, played a frame at a time through the public environment."""

import gymnasium as gym

from platform_env import OUTCOMES

ENV_ID = "PlatformEnv-v0"
NOTHING, LEFT, RIGHT, JUMP, LEFT_JUMP, RIGHT_JUMP = range(6)
UP, DOWN, DASH = 6, 12, 18  # each is added to one of those

# `classic` without its repeating jump, and where that body starts in a `room`.
PLAIN = {"gravity": 0.5, "jump_speed": 12, "run_speed": 5, "width": 40, "height": 60}
FLOOR = 1000
START_X, START_Y = 480, 940


def box(kind, *rect, **motion):
    return {"kind": kind, "rect": list(rect), **motion}


def room(*boxes, floor=2000, **keys):
    """A 2000×1200 px level with a floor of that length at y = FLOOR."""
    ground = [box("solid", 0, FLOOR, floor, 40)] if floor else []
    return {"size": [2000, 1200], "spawn": [500, FLOOR], "boxes": [*ground, *boxes], **keys}


def started(seed=0, env_id=ENV_ID, **arguments):
    env = gym.make(env_id, disable_env_checker=True, **arguments).unwrapped
    env.reset(seed=seed)
    return env


def game(level=None, **keys):
    """An environment that steps one frame at a time, with these keys over PLAIN."""
    return started(level=level or room(), tuning={"base": PLAIN, **keys}, frame_skip=1)


def game_v1(level=None, **keys):
    """As `game`, with every button."""
    arguments = {"level": level or room(), "tuning": {"base": PLAIN, **keys}, "frame_skip": 1}
    return started(env_id="PlatformEnv-v1", actions=36, reward="sparse", **arguments)


def feet(env, actions):
    """The y of a PLAIN body's feet after each action."""
    return [player.y + PLAIN["height"] for player in play(env, actions)]


def play(env, actions):
    """The player after each action."""
    players = []
    for action in actions:
        env.step(action)
        players.append(env.player)
    return players


def speeds(env, actions, axis="vy"):
    return [getattr(player, axis) for player in play(env, actions)]


def ending(env, actions):
    """The step that ends the episode, counting from 1, and its outcome; or None."""
    for count, action in enumerate(actions, 1):
        *_, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            outcome = info["outcome"]
            return count, outcome if isinstance(outcome, str) else OUTCOMES[outcome]
    return None
