"""Jobs on a Ray cluster."""

import logging
import socket
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from platform_env.agents.extras import needing_extra
from platform_env.agents.studies.workers.local import Job, Runner, as_finished
from platform_env.errors import InputError, located

RETRIES = 5  # of a job whose worker died
IN_FLIGHT = 1000  # enough to fill a large cluster, and to make an autoscaling one grow
KNOCK_SECONDS = 10
RESUME = "Run the same command again to resume."


@contextmanager
def on_ray(address: str) -> Iterator[Runner]:
    """A connection that the caller already has is used, and left open."""
    with needing_extra("ray"):
        import ray
    with ExitStack() as stack:
        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            with located(f"--ray {address}"):
                _connect(ray, address)
        yield partial(_run, ray)


def _connect(ray: Any, address: str) -> None:
    try:
        _knock(address)
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        # Ray tells these apart only in words.
        words = " ".join(str(error).split())
        if "ray[client]" in words:
            raise InputError(
                'a ray:// address needs Ray\'s client. Install it with: pip install "ray[client]"'
            ) from None
        if "Version mismatch" in words:
            raise InputError(
                f"the cluster needs the same versions of Ray and Python as this machine. {words}"
            ) from None
        raise InputError(f"there is no cluster there that can be joined. {words}") from None


def _knock(address: str) -> None:
    """Ray itself would wait for minutes at an address where nothing listens."""
    if address != "auto":
        parts = urlsplit(address if "//" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("Write HOST:PORT, ray://HOST:PORT or auto.")
        socket.create_connection((parts.hostname, parts.port), KNOCK_SECONDS).close()


def _run(ray: Any, jobs: Iterable[Job]) -> Iterator[tuple[int, Any]]:
    remote = ray.remote(num_cpus=1, max_retries=RETRIES)(_call)
    with _explaining(ray.exceptions):
        yield from as_finished(lambda job: remote.remote(job).future(), jobs, IN_FLIGHT, RESUME)


def _call(job: Job) -> Any:
    return job()


@contextmanager
def _explaining(errors: Any) -> Iterator[None]:
    try:
        yield
    except errors.RayTaskError as error:
        if isinstance(error.cause, InputError):
            raise error.cause from None
        # A node that can't unpickle a job wraps the ImportError in one of Ray's own errors.
        if isinstance(error.cause, ImportError) or "No module named" in str(error.cause):
            raise InputError(
                f"a node of the cluster can't run the job ({str(error.cause).splitlines()[-1]}). "
                "Install this version of platform-env[ray] on every node."
            ) from None
        raise
    except (errors.WorkerCrashedError, errors.OutOfMemoryError, errors.NodeDiedError):
        raise ChildProcessError(
            f"the cluster lost its worker {RETRIES + 1} times on one job, perhaps for lack of "
            f"memory. {RESUME}"
        ) from None
    except (errors.RayError, ConnectionError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ConnectionError(f"the Ray cluster failed: {cause} {RESUME}") from None
