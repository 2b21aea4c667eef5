"""One game's verdict, plans and windows: the solver, and then the expert."""

from dataclasses import replace
from functools import cached_property

from platform_env.errors import InputError
from platform_env.expert import kernels
from platform_env.expert.rehearsal import Rehearser
from platform_env.expert.strategy import Strategy
from platform_env.expert.windows import windows_of
from platform_env.levels import Level, LevelLike, load_level, notes
from platform_env.levels.model import Ignored
from platform_env.sim import needed_kernels
from platform_env.sim.jit.ahead import compile_ahead
from platform_env.sim.kernels import step_range
from platform_env.solver.enemies import doubting_enemies
from platform_env.solver.finding import find_route
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search import kernels as search
from platform_env.solver.search.best_first import Budget, OutOfBudgetError
from platform_env.solver.solution import Solution
from platform_env.tuning import TuningLike, load_tuning
from platform_env.validation import number_within, whole_number

DEFAULT_SECONDS, DEFAULT_MEMORY_MB = 60, 1000
REFERENCE_ERROR_MS = 36  # of the player whose route `solve` gives
HAIR_PIXELS = 3.0  # a miss this small may be down to how an engine rounds


class NoPlanError(Exception):
    """Says why the expert has nothing to play."""


def compile_analysis() -> None:
    """All that solving, planning and playing the plans call, at once."""
    compile_ahead(
        *needed_kernels.to_start(with_distances=True),
        *(search.explore, search.play, kernels.rehearse, kernels.fly, kernels.decide, step_range),
    )


class Analysis:
    """Each part is worked out when it is first asked for, and kept. The arguments are `solve`'s."""

    def __init__(
        self,
        level: LevelLike,
        tuning: TuningLike | None = None,
        *,
        frame_skip: int = 1,
        seconds: float = DEFAULT_SECONDS,
        memory_mb: float = DEFAULT_MEMORY_MB,
    ) -> None:
        self.frame_skip = whole_number("frame_skip", frame_skip, 1, 60)
        self._seconds = number_within("seconds", seconds, 0.001, 1e6)
        self._memory_mb = number_within("memory_mb", memory_mb, 1, 1e6)
        level = load_level(level)
        if not level.has_goal:
            raise InputError(
                f"{level.name}: there is no goal to find a route to. Put a 'G' in the map, "
                'or give goal = [x, y] or "right" (--goal on the command line).'
            )
        compile_analysis()
        self.game = Game(level, None if tuning is None else load_tuning(tuning))
        self._strategies: dict[tuple[float, int, float], Strategy] = {}

    @cached_property
    def found(self) -> Solution:
        """The solver's verdict, with the first route that it found."""
        found = doubting_enemies(
            self.game,
            lambda game: find_route(game, self.frame_skip, self._seconds, self._memory_mb),
        )
        return replace(found, reason=found.reason + _advice(self.game.level, found))

    @cached_property
    def solution(self) -> Solution:
        """The same verdict, with the safest route and its windows."""
        if not self.found.actions:
            return self.found
        try:
            windows = windows_of(self._safest_route, self._budget())
        except OutOfBudgetError:
            solution = self._safest_route.solution(self.frame_skip, self.found.states)
            cut_short = " The budget ended before the timing windows were counted."
            return replace(solution, reason=solution.reason + cut_short)
        return self._safest_route.solution(self.frame_skip, self.found.states, windows)

    def strategy(
        self, timing_error_ms: float, effort: float = 1.0, *, aligned: bool = False
    ) -> Strategy:
        """`effort` is a share of the usual. With `aligned`, changes land on whole steps.

        Raises NoPlanError.
        """
        if not self.found.actions:
            raise NoPlanError(self.found.reason)
        frames = timing_error_ms * self.game.fps / 1000
        rehearser = Rehearser(self.game, frames, self.frame_skip, aligned=aligned)
        key = timing_error_ms, rehearser.lag, effort
        if key not in self._strategies:
            route = self._first_route if timing_error_ms else self._safest_route
            try:
                self._strategies[key] = Strategy(route, rehearser, self._budget(), effort)
            except OutOfBudgetError as ended:
                raise NoPlanError(f"The {ended} ended before a plan was found.") from None
        if not self._strategies[key].plan:
            raise NoPlanError(
                "There is a route, but the search ended before it found a plan for a player with "
                f"{timing_error_ms:g} ms of timing error."
            )
        return self._strategies[key]

    @cached_property
    def _first_route(self) -> Route:
        return Route(self.game, self.found.actions)

    @cached_property
    def _safest_route(self) -> Route:
        try:
            return self.strategy(REFERENCE_ERROR_MS, aligned=True).route()
        except NoPlanError:
            return self._first_route

    def _budget(self) -> Budget:
        return Budget(self._seconds, self._memory_mb)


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
    analysis = Analysis(level, tuning, frame_skip=frame_skip, seconds=seconds, memory_mb=memory_mb)
    return analysis.solution if windows else analysis.found


def _advice(level: Level, found: Solution) -> str:
    """Sentences on what the user might change, to follow the solver's reason."""
    advice = " Allow more." if found.cause == "budget" else ""
    if found.left_out:
        first = found.left_out[0]
        advice += f" {notes.hint(level, Ignored(first.what, first.rect)).sentence.rstrip('.')}."
    miss = found.nearest_miss
    if miss and miss.what != "gap" and miss.pixels <= HAIR_PIXELS:
        advice += " So small a miss may be a rounding rule of your engine: see whole_pixels."
    return advice
