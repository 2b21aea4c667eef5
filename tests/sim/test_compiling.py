import shutil
from pathlib import Path

import pytest

import platform_env
from platform_env.sim import kernels
from platform_env.sim.jit.compiling import source_digest

PACKAGE = Path(platform_env.__file__).parent


@pytest.mark.parametrize(
    ("edited", "part", "recompiles"),
    [
        ("sim/rules/movement.py", "sim", True),
        ("sim/rules/movement.py", "solver", True),
        ("tuning/keys.py", "sim", True),
        ("levels/model.py", "sim", True),
        ("solver/search/frontier.py", "solver", True),
        ("solver/search/frontier.py", "sim", False),
        ("cli/options.py", "sim", False),
    ],
)
def test_an_edit_to_what_is_compiled_in_changes_the_cache_key(edited, part, recompiles, tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / edited).write_bytes((copy / edited).read_bytes() + b"# edited")
    assert (source_digest(copy, part) != source_digest(PACKAGE, part)) == recompiles


def test_kernels_are_cached_under_that_key():
    assert kernels.step_range.py_func.__qualname__.endswith(source_digest(PACKAGE, "sim"))
