import runpy
from pathlib import Path

import pytest

quickstart = runpy.run_path(str(Path(__file__).parent.parent / "quickstart.py"))


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("check levels --target 0.9", ""),
        ("sweep --level gaps --vary jump_speed=10:14:5", ""),
        ("eval --agent runs/steps", ""),
        ("play --level train", ""),
        ("train --help", ""),
        ("demo", "train"),
        ("train --level steps", "train"),
        ("sweep --vary gravity=0.4,0.5 --agent trained", "train"),
        ("compare classic floaty --agent=trained", "train"),
        ("tune --steps=50000", "train"),
        ("sweep --retrain", "train"),
        ("test -n 0", "dev"),
    ],
)
def test_torch_is_installed_only_for_commands_that_train(command, extra):
    assert quickstart["extra_for"](command.split()) == extra


def test_a_further_extra_goes_into_the_environment_that_is_there(tmp_path, monkeypatch):
    install, made, installed = quickstart["install"], [], []
    monkeypatch.setitem(install.__globals__, "VENV", tmp_path)
    monkeypatch.setattr("venv.create", lambda folder, **_: made.append(folder))
    monkeypatch.setattr("subprocess.call", lambda words, **_: installed.append(words[-1]))
    for extra in ("", "train", "train"):
        install(extra)
    assert (made, installed) == ([tmp_path], [".", ".[train]"])
