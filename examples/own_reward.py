"""Your own reward, as a Gymnasium wrapper: reach the goal, but keep your feet on the ground.

python examples/own_reward.py
"""

from typing import Any

import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

ENV_ID = "platform_env:PlatformEnv-v1"
ARGUMENTS = {"level": "flat"}


class CostOfAir(gym.Wrapper):
    def __init__(self, env: gym.Env, cost: float) -> None:
        super().__init__(env)
        self.cost = cost  # for each step that ends in the air

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        in_air = not self.unwrapped.player.grounded
        return observation, reward - self.cost * in_air, terminated, truncated, info


def share_in_air(model: PPO, steps: int = 1000) -> float:
    env, in_air = gym.make(ENV_ID, **ARGUMENTS), 0
    observation, _ = env.reset(seed=1_000_000)
    for _ in range(steps):
        observation, _, terminated, truncated, _ = env.step(model.predict(observation)[0])
        in_air += not env.unwrapped.player.grounded
        if terminated or truncated:
            observation, _ = env.reset()
    return in_air / steps


def main(steps: int = 20_000) -> None:
    for cost in (0.0, 0.2):
        wrapper = {"wrapper_class": CostOfAir, "wrapper_kwargs": {"cost": cost}}
        envs = make_vec_env(ENV_ID, n_envs=16, seed=0, env_kwargs=ARGUMENTS, **wrapper)
        settings = {"n_steps": 64, "batch_size": 256, "learning_rate": 0.003, "gae_lambda": 0.8}
        model = PPO("MlpPolicy", envs, seed=0, **settings).learn(steps)
        print(f"With a cost of {cost}, the agent is in the air for {share_in_air(model):.0%}.")


if __name__ == "__main__":
    main()
