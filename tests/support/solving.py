"""Small games, and references that share nothing with the solver but the simulation."""

import gymnasium as gym
import numpy as np

from platform_env import load_level
from platform_env.sim.actions import useful_actions
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, WON
from support.playing import box

FLOOR = 400  # y of the ground in `gap` and `ledge`
RUNWAY = 240
TINY = {"fps": 30, "width": 7, "height": 8, "gravity": 1, "jump_speed": 6, "run_speed": 2}


def gap(width, **keys):
    """A runway from the left wall, a pit, and a far side whose surface is the goal."""
    far = RUNWAY + width
    boxes = [
        box("solid", 0, FLOOR, RUNWAY, 40),
        box("solid", far, FLOOR, 400, 40),
        box("goal", far, FLOOR - 0.01, 400, 0.01),
    ]
    return load_level({"size": [far + 400, 440], "spawn": [20, FLOOR], "boxes": boxes, **keys})


def ledge(height, **keys):
    boxes = [
        box("solid", 0, FLOOR, 600, 40),
        box("solid", 300, FLOOR - height, 300, height),
        box("goal", 500, FLOOR - height - 40, 40, 40),
    ]
    return load_level({"size": [600, 440], "spawn": [20, FLOOR], "boxes": boxes, **keys})


def wins(level, tuning, actions):
    """Whether the Env, given one action a frame, ends at the goal on the last of them."""
    env = gym.make("PlatformEnv-v1", level=level, tuning=tuning, frame_skip=1).unwrapped
    env.reset(seed=0)
    for count, action in enumerate(actions, 1):
        *_, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return count == len(actions) and info["is_success"]
    return False


def can_be_won(level, tuning, frame_skip=1):
    """Breadth-first search over every action from every state."""
    first = Batch.of(level, tuning)
    states, actions, seen = first.arrays.players, useful_actions(level, tuning), set()
    count = len(actions)
    unread = ["direction", "vertical", "stomped", *["facing"] * (not tuning.get("dash_speed"))]
    fields = [name for name in states.dtype.names if not name.endswith("frame")]
    fields = [name for name in fields if name not in unread]
    fields += ["frame"] * any(box.moves for box in level.boxes)
    while len(states):
        batch = Batch.of(level, tuning, len(states) * count)
        batch.arrays.players[:] = states.repeat(count)
        outcomes = batch.step(np.tile(actions, len(states)).astype(int), frame_skip)[2]
        if (outcomes == WON).any():
            return True
        alive = batch.arrays.players[outcomes == RUNNING]
        columns = [alive["stomped"].view(np.uint32)[:, 0], *(alive[name] for name in fields)]
        table = np.column_stack(columns).round(9) + 0.0
        keys = table.view(f"V{table.itemsize * len(columns)}").ravel().tolist()
        rows = {key: row for row, key in enumerate(keys) if key not in seen}
        seen |= rows.keys()
        states = alive[list(rows.values())]
    return False


def winning_presses(level, tuning):
    """The frames on which a player who holds right can press jump, hold it, and win."""
    batch = Batch.of(level, tuning, 100)
    for frame in range(200):
        held = (batch.everyone <= frame) & (
            (batch.everyone == frame) | ~batch.arrays.players["grounded"]
        )
        outcomes = batch.step(np.where(held, 5, 2), 1)[2]
    return np.flatnonzero(outcomes == WON).tolist()
