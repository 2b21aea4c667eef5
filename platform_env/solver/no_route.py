"""The verdict where no route was found, with its grounds in words."""

from dataclasses import replace
from itertools import compress

from platform_env.sim.records import KILLED
from platform_env.solver.diagnosis import gaps, left_out
from platform_env.solver.diagnosis.reachability import Reachability
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import OutOfBudgetError
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.solution import LeftOut, Miss, Solution

KINDS_NAMED = 4  # of the things left out, after the first


def without_route(searches: CoarseToFine, ended: OutOfBudgetError | None = None) -> Solution:
    """`ended` is the budget's error, if that cut the searches short."""
    game, frame_skip = searches.game, searches.frame_skip
    reach = searches.reachability.reach() if searches.reachability else None
    solution = Solution(
        "no_route",
        searches.proof is not None,
        "",
        nearest_miss=searches.nearest_miss,
        reach=reach,
        frame_skip=frame_skip,
        states=searches.budget.nodes_searched,
    )
    if ended and not searches.proof:
        reason = f"The {ended} ended before a route was found or ruled out.{_how_far(solution)}"
        return replace(solution, verdict="unknown", reason=reason, cause="budget")
    assert reach and searches.reachability
    if all(game.play([action]).outcome == KILLED for action in game.actions):
        reason = (
            "There is no route: the spawn at ({:g}, {:g}) touches a hazard, so the player dies on "
            "the first frame. Move the spawn.".format(*game.level.spawn)
        )
        return replace(solution, reason=reason, nearest_miss=None)

    details = _how_far(solution)
    if gap := gaps.gap_at(game, searches.reachability.nearest):
        details = (
            f" The body is {gap.body:g} px {gap.direction}, and doesn't fit the {gap.size:g} px "
            f"gap at ({gap.x:.0f}, {gap.y:.0f}), which is on the shortest way to the goal.{details}"
        )
        too_large = Miss(round(gap.body - gap.size, 4), "gap", gap.x, gap.y, 0.0, 0.0)
        solution = replace(solution, nearest_miss=solution.nearest_miss or too_large)
    shut = _shut_door(game, searches.reachability)
    details = shut + details
    miss = solution.nearest_miss
    stuck_at = (miss.x, miss.y) if miss else reach.furthest
    if things := left_out.within_reach(game, searches.reachability, stuck_at):
        reason = _left_out_in_words(things) + details
        return replace(
            solution,
            verdict="unknown",
            exact=False,
            reason=reason,
            cause="left_out",
            left_out=things,
        )
    return replace(solution, reason=_grounds(searches, blames_jump=not (gap or shut)) + details)


def _grounds(searches: CoarseToFine, *, blames_jump: bool) -> str:
    game, frame_skip = searches.game, searches.frame_skip
    if searches.proof == "bound":
        why = ": no jump is high or long enough to lead to the goal" * blames_jump
        return f"There is no route{why}."
    limits = f" at a frame skip of {frame_skip}" * (frame_skip > 1)
    limits += f" within the time limit of {game.level.time_limit_seconds:g} s" * searches.ran_late
    if searches.proof:
        return f"There is no route{limits}: every state was searched."
    if searches.finest is resolutions.EXACT:
        return f"There is no route{limits} that loses no life."
    pixels = resolutions.resolution_of(searches.finest, game.physics, frame_skip)["x"]
    return (
        f"No route was found{limits}. That is no proof: "
        f"the finest complete search merged places up to {pixels:.2g} px apart."
    )


def _shut_door(game: Game, reachability: Reachability) -> str:
    """A sentence on a door that the player gets to, and never opens; or nothing."""
    level = game.level
    missing = [name for bit, name in enumerate(level.key_names) if not reachability.keys >> bit & 1]
    doors = [box for box in level.boxes if box.kind == "door" and box.name in missing]
    for door in compress(doors, reachability.gets_to([door.rect for door in doors])):
        key = next(box for box in level.boxes if box.kind == "key" and box.name == door.name)
        name = f"{door.name!r} " if door.name else ""
        return (
            f" The door {name}at ({door.rect[0]:.0f}, {door.rect[1]:.0f}) stays shut: "
            f"the player doesn't get to its key at ({key.rect[0]:.0f}, {key.rect[1]:.0f})."
        )
    return ""


def _left_out_in_words(things: tuple[LeftOut, ...]) -> str:
    first, *others = things
    words = (
        "No route was found, but the player can get to something that is not simulated and might "
        f"lead on: {_with_place(first)}."
    )
    if others:
        more = len(others) - KINDS_NAMED
        named = ", ".join(map(_with_place, others[:KINDS_NAMED]))
        words += f" It also gets to {named}{f' and {more:,} more' * (more > 0)}."
    return words


def _with_place(thing: LeftOut) -> str:
    return f"{thing.what} at ({thing.x:.0f}, {thing.y:.0f})"


def _how_far(solution: Solution) -> str:
    reach, miss = solution.reach, solution.nearest_miss
    words = " The player gets as far as ({:.0f}, {:.0f}).".format(*reach.furthest) if reach else ""
    if miss is None:
        return words
    pixels = f"{round(miss.pixels, 2):g} px"
    how = {
        "goal": f"misses the goal by {pixels}",
        "ledge": f"misses a ledge on the way by {pixels}",
        "hazard": f"is {pixels} too low to clear a hazard",
    }.get(miss.what, f"misses a {miss.what} by {pixels}")
    return f"{words} At ({miss.x:.0f}, {miss.y:.0f}) it {how}."
