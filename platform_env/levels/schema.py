"""The keys of a level file, checked."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    StrictInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from platform_env.errors import InputError, located, unknown
from platform_env.levels import limits
from platform_env.levels.assumptions import Acceptable
from platform_env.levels.model import (
    DEFAULT_THEME,
    KINDS,
    MAX_SIDE,
    MAX_USES,
    MOVABLE_KINDS,
    Box,
    Kind,
    Move,
    Slope,
    Theme,
    check_details,
    check_pickup_keys,
)
from platform_env.levels.source_map import Role

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Length = Annotated[float, Field(gt=0, le=MAX_SIDE)]
PointKey = tuple[Coordinate, Coordinate]
RectKey = tuple[Coordinate, Coordinate, Length, Length]
PathKey = Annotated[tuple[PointKey, ...], Field(max_length=limits.PATH_POINTS.most)]
Velocity = Annotated[float, Field(ge=-100_000, le=100_000)]
KeyName = Annotated[str, Field(max_length=100)]
Speed = Annotated[float, Field(ge=0.01, le=10_000)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
TrackKey = tuple[tuple[Seconds, Coordinate, Coordinate], ...]

LEGEND_ROLES: tuple[Role, ...] = (*(k for k in KINDS if k != "goal"), "empty", "leave_out")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | dict) else value


FEW_SELECTORS = Field(max_length=limits.SELECTORS.most)
Selector = Annotated[str, Field(min_length=1)] | StrictInt
Selectors = Annotated[list[Selector], FEW_SELECTORS, BeforeValidator(_listed)]
Names = Annotated[list[Annotated[str, Field(min_length=1)]], FEW_SELECTORS]

# What to say where pydantic would list every alternative that failed.
SHAPES: dict[str, str] = {
    "spawn": 'give [x, y], "left", or the name or tile value that marks it',
    "goal": 'give [x, y], [x, y, width, height], "right", the name or tile value that marks it, '
    'or { collect = "gem" }',
    "rect": f"give [x, y, width, height], with a width and height above 0, each up to {MAX_SIDE:,}",
    "size": f"give [width, height] in pixels, each above 0 and within the limit of {MAX_SIDE:,}",
    "path": f"give a list of up to {limits.PATH_POINTS.most} [dx, dy] offsets",
    "track": "give a list of [seconds, dx, dy], with times up to 3,600",
    "active": "give a list of [from, to] in seconds, such as [[0, 1.5]]",
    "launch": "give [x, y] in px a second, each up to 100,000. Upward is negative: [0, -900]",
    "slope": 'give "up", for a top that rises to the right, or "down"',
    "tuning": "give a preset's name, a path or a table",
    "what": 'give a name or a tile value, such as "Ground", 7 or "10-12"',
}
ROLE_SHAPE = 'give names or tile values, such as ["Ground", 7, "10-12"], or tables with a what'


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
            if part in SHAPES and problem["type"] != "value_error":
                message = SHAPES[part] + "."
                break
            model = _inner_keys(model.model_fields[part].annotation) or model
        else:
            message = problem["msg"].removeprefix("Value error, ")
            message += "" if message.endswith((".", "?")) else "."
            if problem["type"] == "too_long" and problem["ctx"]["field_type"] == "List":
                message = f"there are over {problem['ctx']['max_length']:,}, the limit."
        raise InputError(f"{', '.join(place)}: {message}" if place else message)


def _inner_keys(annotation: Any) -> type[Keys] | None:
    if isinstance(annotation, type) and issubclass(annotation, Keys):
        return annotation
    return next(filter(None, map(_inner_keys, get_args(annotation))), None)


class TimingKeys(Keys):
    """What a box, or the things that a recipe selects, do in time."""

    track: TrackKey = ()
    phase: Annotated[float, Field(ge=0, le=1)] = 0.0
    period_seconds: Annotated[float, Field(ge=0.01, le=3600)] = 0.0
    active: tuple[tuple[Seconds, Seconds], ...] = ()
    surface_speed: Annotated[float, Field(ge=-10_000, le=10_000)] = 0.0

    def timed(self, box: Box) -> Box:
        """The box, with those of these keys that are given. A track replaces any path."""
        given = {key: getattr(self, key) for key in self.model_fields_set & _TIMING_KEYS}
        box = box._replace(path=(), speed=0.0, phase=0.0) if self.track else box
        box = box._replace(**given)
        return box if box.path or box.track else box._replace(phase=0.0)


_TIMING_KEYS = frozenset(TimingKeys.model_fields)


class PickupKeys(Keys):
    """What a pickup is called and gives, and which pickups a goal needs. Keys have names too."""

    name: KeyName = ""
    gives: Move | None = None
    uses: Annotated[StrictInt, Field(ge=0, le=MAX_USES)] = 0
    needs: KeyName = ""

    def named(self, box: Box) -> Box:
        """The box, with those of these keys that are given."""
        given = self.model_fields_set & PickupKeys.model_fields.keys()
        return box._replace(**{key: getattr(self, key) for key in given})


class CollectKeys(Keys):
    collect: Annotated[str, Field(min_length=1, max_length=100)]


class BoxKeys(TimingKeys, PickupKeys):
    kind: Kind
    rect: RectKey
    path: PathKey = ()
    speed: Speed | None = None
    launch: tuple[Velocity, Velocity] | None = None
    slope: Slope | None = None

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.path and self.track:
            raise ValueError("path and track are two ways to give one motion. Keep one")
        if self.speed and not self.path:
            raise ValueError("speed needs a path, such as path = [[120, 0]]")
        if self.path and max(abs(offset) for point in self.path for offset in point) < 0.01:
            raise ValueError("the path goes nowhere. Give offsets such as [[120, 0]]")
        return self


class RoleKeys(TimingKeys, PickupKeys):
    """Things that have a role. A plain selector is short for a table with only `what`."""

    what: Selectors
    rect: RectKey | None = None  # the part that counts, from the thing's top left corner
    launch: tuple[Velocity, Velocity] | None = None
    slope: Slope | None = None
    speed: Annotated[float, Field(ge=0, le=10_000)] | None = None  # an enemy's
    stompable: bool = True

    @property
    def is_plain(self) -> bool:
        return self.model_fields_set == {"what"}


def _as_tables(value: Any) -> list[Any]:
    entries = _listed(value)
    if not isinstance(entries, list | tuple) or not all(
        isinstance(entry, str | int | Mapping) for entry in entries
    ):
        raise ValueError(ROLE_SHAPE)
    return [entry if isinstance(entry, Mapping) else {"what": entry} for entry in entries]


RoleEntries = Annotated[list[RoleKeys], FEW_SELECTORS, BeforeValidator(_as_tables)]
EndTables = Annotated[list[InstanceOf[RoleKeys]], FEW_SELECTORS]  # as `_check_tables` gives them


class MovingKeys(TimingKeys, PickupKeys):
    what: Selector
    kind: Kind = "one_way"
    path: PathKey = ()
    speed: Speed | None = None
    size: tuple[Length, Length] | None = None
    rect: RectKey | None = None
    launch: tuple[Velocity, Velocity] | None = None

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind not in MOVABLE_KINDS:
            raise ValueError(f"a {self.kind} can't move. Choose from: {', '.join(MOVABLE_KINDS)}")
        check_details(self.kind, launch=self.launch, slope=None, name=self.name)
        check_pickup_keys(self.kind, gives=self.gives, uses=self.uses, needs=self.needs)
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
    enemies: bool = True
    tile_size: Annotated[float, Field(ge=1, le=1024)] | None = None
    size: tuple[Length, Length] | None = None
    spawn: Names | PointKey | Selector | EndTables | None = None
    goal: Names | PointKey | RectKey | Selector | EndTables | InstanceOf[CollectKeys] | None = None
    boxes: Annotated[list[BoxKeys], Field(max_length=limits.BOXES.most)] = []
    launchers: Annotated[list[LauncherKeys], Field(max_length=limits.MOVING_THINGS.most)] = []
    theme: Theme = DEFAULT_THEME
    ceiling: bool = False
    lives: Annotated[int, Field(ge=1, le=99)] = 1
    time_limit_seconds: Annotated[float, Field(gt=0, le=86_400)] | None = None
    tuning: Any = None
    ignored: list[IgnoredKeys] = []
    accept: Annotated[list[Acceptable], BeforeValidator(_listed)] = []  # assumptions, as right

    # What the marks in a map or a source mean.
    level: str | StrictInt | None = None
    solid: RoleEntries | None = None
    one_way: RoleEntries | None = None
    hazard: RoleEntries | None = None
    spring: RoleEntries | None = None
    ladder: RoleEntries | None = None
    key: RoleEntries | None = None
    door: RoleEntries | None = None
    checkpoint: RoleEntries | None = None
    enemy: RoleEntries | None = None
    pickup: RoleEntries | None = None
    empty: RoleEntries | None = None
    leave_out: RoleEntries | None = None
    moving: Annotated[
        list[MovingKeys], Field(max_length=limits.MOVING_THINGS.most), BeforeValidator(_as_tables)
    ] = []

    @field_validator("spawn", "goal", mode="before")
    @classmethod
    def _check_tables(cls, value: Any, info: ValidationInfo) -> Any:
        """Among a spawn's or goal's many forms, a slip in a table would get no message."""
        if info.field_name == "goal" and isinstance(value, Mapping) and "collect" in value:
            return CollectKeys.check(value)
        entries = _listed(value)
        if isinstance(entries, list | tuple) and any(isinstance(e, Mapping) for e in entries):
            return [RoleKeys.check(table) for table in _as_tables(entries)]
        return value

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        for role, entries in self.entries().items():
            with located(role):
                limits.SELECTORS.check(sum(len(entry.what) for entry in entries))
                for entry in entries:
                    if role != "spring" or entry.launch:  # a file may give its springs' own
                        check_details(role, launch=entry.launch, slope=entry.slope, name=entry.name)
                    check_pickup_keys(role, gives=entry.gives, uses=entry.uses, needs=entry.needs)
                    for key in entry.model_fields_set & _TIMING_KEYS:
                        if role not in KINDS:
                            raise InputError(f"only a kind of box has the key {key}.")
                    for key in entry.model_fields_set & {"speed", "stompable"}:
                        if role != "enemy":
                            raise InputError(f"only a table under enemy has the key {key}.")
        return self

    @property
    def spawn_place(self) -> tuple[float, float] | str | None:
        """The spawn, unless it is a mark to look for."""
        return self.spawn if isinstance(self.spawn, tuple) or self.spawn == "left" else None

    @property
    def goal_place(self) -> tuple[float, ...] | str | None:
        """The goal, unless it is a mark to look for."""
        return self.goal if isinstance(self.goal, tuple) or self.goal == "right" else None

    @property
    def collect(self) -> str:
        """The name of the pickups that win the level, if that is its goal."""
        return self.goal.collect if isinstance(self.goal, CollectKeys) else ""

    def entries(self) -> dict[Role, list[RoleKeys]]:
        """For each role that these keys name, but `moving`, the things that they give it to."""
        given: dict[Role, Any] = {role: getattr(self, role) for role in LEGEND_ROLES}
        given["spawn"] = None if self.spawn_place else _listed(self.spawn)
        given["goal"] = None if self.goal_place or self.collect else _listed(self.goal)
        return {
            role: [each if isinstance(each, RoleKeys) else RoleKeys(what=[each]) for each in things]
            for role, things in given.items()
            if things is not None
        }

    def selectors(self) -> dict[Role, list[str]]:
        """Each named role's selectors. Those of tables come first, so that they win a tie."""
        selectors = {
            role: [
                str(selector)
                for entry in sorted(entries, key=lambda entry: entry.is_plain)
                for selector in entry.what
            ]
            for role, entries in self.entries().items()
        }
        if self.moving:
            selectors["moving"] = [str(entry.what) for entry in self.moving]
        return selectors

    def spelling(self, role: Role) -> list[Any]:
        """A role's entries as a recipe writes them."""
        if role == "moving":
            return [entry.model_dump(exclude_unset=True) for entry in self.moving]
        spelt: list[Any] = []
        for entry in self.entries().get(role, ()):
            what = entry.what[0] if len(entry.what) == 1 else entry.what
            table = entry.model_dump(exclude_unset=True) | {"what": what}
            spelt += entry.what if entry.is_plain else [table]
        return spelt
