"""How one player does on one level with one tuning. Every study is made of these.

Places are under the middle of the feet, in the level's pixels.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias

from pydantic import Field

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.studies.axes import Values
from platform_env.agents.studies.records import Record, plain
from platform_env.expert import StoredPlan, blame
from platform_env.levels import Level
from platform_env.solver.sights import Pixel, Sights
from platform_env.solver.solution import Cause, Verdict
from platform_env.tuning import Tuning

Mark: TypeAlias = Literal["invalid", "finer_frame_skip", "agent_failure", "no_plan", "crash"]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Causes: TypeAlias = dict[blame.Cause, Share]  # of all attempts, the commonest first


@dataclass(frozen=True)
class Jump(Record):
    number: int  # from 1, in the route's order
    x: float  # where it takes off
    y: float
    place: str  # the same, in words
    kind: str | None
    window_frames: int | None
    capped: bool  # counting stopped there, so the window may be wider
    deaths: Share | None = None  # of all attempts
    deaths_by_error: dict[str, Share] = field(default_factory=dict)  # by `error_key`
    causes: Causes = field(default_factory=dict)  # of those deaths; only the expert has them
    causes_by_error: dict[str, Causes] = field(default_factory=dict)
    traps: Share = 0.0  # of all attempts: those that missed it and lived, with no way on
    traps_by_error: dict[str, Share] = field(default_factory=dict)


@dataclass(frozen=True)
class Danger(Record):
    """A place where a newcomer is likely to die."""

    x: float
    y: float
    place: str
    cause: str  # gap, hazard or enemy
    deaths: Share  # of first lives


@dataclass(frozen=True)
class KeptPlan:
    plan: StoredPlan
    headroom: Share  # of attempts, that further planning might still win


Plans: TypeAlias = dict[str, KeptPlan]  # by `error_key`


class Spot(NamedTuple):
    """Where some episodes ended."""

    x: int
    y: int
    episodes: int
    jump: int  # the index of the jump behind them, or -1


@dataclass(frozen=True)
class Film:
    """The player's places in one episode. The page works out moving things from the time."""

    outcome: str
    jump: int  # as for a Spot
    rate: int  # pictures for each second
    start: float  # s
    end: float
    feet: Annotated[list[Pixel], Field(min_length=1)]
    toggles: list[tuple[int, int]]  # at which picture a box goes, or comes back, and its index
    health: list[tuple[int, int]]  # from which picture on, the hit points; empty if a life has one


@dataclass(frozen=True)
class Endings:
    """Of the episodes at one timing error."""

    episodes: int
    deaths: list[Spot]
    stalls: list[Spot]
    films: list[Film]


@dataclass(frozen=True, kw_only=True)
class Measurement(Record):
    """`success_rate` to `causes`, and a jump's `deaths` and `causes`, are at the headline error.

    The rate is 0 where there is no route, and None where it would not measure the game.
    """

    verdict: Verdict | Literal["invalid"]
    reason: str
    exact: bool = False  # whether the verdict is proved
    cause: Cause | None = None
    barrier: str | None = None  # without a route, the first thing in the way
    mark: Mark | None = None
    tuning: dict[str, bool | int | float | str] = field(default_factory=dict)  # as it was played
    tightest_window: int | None = None  # frames
    jumps: list[Jump] = field(default_factory=list)
    success_rate: Share | None = None
    interval: tuple[Share, Share] | None = None
    clean_rate: Share | None = None  # of wins without a stumble; only the expert has one
    seconds_to_goal: float | None = None
    outcomes: dict[str, int] | None = None
    first_try_rate: Share | None = None  # a newcomer's; only beside the expert's
    causes: Causes = field(default_factory=dict)  # of every lost attempt
    causes_by_error: dict[str, Causes] = field(default_factory=dict)
    first_try_places: list[Danger] = field(default_factory=list)  # the deadliest first
    lapse_survival: Share | None = None  # `first_try_rate` over `success_rate`
    rates: dict[float, Evaluation] = field(default_factory=dict)  # by timing error in ms
    seed_rates: list[Share] = field(default_factory=list)  # of each retrained agent
    still_learning: bool = False  # an agent's training ended on its limit of steps
    plans: Plans = field(default_factory=dict)  # the expert's, for other rates to be set against
    # Only for the report to draw.
    sights: Sights | None = field(default=None, repr=False)
    endings: dict[str, Endings] = field(default_factory=dict, repr=False)  # by `error_key`

    @property
    def is_playable(self) -> bool:
        return self.verdict in ("beatable", "unknown") and self.cause != "left_out"

    @property
    def is_final(self) -> bool:
        """Whether it is worth storing: it is valid, and no budget ended before it was whole."""
        is_uncounted = bool(self.jumps) and self.tightest_window is None
        return not (self.cause == "budget" or self.mark in ("no_plan", "invalid") or is_uncounted)

    @property
    def state(self) -> str:
        """What to show in place of a rate, or "measured"."""
        if self.verdict == "no_route":
            return "impossible" if self.exact else "no_route"
        if self.success_rate is not None:
            return "measured"
        return self.mark or ("left_out" if self.cause == "left_out" else "unknown")

    def at(self, error_ms: float) -> Self:
        """With one of the timing errors in `rates` as its headline."""
        return self.with_headline(error_ms) if self.state == "measured" else self

    def with_headline(self, error_ms: float) -> Self:
        rate, key = self.rates[error_ms], error_key(error_ms)
        jumps = [
            replace(
                jump,
                deaths=jump.deaths_by_error.get(key),
                causes=jump.causes_by_error.get(key, {}),
                traps=jump.traps_by_error.get(key, 0.0),
            )
            for jump in self.jumps
        ]
        return replace(
            self,
            jumps=jumps,
            causes=self.causes_by_error.get(key, {}),
            first_try_rate=self.lapse_survival and self.lapse_survival * rate.success_rate,
            success_rate=rate.success_rate,
            clean_rate=rate.clean_rate,
            interval=rate.interval,
            seconds_to_goal=rate.seconds_to_goal,
            outcomes=rate.outcomes,
        )

    def to_dict(self) -> dict[str, Any]:
        rates = [{"timing_error_ms": ms, **plain(rate)} for ms, rate in self.rates.items()]
        return super().to_dict() | {"rates": rates}


@dataclass(frozen=True, kw_only=True)
class Cell(Measurement):
    """One combination of a study's values, on one of its levels."""

    level: str
    values: Values


class CellSpec(NamedTuple):
    """What a cell answers."""

    level: Level
    base: Tuning
    values: Values

    @property
    def tuning(self) -> Tuning:
        """Raises InputError if the values make none."""
        return Tuning(self.base, **self.values)


def error_key(error_ms: float) -> str:
    """A timing error as a key of JSON, spelt as JavaScript spells the number."""
    return str(float(error_ms)).removesuffix(".0")
