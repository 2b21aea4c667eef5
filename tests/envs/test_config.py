import json
from pathlib import Path

import numpy as np
import pytest

import platform_env
from platform_env import InputError
from platform_env.envs.config import EnvConfig

CHOICES = {
    "version": [0, 1],
    "tuning": ["celeste", ["classic", {"gravity": 0.4}]],
    "tuning_ranges": [{"run_speed": np.array([4, 6])}, {}],
    "observation": ["sensors", "state"],
    "observe_tuning": [True, False],
    "picture_size": [32, np.int64(64)],
    "reward": ["sparse", "shaped"],
    "frame_skip": [1, 3],
    "timing_error_ms": [36, np.array([0, 61])],
    "max_episode_steps": [10, None],
}
LEVELS = [
    {},
    {"level": ["jumper", "ferry"]},
    {"difficulty": ["easy", "hard"], "num_levels": 5},
    {"start_level": 2**40, "level_tuning": "smb"},
]


@pytest.mark.parametrize("seed", range(20))
def test_a_configuration_goes_to_json_and_back(seed):
    random = np.random.default_rng(seed)
    given = {key: CHOICES[key][random.integers(2)] for key in CHOICES if random.random() < 0.6}
    config = EnvConfig.parse(given | LEVELS[seed % len(LEVELS)])
    assert EnvConfig.from_dict(json.loads(json.dumps(config.to_dict()))) == config
    assert config.replace() == config


def test_either_kind_of_level_replaces_the_other_but_both_are_refused():
    procedural = EnvConfig.parse({"level": "flat", "frame_skip": 2}).replace(difficulty="hard")
    assert (procedural.levels, procedural.settings.frame_skip) == ((), 2)
    assert procedural.replace(level="gaps").procedural is None
    with pytest.raises(InputError, match="not both"):
        EnvConfig.parse({"level": "flat", "difficulty": "easy"})


def test_a_batchs_views_follow_it_and_cannot_be_written_to():
    batch = EnvConfig.parse({"level": "flat"}).make_batch(2)
    players = batch.players
    batch.step([2, 0])
    assert players["vx"].tolist() == [5, 0]
    assert (batch.feet() - batch.centres()).tolist() == [[0, 30]] * 2
    for view in (players["x"], batch.physics["gravity"], batch.lives):
        with pytest.raises(ValueError, match="read-only"):
            view[0] = 1


def test_only_the_simulation_reaches_into_a_batch():
    root = Path(platform_env.__file__).parents[1]
    sources = [*root.glob("platform_env/**/*.py"), *root.glob("agents/**/*.py")]
    inner = [f"batch.{name}" for name in ("arrays", "catalog", "overrides", "drawn[")]
    assert len(sources) > 100
    assert not [
        path
        for path in sources
        if "sim" not in path.relative_to(root).parts
        and any(name in path.read_text("utf-8") for name in inner)
    ]
