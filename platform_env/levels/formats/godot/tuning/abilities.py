"""Coyote time, the buffer, air jumps, the dash, and the keys that a name alone gives."""

from platform_env.levels.formats.godot.tuning.guess import Guess
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.tuning import keys

PLAIN_KEYS = (
    *("air_speed", "max_fall_speed", "fall_gravity_scale", "release_gravity_scale"),
    *("wall_jump_speed", "wall_jump_push", "wall_slide_speed", "climb_speed", "stomp_speed"),
)


def guess_abilities(guess: Guess) -> None:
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


def _put_duration(guess: Guess, name: str) -> None:
    if duration := guess.find(name):
        unit = words_of(duration.expression).split()[-1]
        frames = duration.value * guess.fps / (1000 if unit in ("ms", "msec") else 1)
        is_in_frames = unit in ("frames", "ticks") or (duration.value > 1 and frames > guess.fps)
        count = duration.value if is_in_frames else frames
        guess.put(f"{name}_frames", duration, keys.nearest_frame(min(abs(count), 1e6)))
