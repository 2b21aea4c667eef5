"""A maze as a graph: junctions on a grid, joined by corridors across and shafts up and down."""

import math
from typing import Annotated, TypeAlias

import numpy as np

from platform_env.generator.cursor import Cursor
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import Array, Flag, Int

RIGHT, UP, LEFT, DOWN = range(4)
MAX_CELLS = 64  # more than the grid of the longest maze has
CELLS_PER_JUNCTION = 1.15  # the rest stay rock
COLUMNS_PER_ROW = 1.3
CORRIDOR_SHARE = 0.7  # of the passages that are tried
ONWARD_SHARE = 0.6  # of those, that start from the newest junction. The others make branches
BRAIDED_SHARE = 0.6  # of the walls between junctions, that a braided maze opens
CORRIDOR_COST, SHAFT_COST, FORK_COST = 3, 2, 3
LEAST_CORRIDORS, LEAST_FORKS = 3, 2  # on any way to the goal. A short maze has fewer
FAR = 1000

PerCell: TypeAlias = Annotated[Array, (np.int16, MAX_CELLS)]


class Maze:
    """Cells are numbered along each row, from the bottom left."""

    is_braided: Flag
    has_gems: Flag
    columns: Int
    rows: Int
    spawn: Int
    goal: Int
    count: Int  # of junctions
    junctions: PerCell  # their cells
    passages: PerCell  # a bit for each side. Rock has none
    costs: PerCell  # of the way from the cell that was last measured from
    gems: PerCell  # from 1, in the order of the tour; 0 for none


def most_cells(passages: int) -> int:
    """In the grid of a maze with so many passages, whose last column is rounded up."""
    cells = (passages + 1) * CELLS_PER_JUNCTION
    return math.ceil(cells + math.sqrt(cells / COLUMNS_PER_ROW) + 1)


@outlined
def carve_maze(cursor: Cursor, maze: Maze, passages: int) -> None:
    """A tree of so many passages, before any braiding, with its spawn, goal and gems."""
    corridors, forks = min(passages // 3, LEAST_CORRIDORS), min(passages // 4, LEAST_FORKS)
    while True:
        _grow_tree(cursor, maze, passages + 1)
        if maze.is_braided:
            _braid(cursor, maze)
        _place_ends(cursor, maze)
        if _on_the_way(maze, 1, 0) >= corridors and _on_the_way(maze, 0, 1) >= forks:
            break
    if maze.has_gems:
        _place_gems(cursor, maze)


@outlined
def bounds(maze: Maze) -> tuple[range, range]:
    """The columns and the rows that have a junction."""
    left, right, bottom, top = MAX_CELLS, 0, MAX_CELLS, 0
    for index in range(maze.count):
        row, column = divmod(maze.junctions[index], maze.columns)
        left, right = min(left, column), max(right, column)
        bottom, top = min(bottom, row), max(top, row)
    return range(left, right + 1), range(bottom, top + 1)


@outlined
def has_passage(maze: Maze, cell: int, side: int) -> bool:
    return bool((maze.passages[cell] >> side) & 1)


@outlined
def _beside(maze: Maze, cell: int, side: int) -> int:
    """-1 beyond the grid."""
    column = cell % maze.columns + (side == RIGHT) - (side == LEFT)
    row = cell // maze.columns + (side == UP) - (side == DOWN)
    is_inside = 0 <= column < maze.columns and 0 <= row < maze.rows
    return row * maze.columns + column if is_inside else -1


@inlined
def _join(maze: Maze, cell: int, side: int) -> None:
    maze.passages[cell] |= 1 << side
    maze.passages[_beside(maze, cell, side)] |= 1 << (side + 2) % 4


@inlined
def _any_junction(cursor: Cursor, maze: Maze) -> int:
    return int(maze.junctions[below(cursor, maze.count)])


@inlined
def _grow_tree(cursor: Cursor, maze: Maze, junctions: int) -> None:
    """The growing tree algorithm, on a new grid."""
    cells = junctions * CELLS_PER_JUNCTION
    maze.rows = max(int(math.sqrt(cells / COLUMNS_PER_ROW) + uniform(cursor)), 1)
    maze.columns = math.ceil(cells / maze.rows)
    for cell in range(MAX_CELLS):
        maze.passages[cell] = maze.gems[cell] = 0
    maze.junctions[0], maze.count = below(cursor, maze.columns * maze.rows), 1
    while maze.count < junctions:
        newest = int(maze.junctions[maze.count - 1])
        cell = newest if uniform(cursor) < ONWARD_SHARE else _any_junction(cursor, maze)
        side = (RIGHT if uniform(cursor) < CORRIDOR_SHARE else UP) + 2 * below(cursor, 2)
        other = _beside(maze, cell, side)
        if other >= 0 and not maze.passages[other]:
            _join(maze, cell, side)
            maze.junctions[maze.count] = other
            maze.count += 1


@inlined
def _braid(cursor: Cursor, maze: Maze) -> None:
    for index in range(maze.count):
        cell = int(maze.junctions[index])
        for side in range(LEFT):
            other = _beside(maze, cell, side)
            if other >= 0 and maze.passages[other] and uniform(cursor) < BRAIDED_SHARE:
                _join(maze, cell, side)


@inlined
def _place_ends(cursor: Cursor, maze: Maze) -> None:
    """The spawn is on solid ground, and the goal as far from it as can be."""
    maze.spawn = _any_junction(cursor, maze)
    while has_passage(maze, maze.spawn, DOWN):
        maze.spawn = _any_junction(cursor, maze)
    _measure_from(maze, maze.spawn, CORRIDOR_COST, SHAFT_COST, FORK_COST)
    maze.goal = maze.spawn
    for index in range(maze.count):
        if maze.costs[maze.junctions[index]] > maze.costs[maze.goal]:
            maze.goal = maze.junctions[index]


@outlined
def _on_the_way(maze: Maze, corridor: int, fork: int) -> int:
    """The least cost of getting to the goal, at these costs."""
    _measure_from(maze, maze.spawn, corridor, 0, fork)
    return int(maze.costs[maze.goal])


@outlined
def _measure_from(maze: Maze, start: int, corridor: int, shaft: int, fork: int) -> None:
    """By Bellman and Ford's method, at these costs. A fork has more than one way on."""
    for cell in range(MAX_CELLS):
        maze.costs[cell] = 0 if cell == start else FAR
    step = unchanged = 0
    while unchanged < maze.count:
        cell = int(maze.junctions[step % maze.count])
        step, unchanged = step + 1, unchanged + 1
        ways_on = 0 if cell == start else -1
        for side in range(4):
            ways_on += has_passage(maze, cell, side)
        for side in range(4):
            if has_passage(maze, cell, side):
                cost = (shaft if side % 2 else corridor) + fork * (ways_on > 1)
                other = _beside(maze, cell, side)
                if maze.costs[cell] + cost < maze.costs[other]:
                    maze.costs[other], unchanged = maze.costs[cell] + cost, 0


@inlined
def _place_gems(cursor: Cursor, maze: Maze) -> None:
    """At half of the junctions. The tour always goes on to the nearest."""
    gems = placed = maze.count // 2
    while placed:
        cell = _any_junction(cursor, maze)
        if not maze.gems[cell] and (maze.spawn != cell != maze.goal or maze.count == 2):
            maze.gems[cell] = -1
            placed -= 1
    here = int(maze.spawn)
    for stop in range(gems):
        _measure_from(maze, here, CORRIDOR_COST, SHAFT_COST, 0)
        least = FAR
        for cell in range(MAX_CELLS):
            if maze.gems[cell] < 0 and maze.costs[cell] < least:
                here, least = cell, maze.costs[cell]
        maze.gems[here] = stop + 1
