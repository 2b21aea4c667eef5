"""What holds for the expert on any drawn map."""

import numpy as np
import pytest
from support import courses
from support.solving import wins

from platform_env.agents.expert import play_expert
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.expert import Analysis
from platform_env.sim.records import WON

EPISODES = 200


@pytest.mark.parametrize("seed", range(2 * len(courses.THINGS)))
def test_a_drawn_map_is_planned_played_and_explained(seed):
    level, frame_skip = courses.designed(seed), 1 + 3 * (seed % 5 == 4)
    analysis = Analysis(level, frame_skip=frame_skip)
    assert analysis.found.verdict == "beatable"
    solution, strategy = analysis.solution, analysis.strategy(36)
    assert wins(level, None, solution.actions)
    assert all(0 <= jump.frame - jump.window_start < jump.window_frames for jump in solution.jumps)

    attempts = play_expert(analysis, 36, episodes=EPISODES, seed=seeded(seed, Purpose.EVALUATION))
    won = attempts.rollouts.outcomes == WON
    assert [cause is None for cause in attempts.causes] == won.tolist()
    # Real episodes go as the rehearsal said that they would.
    assert np.mean(won & ~attempts.stumbled) >= 1 - strategy.plan.losses.sum() - 0.08

    again = Analysis(level, frame_skip=frame_skip).borrow(strategy.stored(), 36)
    assert again.risk <= strategy.risk
