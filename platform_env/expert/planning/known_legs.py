"""The legs of earlier plans, to be played again from other starts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from platform_env.expert.plan import Plan
from platform_env.expert.planning.approaches import Start
from platform_env.expert.planning.legs import KNOWN, Leg
from platform_env.expert.planning.places import GOAL, Guide, Place
from platform_env.expert.records import CLOCK, SINCE_SENT, STEP, Cloud, joined
from platform_env.expert.rehearsal import Draft, Rehearser
from platform_env.sim.actions import DIRECTION

TRIED = 2  # of each plan's legs that lead on from a long ledge
SPARE_SECONDS = 3.0  # for getting to where a leg began


class KnownLeg(NamedTuple):
    plan: Plan
    leg: int  # the row of the plan's ledges where it ends
    place: Place


class KnownLegs:
    def __init__(self, rehearser: Rehearser, guide: Guide) -> None:
        self._rehearser, self._guide = rehearser, guide
        self._by_row: dict[int, list[list[KnownLeg]]] = defaultdict(list)  # of each plan

    def add(self, plan: Plan, legs: Iterable[int]) -> None:
        stands, by_row = plan.players[plan.arrivals[:-1]], defaultdict(list)
        rows = self._guide.ledges.under(stands).tolist()
        places = [*map(self._guide.place_of, rows, stands["x"]), GOAL]
        for leg in legs:
            by_row[rows[leg - 1]].append(KnownLeg(plan, leg, places[leg]))
        for row, known in by_row.items():
            self._by_row[row].append(known)

    def leaving(self, start: Start) -> list[KnownLeg]:
        row, left = start.place.row, self._guide.seconds_left
        return [
            known
            for own in self._by_row[row]
            for known in [it for it in own if left(it.place) < left(start.place)][:TRIED]
        ]

    def legs(self, start: Start, cloud: Cloud) -> list[Leg]:
        return [
            Leg(
                place,
                int(DIRECTION[plan.held_before(leg + 1)]),
                KNOWN,
                partial(self.draft, start, cloud, plan, range(leg, leg + 1)),
            )
            for plan, leg, place in self.leaving(start)
        ]

    def draft(self, start: Start, cloud: Cloud, plan: Plan, legs: range) -> Draft | None:
        """Those legs, by their cues. None if they don't arrive from here."""
        first, stop = plan.steps["leg"][:-1].searchsorted([legs.start, legs.stop])
        steps = plan.steps[first:stop].copy()
        steps["leg"] -= legs.start - 1
        is_timed = steps["cue"] == CLOCK
        if is_timed.any() and steps["threshold"][is_timed][0] < start.frame - self._rehearser.lag:
            arrival = plan.players["frame"][plan.arrivals[legs.start - 1]]
            steps["threshold"][is_timed] += start.arrival - arrival  # too late for its moment
        if (held := plan.held_before(legs.start)) != start.action:
            wait = start.arrival - self._rehearser.lag - int(cloud.followers["sent_frame"][0])
            steps = joined(np.array([(0, held, SINCE_SENT, 1, 1, 0, wait)], STEP), steps)
        ledges = joined(start.ledge, plan.ledges[legs.start : legs.stop])
        ledges["lenient"][:2] = True
        frames = int(plan.arrivals[legs[-1]] - plan.arrivals[legs.start - 1])
        arrival = start.arrival + frames + round(SPARE_SECONDS * self._rehearser.game.fps)
        draft = self._rehearser.by_cues(cloud, steps, ledges, arrival)
        if draft is None or not draft.changes:
            return draft
        # Nothing may land before the start.
        early = max(start.frame - self._rehearser.lag - draft.changes[0].frame, 0)
        return draft._replace(
            changes=tuple(each._replace(frame=each.frame + early) for each in draft.changes)
        )
