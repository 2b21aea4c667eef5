"""Guessing a tuning from project.godot and from the numbers in the player's script."""

import math
import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from platform_env.errors import InputError
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE, Resource
from platform_env.levels.formats.godot.parsing.scripts import PROJECT_GRAVITY, Program, Statement
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.tuning import Tuning, keys

PRESET = "godot"
DEFAULT_GRAVITY, DEFAULT_FPS = 980.0, 60
TEMPLATE = {"jump_speed": 400.0, "run_speed": 300.0}  # of Godot's script for a CharacterBody2D
UNPLACED_SHOWN = 40

_SPEED = "(speed|velocity|vel)"
_PUSH = "(speed|velocity|vel|force|power|strength|impulse)"
_RATE = "( (speed|rate|force))?"
_TIME = "( (time|timer|duration|window|length))*( (max|seconds|sec|frames|ticks|ms|msec))?"
_SCALE = "(scale|multiplier|mult|factor|modifier)"
# The names that each quantity goes by, as words, the likeliest first.
NAMES = {
    "gravity": ("(jump|rise|up) gravity", "(gravity|grav)( (force|strength|acceleration))?"),
    "gravity_scale": (f"gravity {_SCALE}",),
    "fall_gravity": ("(fall|falling|down|descent) gravity", "gravity (fall|down)"),
    "fall_gravity_scale": (f"(fall|falling)( gravity)? {_SCALE}",),
    "release_gravity_scale": (f"(low jump|jump release|release)( gravity)? {_SCALE}",),
    "jump_speed": (f"(max )?jump {_PUSH}( max)?", "jump"),
    "jump_height": ("(max )?jump height( max)?",),
    "apex": ("(jump )?time to (jump )?(peak|apex)", "jump (peak|apex|rise) time"),
    "descent": ("(jump )?time to (descent|descend|fall)", "jump (fall|descent) time"),
    "run_speed": (
        f"(max )?(sprint|run|running) (max )?{_SPEED}",
        f"(max|top) ((move|walk|ground|horizontal|x|h) )?{_SPEED}|((walk|move) max|max x) speed",
        "((move|movement|ground|horizontal|x|h) )?speed( (x|max))?|movespeed|maxspeed",
        f"(walk|walking|move) {_SPEED}",
    ),
    "air_speed": (f"(max )?air {_SPEED}",),
    "acceleration": (
        f"((ground|floor|run|walk|move) )?(acceleration|accel|acc){_RATE}",
        "(walk|move|run) force",
    ),
    "deceleration": (
        f"((ground|floor|run|walk|move) )?(deceleration|deacceleration|decel|friction){_RATE}",
        "(stop|stopping|brake) force",
    ),
    "air_acceleration": (f"air (acceleration|accel|acc){_RATE}",),
    "max_fall_speed": (f"terminal {_SPEED}|max (fall|falling)( {_SPEED})?|fall speed (max|limit)",),
    "coyote": (f"(max )?(jump )?coyote( jump)?{_TIME}",),
    "jump_buffer": (f"(max )?(jump|input|jump input) buffer{_TIME}|buffer (time|frames)",),
    "jump_cut": (f"jump (cut|release)( {_SCALE})?|variable jump( height)? {_SCALE}",),
    "jumps": ("(max|total|num|number of) jumps|max jump (count|amount)|jumps? (count )?max",),
    "air_jumps": ("(max )?(air|extra|double) jumps|max (air|extra) jump count",),
    "double_jump": ("((can|has|allow|enable) )?double jump( (enabled|charged|available))?",),
    "air_jump_speed": (f"(double|air|second) jump {_PUSH}",),
    "wall_jump_speed": (f"wall jump (vertical |y )?{_PUSH}( y)?",),
    "wall_jump_push": (
        f"wall (jump )?(push|pushback|push back|kick)( {_PUSH})?",
        f"wall jump ((horizontal|x) {_PUSH}|{_PUSH} x)",
    ),
    "wall_slide_speed": (f"(max )?wall (slide|sliding) (max )?{_SPEED}",),
    "climb_speed": (f"(climb|climbing|ladder|ladder climb) {_SPEED}",),
    "stomp_speed": (f"(stomp|stomp bounce|enemy bounce) {_PUSH}",),
    "dash_speed": (f"dash {_SPEED}",),
    "dash": ("dash (time|duration|frames)",),
}
FILLER = re.compile(r"^((player|default|base|normal|initial) )+| (px|pixels|value)$")
PLAIN_KEYS = (
    *("air_speed", "max_fall_speed", "fall_gravity_scale", "release_gravity_scale"),
    *("wall_jump_speed", "wall_jump_push", "wall_slide_speed", "climb_speed", "stomp_speed"),
)
RISE = r"\b(?:velocity|motion|vel)\.[yY]"
SETS_RISE = re.compile(rf"{RISE} ?([-*/]?)= ?(.+)")
ADDS_GRAVITY = re.compile(r"(?i)\b(?:velocity|motion|vel)(?:\.y)? ?(\+?)= ?(.*grav.*)")
JUMP_INPUT = re.compile(r"(?i)action_?(just_?)?pressed\(.*(jump|accept|up\b)")
RELEASE_INPUT = re.compile(r"(?i)action_?(just_?)?released\(.*(jump|accept|up\b)")


class Number(NamedTuple):
    value: float
    source: str  # in words: "SPEED in player.gd"
    expression: str = ""  # the name, or the arithmetic, that it comes from


class GuessedTuning(NamedTuple):
    keys: dict[str, Any]
    sources: dict[str, str]  # for each key, where it came from
    notes: list[str]
    fallbacks: dict[str, float]  # the keys for which the game gave no number

    def sentences(self, given: Container[str]) -> list[str]:
        """A key that the user has `given` is no guess."""
        guesses = (
            f"Guessed the tuning's {key} = {_text(self.keys[key])}, from {source}."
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
    guess = _Guess(program, sources)
    ticks = "physics/common/physics_ticks_per_second"
    guess.put("fps", Number(settings.number(ticks, DEFAULT_FPS), _setting(settings, ticks)))
    for key, number in body.items():
        guess.put(key, number)
    gravity = _setting(settings, "physics/2d/default_gravity")
    guess.put("gravity", Number(project_gravity(settings), gravity))
    _guess_gravity(guess)
    _guess_jump(guess)
    _guess_running(guess)
    _guess_extras(guess)
    fallbacks = {key: value for key, value in TEMPLATE.items() if key not in guess.placed}
    for key, value in fallbacks.items():
        guess.put(key, Number(value, "Godot's template, as a fallback"))
    origins = {key: number.source for key, number in guess.placed.items()}
    return GuessedTuning({"base": PRESET, **guess.keys}, origins, list(guess.notes()), fallbacks)


def _setting(settings: Resource, key: str) -> str:
    return PROJECT_FILE if key in settings.values else "Godot's default"


class _Guess:
    """The keys placed so far, and the numbers that are left."""

    def __init__(self, program: Program, sources: dict[str, str]) -> None:
        self.program, self._sources = program, sources
        self._preset = Tuning(PRESET)
        self.keys: dict[str, Any] = {}
        self.placed: dict[str, Number] = {}
        self._refused: list[str] = []
        self._used = set[str]()
        names = dict.fromkeys([*program.fields, *program.overrides])
        self._words = {name: words_of(name) for name in names if program.value(name) is not None}

    @property
    def fps(self) -> float:
        return float(self.keys.get("fps", DEFAULT_FPS))

    def find(self, quantity: str, *, may_be_zero: bool = False) -> Number | None:
        for pattern in NAMES[quantity]:
            fitting = [
                name
                for name, words in self._words.items()
                if re.fullmatch(pattern, FILLER.sub("", words))
                and (quantity == "double_jump") == isinstance(self.program.value(name), bool)
                and (self.program.value(name) or may_be_zero)
            ]
            if fitting:
                return self.number(min(fitting, key=self._rank))
        return None

    def number(self, name: str) -> Number:
        source = self._sources.get(name) or self.program.fields[name].source
        return Number(self.program.value(name) or 0.0, f"{name} in {source}", name)

    def is_setting(self, name: str) -> bool:
        return name in self.program.overrides or self.program.fields[name].is_setting

    def put(self, key: str, number: Number | None, value: float | None = None) -> None:
        """Give a key the number, or a `value` that is worked out from it."""
        if number is None:
            return
        value = number.value if value is None else value
        if not isinstance(value, bool):
            value = float(f"{abs(value):.9g}")
            value = int(value) if value.is_integer() else value
        try:
            Tuning(self._preset, **self.keys | {key: value})
        except InputError:
            self._refused.append(f"{number.source} would make {key} {value:g}")
        else:
            self.keys[key], self.placed[key] = value, number
        self.account_for(number)

    def account_for(self, number: Number) -> None:
        self._used |= self.program.names_in(number.expression)

    def notes(self) -> Iterator[str]:
        if self._refused:
            yield f"Out of range, and not used: {'; '.join(self._refused)}."
        left = [self.number(name) for name in self._words if name not in self._used]
        unplaced = [
            f"{number.expression} = {_text(number.value)}"
            for number in left
            if self.is_setting(number.expression)
            or (number.value and not isinstance(number.value, bool))
        ]
        if unplaced:
            more = len(unplaced) - UNPLACED_SHOWN
            listed = ", ".join(unplaced[:UNPLACED_SHOWN]) + f" and {more:,} more" * (more > 0)
            yield f"The player's numbers that found no place in the tuning: {listed}."
        yield "Speeds are per second. To change one of the tuning's keys, give --set KEY=VALUE."

    def _rank(self, name: str) -> tuple[bool, bool, bool]:
        is_filled = bool(FILLER.search(self._words[name]))
        return name not in self.program.overrides, not self.is_setting(name), is_filled


def _text(value: float) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"


def _joined(first: Number, second: Number) -> Number:
    return Number(0.0, f"{first.source} and {second.source}", f"{first[2]} {second[2]}")


def _guess_gravity(guess: _Guess) -> None:
    program = guess.program
    # What the script adds to the velocity in one tick is the surest sign, if it is plain.
    added = {
        found[2]: program.fold(found[2], delta=1 / guess.fps, _delta=1 / guess.fps)
        for statement in program.statements
        if (found := ADDS_GRAVITY.search(statement.text)) and found[1]
    }
    own, scale = guess.find("gravity"), guess.find("gravity_scale")
    if len(added) == 1 and (step := next(iter(added.values()))):
        expression = next(iter(added))
        written = expression.replace(PROJECT_GRAVITY, "get_gravity()")
        number = Number(step * guess.fps, f"{written} in the script", expression)
        if not math.isclose(number.value, guess.keys.get("gravity", 0)):
            guess.put("gravity", number)
        guess.account_for(number)
        return
    if own and own.value != guess.keys.get("gravity"):
        guess.put("gravity", own, own.value * (guess.fps if _is_per_tick(guess, own) else 1))
    elif own:
        guess.account_for(own)
    if scale:
        guess.put("gravity", scale, scale.value * guess.keys.get("gravity", DEFAULT_GRAVITY))


def _is_per_tick(guess: _Guess, rate: Number) -> bool:
    """Whether the script changes a speed by this much on each tick, with no delta."""
    uses = guess.program.uses(rate.expression)
    changes = any(re.search(r"(?i)[-+]=|move_?toward|velocity.* [-+] ", use) for use in uses)
    return changes and not any("delta" in use.lower() for use in uses)


def _guess_jump(guess: _Guess) -> None:
    speed, height, apex = map(guess.find, ("jump_speed", "jump_height", "apex"))
    if height and not speed and (height.value < 0 or _is_set_as_speed(guess, height)):
        speed, height = height, None  # a common misnomer
    if speed := speed or (None if height else _written_jump(guess.program)):
        guess.put("jump_speed", speed)
    elif height and apex:
        guess.put("gravity", _joined(height, apex), 2 * height.value / apex.value / apex.value)
        guess.put("jump_speed", _joined(height, apex), 2 * height.value / apex.value)
    elif height:
        gravity = guess.keys.get("gravity", DEFAULT_GRAVITY)
        guess.put("jump_speed", height, math.sqrt(2 * gravity * height.value))

    fall, descent = guess.find("fall_gravity"), guess.find("descent")
    if fall and "gravity" in guess.keys:
        per_second = fall.value * (guess.fps if _is_per_tick(guess, fall) else 1)
        guess.put("fall_gravity_scale", fall, per_second / guess.keys["gravity"])
    elif descent and apex:
        ratio = apex.value / descent.value
        guess.put("fall_gravity_scale", _joined(apex, descent), ratio * ratio)
    if _falls_on_takeoff(guess.program.statements):
        guess.put("gravity_on_takeoff", Number(True, "the order of the script's steps"))
    named_cut = guess.find("jump_cut")
    is_share = named_cut and 0 < named_cut.value < 1
    guess.put("jump_cut", _written_cut(guess.program) or (named_cut if is_share else None))


def _is_set_as_speed(guess: _Guess, number: Number) -> bool:
    pattern = rf"{RISE} ?[-+]?= ?-?{re.escape(number.expression)}$"
    return any(re.search(pattern, use) for use in guess.program.uses(number.expression))


def _after(program: Program, condition: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The changes to the vertical speed in the blocks under a condition."""
    inside = math.inf
    for text, indent, _ in program.statements:
        if condition.search(text):
            inside = indent
        elif indent <= inside and text != "{":
            inside = math.inf
        if inside < math.inf and (found := SETS_RISE.search(text)):
            yield found


def _written_jump(program: Program) -> Number | None:
    for found in _after(program, JUMP_INPUT):
        if found[1] in ("", "-") and (speed := program.fold(found[2])):
            return Number(speed, f"{found[0]} in the script", found[2])
    return None


def _written_cut(program: Program) -> Number | None:
    """The share of the rise that is kept on release, if the script keeps a plain share."""
    for found in _after(program, RELEASE_INPUT):
        expression = f"y {found[1]} ({found[2]})" if found[1] else found[2]
        once, twice = (program.fold(expression, y=y, Y=y) for y in (1.0, 2.0))
        if once is not None and twice is not None and math.isclose(2 * once, twice):
            return Number(once, f"{found[0]} in the script", found[2])
    return None


def _falls_on_takeoff(statements: list[Statement]) -> bool:
    """Whether gravity is added between the jump and the move. The template's isn't."""
    steps = {"jump": JUMP_INPUT, "fall": ADDS_GRAVITY, "move": re.compile("(?i)move_?and_?slide")}
    ticked = [each for each in statements if "physics" in each.function.lower()]
    first = {
        name: next((i for i, each in enumerate(ticked) if pattern.search(each.text)), -1)
        for name, pattern in steps.items()
    }
    jump, fall, move = first.values()
    if min(first.values()) < 0:
        return False
    guards = [each.text for each in ticked[:fall] if each.indent < ticked[fall].indent][-1:]
    is_guarded = re.search(r"(?i)on_?floor|^else", " ".join([*guards, ticked[fall].text]))
    return not is_guarded and (fall - jump) % len(ticked) < (move - jump) % len(ticked)


def _guess_running(guess: _Guess) -> None:
    guess.put("run_speed", guess.find("run_speed") or _written_run(guess.program))
    acceleration, deceleration = guess.find("acceleration"), guess.find("deceleration")
    _put_rate(guess, "acceleration", acceleration)
    # One move_toward or lerp, aimed at the input's speed, slows the player as it speeds it up.
    _put_rate(guess, "deceleration", deceleration or (None if _stops_dead(guess) else acceleration))
    _put_rate(guess, "air_acceleration", guess.find("air_acceleration"))


def _written_run(program: Program) -> Number | None:
    for statement in program.statements:
        found = re.search(r"\bvelocity\.[xX] ?= ?(\w+) ?\* ?(.+)", statement.text)
        if found and (speed := program.fold(found[2])) and "dir" in found[1].lower():
            return Number(speed, f"{found[0]} in the script", found[2])
    return None


def _stops_dead(guess: _Guess) -> bool:
    stop = re.compile(r"move_toward\( ?velocity\.x, ?0(?:\.0)?, ?([\w.]+) ?\)")
    rates = (stop.search(statement.text) for statement in guess.program.statements)
    top = guess.keys.get("run_speed", math.inf)
    return any((guess.program.fold(rate[1]) or 0) >= top for rate in rates if rate)


def _put_rate(guess: _Guess, key: str, rate: Number | None) -> None:
    """How a number is used says whether it is a share, or a change a tick or a second."""
    if rate is None:
        return
    uses = guess.program.uses(rate.expression)
    blends = [use for use in uses if "lerp" in use.lower()]
    if blends or (not uses and abs(rate.value) <= 1):
        share = rate.value / (guess.fps if any("delta" in use for use in blends) else 1)
        if f"{key}_share" in keys.KEYS:
            guess.put(f"{key}_share", rate, min(share, 1.0))
    elif _is_per_tick(guess, rate):
        guess.put(key, rate, rate.value * guess.fps)
    elif abs(rate.value) >= guess.keys.get("run_speed", 0) / 2:  # less is in some other unit
        guess.put(key, rate)


def _guess_extras(guess: _Guess) -> None:
    for key in PLAIN_KEYS:
        guess.put(key, guess.find(key))
    for name in ("coyote", "jump_buffer"):
        _put_duration(guess, name)
    if (dash := guess.find("dash_speed")) and guess.find("dash"):
        _put_duration(guess, "dash")
        guess.put("dash_speed", dash)

    air_speed, switch = guess.find("air_jump_speed"), guess.find("double_jump", may_be_zero=True)
    if switch and guess.is_setting(switch.expression) and not switch.value:
        guess.account_for(switch)
    elif jumps := guess.find("jumps"):
        guess.put("air_jumps", jumps, jumps.value - 1)
    elif extra := guess.find("air_jumps"):
        guess.put("air_jumps", extra)
    else:
        guess.put("air_jumps", switch or air_speed, 1)
    if guess.keys.get("air_jumps"):
        guess.put("air_jump_speed", air_speed)


def _put_duration(guess: _Guess, name: str) -> None:
    if duration := guess.find(name):
        unit = words_of(duration.expression).split()[-1]
        frames = duration.value * guess.fps / (1000 if unit in ("ms", "msec") else 1)
        is_in_frames = unit in ("frames", "ticks") or (duration.value > 1 and frames > guess.fps)
        count = duration.value if is_in_frames else frames
        guess.put(f"{name}_frames", duration, keys.nearest_frame(min(abs(count), 1e6)))
