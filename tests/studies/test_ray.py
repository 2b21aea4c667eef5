import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ray = pytest.importorskip("ray")

VARY = "--vary=jump_speed=12:14:3"

# On a cluster of its own: a sweep whose worker is killed once, and then jobs that can't succeed.
ON_RAY = """
import os, pathlib, sys
import ray
from platform_env import load_level
from platform_env.agents.studies.workers import cluster, open_runners
from platform_env.cli import main

killed = pathlib.Path("killed").absolute()

def call(job):
    if not killed.exists():
        killed.touch()
        os.kill(os.getpid(), 9)
    return job()

class NotInstalled:
    def __reduce__(self):
        return __import__, ("a_package_that_the_node_lacks",)

cluster._call = call
node = ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=10**8)
address = node.address_info["address"]
try:
    main([*sys.argv[1:], "--ray", address])
except SystemExit as stop:
    assert not stop.code
cluster.RETRIES = 1
for job in (lambda: load_level("gap"), NotInstalled(), lambda: os.kill(os.getpid(), 9)):
    try:
        with open_runners(1, address) as runners:
            list(runners.anywhere([job]))
    except (ValueError, OSError) as error:
        print(f"{type(error).__name__}: {error}")
"""


def test_a_cluster_gives_the_same_cells_and_explains_its_failures(cli, leap, tmp_path):
    assert cli("sweep", *leap, VARY, "--out=whole").status == 0
    # Without this file in its home, Ray asks the clouds' metadata servers where it is running.
    Path("ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    private = {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps it to loopback, on any system
    }
    arguments = [sys.executable, "-c", ON_RAY, "sweep", *leap, VARY, "--out=spread"]
    printed = subprocess.check_output(arguments, env=os.environ | private, text=True, timeout=300)
    assert Path("killed").exists()
    assert Path("spread/cells.csv").read_text() == Path("whole/cells.csv").read_text()
    assert "\nInputError: unknown level 'gap'." in printed
    assert "No module named 'a_package_that_the_node_lacks'). Install" in printed
    assert "ChildProcessError: the cluster lost its worker 2 times" in printed


def test_a_missing_cluster_is_reported_at_once(cli, leap):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = cli("sweep", *leap, VARY, "--ray={}:{}".format(*deaf.getsockname()))
    assert done.status == 2
    assert "no cluster" in done.err


@pytest.fixture
def address():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield "{}:{}".format(*listening.getsockname())


def test_another_version_is_named(cli, leap, address, monkeypatch):
    def join_an_older_cluster(*_, **__):
        versions = {"ray_version": "2.9.0", "python_version": "3.10.1"}
        ray._private.utils.check_version_info(versions, "node 127.0.0.1")

    monkeypatch.setattr(ray, "init", join_an_older_cluster)
    done = cli("sweep", *leap, VARY, "--ray", address)
    assert done.status == 2
    assert "needs the same versions of Ray and Python" in done.err
    assert "2.9.0" in done.err


def test_a_client_address_without_the_client_says_what_to_install(cli, leap, address, monkeypatch):
    monkeypatch.setattr("ray.client_builder.get_ray_client_dependency_error", ImportError)
    done = cli("sweep", *leap, VARY, "--ray", f"ray://{address}")
    assert done.status == 2
    assert 'pip install "ray[client]"' in done.err
    assert "no cluster" not in done.err
