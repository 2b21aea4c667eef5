"""A cell: how one tuning plays on one level."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.studies.axes import Values
from platform_env.levels import Level
from platform_env.tuning import Tuning

Mark: TypeAlias = Literal["invalid", "finer_frame_skip", "agent_failure"]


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
    """`success_rate` to `outcomes` are at the headline timing error.

    The rate is 0 where there is no route, and None where it would not measure the tuning.
    """

    level: str
    values: Values
    verdict: str  # the solver's, or "invalid"
    reason: str
    mark: Mark | None = None
    tightest_window: int | None = None  # frames
    jumps: list[dict[str, Any]] = field(default_factory=list)  # x, y, window_frames, deaths
    success_rate: float | None = None
    interval: tuple[float, float] | None = None
    seconds_to_goal: float | None = None
    outcomes: dict[str, int] | None = None
    rates: dict[float, Evaluation] = field(default_factory=dict)  # by timing error in ms
    seed_rates: list[float] = field(default_factory=list)  # of each retrained agent
    exact: bool = False  # whether the verdict is proved
    still_learning: bool = False  # an agent's training ended on its limit of steps
    sights: dict[str, Any] = field(default_factory=dict, repr=False)  # for the report to draw

    @property
    def is_playable(self) -> bool:
        return self.verdict in ("beatable", "unknown")

    @property
    def state(self) -> str:
        """What to show in place of a rate, or "measured"."""
        if self.verdict == "no_route":
            return "impossible"
        if self.success_rate is not None:
            return "measured"
        return self.mark or "unknown"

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
