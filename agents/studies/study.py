"""Answering questions in three stages (solve, train, play), each piece of which is stored."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies import training
from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measuring import measure
from platform_env.agents.studies.notes import cautions
from platform_env.agents.studies.solving import is_plainly_beatable, solve_cell
from platform_env.agents.studies.store import Store, digest
from platform_env.agents.studies.training import Trained, TrainingTask
from platform_env.agents.studies.workers import Job, Runner, Runners, open_runners
from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.tuning import Tuning

T = TypeVar("T")
Games = list[tuple[Level, Tuning]]
# Hears a stage's name, and how much of its work is done, out of how much.
Progress = Callable[[str, int, int], None]

MAX_TRAINING_CELLS = 150  # more are thinned for training; the agent learns to fill in
TIGHT_SECONDS, TIGHT_WEIGHT = 0.125, 3  # a cell with so short a window gets more of the practice


class Study:
    def __init__(
        self,
        conditions: Conditions,
        games: Games,
        store: Store,
        runners: Runners,
        progress: Progress | None,
    ) -> None:
        self.conditions, self.games, self.store = conditions, games, store
        self._run_locally, self._run = runners
        self._progress = progress or (lambda *_: None)
        self._agents: dict[str, Trained] = {}  # by the level's digest
        self._answered: dict[str, tuple[CellSpec, Cell]] = {}
        self._digests = {id(level): digest(level.to_dict()) for level, _ in games}

    def answer(
        self,
        specs: Sequence[CellSpec],
        nearby: Sequence[Values] = (),
        purpose: Purpose = Purpose.EVALUATION,
    ) -> list[Cell]:
        """A level's first questions, and these values near them, are what its agent trains on."""
        names = [self._name(spec) for spec in specs]
        asked = dict(zip(names, specs, strict=True))
        skip = self.conditions.frame_skip
        solving = {f"{name}-solved": partial(solve_cell, asked[name], skip) for name in asked}
        cells = dict(zip(asked, self._cells("Solving", solving), strict=True))
        playable = {name: asked[name] for name in asked if cells[name].is_playable}
        if self.conditions.shares_agent:
            self._train([(asked[name], cells[name]) for name in playable], nearby)
        playing: dict[str, Job] = {}
        for name, spec in playable.items():
            agent = self._agents.get(self._digests[id(spec.level)])
            playing[f"{name}-{purpose.name.lower()}"] = partial(
                measure, spec, cells[name], self.conditions, agent, purpose
            )
        cells |= zip(playable, self._cells("Playing", playing), strict=True)
        self._answered |= {name: (asked[name], cells[name]) for name in asked}
        return [cells[name] for name in names]

    def notes(self) -> list[str]:
        """What to bear in mind beside the rates."""
        return cautions(self.conditions, self.games, list(self._answered.values()))

    def _name(self, spec: CellSpec) -> str:
        return digest([self._digests[id(spec.level)], dict(spec.base), spec.values])

    def _cells(self, stage: str, jobs: Mapping[str, Job]) -> list[Cell]:
        return self._stored(stage, jobs, self._run, self.store.cell, self.store.keep_cell)

    def _train(self, solved: list[tuple[CellSpec, Cell]], nearby: Sequence[Values]) -> None:
        by_level: dict[str, list[tuple[CellSpec, int]]] = {}
        for spec, cell in solved:
            if (level := self._digests[id(spec.level)]) not in self._agents:
                is_tight = (cell.tightest_window or math.inf) < TIGHT_SECONDS * cell.sights["fps"]
                by_level.setdefault(level, []).append((spec, TIGHT_WEIGHT if is_tight else 1))
        jobs = {
            f"{level}-agent": partial(_train_for, own, nearby, self.conditions)
            for level, own in by_level.items()
        }
        # Always on this machine, since another kind of processor would train another agent.
        run = self._run_locally if len(jobs) > 1 else self._train_in_view
        agents = self._stored("Training", jobs, run, self.store.agent, self.store.keep_agent)
        self._agents |= zip(by_level, agents, strict=True)

    def _train_in_view(self, jobs: Iterable[Any]) -> Iterator[tuple[int, Trained]]:
        for job in jobs:
            yield 0, job(lambda steps: self._progress("Training", steps, self.conditions.steps))

    def _stored(
        self,
        stage: str,
        jobs: Mapping[str, Job],
        run: Runner,
        load: Callable[[str], T | None],
        keep: Callable[[str, T], None],
    ) -> list[T]:
        """Each job's result, from the store if it is there."""
        results = {name: result for name in jobs if (result := load(name)) is not None}
        missing = [name for name in jobs if name not in results]
        if missing:
            self._progress(stage, len(results), len(jobs))
            for index, new in run([jobs[name] for name in missing]):
                keep(missing[index], new)
                results[missing[index]] = new
                self._progress(stage, len(results), len(jobs))
        return [results[name] for name in jobs]


@contextmanager
def open_study(
    kind: str,
    subject: Any,
    conditions: Conditions,
    games: Games,
    out: str | os.PathLike[str] | None,
    workers: int | None,
    ray: str | None,
    progress: Progress | None,
) -> Iterator[Study]:
    """`subject` is plain data that, with the conditions and games, settles what is measured."""
    if conditions.agent and not conditions.agent.is_portable:
        workers = 1
    settings = {
        "command": kind,
        "levels": digest([level.to_dict() for level, _ in games]),
        "tuning": [dict(tuning) for _, tuning in games],
        "values": subject,
        **conditions.identity(),
    }
    with open_runners(workers, ray) as runners:
        store = Store(out, f"{kind}-{games[0][0].name}", settings)
        yield Study(conditions, games, store, runners, progress)


def _train_for(
    weighted: list[tuple[CellSpec, int]],
    nearby: Sequence[Values],
    conditions: Conditions,
    on_steps: Callable[[int], None] = lambda _: None,
) -> Trained:
    level, base, _ = weighted[0][0]
    stride = max(len(weighted) / MAX_TRAINING_CELLS, 1)
    kept = (
        weighted[int(index * stride)] for index in range(min(len(weighted), MAX_TRAINING_CELLS))
    )
    tunings = [spec.tuning for spec, weight in kept for _ in range(weight)]
    for values in nearby:
        with suppress(InputError):  # the margin may pass a key's limit
            tuning = Tuning(base, **values)
            if tuning not in tunings and is_plainly_beatable(level, tuning, conditions.frame_skip):
                tunings.append(tuning)
    return training.train(TrainingTask(level, tunings, conditions), on_steps)
