"""A level's tour: the order in which its way to the goal takes the pickups that count.

A tour names each pickup by its index in `Level.pickups`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from platform_env.levels.model import MAX_STOMPABLE_ENEMIES
from platform_env.sim.records import Array, World
from platform_env.sim.world.distance_field import (
    ANY_JUMP,
    NO_ROUTE,
    OWN_JUMP,
    THROUGH_WALLS,
    fill_distance_fields,
    measure_stops,
)
from platform_env.sim.world.shortest_path import shortest_order


def plan_way(world: World, row: int) -> None:
    """Choose a short tour that the field's jump can make, and fill the field."""
    if world.levels[row]["field_stops"]:
        set_tour(world, row, _planned(world, row))
    fill_distance_fields(world, np.array([row]), NO_ROUTE)


def pickups_of(world: World, row: int) -> Array:
    """A view of the level's rows."""
    layout = world.levels[row]
    return world.pickups[layout["pickup_first"] :][: layout["pickups"]]


def tour_of(world: World, row: int) -> list[int]:
    return list(pickups_of(world, row)["tour"][: world.levels[row]["stops"]].tolist())


def set_tour(world: World, row: int, tour: Sequence[int]) -> None:
    """The field is then to be filled again."""
    pickups, layout = pickups_of(world, row), world.levels[row]
    pickups["tour"][: len(tour)], layout["stops"] = tour, len(tour)
    names, left = set(pickups["name"].tolist()), np.delete(pickups["name"], list(tour)).tolist()
    layout["field_collected"] = sum(1 << name for name in names - {-1, *left})


def have_taken(world: World, row: int, players: Array) -> Array:
    """For each of these players, whether it has each of the level's pickups."""
    layout = world.levels[row]
    count = int(layout["enemies"] + layout["pickups"])
    bits = np.unpackbits(players["stomped"], axis=-1, count=count, bitorder="little")
    return np.asarray(bits[..., layout["enemies"] :] > 0)


def as_bits(world: World, row: int, pickups: Sequence[int]) -> Array:
    """These pickups, as Player.stomped has them."""
    flags = np.zeros(MAX_STOMPABLE_ENEMIES, bool)
    flags[world.levels[row]["enemies"] + np.array(pickups, int)] = True
    return np.packbits(flags, bitorder="little")


def stops_along(world: World, row: int, tour: Sequence[int], players: Array) -> Array:
    """`stops_made`, for Python and its arrays."""
    if not tour:
        return np.zeros(players.shape, np.int64)
    taken = have_taken(world, row, players)[..., list(tour)]
    return np.asarray(np.logical_and.accumulate(taken, axis=-1).sum(axis=-1))


def tour_along(world: World, row: int, route: Array) -> list[int]:
    """Of a route's players, the winning one included: the pickups that count, as it takes them."""
    if not world.levels[row]["pickups"]:
        return []
    pickups, taken = pickups_of(world, row), have_taken(world, row, route)
    names = pickups["name"].astype(int)
    is_needed = (names >= 0) & (int(route["collected"][-1]) >> names.clip(0) & 1 == 1)
    stops = np.flatnonzero(taken[-1] & (is_needed | (pickups["gives"] >= 0)))
    return list(stops[taken.argmax(axis=0)[stops].argsort(kind="stable")].tolist())


def _planned(world: World, row: int) -> list[int]:
    """Moves come first where they can, since the field takes every move to be at hand."""
    pickups = pickups_of(world, row)
    is_needed = (pickups["name"] >= 0) & (pickups["name"] == _least_need(world, row))
    stops = np.flatnonzero(is_needed | (pickups["gives"] >= 0))
    set_tour(world, row, stops.tolist())
    for cells in _measures(world, row):
        is_on_a_way = np.isfinite(cells[-1, :-1] + cells[:-1, -1])
        if (is_on_a_way | ~is_needed[stops]).all() and np.isfinite(cells[-1, -1]):
            break
    kept, unlocking = is_needed[stops], np.zeros(len(stops), bool)
    for index in cells[-1, :-1].argsort(kind="stable").tolist():  # the nearest of each move
        pickup = pickups[stops[index]]
        is_new = pickup["gives"] not in (-1, *pickups["gives"][stops[unlocking]])
        kept[index] |= is_new and is_on_a_way[index]
        unlocking[index] = is_new and is_on_a_way[index] and not pickup["uses"]
    # Nothing leads to such a pickup from another kind, unless no other tour is possible.
    rows = np.append(np.flatnonzero(kept), len(stops))
    later, sooner = np.append(~unlocking[kept], False), np.append(unlocking[kept], False)
    order = shortest_order(cells[np.ix_(rows, rows)], avoided=np.outer(later, sooner))
    return list(stops[kept][order].tolist())


def _least_need(world: World, row: int) -> int:
    """The bit of the name with the fewest pickups that opens a goal; -1 if a goal needs none."""
    layout, names = world.levels[row], pickups_of(world, row)["name"]
    needs = world.boxes["number"][layout["box_first"] : layout["goal_stop"]] - 1
    counts = {name: (name >= 0) * int((names == name).sum()) for name in needs.tolist()}
    return min(counts, key=counts.__getitem__, default=0)


def _measures(world: World, row: int) -> Iterator[Array]:
    """The lengths of the ways between the stops, by each of the field's rules in turn."""
    layout = world.levels[row]
    first = 0 if layout["field_limits_jumps"] else ANY_JUMP
    own = [OWN_JUMP] if layout["field_jump_height"] else []
    for rules in (*own, *range(first, THROUGH_WALLS + 1)):
        cells = np.empty((layout["stops"] + 1,) * 2, np.float32)
        measure_stops(world, row, rules, False, cells)
        yield cells
