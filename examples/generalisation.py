"""Does an agent that was trained on a range of gravities cope with others? Does seeing it help?

python examples/generalisation.py [--steps 800000] [--out runs/generalisation]
"""

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from platform_env.agents import evaluate, train

TRAINED = (0.4, 0.6)  # pixels per frame², as is TESTED
TESTED = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
# Levels are sized for the lowest jump that is tested, so that none is simply out of reach.
LEVELS = {"difficulty": "easy", "level_tuning": {"base": "classic", "gravity": max(TESTED)}}
TRAINING_LEVELS = {"start_level": 0, "num_levels": 100_000}
FIRST_UNSEEN_LEVEL = 1_000_000_000


def trained_agent(folder: Path, observed: bool, seed: int, steps: int) -> Path:
    return train(
        out=folder,
        overwrite=True,
        steps=steps,
        seed=seed,
        guide=False,
        tuning="classic",
        tuning_ranges={"gravity": TRAINED},
        observe_tuning=observed,
        **LEVELS,
        **TRAINING_LEVELS,
    ).run


def success_rates(agent: Path | str, levels: int) -> list[float]:
    """One episode on each unseen level, at each gravity. Every agent meets the same levels."""
    unseen = {**LEVELS, "start_level": FIRST_UNSEEN_LEVEL, "num_levels": levels}
    return [
        evaluate(
            agent,
            episodes=levels,
            tuning="classic",
            tuning_ranges={"gravity": [gravity, gravity]},
            **unseen,
        ).success_rate
        for gravity in TESTED
    ]


def plot(rates: dict[str, list[list[float]]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.axvspan(*TRAINED, color="0.92", label="gravities trained on")
    for name, runs in rates.items():
        percents = 100 * np.array(runs)
        (mean,) = axes.plot(TESTED, percents.mean(axis=0), "o-", label=name)
        axes.plot(TESTED, percents.T, color=mean.get_color(), alpha=0.35, linewidth=0.8)
    axes.set(xlabel="Gravity (pixels per frame²)", ylabel="Unseen levels won (%)", ylim=(0, 100))
    axes.set_title("Thick lines are means, and thin lines single seeds", fontsize="medium")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=110)


def main(steps: int, levels: int, seeds: int, out: Path) -> None:
    rates: dict[str, list[list[float]]] = {"hidden": [], "observed": []}
    for name, runs in rates.items():
        for seed in range(seeds):
            agent = trained_agent(out / f"{name}-{seed}", name == "observed", seed, steps)
            runs.append(success_rates(agent, levels))
            print(f"{name:<8} seed {seed}:", *(f"{rate:6.1%}" for rate in runs[-1]), flush=True)
    rates["runner"] = [success_rates("runner", levels)]
    (out / "rates.json").write_text(json.dumps({"gravity": TESTED, **rates}))
    plot(rates, out / "generalisation.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=800_000, help="for each agent")
    parser.add_argument("--levels", type=int, default=500, help="unseen levels to test on")
    parser.add_argument("--seeds", type=int, default=3, help="agents of each kind")
    parser.add_argument("--out", type=Path, default=Path("runs/generalisation"))
    main(**vars(parser.parse_args()))
