"""Going on when one job crashes."""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from platform_env.agents.studies.workers.local import Job, Runner


@dataclass(frozen=True)
class Crash:
    """In place of a job's result."""

    reason: str
    is_final: bool = False

    @classmethod
    def of(cls, error: Exception) -> "Crash":
        last = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(last.filename).name}, line {last.lineno}"
        return cls(f"{type(error).__name__}: {str(error).rstrip('.')} ({where})")


def surviving(run: Runner, jobs: Iterable[Job]) -> Iterator[tuple[int, Any]]:
    """As `run`. A killed worker takes others' jobs with it, so each of those runs again alone."""
    numbered, taken = enumerate(jobs), dict[int, tuple[int, Job]]()

    def rest() -> Iterator[Job]:
        for position, (number, job) in zip(count(), numbered):
            taken[position] = number, partial(_caught, job)
            yield taken[position][1]

    while True:
        try:
            for position, result in run(rest()):
                yield taken.pop(position)[0], result
            return
        except ChildProcessError:
            yield from ((number, _alone(run, job)) for number, job in taken.values())
            taken.clear()


def _caught(job: Job) -> Any:
    try:
        return job()
    except Exception as error:
        return Crash.of(error)


def _alone(run: Runner, job: Job) -> Any:
    try:
        ((_, result),) = run([job])
    except ChildProcessError:
        return Crash("its worker was killed, perhaps for lack of memory")
    return result
