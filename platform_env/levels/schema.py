"""The keys of a level file, checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from platform_env.errors import InputError, unknown
from platform_env.levels.model import MAX_BOXES, MAX_MOVING_THINGS, MAX_SIDE, Kind

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Length = Annotated[float, Field(gt=0, le=MAX_SIDE)]
PointKey = tuple[Coordinate, Coordinate]
RectKey = tuple[Coordinate, Coordinate, Length, Length]

# What to say where pydantic would list every alternative that failed.
SHAPES = {
    "spawn": 'give [x, y] or "left"',
    "goal": 'give [x, y], [x, y, width, height] or "right"',
    "rect": "give [x, y, width, height], with a width and height above 0",
    "size": "give [width, height] in pixels",
    "path": "give a list of up to 256 [dx, dy] offsets",
    "tuning": "give a preset's name, a path or a table",
}


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @classmethod
    def check(cls, document: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(document))
        except ValidationError as error:
            # A misspelt key also counts as a missing one; the misspelling is the cause.
            problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        place, model = [], cls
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
            inner = get_args(model.model_fields[part].annotation)
            model = next((t for t in inner if isinstance(t, type) and issubclass(t, Keys)), model)
        else:
            message = problem["msg"].removeprefix("Value error, ") + "."
        raise InputError(f"{', '.join(place)}: {message}" if place else message)


class BoxKeys(Keys):
    kind: Kind
    rect: RectKey
    path: Annotated[tuple[PointKey, ...], Field(max_length=256)] = ()
    speed: Annotated[float, Field(ge=0.01, le=10_000)] | None = None
    phase: Annotated[float, Field(ge=0, le=1)] = 0.0

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.speed and not self.path:
            raise ValueError("speed needs a path, such as path = [[120, 0]]")
        if self.path and max(abs(offset) for point in self.path for offset in point) < 0.01:
            raise ValueError("the path goes nowhere. Give offsets such as [[120, 0]]")
        return self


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
    spawn: PointKey | Literal["left"] | None = None
    goal: PointKey | RectKey | Literal["right"] | None = None
    boxes: Annotated[list[BoxKeys], Field(max_length=MAX_BOXES)] = []
    launchers: Annotated[list[LauncherKeys], Field(max_length=MAX_MOVING_THINGS)] = []
    ceiling: bool = False
    lives: Annotated[int, Field(ge=1, le=99)] = 1
    time_limit_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None
    tuning: Any = None
    ignored: list[IgnoredKeys] = []
