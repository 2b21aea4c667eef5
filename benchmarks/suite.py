"""The suite: whether its levels can be beaten, its reference rates, and its baselines.

python benchmarks/suite.py solver [COUNT]        the solver on 2,000 levels of each task
python benchmarks/suite.py references [TASK...]  measures configs/suite/references.json again
python benchmarks/suite.py computed [TASK...]    the scores of `random` and `expert`
python benchmarks/suite.py blind                 the scores of `walker`
python benchmarks/suite.py ppo [TASK...]         PPO on three seeds
python benchmarks/suite.py gap PICTURE           training and test success by the number of levels

The last two give each core its own runs, and time nothing.
"""

import json
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from loky import get_reusable_executor

from platform_env import solve
from platform_env.agents import evaluate, make_sb3_env, score, train
from platform_env.agents.baselines import SolverAgent
from platform_env.agents.scoring import REFERENCES, level_rates
from platform_env.agents.studies.workers.local import WORKER_ENVIRONMENT
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig
from platform_env.suite import TASKS, task_arguments, task_id

SEEDS = (0, 1, 2)
STEPS, PIXEL_STEPS = 1_000_000, 500_000
LEVEL_COUNTS = (1, 4, 16, 64, 256)
REFERENCE_EPISODES = 100  # on each level
REFERENCE_SEED = 1  # `score` defaults to 0


def on_every_core(function, jobs):
    return get_reusable_executor(env=WORKER_ENVIRONMENT).map(function, jobs)


def without_films():
    return patch("platform_env.agents.training.trainer.film_learning")


def verdicts(job):
    """With the tuning that each level's episode draws, and at the task's own frame skip."""
    task, count = job
    config = EnvConfig.parse(task_arguments(task) | {"num_levels": count, "reward": "sparse"})
    batch = config.make_batch(count)
    batch.pin_levels(batch.everyone)
    batch.start(batch.everyone)
    skip = config.settings.frame_skip
    return task, Counter(
        solve(batch.level(env), batch.tuning(env), frame_skip=skip, windows=False).verdict
        for env in batch.everyone
    )


def solver(count=2000):
    results = dict(on_every_core(verdicts, product(TASKS, [int(count)])))
    for task, counts in results.items():
        print(f"{task:<14} {dict(counts)}")
    sys.exit(any(set(counts) != {"beatable"} for counts in results.values()))


def reference_rates(task):
    """The reference is the expert where there is timing error, and otherwise the solver."""
    has_error = TASKS[task].get("timing_error_ms")
    player = ("expert", task, REFERENCE_EPISODES) if has_error else (SolverAgent(False), task, 3)
    return {
        "random": level_rates("random", task, REFERENCE_EPISODES, REFERENCE_SEED)[0].tolist(),
        "reference": level_rates(*player, REFERENCE_SEED)[0].tolist(),
    }


def references(*tasks):
    rates = json.loads(REFERENCES.read_bytes())
    rates |= zip(tasks or TASKS, on_every_core(reference_rates, tasks or TASKS), strict=True)
    lines = [f'"{task}": {json.dumps(own, separators=(",", ":"))}' for task, own in rates.items()]
    Path(REFERENCES).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    for task, own in rates.items():
        print(f"{task:<14}", *(f"{name} {np.mean(own[name]):.1%}" for name in own))


def expert_score(task):
    return score("expert", tasks=task, episodes=10 if TASKS[task].get("timing_error_ms") else 1)


def computed(*tasks):
    print(score("random", tasks=tasks or None))
    for result in on_every_core(expert_score, tasks or TASKS):
        print(str(result).splitlines()[-1], flush=True)


def blind():
    print(score("walker"))


def pixel_model(seed):
    """SB3's PPO with a small network on the raw colours, which the task varies."""
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    class Patches(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 128)
            layers = [torch.nn.Conv2d(3, 16, 4, 4), torch.nn.Conv2d(16, 16, 4, 2)]
            layers.append(torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(16 * 7 * 7, 128)))
            self.layers = torch.nn.ModuleList(layers)

        def forward(self, pictures):
            # Less the background, which is most of the picture.
            values = pictures - pictures.mean(dim=(2, 3), keepdim=True)
            for layer in self.layers:
                values = torch.relu(layer(values))
            return values

    envs = make_sb3_env(task_id("Pixels"), 128, seed)
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 2, "learning_rate": 0.001}
    network = {"features_extractor_class": Patches, "net_arch": []}
    model = PPO("CnnPolicy", envs, ent_coef=0.01, policy_kwargs=network, seed=seed, **settings)
    return model.learn(PIXEL_STEPS)


def last_agent(folder, seed, **task):
    """With checks along the way, `train` would pick its best by levels that it doesn't train on."""
    settings = load_settings("procedural").model_dump() | {"check_steps": 2 * STEPS}
    return train(steps=STEPS, seed=seed, guide=False, settings=settings, out=folder, **task).run


def ppo_score(job):
    task, seed = job
    with tempfile.TemporaryDirectory() as folder, without_films():
        if task == "Pixels":
            agent = pixel_model(seed)
        else:
            agent = last_agent(folder, seed, env=task_id(task))
        return score(agent, tasks=task, sample=True).tasks[task]


def ppo(*tasks):
    jobs = list(product(tasks or TASKS, SEEDS))
    for (task, seed), result in zip(jobs, on_every_core(ppo_score, jobs), strict=True):
        low, high = result.interval
        print(f"{task:<14} seed {seed}: {result.score:.2f} ({low:.2f} to {high:.2f})", flush=True)


def training_and_test(job):
    levels, seed = job
    task = {"env": "PlatformEnv-Procedural-v1", "num_levels": levels, "start_level": 2000 * seed}
    with tempfile.TemporaryDirectory() as folder, without_films():
        run = last_agent(folder, seed, **task)
        return [
            evaluate(run, sample=True, **task, split=split).success_rate
            for split in ("train", "test")
        ]


def gap(picture):
    from matplotlib.figure import Figure

    rates = list(on_every_core(training_and_test, product(LEVEL_COUNTS, SEEDS)))
    rates = 100 * np.reshape(rates, (len(LEVEL_COUNTS), len(SEEDS), 2))
    figure = Figure((6, 3.4), layout="constrained")
    axes = figure.subplots()
    for split, label in enumerate(("Training levels", "Test levels")):
        own = rates[..., split]
        (line,) = axes.plot(LEVEL_COUNTS, own.mean(axis=1), "o-", label=label)
        axes.fill_between(LEVEL_COUNTS, own.min(1), own.max(1), color=line.get_color(), alpha=0.2)
        print(label, own.round(1).tolist())
    axes.set(xscale="log", xlabel="Number of training levels", ylabel="Success (%)", ylim=(0, 102))
    axes.set_xticks(LEVEL_COUNTS, map(str, LEVEL_COUNTS))
    axes.minorticks_off()
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (solver, references, computed, blind, ppo, gap)}
    parts[sys.argv[1]](*sys.argv[2:])
