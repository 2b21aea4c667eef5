"""What a study's stored files must hold, and reading cells of an older format."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from platform_env.agents.studies.cells import Cell, Mark, error_key, is_capped
from platform_env.errors import InputError
from platform_env.sim.records import OUTCOMES

T = TypeVar("T")
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=2**53)]
Positive = Annotated[int, Field(ge=1, le=2**53)]
Point = tuple[float, float]
Outcome = Literal["goal", "fell", "hazard", "timeout"]
Outcomes = Annotated[dict[Outcome, Count], Field(min_length=len(OUTCOMES))]

RELEASED_FILM_RATE = 15


class StoredStudy(BaseModel):
    format: int
    settings: dict[str, Any]


class StoredAgent(BaseModel):
    steps: Count
    settled: bool


class _Exact(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Rate(_Exact):
    timing_error_ms: float
    episodes: Positive
    distinct_episodes: Positive
    success_rate: Share
    interval: tuple[Share, Share]
    outcomes: Outcomes
    seconds_to_goal: float | None
    clean_rate: Share | None = None


class _Jump(_Exact):
    x: float
    y: float
    kind: str | None
    window_frames: Count | None
    capped: bool
    deaths: Share | None
    deaths_by_error: dict[str, Share]


class _Film(_Exact):
    outcome: Outcome
    jump: int
    rate: Positive
    start: float
    end: float
    feet: Annotated[list[Point], Field(min_length=1)]
    gone: list[tuple[Count, list[Count]]]


class _Attempts(_Exact):
    episodes: Positive
    deaths: list[tuple[float, float, Count, int]]
    stalls: list[tuple[float, float, Count]]
    films: list[_Film]


class _FullJump(_Exact):
    height: float
    distance: float
    frames: Count


class _LeftOut(_Exact):
    what: str
    rect: tuple[float, float, float, float]


class _Sights(_Exact):
    body: Point
    fps: Positive
    route: list[Point]
    arc: list[Point]
    jump: _FullJump
    furthest: Point | None
    miss: tuple[Point, Point] | None
    left_out: list[_LeftOut] = []
    attempts: dict[str, _Attempts] = {}


class _Cell(_Exact):
    level: str
    values: dict[str, bool | float | str]
    verdict: Literal["beatable", "no_route", "unknown", "invalid"]
    reason: str
    mark: Mark | None
    tightest_window: Count | None
    jumps: list[_Jump]
    success_rate: Share | None
    interval: tuple[Share, Share] | None
    seconds_to_goal: float | None
    outcomes: Outcomes | None
    rates: list[_Rate]
    seed_rates: list[Share]
    exact: bool
    still_learning: bool
    sights: _Sights | None
    clean_rate: Share | None = None
    cause: Literal["budget", "left_out"] | None = None


def checked(shape: type[T], content: Any, kind: str) -> T:
    """`content` is plain data. Nothing is coerced: "0.5" is no number."""
    try:
        result: T = _adapter(shape).validate_json(json.dumps(content), strict=True)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"this {kind} is damaged ({place}: {first['msg']}).") from None
    return result


def read_cell(document: Mapping[str, Any], settings: Mapping[str, Any]) -> Cell:
    plain = document["cell"]
    if document["format"] == 1:
        plain = _from_format_1(plain, error_key(settings["timing_error_ms"]))
    is_drawn = plain["verdict"] != "invalid"
    checked(_Cell, plain | {"sights": plain["sights"] or ({} if is_drawn else None)}, "cell")
    cell = Cell.from_dict(plain)
    is_whole = is_drawn and cell.interval and set(cell.rates) >= set(settings.get("errors_ms", ()))
    if cell.state == "measured" and not is_whole:
        raise InputError("this cell is damaged (some of its rates are missing).")
    return cell


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _from_format_1(cell: dict[str, Any], headline: str) -> dict[str, Any]:
    """It has deaths and films at the headline error only, and doesn't tie them to jumps."""
    sights = {**cell["sights"]}
    jumps = [
        {"kind": None, **jump}
        | {"capped": is_capped(jump["window_frames"], sights["fps"])}
        | {"deaths_by_error": {} if jump["deaths"] is None else {headline: jump["deaths"]}}
        for jump in cell["jumps"]
    ]
    if "films" in sights:
        films = [
            {"outcome": outcome, "jump": -1, "rate": RELEASED_FILM_RATE, "start": 0, "gone": []}
            | {"end": len(pictures) / RELEASED_FILM_RATE, "feet": [each[:2] for each in pictures]}
            for outcome, pictures in sights.pop("films").items()
        ]
        attempts = {
            "episodes": sights.pop("episodes"),
            "deaths": [[*spot, -1] for spot in sights.pop("deaths")],
            "stalls": sights.pop("stalls"),
            "films": films,
        }
        sights["attempts"] = {headline: attempts}
    return cell | {"jumps": jumps, "sights": sights}
