"""DAgger (Ross, Gordon and Bagnell, 2011): the oracle labels the states that the learner reaches.

python examples/dagger.py

The first round clones the oracle's own play. Each later one adds the learner's mistakes.
"""

import gymnasium as gym
import numpy as np
import torch

from platform_env.agents import Oracle, demonstrations, evaluate

ENV_ID, NUM_ENVS, BATCH_SIZE = "PlatformEnv-Procedural-v1", 32, 256


class Learner:
    def __init__(self, observations: np.ndarray, actions: int) -> None:
        self.mean, self.spread = observations.mean(axis=0), observations.std(axis=0) + 0.05
        self.network = torch.nn.Sequential(
            torch.nn.Linear(len(self.mean), 128), torch.nn.ReLU(), torch.nn.Linear(128, actions)
        )
        self.optimiser = torch.optim.Adam(self.network.parameters(), 0.002)

    def logits(self, observations: np.ndarray) -> torch.Tensor:
        return self.network(torch.as_tensor((observations - self.mean) / self.spread))

    def predict(self, observations: np.ndarray) -> np.ndarray:
        return self.logits(observations).argmax(dim=1).numpy()

    def fit(self, observations: np.ndarray, actions: np.ndarray, updates: int) -> None:
        for rows in torch.randint(len(actions), (updates, BATCH_SIZE)).numpy():
            labels = torch.as_tensor(actions[rows])
            loss = torch.nn.functional.cross_entropy(self.logits(observations[rows]), labels)
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()


def main(rounds: int = 5, steps: int = 200, updates: int = 1000) -> list[float]:
    torch.manual_seed(0)
    envs = gym.make_vec(ENV_ID, NUM_ENVS, max_episode_steps=150)
    oracle, data = Oracle(envs, seconds=0.05), demonstrations("oracle", env=ENV_ID, episodes=50)
    states, labels, rates = [data.observations], [data.actions], []
    learner = Learner(data.observations, int(envs.single_action_space.n))
    observations, _ = envs.reset(seed=0)
    for number in range(rounds):
        for _ in range(steps if number else 0):
            can_win = oracle.can_win()  # where it is too late, there is nothing to teach
            states.append(observations[can_win])
            labels.append(oracle.act()[can_win])
            observations = envs.step(learner.predict(observations))[0]
        learner.fit(np.concatenate(states), np.concatenate(labels), updates)
        rates.append(evaluate(learner, env=ENV_ID, split="test", episodes=100).success_rate)
        print(f"{sum(map(len, labels)):,} labels: {rates[-1]:.0%} of the test levels")
    return rates


if __name__ == "__main__":
    main()
