"""Other libraries on PlatformEnv-v1, each used as its own documentation shows.

pip install torchrl tianshou "minari[create,hdf5]" sb3-contrib
python benchmarks/clients.py [torchrl] [tianshou] [minari] [recurrent]

Each runs for a few hundred steps, and fails if the library refuses the environment or its infos.
"""

import os
import runpy
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import gymnasium as gym
import numpy as np

from platform_env import Tuning, load_level

ID = "PlatformEnv-v1"
# Episodes end often, and `info` has every kind of key.
ARGUMENTS = {
    "level": load_level("steps", time_limit_seconds=2),
    "tuning": Tuning("celeste"),
    "tuning_ranges": {"coyote_frames": [1, 6]},
    "timing_error_ms": 36,
}


def torchrl():
    from torchrl.envs import GymEnv, GymWrapper, check_env_specs

    batch = gym.make_vec(ID, 4, autoreset_mode="SameStep", **ARGUMENTS)
    for env in (GymEnv(ID, **ARGUMENTS), GymWrapper(batch)):
        check_env_specs(env)
        rollout = env.rollout(100, break_when_any_done=False)
        assert rollout["next", "done"].any()
    return "torchrl"


def tianshou():
    from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
    from tianshou.algorithm.optim import AdamOptimizerFactory
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv
    from tianshou.trainer import OffPolicyTrainerParams
    from tianshou.utils.net.common import Net

    env = gym.make(ID, **ARGUMENTS)
    shapes = {"state_shape": env.observation_space.shape, "action_shape": env.action_space.n}
    network = Net(**shapes, hidden_sizes=[32])
    policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.3)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory())
    training, testing = (DummyVectorEnv([lambda: gym.make(ID, **ARGUMENTS)] * 2) for _ in range(2))
    parameters = OffPolicyTrainerParams(
        training_collector=Collector(dqn, training, VectorReplayBuffer(1000, 2)),
        test_collector=Collector(dqn, testing),
        max_epochs=1,
        epoch_num_steps=400,
        collection_step_num_env_steps=10,
        update_step_num_gradient_steps_per_sample=0.1,
        test_step_num_episodes=2,
        show_progress=False,
        verbose=False,
    )
    assert dqn.run_training(parameters).train_episode > 0
    return "tianshou"


def minari():
    from minari import DataCollector

    with tempfile.TemporaryDirectory() as folder:
        os.environ["MINARI_DATASETS_PATH"] = folder
        env = DataCollector(gym.make(ID, **ARGUMENTS), record_infos=True)
        for seed in range(3):
            env.reset(seed=seed)
            while not any(env.step(env.action_space.sample())[2:4]):
                pass
        dataset = env.create_dataset("platform/random-v0", algorithm_name="random")
        episode, again = dataset[2], dataset.recover_environment()
        seen = [again.reset(seed=2)[0], *(again.step(action)[0] for action in episode.actions)]
        assert np.array_equal(seen, episode.observations)
        assert len(episode.infos["progress"]) == len(seen)
        example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "minari_dataset.py"))
        recorded = example["main"](5)
        again = recorded.recover_environment()
        for episode, own in zip(
            recorded, recorded.storage.get_episode_metadata(range(5)), strict=True
        ):
            again.reset(options=own["options"])
            assert [again.step(action) for action in episode.actions][-1][4]["is_success"]
    return "minari"


def recurrent():
    from sb3_contrib import RecurrentPPO

    from platform_env.agents import evaluate, make_sb3_env

    model = RecurrentPPO("MlpLstmPolicy", make_sb3_env(ID, 4, **ARGUMENTS), n_steps=64, n_epochs=1)
    assert model.learn(256).ep_info_buffer
    predict, states = model.predict, []

    def watched(observations, state=None, **keywords):
        states.append(state)
        return predict(observations, state, **keywords)

    model.predict = watched
    evaluate(model, episodes=8, **ARGUMENTS)
    assert [state is None for state in states[:3]] == [True, False, False]
    return "sb3-contrib"


if __name__ == "__main__":
    clients = {client.__name__: client for client in (torchrl, tianshou, minari, recurrent)}
    for name in sys.argv[1:] or clients:
        package = clients[name]()
        print(f"{package} {version(package)}: works", flush=True)
