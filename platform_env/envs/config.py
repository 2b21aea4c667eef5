"""An environment's configuration, parsed once from the keyword arguments that users give."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium

from platform_env.errors import InputError, unknown
from platform_env.levels import Level, load_level
from platform_env.levels.notes import caveats
from platform_env.sim.batch import Batch
from platform_env.sim.settings import ProceduralSettings, Settings, one_or_more
from platform_env.sim.world.level_sets import DEFAULT_TUNING, LevelList
from platform_env.stored import stored_level, stored_tuning
from platform_env.tuning import Tuning, load_tuning

DEFAULT_LEVEL = "steps"
PROCEDURAL_KEYS = tuple(field.name for field in dataclasses.fields(ProceduralSettings))


@dataclass(frozen=True)
class EnvConfig:
    """Checked, and with Levels and Tunings in place of names and paths."""

    levels: tuple[Level, ...]  # empty if they are procedural
    procedural: ProceduralSettings | None
    settings: Settings

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> "EnvConfig":
        """Any of PROCEDURAL_KEYS selects procedural levels."""
        rest = dict(arguments)
        chosen = {key: rest.pop(key) for key in PROCEDURAL_KEYS if key in rest}
        if chosen and "level" in rest:
            raise InputError(f"give either a level, or {', '.join(PROCEDURAL_KEYS)}, not both.")
        names = [] if chosen else one_or_more("level", rest.pop("level", DEFAULT_LEVEL))
        settings = Settings.check(**rest)
        procedural = ProceduralSettings.check(**chosen) if chosen else None
        return cls(tuple(map(load_level, names)), procedural, settings)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "EnvConfig":
        """What `to_dict` wrote. It reads no file."""
        if "level" not in document and not is_procedural(document):
            raise InputError("this environment is damaged: it has no level.")
        readers = {"level": stored_level, "tuning": stored_tuning, "level_tuning": stored_tuning}
        read = {
            key: list(map(reader, one_or_more(key, document[key])))
            for key, reader in readers.items()
            if key in document
        }
        return cls.parse({**document, **read})

    @property
    def version(self) -> int:
        """The number that ends the environment's id."""
        return self.settings.version

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments that `parse` turns into this configuration."""
        levels = vars(self.procedural) if self.procedural else {"level": self.levels}
        return levels | self.settings.arguments()

    def to_dict(self) -> dict[str, Any]:
        """`arguments`, as JSON can hold them."""
        return {key: plain_data(value) for key, value in self.arguments().items()}

    def replace(self, **changes: Any) -> "EnvConfig":
        return self.parse(overridden(self.arguments(), changes))

    def held_out(self) -> "EnvConfig":
        """With procedural levels that this configuration doesn't draw."""
        if not (self.procedural and self.procedural.num_levels):
            return self
        first_unseen = self.procedural.start_level + self.procedural.num_levels
        return self.replace(start_level=first_unseen, num_levels=0)

    def make_batch(self, size: int) -> Batch:
        shaped = self.settings.shaped
        if self.procedural is None:
            return Batch(size, LevelList(self.levels, shaped), self.settings)
        from platform_env.generator import ProceduralLevels  # only some users need it compiled

        return Batch(size, ProceduralLevels(size, shaped, self.procedural), self.settings)

    def tunings_of(self, level: Level) -> tuple[Tuning, ...]:
        """The tunings that a level is played with, before any ranges."""
        return self.settings.tunings or (load_tuning(level.tuning or DEFAULT_TUNING),)

    def games(self) -> list[tuple[Level, Tuning]]:
        """Each level, or the first procedural one, with the first tuning that it is played with."""
        levels = self.levels or [self.replace(num_levels=1).make_batch(1).level(0)]
        return [(level, self.tunings_of(level)[0]) for level in levels]

    def notes(self) -> list[str]:
        """What to bear in mind beside a verdict or a rate."""
        return [
            f"{level.name}: {note}"
            for level, tuning in self.games()
            for note in caveats(level, tuning)
        ]


def is_procedural(arguments: Mapping[str, Any]) -> bool:
    return any(key in arguments for key in PROCEDURAL_KEYS)


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments `given`, where they aren't None, over `defaults`.

    Either kind of level replaces the other, and a tuning replaces the ranges that would change it.
    """
    given = {key: value for key, value in given.items() if value is not None}
    replaced = PROCEDURAL_KEYS if "level" in given else ("level",) * is_procedural(given)
    replaced += ("tuning_ranges",) * ("tuning" in given)
    return {key: value for key, value in defaults.items() if key not in replaced} | given


def registered_arguments(env_id: str) -> dict[str, Any]:
    ours = {name: spec for name, spec in gymnasium.registry.items() if "PlatformEnv" in name}
    if env_id not in ours:
        raise unknown("environment id", env_id, ours)
    return dict(ours[env_id].kwargs)


def plain_data(value: Any) -> Any:
    if isinstance(value, Level):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: plain_data(each) for key, each in value.items()}
    return list(map(plain_data, value)) if isinstance(value, list | tuple) else value
