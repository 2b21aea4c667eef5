"""The flags that commands share."""
# ruff: noqa: RUF009 (`_flag` gives a dataclass's field)

import dataclasses
import inspect
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from typer import Option

from platform_env.errors import InputError


def _flag(panel: str, metavar: str | None, text: str) -> Any:
    """A field that is None unless the flag of its name is given."""
    option = {"metavar": metavar, "help": text, "rich_help_panel": panel}
    return dataclasses.field(default=None, metadata=option)


_level, _tuning, _player = (partial(_flag, panel) for panel in ("Level", "Tuning", "Environment"))
_KEYWORD = inspect.Parameter.KEYWORD_ONLY

Godot: TypeAlias = Annotated[
    Path | None,
    Option(
        metavar="PATH",
        help="Measure the game in this Godot 4 program. That RUNS THE GAME'S CODE: headless, on a "
        "copy, with its own user:// and a time limit.",
    ),
]
Json: TypeAlias = Annotated[bool, Option("--json", help="Print one JSON document.")]
Seed: TypeAlias = Annotated[int, Option(min=0, help="Seed of all random numbers.")]
Sample: TypeAlias = Annotated[
    bool, Option("--sample", help="Sample a trained agent's actions, instead of the likeliest.")
]
AgentName: TypeAlias = Annotated[
    str | None,
    Option(
        "--agent",
        metavar="AGENT",
        help="A run folder, expert, generalist, oracle, solver, random, runner or walker. "
        "Each plays procedural levels too.",
    ),
]


@dataclass
class GameFlags:
    """Which levels, with which tuning."""

    level: list[str] | None = _level("LEVEL", "A bundled name or a file.")
    spawn: str | None = _level("X,Y", "Start here, or 'left'.")
    goal: str | None = _level("X,Y[,W,H]", "End here, or 'right'.")
    level_set: list[str] | None = _level("KEY=VALUE", "Change a key of the level.")
    difficulty: str | None = _level("easy|hard", "Play procedural levels.")
    start_level: int | None = _level("SEED", "The first procedural level.")
    num_levels: int | None = _level("N", "How many procedural levels; 0 for all.")
    level_tuning: str | None = _level("TUNING", "The jump that procedural levels are sized to.")
    obstacles: str | None = _level("NAME,...", "What procedural levels are made of.")
    length: str | None = _level("N[:N]", "How many obstacles each has.")
    gap_size: str | None = _level("LOW[:HIGH]", "As a share of the widest jump.")
    ledge_size: str | None = _level("LOW[:HIGH]", "The ground to land on, in tiles.")
    layout: str | None = _level("NAME", "course, maze or braided_maze.")
    split: str | None = _level("train|test", "Play the 100 procedural test levels.")
    env: str | None = _level("ID", "Start from this id's arguments, as of a task.")
    tuning: str | None = _tuning("TUNING", "A preset or a file.")
    set: list[str] | None = _tuning("KEY=VALUE", "Change a key of the tuning, in its own units.")


@dataclass
class PlayFlags:
    """How an agent sees and acts."""

    timing_error: float | None = _player("MS", "Spread of the timing. People have 36 to 61.")
    frame_skip: int | None = _player("N", "Frames for which an action is held.")
    observation: str | None = _player("KIND", "state, sensors or pixels.")
    observe_tuning: bool | None = _player(None, "Show the agent the tuning.")
    reward: str | None = _player("KIND", "sparse or shaped.")
    env_version: int | None = _player("0|1", "As in its id. The default is 1, or a run's own.")
    tuning_range: list[str] | None = _tuning("KEY=LOW:HIGH", "Draw a key afresh each episode.")


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of flags, such as GameFlags, as one parameter."""
    groups = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        group: Any = parameter.annotation
        if isinstance(group, type) and dataclasses.is_dataclass(group):
            groups[parameter.name] = group
            flat += map(_parameter, dataclasses.fields(group))
        else:
            flat.append(parameter.replace(kind=_KEYWORD))

    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(*(given.pop(field.name) for field in dataclasses.fields(group)))
        command(**given)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    run.__doc__ = command.__doc__
    return run


def _parameter(field: dataclasses.Field[Any]) -> inspect.Parameter:
    option = Option(f"--{field.name.replace('_', '-')}", show_default=False, **field.metadata)
    kind = Annotated[field.type, option] if field.metadata else field.type
    return inspect.Parameter(field.name, _KEYWORD, default=field.default, annotation=kind)


def assignments(flag: str, texts: Sequence[str] | None) -> dict[str, str]:
    """Each KEY=VALUE, split."""
    pairs = {}
    for text in texts or ():
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise InputError(f"{flag} {text}: write it as KEY=VALUE.")
        pairs[key] = value
    return pairs


def value_of(text: str) -> Any:
    """A value as typed: a number, anything that TOML allows, or a bare word."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        try:
            return float(text)  # TOML refuses ".5" and "5."
        except ValueError:
            return text
