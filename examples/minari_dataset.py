"""Record the expert's play of procedural levels as a Minari dataset, for offline learning.

pip install "minari[create,hdf5]"
python examples/minari_dataset.py

Without timing error, the expert plays the route that `solve` reports, which is its safest.
"""

import gymnasium as gym
from minari import DataCollector, MinariDataset

from platform_env import generate_level, solve


def main(levels: int = 50) -> MinariDataset:
    env = DataCollector(gym.make("PlatformEnv-Procedural-v1", frame_skip=4), record_infos=True)
    for seed in range(levels):
        env.reset(seed=seed, options={"level": seed})
        for action in solve(generate_level(seed), frame_skip=4).step_actions:
            env.step(action)
    dataset = env.create_dataset("platform/procedural/expert-v0", algorithm_name="expert")
    wins = sum(episode.infos["is_success"][-1] for episode in dataset.iterate_episodes())
    print(f"{dataset.total_steps} steps, and {wins} wins in {dataset.total_episodes} episodes.")
    return dataset


if __name__ == "__main__":
    main()
