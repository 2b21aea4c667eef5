"""What a level at the limits costs, counted and not timed."""

import numpy as np
import pytest
from support.playing import NOTHING, box, room

from platform_env import InputError, Tuning, load_level
from platform_env.sim.batch import Batch
from platform_env.sim.records import KILLED, RUNNING
from platform_env.sim.world import trajectories


def test_a_frame_does_not_visit_lifts_that_the_index_puts_far_away():
    lifts = [box("solid", 900 + 9 * n, 0, 8, 8, path=[[0, 20]], speed=30) for n in range(2000)]
    batch = Batch.of(load_level(room(*lifts, size=[20_000, 1200])), Tuning())
    world, moving = batch.world, batch.world.boxes["motion"] >= 0
    # Behind the index's back, move every lift into the body: one visit would crush it.
    world.arcs["x"], world.arcs["y"] = 490, 960
    for side, place in {"left": 490, "top": 940, "right": 498, "bottom": 990}.items():
        world.boxes[side][moving] = place
    assert batch.advance([NOTHING], 1)[1] == [RUNNING]
    world.entries[:] = np.flatnonzero(moving)[0]
    assert batch.advance([NOTHING], 1)[1] == [KILLED]


def test_too_many_projectiles_are_refused_at_the_first_launcher_past_the_limit(monkeypatch):
    launcher = {"position": [100, 100], "velocity": [1, 0], "period_seconds": 0.1}  # 202 at once
    level, flights, flown = load_level(room(launchers=[launcher] * 2000)), trajectories.flights, []
    monkeypatch.setattr(trajectories, "flights", lambda *given: flown.append(1) or flights(*given))
    with pytest.raises(InputError, match=r"over 2,000 things move at once.*period_seconds"):
        Batch.of(level, Tuning())
    assert len(flown) == 10


@pytest.mark.parametrize("size", [[1_000_001, 1200], [2000, 1_000_001]])
def test_a_side_past_the_limit_names_the_limit(size):
    with pytest.raises(InputError, match=r"size: .* the limit of 1,000,000"):
        load_level(room(size=size))
    assert load_level(room(size=np.minimum(size, 1_000_000).tolist()))
