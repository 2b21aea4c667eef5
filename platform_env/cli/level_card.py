"""What `show` reports: a level and the jump card, as data, text and a picture."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from platform_env.levels.model import ENEMY, KINDS, Box, Ignored, Kind, Level, Rect
from platform_env.levels.notes import hint
from platform_env.levels.spawning import body_size, with_room
from platform_env.render import Overview, colours
from platform_env.render.stills.ansi import MARKS, MOVING_MARKS, TextMap
from platform_env.render.stills.motions import starting_rect
from platform_env.sim.jump_card import JumpArc, measure_jump, measure_moves
from platform_env.text import table
from platform_env.tuning import Tuning

LINE_COLUMNS = 100  # a wider map goes on below
MOST_COLUMNS, MOST_ROWS = 1000, 200  # past these, one character stands for several tiles
MOST_PLACES = 40  # listed for each kind of ignored thing
LISTED_KINDS = ("ladder", "key", "door", "checkpoint", "enemy", "pickup")
FULL_JUMP = ("held", "running")
MEANINGS = {mark: kind.replace("_", "-") for kind, mark in MARKS.items()}
MEANINGS |= {"/": "slope", "\\": "slope", "E": "enemy or moving hazard", "M": "moving platform"}
MEANINGS |= {"L": "launcher", "?": "ignored", "S": "spawn"}


def _details(box: Box) -> str:
    words = f"{box.name!r} " * bool(box.name) + f"needs every {box.needs!r}, " * bool(box.needs)
    if box.active:
        spans = " and ".join(f"{start:g} to {end:g}" for start, end in box.active)
        words += f"there from {spans} s of every {box.period_seconds:g}, "
    return words + f"gives {f'{box.uses} × ' * bool(box.uses)}{box.gives}, " * bool(box.gives)


class LevelCard:
    """With `fault`, the spawn is bad: that is said, and it is only drawn if `has_spawn`."""

    def __init__(
        self, level: Level, tuning: Tuning, fault: str = "", *, has_spawn: bool = True
    ) -> None:
        self.level, self.tuning = with_room(level, [tuning]), tuning
        self._fault, self._has_spawn = fault, has_spawn
        self.body = body_size(tuning, level.tile_size)
        self.jumps = {
            (press, start): measure_jump(
                tuning, level.tile_size, held=press == "held", running=start == "running"
            )
            for press, start in product(("tap", "held"), ("standing", "running"))
        }
        self.moves = measure_moves(tuning, level)

    def document(self, trace: bool) -> dict[str, Any]:
        level = self.level.to_dict()
        del level["format"]
        document = level | {
            "guesses": self.level.guesses,
            "hints": [
                {"what": thing.what, "may_lead_on": thing.may_lead_on}
                | {"recipe_line": hint(self.level, thing).line}
                for thing in self._hinted()
            ],
            "tuning": dict(self.tuning),
            "body": self.body,
            "jump": self._numbers(self.jumps[FULL_JUMP]),
            "jumps": [
                {"press": press, "start": start, **self._numbers(jump)}
                for (press, start), jump in self.jumps.items()
            ],
            "moves": [{"move": name, **self._numbers(arc)} for name, arc in self.moves.items()],
        }
        return document | {"trace": self._trace()} if trace else document

    def text(self, trace: bool) -> str:
        parts = [self._map(), self._facts(), self._jump_table()]
        if trace:
            rows = [[_written(value) for value in row.values()] for row in self._trace()]
            title = "A held jump at full run, in px from take-off and px per frame; y grows down:"
            parts.append(f"{title}\n{table([list(self._trace()[0]), *rows])}")
        return "\n\n".join(parts)

    def picture(self) -> Overview:
        """The arcs are those of the feet, from the spawn, as if the ground were flat."""
        level, (x, y) = self.level, self.level.spawn
        overview = Overview(level, body=self.body)
        if self._fault:
            overview.add_note(self._fault, colours.RED)
            return overview
        way, drawn = (1 if x <= level.size[0] / 2 else -1), []
        shades = (colours.BLUE, colours.GREEN, colours.ORANGE, colours.RED)
        for ((press, start), jump), colour in zip(
            reversed(self.jumps.items()), shades, strict=True
        ):
            arc = [(x, y)] + [(x + way * frame.x, y + frame.y) for frame in jump.frames]
            if arc in drawn:  # a tap jumps as high as a held jump
                continue
            drawn.append(arc)
            overview.add_line(arc, colour)
            overview.add_dots([arc[jump.apex_frames], arc[-1]], colour, 3)
            reach = f"{self._length(jump.height)} high"
            reach += f", {self._length(jump.distance)} far" if jump.distance else ""
            overview.add_note(f"{press}, {start}: {reach}, on open flat ground", colour)
            if (press, start) == FULL_JUMP:
                overview.add_label(arc[jump.apex_frames], f"{_written(jump.height)} px", colour)
        return overview

    def _numbers(self, jump: JumpArc) -> dict[str, float]:
        return {
            "height": jump.height,
            "apex_frames": jump.apex_frames,
            "air_frames": jump.air_frames,
            "distance": jump.distance,
            "height_tiles": jump.height / self.level.tile_size,
            "distance_tiles": jump.distance / self.level.tile_size,
        }

    def _trace(self) -> list[dict[str, Any]]:
        return [
            {"frame": frame.frame}
            | {name: round(getattr(frame, name), 6) + 0.0 for name in ("x", "y", "vx", "vy")}
            | {"grounded": frame.grounded}
            for frame in self.jumps[FULL_JUMP].frames
        ]

    def _map(self) -> str:
        level, (x, y) = self.level, self.level.spawn
        width, cell = level.size[0], _cell(level)
        marks = [(MOVING_MARKS[box.kind], starting_rect(box)) for box in level.boxes if box.moves]
        if self._has_spawn:
            marks.append(("S", (min(x, width - 1), max(y - 1, 0), 0, 0)))
        beneath = [("?", thing.rect) for thing in level.ignored]
        text_map = TextMap(level, cell, beneath)
        lines = text_map.lines(range(text_map.columns), range(text_map.rows), marks)
        blocks = [
            "\n".join(line[first : first + LINE_COLUMNS] for line in lines)
            for first in range(0, text_map.columns, LINE_COLUMNS)
        ]
        if len(blocks) > 1:
            blocks = [f"from x = {n * LINE_COLUMNS * cell:.7g}\n{b}" for n, b in enumerate(blocks)]
        used = set("".join(lines))
        legend = "  ".join(f"{mark} {MEANINGS[mark]}" for mark in MEANINGS if mark in used)
        return "\n\n".join(blocks) + f"\n{legend}  (one character is {cell:g} px)"

    def _facts(self) -> str:
        level = self.level
        (width, height), tile = level.size, level.tile_size
        points = self.tuning.get("hit_points", 1)
        counts = Counter(map(_sort, level.boxes))
        goals = [box.rect for box in level.boxes if box.kind == "goal"]
        rows = [
            ("level", level.name),
            (
                "size",
                f"{width:.7g}×{height:.7g} px, or {_written(width / tile)}×"
                f"{_written(height / tile)} tiles of {tile:g} px",
            ),
            ("spawn", _place(level.spawn) if self._has_spawn else "none"),
            (
                "goal",
                f"collect every {level.collect!r}" if level.collect else _places(goals) or "none",
            ),
            ("boxes", ", ".join(f"{number:,} {sort}" for sort, number in counts.items()) or "none"),
            *self._mechanics(),
            ("lives", f"{level.lives}" + f", of {points:g} hit points" * (points > 1)),
            ("time", f"{level.time_limit_seconds:g} s at {self.tuning['fps']} frames a second"),
            ("body", "×".join(map(_written, self.body)) + " px"),
            *self._left_out(),
        ]
        return table(rows, left=2)

    def _mechanics(self) -> Iterator[tuple[str, str]]:
        """A row for each different spring, key and door, and one each for some other kinds."""
        places: dict[tuple[Kind, str], list[Rect]] = defaultdict(list)
        for box in self.level.boxes:
            if box.launch:
                places[box.kind, f"launches at {_place(box.launch)} px a second, "].append(box.rect)
            elif box.kind in LISTED_KINDS or box.needs or box.active:
                rect = starting_rect(box) if box.moves else box.rect
                places[box.kind, _details(box)].append(rect)
        for kind, detail in sorted(places, key=lambda pair: KINDS.index(pair[0])):
            stomps = kind == "enemy" and self.tuning.get("stomp_speed")
            words = "can be stomped, " if stomps else detail
            yield (
                "shut goal" if "needs every" in detail else kind,
                f"{words}at {_places(places[kind, detail])}",
            )

    def _left_out(self) -> Iterator[tuple[str, str]]:
        places: dict[str, list[Rect]] = defaultdict(list)
        for what, rect in self.level.ignored:
            places[what].append(rect)
        sentences = {thing.what: hint(self.level, thing).sentence for thing in self._hinted()}
        for what, rects in places.items():
            yield "ignored", f"{what} at {_places(rects)}"
            if what in sentences:
                yield "", sentences[what]

    def _hinted(self) -> list[Ignored]:
        """One of each kind of thing left out that a recipe's line can settle."""
        things = (thing for thing in self.level.ignored if thing.may_lead_on or thing.what == ENEMY)
        kinds = {thing.what: thing for thing in things}
        return list(kinds.values())[:MOST_PLACES]

    def _jump_table(self) -> str:
        arcs = {f"{press}, {start}": jump for (press, start), jump in self.jumps.items()}
        rows = [
            [
                name,
                self._length(jump.height),
                str(jump.apex_frames),
                str(jump.air_frames),
                self._length(jump.distance),
            ]
            for name, jump in (arcs | self.moves).items()
        ]
        return table(
            [["jump", "height", "frames to apex", "frames in air", "distance"], *rows], left=5
        )

    def _length(self, pixels: float) -> str:
        return f"{_written(pixels)} px ({_written(pixels / self.level.tile_size)} tiles)"


def _sort(box: Box) -> str:
    if box.moves:
        return f"{'timed' if box.active else 'moving'} {box.kind}"
    if box.surface_speed:
        return f"{box.kind} conveyor"
    return f"{box.kind} slope" if box.slope else box.kind


def _cell(level: Level) -> float:
    """The pixels that one character stands for: half a tile on a small level with no grid."""
    (width, height), tile = level.size, level.tile_size
    solids = (box.rect for box in level.boxes if box.kind == "solid" and not box.moves)
    if 2 * max(width, height) / tile <= LINE_COLUMNS / 2 and any(
        n % tile for r in solids for n in r
    ):
        return tile / 2
    return tile * math.ceil(max(width / MOST_COLUMNS, height / MOST_ROWS) / tile)


def _written(value: float) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{round(value, 3):z.10g}"


def _place(numbers: Sequence[float]) -> str:
    return f"({_written(numbers[0])}, {_written(numbers[1])})"


def _places(rects: Sequence[Sequence[float]]) -> str:
    more = f" and {len(rects) - MOST_PLACES:,} more" if len(rects) > MOST_PLACES else ""
    return ", ".join(map(_place, rects[:MOST_PLACES])) + more
