"""The player's tuning as the level gets it, with what is assumed about it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from platform_env.levels.assumptions import Assumption, Reading
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.formats.godot.scripts.classes import SETTINGS
from platform_env.levels.formats.godot.tuning.findings import PRESET, Findings
from platform_env.levels.recipe_lines import toml_line, toml_value
from platform_env.tuning import Tuning

TEMPLATE = {"run_speed": 300, "jump_speed": 400}  # of Godot's script for a CharacterBody2D
GRAVITY = "physics/2d/default_gravity"
ADD_UPWARD_VELOCITY, DO_NOTHING = 1, 2  # values of platform_on_leave
FARTHEST_TILES = 1  # a nearest fit that is off by more is no fit


class GuessedTuning:
    def __init__(self, scene: LoadedScene, player: Player, found: Findings, tile: float) -> None:
        self._found, node = found, player.node
        script = scene.scripts.of(node) if node else None
        self._source = f"tracing {script.name}" if script else "the scene"
        self._traced = dict(found.keys)
        self.unknown = dict(found.unknown)
        if (
            fault := "no player was found"
            if node is None
            else script.fault
            if script
            else "the player has no script"
        ):
            self.unknown = dict.fromkeys(TEMPLATE, fault)
        for move, pixels in found.misfits.items():
            if pixels > FARTHEST_TILES * tile:
                why = f"no keys give the player's {move}: the nearest are {pixels:.0f} px off"
                self.unknown.setdefault("jump_speed" if "jump" in move else "run_speed", why)
        width, height = player.rect[2:] if player.rect else (0.75 * tile, tile)
        if not player.rect:
            self.unknown |= dict.fromkeys(("width", "height"), fault or "the player has no shape")
        found.put(width=width, height=height)
        found.put(fps=round(1 / scene.world.delta))
        fallbacks = TEMPLATE | {
            "gravity": scene.project.settings.number(GRAVITY, SETTINGS[GRAVITY])
        }
        for key in sorted(fallbacks.keys() - found.keys.keys()):
            found.put(**{key: fallbacks[key]})
        keeps = not node or node.number("platform_on_leave") != DO_NOTHING
        found.put(platform_momentum=float(keeps))
        found.put(floor_snap=node.number("floor_snap_length", 1) if node else 1)
        self.keys: dict[str, Any] = {"base": PRESET, **found.keys}

    def notes(self, given: Mapping[str, Any]) -> Iterator[str]:
        """A key that the user has `given` is no guess."""
        shown = {key: value for key, value in self._traced.items() if key not in given}
        if shown.keys() - {"fps"}:
            yield (
                f"From {self._source}, with speeds per second: tuning = {toml_value(shown)}. To "
                "change a key, give --set KEY=VALUE."
            )

    def assumptions(self, given: Mapping[str, Any]) -> Iterator[Assumption]:
        found = self._found
        if lacking := [key for key in self.unknown if key not in given]:
            whys = "; ".join(dict.fromkeys(self.unknown[key] for key in lacking))
            what = f"The player's {', '.join(lacking)} can't be read"
            what += f", and a fallback stands in: {whys}. Give yours, in px and seconds."
            fix = toml_line("tuning", {**given, **dict.fromkeys(lacking, "?")})
            yield Assumption("tuning", "missing", what, fix, keys=(*lacking,))
        if self.unknown:  # so the user's keys are all that there is to go by
            return
        for what, keys in (dict(self._misfits()) | found.weaker).items():
            if not keys.keys() <= given.keys():
                reading = Reading("the player is the weaker for it", keys=(*keys.items(),))
                yield Assumption("moves", "bounded", what, readings=(reading,), keys=(*keys,))
        yield from (Assumption("moves", "open", what) for what in found.guessed)
        yield from (Assumption("moves", "helpful", what) for what in found.further)

    def _misfits(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Each with the keys of a jump that is lower by as many px, or shorter."""
        tuning = Tuning(self.keys)
        speed, gravity = tuning["jump_speed"], tuning["gravity"]
        for move, pixels in self._found.misfits.items():
            what = f"No keys give the player's {move} exactly. Ours is up to {pixels:.0f} px off."
            if "jump" in move:
                yield what, {"jump_speed": math.sqrt(max(speed**2 - 2 * gravity * pixels, 0))}
            else:
                lost = pixels * gravity / (2 * speed or gravity)  # over the time of a jump
                speeds = (key for key in ("run_speed", "air_speed") if key in tuning)
                yield what, {key: max(tuning[key] - lost, 0) for key in speeds}
