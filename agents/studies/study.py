"""Answering a study's cells in stages (solve, train, play), each piece of which is stored."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies import notes, training
from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.measuring.agents import by_agents
from platform_env.agents.studies.measuring.expert import by_expert
from platform_env.agents.studies.solving import is_plainly_beatable, solve_cell
from platform_env.agents.studies.store import Store, as_played, digest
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


class _MissingCellsError(Exception):
    """An outdated folder lacks something, which can't be measured as its other cells were."""


class Study:
    def __init__(
        self,
        conditions: Conditions,
        games: Games,
        store: Store,
        runners: Runners,
        progress: Progress | None,
        digests: Sequence[str],
    ) -> None:
        self.conditions, self.games, self.store = conditions, games, store
        self._run_locally, self._run = runners
        self._progress = progress or (lambda *_: None)
        self._agents: dict[str, Trained] = {}  # by the level's digest
        self._answered: dict[str, tuple[CellSpec, Cell]] = {}
        self._digests = {id(level): own for (level, _), own in zip(games, digests, strict=True)}

    def run(self, work: Callable[[], T]) -> T:
        """Do all of a study's asking. If an outdated folder can't answer it all, start afresh."""
        try:
            return work()
        except _MissingCellsError:
            self.store.move_on(
                "is from an earlier version, and lacks cells that can't join its own"
            )
            self._answered.clear()
            return work()

    def answer(
        self,
        specs: Sequence[CellSpec],
        nearby: Sequence[Values] = (),
        purpose: Purpose = Purpose.EVALUATION,
    ) -> list[Cell]:
        """A level's first questions, and these values near them, are what its agent trains on."""
        names = [self._name(spec) for spec in specs]
        asked = dict(zip(names, specs, strict=True))
        cells = self._solve_and_play(asked, nearby, purpose)
        self._answered |= {name: (asked[name], cells[name]) for name in asked}
        return [cells[name] for name in names]

    def notes(self) -> list[str]:
        """Who played, and what to bear in mind beside the rates."""
        by_level = [f"{game[0].name}: {note}" for game in self.games for note in self._on(*game)]
        general = notes.of_study(self.conditions, self.store)
        return [self.conditions.who_plays(), *general, *by_level]

    def notes_on(self, game: int) -> list[str]:
        """What to bear in mind beside the rates of one of `games`."""
        return [*notes.of_study(self.conditions, self.store), *self._on(*self.games[game])]

    def _on(self, level: Level, tuning: Tuning) -> Iterator[str]:
        own = self._digests[id(level)]  # a level that is given twice is answered once
        answered = [it for it in self._answered.values() if self._digests[id(it[0].level)] == own]
        return notes.of_level(self.conditions, level, tuning, answered)

    def _solve_and_play(
        self, asked: Mapping[str, CellSpec], nearby: Sequence[Values], purpose: Purpose
    ) -> dict[str, Cell]:
        conditions, use = self.conditions, purpose.name.lower()
        if conditions.is_expert:
            jobs = {name: partial(by_expert, asked[name], conditions, purpose) for name in asked}
            return self._cells("Playing", use, jobs)
        solving = {name: partial(solve_cell, asked[name], conditions.frame_skip) for name in asked}
        cells = self._cells("Solving", "solved", solving)
        playable = {name: asked[name] for name in asked if cells[name].is_playable}
        if conditions.shares_agent:
            self._train([(asked[name], cells[name]) for name in playable], nearby)
        playing = {}
        for name, spec in playable.items():
            agent = self._agents.get(self._digests[id(spec.level)])
            playing[name] = partial(by_agents, spec, cells[name], conditions, agent, purpose)
        return cells | self._cells("Playing", use, playing)

    def _name(self, spec: CellSpec) -> str:
        return digest([self._digests[id(spec.level)], dict(spec.base), spec.values])

    def _cells(self, stage: str, suffix: str, jobs: Mapping[str, Job]) -> dict[str, Cell]:
        by_file = {f"{name}-{suffix}": job for name, job in jobs.items()}
        cells = self._stored(stage, by_file, self._run, self.store.cell, self.store.keep_cell)
        return dict(zip(jobs, cells, strict=True))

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
        if missing and self.store.is_outdated:
            raise _MissingCellsError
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
    tunings = [dict(tuning) for _, tuning in games]
    levels = [as_played(level) for level, _ in games]
    settings = {"command": kind, "levels": digest(levels), "tuning": tunings, "values": subject}
    names = [level.name for level, _ in games]
    with open_runners(workers, ray) as runners:
        store = Store(out, f"{kind}-{names[0]}", settings | conditions.identity(), names)
        yield Study(conditions, games, store, runners, progress, list(map(digest, levels)))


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
