"""Running jobs in this process, on this machine's cores, or on a Ray cluster.

The local workers are not multiprocessing's, which would run the user's script again, take a BLAS
thread for every core each, and outlive a study that is killed.
"""

import logging
import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from platform_env.agents.extras import needing_extra
from platform_env.errors import InputError

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
RAY_RETRIES = 5  # of a job whose worker died
KNOCK_SECONDS = 10

Job: TypeAlias = Callable[[], Any]
# Yields each job's index and result, as it finishes.
Runner: TypeAlias = Callable[[Sequence[Job]], Iterator[tuple[int, Any]]]


def run_here(jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
    return ((index, job()) for index, job in enumerate(jobs))


@contextmanager
def on_cores(count: int) -> Iterator[Runner]:
    """Workers start when they are first needed."""
    own = threading.local()
    workers: list[subprocess.Popen[bytes]] = []

    def run(job: Job) -> Any:
        if not hasattr(own, "worker"):
            own.worker = _start_worker()
            workers.append(own.worker)
        return _ask(own.worker, job)

    def run_all(jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        if count == 1 or (len(jobs) == 1 and not workers):
            return run_here(jobs)
        futures = {threads.submit(run, job): index for index, job in enumerate(jobs)}
        return ((futures[future], future.result()) for future in as_completed(futures))

    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(count))
        try:
            yield run_all
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.kill()
                stack.push(worker)  # which closes its pipes and waits for it


def _start_worker() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD)


def _ask(worker: Any, job: Job) -> Any:
    try:
        pickle.dump(job, worker.stdin)
        worker.stdin.flush()
        result = pickle.load(worker.stdout)
    except (EOFError, BrokenPipeError):
        raise ChildProcessError(
            "a worker was killed, perhaps for lack of memory. Run the same command again to "
            "resume, with fewer --workers."
        ) from None
    if isinstance(result, Exception):
        raise result
    return result


def serve() -> None:
    """A local worker's life: jobs come on stdin, and it ends as soon as that closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the study to handle
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            result = jobs.get()()
        except Exception as error:
            result = error
        pickle.dump(result, results)
        results.flush()


@contextmanager
def on_ray(address: str) -> Iterator[Runner]:
    """A connection that the caller already has is used, and left open."""
    with needing_extra("ray"):
        import ray
    with ExitStack() as stack:
        if not ray.is_initialized():
            try:
                _knock(address)
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, ValueError) as error:
                raise InputError(f"--ray {address}: there is no cluster there. {error}") from None
            stack.callback(ray.shutdown)
        yield partial(_run_on_ray, ray)


def _knock(address: str) -> None:
    """Ray itself would wait for minutes at an address where nothing listens."""
    if address != "auto":
        parts = urlsplit(address if "//" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("Write HOST:PORT, ray://HOST:PORT or auto.")
        socket.create_connection((parts.hostname, parts.port), KNOCK_SECONDS).close()


def _run_on_ray(ray: Any, jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
    remote = ray.remote(num_cpus=1, max_retries=RAY_RETRIES)(_call)
    waiting = {remote.remote(job): index for index, job in enumerate(jobs)}
    while waiting:
        (finished,), _ = ray.wait(list(waiting))
        yield waiting.pop(finished), ray.get(finished)


def _call(job: Job) -> Any:
    return job()
