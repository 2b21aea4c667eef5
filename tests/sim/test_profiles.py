"""The quick ways to an observation, against plain ones."""

import gymnasium as gym
import numpy as np
import pytest

from platform_env.sim.jit.compiling import kernel
from platform_env.sim.observations.profiles import COLUMNS, flat_profile, lowered, nearest, store
from platform_env.sim.records import Array1, Array2, Float, Float32


@kernel
def both_profiles(spans: Array2[Float], out: Array1[Float32]) -> None:
    lowest = closest = flat_profile(2.0)
    for span in spans:
        lowest = lowered(lowest, (span[0], span[1]), span[2])
        closest = nearest(closest, (span[0], span[1]), span[2])
    store(out, 0, lowest)
    store(out, COLUMNS, closest)


def test_profiles_match_a_loop_over_their_columns_to_the_bit():
    random = np.random.default_rng(0)
    for _ in range(300):
        ends = random.integers(-5, 40, (8, 2))
        # Ties, and sizes that differ by less than a float32 can tell.
        sizes = random.choice([0, 0.1, 0.3, 2, 3], 8) * (1 + random.integers(-2, 3, 8) * 4e-8)
        values = sizes * random.choice([-1, 1], 8)
        expected = np.full((2, COLUMNS), 2, np.float32)
        for (start, stop), value in zip(ends, values.tolist(), strict=True):
            for column in range(max(start, 0), min(stop, COLUMNS)):
                if np.float32(value) < expected[0, column]:
                    expected[0, column] = value
                if abs(value) < abs(float(expected[1, column])):
                    expected[1, column] = value
        out = np.full(2 * COLUMNS + 1, 7, np.float32)
        both_profiles(np.column_stack([ends, values]), out)
        assert out[:-1].tobytes() == expected.tobytes()
        assert out[-1] == 7


@pytest.mark.parametrize("size", [5, 83])
def test_a_step_gives_the_sensors_that_observing_afterwards_does(size):
    envs = gym.make_vec("PlatformEnv-Procedural-v1", size, difficulty="hard")
    envs.reset(seed=0)
    for actions in np.random.default_rng(0).integers(6, size=(60, size)):
        assert envs.step(actions)[0].tobytes() == envs.unwrapped.observe().tobytes()
