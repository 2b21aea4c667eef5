import json
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from support.training import QUICK

from platform_env import InputError, generate_level, solve
from platform_env.agents import evaluate, score, scoring, train
from platform_env.agents.baselines import SolverAgent
from platform_env.agents.evaluation import wilson_interval
from platform_env.agents.runs import Run
from platform_env.suite import TASKS, task_id


@pytest.mark.parametrize("task", TASKS)
def test_a_task_needs_no_arguments_and_its_splits_share_no_level(task):
    training, testing = (
        set(gym.make_vec(task_id(task), 40, **split).reset(seed=0)[1]["level"])
        for split in ({}, {"split": "test"})
    )
    assert training <= set(range(200))
    assert testing <= set(range(2**40, 2**40 + 100))
    env = gym.make(task_id(task), split="test")
    again = gym.make(EnvSpec.from_json(env.spec.to_json()))
    assert np.array_equal(env.reset(seed=1)[0], again.reset(seed=1)[0])


def test_the_solver_scores_1_and_random_play_0():
    solver = score(SolverAgent(safest=False), tasks=["Keys", "HiddenPhysics"], episodes=1)
    assert solver.score == pytest.approx(1)
    assert solver.interval[0] > 0.97
    low, high = score("random", tasks="Timing", episodes=2).interval
    assert low <= 0 < high < 0.05


def test_the_stored_reference_is_the_experts_rate():
    stored = json.loads(scoring.REFERENCES.read_bytes())["Precision"]["reference"]
    hardest = int(np.argmin(stored))
    measured = evaluate("expert", env=task_id("Precision"), level=[2**40 + hardest])
    assert stored[hardest] == pytest.approx(measured.success_rate, abs=0.06)
    assert measured.success_rate < 0.97


def test_a_score_is_scaled_between_the_references_level_by_level(monkeypatch, tmp_path):
    rates = {"random": [0.2] * 100, "reference": [0.7] * 99 + [0.2]}
    (tmp_path / "rates.json").write_text(json.dumps(dict.fromkeys(TASKS, rates)))
    monkeypatch.setattr(scoring, "REFERENCES", tmp_path / "rates.json")
    result = score("runner", tasks=["Timing", "Pixels"], episodes=1)
    task = result.tasks["Timing"]
    assert 0 < task.success_rate < 1
    assert task.score == pytest.approx((task.success_rate - 0.2) / 0.495)
    ends = wilson_interval(task.success_rate, 100)
    assert task.interval == pytest.approx([(end - 0.2) / 0.495 for end in ends])
    assert result.score == pytest.approx((task.score + result.tasks["Pixels"].score) / 2)
    assert task.levels[-1].score is None
    winner = next(level for level in task.levels if level.success_rate)
    assert winner.score == pytest.approx(0.8 / 0.5)
    level = generate_level(winner.seed, **TASKS["Timing"])
    assert evaluate("runner", level=level, episodes=1).success_rate == 1
    assert solve(level, windows=False).verdict == "beatable"


def test_each_task_can_have_its_own_run(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("platform_env.agents.training.trainer.film_learning", lambda *_: None)
    train(env=task_id("Timing"), steps=1, settings=QUICK, out=tmp_path / "runs" / "Timing")
    assert Run.load(tmp_path / "runs" / "Timing").config.procedural.length == (3, 3)
    done = cli("score", "--agent", "runs/{task}", "--task", "timing", "--episodes", 1, "--json")
    assert len(done.json["tasks"]["Timing"]["levels"]) == 100
    by_dict = score({task_id("Timing"): tmp_path / "runs" / "Timing"}, episodes=1)
    assert by_dict.score == done.json["score"]
    every = cli("score", "--agent", "runs/{task}", "--episodes", 1, "--frame-skip", 6, "--json")
    assert [(name, it["frame_skip"]) for name, it in every.json["tasks"].items()] == [("Timing", 6)]
    assert every.err.count("Not scored") == len(TASKS) - 1
    refused = cli("score", "--agent", "runs/Timing", "--task", "Pixels")
    assert refused.status == 2
    assert "Pixels: the agent runs/Timing needs observation='sensors'" in refused.err


@pytest.mark.parametrize(
    ("agent", "tasks", "message"),
    [
        ("random", "Kyes", "unknown task 'Kyes'"),
        ("generalist", "HiddenPhysics", "hides the tuning"),
        ({"Keys": "random"}, "Dash", "no agent for the task Dash"),
        ({}, None, "no task to score"),
    ],
)
def test_what_cant_be_scored_is_refused(agent, tasks, message):
    with pytest.raises(InputError, match=message):
        score(agent, tasks=tasks)


def test_a_varied_palette_changes_the_colours_by_level_and_keeps_them_apart():
    fixed, varied = (
        gym.make_vec(task_id("Pixels"), 30, palette=name).reset(
            seed=0, options={"level": range(30)}
        )[0]
        for name in ("fixed", "varied")
    )
    assert len({picture[0, 32].tobytes() for picture in varied}) >= 28
    for both in np.concatenate([fixed, varied], axis=3).reshape(30, -1, 6):
        counts = [len(np.unique(part, axis=0)) for part in (both, both[:, :3], both[:, 3:])]
        assert counts[0] == counts[1] == counts[2] > 2


def test_the_controls_have_flags(cli):
    flags = ["--obstacles", "enemies,projectiles", "--length", "2:2", "--ledge-size", 3]
    level = generate_level(0, obstacles=["enemies", "projectiles"], length=2, ledge_size=3)
    assert cli("solve", *flags, "--json").json["actions"] == list(solve(level).actions)
    assert "easy-7" in cli("show", "--env", task_id("Keys"), "--level", 7).out
    assert "gap_size = 2 is out of range" in cli("show", "--gap-size", "0.5:2").err


def test_the_training_levels_are_scored_on_the_scale_of_the_test_levels(cli):
    flags = ("--task", "Timing", "--episodes", 1, "--split", "train", "--json")
    result = cli("score", "--agent", "runner", *flags).json
    task = result["tasks"]["Timing"]
    assert result["split"] == "train"
    assert [level["seed"] for level in task["levels"]] == list(range(200))
    winners = [level["seed"] for level in task["levels"] if level["success_rate"]]
    assert evaluate("runner", env=task_id("Timing"), level=winners, episodes=200).success_rate == 1
    floor = np.mean(json.loads(scoring.REFERENCES.read_bytes())["Timing"]["random"])
    assert task["score"] == pytest.approx((len(winners) / 200 - floor) / (1 - floor))
    assert "unknown split" in cli("score", "--agent", "runner", "--split", "training").err


def test_any_batched_policy_is_scored_as_the_same_function_is():
    def policy(observations):
        return 2 + 3 * (observations[..., 4] > 0)

    batched, alone = (
        score(agent, tasks="Timing", episodes=1)
        for agent in (SimpleNamespace(predict=policy), policy)
    )
    assert batched == alone
    assert batched.tasks["Timing"].success_rate > 0


def test_the_blind_walk_gets_round_detours():
    assert score("walker", tasks="Detours", episodes=1).score > 0.8


def test_a_batched_function_is_told_how_to_be_a_batched_policy():
    with pytest.raises(InputError, match=r"given one observation.*predict"):
        score(lambda observations: np.full(len(observations), 5), tasks="Timing", episodes=1)


def test_tasks_that_are_left_out_for_one_reason_share_a_note(caplog):
    score({"Timing": "runner", "Keys": "nobody", "Caves": "nobody"}, episodes=1)
    assert caplog.text.count("Not scored") == caplog.text.count("Not scored: Keys, Caves: ") == 1
