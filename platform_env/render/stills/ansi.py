"""A level as characters, in the legend of a text map."""

import math
from collections.abc import Iterable, Set

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import Rect, Slope
from platform_env.render.frames.camera import centre
from platform_env.sim.records import Array
from platform_env.sim.scene import Scene

COLUMNS, ROWS = 80, 24  # the most tiles that one frame shows
MARKS = {  # in the order of drawing
    "solid": "#",
    "one_way": "=",
    "checkpoint": "C",
    "ladder": "H",
    "door": "D",
    "spring": "*",
    "hazard": "^",
    "enemy": "E",
    "pickup": "P",
    "key": "K",
    "goal": "G",
}
MOVING_MARKS = MARKS | {"solid": "M", "one_way": "M", "hazard": "E"}
_SLIVER = 1e-6  # of a tile


class TextMap:
    """One character for each square of `cell` pixels. Later marks cover earlier ones."""

    def __init__(
        self, level: Level, cell: float | None = None, beneath: Iterable[tuple[str, Rect]] = ()
    ) -> None:
        self.level, self.cell = level, cell or level.tile_size
        self.columns, self.rows = (math.ceil(side / self.cell - _SLIVER) for side in level.size)
        boxes, order = level.boxes, list(MARKS)
        still = [index for index, box in enumerate(boxes) if not box.moves]
        still.sort(key=lambda index: order.index(boxes[index].kind))
        marked = list(beneath)
        # The index among the level's boxes of what each mark shows, or -1.
        self._indices = np.array([-1] * len(marked) + still + [-1] * len(level.launchers), int)
        marked += [(MARKS[boxes[index].kind], boxes[index].rect) for index in still]
        marked += [("L", (*launcher.position, 0, 0)) for launcher in level.launchers]
        self._marks, self._spans = self._cells(marked)

    def lines(
        self,
        columns: range,
        rows: range,
        extras: Iterable[tuple[str, Rect]],
        removed: Set[int] = frozenset(),
    ) -> list[str]:
        """`removed` holds the indices of boxes to leave out."""
        more_marks, more_spans = self._cells(list(extras))
        marks, spans = np.append(self._marks, more_marks), np.vstack([self._spans, more_spans])
        indices = np.append(self._indices, np.full(len(more_marks), -1))
        spans = spans - (columns.start, rows.start) * 2
        clipped = spans.clip(0, (len(columns), len(rows)) * 2)
        seen = (clipped[:, :2] < clipped[:, 2:]).all(axis=1) & ~np.isin(indices, list(removed))
        grid = np.full((len(rows), len(columns)), ".")
        for row in np.flatnonzero(seen).tolist():
            left, top, right, bottom = clipped[row].tolist()
            if indices[row] >= 0 and (slope := self.level.boxes[indices[row]].slope):
                _draw_slope(grid, spans[row].tolist(), slope, is_solid=marks[row] == MARKS["solid"])
            else:
                grid[top:bottom, left:right] = marks[row]
        return ["".join(row) for row in grid.tolist()]

    def frame(self, scene: Scene) -> str:
        """The tiles around the player, who is '@', and a line of numbers."""
        x, y = centre(scene)
        extras = [
            ("o" if thing.is_projectile else MOVING_MARKS[thing.kind], thing.rect)
            for thing in scene.things
            if thing.is_there and thing.box not in scene.removed
        ]
        feet = scene.player.y + scene.body[1] - min(scene.body[1], self.cell) / 2
        extras.append(("@", (x, max(feet, 0), 0, 0)))
        columns = _around(x / self.cell, COLUMNS, self.columns)
        rows = _around(y / self.cell, ROWS, self.rows)
        lines = self.lines(columns, rows, extras, scene.removed)
        player = scene.player
        footing = "grounded" if player.grounded else "in the air"
        status = (
            f"frame {player.frame}  x {player.x:.1f}  y {player.y:.1f}  vx {player.vx:z.2f}  "
            f"vy {player.vy:z.2f}  lives {scene.lives}  "
            f"{scene.outcome or ('climbing' if player.climbing else footing)}"
        )
        status += f"  keys {len(scene.keys)}" if scene.keys else ""
        status += "".join(f"  {name} left {count}" for name, count in scene.lacking.items())
        return "\n".join([*lines, status]) + "\n"

    def _cells(self, marked: list[tuple[str, Rect]]) -> tuple[Array, Array]:
        """The marks, and for each its first cell and the one past its last. A point takes one."""
        scaled = (np.array([rect for _, rect in marked]).reshape(-1, 4) / self.cell).clip(-1e9, 1e9)
        first = np.floor(scaled[:, :2] + _SLIVER)
        stop = np.maximum(np.ceil(scaled[:, :2] + scaled[:, 2:] - _SLIVER), first + 1)
        return np.array([mark for mark, _ in marked], str), np.hstack([first, stop]).astype(
            np.int64
        )


def _draw_slope(grid: Array, span: list[int], slope: Slope, *, is_solid: bool) -> None:
    """In each column, a stroke where the top crosses it. `span` may reach outside the grid."""
    left, top, right, bottom = span
    for column in range(max(left, 0), min(right, grid.shape[1])):
        from_high_end = right - 1 - column if slope == "up" else column - left
        row = top + from_high_end * (bottom - top) // (right - left)
        if is_solid:
            grid[max(row, 0) : max(bottom, 0), column] = MARKS["solid"]
        grid[max(row, 0) : max(row + 1, 0), column] = "/" if slope == "up" else "\\"


def _around(middle: float, count: int, total: int) -> range:
    start = max(min(int(middle) - count // 2, total - count), 0)
    return range(start, min(start + count, total))
