"""Guessing a tuning from project.godot and from the numbers in the player's script."""

from collections.abc import Container
from typing import Any, NamedTuple

from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE, Resource
from platform_env.levels.formats.godot.parsing.scripts import Program
from platform_env.levels.formats.godot.tuning.abilities import guess_abilities
from platform_env.levels.formats.godot.tuning.guess import (
    DEFAULT_FPS,
    DEFAULT_GRAVITY,
    PRESET,
    Guess,
    Number,
    number_text,
)
from platform_env.levels.formats.godot.tuning.jumping import guess_gravity, guess_jump
from platform_env.levels.formats.godot.tuning.running import guess_running

TEMPLATE = {"jump_speed": 400.0, "run_speed": 300.0}  # of Godot's script for a CharacterBody2D


class GuessedTuning(NamedTuple):
    keys: dict[str, Any]
    sources: dict[str, str]  # for each key, where it came from
    notes: list[str]
    fallbacks: dict[str, float]  # the keys for which the game gave no number

    def sentences(self, given: Container[str]) -> list[str]:
        """A key that the user has `given` is no guess."""
        guesses = (
            f"Guessed the tuning's {key} = {number_text(self.keys[key])}, from {source}."
            for key, source in self.sources.items()
            if key not in given
        )
        return [*guesses, *self.notes]


def project_gravity(settings: Resource) -> float:
    return settings.number("physics/2d/default_gravity", DEFAULT_GRAVITY)


def guess_tuning(
    program: Program, settings: Resource, body: dict[str, Number], sources: dict[str, str]
) -> GuessedTuning:
    """`sources` says where each of the program's overrides was set."""
    guess = Guess(program, sources)
    ticks = "physics/common/physics_ticks_per_second"
    guess.put("fps", Number(settings.number(ticks, DEFAULT_FPS), _setting(settings, ticks)))
    for key, number in body.items():
        guess.put(key, number)
    gravity = _setting(settings, "physics/2d/default_gravity")
    guess.put("gravity", Number(project_gravity(settings), gravity))
    guess_gravity(guess)
    guess_jump(guess)
    guess_running(guess)
    guess_abilities(guess)
    fallbacks = {key: value for key, value in TEMPLATE.items() if key not in guess.placed}
    for key, value in fallbacks.items():
        guess.put(key, Number(value, "Godot's template, as a fallback"))
    origins = {key: number.source for key, number in guess.placed.items()}
    return GuessedTuning({"base": PRESET, **guess.keys}, origins, list(guess.notes()), fallbacks)


def _setting(settings: Resource, key: str) -> str:
    return PROJECT_FILE if key in settings.values else "Godot's default"
