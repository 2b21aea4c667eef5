"""A wheel holds what pyproject.toml lists, and a clone works without the list."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def folder_of(package):
    top = max(filter(package.startswith, SETTINGS["package-dir"]), key=len)
    return ROOT.joinpath(SETTINGS["package-dir"][top], *package.removeprefix(top).split("."))


def test_every_source_and_data_file_goes_into_the_wheel():
    listed = {path for name in SETTINGS["packages"] for path in folder_of(name).glob("*.py")}
    for name, patterns in SETTINGS["package-data"].items():
        listed.update(path for pattern in patterns for path in folder_of(name).glob(pattern))
    present = {
        path
        for folder in SETTINGS["package-dir"].values()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert present - listed == set()
