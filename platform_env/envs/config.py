"""An environment's configuration, parsed once from the keyword arguments that users give."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium

from platform_env.envs.needs import Needs
from platform_env.envs.plain_data import plain_data
from platform_env.envs.v0 import Version0
from platform_env.envs.v1 import Version
from platform_env.errors import InputError, unknown
from platform_env.generator import ProceduralLevels
from platform_env.generator.packing import generator_of
from platform_env.generator.settings import PROCEDURAL_KEYS, ProceduralSettings, are_seeds
from platform_env.levels import Level, load_level
from platform_env.levels.notes import game_notes
from platform_env.sim import needed_kernels
from platform_env.sim.batch import MAX_SIZE, Batch
from platform_env.sim.jit.ahead import compile_ahead
from platform_env.sim.observations.observer import Observer
from platform_env.sim.reset import at_range_end
from platform_env.sim.reward import shaping_notes
from platform_env.sim.settings import Settings, one_or_more
from platform_env.sim.weakest_jump import weakest_jump
from platform_env.sim.world.field_jump import FieldJump
from platform_env.sim.world.level_sets import DEFAULT_TUNING, LevelList, LevelSet
from platform_env.stored import stored_level, stored_tuning
from platform_env.tuning import Tuning, load_tuning
from platform_env.validation import whole_number

DEFAULT_LEVEL = "steps"
VERSIONS = (Version0(), Version())  # the last is the default
_ARGUMENTS = {"version", "level", "actions", *PROCEDURAL_KEYS}
_ARGUMENTS |= set(Settings.check.__kwdefaults__ or ())
_AGENTS_OWN = ("observation", "observe_tuning", "picture_size", "frame_skip")


@dataclass(frozen=True)
class EnvConfig:
    """Checked, and with Levels and Tunings in place of names and paths."""

    version: int  # the number that ends the environment's id
    levels: tuple[Level, ...]  # empty if they are procedural
    procedural: ProceduralSettings | None
    settings: Settings
    needs: Needs
    actions: int  # the size of the action space

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> "EnvConfig":
        """Any of PROCEDURAL_KEYS selects procedural levels."""
        rest = dict(arguments)
        given, actions = rest.pop("version", None), rest.pop("actions", None)
        newest = len(VERSIONS) - 1
        number = newest if given is None else whole_number("version", given, 0, newest)
        chosen = {key: rest.pop(key) for key in PROCEDURAL_KEYS if key in rest}
        if callable(rest.get("level")):
            raise InputError(
                "a level function works with gym.make, gym.make_vec and make_sb3_env. Here, give "
                "a list of the levels that it returns."
            )
        for name in rest.keys() - _ARGUMENTS:
            raise unknown("argument", name, _ARGUMENTS)
        if chosen and "level" in rest:
            if not ((seeds := rest.pop("level")) is None or are_seeds(seeds)):
                raise InputError(
                    "give either a level of your own or procedural levels, not both. For those, "
                    f"`level` takes a list of seeds, and not {seeds!r:.60}."
                )
            chosen["level"] = seeds
        names = [] if chosen else one_or_more("level", rest.pop("level", DEFAULT_LEVEL))
        version = VERSIONS[number]
        if rest.get("reward") is None:
            rest["reward"] = version.default_reward
        settings = version.settings(Settings.check(**rest))
        procedural = ProceduralSettings.check(**chosen) if chosen else None
        levels = tuple(map(load_level, names))
        needs = _needs(levels, procedural, settings)
        count = version.action_count(actions, needs)
        return cls(number, levels, procedural, settings, needs, count)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "EnvConfig":
        """What `to_dict` wrote. It reads no file."""
        if "level" not in document and not is_procedural(document):
            raise InputError("this environment is damaged: it has no level.")
        readers = {"level": stored_level, "tuning": stored_tuning, "level_tuning": stored_tuning}
        read = {
            key: list(map(reader, one_or_more(key, document[key])))
            for key, reader in readers.items()
            if key in document and not (key == "level" and is_procedural(document))
        }
        return cls.parse({**document, **read})

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments that `parse` turns into this configuration."""
        levels = self.procedural.arguments() if self.procedural else {"level": self.levels}
        own = {"version": self.version, "actions": self.actions}
        return own | levels | self.settings.arguments()

    def to_dict(self) -> dict[str, Any]:
        """`arguments`, as JSON can hold them."""
        return dict(plain_data(self.arguments()))

    def replace(self, **changes: Any) -> "EnvConfig":
        return self.parse(overridden(self.arguments(), changes))

    def for_model(self, shape: tuple[int, ...], actions: int) -> "EnvConfig":
        """In the version whose observations have this shape, and with at least so many actions."""
        for version in (VERSIONS[self.version], *VERSIONS):
            settings = version.settings(self.settings)
            if Observer(settings).shape == shape and actions <= version.most_actions:
                count = min(max(actions, self.needs.actions), version.most_actions)
                number = VERSIONS.index(version)
                return dataclasses.replace(self, version=number, settings=settings, actions=count)
        return self

    def held_out(self) -> "EnvConfig":
        """With procedural levels that this configuration doesn't draw."""
        if not (self.procedural and (self.procedural.num_levels or self.procedural.level)):
            return self
        last = self.procedural.start_level + self.procedural.num_levels - 1
        first_unseen = max(self.procedural.level, default=last) + 1
        return self.replace(start_level=first_unseen, num_levels=0)

    def make_batch(self, size: int, *, with_progress: bool = False) -> Batch:
        """`with_progress` measures progress even for the sparse reward."""
        with_distances = with_progress or self.settings.shaped
        size = whole_number("num_envs", size, 1, MAX_SIZE)
        knows_jump = with_distances and bool(self.levels) and VERSIONS[self.version].knows_jump
        compile_ahead(
            *needed_kernels.to_start(with_distances=with_distances),
            *needed_kernels.to_observe(size, self.settings),
            *map(needed_kernels.to_step, {size, 1} if knows_jump else {size}),
            *([generator_of(self.procedural)] if self.procedural else []),
        )
        if self.procedural is None:
            jump_on = self._weakest_jump if knows_jump else None
            levels: LevelSet = LevelList(self.levels, with_distances, jump_on)
        else:
            levels = ProceduralLevels(size, with_distances, self.procedural)
        batch = Batch(size, levels, self.settings)
        batch.action_count = self.actions
        return batch

    def _weakest_jump(self, level: Level) -> FieldJump:
        return weakest_jump(level, self.tunings_of(level), self.settings)

    def tunings_of(self, level: Level) -> tuple[Tuning, ...]:
        """The tunings that a level is played with, before any ranges."""
        return self.settings.tunings or (_own_tuning(level),)

    def games(self) -> list[tuple[Level, Tuning]]:
        """Each level, or the first procedural one, with the first tuning that it is played with."""
        if not (levels := self.levels):
            batch = self.make_batch(1)
            batch.pin_levels(batch.everyone)
            batch.restart(batch.everyone)
            levels = (batch.level(0),)
        return [(level, self.tunings_of(level)[0]) for level in levels]

    def notes(self) -> list[str]:
        """What to bear in mind beside a verdict or a rate."""
        return self.version_notes() + [
            f"{level.name}: {note}"
            for level, tuning in self.games()
            for note in game_notes(level, tuning)
        ]

    def version_notes(self) -> list[str]:
        """What this version lacks for these levels and tunings."""
        return VERSIONS[self.version].notes(self.needs)

    def reward_notes(self) -> list[str]:
        """Where the shaped reward falls short on these levels."""
        shaped = self.levels if self.settings.shaped else ()
        return [note for level in shaped for note in shaping_notes(level)]


def _needs(
    levels: Sequence[Level], procedural: ProceduralSettings | None, settings: Settings
) -> Needs:
    if procedural:
        levels = [Level((1.0, 1.0), (0.0, 0.0), procedural.example_boxes())]
    own = procedural.level_tuning if procedural else ()
    tunings = dict.fromkeys(settings.tunings or own or map(_own_tuning, levels))
    return Needs.of(levels, [at_range_end(tuning, settings, 1) for tuning in tunings])


def _own_tuning(level: Level) -> Tuning:
    return load_tuning(level.tuning or DEFAULT_TUNING)


def is_procedural(arguments: Mapping[str, Any]) -> bool:
    return any(key in arguments for key in PROCEDURAL_KEYS)


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments `given`, where they aren't None, over `defaults`.

    Either kind of level replaces the other, and a tuning replaces the ranges that would change it.
    Pixels can't show a tuning. `env` is an id, whose arguments replace all the defaults but how an
    agent sees and acts.
    """
    given = {key: value for key, value in given.items() if value is not None}
    if "env" in given:
        kept = {key: defaults[key] for key in _AGENTS_OWN if key in defaults}
        defaults = kept | registered_arguments(given.pop("env"))
    replaced: tuple[str, ...] = ()
    if "level" in given:
        replaced = () if are_seeds(given["level"]) else PROCEDURAL_KEYS
    elif {"start_level", "num_levels"} & given.keys():
        replaced = ("level", "split")
    elif is_procedural(given) and not is_procedural(defaults):
        replaced = ("level",)
    replaced += ("tuning_ranges",) * ("tuning" in given)
    replaced += ("observe_tuning",) * ({**defaults, **given}.get("observation") == "pixels")
    return {key: value for key, value in defaults.items() if key not in replaced} | given


def registered_arguments(env_id: str) -> dict[str, Any]:
    ours = {name: spec for name, spec in gymnasium.registry.items() if "PlatformEnv" in name}
    if env_id not in ours:
        raise unknown("environment id", env_id, ours)
    return dict(ours[env_id].kwargs)
