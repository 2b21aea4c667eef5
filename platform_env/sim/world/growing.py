"""A World that levels can be added to, at a cost that doesn't depend on those that it has."""

import numpy as np

from platform_env.sim.records import Array, World

_BOX_FIELDS = ("box_first", "goal_stop", "key_stop", "checkpoint_stop", "box_stop")


class GrowingWorld:
    """Never changed: adding makes another, which shares its tables while they have spare rows."""

    def __init__(self, world: World) -> None:
        self.world = self._tables = world  # the tables go on past the world's own rows
        self._written = [len(world.levels)]  # levels in those, by all who share them

    def plus(self, more: World) -> "GrowingWorld":
        starts = [len(table) for table in self.world]
        stops = [start + len(table) for start, table in zip(starts, more, strict=True)]
        is_last = self._written == starts[:1]
        grown = GrowingWorld(self._tables)
        if is_last and all(stop <= len(it) for stop, it in zip(stops, self._tables, strict=True)):
            grown._written = self._written
        else:
            grown._tables = World(*map(_with_room, self.world, stops))
        grown._written[0] = stops[0]
        tables = list(zip(grown._tables, starts, stops, strict=True))
        grown.world = World(*(table[:stop] for table, _, stop in tables))
        _move(more, World(*(table[start:stop] for table, start, stop in tables)), *starts)
        return grown


def _with_room(table: Array, rows: int) -> Array:
    larger = np.zeros(2 * rows, table.dtype)
    larger[: len(table)] = table
    return larger


def _move(source: World, target: World, *starts: int) -> None:
    """Copy the rows, and shift each that names another by where that one's table now starts."""
    for theirs, ours in zip(source, target, strict=True):
        ours[:] = theirs
    _, boxes, motions, arcs, cells, entries, distances, pickups = starts
    shifts = dict.fromkeys(_BOX_FIELDS, boxes)
    shifts |= {"motion_first": motions, "motion_stop": motions, "launch_first": arcs}
    shifts |= {"cell_first": cells, "entry_first": entries, "field_first": distances}
    shifts |= {"pickup_first": pickups}
    for field, shift in shifts.items():
        target.levels[field] += shift
    target.boxes["motion"][source.boxes["motion"] >= 0] += motions
    for field in ("arc_first", "arc_stop", "switch_first", "switch_stop"):
        target.motions[field] += arcs
    target.cells[:] += entries
    target.entries[:] += boxes
