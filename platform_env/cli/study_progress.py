"""A study's progress: a bar with the time left in a terminal, and plain lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.progress import Progress

from platform_env.cli.output import report, tell
from platform_env.cli.training_progress import LOG_EVERY_SECONDS
from platform_env.notes import report_notes

MOST_LINES = 20  # of notes, and of failures; the report has them all


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    console = Console(stderr=True)
    bar = Progress(
        *Progress.get_default_columns(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
        speed_estimate_period=3600,  # s; a retrained cell takes minutes
    )
    task_id = bar.add_task("Preparing")
    task, next_log = bar.tasks[0], time.monotonic() + LOG_EVERY_SECONDS

    def update(stage: str, done: int, total: int) -> None:
        nonlocal next_log
        if (stage, total) != (task.description, task.total) or done < task.completed:
            bar.reset(task_id, description=stage, total=total, completed=done)
        bar.update(task_id, completed=done)
        if not bar.disable:  # between stages it makes way for results
            bar.start() if done < total else bar.stop()
        if bar.disable and time.monotonic() >= next_log and task.time_remaining:
            next_log = time.monotonic() + LOG_EVERY_SECONDS
            tell(f"{stage}: {done / total:.0%}, {timedelta(seconds=task.time_remaining)} left")

    try:
        with bar:
            yield update
    except KeyboardInterrupt:
        tell("Stopped. What was finished is kept, and the same command resumes.")
        raise


def report_study(
    result: Any, as_json: bool, printed: str = "", notes: list[str] | None = None
) -> None:
    """`printed` is the start of its text, if that has been shown with its notes."""
    report_notes([] if printed else shortened(result.notes if notes is None else notes))
    report(result.to_dict(), str(result).removeprefix(printed), as_json)
    tell(f"The report is {result.report}.")


def shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return lines if more < 2 else [*lines[:MOST_LINES], f"and {more:,} more, in the report."]
