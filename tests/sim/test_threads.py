"""A batch on every core, beside the rest of a program. Each runs in a process of its own."""

import os
import subprocess
import sys

import pytest

PREAMBLE = """
import numpy as np
from platform_env import load_level
from platform_env.sim.batch import Batch

def play(steps=40):
    batch = Batch.of(load_level("steps"), size=4096, observation="sensors")
    for actions in np.random.default_rng(0).integers(6, size=(steps, 4096)):
        observations = batch.step(actions)[0]
    return observations
"""


def run(script, **variables):
    done = subprocess.run(
        [sys.executable, "-c", PREAMBLE + script],
        env=os.environ | {"NUMBA_NUM_THREADS": "2"} | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_two_threads_each_step_a_large_batch_without_openmp():
    script = """
from concurrent.futures import ThreadPoolExecutor
alone = play()
print(*((each == alone).all() for each in ThreadPoolExecutor(2).map(play, [40, 40])))
"""
    assert run(script, NUMBA_THREADING_LAYER="workqueue") == ["True", "True"]


@pytest.mark.skipif(sys.platform != "linux", reason="others don't fork")
def test_a_forked_child_steps_a_large_batch_after_its_parent_did():
    script = """
import os
before = play(2)
if not os.fork():
    os._exit(0 if (play(2) == before).all() else 1)
print(os.wait()[1])
"""
    assert run(script) == ["0"]


def test_a_large_batch_keeps_the_users_number_of_torch_threads():
    pytest.importorskip("torch")
    script = """
import torch
torch.set_num_threads(1)
print(torch.get_num_threads(), len(play(1)), torch.get_num_threads())
"""
    assert run(script) == ["1", "4096", "1"]
