import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.studies import QUICK

from platform_env import InputError
from platform_env.agents import sweep

VARY = {"jump_speed": "12:14:6"}

# Runs the command on a cluster of its own, whose worker is killed in its first cell.
ON_RAY = """
import os, pathlib, sys
import ray
from platform_env.agents.studies import workers
from platform_env.cli import main

killed = pathlib.Path("killed").absolute()

def call(job):
    if not killed.exists():
        killed.touch()
        os.kill(os.getpid(), 9)
    return job()

workers._call = call
cluster = ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=10**8)
main([*sys.argv[1:], "--ray", cluster.address_info["address"]])
"""


def sheet(folder):
    return Path(folder, "cells.csv").read_text()


@pytest.fixture
def command(cli, leap):
    """A sweep that has already been run into the folder `whole`."""
    arguments = ["sweep", *leap, f"--vary=jump_speed={VARY['jump_speed']}"]
    assert cli(*arguments, "--out=whole").status == 0
    return arguments


def test_a_killed_sweep_resumes_to_the_same_cells(cli, command):
    def finished():
        return {path: path.stat().st_mtime_ns for path in Path("cut/work").glob("[!.]*tion.json")}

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


def test_ray_gives_the_same_cells_though_a_worker_is_killed(command, tmp_path):
    pytest.importorskip("ray")
    # Without this file in its home, Ray asks the clouds' metadata servers where it is running.
    Path("ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    private = {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps it to loopback, on any system
    }
    arguments = [sys.executable, "-c", ON_RAY, *command, "--out=spread"]
    subprocess.run(arguments, env=os.environ | private, check=True, timeout=300)
    assert Path("killed").exists()
    assert sheet("spread") == sheet("whole")


def test_a_missing_cluster_is_reported_at_once():
    pytest.importorskip("ray")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no cluster"):
            sweep(VARY, ray="{}:{}".format(*deaf.getsockname()), **QUICK)
