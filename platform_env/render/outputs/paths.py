"""Checking where a picture or a video is to go."""

from collections.abc import Sequence
from pathlib import Path

from platform_env.errors import InputError


def check_file(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: give a file name that ends in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"{path} can't be written, since {nearest} is a file and not a folder.")
