"""Training's progress: a live line in a terminal, plain lines in a log, and --watch's window."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from platform_env.agents import TrainingStatus
from platform_env.cli.output import tell

LOG_EVERY_SECONDS = 5


class TrainingProgress:
    """A callback for `train`."""

    def __init__(self, *, watch: bool = False) -> None:
        self._window = None
        if watch:
            from platform_env.render import LiveWindow

            self._window = LiveWindow()
        console = Console(stderr=True)
        self._progress = Progress(
            SpinnerColumn(),
            TimeElapsedColumn(),
            BarColumn(),
            TextColumn("{task.description}"),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._task = self._progress.add_task("Preparing", total=1)
        self._next_log = 0.0

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()
        if self._window:
            self._window.close()

    def __call__(self, check: TrainingStatus) -> None:
        best = check.best_rate
        text = f"success {check.success_rate:.0%} (best {best:.0%}) after {check.steps:,} steps"
        self._progress.update(self._task, completed=check.success_rate, description=text)
        if self._progress.disable and check.seconds >= self._next_log:
            self._next_log = check.seconds + LOG_EVERY_SECONDS
            tell(f"{check.seconds:5.0f} s: {text}")
        if self._window:
            self._window.show(check.record(), text)

    def on_step(self) -> None:
        if self._window:
            self._window.tick()
