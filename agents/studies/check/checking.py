"""Taking a game's levels through the engine, a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import tomlkit

from platform_env import files
from platform_env.agents.runs import folder_name
from platform_env.agents.studies.check.advice.changes import changed, merged, size_of
from platform_env.agents.studies.check.advice.describing import describe
from platform_env.agents.studies.check.advice.search import Proposal, advise
from platform_env.agents.studies.check.advice.trials import Question
from platform_env.agents.studies.check.inputs import EDITS, Loaded, Overrides, Source
from platform_env.agents.studies.check.jobs import Examined, examine
from platform_env.agents.studies.check.report import MOST_PICTURES, Picture
from platform_env.agents.studies.check.results import CheckedLevel, Edit
from platform_env.agents.studies.engine import Engine, Order
from platform_env.agents.studies.store import digest
from platform_env.errors import InputError
from platform_env.levels.notes import game_notes
from platform_env.text import printable


class Checking:
    """Its dicts go by the index of a level's source."""

    def __init__(self, engine: Engine, overrides: Overrides, target: float | None = None) -> None:
        self._engine, self._overrides, self._target = engine, overrides, target
        self._done: dict[int, CheckedLevel] = {}
        self._short: dict[int, Loaded] = {}  # of the target
        self.pictures: dict[int, Picture] = {}  # of the levels with the lowest rates

    @property
    def levels(self) -> list[CheckedLevel]:
        return [self._done[index] for index in sorted(self._done)]

    def measure(self, sources: Sequence[Source], stage: str) -> list[CheckedLevel]:
        """With no level to report on, the first one's fault is raised."""
        names = set[str]()

        def take(index: int, loaded: Loaded, examined: Examined) -> None:
            self._take(index, loaded, examined)
            self._engine.progress(stage, len(self._done), len(sources))

        def orders() -> Iterator[Order[Examined]]:
            for index, source in enumerate(sources):
                try:
                    loaded = Loaded(source, self._overrides)
                except InputError as error:
                    self._done[index] = _invalid(source, _unused(names, source.name), str(error))
                    continue
                loaded.rename(_unused(names, loaded.level.name, source.name))
                job = partial(examine, loaded.level, loaded.tuning, self._engine.conditions)
                yield job, partial(take, index, loaded)

        self._engine.progress(stage, 0, len(sources))
        self._engine.stream(orders())
        if all(level.verdict == "invalid" for level in self.levels):
            others = f" The other {len(sources) - 1:,} can't be checked either."
            raise InputError(self.levels[0].reason + others * (len(sources) > 1))
        return self.levels

    def advise(self) -> None:
        if self._target is None:
            return
        conditions = self._engine.conditions
        questions = [
            Question(each.level, each.tuning, self._target, conditions, each.has_tiles)
            for each in self._short.values()
        ]
        advice = self._engine.results("Advising", [partial(advise, each) for each in questions])
        for (index, loaded), proposals in zip(self._short.items(), advice, strict=True):
            edits = [self._edit(proposal, loaded) for proposal in proposals]
            self._done[index] = replace(self._done[index], edits=edits)
            if index in self.pictures:
                self.pictures[index] = self.pictures[index]._replace(proposals=proposals)

    def _take(self, index: int, loaded: Loaded, examined: Examined) -> None:
        level, whole = loaded.level, examined.whole
        jumps = [replace(jump, place=loaded.place(jump.x, jump.y)) for jump in whole.jumps]
        whole = replace(whole, jumps=jumps)
        self._done[index] = CheckedLevel(
            **vars(replace(whole, sights=None, endings={})),  # only `pictures` holds those
            name=level.name,
            file=loaded.source.file,
            tile_size=level.tile_size,
            sections=examined.sections,
            notes=[*level.guesses, *game_notes(level, loaded.tuning)],
        )
        # Without a rate, the level may have nothing wrong with it.
        if self._target and whole.success_rate is not None and whole.success_rate < self._target:
            self._short[index] = loaded
        if whole.sights:
            self.pictures[index] = Picture(level, whole)
        if len(self.pictures) > MOST_PICTURES:
            _, easiest = max((self._done[each].success_rate or 0, each) for each in self.pictures)
            del self.pictures[easiest]

    def _edit(self, proposal: Proposal, loaded: Loaded) -> Edit:
        """Saves the edited level, with its tuning, so that the file plays as it was measured."""
        level = replace(changed(loaded.level, proposal.changes), tuning=loaded.tuning)
        name = f"{folder_name(level.name)}-{digest(level)[:8]}.toml"
        path = self._engine.store.folder / EDITS / name
        files.write_text(path, tomlkit.dumps(level.to_dict()))
        changes = [describe(change, loaded) for change in merged(proposal.changes)]
        return Edit(
            " ".join(change["description"] for change in changes),
            proposal.success_rate,
            proposal.interval,
            proposal.success_rate >= (self._target or 0),
            str(path),
            size_of(proposal.changes),
            changes,
        )


def _invalid(source: Source, name: str, reason: str) -> CheckedLevel:
    return CheckedLevel(
        name=name, file=source.file, verdict="invalid", mark="invalid", reason=printable(reason)
    )


def _unused(taken: set[str], *wanted: str) -> str:
    """The first of these names that no other level has, or else the last with a number."""
    numbered = (f"{wanted[-1]} ({number})" for number in count(2))
    name = next(name for names in (wanted, numbered) for name in names if name not in taken)
    taken.add(name)
    return name
