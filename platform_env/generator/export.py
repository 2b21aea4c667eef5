"""From an environment's rows of the World back to a Level."""

from typing import Any

from platform_env.generator.jump_limits import TILE
from platform_env.generator.motions import PHASES
from platform_env.levels import Box, Launcher, Level
from platform_env.levels.model import KINDS, Slope
from platform_env.sim.records import World
from platform_env.sim.world.geometry import ABSENT
from platform_env.tuning import Tuning

KEY_NAMES = ("red", "blue", "gold")
PICKUP_NAME = "gem"
_SLOPES: dict[int, Slope] = {1: "up", -1: "down"}


def exported(world: World, layout: Any, tuning: Tuning, name: str) -> Level:
    rows = world.boxes[layout["box_first"] : layout["box_stop"]].tolist()
    things = [
        _still(world, layout, *row[:-1]) if row[-1] < 0 else _moving(world, row[-1]) for row in rows
    ]
    return Level(
        (float(layout["width"]), float(layout["height"])),
        (float(layout["spawn_x"]), float(layout["spawn_y"])),
        tuple(thing for thing in things if isinstance(thing, Box)),
        TILE,
        tuple(thing for thing in things if isinstance(thing, Launcher)),
        ceiling=bool(layout["top"] == 0),
        time_limit_seconds=float(layout["time_limit_seconds"]),
        tuning=tuning,
        name=name,
    )


def _still(world: World, layout: Any, *row: Any) -> Box:
    left, top, right, bottom, kind, slope, number = row
    box = Box(KINDS[kind], (left, top, right - left, bottom - top), slope=_SLOPES.get(slope))
    if box.kind == "spring":
        return box._replace(launch=(0.0, float(world.arcs["vy"][layout["launch_first"] + number])))
    if box.kind == "pickup" or (box.kind == "goal" and number):
        return (
            box._replace(name=PICKUP_NAME)
            if box.kind == "pickup"
            else box._replace(needs=PICKUP_NAME)
        )
    return box._replace(name=KEY_NAMES[number]) if box.kind in ("key", "door") else box


def _moving(world: World, row: int) -> Box | Launcher:
    width, height, cycle, delay, first, _, kind, *_ = world.motions[row].item()
    (comes, x, y, speed, _, _), (goes, end, *_) = world.arcs[first : first + 2].tolist()
    if world.motions[row]["period"]:
        return Box(
            KINDS[kind], (x, y, width, height), period_seconds=cycle, active=((comes, goes),)
        )
    if end == ABSENT:
        return Launcher((x + width / 2, y + height / 2), (speed, 0.0), 0.0, cycle, 0, width)
    phase = round(-delay / cycle * PHASES) / PHASES
    return Box(KINDS[kind], (x, y, width, height), ((end - x, 0.0),), round(speed), phase)
