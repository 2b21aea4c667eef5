"""What a reader gets out of a file, before the level's own keys apply."""

from dataclasses import dataclass, field

from platform_env.levels.model import Box, Ignored, Point


@dataclass
class Terrain:
    size: Point
    tile_size: float
    boxes: list[Box] = field(default_factory=list)
    spawn: Point | str | None = None  # a point, or "left"
    goal: str | None = None  # "right", where the file marks none
    ignored: list[Ignored] = field(default_factory=list)
