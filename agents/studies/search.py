"""The search for the nearest values that reach a target rate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from platform_env.agents.rollouts import Purpose
from platform_env.agents.studies.axes import Axis, Values, distance, tidy
from platform_env.agents.studies.conditions import Games
from platform_env.agents.studies.engine import Engine
from platform_env.agents.studies.measurement import Cell, CellSpec
from platform_env.agents.studies.report import wording

HALVINGS = 3  # of the step between the grid's values
MOST_DRAWN_IN = 3  # the nearest point of the grid need not lead to the nearest tuning
MOST_CONFIRMATIONS = 4  # or luck would confirm one in the end


@dataclass(frozen=True)
class Search:
    engine: Engine
    games: Games
    axes: list[Axis]
    own: Values
    target: float
    sign: int  # -1 to look for the target or less

    def nearest(self, combinations: list[Values]) -> Cell | None:
        """The confirming cell of the nearest values that have one."""
        on_grid = [values for values in combinations if self._reaches(self._worst(values))]
        on_grid.sort(key=self._distance)
        drawn_in = map(self._drawn_in, on_grid[:MOST_DRAWN_IN])
        distinct = {tuple(values.values()): values for values in (*drawn_in, *on_grid)}
        ranked = sorted(distinct.values(), key=self._distance)
        # The last try goes to the surest values, in case the near ones all passed by luck.
        surest = sorted(on_grid, key=lambda values: -self._lead(self._worst(values)))[:1]
        for values in ranked[: MOST_CONFIRMATIONS - 1] + surest:
            self._set_beside(values, self.start(combinations))
            if self._reaches(cell := self._worst(values, Purpose.CONFIRMATION)):
                return cell
        return None

    def start(self, combinations: list[Values]) -> Values:
        """The user's own tuning, as the grid has it if it does."""
        return next((values for values in combinations if values == self.own), {})

    def on_each_level(self, values: Values, purpose: Purpose = Purpose.EVALUATION) -> list[Cell]:
        return self.engine.measure([CellSpec(*game, values) for game in self.games], purpose)

    def neediest(self, values: Values) -> int:
        """The index of the level that is farthest from reaching the target with these values."""
        leads = list(map(self._lead, self.on_each_level(values)))
        return leads.index(min(leads))

    def closest(self, combinations: list[Values]) -> Cell:
        return max(map(self._worst, combinations), key=self._lead)

    def in_words(self, best: Cell) -> Iterator[str]:
        if best.state != "measured":
            yield "No tuning in them has a rate on every level. The report shows why."
        else:
            why = ", but that did not hold on fresh seeds" * self._reaches(best)
            rate, where = (
                wording.rate_and_interval(best),
                f" on {best.level}" * (len(self.games) > 1),
            )
            yield f"The closest is {wording.setting(best.values)}, with {rate}{where}{why}."

    def _drawn_in(self, values: Values) -> Values:
        """Each key moved toward the user's own, for as long as the target is clearly reached."""
        for axis in self.axes:
            own, far = self.own[axis.key], values[axis.key]
            between = [
                v for v in axis.values if axis.is_range and min(own, far) <= v <= max(own, far)
            ]
            if len(between) < 2:
                continue
            near = sorted(between, key=lambda value: abs(value - far))[1]
            for _ in range(HALVINGS):
                middle = tidy(axis.key, (near + far) / 2)
                self._set_beside(values | {axis.key: middle}, values | {axis.key: far})
                is_enough = self._clearly_reaches(self._worst(values | {axis.key: middle}))
                near, far = (near, middle) if is_enough else (middle, far)
            values = values | {axis.key: far}
        return values

    def _set_beside(self, first: Values, second: Values) -> None:
        specs = [CellSpec(*game, values) for game in self.games for values in (first, second)]
        self.engine.set_side_by_side(specs, ((n, n + 1) for n in range(0, len(specs), 2)))

    def _worst(self, values: Values, purpose: Purpose = Purpose.EVALUATION) -> Cell:
        return min(self.on_each_level(values, purpose), key=self._lead)

    def _lead(self, cell: Cell) -> float:
        """By how much the rate passes the target."""
        if cell.state != "measured" or cell.success_rate is None:
            return -math.inf
        return self.sign * (cell.success_rate - self.target)

    def _reaches(self, cell: Cell) -> bool:
        return self._lead(cell) >= 0

    def _clearly_reaches(self, cell: Cell) -> bool:
        leads = (self.sign * (end - self.target) for end in cell.interval or ())
        return self._reaches(cell) and (cell.success_rate == 1 or min(leads) >= 0)

    def _distance(self, values: Values) -> float:
        return distance(self.axes, values, self.own)
