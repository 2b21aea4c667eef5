"""The verdict where no route was found, with its grounds in words."""

from dataclasses import replace
from itertools import compress

from platform_env.sim.records import KILLED
from platform_env.sim.rules.pickups import uses_by_move
from platform_env.solver import pickups
from platform_env.solver.budget import OutOfBudgetError
from platform_env.solver.diagnosis import barriers, gaps, left_out
from platform_env.solver.diagnosis.reachability import Reachability
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.solution import Barrier, LeftOut, Miss, Solution

KINDS_NAMED = 4  # of the things left out, after the first
LEAST_MISS = 0.01  # px that a sentence gives as a number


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
        reason = f"The {ended} ended before a route was found or ruled out."
        reason += _how_far(game, solution)
        return replace(solution, verdict="unknown", reason=reason, cause="budget")
    assert reach and searches.reachability
    if all(game.play([action]).outcome == KILLED for action in game.actions):
        spawn = barriers.named(game, "spawn", game.level.spawn)
        reason = (
            f"There is no route: {spawn.name} touches a hazard, so the player dies on the first "
            "frame. Move the spawn."
        )
        barrier = barriers.named(game, "hazard", game.level.spawn)
        return replace(solution, reason=reason, nearest_miss=None, barrier=barrier)

    barrier, why = _first_barrier(searches, solution), ""
    if gap := gaps.gap_at(game, searches.reachability.nearest):
        barrier = barriers.named(game, f"{gap.size:g} px gap", (gap.x, gap.y))
        why = f": the body is {gap.body:g} px {gap.direction}, and doesn't fit"
        too_large = Miss(round(gap.body - gap.size, 4), "gap", gap.x, gap.y, 0.0, 0.0)
        solution = replace(solution, nearest_miss=solution.nearest_miss or too_large)
    elif shut := _shut_door(game, searches.reachability):
        barrier, key = shut
        why = f", which stays shut: the player doesn't get to {key.name}"
    solution = replace(solution, barrier=barrier)
    details = f" The first thing in the way is {barrier.name}{why}.{_how_far(game, solution)}"
    details += _locked_moves(game, searches.reachability)
    if game.level.needed_names:  # the goal and each pickup are in reach, so nothing is in the way
        solution, details = replace(solution, nearest_miss=None, barrier=None), ""
    miss = solution.nearest_miss
    stuck_at = (miss.x, miss.y) if miss else reach.furthest
    if things := left_out.within_reach(game, searches.reachability, stuck_at):
        reason = _left_out_in_words(game, things) + details
        return replace(
            solution,
            verdict="unknown",
            exact=False,
            reason=reason,
            cause="left_out",
            left_out=things,
        )
    return replace(solution, reason=_grounds(searches, blames_jump=not why) + details)


def _first_barrier(searches: CoarseToFine, solution: Solution) -> Barrier:
    game, miss = searches.game, solution.nearest_miss
    assert solution.reach
    feet = solution.reach.furthest
    ahead = barriers.ahead_of(game, feet)
    if miss and miss.what != "goal":
        missed = barriers.missed(game, miss)
        is_same_floor = miss.what == "ledge" and barriers.is_underfoot(game, missed, feet)
        return ahead if ahead and is_same_floor else missed
    if ahead:
        return ahead
    if searches.ran_late and searches.proof != "bound" and miss and abs(miss.dx) > abs(miss.dy):
        return Barrier(f"the time limit of {game.level.time_limit_seconds:g} s", *feet)
    goal = barriers.goal_from(game, feet)
    is_above = miss and -miss.dy > abs(miss.dx)
    return replace(goal, name=f"the {'height of' if is_above else 'way to'} {goal.name}")


def _grounds(searches: CoarseToFine, *, blames_jump: bool) -> str:
    game, frame_skip = searches.game, searches.frame_skip
    if searches.proof == "bound":
        why = f": no jump is high or long enough to lead to the {game.aim}" * blames_jump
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


def _shut_door(game: Game, reachability: Reachability) -> tuple[Barrier, Barrier] | None:
    """A door that the player gets to and never opens, and its key."""
    level = game.level
    missing = [name for bit, name in enumerate(level.key_names) if not reachability.keys >> bit & 1]
    doors = [box for box in level.boxes if box.kind == "door" and box.name in missing]
    for door in compress(doors, reachability.gets_to([door.rect for door in doors])):
        key = next(box for box in level.boxes if box.kind == "key" and box.name == door.name)
        name = f" {door.name!r}" if door.name else ""
        return (
            barriers.named(game, f"door{name}", (door.rect[0], door.rect[1])),
            barriers.named(game, "key", (key.rect[0], key.rect[1])),
        )
    return None


def _locked_moves(game: Game, reachability: Reachability) -> str:
    """A sentence for each move whose pickups the player never gets to."""
    uses = uses_by_move(reachability.move_uses)
    givers = {pickup.gives: pickup for pickup in reversed(game.level.pickups)}
    return "".join(
        f" The player doesn't get to {pickups.named(game.level, pickup).name}, which gives {move}."
        for move, pickup in givers.items()
        if move and not uses[move]
    )


def _left_out_in_words(game: Game, things: tuple[LeftOut, ...]) -> str:
    first, *others = (f"{t.what} at {game.level.place_name((t.x, t.y))}" for t in things)
    words = (
        "No route was found, but the player can get to something that is not simulated and might "
        f"lead on: {first}."
    )
    if others:
        more = len(others) - KINDS_NAMED
        named = ", ".join(others[:KINDS_NAMED])
        words += f" It also gets to {named}{f' and {more:,} more' * (more > 0)}."
    return words


def _how_far(game: Game, solution: Solution) -> str:
    reach, miss = solution.reach, solution.nearest_miss
    if reach is None:
        return ""
    words = f" The player gets as far as {game.floor_name(reach.furthest)}"
    if miss is None or miss.what == "gap" or not barriers.is_near(game, miss):
        return f"{words}."
    thing = barriers.missed(game, miss).name
    thing = "it" if solution.barrier and solution.barrier.name.endswith(thing) else thing
    pixels = f"{round(miss.pixels, 2):g}" if miss.pixels >= LEAST_MISS else f"under {LEAST_MISS}"
    has_fallen = reach.furthest[1] - miss.y > game.physics["jump_height"] + game.level.tile_size
    words = " The player" if has_fallen else f"{words}, and"  # the miss wasn't made from down there
    if miss.what == "hazard":
        return f"{words} is {pixels} px too low to clear {thing}."
    return f"{words} misses {thing} by {pixels} px."
