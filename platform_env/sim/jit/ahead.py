"""Compiling the kernels of a job before it starts, on every core.

Numba compiles one function at a time, so other processes help. Each takes the next kernel that
nobody has taken, and leaves it in the cache.
"""

import logging
import os
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

import numba
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from platform_env.sim.jit.cache import cache_folder
from platform_env.sim.jit.kernel import Kernel

MOST_PROCESSES = 6  # more would wait for the largest kernel
NOTICE = "platform-env is compiling. This takes some seconds, and is kept for next time."


def compile_ahead(*functions: Callable[..., Any]) -> None:
    """Make sure that these kernels, and those that they call, are in the cache."""
    needed = dict.fromkeys(kernel for each in functions for kernel in cast(Kernel, each).needs)
    if all(kernel.is_compiled for kernel in needed):
        return
    with ExitStack() as stack:
        try:
            # Workers that start together wait here for the first, and then find nothing left to do.
            stack.enter_context(FileLock(cache_folder() / "compiling.lock"))
            processes = min(numba.config.NUMBA_DEFAULT_NUM_THREADS, MOST_PROCESSES)
        except OSError:  # nothing can be shared through a folder that can't be written
            processes = 1
        missing = [kernel for kernel in needed if not kernel.is_compiled]
        if missing:
            _compile(sorted(missing, key=lambda kernel: -kernel.size), processes)


def _compile(kernels: Sequence[Kernel], processes: int) -> None:
    with _progress(kernels) as show, _helpers(kernels, min(processes, len(kernels)) - 1):
        for kernel in kernels if processes > 1 else ():
            _compile_unless_taken(kernel)
            show()
        for kernel in kernels:  # those that helpers took, whether or not they lived to finish
            kernel.load_alone()
            show()


def _compile_unless_taken(kernel: Kernel) -> None:
    with suppress(Timeout), kernel.cache.lock.acquire(blocking=False):
        if not kernel.is_compiled:
            kernel.load_alone()


@contextmanager
def _helpers(kernels: Sequence[Kernel], count: int) -> Iterator[None]:
    command = [sys.executable, "-P", "-m", __name__, *(kernel.name for kernel in kernels)]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with ExitStack() as stack:
        # In a packaged game, `sys.executable` is the game.
        for _ in range(0 if hasattr(sys, "frozen") else count):
            helper = stack.enter_context(subprocess.Popen(command, env=variables, **quiet))
            stack.callback(helper.kill)
        yield


@contextmanager
def _progress(kernels: Sequence[Kernel]) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and otherwise one line in the log."""
    console = Console(stderr=True)
    if not console.is_terminal:
        logging.getLogger("platform_env").warning(NOTICE)
    columns = ("Compiling, for the first run only", BarColumn(), MofNCompleteColumn())
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=len(kernels))
        yield lambda: bar.update(task, completed=sum(kernel.is_compiled for kernel in kernels))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _compile_unless_taken(pkgutil.resolve_name(name))
