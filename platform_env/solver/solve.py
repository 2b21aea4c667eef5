"""From a level to a verdict, with its grounds in words."""

from collections.abc import Sequence
from contextlib import suppress

from platform_env.errors import InputError
from platform_env.expert.strategy import compile_planning, safest_route
from platform_env.expert.windows import windows_of
from platform_env.levels import LevelLike, load_level
from platform_env.solver.diagnosis.sight import compile_sight
from platform_env.solver.game import Game
from platform_env.solver.no_route import without_route
from platform_env.solver.proof.envelope import compile_envelope
from platform_env.solver.route import Route
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Budget, OutOfBudgetError, compile_search
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.solution import Solution
from platform_env.tuning import TuningLike, load_tuning
from platform_env.validation import number_within, whole_number

DEFAULT_SECONDS, DEFAULT_MEMORY_MB = 60, 1000


def solve(
    level: LevelLike,
    tuning: TuningLike | None = None,
    *,
    frame_skip: int = 1,
    seconds: float = DEFAULT_SECONDS,
    memory_mb: float = DEFAULT_MEMORY_MB,
    windows: bool = True,
) -> Solution:
    """Search for a way to the goal that loses no life and keeps to the time limit.

    `tuning` defaults to the level's own. With `frame_skip`, actions change only on its multiples.
    The verdict is "unknown" if `seconds` (compiling aside) or `memory_mb` runs out first, or if
    there is no route but the player can get to something that was left out of the level.
    `windows=False` returns the first route found, and not the safest, and counts no window.
    """
    frame_skip = whole_number("frame_skip", frame_skip, 1, 60)
    seconds = number_within("seconds", seconds, 0.001, 1e6)
    memory_mb = number_within("memory_mb", memory_mb, 1, 1e6)
    level = load_level(level)
    if not level.has_goal:
        raise InputError(
            f"{level.name}: there is no goal to find a route to. Put a 'G' in the map, "
            'or give goal = [x, y] or "right" (--goal on the command line).'
        )
    game = Game(level, None if tuning is None else load_tuning(tuning))
    compile_search(game, resolutions.resolution_of(resolutions.EXACT, game.physics, 1))
    compile_sight()
    compile_envelope(game)
    if windows:
        compile_planning(game)
    budget = Budget(seconds, memory_mb)
    searches = CoarseToFine(game, frame_skip, budget)
    try:
        route = searches.run()
    except OutOfBudgetError as ended:
        return without_route(searches, ended)
    if route is None:
        return without_route(searches)
    states = budget.nodes_searched
    counted: Sequence[range | None] = []
    if windows:
        with suppress(OutOfBudgetError):
            route = safest_route(route, frame_skip, budget)
            counted = windows_of(route, budget)
    counted = counted or [None] * len(route.take_offs)
    return _beatable(route, counted, frame_skip, states, cut_short=windows and None in counted)


def _beatable(
    route: Route, windows: Sequence[range | None], frame_skip: int, states: int, cut_short: bool
) -> Solution:
    fps, jumps = route.game.fps, tuple(map(route.jump, route.take_offs, windows))
    count = {0: "no jumps", 1: "1 jump"}.get(len(jumps), f"{len(jumps)} jumps")
    reason = f"A route wins in {len(route.actions) / fps:.1f} s, with {count}."
    if cut_short:
        reason += " The budget ended before the timing windows were counted."
    elif jumps and None not in windows:
        tightest = min(jumps, key=lambda jump: jump.window_frames or 0)
        frames = tightest.window_frames or 0
        reason += (
            f" The tightest window is {frames} frame{'s' * (frames != 1)} "
            f"({1000 * frames / fps:.0f} ms), at ({tightest.x:.0f}, {tightest.y:.0f})."
        )
    actions = tuple(route.actions.tolist())
    return Solution("beatable", True, reason, actions, jumps, frame_skip=frame_skip, states=states)
