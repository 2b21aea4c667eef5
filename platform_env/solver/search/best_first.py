"""Running the compiled search in slices, within a budget of work and memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.sim.records import PLAYER, Array
from platform_env.solver.budget import PYTHON_STEP, Budget, OutOfBudgetError
from platform_env.solver.game import Game
from platform_env.solver.search import kernels
from platform_env.solver.search.records import (
    COUNTS,
    ENTRY,
    EXHAUSTED,
    FOUND,
    GOAL_WAYPOINT,
    NODE,
    PAUSED,
    WAYPOINT,
    Tree,
)

FIRST_ROWS = 4096  # clearing a large table would take longer than most searches
SLICE_EXPANSIONS = 500  # between charges to the budget
USUAL_BOXES = 20  # that a frame visits; among more it counts as more work
TABLE_SLOTS = 2  # for each row, at least
GROWTH = 4  # of the tree, each time that it is full
_ROW_BYTES = PLAYER.itemsize + NODE.itemsize + ENTRY.itemsize + 2 * TABLE_SLOTS * 4
# With the old tree beside the new as it grows. The survey of a failed one takes no more.
BYTES_PER_ROW = _ROW_BYTES * (1 + 1 / GROWTH)
NOWHERE = np.zeros((0, 4))


class Search(NamedTuple):
    status: int  # PAUSED if it met its own limit of nodes
    tree: Tree

    @property
    def found(self) -> bool:
        return self.status == FOUND

    @property
    def exhausted(self) -> bool:
        return self.status == EXHAUSTED

    @property
    def ran_late(self) -> bool:
        return bool(self.tree.counts["ran_late"][0])

    @property
    def players(self) -> Array:
        return self.tree.players[: self.tree.counts["nodes"][0]]

    def actions(self, node: int | None = None) -> Array:
        """One for each frame, from the root to that node, or else to the last."""
        row = len(self.players) - 1 if node is None else node
        parents, path = self.tree.nodes["parent"], []
        while row > 0:
            path.append(row)
            row = parents.item(row)
        nodes = self.tree.nodes[path[::-1]]
        return np.repeat(nodes["action"], nodes["frames"])


class Waypoint(NamedTuple):
    """The fields of a `records.Waypoint`, for Python to build one from."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0
    motion: int = -1
    deadline: int = 0
    kind: int = GOAL_WAYPOINT
    may_jump: bool = True
    stops: int = 0


def search(
    game: Game,
    budget: Budget,
    resolution: Any,
    *,
    start: np.void | None = None,
    waypoints: Sequence[Waypoint] = (),
    no_jump_zones: Array = NOWHERE,
    max_nodes: int | None = None,
) -> Search:
    """From the spawn, or a `start` on a decision, to the goal by default. See `Budget`."""
    spare_rows = len(game.actions) + kernels.SPARE_ROWS
    most_rows = min(int(budget.memory_mb * 1e6 / BYTES_PER_ROW), 2**29)
    max_nodes = max_nodes or most_rows + spare_rows
    stops = np.array(list(waypoints) or [Waypoint(deadline=game.frame_limit)], WAYPOINT)
    tree = _new_tree(game.start if start is None else start, min(FIRST_ROWS, most_rows))
    slowness = 1 + game.boxes_per_frame // USUAL_BOXES
    while True:
        nodes, tree.counts["work"] = int(tree.counts["nodes"][0]), 0
        if nodes + spare_rows > max_nodes:
            return Search(PAUSED, tree)
        if nodes + spare_rows > len(tree.nodes):
            if len(tree.nodes) == most_rows:
                raise OutOfBudgetError(f"memory budget of {budget.memory_mb:g} MB")
            tree = _grow(tree, _next_size(len(tree.nodes), most_rows))
        limit = min(len(tree.nodes), max_nodes)
        status = kernels.explore(
            game.world,
            game.physics,
            game.actions,
            tree,
            resolution,
            stops,
            no_jump_zones,
            limit,
            SLICE_EXPANSIONS,
        )
        budget.nodes_searched += int(tree.counts["nodes"][0]) - nodes
        budget.spend(PYTHON_STEP + slowness * int(tree.counts["work"][0]))
        if status != PAUSED:
            return Search(status, tree)


def _next_size(rows: int, most_rows: int) -> int:
    """The sizes lead down from the largest, so that the last step too is a whole one."""
    size = most_rows
    while size // GROWTH > rows:
        size //= GROWTH
    return size


def _empty(rows: int, counts: Array) -> Tree:
    table = np.zeros(1 << (TABLE_SLOTS * rows - 1).bit_length(), np.int32)
    return Tree(np.empty(rows, PLAYER), np.empty(rows, NODE), np.empty(rows, ENTRY), table, counts)


def _new_tree(start: np.void, rows: int) -> Tree:
    tree = _empty(rows, np.array([(1, 1, 0, False)], COUNTS))
    tree.players[0], tree.nodes[0], tree.waiting[0] = start, (0, -1, 0, 0, 0, 0, 0), (0, 0)
    return tree


def _grow(old: Tree, rows: int) -> Tree:
    tree = _empty(rows, old.counts)
    for new_rows, old_rows in zip(tree[:3], old[:3], strict=True):
        new_rows.view(np.uint8)[: old_rows.nbytes] = old_rows.view(np.uint8)  # not field by field
    kernels.fill_table(tree.table, tree.nodes, int(tree.counts["nodes"][0]))
    return tree
