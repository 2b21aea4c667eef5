"""Prioritised level replay (Jiang, Grefenstette and Rocktäschel, 2021), with a level function.

python examples/level_replay.py

PPO meets most often the levels on which its value estimates were most wrong.
"""

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

from platform_env.agents import evaluate, make_sb3_env

ENV_ID, LEVELS = "PlatformEnv-Procedural-v1", 200
TEMPERATURE, STALENESS = 0.3, 0.1


class LevelReplay(BaseCallback):
    def __init__(self) -> None:
        super().__init__()
        self.errors = np.full(LEVELS, np.inf)  # so that unseen levels come first
        self.ages = np.ones(LEVELS)  # episodes since each was last chosen
        self.played: list[list[int]] = []  # each environment's level, on each step of the rollout

    def choose(self, random: np.random.Generator) -> int:
        ranks = np.argsort(np.argsort(-self.errors)) + 1.0
        by_error = ranks ** (-1 / TEMPERATURE)
        chances = (1 - STALENESS) * by_error / by_error.sum()
        chances += STALENESS * self.ages / self.ages.sum()
        unseen = np.flatnonzero(np.isinf(self.errors))
        seed = random.choice(unseen) if len(unseen) else random.choice(LEVELS, p=chances)
        self.ages += 1
        self.ages[seed] = 0
        return seed

    def _on_step(self) -> bool:
        self.played.append([info["level"] for info in self.locals["infos"]])
        return True

    def _on_rollout_end(self) -> None:
        played, errors = np.array(self.played), np.abs(self.model.rollout_buffer.advantages)
        for seed in np.unique(played):
            self.errors[seed] = errors[played == seed].mean()
        self.played.clear()


def main(steps: int = 1_000_000) -> LevelReplay:
    replay = LevelReplay()
    envs = make_sb3_env(ENV_ID, num_envs=128, level=replay.choose)
    settings = {"n_steps": 32, "batch_size": 1024, "n_epochs": 3, "learning_rate": 0.002}
    model = PPO("MlpPolicy", envs, gae_lambda=0.9, ent_coef=0.01, seed=0, **settings)
    model.learn(steps, callback=replay)
    print(evaluate(model, env=ENV_ID, split="test", episodes=200, sample=True))
    return replay


if __name__ == "__main__":
    main()
