"""One best-first search over ledges, for the plan that loses the fewest copies.

Work on a leg is put off until it looks worth doing. Its candidates are found, raced, refined, and
if risky polished, and it waits on the agenda between each of those. Then its end is visited.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from platform_env.expert.copies import Group
from platform_env.expert.planning.agenda import Agenda, Task
from platform_env.expert.planning.known_legs import KnownLegs
from platform_env.expert.planning.legs import Leg, Legs
from platform_env.expert.planning.nodes import Node, Tree, cost_of
from platform_env.expert.planning.places import GOAL, Guide, Place
from platform_env.expert.planning.refining import Refiner
from platform_env.expert.records import Changes
from platform_env.expert.rehearsal import Draft, Rehearser, Trial
from platform_env.expert.settings import Settings
from platform_env.sim.actions import DIRECTION
from platform_env.sim.records import Array

PHASE_SECONDS = 0.5  # where things move, arrivals this far apart in time differ


class Found(NamedTuple):
    changes: Changes
    doubt: float  # the part of its risk that another search might lower


Arrival = tuple[Place, int, int]  # with the direction that is held, and the phase


class Search:
    def __init__(
        self, rehearser: Rehearser, guide: Guide, settings: Settings, players: Array, seed: int
    ) -> None:
        """From any of these players, of whom the first is typical. `seed` draws its samples."""
        self._rehearser, self._guide, self._settings = rehearser, guide, settings
        self._refiner = Refiner(rehearser, settings)
        self._legs = Legs(rehearser, guide, settings, seed)
        self._tree = Tree(self._refiner, guide, self._legs, players)
        self._agenda = Agenda(guide, settings, rehearser.budget)
        self.known = KnownLegs(rehearser, guide)
        self._costs: dict[Place | Arrival, float] = defaultdict(lambda: math.inf)  # the least
        self._visits: Counter[Place] = Counter()
        self._visited_costs: dict[Place, float] = {}
        self._settled: dict[tuple[int, int], float] = {}  # by two rows, the cost up to the first
        self._least_risks: dict[tuple[int, int], float] = {}  # between two rows, where it is known
        self._timed: set[Place] = set()  # where things were seen to move
        self._found: Found | None = None

    def run(self, *, finds_legs: bool = True, rejoins: bool = False) -> Found | None:
        """Without `finds_legs`, it joins the known ones alone.

        With `rejoins`, it ends as soon as the whole rest of a known plan can follow.
        """
        self._finds_legs, self._rejoins = finds_legs, rejoins
        self._visit(self._tree.root, [])
        while self._found is None and (task := self._agenda.pop()):
            task.run()
        return self._found

    def _visit(self, node: Node, rivals: list[Leg]) -> None:
        """`rivals` are the legs that it was chosen from."""
        is_first = not (self._visits[node.end.place] or self._is_outdone(node))
        if node.parent and self._is_doubtful(node) and is_first and self._settings.polishes:
            node = _cheaper(node, self._tree.refined(node.parent, node.trial.draft, Group.ALL))
        place = node.end.place
        if place == GOAL:
            self._found = self._whole_way(node)
            return
        best = self._visited_costs.get(place, math.inf)
        is_spent = self._visits[place] >= self._settings.visits
        if self._is_outdone(node) or (is_spent and node.cost > best - self._settings.risky):
            return
        self._visits[place] += 1
        self._visited_costs[place] = min(best, node.cost)
        self._agenda.note_visit(place, node.cost)
        if self._legs.cycle(node.end):
            self._timed.add(place)
        if self._rejoins and node.parent:
            self._found = self._rejoined(node)
        for price, find in self._sources(node):
            self._agenda.push(Task(partial(self._add_legs, node, find), place, node.cost, price))
        if node.parent and self._finds_legs and node.cost < best:
            others = partial(self._add_other_arrivals, node, rivals)
            self._agenda.push(Task(others, place, node.parent.cost, self._settings.other_arrival))

    def _sources(self, node: Node) -> Iterator[tuple[float, Callable[[], list[Leg]]]]:
        start, legs = node.end, self._legs
        yield 0.0, lambda: self.known.legs(start, self._tree.stage(node).cloud)
        if self._finds_legs:
            heading = self._guide.heading(start.place, start.player["x"])
            yield 0.0, partial(legs.walk, start, heading)
            for price, way, batch in self._settings.samplings:
                yield price, partial(legs.sampled, start, way * heading, batch)
            for price, detail, nodes in self._settings.solvings:
                yield price, partial(legs.solved, start, detail, nodes)

    def _add_legs(self, node: Node, find: Callable[[], list[Leg]]) -> None:
        """Those that end on another ledge race each other, wherever on it they do."""
        if self._is_outdone(node):
            return
        groups: dict[Place, list[Leg]] = defaultdict(list)
        for leg in sorted(find(), key=lambda leg: leg.rank):
            is_hop = leg.place.row == node.end.place.row
            groups[leg.place if is_hop else Place(leg.place.row)].append(leg)
        for legs in groups.values():
            place = legs[0].place
            settled = self._settled.get((node.end.place.row, place.row), math.inf)
            if node.cost < settled - self._settings.safe:
                self._agenda.push(Task(partial(self._race, node, legs, place), place, node.cost))

    def _add_other_arrivals(self, node: Node, rivals: list[Leg]) -> None:
        """Elsewhere on its ledge, or with another direction held. The next leg may need one."""
        assert node.parent
        own, groups = self._arrival(node)[:2], defaultdict(list)
        stage = self._tree.stage(node.parent)
        for direction in (0, *self._guide.ways):
            for draft in self._refiner.steered(stage, node.trial.draft, direction):
                leg = Leg(node.end.place, direction, 0.0, partial(Draft, *draft))
                groups[leg[:2]].append(leg)
        for leg in rivals:
            groups[leg[:2]].append(leg)
        for (place, direction), legs in groups.items():
            if (place, direction) != own:
                race = partial(self._race, node.parent, legs, (place, direction, 0))
                self._agenda.push(Task(race, place, node.parent.cost, self._settings.other_arrival))

    def _race(self, parent: Node, legs: list[Leg], wanted: Place | Arrival) -> None:
        if self._is_beaten(wanted, parent.cost) or self._is_outdone(parent):
            return
        stage, best, score = self._tree.stage(parent), None, math.inf
        for leg in legs[: self._settings.drafts]:
            if (draft := leg.draft()) is None:
                continue
            price = self._tree.price(parent, draft)
            if trial := stage.trial(draft, score - price, Group.CLUMSY):
                best, score = (trial, leg.place), trial.loss + price
                if trial.loss <= self._settings.safe and leg.rank < 0:  # no later one is plainer
                    break
        if best:
            trial, place = best
            refine = partial(self._refine, parent, trial, legs, wanted)
            hoped = self._settings.hope * trial.loss
            self._agenda.push(Task(refine, place, parent.cost, hoped))

    def _refine(self, parent: Node, trial: Trial, legs: list[Leg], wanted: Place | Arrival) -> None:
        if self._is_beaten(wanted, parent.cost + self._settings.hope * trial.loss):
            return
        if not (node := self._tree.refined(parent, trial.draft)):
            return
        least = min((leg.least_risk for leg in legs if leg.least_risk), default=0.0)
        rows = parent.end.place.row, node.end.place.row
        if least:
            self._least_risks[rows] = min(least, self._least_risks.get(rows, least))
        if least and node.risk < least + self._settings.agreement:
            node.is_settled, self._settled[rows] = True, parent.cost
        if not (self._is_doubtful(node) and self._settings.polishes):
            self._offer(node, legs)
        else:
            cost = node.cost - cost_of(node.risk)
            hoped = self._settings.polishing_hope * node.risk
            polish = partial(self._polish, node, legs)
            self._agenda.push(Task(polish, node.end.place, cost, hoped, node.cost))

    def _polish(self, node: Node, legs: list[Leg]) -> None:
        at_best = node.cost - self._settings.most_polished * cost_of(node.risk)
        if not self._is_beaten(self._arrival(node), at_best):
            self._offer(_cheaper(node, self._tree.polished(node)), legs)

    def _offer(self, node: Node, rivals: list[Leg]) -> None:
        place, arrival = node.end.place, self._arrival(node)
        if node.cost < self._costs[arrival] - self._settings.safe:
            self._costs[arrival] = node.cost
            self._costs[place] = min(self._costs[place], node.cost)
            visit = partial(self._visit, node, rivals)
            self._agenda.push(Task(visit, place, node.cost, 0.0, node.cost, node.is_settled))

    def _arrival(self, node: Node) -> Arrival:
        end = node.end
        phase = end.arrival // math.ceil(PHASE_SECONDS * self._rehearser.game.fps)
        direction = int(DIRECTION[end.action]) * (end.place != GOAL)
        return end.place, direction, phase * (end.place in self._timed)

    def _is_beaten(self, wanted: Place | Arrival, cost: float) -> bool:
        """Where things move, an arrival at another time may be worth having at any cost."""
        place = wanted if isinstance(wanted, Place) else wanted[0]
        if place in self._timed and self._visits[place] < self._settings.visits:
            return False
        known = self._costs[place if place in self._timed else wanted]
        return known <= cost + self._settings.safe

    def _is_doubtful(self, node: Node) -> bool:
        return node.risk > self._settings.risky and not node.is_settled

    def _is_outdone(self, node: Node) -> bool:
        return self._costs[self._arrival(node)] < node.cost

    def _whole_way(self, node: Node, rest: Changes = ()) -> Found:
        path, avoidable = node.path(), 0.0
        for before, each in pairwise(path):
            least = self._least_risks.get((before.end.place.row, each.end.place.row), 0.0)
            avoidable += max(cost_of(each.risk) - cost_of(least), 0.0) * (not each.is_settled)
        changes = tuple(change for each in path for change in each.trial.draft.changes)
        return Found(changes + rest, -math.expm1(-avoidable))

    def _rejoined(self, node: Node) -> Found | None:
        """With the rest of a known plan, if that is about as safe from here as it was."""
        cloud = self._tree.stage(node).cloud
        for plan, leg, _ in self.known.leaving(node.end):
            draft = self.known.draft(node.end, cloud, plan, range(leg, len(plan.ledges)))
            bound = plan.losses[leg:].sum() / (1 - plan.losses[:leg].sum()) + self._settings.grave
            if draft and self._rehearser.trial(cloud, draft, bound):
                return self._whole_way(node, draft.changes)
        return None


def _cheaper(node: Node, other: Node | None) -> Node:
    return other if other and other.cost < node.cost else node
