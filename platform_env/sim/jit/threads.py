"""Running a large batch on every core, without upsetting the rest of the user's program."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numba

from platform_env.sim.jit.compiling import without_dispatch

PARALLEL_FROM = 2048  # environments; smaller batches gain little from threads
CHUNK = 256  # environments that a thread takes at a time

# Without OpenMP or TBB, Numba aborts the process if two threads use its pool at once.
_pool_in_use = threading.Lock()


def by_size(serial: Callable[..., None], parallel: Callable[..., None]) -> Callable[..., None]:
    """A function that takes a number of environments, and then these two kernels' arguments.

    It runs the parallel kernel if they are many and the cores are free. The result is the same.
    """
    serial, parallel = without_dispatch(serial), without_dispatch(parallel)

    def run(size: int, *arguments: Any) -> None:
        if size < PARALLEL_FROM or not _pool_in_use.acquire(blocking=False):
            serial(*arguments)
            return
        try:
            _start_pool()
            parallel(*arguments)
        finally:
            _pool_in_use.release()

    return run


@cache
def _start_pool() -> None:
    """Starting it overwrites OpenMP's number of threads, which is torch's number too."""
    torch = sys.modules.get("torch")
    threads = torch.get_num_threads() if torch else 0
    numba.get_num_threads()
    if torch:
        torch.set_num_threads(threads)


def _give_up_inherited_pool() -> None:
    """A forked child has none of the pool's threads, and OpenMP kills it if it asks for them."""
    try:
        numba.threading_layer()
    except ValueError:  # the parent never started the pool
        return
    _pool_in_use.acquire(blocking=False)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_give_up_inherited_pool)
