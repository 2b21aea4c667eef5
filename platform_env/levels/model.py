"""A level, whatever file it came from. Lengths are pixels, and y grows downward."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from platform_env.content_id import level_id
from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.ruler import Ruler
from platform_env.tuning import Tuning

if TYPE_CHECKING:
    from platform_env.levels.assumptions import Assumption

FORMAT = 3  # the latest. Earlier ones have fewer kinds and keys, and read as they are
# Of a box. Pickups, and a goal that is to collect, are as new.
KEYS_SINCE_FORMAT_3 = (
    *("track", "period_seconds", "active", "surface_speed"),
    *("gives", "uses", "needs"),
)
DEFAULT_TILE_SIZE = 40.0
MAX_SIDE = 1_000_000  # px
SHORTEST_SECONDS = 1e-6  # between two points of a track
SECONDS_FOR_A_PICKUP = 3  # in the default time limit, beside the way to it
# Each is one bit of the player's state.
MAX_KEY_NAMES = 16
MAX_NEEDED_NAMES = 16
MAX_STOMPABLE_ENEMIES = 1_024  # and pickups, together
MAX_USES = 99  # that one pickup gives

Kind: TypeAlias = Literal[
    "solid",
    "one_way",
    "hazard",
    "goal",
    "spring",
    "ladder",
    "key",
    "door",
    "checkpoint",
    "enemy",
    "pickup",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
MOVABLE_KINDS: tuple[Kind, ...] = ("solid", "one_way", "hazard", "goal", "spring", "enemy")
MOVABLE_KINDS += ("pickup",)
Move: TypeAlias = Literal["jump", "air_jump", "dash", "wall_jump"]  # that a pickup may give
MOVES: tuple[Move, ...] = get_args(Move)
_KEYS_OF_MOVES: dict[Move, tuple[str, ...]] = {  # a tuning has the move if it gives any of them
    "jump": ("jump_speed", "jump_height"),
    "air_jump": ("air_jumps",),
    "dash": ("dash_speed",),
    "wall_jump": ("wall_jump_speed",),
}
Slope: TypeAlias = Literal["up", "down"]  # the way that a box's top goes, from left to right
Theme: TypeAlias = Literal["meadow", "dusk", "desert", "snow", "cave", "castle", "night"]
THEMES: tuple[Theme, ...] = get_args(Theme)  # the level's look, which changes nothing in play
DEFAULT_THEME = THEMES[0]
Point: TypeAlias = tuple[float, float]
Rect: TypeAlias = tuple[float, float, float, float]  # x, y, width, height
Track: TypeAlias = tuple[tuple[float, float, float], ...]  # seconds, dx, dy


class Box(NamedTuple):
    kind: Kind
    rect: Rect
    path: tuple[Point, ...] = ()  # offsets from `rect`, to travel through and back
    speed: float = 0.0  # px per second
    phase: float = 0.0  # the share of the round trip already made at the start
    launch: Point | None = None  # a spring's, in px per second; a 0 keeps the player's own speed
    slope: Slope | None = None  # the top runs from one corner of `rect` to the opposite one
    name: str = ""  # a door is solid until a key of the same name is taken. Pickups have one too
    track: Track = ()  # its offsets from `rect` at rising times. It loops at the last
    period_seconds: float = 0.0  # in which it comes and goes
    active: tuple[Point, ...] = ()  # from when to when in each period it is there
    surface_speed: float = 0.0  # px per second to the right, at which a floor carries the player
    gives: Move | None = None  # a pickup's. The level locks that move until one is taken
    uses: int = 0  # of that move; 0 is any number
    needs: str = ""  # a goal is shut until every pickup of this name is taken

    @property
    def moves(self) -> bool:
        """Whether it depends on the time: it travels, or it comes and goes."""
        return bool(self.path or self.track or self.active)

    @property
    def offsets(self) -> tuple[Point, ...]:
        """The places that it goes through, counted from `rect`."""
        return tuple((dx, dy) for _, dx, dy in self.track) or ((0.0, 0.0), *self.path)

    @property
    def sweep(self) -> Rect:
        """The rectangle around all of those places."""
        (x, y, width, height), (across, down) = self.rect, zip(*self.offsets, strict=True)
        left, top = min(across), min(down)
        return x + left, y + top, width + max(across) - left, height + max(down) - top

    def to_dict(self) -> dict[str, Any]:
        """The keys that this box uses."""
        keys = ("launch", "slope", "name", *KEYS_SINCE_FORMAT_3, "phase")
        details = {key: getattr(self, key) for key in keys}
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
    if name and kind not in ("key", "door", "pickup"):
        raise InputError(f"only a key, a door or a pickup has a name, and this is of kind {kind}.")


def check_pickup_keys(kind: str, *, gives: Move | None, uses: int, needs: str) -> None:
    if gives and kind != "pickup":
        raise InputError(f"only a pickup gives a move, and this is of kind {kind}.")
    if uses and not gives:
        raise InputError('uses counts a move that a pickup gives, such as gives = "dash".')
    if needs and kind != "goal":
        raise InputError(f"only a goal needs pickups, and this is of kind {kind}.")


def check_timing(box: Box) -> None:
    """Refuse a track, a period or a surface speed that the box can't have."""
    if box.track:
        _check_track(box)
    if bool(box.period_seconds) != bool(box.active):
        raise InputError(
            "period_seconds and active go together, as in period_seconds = 3 and "
            "active = [[0, 1.5]], for a box that is there for the first half of every 3 seconds."
        )
    limits.ACTIVE_SPANS.check(len(box.active))
    for start, end in box.active:
        if not 0 <= start < end <= box.period_seconds:
            raise InputError(
                f"active has the span [{start:g}, {end:g}]. Each is [from, to] in seconds, and "
                f"must rise and lie within period_seconds, which is {box.period_seconds:g}."
            )
    if box.slope and (box.active or box.surface_speed):
        raise InputError("a slope can't come and go, or have a surface_speed.")
    if box.surface_speed and box.kind not in ("solid", "one_way"):
        raise InputError(
            f"only a solid or one_way box has a surface_speed, and this is of kind {box.kind}."
        )


def _check_track(box: Box) -> None:
    if box.path:
        raise InputError("path and track are two ways to give one motion. Keep one.")
    limits.TRACK_POINTS.check(len(box.track))
    if len(box.track) < 2 or box.track[0][0] != 0:
        raise InputError(
            "a track has two or more [seconds, dx, dy] and starts at 0 seconds, as in "
            "track = [[0, 0, 0], [2, 120, 0], [4, 0, 0]]."
        )
    for (earlier, _, _), (later, _, _) in pairwise(box.track):
        if not later >= earlier + SHORTEST_SECONDS:
            raise InputError(
                f"the times of a track must rise, but {later:g} s comes after {earlier:g} s. "
                "Each point is [seconds since the start, dx, dy]."
            )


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
    collect: str = ""  # in place of any goal box: taking the last pickup of this name wins
    # For each `what` of `ignored`. Read them through `notes.hint`, since a stored level has none.
    hints: Mapping[str, Hint] = field(default_factory=dict, compare=False)
    # The stretch between a spawn and a goal that replace the level's own. Notes keep to it.
    section: Rect | None = field(default=None, compare=False)
    assumptions: tuple["Assumption", ...] = field(default=(), compare=False)  # of its reader
    # The boxes of an imported level's enemies, unless its keys say that those are right.
    assumed_enemies: frozenset[Box] = field(default=frozenset(), compare=False)
    ruler: Ruler = field(default=Ruler(), compare=False)  # a stored level counts its own pixels

    def __post_init__(self) -> None:
        check_size(self.size)
        kinds = Counter(box.kind for box in self.boxes)
        moving = [box for box in self.boxes if box.moves]
        limits.BOXES.check(len(self.boxes))
        limits.MOVING_THINGS.check(len(moving) + len(self.launchers))
        limits.CHECKPOINTS.check(kinds["checkpoint"])
        limits.SPRINGS.check(kinds["spring"])
        self._check_inside("the spawn", self.spawn)
        for launcher in self.launchers:
            self._check_inside("the launcher", launcher.position)
        limits.CONVEYORS.check(len({box.surface_speed for box in self.boxes}) - 1)
        for box in self.boxes:
            if box.kind == "spring" or any(box[2:]):
                with located(f"the {box.kind} box at ({box.rect[0]:g}, {box.rect[1]:g})"):
                    check_details(box.kind, launch=box.launch, slope=box.slope, name=box.name)
                    check_pickup_keys(box.kind, gives=box.gives, uses=box.uses, needs=box.needs)
                    check_timing(box)
            if box.path or box.track:
                self._check_path(box)
        self._check_keys()
        self._check_pickups(kinds)
        if not self.time_limit_seconds:
            object.__setattr__(self, "time_limit_seconds", self._generous_seconds())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Level {self.name!r}, {width:g}×{height:g} px, {len(self.boxes)} boxes>"

    @property
    def has_goal(self) -> bool:
        return bool(self.collect) or any(box.kind == "goal" for box in self.boxes)

    def with_goals(self, goals: Iterable[Box]) -> "Level":
        """With these in place of its own way to win."""
        others = (box for box in self.boxes if box.kind != "goal")
        return replace(self, boxes=(*others, *goals), collect="")

    @cached_property
    def pickups(self) -> tuple[Box, ...]:
        return tuple(box for box in self.boxes if box.kind == "pickup")

    @cached_property
    def needed_names(self) -> tuple[str, ...]:
        """The different names of the pickups that some goal needs, in the order of the boxes."""
        needs = (self.collect, *(box.needs for box in self.boxes))
        return tuple(filter(None, dict.fromkeys(needs)))

    def counts(self, pickup: Box) -> bool:
        """Whether a pickup changes the game: a goal needs it, or it gives a move."""
        return bool(pickup.gives) or pickup.name in self.needed_names

    @cached_property
    def id(self) -> int:
        """What `info["level"]` is when `reset` or a level function gives this level."""
        return level_id(self.to_dict(), DEFAULT_THEME)

    @property
    def key_names(self) -> tuple[str, ...]:
        """The different names of the keys, in the order of the boxes."""
        return tuple(dict.fromkeys(box.name for box in self.boxes if box.kind == "key"))

    def place_name(self, point: Point) -> str:
        """A point as the level's editor gives it: by column and row, or else in pixels."""
        return self.ruler.name(point)

    @cached_property
    def moving_boxes(self) -> list[int]:
        """The indices of the boxes that move, or come and go."""
        return [index for index, box in enumerate(self.boxes) if box.moves]

    @property
    def format(self) -> int:
        """The version of the file format that it is written in, which is 2 if that can hold it."""
        is_newer = any(map(any, map(attrgetter(*KEYS_SINCE_FORMAT_3), self.boxes)))
        return 3 if is_newer or self.pickups else self.tuning.format if self.tuning else 2

    def check_moves(self, tuning: Tuning) -> None:
        """Refuse a tuning that lacks a move which a pickup gives."""
        for pickup in self.pickups:
            keys = _KEYS_OF_MOVES[pickup.gives] if pickup.gives else ()
            if keys and not any(tuning.get(key) for key in keys):
                raise InputError(
                    f"{self.name}: the pickup at {self.place_name(pickup.rect[:2])} gives "
                    f"{pickup.gives}, a move that the tuning lacks. A pickup only unlocks a move, "
                    f"so give the tuning its {keys[0]}."
                )

    def check_stompable(self) -> None:
        """Refuse a level with more enemies than a tuning with `stomp_speed` can keep track of."""
        cure = "Make some of them hazards, or take stomp_speed out of the tuning."
        limit = limits.Limit(MAX_STOMPABLE_ENEMIES, "enemies to stomp", cure)
        limit.check(sum(box.kind == "enemy" for box in self.boxes))

    def to_dict(self) -> dict[str, Any]:
        """Plain data that stands alone, and that `load_level` reads back as an equal level."""
        document: dict[str, Any] = {
            "format": self.format,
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
        document |= {"goal": {"collect": self.collect}} if self.collect else {}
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

    def _check_pickups(self, kinds: Counter[Kind]) -> None:
        if self.pickups:
            what = "pickups and enemies" if kinds["enemy"] else "pickups"
            cure = "Leave out those that no goal needs, or split the level up."
            limits.Limit(MAX_STOMPABLE_ENEMIES, what, cure).check(kinds["pickup"] + kinds["enemy"])
        if self.collect and kinds["goal"]:
            raise InputError("a level that is won by collecting has no goal box. Keep one of them.")
        limits.Limit(MAX_NEEDED_NAMES, "different names that goals need").check(
            len(self.needed_names)
        )
        names = dict.fromkeys(pickup.name for pickup in self.pickups if pickup.name)
        for name in self.needed_names:
            if name not in names:
                others = f" The pickups' names are: {', '.join(map(repr, names))}." * bool(names)
                raise InputError(
                    f"the goal needs {name!r}, and no pickup has that name. Give the pickups "
                    f"name = {name!r}.{others}"
                )

    def _check_path(self, box: Box) -> None:
        (x, y, width, height), way = box.rect, "path" if box.path else "track"
        if box.slope or box.kind not in MOVABLE_KINDS:
            what = "slope" if box.slope else box.kind
            raise InputError(f"the {what} at ({x:g}, {y:g}) has a {way}, and a {what} can't move.")
        limits.PATH_POINTS.check(len(box.path))
        for dx, dy in box.path:  # a track may leave the level, as a game's own often does
            if not (0 <= x + dx <= self.size[0] - width and 0 <= y + dy <= self.size[1] - height):
                raise InputError(
                    f"the path of the {box.kind} box at ({x:g}, {y:g}) leaves the level at the "
                    f"offset [{dx:g}, {dy:g}]. Offsets count from the box's own place."
                )

    def _generous_seconds(self) -> float:
        # Large tiles are counted as several, as a tuning in pixels is no faster on them.
        columns, rows = (side / min(self.tile_size, DEFAULT_TILE_SIZE) for side in self.size)
        seconds = 10 + (columns + rows) / 2 + columns * rows / 100
        # The shortest tour of n places in an area grows as the square root of n.
        stops = sum(map(self.counts, self.pickups))
        seconds = seconds * math.sqrt(1 + stops) + SECONDS_FOR_A_PICKUP * stops
        for box in (self.boxes[index] for index in self.moving_boxes):  # a whole wait for each
            seconds += box.period_seconds + (box.track[-1][0] if box.track else 0)
        return float(min(round(seconds), 3600))
