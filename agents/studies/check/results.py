"""What `check` returns. Places are under the middle of the feet, in the level's pixels."""

from dataclasses import dataclass, field
from typing import Any

from platform_env.agents.studies.differences.intervals import Interval
from platform_env.agents.studies.measurement import Jump, Measurement
from platform_env.levels.model import Point
from platform_env.solver.solution import Doubt

HARDEST_JUMPS = 3
NOTABLE_DEATHS = 0.01  # the share of attempts


@dataclass(frozen=True)
class Section:
    """From one checkpoint to the next, on one life. None stands for the spawn, or the goal."""

    name: str
    start: Point | None
    end: Point | None
    verdict: str
    success_rate: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Edit:
    """One way to change a level. A level's edits are alternatives, and each is whole."""

    description: str
    success_rate: float  # on random numbers that played no part in choosing it
    interval: Interval
    reaches_target: bool
    level: str  # the path of the edited level
    tiles: float  # how many are painted, erased or moved
    # kind, description, tiles, rect, and the editor's layer, object, columns and rows
    changes: list[dict[str, Any]]


@dataclass(frozen=True)
class Before:
    """A level as it was in the check that this one is set against."""

    verdict: str
    success_rate: float | None
    difference: float | None  # between `rates`
    interval: Interval | None  # of the difference
    description: str | None  # of what changed; None if nothing clearly did
    rates: tuple[float, float] | None = None  # old and new, when each may play the other's plan


@dataclass(frozen=True, kw_only=True)
class CheckedLevel(Measurement):
    name: str
    file: str | None  # None for a level that is bundled, or was given as data
    tile_size: float = 0  # px; 0 if it is not known
    doubts: list[Doubt] = field(default_factory=list)
    confirmed: bool | None = None  # whether its route won in the game itself, if that was tried
    sections: list[Section] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    advice_note: str | None = None  # why the search for edits was cut short
    before: Before | None = None
    notes: list[str] = field(default_factory=list)  # how it was read, and what is left out
    # The level itself, so that a later check can try its own plan on it.
    content: dict[str, Any] | None = None
    warnings: list[str] = field(default_factory=list, repr=False)  # the notes that aren't folded

    @property
    def hardest_jumps(self) -> list[Jump]:
        """Those that lose the most attempts, or the tightest if none loses any."""

        def lost(jump: Jump) -> float:
            return (jump.deaths or 0) + jump.traps

        ranked = sorted(self.jumps, key=lambda jump: (-lost(jump), jump.window_frames or 0))
        deadly = [jump for jump in ranked if lost(jump) >= NOTABLE_DEATHS]
        return deadly[:HARDEST_JUMPS] or ranked[:1]

    @property
    def deaths_at_no_jump(self) -> float:
        """As a share of attempts."""
        outcomes = self.outcomes or {}
        died = (outcomes.get("fell", 0) + outcomes.get("hazard", 0)) / max(
            sum(outcomes.values()), 1
        )
        return round(died - sum(jump.deaths or 0 for jump in self.jumps), 9)

    def straddles(self, rate: float) -> bool:
        """Whether a doubt decides if it falls short of this rate."""
        if self.verdict == "unknown":
            return bool(self.doubts)
        others = (doubt.success_rate for doubt in self.doubts if doubt.success_rate is not None)
        return any((other < rate) != self.is_under(rate) for other in others)

    def is_under(self, rate: float) -> bool:
        """A level that can't be beaten, or has no rate, is under any."""
        return self.verdict != "beatable" or self.success_rate is None or self.success_rate < rate

    def needs_advice(self, target: float) -> bool:
        """Also where no route or no plan was found. No other doubt is for an edit to settle."""
        is_too_tight = self.cause == "budget" or self.mark == "no_plan"
        return is_too_tight if self.success_rate is None else self.is_under(target)
