"""Jobs on this machine's cores.

The pool is loky's. The standard library's would run the user's script again in each worker, and
can't stop a job that has begun.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeAlias

import psutil

WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky would take the import of torch for a leak
}
JOBS_PER_WORKER = 2  # in flight, so that no worker idles and memory stays flat
POLL_SECONDS = 0.1
FEWER_WORKERS = "Run the same command again to resume, with fewer --workers."

Job: TypeAlias = Callable[[], Any]
# Takes jobs only as it has room for them, and yields each one's index and result as it finishes.
Runner: TypeAlias = Callable[[Iterable[Job]], Iterator[tuple[int, Any]]]


@contextmanager
def on_cores(count: int) -> Iterator[Runner]:
    """Workers start when two jobs first come together, and are killed on the way out."""
    pool = None

    def run(jobs: Iterable[Job]) -> Iterator[tuple[int, Any]]:
        nonlocal pool
        rest = iter(jobs)
        first = list(islice(rest, count))
        jobs = chain(first, rest)
        if pool is None and len(first) > 1:
            pool = _start_pool(count)
        if pool is None:
            yield from ((index, job()) for index, job in enumerate(jobs))
            return
        try:
            yield from as_finished(pool.submit, jobs, JOBS_PER_WORKER * count, FEWER_WORKERS)
        except ChildProcessError:  # a pool that has lost a worker takes no more jobs
            pool.shutdown(kill_workers=True)
            pool = _start_pool(count)
            raise

    try:
        yield run
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


@contextmanager
def in_background(job: Job) -> Iterator[Callable[[], Any]]:
    """Starts the job in a worker, and gives the function that waits for its result."""
    pool = _start_pool(1)
    try:
        future, advice = pool.submit(job), "Close other programs, and run it again."
        yield lambda: next(as_finished(lambda _: future, [job], 1, advice))[1]
    finally:
        pool.shutdown(kill_workers=True)


def _start_pool(count: int) -> Any:
    from loky import ProcessPoolExecutor

    parent = os.getpid()

    # Nested, so that they are sent by value and run before the worker's slow imports.
    def end_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(POLL_SECONDS)
        os._exit(0)

    def prepare() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the study to handle
        threading.Thread(target=end_with_parent, daemon=True).start()

    return ProcessPoolExecutor(count, initializer=prepare, env=WORKER_ENVIRONMENT)


def as_finished(
    submit: Callable[[Job], Future[Any]], jobs: Iterable[Job], in_flight: int, advice: str
) -> Iterator[tuple[int, Any]]:
    """`advice` is for the user, if a worker is killed."""
    numbered, running = enumerate(jobs), dict[Future[Any], int]()
    try:
        while True:
            for index, job in islice(numbered, in_flight - len(running)):
                running[submit(job)] = index
            if not running:
                return
            # On Windows, Ctrl-C can't interrupt a wait without a timeout.
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BrokenExecutor:
        message = f"a worker was killed, perhaps for lack of memory. {advice}"
        raise ChildProcessError(message) from None
