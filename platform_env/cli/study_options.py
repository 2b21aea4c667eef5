"""The flags that check, sweep, compare and tune share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from platform_env.cli.options import GameFlags, Seed, assignments
from platform_env.errors import InputError


def _flag(metavar: str | None, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel="Measuring")


@dataclass
class Measuring:
    """Of every study."""

    timing_error: Annotated[float, _flag("MS", "Spread of the timing. People have 36 to 61.")] = 36
    episodes: Annotated[int, _flag("N", "Attempts for each rate.")] = 1000
    budget: Annotated[float, _flag("TIMES", "Multiply the limits on work and memory.")] = 1
    workers: Annotated[int | None, _flag("N", "Processes; by default one for each core.")] = None
    ray: Annotated[str | None, _flag("ADDRESS", "Spread the work over this Ray cluster.")] = None
    seed: Seed = 0
    out: Annotated[Path | None, _flag("FOLDER", "For the report; by default one in runs/.")] = None

    def keywords(self) -> dict[str, Any]:
        flags = dict(vars(self))
        flags["timing_error_ms"] = flags.pop("timing_error")
        return flags


@dataclass
class Playing(Measuring):
    """Of sweep, compare and tune, where others than the expert may play."""

    agent: Annotated[
        str | None,
        _flag("AGENT", "expert (the default), trained, a run folder, generalist or solver."),
    ] = None
    retrain: Annotated[bool, _flag(None, "Train agents for each cell.", "--retrain")] = False
    seeds: Annotated[int | None, _flag("N", "How many for each cell; 3 by default.")] = None
    steps: Annotated[int | None, _flag("N", "Train an agent, for at most this many steps.")] = None
    frame_skip: Annotated[int | None, _flag("N", "Frames for which an action is held.")] = None

    def arguments(self, game: GameFlags) -> dict[str, Any]:
        """For the Python function of the same name as the command."""
        from platform_env.agents.loading import load_agent
        from platform_env.agents.studies.conditions import means_training
        from platform_env.cli.setup import environment_arguments, level_overrides, tuning_overrides

        is_fixed = self.agent is not None and not means_training(self.agent)
        agent = load_agent(self.agent) if is_fixed else None
        arguments = environment_arguments(game, None, agent.defaults if agent else None)
        changes = {"level_keys": level_overrides(game), "tuning_keys": tuning_overrides(game)}
        flags = self.keywords() | {"agent": agent or self.agent, "_changes": changes}
        return flags | {key: arguments[key] for key in arguments.keys() & vars(game).keys()}


def varied(texts: list[str] | None) -> dict[str, str]:
    vary = assignments("--vary", texts)
    if len(vary) < len(texts or ()):
        raise InputError("--vary names a key twice. Give all its values at once: KEY=A,B,C.")
    return vary
