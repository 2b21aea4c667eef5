"""Seconds and memory of whole commands that measure a tuning, once compiled.

python benchmarks/studies.py [sweep] [compare] [tune] [demo]

sweep    the 7×7 sweep of `gaps`, report included: under 15 s and 500 MB
compare  classic against floaty on `gaps`
tune     the coyote time that gives 90% on `gaps` with a jump speed of 11
demo     under a minute

All but `demo` run where torch can't be imported. Memory is the peak of the resident sizes of the
command and its workers together. That counts a library once for each process, so the memory with
libraries counted once is given too. It needs a quiet machine, and exits with 1 if a limit is
passed.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Case(NamedTuple):
    command: str
    most_seconds: float = math.inf
    most_mb: float = math.inf


CASES = {
    "sweep": Case("sweep --level gaps --vary gravity=0.4:0.7:7 --vary jump_speed=10:13:7", 15, 500),
    "compare": Case("compare classic floaty --level gaps"),
    "tune": Case("tune --level gaps --set jump_speed=11 --vary coyote_frames=0:8 --target 0.9"),
    "demo": Case("demo", 60),
}
COMPILING = "sweep --level gaps --vary jump_speed=10,12 --episodes 20 --workers 1"


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    mb: float
    distinct_mb: float


def without_torch(folder):
    """An environment in which importing torch fails, in workers too."""
    folder.mkdir()
    for name in ("torch", "stable_baselines3"):
        (folder / f"{name}.py").write_text(f"raise ModuleNotFoundError('absent', name={name!r})")
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def measure(command, environment):
    """In a new folder, since a stored study would resume in no time."""
    arguments, peak, distinct = [sys.executable, "-m", "platform_env", *command.split()], 0, 0
    cpu_seconds = {}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        with psutil.Popen(
            arguments, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT
        ) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    family = [process, *process.children(recursive=True)]
                    sizes = [member.memory_info() for member in family]
                    resident = sum(size.rss for size in sizes)
                    libraries = [getattr(size, "shared", 0) for size in sizes]  # Linux only
                    peak = max(peak, resident)
                    distinct = max(distinct, resident - sum(libraries) + max(libraries))
                    cpu_seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                time.sleep(0.1)
        seconds = time.perf_counter() - began
        log.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{log.read()}")
    return Usage(seconds, sum(cpu_seconds.values()), peak / 1e6, distinct / 1e6)


def main():
    parser = argparse.ArgumentParser(usage=__doc__.replace("%", "%%"))
    parser.add_argument("cases", nargs="*", metavar="CASE")
    names = parser.parse_args().cases or list(CASES)
    if unknown := set(names) - set(CASES):
        parser.error(f"choose from {', '.join(CASES)}, not {unknown.pop()}")
    passed = []
    with tempfile.TemporaryDirectory() as scratch:
        lean = without_torch(Path(scratch, "absent"))
        measure(COMPILING, lean)
        if "demo" in names:
            measure("train --level gaps --timing-error 36 --steps 1", os.environ)
        for name in names:
            case = CASES[name]
            used = measure(case.command, os.environ if name == "demo" else lean)
            passed.append(used.seconds < case.most_seconds and used.mb < case.most_mb)
            over = "" if passed[-1] else "  OVER ITS LIMIT"
            print(
                f"{name:<8} {used.seconds:5.1f} s ({used.cpu_seconds:.0f} s of CPU) "
                f"{used.mb:5.0f} MB ({used.distinct_mb:.0f} MB with libraries once){over}",
                flush=True,
            )
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
