"""What the learner is shown, and the rules that stop it."""

import dataclasses

import numpy as np
import pytest
from support.playing import LEFT, NOTHING, RIGHT
from support.training import PIT, QUICK

from platform_env import Tuning, load_level
from platform_env.agents import evaluate
from platform_env.agents.runs import Check
from platform_env.agents.sb3.training_env import TrainingEnv
from platform_env.agents.studies import training
from platform_env.agents.studies.conditions import read_conditions
from platform_env.agents.trained import TrainedAgent
from platform_env.agents.training.features import choose_features
from platform_env.agents.training.loop import Plateau
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig

WALK = {"map": "...................\n...................\n...S..............G\n..#################"}


def training_env(level, changed_features=None, **settings):
    config = EnvConfig.parse({"level": level, "reward": "shaped"})
    features = choose_features(config, np.random.default_rng(0))
    features = dataclasses.replace(features, **changed_features or {})
    envs = TrainingEnv(config, load_settings(QUICK | settings), features, None)
    envs.reset()
    return envs


def hold(envs, action):
    """The return, length and outcome of an episode."""
    total = 0.0
    while True:
        _, rewards, dones, infos = envs.step(np.full(envs.num_envs, action))
        total += rewards[0]
        if dones[0]:
            loss = "timeout" if infos[0]["TimeLimit.truncated"] else "fell"
            return total, infos[0]["episode"]["l"], "goal" if infos[0]["is_success"] else loss


def test_a_death_costs_the_penalty_times_the_recent_success():
    free, charged = training_env(WALK, death_penalty=0), training_env(WALK, death_penalty=5)
    assert hold(charged, LEFT) == hold(free, LEFT)  # it has never won
    assert hold(charged, RIGHT) == hold(free, RIGHT)
    success = 1 - (1 - 0.002) ** QUICK["num_envs"]
    (paid, _, outcome), (unpaid, _, _) = hold(charged, LEFT), hold(free, LEFT)
    assert outcome == "fell"
    assert unpaid - paid == pytest.approx(5 * success, rel=1e-3)


def test_fading_moves_the_pay_for_progress_to_the_goal_as_wins_rise():
    plain, fading = (training_env(WALK, death_penalty=0, fading=share) for share in (0, 1))
    assert hold(fading, LEFT) == hold(plain, LEFT)  # it has never won
    for _ in range(10):  # a win is worth about the same throughout
        assert hold(fading, RIGHT)[0] == pytest.approx(11, abs=0.5)
    success = 1 - (1 - 0.002) ** (10 * QUICK["num_envs"])
    assert hold(fading, LEFT)[0] == pytest.approx((1 - success) * hold(plain, LEFT)[0], rel=1e-3)


def test_patience_ends_an_episode_that_gains_nothing_but_not_a_longer_one_that_does():
    envs = training_env(WALK, patience_seconds=1)
    _, steps, outcome = hold(envs, RIGHT)
    assert (outcome, steps > 15) == ("goal", True)
    assert hold(envs, NOTHING)[1:] == (15, "timeout")
    assert hold(training_env(WALK, patience_seconds=0), NOTHING)[1] > 150


@pytest.mark.parametrize(("sign", "outcome"), [(1, "goal"), (-1, "fell")])
def test_the_learners_action_is_mirrored_whenever_its_observation_is(sign, outcome):
    goal_dx = 5  # is positive throughout, so that this heading mirrors never or always
    heading = sign * np.eye(96, dtype=np.float32)[goal_dx]
    assert hold(training_env(WALK, {"heading": heading}), RIGHT)[2] == outcome


@pytest.mark.parametrize(
    ("rates", "stops_at"),
    [
        ([0.0] * 9, None),
        ([0.1, 0.2, 0.205, 0.2, 0.209, 0.5], 4),
        ([0.1, 0.2, 0.205, 0.2, 0.21001, 0.2], None),
    ],
)
def test_a_plateau_is_a_stretch_with_wins_but_no_gain(rates, stops_at):
    rule = Plateau(gain=0.01, steps=300, share=0.1)
    stops = [n for n, rate in enumerate(rates) if rule(Check(100 * n, 0, rate))]
    assert stops[:1] == ([] if stops_at is None else [stops_at])


def test_a_studys_agent_settles_and_is_no_worse_for_training_further():
    level = load_level(PIT | {"time_limit_seconds": 4})
    conditions, _ = read_conditions(level=level, retrain=True, steps=400_000)
    task = training.TrainingTask(level, [Tuning("classic")], conditions)
    trained = training.train(task)
    arguments = {"level": level, "timing_error_ms": 36, "episodes": 200, "seed": 9}
    assert evaluate(lambda _: RIGHT, **arguments).success_rate == 0
    assert trained.settled
    briefly = task._replace(conditions=dataclasses.replace(conditions, steps=1))
    for policy in (trained.policy, training.train_further(briefly, trained.policy)):
        agent = TrainedAgent("trained", policy, {"observe_tuning": True})
        assert evaluate(agent, **arguments).success_rate > 0.95
