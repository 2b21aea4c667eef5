"""A newcomer's lapses, against arithmetic on drawn maps."""

import math

import numpy as np
import pytest
from pytest import approx

from platform_env import files, generate_level, load_level
from platform_env.expert import Analysis
from platform_env.expert.first_try import LAPSES, first_try

GAP, ENEMY, ANY = (lapse.per_tile for lapse in LAPSES)
RUN = 14  # tiles, which is beyond every reach


def estimate(level, tuning=None):
    analysis = Analysis(level, tuning)
    assert analysis.found.verdict == "beatable"
    return first_try(analysis.game, analysis.found.actions)


def course(*obstacles, **keys):
    """Each obstacle is what stands on the floor, and the floor itself."""
    above, floor = (
        ends[0] + (plain * RUN).join(["", *(plain * RUN + o[row] for o in obstacles), ends[1]])
        for row, (plain, ends) in enumerate([(".", "SG"), ("#", "##")])
    )
    return {"map": f"{'.' * len(above)}\n" * 5 + f"{above}\n{floor}", **keys}


PIT, SPIKES, FLAG = ("..", ".."), ("^", "#"), ("C", "#")


def test_where_nothing_kills_nobody_dies():
    assert estimate(course(("##", "##"))) == (1, ())


def test_a_gap_costs_its_width_and_each_reach():
    survival, (place,) = estimate(course(PIT))
    assert -math.log(survival) == approx(GAP * (2 + 2) + ANY * (2 + 20), abs=GAP)
    assert place == (approx((2 * RUN + 2) * 40, abs=15), 240, "gap", approx(1 - survival))


def test_spikes_are_a_gap_as_wide_as_they_and_the_body():
    survival, (place,) = estimate(course(SPIKES))
    assert -math.log(survival) == approx(GAP * (2 + 2) + ANY * (2 + 20), abs=GAP)
    assert (place.cause, place.y) == ("hazard", 240)


def test_an_enemy_counts_once_where_it_starts_however_far_it_walks():
    survival, (place,) = estimate(course(("E", "#")))
    assert -math.log(survival) == approx(ENEMY * (1 + 6) + ANY * (1 + 20), abs=ENEMY / 2)
    assert (place.cause, place.x) == ("enemy", approx((2 * RUN + 1.5) * 40, abs=15))
    assert estimate(course(("E", "#"), enemies=False)) == (1, ())


def test_shots_that_cross_the_route_count_as_an_enemy():
    def places(y):
        launcher = {"position": (600, y), "velocity": (-100, 0), "period_seconds": 9}
        level = {"size": (800, 1000), "spawn": (20, 960), "goal": (780, 960)}
        floor = {"kind": "solid", "rect": (0, 960, 800, 40)}
        return estimate(level | {"boxes": [floor], "launchers": [launcher]}).places

    assert ([place.cause for place in places(940)], places(100)) == (["enemy"], ())


def test_what_is_buried_or_far_overhead_changes_nothing():
    boxes = [
        {"kind": "hazard", "rect": (200, 250, 20, 20)},
        {"kind": "enemy", "rect": (200, 250, 20, 20), "path": [[200, 0]]},
        {"kind": "hazard", "rect": (200, -400, 20, 20)},
    ]
    assert estimate(course(PIT, boxes=boxes)).survival == approx(
        estimate(course(PIT)).survival, 0.01
    )


def test_direction_and_scale_change_nothing():
    level = course(PIT, SPIKES)
    mirrored = {"map": "\n".join(row[::-1] for row in level["map"].splitlines())}
    small = estimate(level | {"tile_size": 16}, {"base": "classic", "tile_size": 40})
    assert [estimate(mirrored).survival, small.survival] == approx(
        [estimate(level).survival] * 2, 0.02
    )


def test_fewer_people_reach_a_later_gap():
    one = estimate(course(PIT)).survival
    survival, (first, second) = estimate(course(PIT, PIT))
    assert first.x < second.x
    assert [survival, first.deaths, second.deaths] == approx([one**2, 1 - one, one - one**2], 0.05)


def test_lives_and_checkpoints_give_more_chances():
    one = estimate(course(PIT)).survival
    again = estimate(course(PIT, PIT, lives=2)).survival
    saved = estimate(course(PIT, FLAG, PIT, lives=2)).survival
    assert again == approx(1 - (1 - one**2) ** 2, abs=0.005)
    assert saved == approx(one**2 * (1 + 2 * (1 - one)), abs=0.005)


@pytest.mark.parametrize("name", [*files.bundled("level"), *range(6)])
def test_the_places_hold_every_death_of_a_first_life(name):
    level = generate_level(name, difficulty="hard") if isinstance(name, int) else name
    analysis = Analysis(load_level(level, lives=1))
    survival, places = first_try(analysis.game, analysis.found.actions)
    deaths = [place.deaths for place in places]
    assert survival > 0 and survival + sum(deaths) == approx(1)
    assert deaths == sorted(deaths, reverse=True)
    assert np.isfinite([place[:2] for place in places]).all()
