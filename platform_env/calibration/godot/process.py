"""One run of Godot: headless, with a home folder of its own, and ended with all that it started."""

import os
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

import psutil

if sys.platform == "win32":
    from platform_env.calibration.godot.windows_job import SUSPENDED, Job
else:
    SUSPENDED = 0

POLL_SECONDS = 0.002
CENSUS_SECONDS = 0.5  # between looks for the processes that it has started
LAST_LINES = 8
LONGEST_LINE = 300
# Where Godot keeps user:// and its settings, on Linux, macOS and Windows.
HOMES = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HOME", "APPDATA", "LOCALAPPDATA")
BACKTRACE = re.compile(r"GDScript backtrace|\[\d+\] ")
COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Process:
    def __init__(self, program: Path, arguments: Sequence[object], folder: Path) -> None:
        self._log, self._read, self._counted = folder / "log.txt", 0, time.monotonic()
        self.last_lines = deque[str](maxlen=LAST_LINES)
        (folder / "home").mkdir(exist_ok=True)
        with self._log.open("wb") as log:
            self._process = psutil.Popen(
                [program, "--headless", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=folder,
                start_new_session=True,
                creationflags=SUSPENDED,
                env=os.environ | dict.fromkeys(HOMES, str(folder / "home")),
            )
        self._family = {self._process}
        if sys.platform == "win32":
            self._job = Job(self._process)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Until that is true, or the process ends. False if the time runs out first."""
        deadline = time.monotonic() + seconds
        while self.is_running and not until():
            if time.monotonic() > deadline:
                return False
            if time.monotonic() > self._counted + CENSUS_SECONDS:
                self._count_family()
            time.sleep(POLL_SECONDS)
        return True

    def new_lines(self) -> list[str]:
        """What it has printed since the last call."""
        with self._log.open("rb") as log:
            log.seek(self._read)
            printed = log.read()
        self._read += len(printed)
        text = COLOUR.sub("", printed.decode("utf-8", "replace"))
        lines = [line.strip()[:LONGEST_LINE] for line in text.splitlines() if line.strip()]
        self.last_lines += filterfalse(BACKTRACE.match, lines)
        return lines

    def stop(self) -> None:
        self._count_family()
        for each in self._family:
            with suppress(psutil.Error):
                each.kill()
        self._process.wait()
        # Its group holds what it started just before it ended, unless the number is another's now.
        if sys.platform == "win32":
            self._job.close()
        elif not psutil.pid_exists(self._process.pid):
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _count_family(self) -> None:
        self._counted = time.monotonic()
        with suppress(psutil.Error):
            self._family.update(self._process.children(recursive=True))
