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
