"""Run platform-env from a clone, on a machine that has only Python.

    python quickstart.py demo    or any other command of platform-env, with its flags
    python quickstart.py test    the tests, with any of pytest's flags; -n 0 uses one core

The first run installs what it needs into the folder .venv, beside this file.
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


def install(extra: str) -> None:
    """Does nothing if this extra was installed from the same pyproject.toml."""
    stamp, wanted = VENV / f"{extra}.installed", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV}. This takes a few minutes, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extra}]"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    stamp.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("platform-env needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install("dev")
        child = subprocess.Popen([PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments[1:]], cwd=ROOT)
    else:
        install("train")
        child = subprocess.Popen([PYTHON, "-m", "platform_env", *arguments])
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and may be saving its agent


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
