import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.studies import QUICK

from platform_env import InputError
from platform_env.agents import sweep

VARY = {"jump_speed": "12:14:6"}


def sheet(folder):
    return Path(folder, "cells.csv").read_bytes()


@pytest.fixture
def command(cli, leap):
    """A sweep that has already been run into the folder `whole`."""
    arguments = ["sweep", *leap, f"--vary=jump_speed={VARY['jump_speed']}"]
    assert cli(*arguments, "--out=whole").status == 0
    return arguments


def test_a_killed_sweep_resumes_to_the_same_cells(cli, command):
    def finished():
        return {
            path: path.stat().st_mtime_ns for path in Path("cut/work").glob("[!.]*by_agents.json")
        }

    arguments = [sys.executable, "-m", "platform_env", *command, "--workers=2", "--out=cut"]
    with subprocess.Popen(arguments) as process:
        while not finished() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    before = finished()
    assert 0 < len(before) < 6
    assert cli(*command, "--out=cut").status == 0
    assert before.items() < finished().items()
    assert sheet("cut") == sheet("whole")


@pytest.mark.parametrize("change", [{"episodes": 9}, {"seed": 1}, {"tuning": "heavy"}])
def test_resuming_with_other_settings_is_refused(change):
    sweep({"gravity": [0.5]}, out="out", **QUICK)
    before = sheet("out")
    with pytest.raises(InputError, match=f"other settings .{next(iter(change))}"):
        sweep({"gravity": [0.5]}, out="out", **QUICK | change)
    assert sheet("out") == before
