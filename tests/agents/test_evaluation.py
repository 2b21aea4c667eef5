import json
import shutil
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from scipy.stats import binomtest
from support.playing import RIGHT
from support.training import RELEASED

from platform_env import InputError, files, load_level, solve
from platform_env.agents import evaluate, sweep, watch
from platform_env.agents.evaluation import wilson_interval
from platform_env.agents.generalist import WEIGHTS as GENERALIST
from platform_env.agents.loading import load_agent
from platform_env.agents.policy import Policy
from platform_env.envs.config import EnvConfig
from platform_env.replay import Replay
from platform_env.sim.actions import MIRRORED

STORED_RUN = RELEASED / "run-1"


@pytest.mark.parametrize(("wins", "trials"), [(0, 10), (1, 1), (37, 100), (990, 1000)])
def test_the_interval_is_wilsons(wins, trials):
    expected = binomtest(wins, trials).proportion_ci(method="wilson")
    assert wilson_interval(wins / trials, trials) == pytest.approx(expected, abs=1e-6)


def test_identical_episodes_count_once_and_are_pointed_out():
    same = evaluate("runner", level="flat", episodes=50)
    varied = evaluate("runner", level="flat", episodes=50, timing_error_ms=36)
    assert (same.distinct_episodes, varied.distinct_episodes) == (1, 50)
    assert same.interval[0] < 0.3 < 0.9 < varied.interval[0]
    assert "Nothing was random" in str(same)
    assert "Nothing was random" not in str(varied)


def test_outcomes_add_up_and_a_seed_repeats_them():
    first, again, other = (
        evaluate("random", level="gaps", episodes=1100, seed=seed) for seed in (1, 1, 2)
    )
    assert sum(first.outcomes.values()) == 1100
    assert first == again != other


def test_levels_take_equal_turns():
    assert evaluate(lambda _: RIGHT, level=["flat", "gaps"], episodes=10).outcomes["goal"] == 5


def test_the_solver_wins_without_timing_error():
    assert evaluate("solver", level=["tower", "ferry"], episodes=2).success_rate == 1


def test_a_watched_episode_is_the_one_that_was_evaluated(tmp_path):
    arguments = {"level": "flat", "timing_error_ms": 61, "seed": 4}
    watch("runner", tmp_path / "one.replay", **arguments)
    seconds = evaluate("runner", episodes=1, **arguments).seconds_to_goal
    assert len(Replay.load(tmp_path / "one.replay").actions) == round(seconds * 60)


def test_a_weaker_jump_lowers_the_rate():
    rates = [evaluate(STORED_RUN, tuning={"jump_speed": s}, episodes=200) for s in (12, 8)]
    assert rates[0].success_rate > 0.9
    assert rates[1].success_rate == 0


def test_an_agent_with_another_observation_is_refused_by_name():
    with pytest.raises(InputError, match="run-1 needs observation='state'"):
        evaluate(STORED_RUN, observation="sensors")


def edited(change):
    def damage(folder):
        record = json.loads((folder / "run.json").read_text())
        change(record)
        (folder / "run.json").write_text(json.dumps(record))

    return damage


def with_arrays(**changes):
    def damage(folder):
        with np.load(STORED_RUN / "weights.npz") as stored:
            np.savez(folder / "weights.npz", **{**stored, **changes})

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "run.json").unlink(), "not a run folder"),
        (lambda folder: (folder / "run.json").write_text('{"kind": "ru'), "cut off"),
        (lambda folder: (folder / "weights.npz").unlink(), "missing or damaged"),
        (lambda folder: (folder / "weights.npz").write_bytes(b"PK\3\4"), "missing or damaged"),
        (edited(lambda record: record.update(format=99)), "Upgrade"),
        (edited(lambda record: record.pop("environment")), "damaged"),
        (edited(lambda record: record["environment"].update(frame_skip=0)), "frame_skip"),
        (with_arrays(shift=np.array([print], object)), "missing or damaged"),
        (edited(lambda record: record["environment"].pop("level")), "has no level"),
        (edited(lambda record: record["environment"].pop("frame_skip")), "environment, frame_skip"),
        (edited(lambda record: record["environment"].update(level=["flat"])), "level: .*damaged"),
        (edited(lambda record: record["environment"].update(version=7)), "version"),
        (
            edited(lambda record: record["environment"]["tuning"][0].update(base="a")),
            "another file",
        ),
        (edited(lambda record: record["training"].update(seed="0")), "training, seed"),
        (
            edited(lambda record: record["training"]["settings"].update(epochs=0)),
            "settings: epochs",
        ),
        (edited(lambda record: record["curve"][1].update(steps="9")), "curve, entry 2, steps"),
        (with_arrays(mirror=np.full(41, 99)), "damaged"),
        (with_arrays(heading=np.zeros(1)), "damaged"),
        (with_arrays(scale=np.full(41, "1")), "damaged"),
        (with_arrays(actor_0_bias=np.zeros(3)), "damaged"),
        (with_arrays(critic_0_bias=np.zeros(3)), "damaged"),
        (with_arrays(scale=np.full(41, np.nan)), "damaged"),
    ],
)
def test_a_damaged_run_gets_a_message(tmp_path, damage, message):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    damage(folder)
    with pytest.raises(InputError, match=message) as refusal:
        evaluate(folder)
    assert "run.json" in str(refusal.value) or "weights.npz" in str(refusal.value)


def test_a_flipped_bit_in_the_weights_is_named_or_changes_nothing(tmp_path):
    path, whole = tmp_path / "weights.npz", (STORED_RUN / "weights.npz").read_bytes()
    sound, random = Policy.load(STORED_RUN / "weights.npz"), np.random.default_rng(0)
    observations, refusals = random.normal(size=(5, 41)).astype(np.float32), 0
    # The first entry's headers, the archive's directory, and anywhere.
    places = [
        *range(200),
        *range(len(whole) - 400, len(whole)),
        *random.integers(len(whole), size=50),
    ]
    for place in places:
        flipped = bytearray(whole)
        flipped[place] ^= 1 << int(random.integers(8))
        path.write_bytes(flipped)
        try:
            assert np.array_equal(
                Policy.load(path).logits(observations), sound.logits(observations)
            )
        except InputError as error:
            assert "weights.npz" in str(error)
            refusals += 1
    assert refusals > 200


def test_the_generalist_is_small_and_beats_unseen_levels_that_the_runner_does_not():
    assert GENERALIST.stat().st_size < 2_000_000
    levels = {"difficulty": "easy", "num_levels": 100, "episodes": 100}
    assert evaluate("generalist", **levels).success_rate > 0.85
    assert evaluate("runner", **levels).success_rate < 0.4


def test_the_generalist_plays_a_mirrored_level_the_same_way():
    rows = ["............", "......==...G", "..S.^...#..#", "#####..#####"]
    logits = []
    for lines, action in ((rows, 2), ([row[::-1] for row in rows], 1)):
        arguments = {**load_agent("generalist").defaults, "frame_skip": 1}
        level = {"map": "\n".join(["." * 12, *lines])}
        batch = EnvConfig.parse({"level": level, **arguments}).make_batch(1)
        observations = batch.step([action])[0]
        observations[:, 0] = 0  # x is the body's left edge, which has no mirror image
        logits.append(load_agent("generalist").policy.logits(observations)[0])
    assert logits[0] == pytest.approx(logits[1][MIRRORED], abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        ({"tuning": {"jump_speed": 20}}, "a jump height of 9.75 tiles"),
        ({"timing_error_ms": 100}, "a timing error of 100 ms"),
        ({"tuning": {"air_jumps": 3}}, "more than 2 air jumps"),
        ({"tuning": ["classic", {"platform_momentum": 1}]}, "never trained with platform_momentum"),
    ],
)
def test_the_generalist_warns_outside_its_ranges(caplog, arguments, warning):
    evaluate("generalist", episodes=2, **arguments)
    assert warning in caplog.text
    assert "--agent expert" in caplog.text


def test_the_generalist_knows_every_preset_and_the_mechanics_of_the_bundled_levels(caplog):
    brief = {"episodes": 200, "max_episode_steps": 1}
    evaluate("generalist", level="flat", tuning=list(files.bundled("tuning")), **brief)
    evaluate("generalist", level=list(files.bundled("level")), **brief)
    assert "never trained" not in caplog.text


def test_without_torch_agents_play_and_training_names_its_extra(tmp_path):
    program = (
        "import sys; sys.modules['torch'] = sys.modules['tensorboard'] = None\n"
        "from platform_env.agents import evaluate\n"
        "from platform_env.cli import main\n"
        "print(evaluate('generalist', level='flat', episodes=1).success_rate)\n"
        "main(['train'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.returncode) == ("1.0\n", 2)
    assert "needs the 'train' extra" in done.stderr


def test_a_function_that_always_plays_alike_counts_once_on_each_level():
    levels = ["flat", "gaps"]
    assert evaluate(lambda _: RIGHT, level=levels, episodes=9).distinct_episodes == 2
    random = np.random.default_rng(0)
    assert evaluate(lambda _: random.integers(6), level=levels, episodes=9).distinct_episodes == 9


def test_a_sweep_gives_a_function_the_interval_that_evaluate_does(tmp_path):
    random = np.random.default_rng(0)
    arguments = {"level": "flat", "timing_error_ms": 0, "episodes": 30}
    for name, function, distinct in (
        ("steady", lambda _: RIGHT, 1),
        ("restless", lambda _: random.choice([RIGHT, RIGHT, 0]), 30),
    ):
        (cell,) = sweep({"run_speed": [5]}, agent=function, out=tmp_path / name, **arguments).cells
        assert cell.interval == evaluate(function, **arguments).interval
        assert cell.interval == wilson_interval(1.0, distinct)


def test_the_solver_says_when_it_has_nothing_to_play(caplog):
    weak = {"base": "classic", "jump_speed": 3}
    assert evaluate("solver", level="gaps", tuning=weak, episodes=1).outcomes["timeout"] == 1
    assert "no route to play" in caplog.text


def test_weights_from_another_run_are_named(tmp_path):
    shutil.copytree(STORED_RUN, tmp_path / "run")
    shutil.copy(GENERALIST, tmp_path / "run")
    with pytest.raises(InputError, match="weights are from another run"):
        evaluate(tmp_path / "run")


class Reciter:
    """Plays a route from memory, as a recurrent model could. Its state is laid out as an LSTM's."""

    def __init__(self, actions):
        self.actions = np.array(actions)

    def predict(self, observations, state=None, episode_start=None, deterministic=False):
        steps = np.zeros((1, len(observations)), int) if state is None else state[0]
        steps = steps if episode_start is None else steps * ~episode_start
        return self.actions.take(steps[0], mode="clip"), (steps + 1,)


def test_a_recurrent_model_keeps_its_memory_while_other_episodes_end(monkeypatch):
    monkeypatch.setattr("platform_env.agents.rollouts.BATCH_SIZE", 4)
    model = Reciter(solve("steps", frame_skip=4, windows=False).step_actions)
    levels = [load_level("steps", time_limit_seconds=0.5), "steps"]
    outcomes = evaluate(model, level=levels, episodes=10).outcomes
    assert (outcomes["timeout"], outcomes["goal"]) == (5, 5)


@pytest.mark.parametrize(
    ("arguments", "levels"),
    [
        ({"difficulty": "easy"}, 1),
        ({"env": "PlatformEnv-Timing-v1"}, 1),
        ({"level": ["flat", "gaps", "steps", "tower"]}, 1),
        ({"level": ["flat", "gaps", "steps"]}, 3),
    ],
)
def test_no_ghost_is_alone_on_its_level(monkeypatch, tmp_path, arguments, levels):
    shown = []
    monkeypatch.setattr(
        "platform_env.render.show_replays", lambda replays, *_, **__: shown.append(replays)
    )
    for flags in ({}, {"ghosts": True, "episodes": 6}):
        watch("random", tmp_path / "a.gif", max_episode_steps=3, **flags, **arguments)
    (alone,), ghosts = shown
    assert (len(ghosts), len({ghost.level for ghost in ghosts})) == (6, levels)
    assert ghosts[0].level == alone.level


@pytest.mark.parametrize(("error_ms", "is_told"), [(0, True), (36, False)])
def test_ghosts_that_are_all_alike_get_a_note(error_ms, is_told, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr("platform_env.render.show_replays", lambda *_, **__: None)
    watch("runner", tmp_path / "a.gif", ghosts=True, timing_error_ms=error_ms, max_episode_steps=9)
    assert ("Nothing was random" in caplog.text) == is_told


@pytest.mark.parametrize("reward", ["shaped", "sparse"])
def test_each_level_has_the_rate_and_return_that_its_environment_gives(monkeypatch, reward):
    monkeypatch.setattr("platform_env.agents.rollouts.BATCH_SIZE", 4)
    names = ["gaps", "flat", "steps"]
    result = evaluate(lambda _: RIGHT, level=names, episodes=7, reward=reward)
    assert [(each.level, each.episodes) for each in result.levels] == [(0, 3), (1, 2), (2, 2)]
    for name, own in zip(names, result.levels, strict=True):
        env = gym.wrappers.RecordEpisodeStatistics(
            gym.make("PlatformEnv-v1", level=name, reward=reward)
        )
        info = env.reset()[1]
        while "episode" not in info:
            info = env.step(RIGHT)[4]
        assert own.success_rate == info["is_success"]
        assert own.mean_return == pytest.approx(info["episode"]["r"])
    total = sum(each.episodes * each.mean_return for each in result.levels)
    assert result.mean_return == pytest.approx(total / 7)


def test_the_experts_returns_are_given_by_seed():
    result = evaluate("expert", difficulty="easy", length=1, level=[9, 4], episodes=2)
    assert [each.level for each in result.levels] == [4, 9]
    assert [each.mean_return for each in result.levels] == pytest.approx([10.5, 10.5], abs=0.5)
