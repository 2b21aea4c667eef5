"""The run folder: all that is needed to play a trained agent again, or to train it further."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import ConfigDict, Field, NonNegativeFloat, NonNegativeInt

from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError, located
from platform_env.levels.schema import Keys

FORMAT = 3  # format 2 is the same, with no network for pixels
LOCK = ".lock"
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
            with located("this run is damaged"):
                record = _Record.check(stored)
                with located("training: settings"):
                    load_settings(record.training.settings)
            # The one migration: format 1 is from when there was no other version to name.
            config = EnvConfig.from_dict({"version": 0} | stored["environment"])
        curve = [Check(**check.model_dump()) for check in record.curve]
        return cls(Policy.load(folder / WEIGHTS), config, stored["training"], curve)


class _Part(Keys):
    """Of run.json. It lists what every release has written, and what we go on to read."""

    model_config = ConfigDict(extra="ignore", strict=True)


class _Environment(_Part):
    observation: str
    observe_tuning: bool
    frame_skip: int


class _Training(_Part):
    seed: NonNegativeInt
    guide: bool
    settings: dict[str, Any]


class _Check(_Part):
    steps: Annotated[int, Field(ge=0, le=2**62)]
    seconds: NonNegativeFloat
    success_rate: Annotated[float, Field(ge=0, le=1)]


class _Record(_Part):
    environment: _Environment
    training: _Training
    curve: list[_Check]


def folder_name(name: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in name[:60])


def new_folder(name: str) -> Path:
    """Make runs/NAME, or the first of runs/NAME-2 and so on that is free."""
    Path("runs").mkdir(exist_ok=True)
    folder, number = Path("runs", folder_name(name)), 1
    while True:
        try:
            folder.mkdir()  # which succeeds for one process only
            return folder
        except FileExistsError:
            number += 1
            folder = folder.with_name(f"{folder_name(name)}-{number}")


@contextmanager
def claimed(folder: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Keep any other training out of the folder. A process that is killed loses its claim."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for --out.")
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        claim = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"another training is writing to {folder}. Wait for it, or choose another --out."
        ) from None
    try:
        with claim:
            try:
                if not overwrite and any((folder / name).exists() for name in CONTENTS):
                    raise InputError(
                        f"{folder} already holds a run. Choose another --out, or add --overwrite "
                        "or --resume."
                    )
                yield folder
            finally:
                with suppress(OSError):  # on Windows, releasing the lock removes it
                    (folder / LOCK).unlink()
    finally:
        with suppress(OSError):  # only empty ones go, as when the arguments were refused
            for each in made:
                each.rmdir()


def clear(folder: Path) -> None:
    """Remove an earlier run from the folder, but none of the user's own files."""
    shutil.rmtree(folder / LOGS, ignore_errors=True)
    for name in (RECORD, WEIGHTS, CURVE, MOVIE):
        (folder / name).unlink(missing_ok=True)
