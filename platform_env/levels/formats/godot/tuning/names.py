"""The names that scripts give to the numbers of a tuning."""

import re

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
