"""The user's Godot, which does our jobs on a copy of the project."""

import json
import re
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from platform_env import files
from platform_env.calibration.godot.copying import SCRIPTS, copy_project
from platform_env.calibration.godot.process import Process
from platform_env.errors import InputError, located
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE
from platform_env.text import printable

Job: TypeAlias = dict[str, Any]  # its `kind` is one of those in scripts/recorder.gd
Result: TypeAlias = dict[str, Any]

OLDEST = (4, 2)
JOB_SECONDS = 30.0  # without a frame, after which the game is taken to hang
IMPORT_SECONDS = 900.0
IDLE_SECONDS = 45.0  # after which it is started afresh, since the recorder soon quits by itself
ERRORS_SHOWN = 3
FAULT = re.compile(r"SCRIPT ERROR|ERROR: (Failed (loading|to load)|.*Parse Error)")
ENGINES_OWN = re.compile(r"Godot Engine|.*(ERROR|WARNING):|at:|GDScript backtrace|\[\d+\]")
MISSING_SCENE = re.compile(r"Cannot open file '(res://.*\.tscn)'")
PRINTS_KEPT = 5
QUITS = "the game quits"
LAST_LINES = ". Godot's last lines:"


class HangError(InputError):
    """Measuring ends, since each further try would take as long."""


class Engine(Protocol):
    fps: int

    def run(self, job: Job) -> Result:
        """A result's `problem` says why the job wasn't done, and `errors` are those of scripts."""

    def failure(self, cause: str) -> InputError:
        """The error for a cause, with the engine's last lines."""


def project_of(game: Path) -> Path:
    for folder in (game.resolve(), *game.resolve().parents):
        if (folder / PROJECT_FILE).is_file():
            return folder
    raise InputError(f"{game} is in no Godot project: there is no {PROJECT_FILE} above it.")


def _remove(pulse: Path) -> None:
    with suppress(FileNotFoundError, PermissionError):  # on Windows, while Godot has it open
        pulse.unlink()


def _uses_csharp(project: Path) -> bool:
    """A game in GDScript may have some C# that it never runs, as in an addon."""
    has_only_csharp = any(project.rglob("*.cs")) and not any(project.rglob("*.gd"))
    return has_only_csharp or any(project.glob("*.csproj"))


@contextmanager
def started(program: Path, project: Path) -> Iterator[Engine]:
    with (
        _exiting_when_terminated(),
        tempfile.TemporaryDirectory(prefix="platform-env-", ignore_cleanup_errors=True) as folder,
    ):
        godot = Godot(program, Path(folder))
        try:
            godot.take_copy(project)
            yield godot
        finally:
            godot.stop()


@contextmanager
def _exiting_when_terminated() -> Iterator[None]:
    """A cancelled build sends SIGTERM, which would leave Godot and the copy behind."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Godot:
    def __init__(self, program: Path, folder: Path) -> None:
        program = program.expanduser()
        places = (program / "Contents/MacOS/Godot", program.absolute(), program)
        if not (found := next(filter(None, map(shutil.which, map(str, places))), None)):
            raise InputError(f"--godot: there is no program at {program}. Give Godot's own file.")
        self._program, self._folder, self._copy = Path(found).absolute(), folder, folder / "game"
        self._process: Process | None = None
        self._errors: dict[str, None] = {}
        self._last_job = 0.0
        self.fps = 60

    def take_copy(self, project: Path) -> None:
        with located(project / PROJECT_FILE):
            settings = files.read_text(project / PROJECT_FILE)
            if re.search(r"(?m)^config_version=[1-4]\s*$", settings):
                raise InputError("this is a Godot 3 project. Convert it in Godot 4.")
        self._check_version(project)
        if ticks := re.search(r"(?m)^common/physics_ticks_per_second=(\d+)", settings):
            self.fps = int(ticks[1])
        copy_project(project, self._copy)
        self._finish(["--path", self._copy, "--import"], IMPORT_SECONDS, "importing the project")

    def run(self, job: Job) -> Result:
        process = self._process
        if not (process and process.is_running) or time.monotonic() > self._last_job + IDLE_SECONDS:
            recorder = ["-s", f"res://{SCRIPTS}/recorder.gd", "--", self._folder]
            process = self._start(["--path", self._copy, "--fixed-fps", self.fps, *recorder])
        answer = self._folder / "result.json"
        answer.unlink(missing_ok=True)
        files.write_text(self._folder / "job.json", json.dumps(job))
        pulse = self._folder / "pulse"  # the recorder makes it as frames pass, and jobs have few
        _remove(pulse)
        while not process.wait(JOB_SECONDS, answer.exists):
            if not pulse.exists():
                cause = f"{job['scene']}: the game hangs for {JOB_SECONDS:g} s"
                raise HangError(str(self.failure(cause)))
            _remove(pulse)
        self._last_job = time.monotonic()
        result = json.loads(answer.read_bytes()) if answer.exists() else {"problem": QUITS}
        lines = process.new_lines()
        printed = list(dict.fromkeys(line for line in lines if not ENGINES_OWN.match(line)))
        result["missing"] = MISSING_SCENE.findall("\n".join(lines))
        return {**result, "errors": self._errors_in(lines), "printed": printed[-PRINTS_KEPT:]}

    def failure(self, cause: str) -> InputError:
        last: Sequence[str] = ()
        if self._process:
            self._errors_in(self._process.new_lines())
            last = self._process.last_lines
        causes = sorted(self._errors, key=lambda error: "Parse Error" not in error)
        lines = dict.fromkeys([*causes[:ERRORS_SHOWN], *last])
        listed = "".join(f"\n  {printable(line)}" for line in lines) or " none"
        cause += ", and a script fails" * any(each.startswith("SCRIPT ERROR") for each in causes)
        return InputError(f"{cause}{LAST_LINES}{listed}")

    def stop(self) -> None:
        if self._process:
            self._process.stop()

    def _check_version(self, project: Path) -> None:
        text = "\n".join(self._finish(["--version"], JOB_SECONDS, "asked for its version"))
        if not (version := re.search(r"(?m)^(\d+)\.(\d+)\.\S+", text)):
            raise self.failure(f"{self._program} gives no version, so it doesn't seem to be Godot")
        if (int(version[1]), int(version[2])) < OLDEST:
            raise InputError(f"this is Godot {version[0]}. Measuring needs 4.2 or later.")
        if "mono" not in version[0] and _uses_csharp(project):
            raise InputError(
                f"the game uses C#, and Godot {version[0]} has no .NET. Give the .NET build."
            )

    def _start(self, arguments: Sequence[object]) -> Process:
        self.stop()
        try:
            self._process = Process(self._program, arguments, self._folder)
        except OSError as error:
            raise InputError(f"--godot: {self._program} won't start: {error.strerror}.") from None
        return self._process

    def _finish(self, arguments: Sequence[object], seconds: float, doing: str) -> list[str]:
        process = self._start(arguments)
        if not process.wait(seconds):
            raise self.failure(f"Godot hangs for {seconds:g} s while {doing}")
        return process.new_lines()

    def _errors_in(self, lines: Sequence[str]) -> list[str]:
        """Those of scripts, each with its place. A file that won't load is kept for `failure`."""
        errors = dict.fromkeys(f"{a} {b}" for a, b in pairwise(lines) if FAULT.match(a))
        self._errors |= errors
        return [each for each in errors if each.startswith("SCRIPT ERROR")][:ERRORS_SHOWN]
