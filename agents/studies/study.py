"""What `sweep`, `compare` and `tune` share: their folder, and the notes beside their rates."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from platform_env import files
from platform_env.agents.runs import folder_name
from platform_env.agents.studies import store
from platform_env.agents.studies.conditions import MORE_BUDGET, Conditions, Games
from platform_env.agents.studies.measurement import Cell, CellSpec
from platform_env.agents.studies.records import Result, plain
from platform_env.agents.studies.reopening import is_same_study, read_result
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import DATA, PAGE, Store, digest
from platform_env.errors import located
from platform_env.levels import Level
from platform_env.levels.notes import game_notes
from platform_env.tuning import Tuning

R = TypeVar("R", bound=Result)
Out: TypeAlias = str | os.PathLike[str] | None


class Study(Generic[R]):
    """Another release's folder is never written: its result is `finished`, or we go beside it."""

    def __init__(
        self,
        command: str,
        shape: type[R],
        subject: Any,
        conditions: Conditions,
        games: Games,
        out: Out,
        **flags: Any,
    ) -> None:
        """`subject` is what is varied or compared. `flags` change the answer, but no cell."""
        self.conditions, self.games = conditions, games
        self.finished: R | None = None
        self._flags, self._notes = flags, list[str]()
        self._level_notes: list[list[str]] = []
        levels, tunings = zip(*games, strict=True)
        own = {"command": command, "levels": digest(levels), "tuning": tunings, "values": subject}
        settings = plain(own | conditions.identity | {"release": store.release()})
        del settings["budget"]  # so that a larger one goes on in the same folder
        name = f"{folder_name(f'{command}-{levels[0].name}')}-{digest(settings)[:8]}"
        folder = Path("runs", name) if out is None else Path(out)
        held = store.settings_in(folder)
        if held and held.get("release") != settings["release"]:
            if (folder / DATA).exists() and is_same_study(folder, held, settings, levels):
                self.finished = _reopened(shape, folder, held, flags)
            old, folder = folder, store.beside(folder, settings)
            self._notes.append(f"{old} is another version's, and is kept. This is in {folder}.")
        changes = [f"{k} = {v}" for keys in conditions.changes.values() for k, v in keys.items()]
        if changes:
            self._notes.append(f"The command set {wording.listed(changes)}.")
        if not conditions.headline_ms:
            self._notes.append(
                "Without timing error every episode is alike, so a rate is all or nothing."
            )
        self.store = Store(folder, settings)

    def ending(self, summary: list[str], measured: Sequence[tuple[CellSpec, Cell]]) -> Any:
        """The fields that every result has."""
        self._level_notes = [list(self._on(game, measured)) for game in self.games]
        notes = [self.conditions.who_plays(), *self._notes]
        for (level, _), own in zip(self.games, self._level_notes, strict=True):
            notes += [f"{level.name}: {note}" for note in own]
        settings = self.conditions.to_dict() | plain(self.conditions.changes) | self._flags
        report = self.store.folder / PAGE
        return {"summary": summary, "notes": notes, "settings": settings, "report": report}

    def notes_on(self, game: int) -> list[str]:
        return [*self._notes, *self._level_notes[game]]

    def _on(
        self, game: tuple[Level, Tuning], measured: Sequence[tuple[CellSpec, Cell]]
    ) -> Iterator[str]:
        conditions, level = self.conditions, game[0]
        own = {digest(spec): (spec, cell) for spec, cell in measured if spec.level is level}
        yield from game_notes(*game)
        yield from _of_cells([cell for _, cell in own.values()], conditions.steps)
        tunings = [spec.tuning for spec, cell in own.values() if cell.rates]
        if conditions.agent and tunings:
            config = conditions.config(level, tunings, conditions.errors_ms)
            yield from conditions.agent.notes(config)


def _reopened(
    shape: type[R], folder: Path, study: dict[str, Any], flags: dict[str, Any]
) -> R | None:
    with located(folder / DATA):
        document = files.read_stored(folder / DATA, "result", store.FORMATS["result"])
        result = read_result(shape, document, study)
    if not flags.items() <= result.settings.items():
        return None
    note = (
        f"{folder} is from another version, and is shown as it was measured then. Give a new --out "
        "to measure it again."
    )
    return replace(result, notes=[*result.notes, note], report=folder / PAGE)


def _of_cells(cells: list[Cell], steps: int) -> Iterator[str]:
    if invalid := [cell for cell in cells if cell.verdict == "invalid"]:
        first = wording.setting(invalid[0].values)
        yield f"{first or 'A tuning'} is invalid: {invalid[0].reason}"
    for state in ("left_out", "unknown", "no_plan"):
        if unrated := [cell for cell in cells if cell.state == state]:
            count = wording.counted(len(unrated), "cell")
            if state == "left_out":  # its reason names the thing, and what would settle it
                yield f"There is no rate in {count}. {unrated[0].reason}"
            else:
                yield f"There is no rate in {count}: {wording.STATES[state].meaning}. {MORE_BUDGET}"
    if unsettled := sum(cell.still_learning for cell in cells):
        yield (
            f"An agent was still learning after {steps:,} steps, so the rate of "
            f"{wording.counted(unsettled, 'cell')} may be low. --steps allows more."
        )
