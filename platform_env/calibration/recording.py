"""A stretch of play: the buttons held on each frame, and where the body was after it."""

import csv
import io
import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.sim.actions import BY_BUTTONS, DIRECTION
from platform_env.sim.records import Array

BUTTONS = ("left", "right", "jump", "up", "down", "dash")
REQUIRED = ("left", "right", "jump", "x", "y")
SEPARATORS = ",;\t|"
HELD = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0, "": 0}
THOUSANDS = re.compile(r"(?<=\d)([\s']|,(?=.*\.)|\.(?=.*,))(?=\d{3})")  # as in 1,400.25 or 1 400
MIN_FRAMES = 20
MAX_FRAMES = 20_000
ROUNDED = 0.005  # px, by which a written place may be off
TOUCHING = 0.2  # px; engines keep a body up to about a tenth of a pixel off a surface


@dataclass(frozen=True)
class Recording:
    """Play on one flat floor, which is at y = 0. It begins with the player standing."""

    actions: Array  # (frames,); the first led to the starting place
    path: Array  # (frames, 2), px, with y growing downward
    lifts: Array  # (frames,): px by which the player was put higher, before each frame
    walls: tuple[float | None, float | None] = (None, None)  # the x at which each stops the player
    is_open: bool = False  # it is known to have no ceiling
    first_frame: int = 1  # the number that messages give to the first row
    name: str = ""

    @classmethod
    def of(cls, actions: Array, path: Array) -> "Recording":
        """Finds the floor and which way is up, and leaves out a fall at the start."""
        if len(path) < MIN_FRAMES:
            raise InputError(
                f"the recording has {len(path)} frames, which is too short. "
                "Record half a minute of running and jumping."
            )
        x, y = path.T
        # Gravity is gentle, while take-offs and landings are sudden and upward.
        y = -y if (np.diff(y, 2, prepend=y[0]) ** 3).sum() > 0 else y
        lows = y[(y >= np.append(y[0], y[:-1])) & (y >= np.append(y[1:], np.inf))]
        lows = lows if len(lows) else y[-1:]
        heights, counts = np.unique(lows.round(1), return_counts=True)
        y = y - np.median(lows[lows.round(1) == heights[counts.argmax()]])
        y = clear_of_floor(y, _is_still_falling(y))
        first = int(np.argmax(abs(y) < TOUCHING))
        actions, path = actions[first:], np.column_stack([x, y])[first:]
        walls = wall_of(-1, actions, path[:, 0]), wall_of(1, actions, path[:, 0])
        return cls(actions, path, np.zeros(len(path)), walls, first_frame=first + 1)

    @cached_property
    def steps(self) -> Array:
        """(frames − 1, 2): the move that the player itself made on each frame after the first."""
        steps = np.diff(self.path, axis=0)
        steps[:, 1] += self.lifts[1:]
        return steps

    @cached_property
    def on_floor(self) -> Array:
        return np.asarray(abs(self.path[:, 1]) < TOUCHING)


def clear_of_floor(y: Array, is_in_air: Array) -> Array:
    """A fall may pass a frame within a hair of the floor, on which the player can't yet jump."""
    return np.where(is_in_air & (abs(y) < TOUCHING), -1.1 * TOUCHING, y)


def _is_still_falling(y: Array) -> Array:
    """No floor has cut the step short, and the player is higher than it is ever seen to stand."""
    steps, is_near = np.diff(y, prepend=y[0]), abs(y) < TOUCHING
    stood = y[is_near & np.roll(is_near, 1) & np.roll(is_near, -1)].min(initial=0.0)
    return np.asarray(
        (steps > TOUCHING) & (steps > np.roll(steps, 1) - ROUNDED) & (y < stood - ROUNDED)
    )


def wall_of(side: int, actions: Array, x: Array) -> float | None:
    """The farthest x to that side, if the player is seen to push on and get no farther."""
    end = float(x.max() if side > 0 else x.min())
    pushes = (abs(x - end) < TOUCHING) & (DIRECTION[actions] == side)
    return end if (pushes[1:] & pushes[:-1]).any() else None


def actions_of(held: dict[str, Array]) -> Array:
    """From a column of 0 and 1 for each of BUTTONS."""
    direction, vertical = held["right"] - held["left"], held["down"] - held["up"]
    return np.asarray(BY_BUTTONS[direction + 1, held["jump"], vertical + 1, held["dash"]])


def read_recording(path: Path, scale: float = 1.0) -> Recording:
    """`scale` is the pixels in one of the file's units."""
    with located(path):
        rows = _rows(files.read_text(path))
        if len(rows) > MAX_FRAMES:
            raise InputError(f"there are over {MAX_FRAMES:,} frames. A minute or two is enough.")
        held = {
            name: np.array([_button(line, name, row.get(name, "")) for line, row in rows], int)
            for name in BUTTONS
        }
        places = [[_number(line, name, row.get(name, "")) for name in "xy"] for line, row in rows]
        return Recording.of(actions_of(held), np.array(places) * scale)


def _rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header that isn't blank, with its line's number."""
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
        except csv.Error:
            continue
        for index, (number, header) in enumerate(lines):
            if set(REQUIRED) <= set(header):
                _check_header(number, header)
                rows = [(n, row) for n, row in lines[index + 1 :] if any(row) and row != header]
                return [(n, _named(n, header, row)) for n, row in rows]
    raise InputError(
        f"no row names the columns. It needs {', '.join(REQUIRED)}, and may add up, down and dash."
    )


def _check_header(line: int, header: list[str]) -> None:
    for name in (*BUTTONS, "x", "y"):
        if header.count(name) > 1:
            raise InputError(f"line {line}: two columns are named {name}. Remove one.")


def _named(line: int, header: list[str], row: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(
            f"line {line} has more cells than there are columns. If the numbers have decimal "
            "commas, separate the cells with semicolons."
        )
    return dict(zip(header, row, strict=False))


def _button(line: int, name: str, cell: str) -> int:
    held = HELD.get(re.sub(r"(?<=\d)[.,]0*$", "", cell))
    if held is None:
        raise InputError(f"line {line}: {name} is {cell[:40]!r}. Give 1 or 0, or true or false.")
    return held


def _number(line: int, name: str, cell: str) -> float:
    try:
        number = float(THOUSANDS.sub("", cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"line {line}: {name} is {cell[:40]!r}. Give a number, such as 1203.5.")
    return number
