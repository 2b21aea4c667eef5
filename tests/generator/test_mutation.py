from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from platform_env import InputError, files, generate_level, load_level, mutate_level
from platform_env.generator.settings import OBSTACLES


def difference(before, after):
    old, new = Counter(before.boxes), Counter(after.boxes)
    return list((old - new).elements()), list((new - old).elements())


@pytest.mark.parametrize("name", [*files.bundled("level"), 0, 1])
def test_each_of_a_chain_of_edits_is_small_and_leaves_a_level_that_starts_alike(name):
    controls = {"obstacles": OBSTACLES, "level_tuning": "celeste-dash"}
    first = level = load_level(name) if isinstance(name, str) else generate_level(name, **controls)
    random = np.random.default_rng(0)
    for _ in range(40):
        level, before = mutate_level(level, random), level
        gone, come = difference(before, level)
        assert (len(gone), len(come)) in ((1, 1), (1, 0), (0, 1))
        if gone and come:
            assert np.abs(np.subtract(gone[0].rect, come[0].rect)).max() <= level.tile_size + 1e-6
        assert level.has_goal
    assert load_level(level.to_dict()) == level
    envs = gym.make_vec("PlatformEnv-v1", 2, level=[first, level], reward="sparse")
    envs.reset(options={"level": [0, 1]})
    envs.step(np.zeros(2, int))
    assert envs._batch.player(0) == envs._batch.player(1)


def test_a_seed_repeats_its_edit_and_every_kind_of_edit_comes_up():
    level, kinds = load_level("ferry"), set()
    assert mutate_level("ferry", 3) == mutate_level(level, np.random.default_rng(3))
    for seed in range(200):
        gone, come = difference(level, mutate_level(level, seed))
        if not (gone and come):
            kinds.add("removed" if gone else "added")
        elif gone[0].rect == come[0].rect:
            kinds.add("retimed")
        else:
            kinds.add("moved" if gone[0].rect[2:] == come[0].rect[2:] else "resized")
    assert kinds == {"removed", "added", "retimed", "moved", "resized"}


def test_the_goal_is_never_covered():
    level, random = load_level({"map": "......\nS...G.\n######"}), np.random.default_rng(0)
    for _ in range(300):
        level = mutate_level(level, random)
        ((x, y, width, height),) = (box.rect for box in level.boxes if box.kind == "goal")
        for left, top, across, down in (b.rect for b in level.boxes if b.kind == "solid"):
            assert not (x - across < left < x + width and y - down < top < y + height)


def test_a_level_with_no_room_for_an_edit_is_refused():
    with pytest.raises(InputError, match="no room for an edit"):
        mutate_level({"map": "S\n#"}, 0)


@pytest.mark.parametrize("random", ["a", -1, 0.5, None])
def test_what_is_neither_a_generator_nor_a_seed_is_refused(random):
    with pytest.raises(InputError, match="the seed `random`"):
        mutate_level("gaps", random)
