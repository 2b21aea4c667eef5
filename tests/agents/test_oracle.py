import gymnasium as gym
import numpy as np
import pytest

from platform_env import InputError, generate_level, load_level, solve
from platform_env.agents import Oracle, demonstrations, evaluate, make_sb3_env
from platform_env.agents.baselines import SolverAgent
from platform_env.agents.oracle import routes

V1, PROCEDURAL = "PlatformEnv-v1", "PlatformEnv-Procedural-v1"
LEFT, RIGHT = 1, 2
# To the left of the spawn is a pit whose walls are too high to jump.
TRAP = {"map": "....S..G\n" + "#...####\n" * 7 + "########"}


def finish(envs, oracle):
    """Whether each environment wins, in a batch that doesn't reset them."""
    while True:
        *_, terminated, truncated, infos = envs.step(oracle.act())
        if (terminated | truncated).all():
            return infos["is_success"]


@pytest.mark.parametrize("level", ["tower", "ferry", "keys", "ladders", "dash", "stomp"])
def test_the_oracle_wins_with_each_mechanic(level):
    env = gym.make(V1, level=level)
    oracle, ended = Oracle(env), False
    env.reset(seed=0)
    while not ended:
        assert oracle.can_win() is True
        _, _, *endings, info = env.step(oracle.act())
        ended = any(endings)
    assert info["is_success"]
    assert (oracle.act(), oracle.can_win()) == (0, False)


@pytest.mark.parametrize("ranges", [{}, {"gravity": [0.4, 0.5]}])
def test_it_wins_from_wherever_it_says_that_it_can(ranges):
    envs = gym.make_vec(PROCEDURAL, 24, autoreset_mode="Disabled", tuning_ranges=ranges)
    oracle, random = Oracle(envs), np.random.default_rng(0)
    for seed in (0, 100):
        envs.reset(seed=seed)
        for _ in range(25):
            infos = envs.step(random.choice([RIGHT, RIGHT, 5, 0], 24))[4]
        promised = oracle.can_win() | infos["is_success"]
        assert 5 < promised.sum() < 24
        assert np.array_equal(finish(envs, oracle), promised)


def test_it_collects_the_rest_of_the_pickups_after_any_start():
    gems = [{"kind": "pickup", "rect": [x, 50, 20, 20], "name": "gem"} for x in (10, 130, 330, 450)]
    level = {"map": "." * 12 + "\n.....S......\n" + "#" * 12, "goal": {"collect": "gem"}}
    envs = gym.make_vec(V1, 3, level=level | {"boxes": gems}, autoreset_mode="Disabled")
    envs.reset(seed=0)
    for _ in range(8):
        envs.step(np.array([0, LEFT, RIGHT]))
    assert finish(envs, Oracle(envs)).all()


def test_it_goes_on_from_part_of_the_way_through_a_tour_that_takes_several_searches(monkeypatch):
    for module in ("onward", "search.touring"):
        monkeypatch.setattr(f"platform_env.solver.{module}.USUAL_NODES", 20)
    envs = gym.make_vec("PlatformEnv-Collect-v1", 3, autoreset_mode="Disabled")
    first = Oracle(envs)
    envs.reset(seed=0)
    for _ in range(120):
        envs.step(first.act())
    assert finish(envs, Oracle(envs)).all()


def test_a_trapped_environment_is_told_so_after_one_search_and_the_others_play_on(monkeypatch):
    envs = gym.make_vec(V1, 2, level=TRAP, autoreset_mode="Disabled")
    oracle, searches, search = Oracle(envs), [], routes.route_from
    monkeypatch.setattr(routes, "route_from", lambda *a: searches.append(1) or search(*a))
    envs.reset(seed=0)
    safe = envs.get_state(0)
    for _ in range(15):
        envs.step(np.array([LEFT, 0]))
    assert oracle.can_win().tolist() == [False, True]
    assert finish(envs, oracle).tolist() == [False, True]
    assert len(searches) == 2
    envs.set_state(safe, 0)
    assert finish(envs, oracle).all()


@pytest.mark.parametrize("timing_error_ms", [0, 36])
@pytest.mark.parametrize(
    "arguments",
    [
        {"level": {"map": "S..\n###"}},
        {"level": "flat", "max_episode_steps": 3},
        {"level": {"map": "...G\n" + "..H#\n" * 7 + "S.H#\n####"}, "version": 0},
    ],
)
def test_it_promises_no_win_without_a_goal_the_time_or_the_buttons(arguments, timing_error_ms):
    envs = gym.make_vec(V1, 1, timing_error_ms=timing_error_ms, **arguments)
    envs.reset(seed=0)
    assert not Oracle(envs, seconds=0.1).can_win().any()


def test_it_keeps_to_the_time_limit_wrapper_of_a_single_environment():
    needed = len(demonstrations("oracle", level="flat", episodes=1).actions)
    env = gym.make(V1, level="flat", max_episode_steps=needed + 2)
    oracle, answers = Oracle(env), []
    env.reset(seed=0)
    for _ in range(needed + 2):
        answers.append(oracle.can_win())
        env.step(0)
    assert (answers.count(True), oracle.can_win()) == (3, False)
    env.reset()
    assert oracle.can_win()


def test_it_follows_an_sb3_batch_through_new_levels(monkeypatch):
    monkeypatch.setattr("platform_env.sim.batch.SPARE_LEVELS", 0)

    def level(random):
        return generate_level(int(random.integers(1000)), length=1)

    envs, wins = make_sb3_env(V1, 4, seed=0, level=level), []
    oracle = Oracle(envs)
    envs.reset()
    while len(wins) < 24:  # by when levels have been dropped, and their ids used again
        wins += [info["is_success"] for info in envs.step(oracle.act())[3] if "episode" in info]
    assert all(wins)


def test_with_timing_error_it_wins_where_the_route_replayed_blind_loses():
    arguments = {"difficulty": "hard", "timing_error_ms": 36, "frame_skip": 4, "episodes": 20}
    assert evaluate("oracle", **arguments).success_rate >= 0.85
    assert evaluate(SolverAgent(safest=False), **arguments).success_rate <= 0.4


@pytest.mark.parametrize(
    ("level", "frame_skip"),
    [("tower", 8), ("ferry", 4), ("keys", 1), ("ladders", 4), ("dash", 2), ("gems", 4)],
)
def test_with_timing_error_it_wins_with_each_mechanic(level, frame_skip):
    result = evaluate("oracle", level=level, timing_error_ms=36, frame_skip=frame_skip, episodes=4)
    assert result.success_rate >= 0.75


def test_with_timing_error_it_aims_at_the_middle_of_a_jumps_window():
    # `classic` clears this pit from 9 frames, and a press aimed at their middle wins 96%.
    ground = [{"kind": "solid", "rect": [x, 300, 400, 40]} for x in (0, 630)]
    level = {"size": [1030, 340], "spawn": [40, 300], "goal": "right", "boxes": ground}
    assert solve(level).tightest_window == 9
    result = evaluate("oracle", level=level, timing_error_ms=36, frame_skip=1, episodes=40)
    assert result.success_rate >= 0.9


def test_with_timing_error_it_leads_a_straying_learner_on_and_takes_over():
    envs = gym.make_vec(V1, 20, level="gaps", timing_error_ms=36, autoreset_mode="Disabled")
    oracle, random, labels = Oracle(envs), np.random.default_rng(0), []
    envs.reset(seed=0)
    for _ in range(25):
        labels += oracle.act()[oracle.can_win()].tolist()
        envs.step(np.where(random.random(20) < 0.2, random.integers(6, size=20), oracle.act()))
    assert labels.count(0) < len(labels) / 4
    promised = oracle.can_win()
    assert promised.sum() > 10
    assert finish(envs, oracle)[promised].mean() > 0.7


def test_with_timing_error_it_follows_a_snapshot_that_holds_delayed_actions():
    envs = gym.make_vec(V1, 6, level="steps", timing_error_ms=61, autoreset_mode="Disabled")
    oracle = Oracle(envs)
    envs.reset(seed=0)
    for _ in range(6):
        envs.step(np.append(oracle.act()[1:], LEFT))
    envs.set_state(envs.get_state(0))
    assert finish(envs, oracle).all()


def test_a_batch_of_separate_environments_is_refused():
    with pytest.raises(InputError, match=r"native batch.*SyncVectorEnv"):
        Oracle(gym.make_vec(V1, 2, "sync"))


def test_demonstrations_are_what_the_environment_gives(monkeypatch):
    monkeypatch.setattr("platform_env.agents.rollouts.BATCH_SIZE", 2)
    levels = ["flat", "gaps", load_level("flat", time_limit_seconds=0.5)]
    data = demonstrations(lambda _: RIGHT, level=levels, episodes=5)
    assert data.levels.tolist() == [0, 1, 2, 0, 1]
    assert data.outcomes[:3].tolist() == [0, 1, 3]
    env, row = gym.make(V1, level=levels), 0
    for level, length, last in zip(data.levels, data.lengths, data.final_observations, strict=True):
        observation = env.reset(options={"level": level})[0]
        for _ in range(length):
            assert np.array_equal(observation, data.observations[row])
            observation, *results, _ = env.step(data.actions[row])
            assert results == [data.rewards[row], data.terminations[row], data.truncations[row]]
            row += 1
        assert np.array_equal(observation, last)
    assert row == len(data.actions)


def test_the_oracle_wins_hard_levels():
    assert evaluate("oracle", difficulty="hard", episodes=30).success_rate == 1
