"""One moment of one environment, as plain values for drawing and reporting."""

from dataclasses import dataclass
from typing import NamedTuple

from platform_env.levels import Level
from platform_env.levels.model import Kind, Rect


class PlayerView(NamedTuple):
    """The fields of records.Player. Speeds are pixels per frame."""

    x: float
    y: float
    vx: float
    vy: float
    frame: int
    jumped_frame: int
    landed_frame: int
    coyote_left: int
    buffer_left: int
    hold_left: int
    lock_left: int
    air_jumps_left: int
    wall: int
    direction: int
    facing: int
    jump_down: bool
    can_cut: bool
    grounded: bool


class MovingBox(NamedTuple):
    kind: Kind
    rect: Rect
    is_projectile: bool


@dataclass(frozen=True)
class Scene:
    level: Level
    player: PlayerView
    body: tuple[float, float]  # width and height, at the level's scale
    fps: int
    lives: int
    outcome: str | None
    things: tuple[MovingBox, ...]  # whatever moves, where it is now
