"""Kernels of the tests' own, in fresh processes with an empty cache."""

import os
import subprocess
import sys

import numpy as np
import pytest

from platform_env.sim.jit.ahead import NOTICE
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import Array, Array1, Float, dtype_of
from platform_env.sim.rules.frame import advance_frame
from platform_env.solver.search import kernels

MODULE = """
from platform_env.sim.jit.compiling import inlined, kernel

STEP = 1  # a comment

@inlined
def added(x):
    return x + STEP

@kernel
def inner(x: int) -> int:
    return added(x)

@kernel
def outer(x: int) -> int:
    return 10 * inner(x)
"""
RUN = """
from platform_env.sim.jit.ahead import compile_ahead
from sums import outer

compile_ahead(outer)
print(outer(1))
"""


@pytest.fixture
def start(tmp_path):
    def started(module=MODULE, program=RUN, **variables):
        (tmp_path / "sums.py").write_text(module)
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-B", "-c", program]
        return subprocess.Popen(command, cwd=tmp_path, env=variables, **pipes)

    return started


def cached(folder):
    return sorted(path.name.split("-")[0] for path in folder.rglob("*.nbc"))


def test_a_kernel_is_compiled_once_and_again_only_when_its_own_code_changes(start, tmp_path):
    together = [process.communicate() for process in (start(), start())]
    assert sorted(together) == [("20\n", ""), ("20\n", NOTICE + "\n")]
    assert start(MODULE.replace("a comment", "another")).communicate() == ("20\n", "")
    assert cached(tmp_path) == ["inner", "outer"]

    assert start(MODULE.replace("STEP = 1", "STEP = 2")).communicate()[0] == "30\n"
    assert cached(tmp_path) == ["inner", "inner", "outer"]

    # Its callee is on the disk, and must be loaded all the same.
    assert start(MODULE.replace("10 *", "100 *")).communicate()[0] == "200\n"

    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert start().communicate()[0] == "20\n"


def test_a_cache_that_cannot_be_written_only_costs_time(start, tmp_path):
    (tmp_path / "file").touch()
    assert start(NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")).communicate()[0] == "20\n"


def test_without_the_compiler_a_command_says_why_it_cannot_run(start):
    solving = "from platform_env.cli import main; main(['solve', '--level', 'gaps'])"
    process = start(program=solving, NUMBA_DISABLE_JIT="1")
    message = process.communicate()[1]
    assert process.returncode == 2
    assert "NUMBA_DISABLE_JIT" in message
    assert "Traceback" not in message


@kernel
def third(values: Array1[Float]) -> float:
    return values[1:][1]


@kernel
def twice_the_third(values: Array1[Float]) -> float:
    return 2 * third(values)


def test_an_error_in_a_called_kernel_reaches_python():
    assert twice_the_third(np.arange(3.0)) == 4
    with pytest.raises(IndexError):  # the tests turn bounds checks on
        twice_the_third(np.arange(2.0))


class Clock:
    ticks: Float
    seconds: Float


@inlined
def ticks(clock):
    return clock.ticks + clock.seconds


@inlined
def seconds(clock):
    return ticks(clock) / 60


@kernel
def read_clock(clocks: Array1[Clock]) -> float:
    return seconds(clocks[0])


def test_a_function_may_read_a_field_that_is_named_as_itself_or_its_caller():
    assert read_clock(np.array([(100, 20)], dtype_of(Clock))) == 2


def test_other_types_are_refused_and_not_compiled_for():
    with pytest.raises(TypeError):
        third(np.arange(3))


def test_a_kernel_needs_exact_annotations():
    @kernel
    def first(values: Array) -> float:
        return values[0]

    with pytest.raises(TypeError, match="exact type"):
        first(np.zeros(1))


def test_the_search_calls_the_frame_and_holds_no_copy():
    assert advance_frame in kernels.explore.needs
    assert kernels.play.size < advance_frame.size / 20
