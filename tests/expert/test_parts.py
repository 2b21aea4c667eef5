"""The planner's parts, each by itself."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from support.playing import LEFT, RIGHT, RIGHT_JUMP, box
from support.solving import FLOOR, RUNWAY, gap, ledge, winning_presses

from platform_env import Tuning, load_level
from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.expert import Analysis, StoredPlan
from platform_env.expert.copies import Copies, Group, Timing, lattice
from platform_env.expert.ledges import Ledges
from platform_env.expert.planning.agenda import Agenda, Task
from platform_env.expert.planning.legs import PLAIN_JUMP, Legs
from platform_env.expert.planning.nodes import Tree
from platform_env.expert.planning.places import GOAL, Guide, Place
from platform_env.expert.planning.refining import Refiner, cleaned
from platform_env.expert.records import AHEAD_X, NO_LEDGE, Change
from platform_env.expert.rehearsal import Rehearser, timeline
from platform_env.expert.settings import FIRST_PLAN
from platform_env.solver.budget import Budget, OutOfBudgetError

TIMING = Timing.of(36 * 60 / 1000, 1)


class Parts:
    """Those that a search puts together, for one level."""

    def __init__(self, level):
        analysis = Analysis(level)
        self.game, self.budget = analysis.game, Budget(math.inf, 100)
        self.route = self.game.play(analysis.found.actions).players
        self.guide = Guide(self.game, self.route, Ledges(self.game, self.route))
        copies = Copies.of(TIMING, FIRST_PLAN, 0)
        rehearser = Rehearser(self.game, TIMING, copies, self.budget, 0.0)
        self.legs = Legs(rehearser, self.guide, FIRST_PLAN, 0)
        self.refiner = Refiner(rehearser, FIRST_PLAN)
        self.tree = Tree(self.refiner, self.guide, self.legs, self.route[:1])
        self.start, self.stage = self.tree.root.end, self.tree.stage(self.tree.root)

    def plain_jump(self):
        return next(leg for leg in self.legs.sampled(self.start, 1, 0) if leg.rank == PLAIN_JUMP)


def moved(draft, frames):
    first, *rest = draft.changes
    changes = (first, *(each._replace(frame=each.frame + frames) for each in rest))
    return draft._replace(changes=changes)


def test_each_change_meets_every_quantile_of_delay_and_neighbours_are_unrelated():
    deviations = lattice(47, seed=3)
    quantiles = [NormalDist().inv_cdf((rank + 0.5) / 47) for rank in range(47)]
    assert np.allclose(np.sort(deviations, axis=0).T, quantiles)
    assert abs(np.corrcoef(deviations[:, :3].T) - np.eye(3)).max() < 0.25


def test_a_timeline_holds_each_action_until_the_next():
    assert timeline([(3, RIGHT), (5, LEFT), (9, 0)], 0, range(2, 7)).tolist() == [0, 2, 2, 1, 1]


def test_a_ledge_is_what_can_be_walked_and_a_hazard_parts_it():
    boxes = [*ledge(0.001).to_dict()["boxes"][::2], box("hazard", 200, FLOOR - 10, 20, 10)]
    parts = Parts(load_level(ledge(1), boxes=boxes))
    players = np.repeat(parts.route[:1], 4)
    players["x"], players["grounded"][3] = [0, 150, 300, 150], False
    near, same, beyond, flying = parts.guide.ledges.under(players)
    assert (near == same, near == beyond, flying) == (True, False, NO_LEDGE)


def test_places_further_along_the_route_have_less_time_left():
    parts = Parts("steps")
    stands = parts.route[:-1][parts.route["grounded"][:-1]]
    places = map(parts.guide.place_of, parts.guide.ledges.under(stands), stands["x"])
    left = [parts.guide.seconds_left(place) for place in (*dict.fromkeys(places), GOAL)]
    assert len(left) >= 4
    assert left == sorted(left, reverse=True)


def test_a_plain_jump_is_drafted_for_the_middle_of_its_window_and_rehearsed_truly():
    presses, parts = winning_presses(gap(255), Tuning("classic")), Parts(gap(255))
    leg = parts.plain_jump()
    run, press, *_ = leg.draft().changes
    assert (run.action, press.action, press.cue) == (RIGHT, RIGHT_JUMP, AHEAD_X)
    assert abs(press.frame - run.frame - np.mean(presses)) <= 0.5
    assert leg.least_risk == TIMING.chance_of_missing(len(presses))
    trial = parts.stage.trial(leg.draft(), group=Group.ALL)
    assert trial.loss == pytest.approx(leg.least_risk, abs=0.03)


def test_a_trial_stops_once_it_has_lost_more_than_its_bound():
    parts = Parts(gap(265))
    draft, before = parts.plain_jump().draft(), parts.budget.work
    assert parts.stage.trial(draft, 0.01, Group.ALL) is None
    bounded = parts.budget.work - before
    assert parts.stage.trial(draft, group=Group.ALL)
    assert parts.budget.work - before > 6 * bounded


def test_refining_moves_a_late_press_back_to_the_middle():
    parts = Parts(gap(230))
    draft = parts.plain_jump().draft()
    best, late = parts.stage.trial(draft), parts.stage.trial(moved(draft, 4))
    refined = parts.refiner.refined(parts.stage, late, Group.ROUGH, has_clock=False)
    assert late.loss > best.loss + 0.1
    assert refined.loss <= best.loss + 0.005


def test_flights_that_survive_mistimings_are_ranked_first():
    boxes = [box("solid", RUNWAY + 130, FLOOR, 30, 40), *gap(300).to_dict()["boxes"]]
    parts = Parts(load_level(gap(300), boxes=boxes))
    legs = [leg for leg in parts.legs.sampled(parts.start, 1, 1) if leg.rank >= 0]
    trials = (parts.stage.trial(leg.draft()) for leg in sorted(legs, key=lambda leg: leg.rank))
    losses = [trial.loss if trial else 1 for trial in trials]
    assert len(losses) >= 20
    assert np.mean(losses[:5]) < np.mean(losses[-5:]) / 2


def test_changes_that_change_nothing_are_dropped_and_disorder_is_refused():
    stage = Parts(gap(200)).stage
    run, again, jump = Change(1, RIGHT, 0), Change(5, RIGHT, 0), Change(9, RIGHT_JUMP, 0)
    assert cleaned(stage, (run, again, jump)) == (run, jump)
    assert cleaned(stage, (jump, run)) is None


class Line:
    """A guide on which a place's row is the seconds left from it."""

    def seconds_left(self, place):
        return place.row

    def is_on_route(self, place):
        return True


def agenda_at(seconds_left):
    budget = Budget(math.inf, 1)
    agenda = Agenda(Line(), FIRST_PLAN, budget)
    agenda.note_visit(Place(seconds_left), 0.0)
    return agenda, budget


def test_work_near_the_goal_goes_first_unless_it_leads_to_a_risk():
    agenda, _ = agenda_at(9)
    risky, behind, ahead = (Task(print, Place(s), c) for s, c in [(8, 0.05), (10, 0.0), (8, 0.0)])
    for task in (risky, behind, ahead):
        agenda.push(task)
    assert [agenda.pop() for _ in range(4)] == [ahead, behind, risky, None]


@pytest.mark.parametrize(("share", "is_accepted"), [(0.9, False), (1.1, True)])
def test_a_risk_is_accepted_once_the_patience_has_gone_on_it(share, is_accepted):
    agenda, budget = agenda_at(9)
    advance = Task(print, Place(8), FIRST_PLAN.grave, whole_cost=FIRST_PLAN.grave)
    for task in (advance, Task(print, Place(9), 0.0), Task(print, Place(9), 0.0)):
        agenda.push(task)
    assert agenda.pop() is not advance
    budget.spend(round(share * FIRST_PLAN.patience))
    assert (agenda.pop() is advance) == is_accepted


@pytest.mark.parametrize(("patiences", "goes_back"), [(0, True), (2, False)])
def test_a_search_that_finds_no_way_on_goes_back_less(patiences, goes_back):
    agenda, budget = agenda_at(9)
    dear, behind = (
        Task(print, Place(9), 0.0, 7 * FIRST_PLAN.progress_price),
        Task(print, Place(14), 0),
    )
    agenda.push(dear)
    agenda.push(behind)
    budget.spend(patiences * FIRST_PLAN.patience)
    assert agenda.pop() is (behind if goes_back else dear)


def test_a_budget_counts_work_and_more_of_it_gives_the_same_plan():
    usual, ample = Analysis("gaps"), Analysis("gaps", seconds=600)
    assert usual.strategy(36).stored() == ample.strategy(36).stored()
    assert usual.seconds_spent == ample.seconds_spent > 0
    with pytest.raises(OutOfBudgetError, match="work budget of 1 s"):
        Budget(1, 1).spend(10**9)


def test_a_stored_plan_fits_a_mirrored_level_and_not_an_impossible_one():
    strategy, level = Analysis(gap(240)).strategy(36), gap(240).to_dict()
    width = level["size"][0]
    for each in level["boxes"]:
        x, y, across, down = each["rect"]
        each["rect"] = [width - x - across, y, across, down]
    mirrored = load_level(level | {"spawn": [width - 20, FLOOR]})
    assert Analysis(mirrored).borrow(strategy.stored(), 36).risk == strategy.risk
    assert Analysis(gap(400)).borrow(strategy.stored(), 36) is None


@pytest.mark.parametrize(
    "damage", [{"action": 99}, {"cue": 50}, {"frame": -1}, {"sign": 0}, {"threshold": math.nan}]
)
def test_a_damaged_plan_is_not_played(damage):
    analysis = Analysis(gap(200))
    stored: StoredPlan = analysis.strategy(36).stored()
    first, *rest = stored.changes
    assert analysis.borrow(stored, 36)
    assert analysis.borrow(replace(stored, changes=(first._replace(**damage), *rest)), 36) is None


def causes_on(level):
    seed = seeded(0, Purpose.EVALUATION)
    return [
        each for each in play_expert(Analysis(level), 36, episodes=400, seed=seed).causes if each
    ]


def test_a_tight_gap_is_lost_by_early_and_late_presses_alike():
    causes = causes_on(gap(265))
    assert set(causes) == {"early", "late"}
    assert 0.25 < causes.count("early") / len(causes) < 0.75


def test_a_miss_that_leaves_no_way_on_is_explained_as_a_trap():
    boxes = [*gap(265).to_dict()["boxes"], box("solid", 0, 800, 905, 40)]
    level = load_level(gap(265), size=[905, 840], boxes=boxes, time_limit_seconds=5)
    assert set(causes_on(level)) == {"trapped"}


def test_one_recovery_serves_those_who_differ_only_by_a_stomp_far_behind():
    level = {"map": "\n".join(["." * 40] * 4 + ["S.#.E.#".ljust(39, ".") + "G", "#" * 40])}
    strategy = Analysis(level, Tuning(stomp_speed=9)).strategy(36)
    for x, is_shared in ((1200, True), (285, False)):
        one, other = (np.array([strategy.game.start]) for _ in range(2))
        one["x"], other["x"], other["stomped"][0, 0] = x, x, 1
        assert strategy.recovery(one)
        assert (strategy.recovery(one) is strategy.recovery(other)) == is_shared
