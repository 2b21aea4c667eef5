"""The tree of legs that a search has rehearsed."""

import math
from dataclasses import dataclass

import numpy as np

from platform_env.expert.copies import Group
from platform_env.expert.planning.approaches import Start
from platform_env.expert.planning.legs import Legs
from platform_env.expert.planning.places import GOAL, Guide
from platform_env.expert.planning.refining import Refiner, Stage
from platform_env.expert.records import BOUNCE, NO_LEDGE, NOWHERE, Cloud, joined, new_ledge
from platform_env.expert.rehearsal import Draft, Trial, timeline
from platform_env.sim.actions import NOTHING
from platform_env.sim.records import RUNNING, WON, Array

STAGES_KEPT = 60  # each takes a megabyte or two, and can be made again
LOWEST_SUCCESS = 0.002


@dataclass(eq=False)
class Node:
    """A leg, and through its parents the whole way from the start."""

    parent: "Node | None"
    trial: Trial
    end: Start  # of the next leg
    cost: float  # of the whole way: its prices, and `cost_of` each leg's risk
    risk: float  # of this leg
    is_settled: bool = False  # no leg between the same ledges can be safer

    def path(self) -> list["Node"]:
        nodes: list[Node] = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


def cost_of(risk: float) -> float:
    """These add up along a way, and a small one is the risk itself."""
    return -math.log(max(1 - risk, LOWEST_SUCCESS))


class Tree:
    def __init__(self, refiner: Refiner, guide: Guide, legs: Legs, players: Array) -> None:
        """From any of these players, of whom the first is typical."""
        self._refiner, self._rehearser = refiner, refiner.rehearser
        self._guide, self._legs = guide, legs
        (row,), frame = guide.ledges.under(players[:1]), int(players["frame"][0])
        ledge = new_ledge(NOWHERE) if row == NO_LEDGE else guide.ledges.table[[row]]
        free = self._rehearser.game.play([NOTHING] * self._rehearser.lag, players[0]).players[-1]
        place = guide.place_of(row, players["x"][0])
        start = Start(free, NOTHING, place, ledge, frame, row == NO_LEDGE)
        self.root = Node(None, Trial(Draft((), ledge, frame), np.zeros(0), 0.0), start, 0.0, 0.0)
        self._first_stage = self._stage_of(self._rehearser.start(players), start)
        self._stages: dict[Node, Stage] = {}

    def stage(self, node: Node) -> Stage:
        """For the legs that follow it."""
        missing = []
        while node.parent and node not in self._stages:
            missing.append(node)
            node = node.parent
        stage = self._stages[node] if node.parent else self._first_stage
        for node in reversed(missing):
            stage = self._keep(node, self._rehearser.carried(stage.cloud, node.trial)[0])
        return stage

    def price(self, parent: Node, draft: Draft) -> float:
        seconds = max(draft.arrival - parent.end.arrival, 0) / self._rehearser.game.fps
        price = self._refiner.price(self.stage(parent), draft.changes)
        return price + self._refiner.settings.second_price * seconds

    def refined(self, parent: Node, draft: Draft, group: Group = Group.ROUGH) -> Node | None:
        """A new node for that leg, made as safe as those copies can tell."""
        stage, has_clock = self.stage(parent), self._legs.cycle(parent.end) > 0
        trial = stage.trial(draft, group=group)
        trial = trial and self._refiner.refined(stage, trial, group, has_clock=has_clock)
        return trial and self._add(parent, trial)

    def polished(self, node: Node) -> Node | None:
        """Refined together with the leg before it, since where that lands decides much."""
        parent = node.parent
        if parent is None or parent.parent is None or not parent.trial.draft.changes:
            return None
        first, second, base = parent.trial.draft, node.trial.draft, parent.parent
        changes = (*first.changes, *(change._replace(leg=2) for change in second.changes))
        both = Draft(changes, joined(first.ledges, second.ledges[1:]), second.arrival)
        stage = self.stage(base)
        has_clock = any(self._legs.cycle(each.end) for each in (base, parent))
        if not (trial := stage.trial(both)):
            return None
        refined = self._refiner.refined(stage, trial, Group.ROUGH, has_clock=has_clock)
        if refined is trial:
            return None
        self._rehearser.calibrated(stage.cloud, refined.draft)  # for when it reaches each ledge
        result = base
        for draft in _parted(refined.draft, self._rehearser.lag):
            part = self.stage(result).trial(draft, group=Group.CLUMSY)
            if part is None or (added := self._add(result, part)) is None:
                return None
            result = added
        return result

    def _add(self, parent: Node, trial: Trial) -> Node | None:
        """None if the player with mean delays dies before another change could land."""
        if (end := self._end(parent.end, trial.draft)) is None:
            return None
        cloud, risk = self._rehearser.carried(self.stage(parent).cloud, trial)
        cost = parent.cost + self.price(parent, trial.draft) + cost_of(risk)
        cost += self._refiner.settings.return_price * self._is_a_return(parent, end)
        node = Node(parent, trial, end, cost, risk)
        self._keep(node, cloud)
        return node

    def _is_a_return(self, parent: Node, end: Start) -> bool:
        """To the ledge before last, where nothing moves, so that the trip has changed nothing."""
        before = parent.parent
        if before is None or not before.end.place.row == end.place.row != parent.end.place.row:
            return False
        is_alike = abs(before.end.place.stretch - end.place.stretch) <= 1
        return is_alike and not (end.is_airborne or self._legs.cycle(before.end))

    def _end(self, start: Start, draft: Draft) -> Start | None:
        """The next leg's changes may land from one mean delay before the arrival."""
        lag, skip, ledge = self._rehearser.lag, self._rehearser.frame_skip, draft.ledges[-1:]
        landing = [(change.frame + lag, change.action) for change in draft.changes]
        if landing and landing[0][0] < start.frame:
            return None
        free = max(draft.arrival - lag, landing[-1][0] + skip if landing else start.frame)
        free += (start.frame - free) % skip
        actions = timeline(landing, start.action, range(start.frame, max(free, draft.arrival)))
        players, outcome = self._rehearser.game.play(actions, start.player)
        held = landing[-1][1] if landing else start.action
        if outcome == WON or ledge["motion"][0] == NOWHERE:
            return Start(players[-1], held, GOAL, ledge, draft.arrival, False)
        if outcome != RUNNING:
            return None
        # A decision sees an arrival up to a step after it.
        arriving = players[: max(draft.arrival - start.frame, 0) + 1][-skip:]
        row = next((row for row in self._guide.ledges.under(arriving)[::-1] if row >= 0), None)
        if row is None:
            return None
        place = self._guide.place_of(row, arriving["x"][-1])
        player, is_bounce = players[free - start.frame].copy(), ledge["motion"][0] == BOUNCE
        return Start(player, held, place, ledge, draft.arrival, is_bounce)

    def _keep(self, node: Node, cloud: Cloud) -> Stage:
        if len(self._stages) == STAGES_KEPT:
            del self._stages[next(iter(self._stages))]
        self._stages[node] = self._stage_of(cloud, node.end)
        return self._stages[node]

    def _stage_of(self, cloud: Cloud, start: Start) -> Stage:
        return Stage(self._rehearser, cloud, start.ledge, start.frame - self._rehearser.lag)


def _parted(draft: Draft, lag: int) -> list[Draft]:
    """A calibrated draft of two legs, as one for each. It may have passed over the first ledge."""
    reached, changes = int(draft.ledges["reached"][1]), draft.changes
    count = sum(each.leg == 1 or each.frame + lag < reached for each in changes)
    changes = tuple(each._replace(leg=1) for each in changes)
    if reached < 0:
        return [Draft(changes, draft.ledges[::2].copy(), draft.arrival)]
    return [
        Draft(changes[:count], draft.ledges[:2].copy(), reached),
        Draft(changes[count:], draft.ledges[1:].copy(), draft.arrival),
    ]
