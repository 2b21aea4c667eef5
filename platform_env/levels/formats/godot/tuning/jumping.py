"""Gravity and the jump, from a script's numbers and the way that it uses them."""

import math
import re
from collections.abc import Iterator

from platform_env.levels.formats.godot.parsing.scripts import PROJECT_GRAVITY, Program, Statement
from platform_env.levels.formats.godot.tuning.guess import (
    DEFAULT_GRAVITY,
    Guess,
    Number,
)

RISE = r"\b(?:velocity|motion|vel)\.[yY]"
SETS_RISE = re.compile(rf"{RISE} ?([-*/]?)= ?(.+)")
ADDS_GRAVITY = re.compile(r"(?i)\b(?:velocity|motion|vel)(?:\.y)? ?(\+?)= ?(.*grav.*)")
JUMP_INPUT = re.compile(r"(?i)action_?(just_?)?pressed\(.*(jump|accept|up\b)")
RELEASE_INPUT = re.compile(r"(?i)action_?(just_?)?released\(.*(jump|accept|up\b)")


def _joined(first: Number, second: Number) -> Number:
    return Number(0.0, f"{first.source} and {second.source}", f"{first[2]} {second[2]}")


def guess_gravity(guess: Guess) -> None:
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
        guess.put("gravity", own, own.value * (guess.fps if guess.is_per_tick(own) else 1))
    elif own:
        guess.account_for(own)
    if scale:
        guess.put("gravity", scale, scale.value * guess.keys.get("gravity", DEFAULT_GRAVITY))


def guess_jump(guess: Guess) -> None:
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
        per_second = fall.value * (guess.fps if guess.is_per_tick(fall) else 1)
        guess.put("fall_gravity_scale", fall, per_second / guess.keys["gravity"])
    elif descent and apex:
        ratio = apex.value / descent.value
        guess.put("fall_gravity_scale", _joined(apex, descent), ratio * ratio)
    if _falls_on_takeoff(guess.program.statements):
        guess.put("gravity_on_takeoff", Number(True, "the order of the script's steps"))
    named_cut = guess.find("jump_cut")
    is_share = named_cut and 0 < named_cut.value < 1
    guess.put("jump_cut", _written_cut(guess.program) or (named_cut if is_share else None))


def _is_set_as_speed(guess: Guess, number: Number) -> bool:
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
