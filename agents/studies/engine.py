"""The pipeline of every study: solve, plan and play, on the workers, with each job stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, TypeAlias, TypeVar

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.axes import Axis, grid, neighbours
from platform_env.agents.studies.conditions import Conditions, Games
from platform_env.agents.studies.measurement import Cell, CellSpec, Measurement
from platform_env.agents.studies.measuring.agents import by_agents, shared_agent
from platform_env.agents.studies.measuring.exchange import Exchange
from platform_env.agents.studies.solving import by_solver
from platform_env.agents.studies.store import Store
from platform_env.agents.studies.training import Trained
from platform_env.agents.studies.workers import Runner, Runners, open_runners
from platform_env.agents.studies.workers.surviving import surviving
from platform_env.expert.analysis import compile_analysis
from platform_env.levels import Level

T = TypeVar("T")
# Hears a stage's name, and how much of its work is done, out of how much.
Progress: TypeAlias = Callable[[str, int, int], None]
Order: TypeAlias = tuple[partial[T], Callable[[T], None]]  # a job, and what takes its result


class Engine:
    def __init__(
        self, conditions: Conditions, store: Store, runners: Runners, progress: Progress | None
    ) -> None:
        self.conditions, self.store, self._runners = conditions, store, runners
        self.progress = progress or (lambda *_: None)
        self.surviving: Runner = partial(surviving, runners.anywhere)  # a job may give a Crash
        self._exchange = Exchange(conditions, self.results)
        self.measured: list[tuple[CellSpec, Cell]] = []
        self._results: dict[str, Any] = {}  # by the job's name; also those that are not stored
        self._agents: dict[Level, Trained] = {}

    def stream(self, orders: Iterable[Order[Any]], run: Runner | None = None) -> None:
        """Orders are taken only as the workers have room, so that memory stays flat."""
        running: dict[int, Order[Any]] = {}
        numbers = count()

        def unstored() -> Iterator[partial[Any]]:
            for job, take in orders:
                if (stored := self.store.load(job)) is None:
                    compile_analysis()  # here, or each worker would
                    running[next(numbers)] = job, take
                    yield job
                else:
                    take(stored)

        for number, result in (run or self._runners.anywhere)(unstored()):
            job, take = running.pop(number)
            if getattr(result, "is_final", True):
                self.store.keep(job, result)
            take(result)

    def results(self, stage: str, jobs: Sequence[partial[T]], run: Runner | None = None) -> list[T]:
        names = list(map(self.store.name_of, jobs))
        new = {name: jobs[index] for index, name in enumerate(names) if name not in self._results}
        done = count(1)

        def take(name: str, result: T) -> None:
            self._results[name] = result
            self.progress(stage, next(done), len(new))

        if new:
            self.progress(stage, 0, len(new))
            self.stream(((job, partial(take, name)) for name, job in new.items()), run)
        return [self._results[name] for name in names]

    def measure_grid(self, games: Games, axes: Sequence[Axis]) -> list[Cell]:
        """Level by level. A level's agent trains on its first cells, and on values near them."""
        specs = specs_of(games, axes)
        self.set_side_by_side(specs, neighbours(axes, len(games)))
        return self.measure(specs, Purpose.EVALUATION, axes)

    def set_side_by_side(self, specs: Sequence[CellSpec], pairs: Iterable[tuple[int, int]]) -> None:
        """From now on, each of a pair of these plays the other's plan if that is better."""
        if self.conditions.is_expert:
            self._exchange.share(specs, pairs)

    def measure(
        self, specs: Sequence[CellSpec], purpose: Purpose, axes: Sequence[Axis] = ()
    ) -> list[Cell]:
        if self.conditions.is_expert:
            measurements = self._exchange.measure(specs, purpose)
        else:
            measurements = self._by_agents(specs, axes, purpose)
        cells = [
            Cell(level=spec.level.name, values=spec.values, **vars(measurement))
            for spec, measurement in zip(specs, measurements, strict=True)
        ]
        self.measured += zip(specs, cells, strict=True)
        return cells

    def _by_agents(
        self, specs: Sequence[CellSpec], axes: Sequence[Axis], purpose: Purpose
    ) -> list[Measurement]:
        conditions = self.conditions
        solved = self.results("Solving", [partial(by_solver, spec, conditions) for spec in specs])
        playable = [(s, own) for s, own in zip(specs, solved, strict=True) if own.is_playable]
        if conditions.shares_agent:
            self._train(playable, axes)
        jobs = [
            partial(by_agents, spec, own, conditions, self._agents.get(spec.level), purpose)
            for spec, own in playable
        ]
        played = iter(self.results("Playing", jobs))
        return [next(played) if own.is_playable else own for own in solved]

    def _train(self, solved: list[tuple[CellSpec, Measurement]], axes: Sequence[Axis]) -> None:
        by_level: dict[Level, list[tuple[CellSpec, Measurement]]] = {}
        for spec, measurement in solved:
            if spec.level not in self._agents:
                by_level.setdefault(spec.level, []).append((spec, measurement))
        jobs = [partial(shared_agent, own, axes, self.conditions) for own in by_level.values()]
        # Always on this machine, since another kind of processor would train another agent.
        run = self._runners.local if len(jobs) > 1 else self._train_in_view
        self._agents |= zip(by_level, self.results("Training", jobs, run), strict=True)

    def _train_in_view(self, jobs: Iterable[Any]) -> Iterator[tuple[int, Trained]]:
        for job in jobs:
            yield 0, job(lambda steps: self.progress("Training", steps, self.conditions.steps))


def specs_of(games: Games, axes: Sequence[Axis]) -> list[CellSpec]:
    return [CellSpec(*game, values) for game in games for values in grid(axes, len(games))]


@contextmanager
def open_engine(
    conditions: Conditions,
    store: Store,
    workers: int | None,
    ray: str | None,
    progress: Progress | None,
) -> Iterator[Engine]:
    conditions.check_can_play()
    is_portable = not conditions.agent or conditions.agent.is_portable
    with open_runners(workers if is_portable else 1, ray) as runners:
        yield Engine(conditions, store, runners, progress)
