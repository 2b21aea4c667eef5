"""Run mypy and import-linter on a copy of the source that has the installed shape.

Neither tool can see that agents/ and configs/ install inside platform_env.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = str(ROOT / "pyproject.toml")
CHECKS = [
    [sys.executable, "-m", "mypy", "--config-file", CONFIG, "platform_env"],
    [str(Path(sys.executable).with_name("lint-imports")), CONFIG, "--no-cache", "--no-logo"],
]

with tempfile.TemporaryDirectory() as folder:
    package = Path(folder, "platform_env")
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "platform_env", package, ignore=caches)
    for name in ("agents", "configs"):
        shutil.copytree(ROOT / name, package / name, ignore=caches)
    environment = os.environ | {"MYPY_CACHE_DIR": str(ROOT / ".mypy_cache")}
    statuses = [subprocess.call(check, cwd=folder, env=environment) for check in CHECKS]
sys.exit(any(statuses))
