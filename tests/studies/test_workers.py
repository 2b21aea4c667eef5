import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from platform_env import InputError, load_level
from platform_env.agents.studies.workers import open_runners
from platform_env.agents.studies.workers.local import in_background
from platform_env.agents.studies.workers.surviving import surviving

# Without a guard for __main__, as users write scripts. Each job notes its process, and hangs.
HANGING = """
import os, pathlib, signal, time
from platform_env.agents.studies.workers import open_runners

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
with open("runs.txt", "a") as runs:
    runs.write("once")

def hang():
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(600)

try:
    with open_runners(2) as runners:
        list(runners.local([hang] * 6))
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.fixture
def hanging():
    """A script whose two workers are in the middle of their jobs, and those workers."""
    Path("script.py").write_text(HANGING)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "script.py"], start_new_session=True, **pipes) as script:
        while len(list(Path().glob("*.pid"))) < 2:
            assert script.poll() is None, script.stderr.read()
            time.sleep(0.02)
        yield script, [psutil.Process(int(path.stem)) for path in Path().glob("*.pid")]
        script.kill()


def have_ended(workers):
    def is_alive(worker):
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(is_alive, workers))


def test_workers_end_with_a_killed_parent_and_never_run_its_script(hanging):
    script, workers = hanging
    script.kill()
    assert have_ended(workers)
    assert Path("runs.txt").read_text() == "once"


@pytest.mark.skipif(os.name == "nt", reason="only a console can send Ctrl-C")
def test_ctrl_c_stops_jobs_that_have_begun(hanging):
    script, workers = hanging
    os.killpg(script.pid, signal.SIGINT)  # as a terminal does
    assert script.communicate(timeout=60) == ("stopped\n", "")
    assert have_ended(workers)


def test_a_pool_takes_jobs_as_it_has_room_and_reports_their_failures():
    taken = []

    def jobs():
        for number in range(50):
            taken.append(number)
            yield partial(pow, number, 2)

    with open_runners(2) as runners:
        results = runners.local(jobs())
        first = next(results)
        assert len(taken) == 4
        assert dict([first, *results]) == {number: number**2 for number in range(50)}
        with pytest.raises(InputError, match="unknown level 'gap'"):
            list(runners.local([partial(load_level, "gap")]))
        with pytest.raises(ChildProcessError, match="a worker was killed"):
            list(runners.local([partial(os._exit, 9)]))


def test_a_single_job_starts_no_worker():
    with open_runners(4) as runners:
        assert list(runners.local([os.getpid])) == [(0, os.getpid())]


def test_a_job_in_the_background_gives_its_result_or_ends_with_its_block():
    with in_background(os.getpid) as result:
        assert result() != os.getpid()
    with in_background(partial(os._exit, 9)) as result, pytest.raises(ChildProcessError):
        result()

    def hang():
        Path(f"{os.getpid()}.pid").touch()
        time.sleep(600)

    with in_background(hang):
        while not (noted := list(Path().glob("*.pid"))):
            time.sleep(0.02)
        worker = psutil.Process(int(noted[0].stem))
    assert have_ended([worker])


def test_a_job_that_kills_its_worker_takes_no_other_with_it():
    jobs = [partial(pow, number, 2) for number in range(8)]
    jobs[1], jobs[6] = partial(os._exit, 9), partial(pow, 0, -1)
    with open_runners(2) as runners:
        results = dict(surviving(runners.local, jobs))
    assert "its worker was killed" in results.pop(1).reason
    assert results.pop(6).reason.startswith("ZeroDivisionError")
    assert results == {number: number**2 for number in (0, 2, 3, 4, 5, 7)}
