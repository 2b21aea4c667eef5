import os
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent.parent / ".numba_cache"))
# On a busy machine, torch's threads wait on each other and make small models 20 times slower.
os.environ["OMP_NUM_THREADS"] = "1"

import json
from typing import NamedTuple

import pytest


def pytest_configure(config):
    """Runs before pytest-xdist starts its workers, in which `numprocesses` is None."""
    is_whole_suite = config.args_source != pytest.Config.ArgsSource.ARGS
    if is_whole_suite and config.getoption("numprocesses", None) and not config.option.collectonly:
        from support.precompiling import precompile

        precompile()


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `platform-env` with these arguments, in this process and an empty folder."""
    from platform_env.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run
