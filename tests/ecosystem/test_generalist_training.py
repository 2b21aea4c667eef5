"""examples/train_generalist.py, with few levels and steps."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from platform_env.agents.generalist import KNOWN
from platform_env.agents.policy import Policy
from platform_env.envs.config import EnvConfig
from platform_env.envs.needs import Needs
from platform_env.generator.jump_limits import measure_limits
from platform_env.generator.settings import TEST_LEVELS
from platform_env.sim.actions import useful_actions
from platform_env.sim.world.level_sets import ALL_LEVELS

if not hasattr(pytest.importorskip("torch").optim, "Muon"):
    pytest.skip("needs torch 2.9 or later", allow_module_level=True)


@pytest.fixture
def part(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    return lambda name: import_module(f"generalist.{name}")


def test_its_seeds_are_neither_drawn_by_default_nor_those_of_test_levels(part):
    first, last = part("pool").SEEDS
    assert ALL_LEVELS <= first < last < TEST_LEVELS.start


def test_its_levels_have_every_mechanic_that_it_claims_to_know(part):
    random = np.random.default_rng(0)
    tunings = [part("tunings").draw_tuning(random) for _ in range(100)]
    limits = measure_limits(tuple(tunings))
    levels = [part("sketches").sketch(random, *each) for each in zip(tunings, limits, strict=True)]
    assert Needs.of(levels, tunings).used >= KNOWN


def test_it_is_never_kept_from_a_button_that_the_oracle_needs_in_a_game_without_ladders(part):
    for tuning in ("classic", "celeste-dash", {"drop_through": True}, {"dash_speed": 12}):
        config = EnvConfig.parse({"level": "flat", "tuning": tuning, **part("pool").SEEN})
        batch = config.make_batch(1)
        (barred,) = part("network").useless(batch.observe(), batch.observer.names)
        assert np.array_equal(np.flatnonzero(~barred), useful_actions(*config.games()[0]))


def test_it_stores_a_network_that_ppo_has_changed(part, monkeypatch, tmp_path):
    script, saved = import_module("train_generalist"), []
    for module in (script, part("learning")):
        monkeypatch.setattr(module, "NUM_ENVS", 4)
    save = Policy.save
    monkeypatch.setattr(Policy, "save", lambda it, path: (saved.append(it), save(it, path)))
    assert len(script.main(tmp_path, levels=4, steps=1)) == 2
    cloned, improved = (policy.actor[-1][0] for policy in saved)
    assert not np.array_equal(cloned, improved)
    assert saved[-1].features.scale.all()  # or it would be blind to what the lessons never varied
    assert np.array_equal(Policy.load(tmp_path / "weights.npz").actor[-1][0], improved)
