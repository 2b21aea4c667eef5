"""Taking a game's levels through the workers, a few at a time, so that memory stays flat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from platform_env import files
from platform_env.agents.runs import folder_name
from platform_env.agents.studies.check.advice.changes import changed, merged, size_of
from platform_env.agents.studies.check.advice.describing import describe
from platform_env.agents.studies.check.inputs import EDITS, Loaded, Overrides, Source
from platform_env.agents.studies.check.measuring import Proposal, Task, Work
from platform_env.agents.studies.check.report import Pictures
from platform_env.agents.studies.check.results import CheckedLevel, Edit
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import Store
from platform_env.agents.studies.study import Progress
from platform_env.agents.studies.workers import Job, Runner
from platform_env.errors import InputError
from platform_env.levels.notes import game_notes


class Checking:
    def __init__(
        self,
        conditions: Conditions,
        overrides: Overrides,
        folder: Path,
        run: Runner,
        progress: Progress | None,
    ) -> None:
        self._conditions, self._overrides, self._folder = conditions, overrides, folder
        self._run, self._progress = run, progress or (lambda *_: None)

    @cached_property
    def _store(self) -> Store:
        """Made for the first level that loads, so that a refused check leaves no folder."""
        return Store(self._folder, self._folder.name, {"command": "check"})

    def levels(
        self,
        sources: Sequence[Source],
        stage: str,
        target: float | None = None,
        pictures: Pictures | None = None,
    ) -> list[CheckedLevel]:
        done: dict[int, CheckedLevel] = {}
        running: dict[int, tuple[int, Loaded, Task]] = {}  # by the job's number
        numbers, names = count(), set[str]()

        def finish(index: int, loaded: Loaded, task: Task, work: Work) -> None:
            done[index] = self._checked(loaded, task, work)
            if pictures:
                pictures.offer(index, loaded.level, work)
            self._progress(stage, len(done), len(sources))

        def jobs() -> Iterator[Job]:
            for index, source in enumerate(sources):
                try:
                    loaded = Loaded(source, self._overrides)
                    has_tiles = loaded.has_tiles
                except InputError as error:
                    name = _unused(names, source.name)
                    done[index] = CheckedLevel(name, source.file, "invalid", str(error))
                    continue
                loaded.rename(_unused(names, loaded.level.name, source.name))
                task = Task(loaded.level, loaded.tuning, self._conditions, target, has_tiles)
                if None in (work := task.load(self._store)):
                    running[next(numbers)] = index, loaded, task
                    yield partial(task.finish, work)
                else:
                    finish(index, loaded, task, work)

        self._progress(stage, 0, len(sources))
        for number, work in self._run(jobs()):
            index, loaded, task = running.pop(number)
            task.keep(self._store, work)
            finish(index, loaded, task, work)
        return _some_valid([done[index] for index in range(len(sources))])

    def _checked(self, loaded: Loaded, task: Task, work: Work) -> CheckedLevel:
        cell, level = work.cell, loaded.level
        assert cell
        fields = ("verdict", "reason", "exact", "cause", "tightest_window")
        rates = ("success_rate", "interval", "clean_rate", "seconds_to_goal")
        return CheckedLevel(
            level.name,
            loaded.source.file,
            **{name: getattr(cell, name) for name in (*fields, *rates)},
            jumps=[_jump(number, jump, loaded) for number, jump in enumerate(cell.jumps, start=1)],
            sections=work.sections or [],
            edits=[
                self._edit(number, proposal, loaded, task)
                for number, proposal in enumerate(work.proposals or (), start=1)
            ],
            notes=[*level.guesses, *game_notes(level, loaded.tuning)],
        )

    def _edit(self, number: int, proposal: Proposal, loaded: Loaded, task: Task) -> Edit:
        """Saves the edited level, with its tuning, so that the file plays as it was measured."""
        level = replace(changed(loaded.level, proposal.changes), tuning=loaded.tuning)
        name = f"{folder_name(level.name)}-{task.names()[-1][:6]}-{number}.toml"
        path = self._folder / EDITS / name
        files.write_text(path, tomlkit.dumps(level.to_dict()))
        changes = [describe(change, loaded) for change in merged(proposal.changes)]
        return Edit(
            " ".join(change["description"] for change in changes),
            proposal.success_rate,
            proposal.interval,
            proposal.success_rate >= (task.target or 0),
            str(path),
            size_of(proposal.changes),
            changes,
        )


def _some_valid(levels: list[CheckedLevel]) -> list[CheckedLevel]:
    """With no level to report on, the first one's fault is the answer."""
    if all(level.verdict == "invalid" for level in levels):
        others = f" The other {len(levels) - 1:,} can't be checked either." * (len(levels) > 1)
        raise InputError(levels[0].reason + others)
    return levels


def _jump(number: int, jump: dict[str, Any], loaded: Loaded) -> dict[str, Any]:
    place = wording.place(jump["x"], jump["y"])
    if loaded.has_tiles:
        place = str(loaded.editor.locate((jump["x"], jump["y"]))._replace(layer="", object=""))
    own = {key: value for key, value in jump.items() if key != "deaths_by_error"}
    return {"number": number, "place": place, **own}


def _unused(taken: set[str], *wanted: str) -> str:
    """The first of these names that no other level has, or else the last with a number."""
    numbered = (f"{wanted[-1]} ({number})" for number in count(2))
    name = next(name for names in (wanted, numbered) for name in names if name not in taken)
    taken.add(name)
    return name
