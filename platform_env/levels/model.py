"""A level, whatever file it came from. Lengths are pixels, and y grows downward."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from platform_env.errors import InputError
from platform_env.tuning import Tuning

FORMAT = 1
DEFAULT_TILE_SIZE = 40.0
MAX_SIDE = 1_000_000  # px
MAX_BOXES = 500_000
MAX_MOVING_THINGS = 2_000
MAX_PATH_POINTS = 256

Kind: TypeAlias = Literal["solid", "one_way", "hazard", "goal"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Point: TypeAlias = tuple[float, float]
Rect: TypeAlias = tuple[float, float, float, float]  # x, y, width, height


class Box(NamedTuple):
    kind: Kind
    rect: Rect
    path: tuple[Point, ...] = ()  # offsets from `rect`, to travel through and back
    speed: float = 0.0  # px per second
    phase: float = 0.0  # the share of the round trip already made at the start


class Launcher(NamedTuple):
    position: Point  # the centre of a projectile as it is fired
    velocity: Point  # px per second
    gravity: float  # px per second²
    period_seconds: float
    bounces: int
    size: float


class Ignored(NamedTuple):
    """Something in the file that is left out of the simulation, or only approximated."""

    what: str
    rect: Rect


def check_size(size: Point) -> None:
    width, height = size
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(
            f"the level is {width:g}×{height:g} px. Each side must be 1 to {MAX_SIDE:,}."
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

    def __post_init__(self) -> None:
        check_size(self.size)
        if len(self.boxes) > MAX_BOXES:
            raise InputError(f"{len(self.boxes):,} boxes are over the limit of {MAX_BOXES:,}.")
        moving = [box for box in self.boxes if box.path]
        if len(moving) + len(self.launchers) > MAX_MOVING_THINGS:
            raise InputError(f"the level has over {MAX_MOVING_THINGS:,} moving things, the limit.")
        self._check_inside("the spawn", self.spawn)
        for launcher in self.launchers:
            self._check_inside("the launcher", launcher.position)
        for box in moving:
            self._check_path(box)
        if not self.time_limit_seconds:
            object.__setattr__(self, "time_limit_seconds", self._generous_seconds())

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Level {self.name!r}, {width:g}×{height:g} px, {len(self.boxes)} boxes>"

    @property
    def has_goal(self) -> bool:
        return any(box.kind == "goal" for box in self.boxes)

    def to_dict(self) -> dict[str, Any]:
        """Plain data that stands alone, and that `load_level` reads back as an equal level."""
        document = {
            "format": FORMAT,
            "name": self.name,
            "size": self.size,
            "spawn": self.spawn,
            "tile_size": self.tile_size,
            "ceiling": self.ceiling,
            "lives": self.lives,
            "time_limit_seconds": self.time_limit_seconds,
            "boxes": [
                box._asdict() if box.path else {"kind": box.kind, "rect": box.rect}
                for box in self.boxes
            ],
            "launchers": [launcher._asdict() for launcher in self.launchers],
            "ignored": [ignored._asdict() for ignored in self.ignored],
        }
        return document if self.tuning is None else document | {"tuning": dict(self.tuning)}

    def _check_inside(self, what: str, point: Point) -> None:
        (x, y), (width, height) = point, self.size
        if not (0 <= x <= width and 0 <= y <= height):
            raise InputError(
                f"{what} at ({x:g}, {y:g}) is outside the {width:g}×{height:g} px level. "
                "Move it inside; y grows downward."
            )

    def _check_path(self, box: Box) -> None:
        x, y, width, height = box.rect
        if len(box.path) > MAX_PATH_POINTS:
            raise InputError(
                f"the path of the {box.kind} box at ({x:g}, {y:g}) has over {MAX_PATH_POINTS} "
                "points, the limit."
            )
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
