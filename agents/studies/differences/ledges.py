"""Ledges that one tuning can stand on, and another can't."""

from platform_env.agents.studies.solving import SOLVER_MB
from platform_env.expert import Analysis
from platform_env.levels import Box, Level
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Waypoint, search
from platform_env.solver.search.records import PLACE_WAYPOINT
from platform_env.tuning import Tuning

REACH_NODES = 500_000
MOST_LEDGES = 12  # that are checked and listed for one tuning
CHECK_SECONDS = 5
NOWHERE = -1e6  # px: a search for this place visits all the others


def exclusive_ledges(level: Level, a: Tuning, b: Tuning) -> list[list[dict[str, float]]]:
    """Those of `a`, and those of `b`. Each is the top of a box: its x, y and width."""
    of_a, of_b = _stood_on(level, a), _stood_on(level, b)
    return [
        [
            {"x": box.rect[0], "y": box.rect[1], "width": box.rect[2]}
            for box in sorted(own - others)[:MOST_LEDGES]
            if _is_out_of_reach(level, box, other)
        ]
        for own, others, other in ((of_a, of_b, b), (of_b, of_a, a))
    ]


def _stood_on(level: Level, tuning: Tuning) -> set[Box]:
    game = Game(level, tuning)
    players = search(
        game,
        Budget(seconds=1e6, memory_mb=SOLVER_MB),
        resolutions.resolution_of(resolutions.COARSE, game.physics, 1),
        waypoints=[Waypoint(NOWHERE, NOWHERE, deadline=game.frame_limit, kind=PLACE_WAYPOINT)],
        max_nodes=REACH_NODES,
    ).players
    standing, (width, height) = players[players["grounded"]], game.body
    lefts_at: dict[float, set[float]] = {}
    for x, y in zip(standing["x"].tolist(), standing["y"].tolist(), strict=True):
        lefts_at.setdefault(round(y + height, 3), set()).add(x)
    return {
        box
        for box in level.boxes
        if box.kind in ("solid", "one_way") and not box.moves
        if any(
            box.rect[0] - width < left < box.rect[0] + box.rect[2]
            for left in lefts_at.get(round(box.rect[1], 3), ())
        )
    }


def _is_out_of_reach(level: Level, ledge: Box, tuning: Tuning) -> bool:
    """The survey is coarse, so the solver is asked too, with the goal laid along the ledge."""
    x, y, width, _ = ledge.rect
    waypoints = level.with_goals([Box("goal", (x, y - 0.01, width, 0.01))])
    solution = Analysis(waypoints, tuning, seconds=CHECK_SECONDS, memory_mb=SOLVER_MB).found
    return solution.verdict == "no_route"
