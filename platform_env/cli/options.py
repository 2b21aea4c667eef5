"""The flags that commands share."""

import dataclasses
import inspect
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from typer import Option

from platform_env.errors import InputError


def _flag(name: str, metavar: str | None, panel: str, text: str) -> Any:
    return Option(name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


_LEVEL, _TUNING, _PLAYER = "Level", "Tuning", "Environment"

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
        help="A run folder, expert, generalist, solver, random or runner. "
        "Each plays procedural levels too.",
    ),
]


@dataclass
class GameFlags:
    """Which levels, with which tuning."""

    level: Annotated[
        list[str] | None, _flag("--level", "LEVEL", _LEVEL, "A bundled name or a file.")
    ] = None
    spawn: Annotated[str | None, _flag("--spawn", "X,Y", _LEVEL, "Start here, or 'left'.")] = None
    goal: Annotated[str | None, _flag("--goal", "X,Y[,W,H]", _LEVEL, "End here, or 'right'.")] = (
        None
    )
    level_set: Annotated[
        list[str] | None, _flag("--level-set", "KEY=VALUE", _LEVEL, "Change a key of the level.")
    ] = None
    difficulty: Annotated[
        str | None, _flag("--difficulty", "easy|hard", _LEVEL, "Play procedural levels.")
    ] = None
    start_level: Annotated[
        int | None, _flag("--start-level", "SEED", _LEVEL, "The first procedural level.")
    ] = None
    num_levels: Annotated[
        int | None, _flag("--num-levels", "N", _LEVEL, "How many procedural levels; 0 for all.")
    ] = None
    level_tuning: Annotated[
        str | None,
        _flag("--level-tuning", "TUNING", _LEVEL, "The jump that procedural levels are sized to."),
    ] = None
    obstacles: Annotated[
        str | None, _flag("--obstacles", "NAME,...", _LEVEL, "What procedural levels are made of.")
    ] = None
    length: Annotated[
        str | None, _flag("--length", "N[:N]", _LEVEL, "How many obstacles each has.")
    ] = None
    gap_size: Annotated[
        str | None, _flag("--gap-size", "LOW[:HIGH]", _LEVEL, "As a share of the widest jump.")
    ] = None
    ledge_size: Annotated[
        str | None, _flag("--ledge-size", "LOW[:HIGH]", _LEVEL, "The ground to land on, in tiles.")
    ] = None
    split: Annotated[
        str | None, _flag("--split", "train|test", _LEVEL, "Play the 100 procedural test levels.")
    ] = None
    env: Annotated[
        str | None, _flag("--env", "ID", _LEVEL, "Start from this id's arguments, as of a task.")
    ] = None
    tuning: Annotated[str | None, _flag("--tuning", "TUNING", _TUNING, "A preset or a file.")] = (
        None
    )
    set: Annotated[
        list[str] | None,
        _flag("--set", "KEY=VALUE", _TUNING, "Change a key of the tuning, in its own units."),
    ] = None


@dataclass
class PlayFlags:
    """How an agent sees and acts."""

    timing_error: Annotated[
        float | None,
        _flag("--timing-error", "MS", _PLAYER, "Spread of the timing. People have 36 to 61."),
    ] = None
    frame_skip: Annotated[
        int | None, _flag("--frame-skip", "N", _PLAYER, "Frames for which an action is held.")
    ] = None
    observation: Annotated[
        str | None, _flag("--observation", "KIND", _PLAYER, "state, sensors or pixels.")
    ] = None
    observe_tuning: Annotated[
        bool | None, _flag("--observe-tuning", None, _PLAYER, "Show the agent the tuning.")
    ] = None
    reward: Annotated[str | None, _flag("--reward", "KIND", _PLAYER, "sparse or shaped.")] = None
    env_version: Annotated[
        int | None,
        _flag("--env-version", "0|1", _PLAYER, "As in its id. The default is 1, or a run's own."),
    ] = None
    tuning_range: Annotated[
        list[str] | None,
        _flag("--tuning-range", "KEY=LOW:HIGH", _TUNING, "Draw a key afresh each episode."),
    ] = None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of flags, such as GameFlags, as one parameter."""
    groups = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        group: Any = parameter.annotation
        if isinstance(group, type) and dataclasses.is_dataclass(group):
            groups[parameter.name] = group
            flat += inspect.signature(group).parameters.values()
        else:
            flat.append(parameter)

    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(*(given.pop(field.name) for field in dataclasses.fields(group)))
        command(**given)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    run.__doc__ = command.__doc__
    return run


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
