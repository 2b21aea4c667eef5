import errno
import gc
import json
import subprocess
import sys
import weakref

import numpy as np
import pytest
from support.playing import box, room
from support.screens import wait_until
from support.solving import gap
from support.training import PIT, QUICK, Raising, quickly

from platform_env import InputError, solve
from platform_env.agents import evaluate, train
from platform_env.agents.loading import load_agent
from platform_env.agents.runs import Run, new_folder
from platform_env.agents.training import plan
from platform_env.agents.training.guide import Guide, find_routes
from platform_env.agents.training.loop import learners
from platform_env.envs.config import EnvConfig
from platform_env.sim.records import FELL, TIMED_OUT


def weights(folder):
    return (folder / "weights.npz").read_bytes()


def test_an_agent_learns_a_level_that_starts_away_from_its_goal(tmp_path):
    result = train(out=tmp_path, level="backtrack", target=0.95, steps=600_000)
    assert result.stopped_by == "target"
    assert Run.load(tmp_path).curve[0].success_rate == 0
    assert evaluate(tmp_path, seed=7, episodes=1).success_rate == 1


def test_a_seed_repeats_its_run(tmp_path):
    policies = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        quickly(tmp_path / name, seed=seed, timing_error_ms=36, steps=1500)
        policies.append(Run.load(tmp_path / name).policy.actor[0][0])
    assert np.array_equal(policies[0], policies[1])
    assert not np.array_equal(policies[0], policies[2])


def test_a_run_folder_stands_alone(tmp_path):
    level, tuning = tmp_path / "mine.txt", tmp_path / "jump.toml"
    level.write_text(PIT["map"])
    tuning.write_text("gravity = 0.45")
    result = quickly(tmp_path / "run", level=level, tuning=tuning, timing_error_ms=20, seed=3)
    level.unlink()
    tuning.unlink()
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    stored = json.loads((moved / "run.json").read_text())
    assert (stored["format"], stored["training"]["seed"]) == (3, 3)
    assert stored["environment"]["tuning"][0]["gravity"] == 0.45
    assert tmp_path.name not in json.dumps(stored)
    assert vars(evaluate(moved, seed=3)).items() > vars(result.evaluation).items()
    assert list((moved / "tensorboard").glob("events.*"))


def test_a_run_is_overwritten_only_when_told_and_other_files_are_kept(tmp_path):
    quickly(tmp_path)
    before = weights(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="already holds a run"):
        quickly(tmp_path, seed=1)
    with pytest.raises(InputError, match="gravty"):
        quickly(tmp_path, overwrite=True, tuning={"gravty": 1})
    assert weights(tmp_path) == before
    quickly(tmp_path, seed=1, overwrite=True)
    assert weights(tmp_path) != before
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_folder_that_is_being_trained_in_is_refused_and_free_afterwards(tmp_path):
    def train_there_too(_):
        for flags in ({}, {"overwrite": True}, {"resume": True}):
            with pytest.raises(InputError, match="another training is writing"):
                quickly(tmp_path, seed=2, **flags)
        return True

    assert quickly(tmp_path, seed=1, callback=train_there_too).stopped_by == "callback"
    assert Run.load(tmp_path).training["seed"] == 1
    assert quickly(tmp_path, resume=True).stopped_by == "steps"


def test_the_folder_is_claimed_before_the_solver_is_asked(tmp_path, monkeypatch):
    def train_there_too(*_):
        return quickly(tmp_path, guide=False)

    monkeypatch.setattr(plan, "find_routes", train_there_too)
    with pytest.raises(InputError, match="another training is writing"):
        quickly(tmp_path)


def test_runs_without_a_folder_each_get_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [new_folder("a b").name for _ in range(3)] == ["a-b", "a-b-2", "a-b-3"]


def test_the_callback_hears_every_check_and_can_stop_the_training(tmp_path):
    heard = []

    def callback(status):
        heard.append(status)
        return len(heard) == 3

    result = quickly(tmp_path, steps=10**9, callback=callback)
    assert (result.stopped_by, result.steps) == ("callback", heard[-1].steps)
    assert [(s.steps, s.seconds, s.success_rate) for s in heard] == Run.load(tmp_path).curve
    assert heard[-1].best_rate == max(status.success_rate for status in heard)
    assert heard[0].record().last_scene().outcome


def test_ctrl_c_keeps_the_best_agent(tmp_path):
    result = quickly(tmp_path, steps=10**9, callback=Raising(KeyboardInterrupt(), 40))
    run = Run.load(tmp_path)
    assert (result.stopped_by, result.steps) == ("interrupt", 2 * 512)
    assert result.success_rate == max(check.success_rate for check in run.curve)


def test_a_killed_run_resumes_with_its_own_settings(tmp_path):
    program = (
        "from platform_env.agents import train\n"
        f"train(out={str(tmp_path)!r}, level={PIT}, settings={QUICK}, steps=10**9, seed=5)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as child:
        try:
            wait_until(lambda: (tmp_path / "run.json").exists() and Run.load(tmp_path).curve[2:])
        finally:
            child.kill()
    before = Run.load(tmp_path).curve
    result = train(out=tmp_path, resume=True, steps=before[-1].steps + 1)
    after = Run.load(tmp_path)
    assert result.steps == before[-1].steps + 512
    assert after.curve[: len(before)] == before
    assert after.training["seed"] == 5
    with pytest.raises(InputError, match="keeps the run's level"):
        train(out=tmp_path, resume=True, level="flat")


def test_a_full_disk_names_the_file_and_keeps_the_last_checkpoint(tmp_path, monkeypatch):
    def fill_up(path, **_):
        path.write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    quickly(tmp_path)
    before = weights(tmp_path)
    monkeypatch.setattr(np, "savez", fill_up)
    with pytest.raises(OSError, match=r"No space left.*weights\.npz"):
        train(out=tmp_path, resume=True, steps=2000)
    assert weights(tmp_path) == before
    assert not list(tmp_path.glob(".*"))


def test_a_level_without_a_route_or_a_goal_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match=r"no route.*misses"):
        quickly(tmp_path / "run", level="double-jump", tuning="ball")
    with pytest.raises(InputError, match="no goal"):
        quickly(tmp_path / "run", level=room())
    assert not (tmp_path / "run").exists()


def test_the_frame_skip_is_lowered_where_it_has_no_route(tmp_path, caplog):
    tuning = {"acceleration": 0.25, "deceleration": 0.25, "air_acceleration": 0}
    level = gap(270, time_limit_seconds=130 / 60)
    assert solve(level, tuning, frame_skip=60).verdict == "no_route"
    quickly(tmp_path, level=level, tuning=tuning, frame_skip=60)
    assert Run.load(tmp_path).config.settings.frame_skip == 2
    assert "training uses 2" in caplog.text


def test_the_guide_spreads_starts_along_the_route_and_leaves_some_at_the_spawn():
    config = EnvConfig.parse({"level": room(box("goal", 1500, 0, 40, 1000))})
    batch = config.make_batch(1000)
    routes, _ = find_routes(config)
    Guide(routes, 0.8, np.random.default_rng(0)).restart(batch, batch.everyone)
    starts = batch.arrays.players["x"]
    assert np.mean(starts == 480) == pytest.approx(0.22, abs=0.04)
    assert np.histogram(starts, 5, (480, 1460))[0].min() > 100


@pytest.mark.parametrize(("outcome", "low", "high"), [(FELL, 0, 0.06), (TIMED_OUT, 0.15, 0.3)])
def test_only_a_stuck_episode_is_retried_from_just_beyond_its_end(outcome, low, high):
    config = EnvConfig.parse({"level": room(box("goal", 1500, 0, 40, 1000))})
    batch = config.make_batch(1000)
    routes, _ = find_routes(config)
    batch.arrays.players["x"], batch.arrays.episodes["outcome"] = 1400, outcome
    Guide(routes, 1, np.random.default_rng(0)).restart(batch, batch.everyone)
    assert low <= np.mean(batch.arrays.players["x"] > 1420) <= high


def test_without_the_guide_the_solver_is_not_asked(tmp_path):
    quickly(tmp_path, level="double-jump", tuning="ball", guide=False)
    assert Run.load(tmp_path).training["guide"] is False


def test_fine_tuning_starts_from_the_generalists_weights(tmp_path):
    quickly(tmp_path, start_from="generalist", settings=QUICK | {"learning_rate": 0})
    tuned, parent = Run.load(tmp_path), load_agent("generalist")
    assert np.array_equal(tuned.policy.actor[0][0], parent.policy.actor[0][0])
    assert tuned.config.version == 1
    assert tuned.config.procedural is None


def test_a_procedural_run_is_evaluated_on_levels_that_it_did_not_train_on(tmp_path):
    quickly(tmp_path, level=None, difficulty="easy", start_level=10, num_levels=5)
    assert load_agent(tmp_path).configure({}).procedural.start_level == 15


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": 95}, "target"),
        ({"steps": 0}, "steps"),
        ({"minutes": float("nan")}, "minutes"),
        ({"settings": {"learning_rat": 0.1}}, "learning_rate"),
        ({"start_from": "generalist", "observation": "pixels"}, "generalist needs observation"),
        ({"start_from": "generalist", "observation": "state"}, "generalist needs observation"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        quickly(tmp_path, **arguments)


def test_imitating_the_expert_wins_a_level_that_so_few_steps_of_ppo_dont(tmp_path):
    def rate(name, **arguments):
        settings = QUICK | {"layers": [64], "imitation_after": 0, "imitation_updates": 400}
        game = {"level": "steps", "timing_error_ms": 36, "settings": settings}
        return quickly(tmp_path / name, **game | arguments).success_rate

    assert rate("taught") > 0.7
    assert rate("unguided", guide=False) < 0.1
    assert rate("ranged", tuning_ranges={"gravity": [0.49, 0.5]}) < 0.1


def test_updates_leave_no_observations_in_cycles():
    """The collector seldom looks at old objects, so those would pile up for hours."""
    chosen = plan.make_plan({"level": PIT}, QUICK, 0, False, None, None, 1)
    with learners() as make_learner:
        learner = make_learner(chosen)
        learner.update()
        last = weakref.ref(learner._model._last_obs)
        gc.disable()
        try:
            learner.update()
            assert last() is None
        finally:
            gc.enable()
