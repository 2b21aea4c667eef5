"""A worker's job: one level's verdict, rates and advice. Each part is stored, to resume from."""

from typing import NamedTuple

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.check.advice.changes import Change
from platform_env.agents.studies.check.advice.search import advise
from platform_env.agents.studies.check.advice.trials import Question
from platform_env.agents.studies.check.results import Section
from platform_env.agents.studies.check.stretches import Course
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.measuring.expert import by_expert
from platform_env.agents.studies.report import drawings
from platform_env.agents.studies.solving import SOLVER_MB
from platform_env.agents.studies.store import Store, as_played, digest
from platform_env.agents.studies.store.folder import FORMAT
from platform_env.expert import solve
from platform_env.levels import Level
from platform_env.levels.model import Point
from platform_env.tuning import Tuning


class Proposal(NamedTuple):
    changes: tuple[Change, ...]
    success_rate: float
    interval: Interval
    route: list[Point]


class Work(NamedTuple):
    """None stands for a part that is not done yet."""

    cell: Cell | None = None
    sections: list[Section] | None = None
    proposals: list[Proposal] | None = None


class Task(NamedTuple):
    level: Level
    tuning: Tuning
    conditions: Conditions
    target: float | None
    has_tiles: bool

    def names(self) -> tuple[str, str, str]:
        """Of the work files. They follow the contents, so only a changed level is played again."""
        level = as_played(self.level)
        key = digest([FORMAT, level, dict(self.tuning), self.conditions.identity()])
        return (
            f"{key}-level",
            f"{key}-sections",
            f"{digest([key, self.target, self.has_tiles])}-edits",
        )

    def load(self, store: Store) -> Work:
        level, sections, edits = self.names()
        if not (cell := store.cell(level)):
            return Work()
        return Work(
            cell,
            store.load(sections, "sections", list[Section]) if self._has_sections(cell) else [],
            store.load(edits, "edits", list[Proposal]) if self._needs_advice(cell) else [],
        )

    def keep(self, store: Store, work: Work) -> None:
        level, sections, edits = self.names()
        assert work.cell
        store.keep_cell(level, work.cell)
        if self._has_sections(work.cell):
            store.keep(sections, "sections", list(map(vars, work.sections or ())))
        if self._needs_advice(work.cell):
            store.keep(edits, "edits", work.proposals)

    def finish(self, work: Work) -> Work:
        cell, sections, proposals = work
        cell = cell or self._play(self.level)
        if proposals is None:
            proposals = self._proposals() if self._needs_advice(cell) else []
        if sections is None:
            sections = self._sections(cell) if self._has_sections(cell) else []
        return Work(cell, sections, proposals)

    def _has_sections(self, cell: Cell) -> bool:
        return cell.verdict != "invalid" and any(b.kind == "checkpoint" for b in self.level.boxes)

    def _needs_advice(self, cell: Cell) -> bool:
        """Where the verdict is unknown, the level may have nothing wrong with it."""
        rate, target = cell.success_rate, self.target
        return target is not None and rate is not None and rate < target

    def _play(self, level: Level) -> Cell:
        return by_expert(CellSpec(level, self.tuning, {}), self.conditions, Purpose.EVALUATION)

    def _sections(self, cell: Cell) -> list[Section]:
        is_beatable = cell.verdict == "beatable"
        actions = solve(self.level, self.tuning, memory_mb=SOLVER_MB).actions if is_beatable else ()
        sections = []
        stretches = Course(self.level, self.tuning, actions).between_checkpoints()
        for number, (level, start, end) in enumerate(stretches):
            first = f"checkpoint {number}" if start else "spawn"
            name = f"{first} to {f'checkpoint {number + 1}' if end else 'goal'}"
            own = self._play(level)
            sections.append(Section(name, start, end, own.verdict, own.success_rate, own.interval))
        return sections

    def _proposals(self) -> list[Proposal]:
        assert self.target is not None
        settings = self.conditions.headline_ms, self.conditions.episodes, self.conditions.seed
        question = Question(self.level, self.tuning, self.target, *settings, self.has_tiles)
        return [
            Proposal(
                trial.changes,
                trial.evaluation.success_rate,
                trial.evaluation.interval,
                drawings.of_solution(trial.level, self.tuning, trial.solution)["route"],
            )
            for trial in advise(question)
            if trial.evaluation
        ]
