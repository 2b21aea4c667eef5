"""Train the bundled generalist: python examples/train_generalist.py

It needs torch 2.9 or later, and is fast only on a processor with bfloat16. To bundle the result,
copy runs/generalist/weights.npz to configs/generalist.
"""

from pathlib import Path

import numpy as np
import torch
from generalist.learning import NUM_ENVS, clone, improve, new_network
from generalist.pool import SEEN, pool
from generalist.practice import Practice

from platform_env.agents import evaluate
from platform_env.agents.policy import Policy
from platform_env.agents.trained import TrainedAgent

UPDATES_BETWEEN_CHECKS = 150


def main(
    out: Path = Path("runs/generalist"), levels: int = 24_000, steps: int = 180_000_000
) -> list[float]:
    """Returns the share of unseen levels that it wins, after cloning and at each later check."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    out.mkdir(parents=True, exist_ok=True)
    random, lessons = np.random.default_rng(0), pool(0, levels)
    unseen = [lesson.level for lesson in pool(1, levels // 50 + 1)]

    def check(taken: int) -> float:
        network.policy().save(out / "weights.npz")
        agent = TrainedAgent("generalist", Policy.load(out / "weights.npz"), SEEN)
        rate = evaluate(agent, level=unseen, episodes=len(unseen)).success_rate
        print(f"{taken:,} steps: {rate:.1%} of the unseen levels", flush=True)
        return rate

    network = new_network(lessons, random)
    clone(network, lessons, epochs=2)
    rates = [check(0)]
    for update, taken in enumerate(improve(network, Practice(lessons, NUM_ENVS, random), steps)):
        if (update + 1) % UPDATES_BETWEEN_CHECKS == 0 or taken >= steps:
            rates.append(check(taken))
    return rates


if __name__ == "__main__":
    main()
