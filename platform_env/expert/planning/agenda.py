"""The order of a search's work.

The work nearest the goal goes first, unless it leads to a risk: that is worth going back for, by
`progress_price`. Once the patience has gone on one risk, the safest way past it is accepted, and
nothing is then thought to cost less than that way does. While there is no way on at all, going
back gets dearer, or a hard place would have all that lies before it searched again and again.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from platform_env.expert.planning.places import Guide, Place
from platform_env.expert.settings import Settings
from platform_env.solver.budget import Budget

MOST_TASKS = 1000  # kept at each advance, so that time and memory follow the level's length


@dataclass(eq=False)
class Task:
    run: Callable[[], None]
    place: Place  # that it works on a way to, or from
    cost: float  # of that way, as far as is known
    price: float = 0.0  # a guess at what the work will add, or at how seldom it helps
    whole_cost: float | None = None  # of a way that is fully rehearsed, and could be accepted
    is_settled: bool = False  # only a way by other ledges could be safer than that
    is_done: bool = False
    seconds_left: float = 0.0  # from its place, which the agenda looks up once


class Agenda:
    def __init__(self, guide: Guide, settings: Settings, budget: Budget) -> None:
        self._guide, self._settings, self._budget = guide, settings, budget
        self._heap: list[tuple[float, int, Task]] = []
        self._numbers, self._visited = count(), set[Place]()
        self._front = float("inf")  # the seconds left from the furthest visit along the route
        self._accepted = 0.0  # the cost of the latest advance
        self._advances: list[Task] = []  # those that could be accepted, and would advance
        self._waiting_since: int | None = None  # the work done when the first of them came
        self._advanced_at, self._haste = budget.work, 1

    def push(self, task: Task) -> None:
        task.seconds_left = self._guide.seconds_left(task.place)
        heapq.heappush(self._heap, (self._priority(task), next(self._numbers), task))
        if task.whole_cost is not None and self._is_advance(task.place):
            self._advances.append(task)

    def pop(self) -> Task | None:
        task = self._overdue_advance()
        stalled = (self._budget.work - self._advanced_at) // max(self._settings.patience, 1)
        haste = 1 if self._advances else min(1 + stalled, self._settings.most_haste)
        if haste != self._haste:
            self._reorder(haste)
        while self._heap and (task is None or task.is_done):
            task = heapq.heappop(self._heap)[-1]
        if task is None or task.is_done:
            return None
        task.is_done = True
        return task

    def note_visit(self, place: Place, cost: float) -> None:
        left = self._guide.seconds_left(place)
        if self._is_advance(place) or (left <= self._front and cost < self._accepted):
            self._accepted, self._waiting_since = cost, None
            self._advanced_at = self._budget.work
            self._reorder(haste=1)
        # A ledge off the route may be a dead end, however near the goal it seems.
        if self._guide.is_on_route(place):
            self._front = min(self._front, left)
        self._visited.add(place)

    def _reorder(self, haste: int) -> None:
        self._haste = haste
        waiting = (entry[1:] for entry in self._heap if not entry[-1].is_done)
        self._heap = sorted((self._priority(task), n, task) for n, task in waiting)[:MOST_TASKS]

    def _overdue_advance(self) -> Task | None:
        self._advances = [
            task for task in self._advances if not task.is_done and self._is_advance(task.place)
        ]
        if not self._advances:
            return None
        if self._waiting_since is None:
            self._waiting_since = self._budget.work
        best = min(self._advances, key=lambda task: self._with_way_left(task.whole_cost, task))
        stake = ((best.whole_cost or 0) - self._accepted) / self._settings.grave
        if best.is_settled:
            stake = min(stake, 1) * self._settings.settled_share
        stake = min(stake, self._settings.most_patience)
        is_overdue = self._budget.work - self._waiting_since > stake * self._settings.patience
        return best if is_overdue else None

    def _is_advance(self, place: Place) -> bool:
        return place not in self._visited and self._guide.seconds_left(place) < self._front

    def _priority(self, task: Task) -> float:
        return self._with_way_left(max(task.cost, self._accepted) + task.price, task)

    def _with_way_left(self, cost: float | None, task: Task) -> float:
        price = self._haste * self._settings.progress_price
        return (cost or 0) + price * task.seconds_left
