"""What `solve` returns. Places are the point under the middle of the feet, in pixels."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

from platform_env.levels.model import Point, Rect

Verdict: TypeAlias = Literal["beatable", "no_route", "unknown"]
Cause: TypeAlias = Literal["budget", "left_out", "tuning", "goal", "doubt"]  # of "unknown"


@dataclass(frozen=True)
class Jump:
    x: float  # where it takes off
    y: float
    frame: int  # the index in `actions` of the frame on which it does
    kind: Literal["ground", "wall", "air", "ladder"]
    window_frames: int | None = None  # None if not counted
    window_start: int | None = None  # the first of those frames
    place: str = ""  # where it takes off, as the editor counts; no other jump of its route has it


def jump_name(kind: str | None, place: str) -> str:
    """What every sentence, table and picture calls a jump."""
    return f"{kind} jump from {place}" if kind not in (None, "ground") else f"jump from {place}"


@dataclass(frozen=True)
class Barrier:
    """The first thing that bars the way to the goal."""

    name: str  # such as "the ledge at column 16, row 7"
    x: float
    y: float


@dataclass(frozen=True)
class Miss:
    """The closest that the player came to the goal, or to something on the way there.

    It is too low for a "hazard". For a "gap" the body is `pixels` too large, and x, y is the gap.
    """

    pixels: float
    what: Literal["goal", "ledge", "hazard", "gap", "key", "spring", "ladder"]
    x: float  # where the player was
    y: float
    dx: float  # how much farther it had to be
    dy: float


@dataclass(frozen=True)
class Reach:
    """The extremes of where the player got, and the places in between."""

    left: float
    top: float
    right: float
    bottom: float
    furthest: Point  # the standing place that is nearest the goal, going round walls
    places: tuple[Point, ...] = field(repr=False)  # all that it got to, thinned to `spacing`
    spacing: float = field(repr=False)


@dataclass(frozen=True)
class LeftOut:
    """Something in the level's file that is not simulated, and that the player can get to."""

    what: str
    x: float  # its top-left corner
    y: float
    rect: Rect
    recipe_line: str  # TOML that says what it is


@dataclass(frozen=True)
class Doubt:
    """Something guessed or left out that changes the level's answer."""

    what: str  # a sentence
    effect: str  # a sentence on what it changes
    fix: str  # the recipe line that settles it, or accepts it
    x: float | None = None  # its top-left corner, if it has a place
    y: float | None = None
    place: str | None = None  # the same, as the level's editor counts
    rects: tuple[Rect, ...] = ()
    success_rate: float | None = None  # if it is taken the other way, and only the rate changes

    def __str__(self) -> str:
        place = f" at {self.place}" if self.place else ""
        fix = self.fix.replace("\n", "\n       ")
        return f"doubt{place}: {self.what} {self.effect}\n  fix: {fix}"


@dataclass(frozen=True)
class Solution:
    verdict: Verdict
    exact: bool  # the verdict is proved: by a replayed route, a bound or a full search
    reason: str  # the verdict and its grounds, in words
    actions: tuple[int, ...] = field(default=(), repr=False)  # one for each frame
    jumps: tuple[Jump, ...] = ()
    nearest_miss: Miss | None = None
    reach: Reach | None = None
    frame_skip: int = 1
    states: int = 0  # how many were searched
    cause: Cause | None = None
    left_out: tuple[LeftOut, ...] = ()  # one of each kind, the nearest to the miss first
    doubts: tuple[Doubt, ...] = ()
    barrier: Barrier | None = None
    out_of_reach: tuple[Barrier, ...] = ()  # pickups that the goal needs, and no route has

    @property
    def step_actions(self) -> tuple[int, ...]:
        """One for each step of an environment that has the same `frame_skip`."""
        return self.actions[:: self.frame_skip]

    @property
    def tightest_window(self) -> int | None:
        """In frames. None if the route has no jump, or the windows were not counted."""
        windows = [jump.window_frames for jump in self.jumps if jump.window_frames is not None]
        return min(windows) if windows and len(windows) == len(self.jumps) else None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. The many `places` of the reach are left out."""
        reach = self.reach and {
            key: value
            for key, value in vars(self.reach).items()
            if key not in ("places", "spacing")
        }
        return vars(self) | {
            "actions": list(self.actions),
            "jumps": [asdict(jump) for jump in self.jumps],
            "tightest_window": self.tightest_window,
            "nearest_miss": self.nearest_miss and asdict(self.nearest_miss),
            "barrier": self.barrier and asdict(self.barrier),
            "reach": reach,
            "out_of_reach": [asdict(pickup) for pickup in self.out_of_reach],
            "left_out": [asdict(thing) for thing in self.left_out],
            "doubts": [asdict(doubt) for doubt in self.doubts],
        }
