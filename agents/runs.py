"""The run folder: all that is needed to play a trained agent again, or to train it further."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError, located

FORMAT = 1
RECORD, WEIGHTS, CURVE, MOVIE, LOGS = CONTENTS = (
    "run.json",
    "weights.npz",
    "curve.png",
    "learning.gif",
    "tensorboard",
)


class Check(NamedTuple):
    """A point of the learning curve."""

    steps: int
    seconds: float
    success_rate: float


@dataclass
class Run:
    policy: Policy
    config: EnvConfig
    training: Mapping[str, Any]  # seeds and settings
    curve: list[Check]

    def save(self, folder: Path) -> None:
        self.policy.save(folder / WEIGHTS)
        content = {
            "environment": self.config.to_dict(),
            "training": self.training,
            "curve": [check._asdict() for check in self.curve],
        }
        files.write_stored(folder / RECORD, "run", FORMAT, content)

    @classmethod
    def load(cls, folder: Path) -> "Run":
        if not (folder / RECORD).is_file():
            raise InputError(f"{folder} is not a run folder: it has no {RECORD}.")
        with located(folder / RECORD), files.undamaged("run"):
            stored = files.read_stored(folder / RECORD, "run", FORMAT)
            config = EnvConfig.parse({"version": 0, **stored["environment"]})
            training, curve = {**stored["training"]}, [Check(**each) for each in stored["curve"]]
        return cls(Policy.load(folder / WEIGHTS), config, training, curve)


def folder_name(name: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in name[:60])


def unused_folder(name: str) -> Path:
    """runs/NAME, or the first of runs/NAME-2 and so on that is free."""
    stem = folder_name(name)
    folders = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def check_writable(folder: Path, *, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for --out.")
    if not overwrite and any((folder / name).exists() for name in CONTENTS):
        raise InputError(
            f"{folder} already holds a run. Choose another --out, or add --overwrite or --resume."
        )


def clear(folder: Path) -> None:
    """Make the folder, and remove an earlier run from it, but none of the user's own files."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(folder / LOGS, ignore_errors=True)
    for name in (RECORD, WEIGHTS, CURVE, MOVIE):
        (folder / name).unlink(missing_ok=True)
