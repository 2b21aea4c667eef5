"""Random levels that are as loose as drawn ones. Not all have a route, so the oracle sifts them.

The environment's generator makes each obstacle in one way, on one line from left to right. These
turn back, branch, and mix floating ledges with ground. Lengths are pixels, and y grows downward.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from platform_env import Level, Tuning
from platform_env.generator.jump_limits import RISES, RUNWAYS, TILE
from platform_env.levels.model import Box, Kind, Launcher

ENDLESS = 1e5  # a box this tall is cut to the level's edge


class Sketch:
    """`x` and `y` are the corner from which the next ledge is reached, in the direction `way`."""

    def __init__(self, random: np.random.Generator, tuning: Tuning, limits: np.void) -> None:
        self.random, self.tuning, self.limits = random, tuning, limits
        self.height, self.body = float(limits["jump_height"]), float(limits["height"])
        self.boxes: list[Box] = []
        self.launchers: list[Launcher] = []
        self.x = self.y = self.width = 0.0
        self.way, self.keys, self.has_gems = 1, 0, False
        self.grid = float(random.choice([TILE, TILE, TILE / 2, 5]))
        self.hardness = random.uniform(0.55, 0.95)  # the largest share of a jump that a hop takes
        self.widest = random.choice([2.5, 4, 6, 9]) * TILE
        self.grounded_share = random.choice([0, 0, 0.7, 1])  # of ledges that reach the bottom
        self.one_way_share = random.choice([0, 0.5, 1])
        self.thickness = random.choice([0.25, 0.5, 1, 1]) * TILE
        self.has_floor = self.chance(0.25)  # under everything, so that a fall is only a setback
        self.land(0, 0, self.between(2, 8) * TILE, grounded=self.chance(0.7))
        self.spawn = (self.between(0.2, 0.6) * self.width, 0.0)

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def between(self, low: float, high: float) -> float:
        return float(low + (high - low) * self.random.random())

    def snapped(self, length: float) -> float:
        return math.trunc(length / self.grid) * self.grid

    def add(
        self, kind: Kind, near: float, far: float, top: float, tall: float, **more: Any
    ) -> None:
        """A box from `near` to `far` ahead of the corner, whose top is `top` above it."""
        left = min(self.x + self.way * near, self.x + self.way * far)
        self.boxes.append(Box(kind, (left, self.y - top, abs(far - near), tall), **more))

    def land(self, gap: float, rise: float, width: float = 0, *, grounded: bool = False) -> None:
        """Add a ledge, and move to its far corner."""
        gap, rise = self.snapped(gap), self.snapped(rise)
        rise = max(rise, self.y) if self.has_floor else rise
        width = max(self.snapped(width or self.between(TILE, self.widest + self.grid)), TILE)
        if grounded or self.chance(self.grounded_share):
            self.add("solid", gap, gap + width, rise, ENDLESS)
        elif self.chance(self.one_way_share):
            self.add("one_way", gap, gap + width, rise, min(self.thickness, TILE / 2))
        else:
            self.add("solid", gap, gap + width, rise, self.thickness)
        self.x, self.y, self.width = self.x + self.way * (gap + width), self.y - rise, width

    def reach(self, rise: float = 0) -> float:
        """The widest gap that a jump from this ledge crosses."""
        row = self.limits["distances"][max(np.searchsorted(RUNWAYS, self.width) - 1, 0)]
        distances = [1.3 * row[0], *row, 0.55 * row[0]]
        distance = np.interp(rise / self.height, [-1.5, *RISES, 1], distances)
        return float(distance + self.limits["width"] / 2)

    def rise(self, low: float = -1.2) -> float:
        return self.between(low, min(self.hardness + 0.15, 1)) * self.height

    def turn(self) -> None:
        self.x, self.way = self.x - self.way * self.width, -self.way
        self.grounded_share = 0  # or a ledge would block the way below it

    def speed(self) -> float:
        return self.between(1, 3.5) * TILE

    def level(self) -> Level:
        """With a goal on the last ledge, and edges around it all."""
        self._add_goal()
        edges = np.array(
            [
                (x + dx, y + dy, x + dx + width, y + dy + height)
                for box in self.boxes
                for (x, y, width, height), (dx, dy) in ((box.rect, each) for each in box.offsets)
            ]
        )
        heights = edges[:, 1::2][np.abs(edges[:, 1::2]) < ENDLESS / 2]
        margins = self.random.choice([0, 0, 0, 1, 3], 2) * TILE
        left, right = edges[:, 0].min() - margins[0], edges[:, 2].max() + margins[1]
        top = heights.min() - self.body - self.between(0.3, 2) * self.height
        bottom = max(heights.max(), TILE) + (0 if self.has_floor else self.between(0, 3) * TILE)
        if self.has_floor:
            self.boxes.append(Box("solid", (left, 0, right - left, ENDLESS)))

        def placed(box: Box) -> Box:
            x, y, width, height = box.rect
            upper, lower = max(y, top), min(y + height, bottom)
            return box._replace(rect=(x - left, upper - top, width, lower - upper))

        launchers = [
            each._replace(position=(each.position[0] - left, each.position[1] - top))
            for each in self.launchers
        ]
        return Level(
            (right - left, bottom - top),
            (self.spawn[0] - left, self.spawn[1] - top),
            tuple(map(placed, self.boxes)),
            launchers=tuple(launchers),
            ceiling=self.chance(0.4),
            lives=int(self.random.choice([1, 1, 1, 2, 3])),
            tuning=self.tuning,
        )

    def _add_goal(self) -> None:
        far = -self.between(0, max(self.width - TILE, 0)) * self.chance(0.4)
        width, tall = self.random.choice([0.5, 1]) * TILE, self.random.choice([1, 1.5, 2]) * TILE
        tall = ENDLESS if self.chance(0.1) else tall
        self.add("goal", far - width, far, tall, tall, needs="gem" * self.has_gems)


# Each link leads to a new ledge.


def hop(s: Sketch) -> None:
    rise = s.rise() * s.chance(0.7)
    s.land(s.between(0.15, s.hardness) * s.reach(rise) + s.grid / 2, rise)


def climb(s: Sketch) -> None:
    rise = s.rise(0.4)
    s.land(s.between(0, s.hardness) * s.reach(rise), rise)


def zigzag(s: Sketch) -> None:
    """Ledges above one another, which a wall keeps from leading on."""
    if s.chance(0.5):
        s.grounded_share = 0
        climb(s)
    for _ in range(s.random.integers(1, 5)):
        s.turn()
        rise = s.rise(0.55)
        s.land(s.between(-0.2, s.hardness) * s.reach(rise), rise)


def descend(s: Sketch) -> None:
    """Off the edge, and back underneath."""
    drop, room = s.body + s.between(1.5, 4) * TILE, s.between(2, 5) * TILE
    if not s.has_floor or s.y + drop <= 0:
        last = s.boxes[-1]
        if last.rect[3] == ENDLESS:
            s.boxes[-1] = last._replace(rect=(*last.rect[:3], s.thickness))
        s.land(-s.between(1, 4) * TILE, -drop, room + 4 * TILE)
        s.turn()


def wall(s: Sketch) -> None:
    """A block on the ground, as high as a running jump at most."""
    tall = max(s.snapped(s.between(0.4, 1.02) * s.limits["running_jump_height"]), s.grid)
    s.land(0, 0, s.between(1, 7) * TILE, grounded=True)
    s.land(0, tall, s.between(1, 3.5) * TILE, grounded=True)
    s.land(0, -tall, s.between(2, 8) * TILE, grounded=True)


def stairs(s: Sketch) -> None:
    """Up, over a pit or a trench, and down."""
    steps, tread = int(s.random.integers(2, 7)), s.random.choice([1, 1, 2]) * TILE
    for _ in range(steps):
        s.land(0, TILE, tread, grounded=True)
    if s.chance(0.7):
        gap = max(s.snapped(s.between(0.3, s.hardness) * s.reach()), TILE)
        if s.chance(0.4):
            s.add("solid", 0, gap, -min(steps * TILE, s.snapped(s.height)), ENDLESS)
        s.land(gap, 0, tread, grounded=True)
    for _ in range(steps * s.chance(0.6)):
        s.land(0, -TILE, tread, grounded=True)
    s.land(0, -s.between(0, 3) * TILE, grounded=True)


def tunnel(s: Sketch) -> None:
    room = math.ceil(s.body / s.grid) * s.grid + s.snapped(s.between(0, 2.5) * TILE)
    length, tall = s.between(2, 7) * TILE, ENDLESS if s.chance(0.5) else s.between(1, 5) * TILE
    s.land(0, 0, length + 4 * TILE)
    s.add("solid", -length - 2 * TILE, -2 * TILE, room + tall, tall)


def ferry(s: Sketch) -> None:
    """A platform that moves across, up, down or aslant."""
    across = s.between(1, 2) * s.reach() * s.chance(0.6)
    up = s.between(-1, 2.5) * s.height * (not across or s.chance(0.2))
    width, gap = s.between(1.5, 3.5) * TILE, s.between(0, 0.4) * s.reach() * s.chance(0.7)
    kind: Kind = "one_way" if s.chance(0.5) else "solid"
    motion: dict[str, Any] = {"phase": s.between(0, 0.99)}
    if s.chance(0.8):
        motion |= {"path": ((s.way * across, -up),), "speed": s.speed()}
    else:
        rest, way = s.between(0.5, 1.5), math.hypot(across, up) / s.speed()
        there, times = (s.way * across, -up), np.cumsum([0, rest, way, rest, way]).tolist()
        places = ((0, 0), (0, 0), there, there, (0, 0))
        motion["track"] = tuple((time, *place) for time, place in zip(times, places, strict=True))
    s.add(kind, gap, gap + width, s.between(0, 0.3) * s.height * s.chance(0.3), TILE / 2, **motion)
    s.land(2 * gap + width + across + s.grid, up)


def bridge(s: Sketch) -> None:
    """It comes and goes."""
    length, period = s.between(1.1, 1.6) * s.reach(), s.between(2.5, 4.5)
    active = ((0.0, period * s.between(0.5, 0.7)),)
    s.add("solid", 0, length, 0, TILE / 2, period_seconds=period, active=active)
    s.land(length, 0)


def spring(s: Sketch) -> None:
    """On the ledge or in a pit. It throws up a cliff, or across."""
    high, gravity = s.between(1.4, 3) * s.height, s.limits["rising_gravity"]
    up = math.sqrt(2 * gravity * high)
    push = s.way * s.between(1, 2) * s.limits["run_speed"] * s.chance(0.15)
    if s.chance(0.35):
        s.land(s.between(0.2, 0.7) * s.reach(), -s.between(0, 0.7) * s.height, 2 * TILE)
    near, tall = -s.between(TILE, min(s.width, 3 * TILE)), s.random.choice([0.25, 0.5, 1]) * TILE
    s.add("spring", near, near + TILE, tall, tall, launch=(push, -up))
    if s.chance(0.2):
        s.turn()
        s.x -= s.way * s.width / 2
    share = s.between(0, 0.9) if s.chance(0.4) else s.between(0.7, 0.9)
    seconds = up / gravity * (1 + math.sqrt(1 - share))
    gap = s.between(0.3 * (share < 0.7), s.hardness) * seconds * s.limits["run_speed"] + near
    s.land(max(gap, 0) * s.chance(0.8), share * high)


def ladder(s: Sketch) -> None:
    """Up a cliff or through a floor, or several that hang over a pit."""
    tall = s.snapped(s.between(1.3, 3) * s.height) + s.grid
    if s.chance(0.6):
        back = s.snapped(s.between(0, s.width - TILE)) * s.chance(0.4)
        s.add("ladder", -back - TILE, -back, tall, tall)
        s.x, s.width = s.x - s.way * back, TILE
        if back or s.chance(0.3):
            s.grounded_share = 0
        if s.chance(0.35):
            s.turn()
        s.land(0, tall)
        return
    for _ in range(s.random.integers(1, 4)):
        gap, up = s.between(0.2, 0.75) * s.reach(), s.between(0.3, 1.3) * s.height
        s.add("ladder", gap, gap + TILE, up, up + s.between(0, 2) * TILE)
        s.x, s.y, s.width = s.x + s.way * (gap + TILE), s.y - up * s.between(0.2, 1), TILE
    s.land(s.between(0, 0.6) * s.reach(), 0)


def slope(s: Sketch) -> None:
    for _ in range(s.random.integers(1, 4)):
        rise = s.snapped(s.between(1, 4) * TILE) * (1 if s.chance(0.6) or s.y >= 0 else -1)
        rise = max(rise, s.y) if s.has_floor else rise
        length = abs(rise) * s.between(1, 3)
        kind: Kind = "one_way" if s.chance(0.25) else "solid"
        s.add(kind, 0, length, max(rise, 0), abs(rise), slope=("down", "up")[rise * s.way > 0])
        if kind == "solid" and s.grounded_share:
            s.add("solid", 0, length, min(rise, 0), ENDLESS)
        s.x, s.y = s.x + s.way * length, s.y - rise
        if s.chance(0.5):
            s.land(0, 0)
    s.land(0, 0)
    if s.chance(0.2):
        s.turn()


def air_jump(s: Sketch) -> None:
    jumps = 1 + s.tuning["air_jumps"]
    rise = s.rise(-0.3) * jumps * 0.95
    s.land(s.between(0.6 * (rise < s.height), s.hardness) * s.reach(rise / jumps) * jumps, rise)


def shaft(s: Sketch) -> None:
    """Two walls to kick between. The way in is under the near one."""
    width = s.limits["width"] + s.between(0.15, 0.6) * s.reach() + s.grid
    tall, door = s.between(1.5, 4) * s.height + s.body, s.body + s.between(0.2, 1.5) * TILE
    s.land(0, 0, width + 2 * TILE)
    above = s.random.choice([0, 1.5]) * s.height
    s.add("solid", -width - TILE, -width, tall + above, tall + above - door)
    s.add("solid", 0, TILE, tall, tall + TILE)
    s.land(0, tall, s.between(2, 7) * TILE)


def dash(s: Sketch) -> None:
    """A gap too wide to jump, or one under spikes that leave no room to jump."""
    distance = s.limits["dash_distance"]
    if s.chance(0.3):
        gap = s.between(0.5, 0.9) * (distance + s.limits["width"])
        s.add("hazard", -TILE, gap + TILE, s.body + 1.5 * TILE, TILE)
        s.add("solid", -TILE, gap + TILE, ENDLESS, ENDLESS - s.body - 1.5 * TILE)
        s.land(gap, 0, s.between(3, 6) * TILE)
    else:
        up = s.between(0, 0.6) * distance * (s.tuning.get("dash_directions") == 8)
        rise = s.rise(-0.5)
        s.land(s.between(0.6, s.hardness) * (s.reach(rise) + distance - up), rise + up)


def stepping_enemies(s: Sketch) -> None:
    for _ in range(s.random.integers(1, 4)):
        gap, rise = s.between(0.35, 0.7) * s.reach(), s.between(-0.3, 0.35) * s.height
        sways = {"path": ((0, TILE),), "speed": s.speed() / 2} if s.chance(0.3) else {}
        s.add("enemy", gap, gap + TILE, rise, TILE * s.between(0.7, 1), **sways)
        s.x, s.y = s.x + s.way * (gap + TILE), s.y - rise
    rise = s.between(0, 0.6) * s.height
    s.land(s.between(0.2, 0.6) * s.reach(rise), rise)


def locked(s: Sketch) -> None:
    """A key at the end of a branch, and then its door."""
    s.keys += 1
    name = f"key {s.keys}"
    branch(s, "key", name=name)
    s.land(0, 0, s.between(3, 6) * TILE)
    tall = s.body + s.between(0.3, 2) * TILE
    s.add("door", -2 * TILE, -TILE, tall, tall, name=name)
    s.add("solid", -2 * TILE, -TILE, ENDLESS, ENDLESS - tall)


def gem(s: Sketch) -> None:
    s.has_gems = True
    branch(s, "pickup", name="gem")


def branch(s: Sketch, kind: Kind, **more: Any) -> None:
    """Something to fetch, some ledges off the way."""
    before = s.x, s.y, s.way, s.width, s.grounded_share
    if s.chance(0.6):
        s.turn()
    s.grounded_share = 0
    for _ in range(s.random.integers(0, 4)):
        (climb if s.chance(0.7) else hop)(s)
    near, side = -s.between(TILE, s.width), s.random.choice([0.5, 1]) * TILE
    s.add(
        kind, near, near + side, side + s.between(0, 0.8) * s.height * s.chance(0.4), side, **more
    )
    s.x, s.y, s.way, s.width, s.grounded_share = before


# Each of these lengthens the last ledge, and puts something on or over it.


def spikes(s: Sketch) -> None:
    length = max(s.between(0.3, s.hardness) * s.limits["hurdle_width"], TILE / 2)
    length, tall = max(s.snapped(length), TILE / 2), s.random.choice([0.4, 0.5, 1]) * TILE
    after = s.snapped(s.between(1.5, 4) * TILE)
    s.land(0, 0, length + after + TILE)
    s.add("hazard", -after - length, -after, tall, tall)


def patrol(s: Sketch) -> None:
    s.land(0, 0, s.between(3, 9) * TILE)
    width, tall = s.between(0.6, 1.2) * TILE, s.between(0.6, 1.3) * TILE
    walks = s.chance(0.8)
    path = (s.way * (s.width - width), 0.0) if walks else (0.0, -s.between(1, 2) * s.height)
    near = -s.width if walks else -s.width / 2
    kind: Kind = "enemy" if s.chance(0.6) else "hazard"
    motion = {"path": (path,), "speed": s.speed(), "phase": s.between(0, 0.99)}
    s.add(kind, near, near + width, tall, tall, **motion)


def shots(s: Sketch) -> None:
    s.land(0, 0, s.between(6, 14) * TILE)
    bounces, size = s.chance(0.45), s.between(0.4, 0.8) * TILE
    above = s.between(1.5, 5) * TILE if bounces else s.between(0.5, 1.6) * TILE
    velocity = (-s.way * s.between(2, 7) * TILE, -s.between(0, 6) * TILE * bounces)
    gravity, count = s.between(10, 35) * TILE * bounces, int(s.random.integers(2, 9)) * bounces
    position = (s.x - s.way * size, s.y - above)
    s.launchers.append(Launcher(position, velocity, gravity, s.between(1.2, 3.2), count, size))


def flame(s: Sketch) -> None:
    s.land(0, 0, s.between(4, 7) * TILE)
    period, tall = s.between(2, 4), s.between(1, 2) * s.height
    lit = s.between(0.3, 0.6) * period
    start, far = s.between(0, period - lit), -s.between(1.5, 2.5) * TILE
    timing = {"period_seconds": period, "active": ((start, start + lit),)}
    s.add("hazard", far - s.between(0.5, 1.5) * TILE, far, tall, tall, **timing)


def conveyor(s: Sketch) -> None:
    length = s.between(3, 8) * TILE
    speed = s.between(-0.6, 0.6) * s.limits["run_speed"]
    s.add("solid", 0, length, 0, s.thickness, surface_speed=speed)
    s.x, s.width = s.x + s.way * length, length


def blocks(s: Sketch) -> None:
    """Over the ledge or the gap beyond it, where they may cut a jump short or offer another way."""
    for _ in range(s.random.integers(1, 4)):
        near = s.snapped(s.between(-s.width, 3 * TILE))
        top = s.snapped(s.body + TILE + s.between(0.3, 1.6) * s.height) + s.grid
        s.add("solid", near, near + s.random.integers(1, 7) * TILE, top, TILE)
    hop(s)


def checkpoint(s: Sketch) -> None:
    s.add("checkpoint", -TILE, 0, TILE, TILE)


Link = Callable[[Sketch], None]
PLAIN: tuple[Link, ...] = (hop, hop, hop, climb, wall, stairs, tunnel, blocks, spikes)
FURTHER: tuple[Link, ...] = (
    *(climb, zigzag, zigzag, descend, ferry, ferry, bridge, spring, spring, ladder, ladder, slope),
    *(locked, locked, gem, spikes, patrol, patrol, shots, shots, flame, conveyor, checkpoint),
)
FOR_MOVES: dict[str, Link] = {
    "air_jumps": air_jump,
    "wall_jump_speed": shaft,
    "dash_speed": dash,
    "stomp_speed": stepping_enemies,
}


def sketch(random: np.random.Generator, tuning: Tuning, limits: np.void) -> Level:
    """Raises InputError if what it drew is no level."""
    s = Sketch(random, tuning, limits)
    moves = [link for key, link in FOR_MOVES.items() if tuning.get(key)]
    if air_jump in moves and s.chance(0.15):
        branch(s, "pickup", gives="air_jump")
    if s.chance(0.25):
        links, count = list(PLAIN), random.integers(5, 14)
    else:
        themes = [FURTHER[index] for index in random.integers(len(FURTHER), size=2)]
        links, count = [hop, PLAIN[random.integers(len(PLAIN))], *themes * 2], random.integers(3, 8)
    links += moves * 3
    for index in random.integers(len(links), size=count):
        links[index](s)
    return s.level()
