"""A cell: how one tuning plays on one level."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.studies.axes import Values
from platform_env.expert.windows import LONGEST_SECONDS
from platform_env.levels import Level
from platform_env.tuning import Tuning

Mark: TypeAlias = Literal["invalid", "finer_frame_skip", "agent_failure", "no_plan"]


class CellSpec(NamedTuple):
    """What a cell answers."""

    level: Level
    base: Tuning
    values: Values

    @property
    def tuning(self) -> Tuning:
        """Raises InputError if the values make none."""
        return Tuning(self.base, **self.values)


@dataclass(frozen=True)
class Cell:
    """`success_rate` to `outcomes`, `clean_rate` and jumps' `deaths` are at the headline error.

    The rate is 0 where there is no route, and None where it would not measure the tuning.
    """

    level: str
    values: Values
    verdict: str  # the solver's, or "invalid"
    reason: str
    mark: Mark | None = None
    tightest_window: int | None = None  # frames
    # x, y, kind, window_frames, capped, deaths, and deaths_by_error, whose keys are `error_key`s
    jumps: list[dict[str, Any]] = field(default_factory=list)
    success_rate: float | None = None
    interval: tuple[float, float] | None = None
    seconds_to_goal: float | None = None
    outcomes: dict[str, int] | None = None
    rates: dict[float, Evaluation] = field(default_factory=dict)  # by timing error in ms
    seed_rates: list[float] = field(default_factory=list)  # of each retrained agent
    exact: bool = False  # whether the verdict is proved
    still_learning: bool = False  # an agent's training ended on its limit of steps
    sights: dict[str, Any] = field(default_factory=dict, repr=False)  # for the report to draw
    clean_rate: float | None = None  # of wins without a stumble; only the expert has one
    cause: str | None = None  # of an "unknown" verdict: "budget" or "left_out"

    @property
    def is_playable(self) -> bool:
        return self.verdict in ("beatable", "unknown") and self.cause != "left_out"

    @property
    def state(self) -> str:
        """What to show in place of a rate, or "measured"."""
        if self.verdict == "no_route":
            return "impossible"
        if self.success_rate is not None:
            return "measured"
        return self.mark or ("left_out" if self.cause == "left_out" else "unknown")

    def at(self, error_ms: float) -> "Cell":
        """With one of the timing errors in `rates` as its headline."""
        return self.with_headline(error_ms) if self.state == "measured" else self

    def with_headline(self, error_ms: float) -> "Cell":
        rate, key = self.rates[error_ms], error_key(error_ms)
        return replace(
            self,
            jumps=[jump | {"deaths": jump["deaths_by_error"].get(key)} for jump in self.jumps],
            success_rate=rate.success_rate,
            clean_rate=rate.clean_rate,
            interval=rate.interval,
            seconds_to_goal=rate.seconds_to_goal,
            outcomes=rate.outcomes,
        )

    def to_dict(self) -> dict[str, Any]:
        rates = [{"timing_error_ms": ms, **asdict(rate)} for ms, rate in self.rates.items()]
        return {key: value for key, value in vars(self).items() if key != "sights"} | {
            "rates": rates
        }

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Cell":
        def with_pair(fields: Mapping[str, Any]) -> dict[str, Any]:
            return {**fields, "interval": fields["interval"] and tuple(fields["interval"])}

        rates = map(with_pair, plain["rates"])
        by_error = [(rate.pop("timing_error_ms"), Evaluation(**rate)) for rate in rates]
        return cls(**with_pair({**plain, "rates": dict(by_error)}))


def error_key(error_ms: float) -> str:
    """A timing error as a key of JSON, spelt as JavaScript spells the number."""
    return str(float(error_ms)).removesuffix(".0")


def is_capped(window_frames: int | None, fps: int) -> bool:
    """Whether the solver stopped counting, so that the window is this wide or wider."""
    return window_frames is not None and window_frames >= round(LONGEST_SECONDS * fps)
