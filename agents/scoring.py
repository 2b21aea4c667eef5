"""An agent's score on the suite's levels, between random play and a reference player."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib import resources
from typing import Any

import numpy as np

from platform_env.agents.evaluation import wilson_interval
from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.errors import InputError, located, unknown
from platform_env.generator.settings import SPLITS, TEST_LEVELS
from platform_env.notes import report_notes
from platform_env.sim.records import WON, Array
from platform_env.sim.settings import one_or_more
from platform_env.suite import TASKS, TRAINING_LEVELS, task_id
from platform_env.text import table
from platform_env.validation import whole_number

# Measured by benchmarks/suite.py. They are fixed, so that scores compare between releases.
REFERENCES = resources.files("platform_env.configs") / "suite" / "references.json"
SEEDS = dict(zip(SPLITS, (range(TRAINING_LEVELS), TEST_LEVELS), strict=True))


@dataclass(frozen=True)
class LevelScore:
    seed: int
    success_rate: float
    random_rate: float | None = None  # these three are known of test levels alone
    reference_rate: float | None = None
    score: float | None = None  # None too where the reference does no better than random play


@dataclass(frozen=True)
class TaskScore:
    success_rate: float
    score: float  # 0 for random play, and 1 for the reference
    interval: tuple[float, float]  # of the score: 95%, with each level as one trial
    frame_skip: int
    levels: tuple[LevelScore, ...]


@dataclass(frozen=True)
class Score:
    tasks: dict[str, TaskScore]
    score: float  # the mean over those tasks
    interval: tuple[float, float]
    split: str = "test"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        def row(name: str, rate: str, it: "TaskScore | Score") -> list[str]:
            return [name, rate, f"{it.score:z.2f}", "{:z.2f} to {:z.2f}".format(*it.interval)]

        rows = [row(name, f"{it.success_rate:.1%}", it) for name, it in self.tasks.items()]
        mean = [row(f"Mean of {len(rows)}", "", self)] * (len(rows) > 1)
        heading = "Task" if self.split == "test" else "Task (training levels)"
        return table([[heading, "Success", "Score", "95% interval"], *rows, *mean])


def score(
    agent: AgentLike | Mapping[str, AgentLike],
    *,
    tasks: str | Sequence[str] | None = None,
    episodes: int = 10,
    seed: int = 0,
    sample: bool = False,
    frame_skip: int | None = None,
    split: str = "test",
) -> Score:
    """Play `episodes` on each level of the `split`, in these tasks or all that the agent can play.

    `agent` is any that `evaluate` takes, or a dict with one for each task. In a path, "{task}"
    stands for the task's name.
    """
    if split not in SPLITS:
        raise unknown("split", split, SPLITS)
    given = agent if isinstance(agent, Mapping) else TASKS
    names = list(dict.fromkeys(map(_task, given if tasks is None else one_or_more("tasks", tasks))))
    episodes = whole_number("episodes", episodes, 1, 10_000)
    references = json.loads(REFERENCES.read_bytes())
    scores = {}
    refused: dict[str, list[str]] = {}  # the tasks, by the reason
    for name in names:
        try:
            with located(name):
                player = load_agent(_agent_for(agent, name), sample=sample)
                rates, own_skip = level_rates(player, name, episodes, seed, frame_skip, split)
            scores[name] = _scored(rates, own_skip, split, **references[name])
        except InputError as refusal:
            if tasks is not None:
                raise
            refused.setdefault(str(refusal).removeprefix(f"{name}: "), []).append(name)
    refusals = [f"{', '.join(each)}: {reason}" for reason, each in refused.items()]
    if not scores:
        raise InputError(refusals[0] if refusals else "there is no task to score. Give an agent.")
    report_notes(f"Not scored: {refusal}" for refusal in refusals)
    means = np.array([each.score for each in scores.values()])
    # The tasks are independent, so their margins add as squares.
    margins = np.array([each.interval for each in scores.values()]) - means[:, None]
    below, above = np.linalg.norm(margins, axis=0) / len(means)
    mean = float(means.mean())
    return Score(scores, mean, (mean - float(below), mean + float(above)), split)


def level_rates(
    agent: AgentLike,
    task: str,
    episodes: int,
    seed: int,
    frame_skip: int | None = None,
    split: str = "test",
) -> tuple[Array, int]:
    """The share of episodes won on each of the split's levels, and the frame skip played at."""
    player = load_agent(agent)
    config = player.configure({"env": task_id(task), "split": split, "frame_skip": frame_skip})
    if config.settings.observe_tuning and config.settings.tuning_ranges:
        raise InputError("this task hides the tuning, and the agent observes it.")
    rollouts = player.play(config, episodes * len(SEEDS[split]), seeded(seed, Purpose.EVALUATION))
    report_notes(f"{task}: {note}" for note in player.notes(config))
    return (rollouts.outcomes == WON).reshape(episodes, -1).mean(axis=0), config.settings.frame_skip


def _task(name: Any) -> str:
    """From its name in any case, or its id."""
    for task in TASKS:
        if str(name).lower() in (task.lower(), task_id(task).lower()):
            return task
    raise unknown("task", name, TASKS)


def _agent_for(agent: AgentLike | Mapping[str, AgentLike], task: str) -> AgentLike:
    if not isinstance(agent, Mapping):
        is_path = isinstance(agent, str | os.PathLike)
        return os.fspath(agent).replace("{task}", task) if is_path else agent
    agents = {_task(name): each for name, each in agent.items()}
    if task not in agents:
        raise InputError(f"there is no agent for the task {task}.")
    return agents[task]


def _scored(
    rates: Array, frame_skip: int, split: str, random: list[float], reference: list[float]
) -> TaskScore:
    """The references are the test levels'. They scale both splits, so that those compare."""
    levels = tuple(map(LevelScore, SEEDS[split], rates.tolist()))
    if split == "test":
        levels = tuple(map(_between, levels, random, reference))
    rate, floor, ceiling = (float(np.mean(each)) for each in (rates, random, reference))
    middle, low, high = (
        (each - floor) / (ceiling - floor) for each in (rate, *wilson_interval(rate, len(rates)))
    )
    return TaskScore(rate, middle, (low, high), frame_skip, levels)


def _between(level: LevelScore, low: float, high: float) -> LevelScore:
    scaled = (level.success_rate - low) / (high - low) if high > low else None
    return LevelScore(level.seed, level.success_rate, low, high, scaled)
