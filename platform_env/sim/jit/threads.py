"""Running a large batch on every core, without upsetting the rest of the user's program."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numba

from platform_env.sim.jit.compiling import without_dispatch

Kernel: TypeAlias = Callable[..., None]

PARALLEL_FROM = 2048  # environments; smaller batches gain little from threads
CHUNK = 256  # environments that a thread takes at a time

# Without OpenMP or TBB, Numba aborts the process if two threads use its pool at once.
_pool_in_use = threading.Lock()


def by_size(serial: Kernel, parallel: Kernel) -> Callable[[int], Kernel]:
    """A function that gives the kernel to run for a number of environments.

    That is the parallel one if they are many and the cores are free. The result is the same.
    """
    serial, parallel = without_dispatch(serial), without_dispatch(parallel)

    def on_every_core(*arguments: Any) -> None:
        if not _pool_in_use.acquire(blocking=False):
            serial(*arguments)
            return
        try:
            _start_pool()
            parallel(*arguments)
        finally:
            _pool_in_use.release()

    return lambda size: serial if size < PARALLEL_FROM else on_every_core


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
