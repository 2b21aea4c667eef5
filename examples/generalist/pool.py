"""The levels that the generalist trains on, each with the oracle's way through it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from generalist.sketches import sketch
from generalist.tunings import draw_tuning
from platform_env import InputError, Level, Tuning, generate_level, mutate_level
from platform_env.agents.generalist import ARGUMENTS
from platform_env.agents.oracle.teacher import Teacher
from platform_env.envs.config import EnvConfig
from platform_env.generator.jump_limits import measure_limits
from platform_env.generator.settings import OBSTACLES, PROCEDURAL_KEYS
from platform_env.sim.actions import ACTIONS
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, WON, Array
from platform_env.suite import TASKS

SEEDS = (2**32, 2**39)  # above all that the default draws, and below the test levels
LEVELS_FOR_A_TUNING = 16
SEARCH_SECONDS = 0.03  # a level whose route takes longer to find is dropped
FEWEST_STEPS, MOST_STEPS, STEPS_BETWEEN_STARTS = 30, 900, 5
SEEN = ARGUMENTS | {"actions": len(ACTIONS)}


class Lesson(NamedTuple):
    level: Level
    source: str
    observations: Array  # before each step of the oracle's
    actions: Array
    starts: Array  # Player records along its way


def lessons(random: np.random.Generator) -> Iterator[Lesson]:
    """Without end. Those with one tuning come together, which spares measuring it again."""
    while True:
        tuning = draw_tuning(random)
        drawn = []
        for _ in range(LEVELS_FOR_A_TUNING):
            with suppress(InputError):
                level, source = _draw(random, tuning)
                Batch.of(level)  # which refuses a spawn in a wall
                drawn.append((level, source))
        if drawn:
            yield from _taught(drawn)


def pool(seed: int, size: int) -> list[Lesson]:
    return list(islice(lessons(np.random.default_rng(seed)), size))


def _draw(random: np.random.Generator, tuning: Tuning) -> tuple[Level, str]:
    choice, seed = random.random(), int(random.integers(*SEEDS))
    if choice < 0.66:
        level, source = sketch(random, tuning, measure_limits((tuning,))[0]), "sketch"
    elif choice < 0.84:
        level, source = generate_level(seed, **_controls(random, tuning)), "procedural"
    else:
        source = str(random.choice([name for name in TASKS if "obstacles" in TASKS[name]]))
        controls = {key: value for key, value in TASKS[source].items() if key in PROCEDURAL_KEYS}
        return generate_level(seed, **controls), source
    for _ in range(random.integers(1, 8) * (random.random() < 0.35)):
        level = mutate_level(level, random)
    return level, source


def _controls(random: np.random.Generator, tuning: Tuning) -> dict[str, Any]:
    controls = {"difficulty": "hard", "level_tuning": tuning}
    if (choice := random.random()) < 0.4:
        return controls
    if choice < 0.55:
        return controls | {"layout": "maze", "length": [2, 6]}
    names = [name for name in OBSTACLES if name != "dashes" or tuning.get("dash_speed")]
    return controls | {"obstacles": random.choice(names, 3).tolist(), "length": [2, 4]}


def _taught(drawn: list[tuple[Level, str]]) -> Iterator[Lesson]:
    config = EnvConfig.parse({"level": [level for level, _ in drawn], "reward": "sparse", **SEEN})
    batch = config.make_batch(len(drawn))
    batch.pin_levels(batch.everyone)
    batch.start(batch.everyone)
    teacher, steps, lengths = Teacher(batch, SEARCH_SECONDS), [], np.zeros(batch.size, int)
    while (is_running := batch.outcomes == RUNNING).any() and len(steps) < MOST_STEPS:
        chosen, can_win = teacher.advise()
        batch.set_frame_limits(~can_win, 0)
        steps.append((batch.observe().astype(np.float16), chosen, batch.players.copy()))
        lengths += is_running
        batch.advance(chosen)
    observations, actions, players = map(np.stack, zip(*steps, strict=True))
    for env in np.flatnonzero((batch.outcomes == WON) & (lengths >= FEWEST_STEPS)):
        own, starts = np.s_[: lengths[env], env], np.s_[: lengths[env] : STEPS_BETWEEN_STARTS, env]
        columns = observations[own], actions[own], players[starts]
        yield Lesson(*drawn[env], *(column.copy() for column in columns))
