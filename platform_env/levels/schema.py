"""The keys of a level file, checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    model_validator,
)

from platform_env.errors import InputError, unknown
from platform_env.levels.model import (
    DEFAULT_THEME,
    MAX_BOXES,
    MAX_MOVING_THINGS,
    MAX_PATH_POINTS,
    MAX_SIDE,
    Kind,
    Slope,
    Theme,
    check_details,
)
from platform_env.levels.source_map import Role

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Length = Annotated[float, Field(gt=0, le=MAX_SIDE)]
PointKey = tuple[Coordinate, Coordinate]
RectKey = tuple[Coordinate, Coordinate, Length, Length]
PathKey = Annotated[tuple[PointKey, ...], Field(max_length=MAX_PATH_POINTS)]
Velocity = Annotated[float, Field(ge=-100_000, le=100_000)]
KeyName = Annotated[str, Field(max_length=100)]
Speed = Annotated[float, Field(ge=0.01, le=10_000)]

MAX_SELECTORS = 10_000
LEGEND_ROLES: tuple[Role, ...] = ("solid", "one_way", "hazard", "enemy", "empty", "leave_out")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | dict) else value


def _as_tables(value: Any) -> Any:
    entries = _listed(value)
    if not isinstance(entries, list | tuple):
        return value
    return [{"what": entry} if isinstance(entry, str | int) else entry for entry in entries]


Selector = Annotated[str, Field(min_length=1)] | StrictInt
Selectors = Annotated[list[Selector], Field(max_length=MAX_SELECTORS), BeforeValidator(_listed)]
Names = Annotated[list[Annotated[str, Field(min_length=1)]], Field(max_length=MAX_SELECTORS)]

# What to say where pydantic would list every alternative that failed.
SHAPES: dict[str, str] = {
    "spawn": 'give [x, y], "left", or the name or tile value that marks it',
    "goal": 'give [x, y], [x, y, width, height], "right", or the name or tile value that marks it',
    "rect": "give [x, y, width, height], with a width and height above 0",
    "size": "give [width, height] in pixels",
    "path": f"give a list of up to {MAX_PATH_POINTS} [dx, dy] offsets",
    "launch": "give [x, y] in px a second, each up to 100,000. Upward is negative: [0, -900]",
    "slope": 'give "up", for a top that rises to the right, or "down"',
    "tuning": "give a preset's name, a path or a table",
    "what": "give a name or a tile value",
}
SHAPES |= dict.fromkeys(LEGEND_ROLES, 'give names or tile values, such as ["Ground", 7, "10-12"]')


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @classmethod
    def check(cls, document: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(document))
        except ValidationError as error:
            # A misspelt key also counts as a missing one; the misspelling is the cause.
            problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        place: list[str] = []
        model: type[Keys] = cls
        for part in problem["loc"]:
            if isinstance(part, int):
                place.append(f"entry {part + 1}")
                continue
            if part not in model.model_fields:
                message = str(unknown("key", part, model.model_fields))
                break
            place.append(part)
            if part in SHAPES:
                message = SHAPES[part] + "."
                break
            annotation = model.model_fields[part].annotation
            inner = (annotation, *get_args(annotation))
            model = next((t for t in inner if isinstance(t, type) and issubclass(t, Keys)), model)
        else:
            message = problem["msg"].removeprefix("Value error, ").removesuffix(".") + "."
        raise InputError(f"{', '.join(place)}: {message}" if place else message)


class BoxKeys(Keys):
    kind: Kind
    rect: RectKey
    path: PathKey = ()
    speed: Speed | None = None
    phase: Annotated[float, Field(ge=0, le=1)] = 0.0
    launch: tuple[Velocity, Velocity] | None = None
    slope: Slope | None = None
    name: KeyName = ""

    @model_validator(mode="after")
    def _check_details(self) -> Self:
        check_details(self.kind, launch=self.launch, slope=self.slope, name=self.name)
        return self

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.speed and not self.path:
            raise ValueError("speed needs a path, such as path = [[120, 0]]")
        if self.path and max(abs(offset) for point in self.path for offset in point) < 0.01:
            raise ValueError("the path goes nowhere. Give offsets such as [[120, 0]]")
        return self


class MovingKeys(Keys):
    what: Selector
    kind: Kind = "one_way"
    path: PathKey = ()
    speed: Speed | None = None
    size: tuple[Length, Length] | None = None


class LauncherKeys(Keys):
    position: PointKey
    velocity: PointKey
    gravity: Annotated[float, Field(ge=-100_000, le=100_000)] = 0.0
    period_seconds: Annotated[float, Field(ge=0.1, le=3600)] = 2.0
    bounces: Annotated[int, Field(ge=0, le=100)] = 0
    size: Annotated[float, Field(ge=1, le=1000)] | None = None


class IgnoredKeys(Keys):
    what: str
    rect: tuple[float, float, float, float]


class LevelKeys(Keys):
    format: int = 1
    name: str | None = None
    map: str | None = None
    source: str | None = None
    enemies: bool | None = None
    tile_size: Annotated[float, Field(ge=1, le=1024)] | None = None
    size: tuple[Length, Length] | None = None
    spawn: Names | PointKey | Selector | None = None
    goal: Names | PointKey | RectKey | Selector | None = None
    boxes: Annotated[list[BoxKeys], Field(max_length=MAX_BOXES)] = []
    launchers: Annotated[list[LauncherKeys], Field(max_length=MAX_MOVING_THINGS)] = []
    theme: Theme = DEFAULT_THEME
    ceiling: bool = False
    lives: Annotated[int, Field(ge=1, le=99)] = 1
    time_limit_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None
    tuning: Any = None
    ignored: list[IgnoredKeys] = []

    # What the marks in a map or a source mean.
    level: str | StrictInt | None = None
    solid: Selectors | None = None
    one_way: Selectors | None = None
    hazard: Selectors | None = None
    enemy: Selectors | None = None
    empty: Selectors | None = None
    leave_out: Selectors | None = None
    moving: Annotated[
        list[MovingKeys], Field(max_length=MAX_MOVING_THINGS), BeforeValidator(_as_tables)
    ] = []

    @property
    def spawn_place(self) -> tuple[float, float] | str | None:
        """The spawn, unless it is a mark to look for."""
        return self.spawn if isinstance(self.spawn, tuple) or self.spawn == "left" else None

    @property
    def goal_place(self) -> tuple[float, ...] | str | None:
        """The goal, unless it is a mark to look for."""
        return self.goal if isinstance(self.goal, tuple) or self.goal == "right" else None

    def selectors(self) -> dict[Role, list[str]]:
        """For each role that these keys name, the marks that they give it to."""
        given: dict[Role, Any] = {role: getattr(self, role) for role in LEGEND_ROLES}
        given["spawn"] = None if self.spawn_place else _listed(self.spawn)
        given["goal"] = None if self.goal_place else _listed(self.goal)
        given["moving"] = [entry.what for entry in self.moving] or None
        return {role: list(map(str, marks)) for role, marks in given.items() if marks is not None}
