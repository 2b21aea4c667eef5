"""A real X display for tests, and a way to be without one."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest


@contextmanager
def virtual_display():
    """The name of a fresh Xvfb display."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x480x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def use_display(monkeypatch, display):
    """With None, there is no display."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11" if display else "dummy")
    monkeypatch.setenv("DISPLAY", display or "")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
