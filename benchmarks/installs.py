"""Install the last commit as users would, outside the checkout, and use it. For Linux.

pip install uv; python benchmarks/installs.py [wheel git read-only oldest] [--keep FOLDER]
python benchmarks/installs.py windows windows-tests --windows-python PROGRAM

Needs Xvfb and xdotool. uv's own variables, such as UV_TORCH_BACKEND=cpu, choose the torch.
PROGRAM starts a Windows CPython 3.11 under Wine, and passes its arguments on.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
from support.screens import virtual_display, wait_until  # noqa: E402

DRAWING_TESTS = ["tests/render", "tests/cli/test_play.py"]
OLDEST_TESTS = [
    *DRAWING_TESTS,
    "tests/cli/test_new.py",
    "tests/cli/test_show.py",
    "tests/envs",
    "tests/levels/formats/test_native.py",
    "tests/levels/formats/test_tiled.py",
    "tests/tuning",
    "tests/ecosystem/test_gymnasium_tools.py",
    "tests/ecosystem/test_sb3_tools.py",
]
COMPILING = "platform-env is compiling"
EPISODES = """
import hashlib, gymnasium, platform_env
env, digest = gymnasium.make("PlatformEnv-v0", timing_error_ms=36), hashlib.sha256()
env.reset(seed=0)
for step in range(100):
    digest.update(env.step(step // 7 % 6)[0])
print(digest.hexdigest())
"""


class Installation:
    """A virtual environment, and an empty folder to work in."""

    def __init__(self, folder: Path, python: str) -> None:
        self.folder, self.work = folder, folder / "work"
        self.packages = folder / "venv" / "lib"
        self.python = folder / "venv" / "bin" / "python"
        self.work.mkdir(parents=True)
        self.run("uv", "venv", "--python", python, folder / "venv")

    def start(self, *command, variables=None, **options) -> subprocess.Popen:
        path = f"{self.python.parent}{os.pathsep}{os.environ['PATH']}"
        own = {"PATH": path, "VIRTUAL_ENV": str(self.folder / "venv"), **(variables or {})}
        own["PYTHONSAFEPATH"] = "1"  # else the clone's source hides the installed package
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        options = {"cwd": self.work, "env": os.environ | own, **pipes, **options}
        return subprocess.Popen(list(map(str, command)), **options)

    def run(self, *command, status=0, **options) -> tuple[str, str]:
        return finished(self.start(*command, **options), status)

    def install(self, *requirements) -> None:
        self.run("uv", "pip", "install", *requirements)

    def report(self, *arguments) -> dict:
        return json.loads(self.run("platform-env", *arguments, "--json")[0])


class WindowsInstallation(Installation):
    """A folder of Windows wheels, on the path of a Windows Python that runs under Wine."""

    def __init__(self, folder: Path, python: Path) -> None:
        self.folder, self.work, self.packages = folder, folder / "work", folder / "packages"
        self.python = python.absolute()
        self.work.mkdir(parents=True)

    def start(self, *command, variables=None, **options) -> subprocess.Popen:
        programs = {"python": [self.python], "platform-env": [self.python, "-m", "platform_env"]}
        own = {
            "PYTHONPATH": f"Z:{self.packages}",
            "KMP_AFFINITY": "disabled",  # or torch's OpenMP calls a function that Wine 8 lacks
        }
        program = programs.get(command[0], command[:1])
        return super().start(*program, *command[1:], variables=own | (variables or {}), **options)

    def install(self, *requirements) -> None:
        platform = ["--python-platform", "windows", "--python-version", "3.11"]
        pinned = "pydantic==2.7.1"  # newer ones need a DLL that Wine 8 lacks
        target = ["--python", sys.executable, "--target", self.packages]
        super().install(*platform, *target, pinned, *requirements)


def finished(process: subprocess.Popen, status: int = 0) -> tuple[str, str]:
    out, err = process.communicate()
    assert process.returncode == status, f"{process.args} gave {process.returncode}:\n{out}{err}"
    return out, err


def works_without_extras(home: Installation) -> None:
    assert not list(home.packages.glob("*/site-packages/torch"))
    (record,) = home.packages.glob("*/site-packages/platform_env-*.dist-info/RECORD")
    added = {Path(line).parts[0] for line in record.read_text().splitlines()}
    assert added == {"platform_env", record.parent.name, ".."}, added  # ".." leads to the script

    assert home.report("eval", "--episodes", 20, "--level", "flat")["success_rate"] == 1
    assert home.report("solve")["actions"]
    assert home.report("check", "flat", "gaps")["levels"][1]["success_rate"] > 0.7
    assert len(home.report("check", ROOT / "examples" / "godot")["levels"]) == 2
    assert list(home.packages.glob("*/site-packages/platform_env/calibration/godot/scripts/*.gd"))
    assert home.report("score", "--agent", "runner", "--task", "Timing")["score"] > 0
    home.run("platform-env", "watch", "--out", "watched.gif")
    assert (home.work / "watched.gif").read_bytes().startswith(b"GIF89a")
    assert "platform-env[train]" in home.run("platform-env", "demo", status=2)[1]
    assert "[video]" in home.run("platform-env", "watch", "--out", "x.mp4", status=2)[1]
    wins_by_keyboard(home)


def wins_by_keyboard(home: Installation, driver: str = "x11") -> None:
    with virtual_display() as display:
        screen = {"variables": {"DISPLAY": display, "SDL_VIDEODRIVER": driver}}
        command = ["platform-env", "play", "--level", "flat", "--out", "won.replay"]
        with home.start(*command, **screen) as game:
            try:
                assert any("Esc: quit" in line for line in game.stderr)
                window = ["search", "--sync", "--onlyvisible", "--class", "."]
                home.run("xdotool", *window, "windowfocus", **screen)
                home.run("xdotool", "keydown", "Right", **screen)
                wait_until((home.work / "won.replay").exists)
                home.run("xdotool", "keyup", "Right", "key", "Escape", **screen)
                assert game.wait(60) == 0
            finally:
                game.kill()


def works_with_extras(home: Installation) -> None:
    demo = home.report("demo")
    print(f"  demo: {demo['success_rate']:.1%} after {demo['steps']:,} steps", flush=True)
    assert demo["stopped_by"] == "target" and (home.work / demo["gif"]).exists()
    home.run("platform-env", "watch", "--agent", demo["run"], "--out", "watched.mp4")
    assert b"ftyp" in (home.work / "watched.mp4").read_bytes()[:16]


def without_and_with_extras(home: Installation, url: str) -> None:
    home.install(f"platform-env @ {url}")
    works_without_extras(home)
    home.install(f"platform-env[train,video] @ {url}")
    works_with_extras(home)


def build_wheel(home: Installation, clone: Path) -> str:
    """By way of the source archive."""
    home.run("uv", "build", clone, "--python", sys.executable, "--out-dir", home.folder)
    return next(home.folder.glob("*.whl")).as_uri()


def wheel(home: Installation, clone: Path) -> None:
    without_and_with_extras(home, build_wheel(home, clone))


def git(home: Installation, clone: Path) -> None:
    without_and_with_extras(home, f"git+{clone.as_uri()}")


def read_only(home: Installation, clone: Path) -> None:
    """With nowhere to keep compiled code; then eight processes at once with a home folder."""
    home.install(clone)
    nobody = {"user": "nobody"} if os.geteuid() == 0 else {}  # root can write anywhere
    cache = home.folder / "cache"
    cache.mkdir()
    cache.chmod(0o777)

    def start(cache_home: Path) -> subprocess.Popen:
        variables = {"HOME": str(cache_home), "XDG_CACHE_HOME": str(cache_home)}
        return home.start("python", "-c", EPISODES, variables=variables, **nobody)

    folders = [path for path in home.packages.rglob("*") if path.is_dir()]
    try:
        for folder in folders:
            folder.chmod(0o555)
        expected, _ = finished(start(folders[0]))
        crowd = [finished(process) for process in [start(cache) for _ in range(8)]]
        later, notice = finished(start(cache))
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert not list(home.packages.rglob("*.nbi"))
    assert all(out == expected for out, _ in crowd)
    assert any(COMPILING in err for _, err in crowd)  # the others wait for it
    assert later == expected and COMPILING not in notice


def oldest(home: Installation, clone: Path) -> None:
    """The lowest version of each direct dependency; then the original pygame."""
    extras = ["--extra", "train", "--extra", "video", "--extra", "ray"]
    home.install("--resolution", "lowest-direct", "-r", clone / "pyproject.toml", *extras)
    home.install(clone, "pytest", "pytiled-parser", "moviepy==1.0.3")
    print(" ", home.run("pytest", "-q", *OLDEST_TESTS, cwd=clone)[0].splitlines()[-1], flush=True)
    tests_cache = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(clone / ".numba_cache")}
    sweep = ["sweep", "--level", "flat", "--vary", "gravity=0.4,0.6", "--agent", "runner"]
    sweep += ["--workers", 1]
    for command in (["train", "--steps", 1], sweep):
        home.run("platform-env", *command, variables=tests_cache)
    home.run("uv", "pip", "uninstall", "pygame-ce")
    home.install("pygame")
    print(" ", home.run("pytest", "-q", *DRAWING_TESTS, cwd=clone)[0].splitlines()[-1], flush=True)


def windows(home: Installation, clone: Path) -> None:
    """Each command without torch, and then training."""
    url, script = build_wheel(home, clone), clone / "benchmarks" / "on_windows.py"
    home.install(f"platform-env @ {url}")
    home.run("python", script, "commands")
    wins_by_keyboard(home, "windows")
    home.install(f"platform-env[train,video] @ {url}")
    print(" ", home.run("python", script, "training")[0].strip(), flush=True)


def windows_tests(home: Installation, clone: Path) -> None:
    """Those that need Ray, a browser or X skip themselves."""
    url = build_wheel(home, clone)
    home.install(f"platform-env[train,video] @ {url}", "pytest", "pytiled-parser")
    summary = home.run("python", "-m", "pytest", "-q", cwd=clone)[0].splitlines()[-1]
    print(" ", summary, flush=True)


CHECKS = {"wheel": wheel, "git": git, "read-only": read_only, "oldest": oldest}
WINDOWS_CHECKS = {"windows": windows, "windows-tests": windows_tests}


def main(checks: list[str], python: str, windows_python: Path | None, keep: Path | None) -> None:
    if not windows_python and WINDOWS_CHECKS.keys() & checks:
        sys.exit("The Windows checks need --windows-python.")
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        folder.chmod(0o755)
        for check in checks:
            if check in WINDOWS_CHECKS:
                home = WindowsInstallation(folder / check, windows_python)
            else:
                home = Installation(folder / check, python)
            (CHECKS | WINDOWS_CHECKS)[check](home, folder / "clone")
            print(f"{check}: passed", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    parser.add_argument("--python", default=sys.executable, help="one that any user may run")
    parser.add_argument("--windows-python", type=Path, metavar="PROGRAM")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, and to leave behind")
    main(**vars(parser.parse_args()))
