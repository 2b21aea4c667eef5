"""A level as characters, in the legend of a text map."""

import math
from collections.abc import Iterable

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import Rect
from platform_env.render.frames.camera import centre
from platform_env.sim.records import Array
from platform_env.sim.scene import Scene

COLUMNS, ROWS = 80, 24  # the most tiles that one frame shows
MARKS = {"solid": "#", "one_way": "=", "hazard": "^", "goal": "G"}
MOVING_MARKS = {"solid": "M", "one_way": "M", "hazard": "E", "goal": "G"}
_SLIVER = 1e-6  # of a tile


class TextMap:
    """One character for each square of `cell` pixels. Later marks cover earlier ones."""

    def __init__(
        self, level: Level, cell: float | None = None, beneath: Iterable[tuple[str, Rect]] = ()
    ) -> None:
        self.level, self.cell = level, cell or level.tile_size
        self.columns, self.rows = (math.ceil(side / self.cell - _SLIVER) for side in level.size)
        still = [box for kind in MARKS for box in level.boxes if box.kind == kind and not box.path]
        marked = [*beneath, *((MARKS[box.kind], box.rect) for box in still)]
        marked += [("L", (*launcher.position, 0, 0)) for launcher in level.launchers]
        self._marks, self._spans = self._cells(marked)

    def lines(self, columns: range, rows: range, extras: Iterable[tuple[str, Rect]]) -> list[str]:
        more_marks, more_spans = self._cells(list(extras))
        marks, spans = np.append(self._marks, more_marks), np.vstack([self._spans, more_spans])
        spans = (spans - (columns.start, rows.start) * 2).clip(0, (len(columns), len(rows)) * 2)
        seen = (spans[:, :2] < spans[:, 2:]).all(axis=1)
        grid = np.full((len(rows), len(columns)), ".")
        for mark, (left, top, right, bottom) in zip(marks[seen], spans[seen].tolist(), strict=True):
            grid[top:bottom, left:right] = mark
        return ["".join(row) for row in grid.tolist()]

    def frame(self, scene: Scene) -> str:
        """The tiles around the player, who is '@', and a line of numbers."""
        x, y = centre(scene)
        extras = [
            ("o" if thing.is_projectile else MOVING_MARKS[thing.kind], thing.rect)
            for thing in scene.things
        ]
        feet = scene.player.y + scene.body[1] - min(scene.body[1], self.cell) / 2
        extras.append(("@", (x, max(feet, 0), 0, 0)))
        columns = _around(x / self.cell, COLUMNS, self.columns)
        lines = self.lines(columns, _around(y / self.cell, ROWS, self.rows), extras)
        player = scene.player
        status = (
            f"frame {player.frame}  x {player.x:.1f}  y {player.y:.1f}  vx {player.vx:z.2f}  "
            f"vy {player.vy:z.2f}  lives {scene.lives}  "
            f"{scene.outcome or ('grounded' if player.grounded else 'in the air')}"
        )
        return "\n".join([*lines, status]) + "\n"

    def _cells(self, marked: list[tuple[str, Rect]]) -> tuple[Array, Array]:
        """The marks, and for each its first cell and the one past its last. A point takes one."""
        scaled = (np.array([rect for _, rect in marked]).reshape(-1, 4) / self.cell).clip(-1e9, 1e9)
        first = np.floor(scaled[:, :2] + _SLIVER)
        stop = np.maximum(np.ceil(scaled[:, :2] + scaled[:, 2:] - _SLIVER), first + 1)
        return np.array([mark for mark, _ in marked], str), np.hstack([first, stop]).astype(
            np.int64
        )


def _around(middle: float, count: int, total: int) -> range:
    start = max(min(int(middle) - count // 2, total - count), 0)
    return range(start, min(start + count, total))
