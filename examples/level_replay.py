"""Prioritised level replay (Jiang et al., 2021), with levels that evolve as in ACCEL (2022).

python examples/level_replay.py

PPO meets most often the levels on which its value estimates were most wrong. After each rollout,
edited copies of the first in that order replace the last.
"""

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

from platform_env import Level, generate_level, mutate_level, solve
from platform_env.agents import evaluate, make_sb3_env

LEVELS, EDITED = 200, 4  # in the pool, and after each rollout
TEMPERATURE, STALENESS = 0.3, 0.1


class LevelReplay(BaseCallback):
    def __init__(self) -> None:
        super().__init__()
        self.levels = [generate_level(seed) for seed in range(LEVELS)]
        self.errors = np.full(LEVELS, np.inf)  # so that unseen levels come first
        self.ages = np.ones(LEVELS)  # episodes since each was last chosen
        self.played: list[list[int]] = []  # each environment's level, on each step of the rollout
        self.random = np.random.default_rng(0)

    def choose(self, random: np.random.Generator) -> Level:
        ranks = np.argsort(np.argsort(-self.errors)) + 1.0
        by_error = ranks ** (-1 / TEMPERATURE)
        chances = (1 - STALENESS) * by_error / by_error.sum()
        chances += STALENESS * self.ages / self.ages.sum()
        unseen = np.flatnonzero(np.isinf(self.errors))
        index = random.choice(unseen) if len(unseen) else random.choice(LEVELS, p=chances)
        self.ages += 1
        self.ages[index] = 0
        return self.levels[index]

    def _on_step(self) -> bool:
        self.played.append([info["level"] for info in self.locals["infos"]])
        return True

    def _on_rollout_end(self) -> None:
        played, errors = np.array(self.played), np.abs(self.model.rollout_buffer.advantages)
        for index, level in enumerate(self.levels):
            if (steps := played == level.id).any():
                self.errors[index] = errors[steps].mean()
        self.played.clear()
        seen = np.argsort(self.errors)[: np.isfinite(self.errors).sum()]
        for parent, dullest in zip(seen[-EDITED:], seen[:EDITED], strict=True):
            child = mutate_level(self.levels[parent], self.random)
            if solve(child, frame_skip=4, seconds=0.1, windows=False).verdict == "beatable":
                self.levels[dullest], self.errors[dullest] = child, np.inf


def main(steps: int = 1_000_000) -> LevelReplay:
    replay = LevelReplay()
    envs = make_sb3_env(num_envs=128, seed=0, level=replay.choose, observation="sensors")
    settings = {"n_steps": 32, "batch_size": 1024, "n_epochs": 3, "learning_rate": 0.002}
    model = PPO("MlpPolicy", envs, gae_lambda=0.9, ent_coef=0.01, seed=0, **settings)
    model.learn(steps, callback=replay)
    result = evaluate(model, difficulty="easy", split="test", episodes=200, sample=True)
    print(result)
    for each in sorted(result.levels, key=lambda each: each.mean_return)[:3]:
        print(f"Test level {each.level}: {each.success_rate:.0%}, return {each.mean_return:.1f}")
    return replay


if __name__ == "__main__":
    main()
