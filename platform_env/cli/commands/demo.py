from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from platform_env.cli.options import GameFlags, Json, PlayFlags, Seed
from platform_env.cli.output import report, tell

if TYPE_CHECKING:
    from platform_env.envs.config import EnvConfig
    from platform_env.tuning import Tuning

# With a person's timing, episodes differ, and the rate says something about the jump.
DEMO = {"level": "gaps", "timing_error_ms": 36}
MOVIE, SWEEP = "agent.gif", "sweep"
SHARE_OF_EXPERT = 0.9  # of its rate. An agent passes the expert only by slowly learning to creep
JUMP_FACTORS = (14 / 16, 15 / 16, 1, 17 / 16, 18 / 16)


def command(
    game: GameFlags,
    play: PlayFlags,
    out: Annotated[Path | None, Option(help="The run folder.", show_default="runs/demo")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train an agent, record it, and sweep the jump. Needs no arguments."""
    import os
    import shlex
    import subprocess
    import sys
    from functools import partial

    from platform_env.agents import runs, sweep, train, watch
    from platform_env.agents.extras import needing_extra
    from platform_env.agents.studies.workers.local import in_background
    from platform_env.cli.setup import environment_arguments
    from platform_env.cli.training_progress import TrainingProgress
    from platform_env.envs.config import EnvConfig

    arguments = environment_arguments(game, play, DEMO)
    config, error_ms = EnvConfig.parse(arguments), arguments["timing_error_ms"]
    with needing_extra("train"):  # before the wait for the expert
        import platform_env.agents.sb3.learner  # noqa: F401
    folder, (level, tuning) = out or runs.new_folder("demo"), config.games()[0]
    own = {"level": level, "tuning": tuning, "timing_error_ms": error_ms, "seed": seed}
    vary = _jumps(tuning)
    with in_background(partial(sweep, vary, out=folder / SWEEP, workers=1, **own)) as sweeping:
        target = _target(config, seed)
        tell(f"Training an agent to {target:.0%}, with {error_ms:g} ms of timing error.")
        tell(f"Meanwhile the expert plays a sweep of {next(iter(vary))}.")
        with TrainingProgress() as progress:
            result = train(out=folder, target=target, seed=seed, callback=progress, **arguments)
        watch(folder, folder / MOVIE, seed=seed)
        swept = sweeping()

    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    evaluation = join([sys.executable, "-m", "platform_env", "eval", "--agent", str(folder)])
    text = (
        f"Trained for {result.steps:,} steps in {result.seconds:.0f} s.\n{result.evaluation}\n"
        f"Open {folder / MOVIE} to see it play, and {folder / runs.MOVIE} to see it learn.\n\n"
        f"{swept.summary[0]}\nOpen {swept.report} to see where players die.\n\n"
        f"Then change the jump, and see the agent's rate move:\n  {evaluation} --set gravity=0.56"
    )
    made = {"gif": str(folder / MOVIE), "report": str(swept.report), "notes": config.notes()}
    report(result.to_dict() | made, text, as_json)


def _target(config: "EnvConfig", seed: int) -> float:
    """A rate that a quick training can reach. On a tight jump, the usual target is not one."""
    from platform_env.agents import evaluate
    from platform_env.agents.training.trainer import DEFAULT_TARGET

    if config.procedural:
        return DEFAULT_TARGET
    arguments = config.replace(frame_skip=1).arguments()
    rate = evaluate("expert", seed=seed, **arguments).success_rate
    return round(SHARE_OF_EXPERT * rate, 2) if 0 < rate < 1 else DEFAULT_TARGET


def _jumps(tuning: "Tuning") -> dict[str, list[float]]:
    """Five jumps around the tuning's own."""
    from platform_env.agents.studies.axes import tidy

    key = "jump_speed" if "jump_speed" in tuning else "jump_height"
    return {key: [tidy(key, tuning[key] * factor) for factor in JUMP_FACTORS]}
