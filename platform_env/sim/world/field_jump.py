"""Making a level's way to the goal keep to one jump."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from platform_env.levels import Level
from platform_env.sim.records import EPSILON, Array, World
from platform_env.sim.world.kinds import FLOORS, are_among
from platform_env.sim.world.tours import plan_way, tour_of


class FieldJump(NamedTuple):
    """What a tuning can do, in pixels. Its fields are those of a Layout, less the `field_`."""

    jump_height: float = 0.0
    jump_reach: float = 0.0
    body_height: float = 0.0  # above the cell of the feet
    off_walls: bool = False
    off_enemies: bool = False


GENEROUS = FieldJump()
JumpOn: TypeAlias = Callable[[Level], FieldJump]


def keep_to_jump(world: World, row: int, jump: FieldJump) -> None:
    """Fill the level's field again. The generous one stays if it misleads from no floor."""
    layout = world.levels[row]
    stop = world.levels["field_first"][row + 1] if row + 1 < len(world.levels) else None
    field = world.distance_field[layout["field_first"] : stop]
    layers = field.reshape(-1, layout["field_rows"], layout["field_columns"])
    generous, generous_layout = layers.copy(), layout.copy()
    generous_tour = tour_of(world, row)
    for name, value in jump._asdict().items():
        layout[f"field_{name}"] = value
    plan_way(world, row)
    rows, columns = _ends_of_floors(world, row)
    is_no_longer = (layers[:, rows, columns] <= generous[:, rows, columns]).all()
    if is_no_longer and tour_of(world, row) == generous_tour:
        layers[:], world.levels[row] = generous, generous_layout


def _ends_of_floors(world: World, row: int) -> tuple[Array, Array]:
    """The rows and columns of the cells above both ends of each floor."""
    layout = world.levels[row]
    boxes, side = world.boxes[layout["box_first"] : layout["box_stop"]], layout["field_cell_size"]
    floors = boxes[are_among(boxes["kind"], FLOORS)]
    rows = np.floor(floors["top"] / side + EPSILON).clip(0, layout["field_rows"] - 1)
    ends = np.floor([floors["left"] / side + EPSILON, floors["right"] / side - EPSILON])
    return rows.astype(int), ends.clip(0, layout["field_columns"] - 1).astype(int)
