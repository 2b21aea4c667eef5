"""Players as games write them, in many styles. None shares any code with the simulation.

Each is a generator that is sent the buttons of a frame, and yields the position after it. The floor
is at FLOOR, and walls stop x at 0 and at WALL.
"""

import math
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from platform_env.calibration.playback import Playback
from platform_env.calibration.recording import BUTTONS, Recording, actions_of
from platform_env.tuning.inheritance import Units
from platform_env.tuning.keys import KEYS

FLOOR, WALL, START, DT = 500, 900, 450, 1 / 60
SHAFT = 260  # between the wall jumper's walls
MARGIN = 1e-7


def towards(value, target, step):
    return target if abs(target - value) <= step else value + math.copysign(step, target - value)


class Body:
    """What an engine's move-and-slide does, in a room."""

    def __init__(self, width=WALL):
        self.x, self.y, self.vx, self.vy, self.width = width / 2, FLOOR, 0.0, 0.0, width
        self.on_floor, self.wall = True, 0

    def touched(self):
        return (self.x >= self.width - MARGIN) - (self.x <= MARGIN)

    def slide(self, dt=DT):
        self.x, self.y = self.x + self.vx * dt, self.y + self.vy * dt
        self.wall = self.touched()
        if self.wall:
            self.x, self.vx = min(max(self.x, 0), self.width), 0.0
        self.on_floor = self.y >= FLOOR
        if self.on_floor:
            self.y, self.vy = FLOOR, 0.0
        return self.x, self.y


def pygame_tutorial():
    """A Rect, which holds whole numbers."""
    x, y, fall, in_air, place = START, FLOOR, 0, False, None
    while True:
        keys = yield place
        if keys.jump and not in_air:
            fall, in_air = -11, True
        fall = min(fall + 0.75, 10)
        x, y = min(max(x + 5 * keys.axis, 0), WALL), int(y + fall)
        if y >= FLOOR and fall >= 0:
            y, fall, in_air = FLOOR, 0, False
        place = x, y


def godot_template():
    body, place = Body(), None
    while True:
        keys = yield place
        if not body.on_floor:
            body.vy += 980 * DT
        if keys.pressed and body.on_floor:
            body.vy = -400
        body.vx = keys.axis * 300 if keys.axis else towards(body.vx, 0, 300)
        place = body.slide()


def lerp_and_cut():
    body, place = Body(), None
    while True:
        keys = yield place
        body.vx += (keys.axis * 220 - body.vx) * (0.2 if keys.axis else 0.1)
        if keys.pressed and body.on_floor:
            body.vy = -560
        if keys.released and body.vy < 0:
            body.vy *= 0.45
        body.vy += 1500 * DT
        place = body.slide()


def unity_better_jump():
    """In metres at 50 Hz, with y up."""
    body, place, dt, metre = Body(), None, 0.02, 32
    while True:
        keys = yield place
        if keys.pressed and body.on_floor:
            body.vy = -9 * metre
        scale = 2.5 if body.vy > 0 else 2 if body.vy < 0 and not keys.jump else 1
        body.vy += 9.81 * 2 * metre * scale * dt
        body.vx = keys.axis * 6.5 * metre
        x, y = body.slide(dt)
        place = x / metre, (FLOOR - y) / metre - 2.48


def double_jumper():
    body, place, jumps, buffer = Body(), None, 0, 0.0
    while True:
        keys = yield place
        jumps = 1 if body.on_floor else jumps
        buffer = 0.11 if keys.pressed else buffer - DT
        if buffer > 0 and body.on_floor:
            body.vy, buffer = -330, 0
        elif keys.pressed and jumps:
            body.vy, jumps, buffer = -270, 0, 0
        body.vy = min(body.vy + 900 * DT, 310)
        body.vx = towards(body.vx, keys.axis * 140, (800 if keys.axis else 1100) * DT)
        place = body.slide()


def wall_jumper():
    body, place, locked = Body(SHAFT), None, 0
    while True:
        keys = yield place
        wall, locked = body.touched(), locked * (not body.on_floor)
        if keys.pressed and body.on_floor:
            body.vy = -9.5
        elif keys.pressed and wall:
            body.vx, body.vy, locked = -wall * 5.5, -8.5, 9
        if locked:
            locked -= 1
        else:
            body.vx = towards(body.vx, keys.axis * 4, 0.6)
        body.vy += 0.42
        if wall * keys.axis > 0:
            body.vy = min(body.vy, 1.5)
        place = body.slide(1)


def held_jump():
    """The jump keeps its speed while held, and hangs at the top."""
    body, place, timer = Body(), None, 0
    while True:
        keys = yield place
        grip = 1 if body.on_floor and not keys.pressed else 0.65
        body.vx = towards(body.vx, keys.axis * 180, 2000 * grip * DT)
        half = 0.5 if abs(body.vy) < 80 and keys.jump else 1
        body.vy = towards(body.vy, 320, 1800 * half * DT)
        timer = timer - 1 if keys.jump else 0
        if keys.pressed and body.on_floor:
            timer = 12
        if timer > 0:
            body.vy = -210
        place = body.slide()


def dasher():
    body, place, dash, facing, can_dash = Body(), None, 0, 1, True
    while True:
        keys = yield place
        facing = keys.axis or facing
        can_dash |= body.on_floor and not dash
        if keys.dash_pressed and can_dash and not dash:
            dash, can_dash, body.vx, body.vy = 10, False, facing * 620, 0
        if dash:
            dash -= 1
        else:
            if keys.pressed and body.on_floor:
                body.vy = -480
            body.vx, body.vy = keys.axis * 200, body.vy + 1250 * DT
        place = body.slide()


def rounded_for_drawing():
    """Floats inside, but the recording has the sprite's whole pixels."""
    body, place = Body(), None
    while True:
        keys = yield place
        if keys.pressed and body.on_floor:
            body.vy = -7.3
        body.vy += 0.31
        body.vx = towards(body.vx, keys.axis * 3.4, 0.35)
        place = tuple(map(round, body.slide(1)))


def state_machine():
    """It moves before it reads the buttons, and falls faster than it rises."""
    body, place, state = Body(), None, "ground"
    while True:
        keys = yield place
        place = body.slide()
        body.vx = keys.axis * 170
        if state != "ground" and body.on_floor:
            state = "ground"
        if state == "ground" and keys.pressed:
            state, body.vy = "rise", -2 * 70 / 0.38
        elif state == "rise":
            if keys.released:
                body.vy = max(body.vy, -120)
            body.vy += 2 * 70 / 0.38**2 * DT
            state = "fall" if body.vy > 0 else state
        elif state == "fall":
            body.vy += 2 * 70 / 0.3**2 * DT


def scratch_project():
    """At 30 Hz with y up, and friction that multiplies the speed on every frame."""
    x, y, across, up, place = 0.0, -120.0, 0.0, 0.0, None
    while True:
        keys = yield place
        across = (across + 1.5 * keys.axis) * 0.8
        up = 13 if keys.jump and y == -120 else up
        up -= 1.2
        x, y = x + across, y + up
        if y < -120:
            y, up = -120.0, 0.0
        place = x, y


def slippery_runner():
    """A running jump goes higher, and the air has little grip."""
    body, place = Body(), None
    while True:
        keys = yield place
        if keys.pressed and body.on_floor:
            body.vy, body.on_floor = -(6.2 + 0.3 * abs(body.vx)), False
        rate = (0.16 if keys.axis else 0.11) if body.on_floor else 0.07
        body.vx = towards(body.vx, keys.axis * 3.6, rate)
        body.vy = min(body.vy + (0.21 if keys.jump and body.vy < 0 else 0.55), 6)
        place = body.slide(1)


def triple_jumper():
    """Gravity comes first, so each jump's first frame has none."""
    body, place, used = Body(), None, 0
    while True:
        keys = yield place
        body.vy += 1100 * DT * (1.6 if body.vy > 0 else 1)
        used *= not body.on_floor
        if keys.pressed and used < 3:
            body.vy, used = -365, used + 1
        body.vx += (keys.axis * 190 - body.vx) * (1 - math.exp(-12 * DT))
        place = body.slide()


def drifting_hopper():
    """Nothing slows it in the air, and letting go ends the rise."""
    body, place = Body(), None
    while True:
        keys = yield place
        if keys.pressed and body.on_floor:
            body.vy, body.on_floor = -430, False
        if keys.released and body.vy < 0:
            body.vy = 0
        if keys.axis or body.on_floor:
            body.vx = towards(body.vx, keys.axis * 160, 900 * DT)
        body.vy += 1000 * DT
        place = body.slide()


# Each with its frames a second, and the pixels in its unit.
CONTROLLERS = {
    each.__name__: SimpleNamespace(play=each, fps=fps, scale=scale)
    for each, fps, scale in (
        (pygame_tutorial, 60, 1),
        (godot_template, 60, 1),
        (lerp_and_cut, 60, 1),
        (unity_better_jump, 50, 32),
        (double_jumper, 60, 1),
        (wall_jumper, 60, 1),
        (held_jump, 60, 1),
        (dasher, 60, 1),
        (rounded_for_drawing, 60, 1),
        (state_machine, 60, 1),
        (scratch_project, 30, 1),
        (slippery_runner, 60, 1),
        (triple_jumper, 60, 1),
        (drifting_hopper, 60, 1),
    )
}


def mashing(frames, seed, dash=False):
    """Buttons held and let go for a person's lengths of time, after a moment's rest."""
    draw = random.Random(seed)

    def column(values, lengths):
        held = [0] * 5
        while len(held) < frames:
            held += [draw.choice(values)] * draw.choice(lengths)
        return np.array(held[:frames])

    axis, held = column((-1, 0, 1), (8, 20, 45, 70)), dict.fromkeys(BUTTONS, np.zeros(frames, int))
    held |= {"left": (axis < 0) * 1, "right": (axis > 0) * 1}
    held["jump"] = column((0, 1), (3, 6, 10, 17, 30))
    return held | ({"dash": column((0, 0, 0, 1), (4, 9, 25))} if dash else {})


def path_of(play, held):
    player, path = play(), []
    next(player)
    for frame, jump in enumerate(held["jump"]):
        before, dash = held["jump"][max(frame - 1, 0)], held["dash"][max(frame - 1, 0) : frame + 1]
        keys = SimpleNamespace(
            axis=int(held["right"][frame] - held["left"][frame]),
            jump=jump,
            pressed=jump > before,
            released=jump < before,
            dash_pressed=dash[-1] > dash[0],
        )
        path.append(player.send(keys))
    return np.array(path, float)


def record(name, seconds, seed):
    controller = CONTROLLERS[name]
    held = mashing(seconds * controller.fps, seed, dash=name == "dasher")
    return Recording.of(actions_of(held), path_of(controller.play, held) * controller.scale)


def error_on_other_buttons(name, fitted, seed):
    """The most px by which the fitted tuning strays from the controller in five seconds."""
    walls = {"wall_jumper": (0, SHAFT), "scratch_project": (None, None)}.get(name, (0, WALL))
    return error_on(replace(record(name, 5, seed), walls=walls), fitted)


def error_on(recording, fitted):
    tuning, units = fitted.tuning, Units.of(fitted.tuning)
    keys = (key for key in tuning if key in KEYS and key not in ("width", "height"))
    values = {key: tuning[key] / units.per_frame_divisor(key) for key in keys}
    values |= {f"{button}_delay": frames for button, frames in fitted.delays.items()}
    return float(np.hypot(*Playback(recording, units.fps).misses([values], 0.0)[0].T).max())


def table(play=godot_template, frames=900):
    """A recording, as its file holds it."""
    held = mashing(frames, 0)
    rows = zip(
        held["left"], held["right"], held["jump"], *path_of(play, held).T.round(3), strict=True
    )
    return "left,right,jump,x,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
