"""Evaluate and film a function of your own, and a model that you trained with SB3.

python examples/own_agent.py
"""

import numpy as np
from stable_baselines3 import PPO

from platform_env.agents import evaluate, make_sb3_env, watch

RIGHT, RIGHT_AND_JUMP = 2, 5
GROUNDED, ROOM_TO_THE_RIGHT = 4, 126  # slots of "sensors"; the room is in units of 4 tiles
ARGUMENTS = {"level": "gaps", "observation": "sensors", "timing_error_ms": 36}


def jump_at_ledges(observation: np.ndarray) -> int:
    at_ledge = observation[GROUNDED] and observation[ROOM_TO_THE_RIGHT] < 0.4
    return RIGHT_AND_JUMP if at_ledge else RIGHT


def main(steps: int = 100_000) -> None:
    on_steps = ARGUMENTS | {"level": "steps"}
    envs = make_sb3_env(num_envs=64, **on_steps)
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 0.003}
    model = PPO("MlpPolicy", envs, gae_lambda=0.9, ent_coef=0.01, seed=0, **settings).learn(steps)
    for name, agent, arguments in (
        ("function", jump_at_ledges, ARGUMENTS),
        ("model", model, on_steps),
    ):
        print(name, evaluate(agent, episodes=200, **arguments), sep="\n")
        watch(agent, f"{name}.gif", **arguments)  # without a file, it opens a window


if __name__ == "__main__":
    main()
