"""Running jobs in this process, on this machine's cores, or on a Ray cluster."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import numba

from platform_env.agents.studies.workers.cluster import on_ray
from platform_env.agents.studies.workers.local import Job, Runner, on_cores
from platform_env.validation import whole_number

__all__ = ["Job", "Runner", "Runners", "open_runners"]

MOST_DEFAULT_WORKERS = 8  # each takes memory, and more gain little


class Runners(NamedTuple):
    local: Runner
    anywhere: Runner  # on the cluster, if there is one


@contextmanager
def open_runners(workers: int | None, ray: str | None = None) -> Iterator[Runners]:
    """`workers` defaults to one for each core that this process may use."""
    cores = min(numba.config.NUMBA_DEFAULT_NUM_THREADS, MOST_DEFAULT_WORKERS)
    count = whole_number("workers", cores if workers is None else workers, 1, 1024)
    with on_cores(count) as local, on_ray(ray) if ray else nullcontext(local) as anywhere:
        yield Runners(local, anywhere)
