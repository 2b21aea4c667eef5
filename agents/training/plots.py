"""The pictures in a run folder."""

import dataclasses
import warnings
from collections.abc import Sequence
from pathlib import Path

from platform_env import files
from platform_env.agents.runs import Check
from platform_env.agents.training.evaluator import Checkpoint, Evaluator

EARLY_ATTEMPT_SECONDS = 6  # an agent that is stuck would fill the time limit
FINAL_ATTEMPT_SECONDS = 60


def draw_curve(path: Path, curve: Sequence[Check], kept: Check, title: str) -> None:
    from matplotlib.figure import Figure  # slow to import
    from matplotlib.ticker import EngFormatter, PercentFormatter

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([c.steps for c in curve], [c.success_rate for c in curve], marker=".", label="checks")
    axes.plot(kept.steps, kept.success_rate, "*", markersize=14, label="the agent that was kept")
    axes.set(xlabel="training steps", ylabel="success from the spawn", ylim=(-0.03, 1.03))
    axes.set_xlim(left=0)
    axes.set_title(f"{title}, {curve[-1].seconds:.0f} s of training", parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend()
    with files.replacing(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # of a name in a script that the font lacks
        figure.savefig(draft, dpi=110)


def film_learning(path: Path, evaluator: Evaluator, kept: Checkpoint) -> None:
    """An early, a middle and the final attempt."""
    from platform_env.render import show_replays

    early, *later = [m for m in evaluator.checkpoints if m.check.steps <= kept.check.steps] or [
        kept
    ]
    halfway = (early.check.success_rate + kept.check.success_rate) / 2

    def distance_from_middle(checkpoint: Checkpoint) -> tuple[float, float]:
        check = checkpoint.check
        return abs(check.success_rate - halfway), abs(check.steps - kept.check.steps / 2)

    middle = min(later, key=distance_from_middle, default=early)
    replays, captions = [], []
    for name, (check, policy), seconds in (
        ("Early", early, EARLY_ATTEMPT_SECONDS),
        ("Middle", middle, 2 * EARLY_ATTEMPT_SECONDS),
        ("Final", kept, FINAL_ATTEMPT_SECONDS),
    ):
        replay = evaluator.attempt(policy)
        actions = replay.actions[: seconds * replay.tuning["fps"]]
        replays.append(dataclasses.replace(replay, actions=actions))
        captions.append(f"{name}: {check.steps:,} steps, {check.success_rate:.0%} success")
    show_replays(replays, path, captions=captions)
