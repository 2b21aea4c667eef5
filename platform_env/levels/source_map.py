"""What is in a map and how its author marked it, before we know what each mark means."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from platform_env.levels import limits
from platform_env.levels.interpret.shapes import STEPS_PER_TILE, Shape, bounds
from platform_env.levels.model import Move, Point, Rect, Track

BLOCK_CELLS = 2**17

Role: TypeAlias = Literal[
    "moving",
    "enemy",
    "hazard",
    "leave_out",
    "spring",
    "ladder",
    "key",
    "door",
    "checkpoint",
    "pickup",
    "one_way",
    "goal",
    "spawn",
    "empty",
    "solid",
]


# What a format says of a thing beyond its names. `guessing.PRECEDENCE` goes by these.
Trait: TypeAlias = Literal[
    "drawn",  # by an editor that doesn't say what collides
    "area",  # the player passes through it, and it may notice that
    "body",  # it stops the player
    "ground",  # and stays where it is put
    "apart",  # it and the player never meet
    "tile",  # of an engine's tile map
    "open tile",  # such a tile that is no body
    "lively",  # it may walk
    "start",  # a marker that may be the spawn
    "end",  # a marker that may be the goal
]


class Labels(NamedTuple):
    names: tuple[str, ...] = ()  # name, class and tags
    properties: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()  # further selectors that fit it, which no guess goes by

    @classmethod
    def of(cls, *names: str | None) -> "Labels":
        return cls(tuple(dict.fromkeys(filter(None, names))))


class Marks(NamedTuple):
    """Everything that a recipe or a guess can go by. Things with equal marks share a role."""

    form: Literal["tile", "sprite", "outline"]  # a sprite is an object drawn with a tile
    layers: tuple[Labels, ...] = ()  # its layer, then the groups around that
    own: Labels = Labels()
    value: str = ""  # the tile's number or character
    image: str = ""  # the name of the tile's image, without folder or extension
    is_part: bool = False  # one of a tile's collision shapes, which is marked apart from the rest
    is_remark: bool = False  # no thing of its own: what a thing may do that we don't simulate
    traits: frozenset[Trait] = frozenset({"drawn"})
    kin: tuple[Labels, ...] = ()  # those of `layers` whose names tell of an engine's thing


class Element(NamedTuple):
    marks: Marks
    shapes: tuple[Shape, ...] = ()  # a tile's count from its cell; with none, it fills the cell
    path: tuple[Point, ...] = ()  # offsets that the file says it travels through
    label: str = ""  # how to find an object in the editor: "object 7", or a node's path
    speed: float = 0.0  # px per second along `path`, where the file gives it
    phase: float = 0.0
    # The corners of its whole image, clockwise from the image's top left, after flips and turns.
    frame: Shape | None = None
    launch: Point | None = None  # a spring's, where the file gives it
    # As a Box has them, where the file gives them.
    track: Track = ()
    period_seconds: float = 0.0
    active: tuple[Point, ...] = ()
    surface_speed: float = 0.0
    name: str = ""
    gives: Move | None = None
    uses: int = 0
    needs: str = ""

    def bounds(self, tile_size: float) -> Rect:
        return bounds(self.shapes, tile_size)

    def moved(self, dx: float, dy: float, scale: float) -> "Element":
        return self._replace(
            shapes=tuple(shape.moved(dx, dy).scaled(scale, scale) for shape in self.shapes),
            path=tuple((x * scale, y * scale) for x, y in self.path),
            speed=self.speed * scale,
            launch=self.launch and (self.launch[0] * scale, self.launch[1] * scale),
            track=tuple((seconds, x * scale, y * scale) for seconds, x, y in self.track),
            surface_speed=self.surface_speed * scale,
            frame=self.frame and self.frame.moved(dx, dy).scaled(scale, scale),
        )


class Grid(NamedTuple):
    cells: NDArray[np.uint16]  # (rows, columns), each an index into `tiles`
    tiles: list[Element | None]
    cell_size: Point
    origin: Point = (0.0, 0.0)
    first_cell: tuple[int, int] = (0, 0)  # the editor's column and row for cells[0, 0]

    def holds(self, fits: Callable[[Marks], bool]) -> NDArray[np.bool_]:
        """For each cell, whether it has a tile whose marks fit."""
        return np.array([bool(tile and fits(tile.marks)) for tile in self.tiles], bool)[self.cells]

    def extent(self, fits: Callable[[Marks], bool]) -> Rect | None:
        """The smallest rectangle around such tiles, if there are any."""
        is_used = self.holds(fits)
        rows, columns = (np.flatnonzero(is_used.any(axis)).tolist() for axis in (1, 0))
        if not rows:
            return None
        (x, y), (width, height) = self.origin, self.cell_size
        size = (columns[-1] + 1 - columns[0]) * width, (rows[-1] + 1 - rows[0]) * height
        return x + columns[0] * width, y + rows[0] * height, *size

    def moved(self, dx: float, dy: float, scale: float) -> "Grid":
        return self._replace(
            tiles=[tile and tile.moved(0.0, 0.0, scale) for tile in self.tiles],
            cell_size=(self.cell_size[0] * scale, self.cell_size[1] * scale),
            origin=((self.origin[0] + dx) * scale, (self.origin[1] + dy) * scale),
        )


@dataclass
class SourceMap:
    size: Point
    tile_size: float
    grids: list[Grid] = field(default_factory=list)
    objects: list[Element] = field(default_factory=list)
    layers: list[str] = field(default_factory=list)  # every layer's name, bare ones too
    spare_names: list[str] = field(default_factory=list)  # defined, if not used in this level
    notes: list[str] = field(default_factory=list)  # choices that the reader made
    origin: Point = (0.0, 0.0)  # where the editor's (0, 0) lies
    scale: float = 1.0  # px here for each px of the editor
    steepest_slope: float = 2.0  # rise over run; a steeper edge is a wall, built as steps
    steps_per_tile: int = STEPS_PER_TILE

    def marks(self) -> list[Marks]:
        tiles = (tile for grid in self.grids for tile in grid.tiles if tile)
        return list(dict.fromkeys(element.marks for element in (*tiles, *self.objects)))

    def moved(self, dx: float = 0.0, dy: float = 0.0, scale: float = 1.0) -> "SourceMap":
        """The same map, shifted and then scaled."""
        return replace(
            self,
            size=(self.size[0] * scale, self.size[1] * scale),
            tile_size=self.tile_size * scale,
            grids=[grid.moved(dx, dy, scale) for grid in self.grids],
            objects=[element.moved(dx, dy, scale) for element in self.objects],
            origin=((self.origin[0] + dx) * scale, (self.origin[1] + dy) * scale),
            scale=self.scale * scale,
        )


def indexed(values: NDArray[np.integer]) -> tuple[NDArray[np.uint16], list[int]]:
    """A grid's distinct values, and the grid as indexes into them."""
    ordered = np.sort(values, axis=None)
    distinct = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
    limits.TILE_VALUES.check(len(distinct))
    cells = np.empty(values.shape, np.uint16)
    for block in row_blocks(cells):
        cells[block] = np.searchsorted(distinct, values[block])
    return cells, distinct.tolist()


def row_blocks(cells: NDArray[np.uint16]) -> Iterator[slice]:
    """NumPy indexes with 8 bytes a cell, so a large grid is worked through in parts."""
    rows = max(BLOCK_CELLS // max(cells.shape[1], 1), 1)
    return (slice(top, top + rows) for top in range(0, len(cells), rows))
