import hashlib
import json
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

from platform_env import files, generate_level, solve
from platform_env.agents import evaluate
from platform_env.envs.config import EnvConfig
from platform_env.generator.mazes import MAX_CELLS, most_cells
from platform_env.generator.settings import LAYOUTS, MAX_LENGTH, MAZE_OBSTACLES
from platform_env.suite import TASKS, task_id

MAZES, MAZE_TASKS = LAYOUTS[1:], ("Caves", "Collect")


def graph(seed, **controls):
    """Each junction's neighbours, and the maze's record."""
    batch = EnvConfig.parse(controls | {"level": [seed], "reward": "sparse"}).make_batch(1)
    batch.start(batch.everyone)
    maze = batch.catalog.levels._choices.mazes[0]
    steps = (1, int(maze["columns"]), -1, -int(maze["columns"]))
    return maze, {
        cell: [cell + step for side, step in enumerate(steps) if maze["passages"][cell] >> side & 1]
        for cell in maze["junctions"][: maze["count"]].tolist()
    }


def ways(neighbours, way, goal):
    if way[-1] == goal:
        return [way]
    onward = [cell for cell in neighbours[way[-1]] if cell not in way]
    return [each for cell in onward for each in ways(neighbours, [*way, cell], goal)]


def test_seeds_give_the_mazes_that_they_gave_at_release():
    made = [generate_level(seed, **TASKS[task]) for task in MAZE_TASKS for seed in range(30)]
    text = json.dumps([[*level.spawn, *(box.rect for box in level.boxes)] for level in made])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "d380f25f2a7f2922"


def test_a_maze_has_one_way_with_three_corridors_and_two_forks():
    for seed in range(30):
        maze, neighbours = graph(seed, layout="maze", length=9)
        assert sum(map(len, neighbours.values())) == 2 * 9
        (way,) = ways(neighbours, [int(maze["spawn"])], maze["goal"])
        assert (abs(np.diff(way)) == 1).sum() >= 3
        assert sum(len(neighbours[cell]) > 1 + (cell != way[0]) for cell in way[:-1]) >= 2


def test_most_braided_mazes_have_a_loop():
    made = [graph(seed, layout="braided_maze", length=9)[1] for seed in range(20)]
    assert sum(sum(map(len, each.values())) > 2 * 9 for each in made) > 10


@pytest.mark.parametrize("length", [1, 2, 3, 9, 40])
def test_half_of_the_junctions_have_a_gem_that_the_goal_needs(length):
    for seed in range(5):
        level = generate_level(seed, layout="maze", obstacles="pickups", length=length)
        assert len({box.rect for box in level.pickups}) == (length + 1) // 2
        assert level.needed_names == ("gem",)


@pytest.mark.parametrize("tuning", files.bundled("tuning"))
def test_every_preset_beats_its_mazes_from_the_spawn_and_from_the_top_of_any_shaft(tuning):
    controls = {"obstacles": ["gaps", "pillars", "spikes", "enemies", "timed_traps"], "length": 6}
    level = generate_level(1, layout="maze", level_tuning=tuning, difficulty="hard", **controls)
    rungs = sorted((box.rect for box in level.boxes if box.kind == "one_way"), reverse=True)
    tops = {x: (x + width / 2, y) for x, y, width, _ in rungs}
    assert tops
    for spawn in (level.spawn, *tops.values()):
        assert solve(replace(level, spawn=spawn), windows=False).verdict == "beatable"


@pytest.mark.parametrize("task", MAZE_TASKS)
def test_the_route_of_an_exported_maze_wins_and_is_paid_for_the_whole_way(task):
    env = gym.make(task_id(task)).unwrapped
    for seed in range(3):
        env.reset(options={"level": seed})
        route = solve(generate_level(seed, **TASKS[task]), frame_skip=4, windows=False)
        steps = [env.step(action) for action in route.step_actions]
        assert steps[-1][-1]["is_success"]
        assert sum(step[1] for step in steps) == pytest.approx(11, abs=0.3)


@pytest.mark.parametrize("task", MAZE_TASKS)
def test_a_blind_walk_hardly_ever_wins(task):
    assert evaluate("walker", env=task_id(task), episodes=200).success_rate < 0.05


@pytest.mark.parametrize("layout", MAZES)
@pytest.mark.parametrize("length", [1, 2, 5, MAX_LENGTH])
def test_mazes_fit_their_tables_with_a_large_body_and_a_small_jump(layout, length):
    tuning = {"base": "classic", "height": 120, "jump_height": 41, "run_speed": 9}
    arguments = {"layout": layout, "obstacles": MAZE_OBSTACLES, "length": length}
    batch = EnvConfig.parse(arguments | {"level_tuning": tuning}).make_batch(8)
    batch.start(batch.everyone)  # the tests check the kernels' indices
    assert all(batch.level(env).has_goal for env in range(8))
    assert (batch.world.levels["field_cell_size"] == 20).all()
    assert most_cells(length) <= MAX_CELLS
