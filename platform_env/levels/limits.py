"""How much a level may hold, so that no file can take all the memory or the time."""

from typing import NamedTuple

from platform_env.errors import InputError


class Limit(NamedTuple):
    most: int
    what: str
    cure: str = ""

    def check(self, count: int) -> None:
        """`count` may be of those that are read so far."""
        if count > self.most:
            fault = f"there are at least {count:,} {self.what}, over the limit of {self.most:,}."
            raise InputError(f"{fault} {self.cure}".rstrip())


BOXES = Limit(500_000, "boxes", "Split the level up.")
MOVING_THINGS = Limit(2_000, "moving things")
PATH_POINTS = Limit(256, "points in a path")
TRACK_POINTS = Limit(4_096, "points in a track")
ACTIVE_SPANS = Limit(256, "spans in active")
CONVEYORS = Limit(10_000, "different surface speeds")
CHECKPOINTS = Limit(10_000, "checkpoints")
SPRINGS = Limit(10_000, "springs")
SELECTORS = Limit(10_000, "selectors")

TILES = Limit(16_000_000, "tiles in a layer")
TILES_IN_ALL = Limit(64_000_000, "tiles in all", "Save a copy without the scenery.")
TILE_VALUES = Limit(65_536, "different tiles")
TILE_PARTS = Limit(16, "differently marked collision shapes in one tile")
TILE_STACK = Limit(64, "tiles stacked in one cell")
OBJECTS = Limit(100_000, "objects")
CORNERS = Limit(2_000, "corners in a shape", "Draw it in parts.")
PIECES = Limit(10_000, "boxes in one shape", "Draw it in parts.")
NESTING = Limit(32, "groups or properties inside one another")

SCENE_BYTES = Limit(32 * 2**20, "bytes in the scene and its files")
SCENE_VALUES = Limit(500_000, "values in the scene and its files")
SCENE_NESTING = Limit(64, "nodes, scenes or values inside one another")
NODES = Limit(100_000, "nodes in the scene and its instances")
TRACKS = Limit(100_000, "tracks in the scene's animations")
TRACK_KEYS = Limit(10_000, "keys in a track")
SCRIPT_LENGTH = Limit(500_000, "characters in the script")
