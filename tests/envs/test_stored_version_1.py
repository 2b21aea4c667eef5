"""Every `-v1` id plays as it did when it was released.

A failure here is a change of dynamics, observations, rewards or infos, and so takes a new version.
To store the episodes of a new id: `python -m envs.test_stored_version_1`, in tests/.
"""

from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from platform_env import solve

STORED = Path(__file__).with_name("version-1.npz")
IDS = [name for name in gym.registry if name.startswith("PlatformEnv") and name.endswith("-v1")]
MECHANICS = ("springs", "hills", "ladders", "dash", "stomp", "keys")
SEEN = {"observation": "sensors", "observe_tuning": True, "actions": 36}
CASES = {name: (name, {}) for name in IDS} | {
    f"{level} {shown['observation']}": ("PlatformEnv-v1", {"level": level, **shown})
    for level in MECHANICS
    for shown in (SEEN, {"observation": "pixels", "picture_size": 32})
}


def route(name):
    """The solver's actions for the first episode, which then meet all that the level has."""
    env = gym.make(CASES[name][0], **CASES[name][1]).unwrapped
    env.reset(seed=0)
    game = env._batch.level(0), env._batch.tuning(0)
    return np.array(solve(*game, frame_skip=4, windows=False).step_actions * 2, np.int8)


def record(name, actions):
    env, steps, observations = gym.make(CASES[name][0], **CASES[name][1]), [], []
    keys = list(env.reset(seed=0)[1])
    for action in actions:
        observation, *results, info = env.step(action)
        steps.append([*env.unwrapped.player[:4], *results, *map(info.get, keys)])
        observations.append(observation)
        if any(results[1:]):
            env.reset()
    return {f"{name} steps": np.array(steps), f"{name} observations": np.array(observations[::12])}


@pytest.mark.parametrize("name", CASES)
def test_the_stored_episodes_are_repeated(name):
    with np.load(STORED) as stored:
        for key, values in record(name, stored[f"{name} actions"]).items():
            np.testing.assert_allclose(values, stored[key], rtol=0, atol=1e-6, err_msg=key)


if __name__ == "__main__":
    arrays = dict(np.load(STORED)) if STORED.exists() else {}
    for case in CASES.keys() - {key.removesuffix(" actions") for key in arrays}:
        arrays |= {f"{case} actions": (actions := route(case)), **record(case, actions)}
    np.savez_compressed(STORED, **arrays)
