import copy
import pickle
from contextlib import suppress

import gymnasium as gym
import numpy as np
import pytest

from platform_env import InputError, generate_level, load_level
from platform_env.agents import evaluate, make_sb3_env
from platform_env.envs.config import EnvConfig
from platform_env.generator.settings import OBSTACLES
from platform_env.sim.world.growing import GrowingWorld
from platform_env.sim.world.packing import pack

V1, PROCEDURAL = "PlatformEnv-v1", "PlatformEnv-Procedural-v1"
RUN = 2


def corridor(tiles, **keys):
    return load_level({"map": f"S{'.' * tiles}G\n{'#' * (tiles + 2)}", **keys})


def any_corridor(random):
    tuning = {"run_speed": random.uniform(8, 10)}
    return corridor(
        int(random.integers(1, 4)), time_limit_seconds=random.uniform(5, 9), tuning=tuning
    )


def only(env, count):
    return {"reset_mask": np.arange(count) == env}


def test_a_level_function_is_asked_once_for_each_episode():
    asked = []

    def level(random):
        asked.append(corridor(len(asked) + 1))
        return asked[-1]

    env = gym.make(V1, level=level)
    numbers = [env.reset(seed=0)[1]["level"], env.reset()[1]["level"]]
    assert len(asked) == 3, "and once as the environment is made"
    assert env.unwrapped._batch.level(0) == asked[-1]
    by_option = gym.make(V1)
    assert numbers == [by_option.reset(options={"level": each})[1]["level"] for each in asked[1:]]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batch_with_a_level_function_plays_as_single_environments_do(mode):
    """For long enough that the batch drops the levels and tunings that it has finished with."""
    envs = gym.make_vec(V1, 3, level=any_corridor, autoreset_mode=mode, observe_tuning=True)
    singles = gym.make_vec(
        V1, 3, "sync", {"autoreset_mode": mode}, level=any_corridor, observe_tuning=True
    )
    envs.reset(seed=5), singles.reset(seed=5)
    seen = set()
    for _ in range(220):
        ours, theirs = (each.step(np.full(3, RUN)) for each in (envs, singles))
        for part in range(4):
            np.testing.assert_array_equal(ours[part], theirs[part])
        for key in ("level", "tuning"):
            np.testing.assert_array_equal(ours[4][key], theirs[4][key])
        seen.update(ours[4]["level"].tolist())
    batch = envs.unwrapped._batch
    assert len(seen) > 120
    assert len(batch.world.levels) < 75 > len(batch.tunings)


def test_snapshots_and_copies_keep_the_functions_levels():
    envs = gym.make_vec(V1, 4, level=any_corridor)
    envs.reset(seed=0)
    state, copies = envs.get_state(), [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]

    def played(envs):
        return [envs.step(np.full(4, RUN))[0] for _ in range(150)]

    first = played(envs)
    envs.set_state(state)
    assert all(np.array_equal(played(each), first) for each in (envs, *copies))


def test_a_level_given_to_reset_outranks_the_function_until_the_next_reset():
    envs = gym.make_vec(V1, 2, level=any_corridor)
    envs.reset(seed=0)
    given = envs.reset(options={"level": corridor(1)} | only(0, 2))[1]["level"][0]
    levels = np.array([envs.step(np.full(2, RUN))[-1]["level"] for _ in range(500)])
    assert set(levels[:, 0]) == {given}
    assert len(set(levels[:, 1])) > 70


@pytest.mark.parametrize(
    ("env_id", "answer", "message"),
    [
        (V1, 3, "must return a Level, a dict, a name or a path, but it returned 3"),
        (V1, None, "returned None"),
        (V1, ["flat"], "must return a Level"),
        (V1, "falt", "the level function's answer: .*'flat'"),
        (V1, "ladders", "actions=18"),
        (PROCEDURAL, "flat", "must return a seed"),
        (PROCEDURAL, -1, "seed"),
    ],
)
def test_a_bad_answer_is_refused_and_the_episode_goes_on(env_id, answer, message):
    answers = iter([*(["flat", "flat"] if env_id == V1 else [4]), answer])
    env = gym.make(env_id, level=lambda _: next(answers)).unwrapped
    level = env.reset()[1]["level"]
    before = env.step(RUN)[0]
    with pytest.raises(InputError, match=message):
        env.reset()
    assert np.array_equal(env.observe(), before)
    assert env.step(RUN)[-1]["level"] == level


def test_a_function_that_raises_in_a_batchs_reset_leaves_every_episode_as_it_was():
    lengths = iter(range(1, 12))
    envs = gym.make_vec(V1, 8, level=lambda _: corridor(next(lengths)))
    before = envs.reset(seed=0)[0]
    with pytest.raises(StopIteration):
        envs.reset(options={"tuning": "floaty"})
    assert np.array_equal(envs.observe(), before)
    assert np.array_equal(envs.unwrapped._batch.level(7).size, corridor(9).size)


def test_the_test_split_outranks_a_function():
    env = gym.make(PROCEDURAL, level=lambda _: 3, split="test")
    assert env.reset()[1]["level"] >= 2**40


def test_version_0_never_gives_two_levels_one_number():
    envs, numbers = gym.make_vec("PlatformEnv-v0", 2, max_episode_steps=1), []
    envs.reset(seed=0)
    for seconds in range(1, 90):
        envs.reset(options={"level": corridor(2, time_limit_seconds=seconds)} | only(0, 2))
        numbers.append(envs.step(np.zeros(2, int))[-1]["level"][0])
    assert numbers == list(range(1, 90))


def test_evaluate_says_that_it_takes_no_function():
    with pytest.raises(InputError, match="give a list of the levels"):
        evaluate("random", level=any_corridor)


@pytest.mark.parametrize("level", [[3, 900, 2**45], lambda random: random.choice([3, 900, 2**45])])
def test_the_procedural_id_takes_seeds(level):
    envs = gym.make_vec(PROCEDURAL, 60, level=level)
    assert set(envs.reset(seed=0)[1]["level"]) == {3, 900, 2**45}


def test_seeds_are_stored_played_in_turn_and_held_out():
    config = EnvConfig.parse({"difficulty": "hard", "level": [8, 2], "length": 2})
    assert EnvConfig.from_dict(config.to_dict()) == config
    assert config.games()[0][0] == generate_level(8, difficulty="hard", length=2)
    assert config.held_out().procedural.arguments().keys() & {"level", "start_level"} == {
        "start_level"
    }
    assert config.held_out().procedural.start_level == 9
    assert evaluate("runner", episodes=10, **config.arguments()).distinct_episodes == 2


def test_the_difficulty_can_change_for_one_environment():
    envs = gym.make_vec(PROCEDURAL, 2, level=[5], max_episode_steps=2)
    envs.reset(seed=0)
    envs.reset(options={"difficulty": "hard"} | only(1, 2))
    for _ in range(7):  # through automatic resets
        envs.step(np.zeros(2, int))
    expected = [generate_level(5), generate_level(5, difficulty="hard")]
    assert [envs.unwrapped._batch.level(env) for env in range(2)] == expected


def test_timing_error_given_to_reset_plays_as_one_given_at_the_start():
    changed, made = gym.make(V1).unwrapped, gym.make(V1, timing_error_ms=61).unwrapped
    changed.reset(seed=1)
    exact = changed.get_state()
    assert changed.reset(seed=1, options={"timing_error_ms": 61})[1]["timing_error_ms"] == 61
    made.reset(seed=1)
    other = gym.make(V1).unwrapped
    other.set_state(changed.get_state())
    for action in [2, 2, 5, 5, 1, 0, 3, 2] * 2:
        first, *others = (env.step(action)[0] for env in (made, changed, other))
        assert all(np.array_equal(first, each) for each in others)
    changed.set_state(exact)
    assert changed.step(RUN)[-1]["timing_error_ms"] == 0 < changed.player.vx


def test_ranges_given_to_reset_draw_as_those_given_at_the_start():
    first = {"gravity": [0.4, 0.5], "coyote_seconds": [0, 0.05], "jump_speed": [11, 12]}
    moved = {"coyote_seconds": [0.1, 0.125], "jump_speed": [-14, -13]}
    changed = gym.make_vec(V1, 50, tuning_ranges=first)
    ours = changed.reset(seed=0, options={"tuning_ranges": moved})[1]
    theirs = gym.make_vec(V1, 50, tuning_ranges=first | moved).reset(seed=0)[1]
    for key in first:
        np.testing.assert_array_equal(ours[f"tuning_{key}"], theirs[f"tuning_{key}"])
    assert ours["tuning_jump_speed"].min() >= 13 > changed.reset()[1]["tuning_jump_speed"].max()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tuning_ranges": {"run_speed": [4, 6]}}, "can't add one"),
        ({"tuning_ranges": {"width": [20, 1e9]}}, "width"),
        ({"tuning_ranges": {"width": [20, 700]}}, "inside a wall"),
        ({"timing_error_ms": 900}, "timing_error_ms"),
        ({"timing_error_ms": [0, 36]}, "one timing_error_ms"),
        ({"difficulty": "hard"}, "only procedural levels"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        gym.make(V1, tuning_ranges={"width": [20, 30]}).reset(options=options)


def test_one_environment_of_the_sb3_batch_can_be_reset():
    envs = make_sb3_env(PROCEDURAL, 3, seed=0, level=[5], tuning_ranges={"gravity": [0.5, 0.5]})
    envs.reset()
    before = envs.step(np.full(3, RUN))[0]
    options = {"difficulty": "hard", "timing_error_ms": 36, "tuning_ranges": {"gravity": [0.3] * 2}}
    ((observation, info),) = envs.env_method("reset", options=options, indices=1)
    assert (info["timing_error_ms"], info["tuning_gravity"]) == (36, 0.3)
    assert np.array_equal(envs._batch.observe(), [before[0], observation, before[2]])
    assert envs._batch.level(1) == generate_level(5, difficulty="hard")


def test_a_level_added_to_a_world_has_the_rows_that_it_would_be_packed_with():
    controls = {"obstacles": OBSTACLES, "level_tuning": "celeste-dash"}
    levels = [generate_level(seed, **controls) for seed in range(9)]
    worlds = [GrowingWorld(pack(levels[:1], with_distances=True))]
    for level in levels[1:]:
        worlds.append(worlds[-1].plus(pack([level], with_distances=True)))
    for older in worlds:  # which must leave the tables that they share as they are
        older.plus(pack([load_level("dodge")], with_distances=True))
    for count, grown in enumerate(worlds, 1):
        for ours, whole in zip(grown.world, pack(levels[:count], with_distances=True), strict=True):
            np.testing.assert_array_equal(ours, whole)


def test_a_new_level_for_one_environment_packs_no_other(monkeypatch):
    envs = gym.make_vec(V1, 40)
    envs.reset(seed=0, options={"level": [corridor(tiles) for tiles in range(1, 41)]})
    packed = []
    monkeypatch.setattr(
        "platform_env.sim.world.level_sets.pack",
        lambda levels, **keywords: packed.extend(levels) or pack(levels, **keywords),
    )
    new = [corridor(2, lives=2, time_limit_seconds=seconds) for seconds in range(1, 120)]
    for level in new:
        envs.reset(options={"level": level} | only(7, 40))
    assert packed == new
    expected = [corridor(7), new[-1], corridor(9)]
    assert [envs.unwrapped._batch.level(env) for env in (6, 7, 8)] == expected


WALLED_IN = {"map": "S.G\n###", "tuning": {"width": 500}}


def test_a_level_can_be_checked_before_a_function_gives_it():
    envs = gym.make_vec(V1, 2, level=any_corridor)
    before = envs.reset(seed=0)[0]
    assert envs.check_level("gaps") == load_level("gaps")
    for level, message in ((WALLED_IN, "inside a wall"), ("ladders", "actions=18")):
        with pytest.raises(InputError, match=message):
            envs.check_level(level)
    assert np.array_equal(envs.observe(), before)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "SB3"])
def test_a_step_in_which_a_level_is_refused_can_be_taken_again(mode):
    def played(bad_answers):
        pool, results = [], []
        arguments = {"level": lambda random: pool.pop() if pool else any_corridor(random)}
        if mode == "SB3":
            envs = make_sb3_env(V1, 3, seed=0, **arguments)
            envs.reset()
        else:
            envs = gym.make_vec(V1, 3, autoreset_mode=mode, **arguments)
            envs.reset(seed=0)
        pool += [WALLED_IN] * bad_answers
        while len(results) < 12:
            with suppress(InputError):
                *arrays, infos = envs.step(np.full(3, RUN))
                returns = [info["episode"]["r"] for info in infos if "terminal_observation" in info]
                results.append([*(array.tolist() for array in arrays), returns])
        assert not pool
        return results

    assert played(2) == played(0)


def test_a_lost_life_shows_in_every_kind_of_environment():
    level = load_level({"map": "S...G\n#...#", "lives": 3})
    env, envs = gym.make(V1, level=level).unwrapped, gym.make_vec(V1, 2, level=level)
    sb3, lives = make_sb3_env(V1, 2, level=level), []
    env.reset(), envs.reset(), sb3.reset()
    while env.lives > 1:
        env.step(RUN), envs.step(np.array([RUN, 0])), sb3.step(np.array([RUN, 0]))
        assert envs.lives.tolist() == sb3.get_attr("lives") == [env.lives, 3]
        lives.append(env.lives)
    assert list(dict.fromkeys(lives)) == [3, 2, 1]


def test_a_levels_id_is_its_number_in_info_even_if_its_spawn_needs_room():
    cramped = load_level({"map": "#S..G\n#####", "tuning": {"width": 50}})
    env = gym.make(V1).unwrapped
    for level in (load_level("gaps"), generate_level(3), cramped):
        assert env.reset(options={"level": level})[1]["level"] == level.id
        assert gym.make(V1, level=lambda _, own=level: own).reset()[1]["level"] == level.id
    assert env._batch.level(0).spawn != cramped.spawn
    assert load_level(cramped, name="other").id == cramped.id != load_level(cramped, lives=2).id


def test_ids_are_the_released_numbers():
    info = gym.make(V1).reset(options={"level": corridor(3), "tuning": "floaty"})[1]
    assert (info["level"], info["tuning"]) == (251273588730804, 48031461137801)
    levels = [
        corridor(3, theme="cave"),
        corridor(3, tuning="celeste-dash"),
        corridor(3, tuning="smb"),
    ]
    levels += [generate_level(3, obstacles=name) for name in (None, "slopes", "enemies")]
    assert [level.id for level in levels] == [
        11439834989482,
        40853819289073,
        98133456815009,
        37486755175005,
        255889016616920,
        159300551728872,
    ]


@pytest.mark.parametrize(
    ("env_id", "options", "others"),
    [
        (V1, {}, {"level": corridor(30)}),
        (V1, {"level": corridor(3), "tuning": "floaty"}, {"level": corridor(30), "tuning": "smb"}),
        (V1, {"level": corridor(3, tuning="smb"), "timing_error_ms": 36}, {}),
        ("PlatformEnv-v0", {"level": corridor(3)}, {"level": corridor(30)}),
        (PROCEDURAL, {"difficulty": "hard", "tuning": "floaty"}, {"tuning": "smb"}),
    ],
)
def test_one_snapshot_goes_into_any_slot_and_leaves_the_others(env_id, options, others):
    source = gym.make_vec(env_id, 3)
    envs, untouched = (gym.make_vec(env_id, 4) for _ in range(2))
    source.reset(seed=1, options=options), source.step(np.full(3, RUN))
    envs.reset(seed=9, options=others), untouched.reset(seed=9, options=others)
    envs.set_state(source.get_state(2), [1, 3])
    for action in np.random.default_rng(0).choice([RUN, 5], 150):  # through automatic resets
        ours, theirs, kept = (
            e.step(np.full(e.num_envs, action)) for e in (envs, source, untouched)
        )
        for part in range(4):
            expected = [kept[part][0], theirs[part][2], kept[part][2], theirs[part][2]]
            np.testing.assert_array_equal(ours[part], expected)
        assert env_id.endswith("v0") or ours[4]["level"][3] == theirs[4]["level"][2]


def test_a_single_environment_and_a_batch_share_snapshots():
    env, envs = gym.make(PROCEDURAL).unwrapped, gym.make_vec(PROCEDURAL, 3)
    env.reset(seed=1), env.step(RUN)
    envs.set_state(env.get_state())
    assert np.array_equal(envs.observe(), [env.observe()] * 3)
    after = envs.step(np.array([0, 1, 5]))[0]
    env.set_state(envs.get_state(2))
    assert np.array_equal(env.observe(), after[2])
    for state, indices, message in (
        (envs.get_state(), 1, "get_state.index."),
        (env.get_state(), 3, "an index"),
        (env.get_state(), [True, False, True], "an index"),
    ):
        with pytest.raises(InputError, match=message):
            envs.set_state(state, indices)
    assert np.array_equal(envs.observe(), after)
