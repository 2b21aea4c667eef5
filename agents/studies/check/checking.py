"""Taking a game's levels through the engine, a few at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TypeAlias

import tomlkit

from platform_env import files
from platform_env.agents.runs import folder_name
from platform_env.agents.studies.check.advice.changes import changed, merged, size_of
from platform_env.agents.studies.check.advice.describing import describe
from platform_env.agents.studies.check.advice.search import Advice, Proposal, advance
from platform_env.agents.studies.check.advice.trials import Question
from platform_env.agents.studies.check.against import set_against
from platform_env.agents.studies.check.in_godot import InGodot
from platform_env.agents.studies.check.inputs import EDITS, Loaded, Overrides, Source
from platform_env.agents.studies.check.jobs import Examined, examine
from platform_env.agents.studies.check.report import MOST_PICTURES, Picture
from platform_env.agents.studies.check.results import CheckedLevel, Edit
from platform_env.agents.studies.conditions import MORE_BUDGET
from platform_env.agents.studies.engine import Engine, Order
from platform_env.agents.studies.measurement import Mark, Measurement
from platform_env.agents.studies.records import plain
from platform_env.agents.studies.store import content_of, digest
from platform_env.agents.studies.workers.surviving import Crash
from platform_env.errors import InputError
from platform_env.levels.notes import game_notes, tuning_warnings
from platform_env.text import printable

OnLevel: TypeAlias = Callable[[CheckedLevel], None]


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

    @property
    def needs_advice(self) -> bool:
        return bool(self._short)

    def measure(self, sources: Sequence[Source], stage: str, on_level: OnLevel | None) -> None:
        """With no level to report on, the first one's fault is raised."""
        names = set[str]()

        def finish(index: int, level: CheckedLevel) -> None:
            self._done[index] = level
            if on_level:
                on_level(level)
            self._engine.progress(stage, len(self._done), len(sources))

        def take(index: int, loaded: Loaded, examined: Examined | Crash) -> None:
            if isinstance(examined, Crash):
                finish(index, _unchecked(loaded.source, loaded.level.name, examined))
            else:
                finish(index, _checked(loaded, examined))
                self._keep(index, loaded, examined.whole)

        def orders() -> Iterator[Order[Examined]]:
            for index, source in enumerate(sources):
                try:
                    loaded = Loaded(source, self._overrides)
                except Exception as error:
                    fault = error if isinstance(error, InputError) else Crash.of(error)
                    finish(index, _unchecked(source, _unused(names, source.name), fault))
                    continue
                loaded.rename(_unused(names, loaded.level.name, source.name))
                conditions = self._engine.conditions
                job = partial(examine, loaded.level, loaded.tuning, conditions, loaded.origin)
                yield job, partial(take, index, loaded)

        self._engine.progress(stage, 0, len(sources))
        self._engine.stream(orders(), self._engine.surviving)
        if all(level.verdict == "invalid" for level in self.levels):
            others = f" The other {len(sources) - 1:,} can't be checked either."
            raise InputError(self.levels[0].reason + others * (len(sources) > 1))

    def confirm(self, game: InGodot) -> None:
        for index, level in sorted(self._done.items()):
            self._engine.progress("Playing in Godot", index, len(self._done))
            self._done[index] = game.confirmed(index, level, self._engine.conditions)
        self._engine.progress("Playing in Godot", len(self._done), len(self._done))

    def set_against(self, old: Sequence[CheckedLevel]) -> list[str]:
        """Returns the names that only `old` has."""
        levels, gone = set_against(self.levels, old, self._engine)
        self._done = dict(enumerate(levels))
        return gone

    def advise(self) -> None:
        """A step for each level in turn, so that progress shows and little is lost to Ctrl-C."""
        advice = {n: Advice(next(iter(self._done[n].plans.values()), None)) for n in self._short}
        total = 100 * len(advice)

        def take(index: int, further: Advice | Crash) -> None:
            if isinstance(further, Crash):
                note = f"The search for an edit crashed: {further.reason}."
                self._done[index] = replace(self._done[index], advice_note=note)
                further = Advice(None, proposals=[])
            advice[index] = further
            if further.proposals is not None:
                self._take_advice(index, further.proposals, ran_out=not further.is_final)
            done = sum(int(100 * each.progress) for each in advice.values())
            self._engine.progress("Advising", done, total)

        self._engine.progress("Advising", 0, total)
        while going := [index for index in sorted(advice) if advice[index].proposals is None]:
            jobs = ((partial(advance, self._question(n), advice[n]), n) for n in going)
            orders = ((job, partial(take, index)) for job, index in jobs)
            self._engine.stream(orders, self._engine.surviving)

    def _question(self, index: int) -> Question:
        own, conditions = self._short[index], self._engine.conditions
        return Question(own.level, own.tuning, self._target or 0, conditions, own.has_tiles)

    def _take_advice(self, index: int, proposals: list[Proposal], *, ran_out: bool) -> None:
        edits = [self._edit(proposal, self._short[index]) for proposal in proposals]
        self._done[index] = replace(self._done[index], edits=edits)
        if ran_out and not any(edit.reaches_target for edit in edits):
            note = f"The search for an edit ran out of budget. {MORE_BUDGET}"
            self._done[index] = replace(self._done[index], advice_note=note)
        if index in self.pictures:
            self.pictures[index] = self.pictures[index]._replace(proposals=proposals)

    def _keep(self, index: int, loaded: Loaded, whole: Measurement) -> None:
        """What advice and the report will need."""
        if self._target and self._done[index].needs_advice(self._target):
            self._short[index] = loaded
        if whole.verdict != "invalid":
            self.pictures[index] = Picture(loaded.level, whole)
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


def _checked(loaded: Loaded, examined: Examined) -> CheckedLevel:
    level = loaded.level
    return CheckedLevel(
        **vars(replace(examined.whole, sights=None, endings={})),  # only `pictures` holds those
        name=level.name,
        file=loaded.source.file,
        tile_size=level.tile_size,
        sections=examined.sections,
        doubts=examined.doubts,
        notes=[*level.guesses, *game_notes(level, loaded.tuning), *examined.notes],
        warnings=[*tuning_warnings(level, loaded.tuning), *examined.notes],
        content=plain(content_of(level)) if examined.whole.plans else None,
    )


def _unchecked(source: Source, name: str, fault: InputError | Crash) -> CheckedLevel:
    mark: Mark = "crash" if isinstance(fault, Crash) else "invalid"
    reason = f"platform-env crashed on it: {fault.reason}." if isinstance(fault, Crash) else fault
    return CheckedLevel(
        name=name, file=source.file, verdict="invalid", mark=mark, reason=printable(str(reason))
    )


def _unused(taken: set[str], *wanted: str) -> str:
    """The first of these names that no other level has, or else the last with a number."""
    numbered = (f"{wanted[-1]} ({number})" for number in count(2))
    name = next(name for names in (wanted, numbered) for name in names if name not in taken)
    taken.add(name)
    return name
