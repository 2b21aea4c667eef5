"""How the editor that made a level counts places in it."""

import math
from typing import NamedTuple

SEAM = 1e-6  # of a cell; what begins on a cell's edge is in that cell, and what ends there isn't


class Cells(NamedTuple):
    origin: tuple[float, float]  # px of the level: the top-left corner of the `first` cell
    size: tuple[float, float]
    first: tuple[int, int]  # its column and row. Editors count from 0, and text files from 1


class Ruler(NamedTuple):
    origin: tuple[float, float] = (0.0, 0.0)  # where the editor's (0, 0) is in the level
    scale: float = 1.0  # px of the level for each px of the editor
    cells: Cells | None = None  # where the editor shows columns and rows

    def name(self, point: tuple[float, float]) -> str:
        """A point on a floor's top is in the floor's cell."""
        if self.cells is None:
            return self.in_pixels(point)
        column, row = (
            first + math.floor((at - origin) / size + SEAM)
            for at, origin, size, first in zip(point, *self.cells, strict=True)
        )
        return f"column {column}, row {row}"

    def in_pixels(self, point: tuple[float, float]) -> str:
        """It says whose pixels they are if they aren't the level's, which `--spawn` takes."""
        x, y = self.to_editor(point)
        is_same = (self.origin, self.scale) == ((0, 0), 1)
        return f"({x:z.0f}, {y:z.0f})" + ("" if is_same else " in the editor")

    def to_editor(self, point: tuple[float, float]) -> tuple[float, float]:
        return (point[0] - self.origin[0]) / self.scale, (point[1] - self.origin[1]) / self.scale
