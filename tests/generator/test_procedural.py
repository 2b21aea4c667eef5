import hashlib
import json

import gymnasium as gym
import numpy as np
import pytest
from support.randomness import random_buttons

from platform_env import OUTCOMES, InputError, files, generate_level, load_level, solve
from platform_env.envs.config import EnvConfig

ENV_ID = "PlatformEnv-Procedural-v0"
PRESETS = list(files.bundled("tuning"))
# A change here is a change of what a seed means, and so takes a new id version.
DIGESTS = {"easy": "542e915acd79185b", "hard": "d9f9ec6a13c6e53c"}


def levels(count, **arguments):
    batch = EnvConfig.parse({"difficulty": "hard", **arguments}).make_batch(count)
    batch.reset(batch.everyone, {"level": list(range(count))})
    return [batch.level(env) for env in range(count)]


@pytest.mark.parametrize("difficulty", DIGESTS)
def test_seeds_give_the_levels_that_they_gave_at_release(difficulty):
    made = levels(200, difficulty=difficulty) + levels(
        50, difficulty=difficulty, level_tuning="smb"
    )
    text = json.dumps([(level.size, level.spawn, level.to_dict()["boxes"]) for level in made])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[difficulty]


@pytest.mark.parametrize("tuning", PRESETS)
def test_the_boxes_are_the_same_under_every_tuning(tuning):
    assert levels(20, tuning=tuning) == levels(20)


def test_a_level_is_sized_to_its_level_tuning():
    floaty, heavy = (levels(50, level_tuning=name) for name in ("floaty", "heavy"))
    assert sum(level.size[0] for level in floaty) > 1.1 * sum(level.size[0] for level in heavy)


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
@pytest.mark.parametrize("tuning", PRESETS)
def test_the_solvers_route_wins_in_the_procedural_environment(difficulty, tuning):
    # Only version 1 has a button for the dash, and its outcomes are numbers.
    has_dash = tuning == "celeste-dash"
    env_id, goal = ("PlatformEnv-v1", OUTCOMES.index("goal")) if has_dash else (ENV_ID, "goal")
    env = gym.make(env_id, difficulty=difficulty, level_tuning=tuning, frame_skip=1).unwrapped
    for seed, level in enumerate(levels(4, difficulty=difficulty, level_tuning=tuning)):
        env.reset(options={"level": seed})
        infos = [env.step(action)[-1] for action in solve(level, windows=False).actions]
        assert [infos[-1][key] for key in ("is_success", "outcome", "level")] == [True, goal, seed]


@pytest.mark.parametrize(
    "arguments", [{}, {"difficulty": ["easy", "hard"], "level_tuning": ["smb", "floaty"]}]
)
def test_generate_level_gives_the_level_that_is_played(arguments):
    made = [generate_level(seed, **arguments) for seed in range(12)]
    assert made == levels(12, **{"difficulty": "easy"} | arguments)
    assert [load_level(json.loads(json.dumps(level.to_dict()))) for level in made] == made


@pytest.mark.parametrize("seed", [-1, 1.5, "7", 2**53])
def test_generate_level_refuses_a_bad_seed(seed):
    with pytest.raises(InputError, match="seed"):
        generate_level(seed)


@pytest.mark.parametrize("frame_skip", [1, 3, 4])
def test_a_routes_steps_win_at_its_frame_skip(frame_skip):
    for seed in range(3):
        level = generate_level(seed)
        env = gym.make("PlatformEnv-v1", level=level, frame_skip=frame_skip)
        env.reset()
        steps = solve(level, frame_skip=frame_skip).step_actions
        wins = [env.step(action)[-1]["is_success"] for action in steps]
        assert wins == [False] * (len(steps) - 1) + [True]


def test_levels_have_every_kind_of_obstacle_and_go_both_ways():
    made = levels(60)
    kinds = {(box.kind, bool(box.path)) for level in made for box in level.boxes}
    assert kinds >= {("one_way", False), ("hazard", False), ("hazard", True)}
    goals = np.array([level.boxes[0].rect[:2] for level in made]) - [it.spawn for it in made]
    assert min(goals[:, 0]) < -1000 < 1000 < max(goals[:, 0])
    assert (abs(goals[:, 0]) < 400).any(), "a level that turns back ends above its spawn"
    assert len({level.boxes for level in made}) == 60


def test_episodes_are_drawn_from_the_given_seeds():
    envs = gym.make_vec(ENV_ID, 200, start_level=40, num_levels=5, max_episode_steps=1)
    envs.reset(seed=0)
    assert set(envs.step(np.zeros(200, int))[-1]["level"]) == set(range(40, 45))


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
def test_an_exported_level_plays_the_same(observation):
    arguments = {"observation": observation, "reward": "shaped"}
    for seed, level in enumerate(levels(6)):
        own = gym.make(ENV_ID, difficulty="hard", start_level=seed, num_levels=1, **arguments)
        exported = gym.make("PlatformEnv-v0", level=level.to_dict(), **arguments)
        own.reset(seed=0), exported.reset(seed=0)
        for action in random_buttons(np.random.default_rng(seed), 80, 1)[:, 0]:
            for ours, theirs in zip(own.step(action)[:4], exported.step(action)[:4], strict=True):
                np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_snapshot_brings_its_levels_back():
    envs = gym.make_vec(ENV_ID, 16, observation="sensors", max_episode_steps=9)
    envs.reset(seed=0)
    state, actions = envs.get_state(), random_buttons(np.random.default_rng(0), 40, 16)
    first = [envs.step(row)[0] for row in actions]
    envs.set_state(state)
    assert np.array_equal([envs.step(row)[0] for row in actions], first)


@pytest.mark.parametrize("observation", ["sensors", "pixels"])
def test_a_batch_on_every_core_sees_what_a_small_one_sees(observation):
    seen = []
    for size, seed in ((2100, 0), (30, 2070)):
        envs = gym.make_vec(ENV_ID, size, observation=observation, picture_size=16)
        envs.reset(seed=seed)
        seen.append([envs.step(np.full(size, 5))[0][-30:] for _ in range(25)])
    assert np.array_equal(*seen)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"difficulty": "hrad"}, "Did you mean 'hard'"),
        ({"num_levels": -1}, "num_levels"),
        ({"level": "flat"}, "not both"),
        ({"level_tuning": {"jump_speed": 2}}, "jump.height"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        gym.make(ENV_ID, **arguments)
