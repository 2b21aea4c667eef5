"""Run platform-env from a clone, on a machine that has only Python.

    python quickstart.py demo    or any other command of platform-env, with its flags
    python quickstart.py test    the tests, with any of pytest's flags; -n 0 uses one core

Each command first installs what it needs into the folder .venv, beside this file. PyTorch, which is
large, is installed only for the tests and for commands that train.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
# Each worker loads PyTorch, and some tests start workers of their own.
IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
TRAINING_COMMANDS = {"demo", "train"}
TRAINING_WORDS = {"trained", "--steps", "--retrain"}  # with which a study trains its player


def extra_for(arguments: list) -> str:
    """The optional dependencies that a command needs, if any."""
    words = {word for argument in arguments for word in argument.split("=", 1)}
    if arguments[0] == "test":
        return "dev"
    trains = arguments[0] in TRAINING_COMMANDS or words & TRAINING_WORDS
    return "train" if trains and "--help" not in words else ""


def install(extra: str) -> None:
    """Does nothing if this extra was installed from the same pyproject.toml."""
    stamp, wanted = VENV / f"{extra or 'base'}.installed", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV}. This is done once.", file=sys.stderr)
    if not any(VENV.glob("*.installed")):  # making it again with another Python would break it
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    project = f".[{extra}]" if extra else "."
    if subprocess.call([*pip, "--editable", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    stamp.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("platform-env needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    if not arguments:
        sys.exit(__doc__)
    install(extra_for(arguments))
    if arguments[0] == "test":
        child = subprocess.Popen([PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments[1:]], cwd=ROOT)
    else:
        child = subprocess.Popen([PYTHON, "-m", "platform_env", *arguments])
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and may be saving its agent


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
