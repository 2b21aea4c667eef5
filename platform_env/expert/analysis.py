"""One game's verdict, plans and windows: the solver, and then the expert."""

import math
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from platform_env.errors import InputError
from platform_env.expert import kernels
from platform_env.expert.copies import Timing
from platform_env.expert.plan import Plan
from platform_env.expert.planning.flights import fly
from platform_env.expert.planning.restarts import Planner
from platform_env.expert.settings import FIRST_PLAN, Settings
from platform_env.expert.stored import StoredPlan
from platform_env.expert.strategy import Strategy
from platform_env.expert.windows import windows_of
from platform_env.levels import Level, LevelLike, load_level, notes
from platform_env.levels.assumptions import settled
from platform_env.levels.model import Ignored
from platform_env.sim import needed_kernels
from platform_env.sim.jit.ahead import compile_ahead
from platform_env.sim.kernels import step_range
from platform_env.sim.world.tours import have_taken
from platform_env.solver import doubts, pickups
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.enemies import doubting_enemies
from platform_env.solver.finding import find_route
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search import kernels as search
from platform_env.solver.solution import Solution
from platform_env.tuning import TuningLike, load_tuning
from platform_env.validation import number_within, whole_number

DEFAULT_SECONDS, DEFAULT_MEMORY_MB = 60, 1000
REFERENCE_ERROR_MS = 36  # of the player whose route `solve` gives
SIDE_EFFORT = 0.25  # a study shares such a plan with the main one, in place of searching again
LEAST_MINUTES = 0.25  # that a route counts as, for its budget
HAIR_PIXELS = 3.0  # a miss this small may be down to how an engine rounds


class NoPlanError(InputError):
    """Says why the expert has nothing to play."""


def compile_analysis() -> None:
    """All that solving, planning and playing the plans call, at once."""
    compile_ahead(
        *needed_kernels.to_start(with_distances=True),
        *(search.explore, search.play, step_range),
        *(kernels.calibrate, kernels.rehearse, kernels.coast, kernels.decide, fly),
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
        route_error_ms: float = REFERENCE_ERROR_MS,
    ) -> None:
        """`solution` follows the plan for `route_error_ms`, or the usual one if that is 0.

        Plans for other timing errors are shown beside that one, and get less effort.
        """
        self._route_error_ms = route_error_ms or REFERENCE_ERROR_MS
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
        self._strategies: dict[tuple[Timing, float], Strategy | str] = {}  # by effort too
        self._budgets: list[Budget] = []

    @property
    def seconds_spent(self) -> float:
        """The work so far, in the unit of `seconds`."""
        return sum(budget.seconds_spent for budget in self._budgets)

    @cached_property
    def found(self) -> Solution:
        """The solver's verdict, with the first route that it found."""
        found = doubting_enemies(self.game, self._search)
        return replace(found, reason=found.reason + _advice(self.game.level, found))

    @cached_property
    def spare_pickups_out_of_reach(self) -> str:
        """A note on the pickups that no route touches, in a level that is won without them."""
        level, budget = self.game.level, self._budget()
        if not (self.found.actions and level.pickups):
            return ""
        taken = have_taken(self.game.world, 0, self.game.play(self.found.actions).players[-1])
        if taken.all():
            return ""
        solve = partial(find_route, frame_skip=self.frame_skip, budget=budget)
        try:
            found = pickups.out_of_reach(
                self.game, np.flatnonzero(~taken), self.frame_skip, budget, solve
            )
        except OutOfBudgetError as ended:
            return f"The {ended} ended before it was known whether each pickup is in reach."
        return f"The level is won without {found.in_words()}." if found else ""

    @cached_property
    def solution(self) -> Solution:
        """The same verdict, with the route that the expert plays and its windows."""
        if not self.found.actions:
            return self.found
        route = self._played_route()
        try:
            windows = windows_of(route, self._budget(len(route.actions)))
        except OutOfBudgetError:
            solution = route.solution(self.frame_skip, self.found.states)
            cut_short = " The budget ended before the timing windows were counted."
            return replace(solution, reason=solution.reason + cut_short)
        return route.solution(self.frame_skip, self.found.states, windows)

    def weighed(self, solution: Solution) -> Solution:
        """`found` or `solution`, with the doubts on which its verdict rests."""
        return doubts.weighed(self.game, solution, self._search)

    def strategy(
        self, timing_error_ms: float, effort: float = 1.0, *, aligned: bool = False
    ) -> Strategy:
        """`effort` is a share of the usual. With `aligned`, changes land on whole steps.

        Raises NoPlanError.
        """
        key = self._timing(timing_error_ms, aligned=aligned), effort
        if key not in self._strategies:
            self._strategies[key] = self._planned(*key)
        if isinstance(strategy := self._strategies[key], str):
            raise NoPlanError(strategy)
        return strategy

    def borrow(self, stored: StoredPlan, timing_error_ms: float) -> Strategy | None:
        """Any game's plan, fitted to this one without a search. None if it can't win here."""
        timing = self._timing(timing_error_ms)
        plan = stored.fitted(self._planner(timing, FIRST_PLAN, math.inf).judges)
        return plan and Strategy(self.game, timing, plan)

    def adopt(self, strategy: Strategy) -> None:
        """Play this one from now on at its timing error, and let `solution` follow."""
        own = self._strategies.get((strategy.timing, 1.0))
        if isinstance(own, Strategy):
            strategy.headroom = max(own.headroom - max(own.risk - strategy.risk, 0.0), 0.0)
        self._strategies[strategy.timing, 1.0] = strategy
        if strategy.timing == self._timing(self._route_error_ms, aligned=True):
            vars(self).pop("solution", None)

    def _planned(self, timing: Timing, effort: float) -> Strategy | str:
        """Or why there is none."""
        if not self.found.actions:
            return self.found.reason
        if not timing.lag:
            plan = Plan.by_the_clock(
                self._planner(timing, FIRST_PLAN, math.inf).judges, self._played_route()
            )
            return Strategy(self.game, timing, plan)
        if timing.error != self._timing(self._route_error_ms).error:
            effort = min(effort, SIDE_EFFORT)
        route = self.game.play(self.found.actions).players
        planner = self._planner(timing, FIRST_PLAN.with_effort(effort), len(route))
        try:
            planned = planner.first_plan(route)
        except OutOfBudgetError as ended:
            return f"The {ended} ended before a plan was found."
        if planned is None:
            return (
                "There is a route, but the search ended before it found a plan for a player with "
                f"{1000 * timing.error / self.game.fps:g} ms of timing error."
            )
        return Strategy(self.game, timing, *planned)

    def _search(self, game: Game) -> Solution:
        return find_route(game, self.frame_skip, self._budget())

    def _played_route(self) -> Route:
        try:
            return self.strategy(self._route_error_ms, aligned=True).route()
        except NoPlanError:
            return Route(self.game, self.found.actions)

    def _timing(self, error_ms: float, *, aligned: bool = False) -> Timing:
        return Timing.of(error_ms * self.game.fps / 1000, self.frame_skip, aligned=aligned)

    def _planner(self, timing: Timing, settings: Settings, frames: float) -> Planner:
        return Planner(self.game, timing, settings, self._budget(frames))

    def _budget(self, frames: float = 0) -> Budget:
        """For one stage. Work along a route of so many frames gets one for each minute of it."""
        minutes = max(frames / self.game.fps / 60, LEAST_MINUTES) if frames else 1
        self._budgets.append(Budget(self._seconds * minutes, self._memory_mb))
        return self._budgets[-1]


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
    The verdict is "unknown" if `seconds` of counted work or `memory_mb` runs out first, or if
    it rests on something guessed or left out in reading the level. `doubts` lists those.
    `windows=False` returns the first route found, and not the safest, and counts no window.
    """
    level = settled(load_level(level), has_tuning=tuning is not None)
    if unknown := doubts.without_answer(level):
        return unknown
    analysis = Analysis(level, tuning, frame_skip=frame_skip, seconds=seconds, memory_mb=memory_mb)
    return analysis.weighed(analysis.solution if windows else analysis.found)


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
