"""Record the oracle's play of procedural levels as a Minari dataset, for offline learning.

pip install "minari[create,hdf5]"
python examples/minari_dataset.py
"""

import gymnasium as gym
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer

from platform_env.agents import demonstrations

ENV_ID = "PlatformEnv-Procedural-v1"


def main(levels: int = 500) -> minari.MinariDataset:
    data, episodes = demonstrations("oracle", env=ENV_ID, num_levels=levels, episodes=levels), []
    for number, stop in enumerate(data.lengths.cumsum()):
        steps = slice(stop - data.lengths[number], stop)
        episode = EpisodeBuffer(
            options={"level": int(data.levels[number])},
            observations=np.vstack([data.observations[steps], data.final_observations[number]]),
            actions=data.actions[steps],
            rewards=data.rewards[steps],
            terminations=data.terminations[steps],
            truncations=data.truncations[steps],
        )
        episodes.append(episode)
    name = "platform/procedural/oracle-v0"
    dataset = minari.create_dataset_from_buffers(
        name, episodes, gym.make(ENV_ID), algorithm_name="oracle"
    )
    wins = np.count_nonzero(data.outcomes == 0)
    print(f"{dataset.total_steps} steps, and {wins} wins in {dataset.total_episodes} episodes.")
    return dataset


if __name__ == "__main__":
    main()
