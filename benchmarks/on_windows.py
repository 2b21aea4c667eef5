"""Use each command on Windows, with its output redirected as a build server's is.

python benchmarks/on_windows.py commands|training

Run it in an empty folder, with platform-env and psutil installed. installs.py runs it under Wine.
"""

import ctypes
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

PROGRAM = [sys.executable, "-m", "platform_env"]
# Windows writes redirected output in its old code page, which has neither of these alphabets.
FOLDER = Path("мои уровни")
LEVEL = FOLDER / "第一关.txt"
MAP = "..............\n..............\n.S..........G.\n####......####\n"
SWEEP = ["sweep", "--level", "gaps", "--vary", "jump_speed=11.5:14:12", "--workers", 2]
PATIENCE_SECONDS = 1800  # the first command compiles


def run(*arguments, status=0) -> bytes:
    command = [*PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS)
    said = ascii((done.stdout + done.stderr).decode(errors="replace"))
    assert done.returncode == status, f"{arguments!a} gave {done.returncode}: {said}"
    return done.stdout


def report(*arguments) -> dict:
    return json.loads(run(*arguments, "--json"))


def wait_until(condition) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def commands() -> None:
    FOLDER.mkdir()
    LEVEL.write_text(MAP, encoding="utf-8-sig")  # as Notepad saves it
    level = ["--level", LEVEL]
    assert b"sweep" in run("--help")
    run("new")
    assert report("solve", "--level", Path("my-game", "level.toml"))["verdict"] == "beatable"
    run("show", *level, "--out", FOLDER / "map.png")
    assert (FOLDER / "map.png").read_bytes().startswith(b"\x89PNG")
    assert b"beatable" in run("solve", *level, "--out", "route.replay")
    assert b"no_route" in run("solve", *level, "--set", "jump_speed=8", status=1)
    run("solve", "--level", FOLDER / "missing.txt", status=2)
    assert report("eval", "--level", "flat", "--episodes", 20)["success_rate"] == 1
    run("watch", *level, "--agent", "solver", "--out", FOLDER / "watched.gif")
    assert (FOLDER / "watched.gif").read_bytes().startswith(b"GIF89a")
    assert report("score", "--agent", "runner", "--task", "Timing")["score"] > 0
    run("demo", status=2)  # without torch

    studies = {
        "sweep": [*level, "--vary", "jump_speed=11,12,13"],
        "compare": ["floaty", "classic", *level],
        "tune": [*level, "--set", "jump_speed=10", "--vary", "jump_speed=10:15", "--target", 0.9],
        "check": [FOLDER, "steps", "--set", "jump_speed=11.5", "--target", 0.9],
    }
    for name, arguments in studies.items():
        assert b"%" in run(name, *arguments, "--workers", 2, "--out", name)
        assert LEVEL.stem in str(json.loads(Path(name, "result.json").read_bytes()))
        assert Path(name, "report.html").exists()
    a_killed_sweep_resumes()

    game = shutil.copytree(Path(__file__).parents[1] / "examples" / "godot", FOLDER / "game")
    assert len(report("check", game)["levels"]) == 2


def a_killed_sweep_resumes() -> None:
    def finished() -> dict:
        return {path: path.stat().st_mtime_ns for path in Path("cut/work").glob("[!.]*.json")}

    whole = report(*SWEEP, "--out", "whole")
    command = [*PROGRAM, *map(str, SWEEP), "--out", "cut"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as study:
        wait_until(lambda: finished() or study.poll() is not None)
        workers = study.children(recursive=True)
        study.kill()
    assert len(workers) >= 2
    wait_until(lambda: not any(worker.is_running() for worker in workers))
    before = finished()
    assert report(*SWEEP, "--out", "cut")["cells"] == whole["cells"]
    assert before.items() < finished().items()


def training() -> None:
    demo = report("demo")
    print(f"demo: {demo['success_rate']:.1%} after {demo['steps']:,} steps")
    assert demo["stopped_by"] == "target" and Path(demo["gif"]).exists()
    assert report("train", "--level", "steps", "--out", FOLDER / "run")["stopped_by"] == "target"
    assert report("eval", "--agent", FOLDER / "run")["success_rate"] >= 0.9
    run("train", "--env", "PlatformEnv-Pixels-v1", "--steps", 1, "--out", "pixels")
    run("watch", "--agent", "pixels", "--show-observation", "--out", "seen.gif")
    run("watch", "--agent", demo["run"], "--out", "watched.mp4")
    assert b"ftyp" in Path("watched.mp4").read_bytes()[:16]


if __name__ == "__main__":
    assert sys.platform == "win32"
    # Wine starts its desktop when one is first needed, and it would hold that command's pipes open.
    ctypes.windll.user32.GetDesktopWindow()
    {"commands": commands, "training": training}[sys.argv[1]]()
