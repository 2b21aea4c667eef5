"""Compile the kernels in two halves at once, so that the tests' workers don't each compile all.

A kernel that is missed here is still compiled, by whichever test first needs it.
"""

import subprocess
import sys

import numpy as np


def batches(observation: str, *, step: bool) -> None:
    """A small batch and a large one, which have a kernel each."""
    import gymnasium as gym

    from platform_env.sim.jit.threads import PARALLEL_FROM

    for size in (2, PARALLEL_FROM):
        envs = gym.make_vec("PlatformEnv-v1", size, observation=observation, reward="sparse")
        envs.reset(seed=0)
        if step:
            envs.step(np.zeros(size, int))


def stepping() -> None:
    import gymnasium as gym

    import platform_env

    batches("state", step=True)
    platform_env.generate_level(0)
    env = gym.make("PlatformEnv-v1", observe_tuning=True, reward="sparse")
    env.reset(seed=0)
    env.step(0)


def observing_and_solving() -> None:
    from platform_env import solve

    solve("gaps")
    for observation in ("sensors", "pixels"):
        batches(observation, step=False)


HALVES = (stepping, observing_and_solving)


def precompile() -> None:
    """A failure is left for the tests to report."""
    children = [
        subprocess.Popen([sys.executable, "-P", __file__, half.__name__]) for half in HALVES
    ]
    for child in children:
        child.wait()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
