"""The tunings, levels and recipes that each release wrote read as that release read them."""

import json
from pathlib import Path

import pytest

from platform_env import Tuning, load_level

FOLDER = Path(__file__).with_name("files") / "levels"


def as_read(path):
    return json.loads(path.with_name("as-read.json").read_text("utf-8"))[path.name]


@pytest.mark.parametrize("name", ["1/tuning.toml", "2/tuning.toml"])
def test_a_tuning_keeps_every_value(name):
    assert dict(Tuning(FOLDER / name)) == as_read(FOLDER / name)


@pytest.mark.parametrize("name", ["1/level.json", "1/recipe.toml", "2/level.toml", "2/recipe.toml"])
def test_a_level_keeps_every_part(name):
    path = FOLDER / name
    level = load_level(json.loads(path.read_text("utf-8")) if path.suffix == ".json" else path)
    released = as_read(path)
    assert released.pop("format") == int(path.parent.name)
    assert json.loads(json.dumps(level.to_dict())).items() >= released.items()
