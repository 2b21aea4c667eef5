"""What to bear in mind beside a study's rates."""

from collections.abc import Iterator

from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.report import wording
from platform_env.levels import Level
from platform_env.levels.notes import caveats
from platform_env.tuning import Tuning


def cautions(
    conditions: Conditions,
    games: list[tuple[Level, Tuning]],
    answered: list[tuple[CellSpec, Cell]],
) -> list[str]:
    notes = [conditions.who_plays()]
    if not conditions.headline_ms:
        notes.append(
            "Without timing error an agent plays every episode alike, so a rate is all or nothing."
        )
    for level, tuning in games:
        own = [(spec, cell) for spec, cell in answered if spec.level is level]
        found = [*caveats(level, tuning), *_of_cells([cell for _, cell in own], conditions.steps)]
        played = [spec for spec, cell in own if cell.is_playable]
        if conditions.agent and played:
            tunings = [spec.tuning for spec in played]
            found += conditions.agent.notes(conditions.config(level, tunings, conditions.errors_ms))
        notes += [f"{level.name}: {note}" for note in found]
    return notes


def _of_cells(cells: list[Cell], steps: int) -> Iterator[str]:
    if invalid := [cell for cell in cells if cell.verdict == "invalid"]:
        first = wording.setting(invalid[0].values)
        yield f"{first or 'A tuning'} is invalid: {invalid[0].reason}"
    if unproved := sum(cell.verdict == "no_route" and not cell.exact for cell in cells):
        yield (
            f"In {wording.counted(unproved, 'cell')}, impossible is likely but not proved. Each "
            "cell's reason says why."
        )
    if unsettled := sum(cell.still_learning for cell in cells):
        yield (
            f"An agent was still learning after {steps:,} steps, so the rate of "
            f"{wording.counted(unsettled, 'cell')} may be low. --steps allows more."
        )
