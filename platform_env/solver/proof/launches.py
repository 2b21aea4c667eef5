"""The ways in which a flight can begin, and the speeds that a game can give the player."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from platform_env.sim.records import Array, Edges
from platform_env.sim.world.kinds import CHECKPOINT, ENEMY, FLOORS, LADDER, SPRING, are_among
from platform_env.solver.game import Game
from platform_env.solver.proof import terrain


class Launch(NamedTuple):
    speed: float  # upward, in px per frame
    is_jump: bool = True  # it may be put off by coyote time, and sustained
    by_touch: bool = False  # it begins as the frame ends, which may be past what was touched


class Speeds(NamedTuple):
    """The greatest, in px per frame."""

    jump: float
    thrown: float  # upward, by a jump or by anything in the level
    rising: float  # by those, by an air jump, or as a dash ends
    sideways: float  # outside a dash
    dash: float
    upward_dash: float

    @classmethod
    def of(cls, game: Game) -> "Speeds":
        physics, boxes = game.physics, game.level.boxes
        kinds = {box.kind for box in boxes}
        launches = np.array([(0, 0), *filter(None, (box.launch for box in boxes))]) / game.fps
        climb = physics["climb_speed"] * ("ladder" in kinds)
        jump = physics["jump_speed"] + physics["run_jump_bonus"]
        thrown = max(
            jump, climb, physics["stomp_speed"] * ("enemy" in kinds), -launches[:, 1].min()
        )
        dash = physics["dash_speed"] * (physics["dashes"] > 0)
        upward_dash = dash * (physics["dash_directions"] > 2)
        air_jump = physics["air_jump_speed"] * (physics["air_jumps"] > 0)
        rising = max(thrown, air_jump, min(upward_dash, physics["run_speed"]))
        sideways = max(physics["run_speed"], physics["air_speed"], climb, abs(launches[:, 0]).max())
        sideways += max((abs(box.surface_speed) for box in boxes), default=0) / game.fps
        return cls(*map(float, (jump, thrown, rising, sideways, dash, upward_dash)))


def launches(game: Game, speeds: Speeds) -> Iterator[tuple[Edges, Launch]]:
    """The areas, but ledges, from which a flight may begin. A moving box's is its whole path."""
    boxes, physics = game.world.boxes, game.physics
    kinds = boxes["kind"]

    def each(areas: Array, launch: Launch) -> Iterator[tuple[Edges, Launch]]:
        return ((edges, launch) for edges in terrain.as_edges(areas))

    def areas(mask: Array) -> Array:
        return terrain.corner_areas(game, boxes[mask])

    # A platform or a slope may lift a player who is on the way up already.
    yield from each(areas(are_among(kinds, FLOORS) & (boxes["motion"] >= 0)), Launch(speeds.thrown))
    yield from each(terrain.ramps(game), Launch(speeds.thrown))
    off_ladder = Launch(max(speeds.jump, float(physics["climb_speed"])), by_touch=True)
    yield from each(areas(kinds == LADDER), off_ladder)
    if physics["stomp_speed"]:
        stomp = Launch(float(physics["stomp_speed"]), is_jump=False, by_touch=True)
        yield from each(areas(kinds == ENEMY), stomp)
    if game.level.lives > 1:
        yield from each(areas(kinds == CHECKPOINT), Launch(speeds.jump))
    springs = boxes[kinds == SPRING]
    rises = -game.world.arcs["vy"][game.world.levels[0]["launch_first"] + springs["number"]]
    for edges, rise in zip(terrain.as_edges(areas(kinds == SPRING)), rises.tolist(), strict=True):
        # One that gives no upward speed may leave the player's own, and restores its air jumps.
        speed = rise / game.fps if rise > 0 else speeds.rising
        yield edges, Launch(speed, is_jump=rise <= 0, by_touch=True)
