"""Tabular Q-learning on the default level, with the player's place and speed as its state.

python examples/q_learning.py
"""

from collections import defaultdict

import gymnasium as gym
import numpy as np

from platform_env.agents import evaluate

BINS = np.array([20, 15, 0, 2, 1])  # for each unit of x, y, vx, vy and grounded
STEP_SIZE, DISCOUNT, EXPLORING = 0.3, 0.98, 0.1


def state_of(observation: np.ndarray) -> bytes:
    return np.floor(observation[:5] * BINS).astype(int).tobytes()


def main(episodes: int = 3000) -> float:
    env, random = gym.make("PlatformEnv-v1"), np.random.default_rng(0)
    values = defaultdict(lambda: np.zeros(env.action_space.n))

    def best_action(observation: np.ndarray) -> int:
        return int(values[state_of(observation)].argmax())

    for episode in range(episodes):
        observation, _ = env.reset(seed=episode)
        terminated = truncated = False
        while not (terminated or truncated):
            own = values[state_of(observation)]
            explores = random.random() < EXPLORING or not own.any()
            action = random.integers(len(own)) if explores else own.argmax()
            observation, reward, terminated, truncated, _ = env.step(action)
            later = 0 if terminated else values[state_of(observation)].max()
            own[action] += STEP_SIZE * (reward + DISCOUNT * later - own[action])

    result = evaluate(best_action, episodes=1)
    print(f"{len(values)} states. {result}")
    return result.success_rate


if __name__ == "__main__":
    main()
