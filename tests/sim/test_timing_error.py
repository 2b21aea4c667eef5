import math

import gymnasium as gym
import numpy as np
import pytest
from pytest import approx
from scipy.stats import chisquare, norm
from support.playing import ENV_ID, LEFT, NOTHING, RIGHT, room, started

DIRECTION_DOWN, JUMP_DOWN = 14, 15  # slots of the observation
PLAYERS = 2000


def observed(actions, players=PLAYERS, **arguments):
    """Observations of shape (steps, players, slots), all players sending the same actions."""
    envs = gym.make_vec(ENV_ID, players, **{"level": room(), "frame_skip": 1} | arguments)
    envs.reset(seed=0)
    return np.array([envs.step(np.full(players, action))[0] for action in actions])


@pytest.mark.parametrize(("error_ms", "fps"), [(36, 60), (50, 60), (61, 30), (5, 60)])
def test_a_delay_is_three_sigma_plus_a_clipped_rounded_normal(error_ms, fps):
    sigma = error_ms * fps / 1000
    lag = math.ceil(3 * sigma)
    seen = observed([RIGHT] * (2 * lag + 1), timing_error_ms=error_ms, tuning={"fps": fps})
    delays = (seen[..., DIRECTION_DOWN] == 0).sum(axis=0)
    shares = np.diff([0, *norm.cdf(np.arange(-lag, lag) + 0.5, scale=sigma), 1])
    assert chisquare(np.bincount(delays, minlength=2 * lag + 1), shares * PLAYERS).pvalue > 0.001


def test_without_an_error_there_is_no_delay():
    assert observed([RIGHT, LEFT], 1)[:, 0, DIRECTION_DOWN].tolist() == [1, -1]


@pytest.mark.parametrize(("error_ms", "fps"), [(61, 60), (300, 240)])
def test_every_change_lands_in_order(error_ms, fps):
    sent = [1, 2, 3, 4, 5, 0] * 100
    level = room(time_limit_seconds=99)
    seen = observed(
        sent + [NOTHING] * 440, 20, timing_error_ms=error_ms, tuning={"fps": fps}, level=level
    )
    landed = np.choose(seen[..., DIRECTION_DOWN].astype(int) + 1, [LEFT, NOTHING, RIGHT])
    for actions in (landed + 3 * seen[..., JUMP_DOWN]).T:
        assert actions[np.diff(actions, prepend=NOTHING) != 0].tolist() == sent


def test_delays_count_frames_whatever_frame_skip_is():
    actions = np.random.default_rng(0).integers(6, size=40)
    skipping = observed(actions, 50, timing_error_ms=50, frame_skip=4)
    np.testing.assert_array_equal(
        skipping, observed(actions.repeat(4), 50, timing_error_ms=50)[3::4]
    )


def test_no_observation_shows_the_delay_drawn():
    seen = observed([RIGHT] * 5, timing_error_ms=50, observation="sensors", observe_tuning=True)[-1]
    waiting = seen[seen[:, DIRECTION_DOWN] == 0]
    assert len(waiting) > PLAYERS / 2
    assert len(np.unique(waiting, axis=0)) == 1


def test_a_reset_forgets_actions_on_their_way():
    env = started(level=room(), timing_error_ms=100, frame_skip=1)
    env.step(RIGHT)
    env.reset()
    assert not any(env.step(NOTHING)[0][DIRECTION_DOWN] for _ in range(600))


def test_a_list_of_errors_draws_one_for_each_episode():
    seen = observed([RIGHT], timing_error_ms=[0, 100], observe_tuning=True)[0]
    assert set(seen[:, 41]) == {0, 2}
    assert (seen[:, 41] == 0).mean() == approx(0.5, abs=0.05)
    assert seen[seen[:, 41] == 0, DIRECTION_DOWN].all()
