"""Best-first search over ledges for the plan that loses the fewest copies.

Work on a leg is put off until it looks worth doing: it is sampled, tried, refined, and at last
refined together with the leg before it, and waits in the queue between each of those.
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from platform_env.expert.plan import Plan
from platform_env.expert.planning.flights import Flights
from platform_env.expert.planning.ledges import NO_LEDGE, Guide, Ledges
from platform_env.expert.planning.legs import End, Leg, LegFinder, Start
from platform_env.expert.planning.refining import SAFE, price_of, refine
from platform_env.expert.records import AT_GOAL, NEVER, STEP, Cloud
from platform_env.expert.rehearsal import Draft, Rehearser, Trial, timeline
from platform_env.sim.actions import DIRECTION, NOTHING
from platform_env.sim.records import Array
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Budget, OutOfBudgetError, Waypoint, search
from platform_env.solver.search.records import PLACE_WAYPOINT

# Costs are -log(success), so that small ones are shares of the attempts lost.
SECOND_PRICE = 0.001
PROGRESS_PRICE = 0.012  # of a second's way left: a risk this large is worth going that far back
RISKY = 0.01  # a leg that is refined again, with all the copies and the leg before it
HOPE_UNREFINED, HOPE_REFINED = 0.25, 0.4  # the share of a risk that more work may leave
FIRST_DRAFTS, FIRST_DRAFT_RISK = 3, 0.02  # a new ledge's drafts are crude, and may improve a lot
HARDER_PRICE, FINER_PRICE, FINEST_PRICE = 0.004, 0.05, 0.5
RETURN_PRICE = 0.1  # puts off going back to a ledge that was passed, which seldom helps
EXPLORING_SHARE, WORTH_EXPLORING, NEAR_SECONDS = 3, 0.02, 1.5  # see `_unexplored`
ONWARD_SHARE = 0.6  # of the patience, after which only legs that lead on are worked on
FRONT_LEDGES = 2
PHASES = 4  # in which one place is searched from, where things move
LOWEST_SUCCESS = 0.002
SOLVER_STAGES = {
    HARDER_PRICE: (resolutions.COARSE, 3_000),
    FINER_PRICE: (resolutions.FINE, 15_000),
    FINEST_PRICE: (resolutions.FINEST, 100_000),
}
NODE_FRAMES = 12  # the work of one of the solver's nodes, in frames that take as long


class Effort(NamedTuple):
    """In frames played, so that a plan doesn't depend on the machine's speed."""

    patience: int  # for a safer way past one place, before taking the best that was found
    limit: int
    polishes: int  # of legs between the same two ledges, which is the dearest work

    def part(self, share: float) -> "Effort":
        """The limit falls less, since a search that meets it has no plan at all."""
        limit = int(self.limit * math.sqrt(share))
        return Effort(int(self.patience * share), limit, math.ceil(self.polishes * share))


@dataclass(eq=False)
class Node:
    """A leg, and through its parents the whole way from the start."""

    parent: "Node | None"
    trial: Trial
    end: End
    cost: float
    is_whole: bool = True  # else its landing relies on the next leg's changes, and isn't counted
    cloud: Cloud | None = None

    @property
    def action(self) -> int:
        changes = self.trial.draft.changes
        return changes[-1].action if changes else self.parent.action if self.parent else NOTHING

    def path(self) -> list["Node"]:
        nodes: list[Node] = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


@dataclass(order=True)
class _Task:
    priority: float
    order: int
    hoped: float = field(compare=False)  # the least cost that it is thought to lead to
    known: float = field(compare=False)  # the cost of its best draft so far, or infinity
    frames_left: float = field(compare=False)
    run: Callable[[], Plan | None] = field(compare=False)
    place: End | None = field(compare=False)  # that it would explore


class Planner:
    """One search. `finish` may give the rest of a plan from a node, to spare searching for it."""

    def __init__(
        self,
        rehearser: Rehearser,
        ledges: Ledges,
        guide: Guide,
        flights: Flights,
        budget: Budget,
        finish: Callable[[Node, Cloud], tuple[Plan, float] | None] = lambda *_: None,
    ) -> None:
        self._rehearser, self._ledges, self._guide = rehearser, ledges, guide
        self._budget, self._finish, self._game = budget, finish, rehearser.game
        self._legs, self._tasks = LegFinder(rehearser, ledges, flights), list[_Task]()
        self._costs: dict[End, float] = {}  # the least of any node so far
        self._expanded: Counter[End] = Counter()
        self._polished: Counter[tuple[int, int, int]] = Counter()
        self._left_behind: set[int] = set()  # rows searched from, but for the latest to lead on
        self._drafts: Counter[End] = Counter()
        self._explored: set[End] = set()  # places whose plainest legs have been sampled
        self._forced: _Task | None = None  # the one in hand, if it was taken out of its turn
        self._order, self._least_left, self._progress_work = 0, math.inf, 0

    def plan(self, players: Array, effort: Effort) -> Plan | None:
        """From any of these players, of whom the first is typical. None if none is found."""
        rehearser, self._start, self._effort = self._rehearser, players[0], effort
        row = int(self._ledges.under(players[:1])[0])
        ledges = AT_GOAL if row == NO_LEDGE else self._ledges.table[[row]]
        trial = Trial(Draft((), ledges, int(self._start["frame"])), np.zeros(0), 0.0)
        root = Node(None, trial, End(row), 0.0, cloud=rehearser.start(players))
        self._progress_work = first_work = rehearser.work
        self._expand(root, self._guide.frames_left(row, self._start))
        while self._tasks and rehearser.work < first_work + effort.limit:
            self._budget.check_time()
            stalled = (rehearser.work - self._progress_work) / effort.patience
            if plan := self._next_task(stalled).run():
                return plan
        return None

    def _push(
        self,
        hoped: float,
        frames_left: float,
        run: Callable[[], Plan | None],
        known: float = math.inf,
        place: End | None = None,
    ) -> None:
        self._order += 1
        priority = hoped + PROGRESS_PRICE * frames_left / self._game.fps
        heapq.heappush(
            self._tasks, _Task(priority, self._order, hoped, known, frames_left, run, place)
        )

    def _next_task(self, stalled: float) -> _Task:
        """`stalled` is the share of the patience that has gone since the last progress.

        Then only what leads on is worked on: first the most hopeful, and at last the best known.
        """
        tasks, self._forced = self._tasks if stalled > ONWARD_SHARE else (), None
        onward = [task for task in tasks if task.frames_left < self._least_left]
        onward = onward or [task for task in tasks if task.frames_left == self._least_left]
        if not onward:
            return heapq.heappop(self._tasks)
        task = min(onward, key=lambda it: (stalled > 1 and it.known, it.hoped, it.frames_left))
        if stalled < EXPLORING_SHARE:
            task = self._unexplored(task.hoped - WORTH_EXPLORING) or task
        self._tasks.remove(task)
        heapq.heapify(self._tasks)
        self._forced = task
        return task

    def _unexplored(self, cost: float) -> _Task | None:
        """A new place near the front, if any is hoped for under that cost. It may lead round."""
        near = self._least_left + NEAR_SECONDS * self._game.fps
        tasks = [it for it in self._tasks if it.place and it.hoped < cost and it.frames_left < near]
        return min((it for it in tasks if it.place not in self._explored), default=None)

    def _accept_risk(self, task: _Task) -> None:
        """What was passed over for this task waits until a later risk makes it look better."""
        if self._tasks and (rise := task.priority - self._tasks[0].priority) > 0:
            for other in self._tasks:
                other.priority += rise

    def _visit(self, node: Node, frames_left: float) -> Plan | None:
        if node.end.row == NO_LEDGE:
            return self._plan_to(node)
        place = node.end._replace(phase=0)
        is_first = node.end not in self._expanded or node.end == place
        if node.cost > self._costs[node.end] or (is_first and self._expanded[place] >= PHASES):
            return None
        self._expanded.update({place, node.end})
        self._expand(node, frames_left)
        return None

    def _expand(self, node: Node, frames_left: float) -> None:
        if frames_left < self._least_left and node.end.row != NO_LEDGE:  # not a spawn in the air
            self._least_left, self._progress_work = frames_left, self._rehearser.work
            front = {each.end.row for each in node.path()[-FRONT_LEDGES:]}
            self._left_behind = {end.row for end in self._expanded} - front
            if self._forced:
                self._accept_risk(self._forced)
        if finished := self._finish(node, self._cloud(node)):
            rest, cost = finished[0], node.cost + finished[1]
            hoped = cost + PROGRESS_PRICE * (frames_left / self._game.fps - 3)
            self._push(hoped, 0.0, lambda: self._plan_to(node).then(rest), cost)
        start = self._start_after(node)
        for price, find in (
            (0.0, partial(self._legs.sampled, start, harder=False)),
            (HARDER_PRICE, partial(self._legs.sampled, start, harder=True)),
            *((price, partial(self._solved, start, price)) for price in SOLVER_STAGES),
        ):
            add = partial(self._add_legs, node, start, find)
            self._push(node.cost + price, frames_left, add, place=_place(node.end))

    def _add_legs(self, node: Node, start: Start, find: Callable[[], dict[End, list[Leg]]]) -> None:
        if node.cost > self._costs.get(node.end, math.inf):
            return
        self._explored.add(_place(node.end))
        behind = {each.end.row for each in node.path()[:-1] if not self._has_clock(each)}
        behind -= {NO_LEDGE}
        for end, legs in find().items():
            left = 0.0 if end.row == NO_LEDGE else self._guide.frames_left(end.row, legs[0].player)
            cost = node.cost + self._time_price(node, min(leg.player["frame"] for leg in legs))
            cost += RETURN_PRICE * (end.row in behind)
            self._push(
                cost, left, partial(self._try, node, start, end, legs, left), place=_place(end)
            )

    def _try(self, node: Node, start: Start, end: End, legs: list[Leg], left: float) -> None:
        if self._is_beaten(end, node.cost + SAFE):
            return
        best, score = None, math.inf
        for leg in legs:
            draft = self._legs.draft(start, end, leg)
            price = self._price(node, draft)
            if price < score and (
                trial := self._rehearser.trial(self._cloud(node), draft, score - price)
            ):
                best, score = trial, trial.loss + price
                if trial.loss <= SAFE and leg.rank < 0:  # no later one is plainer
                    break
        if best:
            base, risk = node.cost + score - best.loss, cost_of(best.loss)
            hoped = base + HOPE_UNREFINED * risk
            self._drafts[_place(end)] += 1
            if self._drafts[_place(end)] <= FIRST_DRAFTS and _place(end) not in self._costs:
                hoped = min(hoped, base + FIRST_DRAFT_RISK)
            self._push(
                hoped,
                left,
                partial(self._refine, node, end, best, left, hoped),
                base + risk,
                _place(end),
            )

    def _refine(self, parent: Node, end: End, trial: Trial, left: float, hoped: float) -> None:
        if self._is_beaten(end, hoped):
            return
        node = self._node(parent, self._refined(parent, trial, rough=True), end)
        risk = node.cost - self._base_cost(parent, node.trial)
        if risk < RISKY:
            self._offer(node, left)
        else:
            hoped = node.cost - (1 - HOPE_REFINED) * risk
            self._push(
                hoped, left, partial(self._polish, node, left, hoped), node.cost, _place(end)
            )

    def _polish(self, node: Node, left: float, hoped: float) -> None:
        parent = node.parent
        if parent is None or self._is_beaten(node.end, hoped):
            return
        way = (parent.end.row, node.end.row, node.end.stretch)
        self._polished[way] += 1
        if self._polished[way] > self._effort.polishes:
            self._offer(node, left)
            return
        if (other := self._with_leg_before(node)) and other.cost < node.cost - SAFE:
            node, parent = other, other.parent or parent
        if trial := self._rehearser.trial(self._cloud(parent), node.trial.draft, rough=False):
            node = self._node(parent, self._refined(parent, trial, rough=False), node.end)
        self._offer(node, left)

    def _with_leg_before(self, node: Node) -> Node | None:
        """Refine two legs as one, since where the first lands decides what the second can do."""
        parent = node.parent
        if parent is None or parent.parent is None or not parent.trial.draft.changes:
            return None
        first, second, base = parent.trial.draft, node.trial.draft, parent.parent
        changes = (*first.changes, *(change._replace(leg=2) for change in second.changes))
        both = Draft(changes, np.append(first.ledges, second.ledges[1:]), second.arrival)
        if not (trial := self._rehearser.trial(self._cloud(base), both)):
            return None
        trial = self._refined(base, trial, rough=True, has_clock=self._has_clock(parent))
        changes = trial.draft.changes
        count = sum(change.leg == 1 for change in changes)
        steps = trial.steps[: count + 1].copy()
        steps[count] = (0, 0, NEVER, 2, 1, 0, 0.0)
        joint = self._rehearser.result(self._cloud(base), trial.steps, both.ledges)
        ledges = first.ledges.copy()
        ledges["lenient"][-1] = joint.is_lenient
        before = Trial(Draft(changes[:count], ledges, first.arrival), steps, 0.0)
        cost = self._base_cost(base, before)
        middle = Node(base, before, parent.end, cost, is_whole=False)
        own = tuple(change._replace(leg=1) for change in changes[count:])
        draft = Draft(own, second.ledges, trial.draft.arrival)
        if not (after := self._rehearser.trial(self._cloud(middle), draft)):
            return None
        other = self._node(middle, after, node.end)
        other.cost = self._base_cost(middle, after) + cost_of(joint.risk)
        return other

    def _refined(
        self, parent: Node, trial: Trial, *, rough: bool, has_clock: bool = False
    ) -> Trial:
        has_clock = has_clock or self._has_clock(parent)
        return refine(self._rehearser, self._cloud(parent), trial, rough=rough, has_clock=has_clock)

    def _node(self, parent: Node, trial: Trial, end: End) -> Node:
        ledges = trial.draft.ledges.copy()
        result = self._rehearser.result(self._cloud(parent), trial.steps, ledges)
        ledges["lenient"][-1] = result.is_lenient
        trial = trial._replace(draft=trial.draft._replace(ledges=ledges))
        node = Node(parent, trial, end, self._base_cost(parent, trial) + cost_of(result.risk))
        if end.row != NO_LEDGE:
            node.end = end._replace(direction=int(DIRECTION[node.action]))
        return node

    def _offer(self, node: Node, left: float) -> None:
        if not self._is_beaten(node.end, node.cost + SAFE * (node.end in self._expanded)):
            for key in (node.end, _place(node.end)):
                self._costs[key] = min(self._costs.get(key, math.inf), node.cost)
            self._push(
                node.cost, left, partial(self._visit, node, left), node.cost, _place(node.end)
            )

    def _is_beaten(self, end: End, cost: float) -> bool:
        """Another direction or moment of arrival is only worth having near the search's front."""
        known = self._costs.get(end, math.inf)
        if end.row in self._left_behind:
            known = min(known, self._costs.get(_place(end), math.inf) - RISKY)
        return known <= cost

    def _base_cost(self, parent: Node, trial: Trial) -> float:
        """With the leg's prices, but not its risk."""
        return parent.cost + self._price(parent, trial.draft)

    def _price(self, parent: Node, draft: Draft) -> float:
        price = price_of(draft.changes, self._cloud(parent), self._rehearser.lag)
        return price + self._time_price(parent, draft.arrival)

    def _time_price(self, parent: Node, arrival: int) -> float:
        return SECOND_PRICE * max(arrival - parent.trial.draft.arrival, 0) / self._game.fps

    def _has_clock(self, node: Node) -> bool:
        return node.end.row != NO_LEDGE and self._ledges.surroundings[node.end.row].cycle > 0

    def _cloud(self, node: Node) -> Cloud:
        if node.cloud is None:
            assert node.parent
            cloud, (draft, steps, _) = self._cloud(node.parent), node.trial
            node.cloud = self._rehearser.after(cloud, steps, draft.ledges, arriving=node.is_whole)
        return node.cloud

    def _start_after(self, node: Node) -> Start:
        lag, first = self._rehearser.lag, int(self._start["frame"])
        changes = [
            (change.frame + lag, change.action)
            for each in node.path()
            for change in each.trial.draft.changes
        ]
        free = int(self._cloud(node).players["frame"][0]) + lag
        player = self._game.play(timeline(changes, NOTHING, range(first, free)), self._start)[0][-1]
        return Start(player, node.action, node.end.row, node.trial.draft.arrival)

    def _solved(self, start: Start, stage: float) -> dict[End, list[Leg]]:
        """The solver's way to where the guide's route next lands."""
        game, skip = self._game, self._rehearser.frame_skip
        frames = max(-((int(start.player["frame"]) - start.arrival) // skip), 0) * skip
        coasting = np.full(frames, start.action, np.int8)
        player = game.play(coasting, start.player).players[-1]
        waypoint = Waypoint(deadline=game.frame_limit)
        if (place := self._guide.next_landing(start.row, player)) is not None:
            motion, left, top = game.platform_under(place)
            radius = float(max(game.physics["width"], game.physics["run_speed"]))
            x, y = place["x"] - left, place["y"] - top
            waypoint = Waypoint(x, y, radius, motion, game.frame_limit, PLACE_WAYPOINT)
        detail, nodes = SOLVER_STAGES[stage]
        resolution = resolutions.resolution_of(detail, game.physics, skip)
        try:
            found = search(
                game, self._budget, resolution, start=player, waypoints=[waypoint], max_nodes=nodes
            )
        except OutOfBudgetError:  # other legs need less memory, and `plan` checks the time
            return {}
        self._rehearser.work += NODE_FRAMES * len(found.players)
        return self._legs.along(start, np.append(coasting, found.actions())) if found.found else {}

    def _plan_to(self, node: Node) -> Plan:
        root, *legs = node.path()
        parts = [each.trial.steps[: None if each is node else -1].copy() for each in legs]
        for index, part in enumerate(parts):
            part["leg"] += index
        parts = parts or [np.array([(int(self._start["frame"]), 0, NEVER, 1, 1, 0, 0)], STEP)]
        ledges = np.concatenate([each.trial.draft.ledges[-1:] for each in (root, *legs)])
        ledges["cost"] = [each.cost for each in (root, *legs)]
        return Plan.of(self._game, self._start, self._rehearser.lag, np.concatenate(parts), ledges)


def _place(end: End) -> End:
    """Stands for every arrival on that stretch of a ledge."""
    return end._replace(direction=2, phase=0)


def cost_of(risk: float) -> float:
    return -math.log(max(1 - risk, LOWEST_SUCCESS))
