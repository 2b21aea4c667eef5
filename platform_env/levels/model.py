"""A level, whatever file it came from. Lengths are pixels, and y grows downward."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.ruler import Ruler
from platform_env.tuning import Tuning

FORMAT = 2  # format 1 has fewer kinds and keys, and reads as it is
DEFAULT_TILE_SIZE = 40.0
MAX_SIDE = 1_000_000  # px
# Each is one bit of the player's state.
MAX_KEY_NAMES = 16
MAX_STOMPABLE_ENEMIES = 1_024

Kind: TypeAlias = Literal[
    "solid", "one_way", "hazard", "goal", "spring", "ladder", "key", "door", "checkpoint", "enemy"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
MOVABLE_KINDS: tuple[Kind, ...] = ("solid", "one_way", "hazard", "goal", "spring", "enemy")
Slope: TypeAlias = Literal["up", "down"]  # the way that a box's top goes, from left to right
Theme: TypeAlias = Literal["meadow", "dusk", "desert", "snow", "cave", "castle", "night"]
THEMES: tuple[Theme, ...] = get_args(Theme)  # the level's look, which changes nothing in play
DEFAULT_THEME = THEMES[0]
Point: TypeAlias = tuple[float, float]
Rect: TypeAlias = tuple[float, float, float, float]  # x, y, width, height


class Box(NamedTuple):
    kind: Kind
    rect: Rect
    path: tuple[Point, ...] = ()  # offsets from `rect`, to travel through and back
    speed: float = 0.0  # px per second
    phase: float = 0.0  # the share of the round trip already made at the start
    launch: Point | None = None  # a spring's, in px per second; a 0 keeps the player's own speed
    slope: Slope | None = None  # the top runs from one corner of `rect` to the opposite one
    name: str = ""  # a door is solid until a key of the same name is taken

    def to_dict(self) -> dict[str, Any]:
        """The keys that this box uses."""
        details = {"launch": self.launch, "slope": self.slope, "name": self.name}
        entry: dict[str, Any] = {"kind": self.kind, "rect": self.rect}
        if self.path:
            entry |= {"path": self.path, "speed": self.speed, "phase": self.phase}
        return entry | {key: value for key, value in details.items() if value}


class Launcher(NamedTuple):
    position: Point  # the centre of a projectile as it is fired
    velocity: Point  # px per second
    gravity: float  # px per second²
    period_seconds: float
    bounces: int
    size: float


# Two values of `Ignored.what`. Stored levels hold these words.
ENEMY = "enemy"
SHOOTER = "cannon or piranha plant"
STEPPED_SLOPE = "slope (built as steps)"


class Ignored(NamedTuple):
    """Something in the file that is left out of the simulation, or only approximated."""

    what: str
    rect: Rect

    @property
    def may_lead_on(self) -> bool:
        """Whether the game might have a route through this that the simulation lacks.

        Steps are simulated, a little too large. An enemy is only ever in the way.
        """
        return self.what not in (ENEMY, SHOOTER, STEPPED_SLOPE)


class Hint(NamedTuple):
    """How to tell us what something left out is."""

    line: str  # TOML that replaces the recipe's keys of the same names; now and then a few lines
    sentence: str  # for the user, with the line in it


def check_details(kind: str, *, launch: Point | None, slope: Slope | None, name: str) -> None:
    """Refuse a box whose keys don't go with its kind."""
    if kind == "spring" and not (launch and any(launch)):
        raise InputError(
            "a spring needs a launch: the speed that it gives, in px a second, such as "
            "launch = [0, -900]."
        )
    if launch and kind != "spring":
        raise InputError(f"only a spring has a launch, and this is of kind {kind}.")
    if slope and kind not in ("solid", "one_way"):
        raise InputError(f"only a solid or one_way box has a slope, and this is of kind {kind}.")
    if name and kind not in ("key", "door"):
        raise InputError(f"only a key or a door has a name, and this is of kind {kind}.")


def check_size(size: Point) -> None:
    width, height = size
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(
            f"the level is {width:,.10g}×{height:,.10g} px. Each side must be 1 to {MAX_SIDE:,}."
        )


@dataclass(frozen=True, repr=False)
class Level:
    """A checked, read-only level. `load_level` makes one."""

    size: Point
    spawn: Point  # under the middle of the feet
    boxes: tuple[Box, ...]
    tile_size: float = DEFAULT_TILE_SIZE
    launchers: tuple[Launcher, ...] = ()
    ceiling: bool = False
    lives: int = 1
    time_limit_seconds: float = 0.0  # 0 becomes a limit that is generous for the size
    tuning: Tuning | None = None
    ignored: tuple[Ignored, ...] = ()
    name: str = field(default="level", compare=False)
    guesses: tuple[str, ...] = field(default=(), compare=False)  # sentences to show the user
    theme: Theme = DEFAULT_THEME
    # For each `what` of `ignored`. Read them through `notes.hint`, since a stored level has none.
    hints: Mapping[str, Hint] = field(default_factory=dict, compare=False)
    # The stretch between a spawn and a goal that replace the level's own. Notes keep to it.
    section: Rect | None = field(default=None, compare=False)
    # The tuning's values that stand in for numbers that the game's files didn't give.
    fallbacks: Mapping[str, float] = field(default_factory=dict, compare=False)
    # The boxes of an imported level's enemies, unless its keys say that those are right.
    assumed_enemies: frozenset[Box] = field(default=frozenset(), compare=False)
    ruler: Ruler = field(default=Ruler(), compare=False)  # a stored level counts its own pixels

    def __post_init__(self) -> None:
        check_size(self.size)
        kinds = Counter(box.kind for box in self.boxes)
        moving = [box for box in self.boxes if box.path]
        limits.BOXES.check(len(self.boxes))
        limits.MOVING_THINGS.check(len(moving) + len(self.launchers))
        limits.CHECKPOINTS.check(kinds["checkpoint"])
        limits.SPRINGS.check(kinds["spring"])
        self._check_inside("the spawn", self.spawn)
        for launcher in self.launchers:
            self._check_inside("the launcher", launcher.position)
        for box in moving:
            self._check_path(box)
        for box in self.boxes:
            if box.kind == "spring" or box.launch or box.slope or box.name:
                with located(f"the {box.kind} box at ({box.rect[0]:g}, {box.rect[1]:g})"):
                    check_details(box.kind, launch=box.launch, slope=box.slope, name=box.name)
        self._check_keys()
        if not self.time_limit_seconds:
            object.__setattr__(self, "time_limit_seconds", self._generous_seconds())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Level {self.name!r}, {width:g}×{height:g} px, {len(self.boxes)} boxes>"

    @property
    def has_goal(self) -> bool:
        return any(box.kind == "goal" for box in self.boxes)

    @property
    def key_names(self) -> tuple[str, ...]:
        """The different names of the keys, in the order of the boxes."""
        return tuple(dict.fromkeys(box.name for box in self.boxes if box.kind == "key"))

    def place_name(self, point: Point) -> str:
        """A point as the level's editor gives it: by column and row, or else in pixels."""
        return self.ruler.name(point)

    def check_stompable(self) -> None:
        """Refuse a level with more enemies than a tuning with `stomp_speed` can keep track of."""
        cure = "Make some of them hazards, or take stomp_speed out of the tuning."
        limit = limits.Limit(MAX_STOMPABLE_ENEMIES, "enemies to stomp", cure)
        limit.check(sum(box.kind == "enemy" for box in self.boxes))

    def to_dict(self) -> dict[str, Any]:
        """Plain data that stands alone, and that `load_level` reads back as an equal level."""
        document: dict[str, Any] = {
            "format": FORMAT,
            "name": self.name,
            "size": self.size,
            "spawn": self.spawn,
            "tile_size": self.tile_size,
            "ceiling": self.ceiling,
            "lives": self.lives,
            "time_limit_seconds": self.time_limit_seconds,
            "boxes": [box.to_dict() for box in self.boxes],
            "launchers": [launcher._asdict() for launcher in self.launchers],
            "ignored": [ignored._asdict() for ignored in self.ignored],
            "theme": self.theme,
        }
        return document if self.tuning is None else document | {"tuning": dict(self.tuning)}

    def _check_inside(self, what: str, point: Point) -> None:
        (x, y), (width, height) = point, self.size
        if not (0 <= x <= width and 0 <= y <= height):
            raise InputError(
                f"{what} at ({x:g}, {y:g}) is outside the {width:g}×{height:g} px level. "
                "Move it inside; y grows downward."
            )

    def _check_keys(self) -> None:
        names = self.key_names
        limits.Limit(MAX_KEY_NAMES, "different names of keys").check(len(names))
        for door in self.boxes:
            if door.kind == "door" and door.name not in names:
                wanted = f"named {door.name!r}" if door.name else "without a name"
                others = f" The keys' names are: {', '.join(map(repr, names))}." if names else ""
                raise InputError(
                    f"the door at ({door.rect[0]:g}, {door.rect[1]:g}) has no key. Add a key "
                    f"{wanted}, or make the door solid.{others}"
                )

    def _check_path(self, box: Box) -> None:
        x, y, width, height = box.rect
        if box.slope or box.kind not in MOVABLE_KINDS:
            what = "slope" if box.slope else box.kind
            raise InputError(f"the {what} at ({x:g}, {y:g}) has a path, and a {what} can't move.")
        limits.PATH_POINTS.check(len(box.path))
        for dx, dy in box.path:
            if not (0 <= x + dx <= self.size[0] - width and 0 <= y + dy <= self.size[1] - height):
                raise InputError(
                    f"the path of the {box.kind} box at ({x:g}, {y:g}) leaves the level at the "
                    f"offset [{dx:g}, {dy:g}]. Offsets count from the box's own place."
                )

    def _generous_seconds(self) -> float:
        # Large tiles are counted as several, as a tuning in pixels is no faster on them.
        columns, rows = (side / min(self.tile_size, DEFAULT_TILE_SIZE) for side in self.size)
        return float(min(round(10 + (columns + rows) / 2 + columns * rows / 100), 3600))
