"""The scripts in examples/, with little training."""

import json
import re
import runpy
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image
from support.playing import ENV_ID, JUMP, RIGHT

from platform_env import generate_level
from platform_env.agents import evaluate
from platform_env.agents.training import trainer

pytest.importorskip("stable_baselines3")

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def test_own_reward_charges_for_the_air_alone():
    env = example("own_reward")["CostOfAir"](gym.make(ENV_ID, level="flat"), cost=0.25)
    env.reset(seed=0)
    assert [env.step(action)[1] for action in (RIGHT, JUMP, RIGHT)] == [0, -0.25, -0.25]


def test_own_reward_keeps_the_agent_on_the_ground(capsys):
    example("own_reward")["main"](steps=8000)
    free, charged = map(int, re.findall(r"(\d+)%", capsys.readouterr().out))
    assert charged < free / 2


def test_own_agent_evaluates_and_films_a_function_and_a_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    script = example("own_agent")
    script["ARGUMENTS"]["max_episode_steps"] = 6  # long films are slow to write
    script["main"](steps=1)
    assert capsys.readouterr().out.count("of 200 episodes") == 2
    for name in ("function.gif", "model.gif"):
        with Image.open(name) as film:
            assert film.n_frames > 1


def test_own_agents_function_beats_blind_jumping():
    script = example("own_agent")
    own, blind = (
        evaluate(agent, episodes=200, **script["ARGUMENTS"])
        for agent in (script["jump_at_ledges"], "runner")
    )
    assert own.interval[0] > blind.interval[1]


def test_generalisation_tests_on_unseen_levels_and_plots(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "film_learning", lambda *_: None)  # slow, and tested with `demo`
    script = example("generalisation")
    assert sum(script["TRAINING_LEVELS"].values()) <= script["FIRST_UNSEEN_LEVEL"]
    script["main"](steps=1, levels=4, seeds=1, out=tmp_path)
    rates = json.loads((tmp_path / "rates.json").read_text())
    assert {len(rates[name][0]) for name in ("hidden", "observed", "runner")} == {7}
    with Image.open(tmp_path / "generalisation.png") as plot:
        assert plot.size == (770, 440)


def test_q_learning_reaches_the_goal():
    assert example("q_learning")["main"](episodes=1500) == 1


def test_level_replay_scores_the_levels_played_and_prefers_the_worst():
    replay = example("level_replay")["main"](steps=1)
    assert 50 < np.isfinite(replay.errors).sum() < 200
    replay.errors[:] = np.arange(200)
    chosen = [replay.choose(np.random.default_rng(seed)).id for seed in range(100)]
    assert 60 < chosen.count(replay.levels[199].id) < 95
    edited = [level for seed, level in enumerate(replay.levels) if level != generate_level(seed)]
    assert 0 < len(edited) <= 4


def test_dagger_adds_the_oracles_labels_for_the_learners_states(capsys):
    rates = example("dagger")["main"](rounds=2, steps=5, updates=200)
    cloned, both = re.findall(r"([\d,]+) labels", capsys.readouterr().out)
    assert 100 < int(both.replace(",", "")) - int(cloned.replace(",", "")) <= 5 * 32
    assert rates[-1] > 0.1
