"""The engine's timers and tweens, and the ends of its animations."""

import math
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from platform_env.levels.formats.godot.parsing.resources import Resource
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.classes import EngineClass
from platform_env.levels.formats.godot.scripts.values import (
    UNKNOWN,
    Vector,
    attempt,
    is_known,
    operate,
)

if TYPE_CHECKING:
    from platform_env.levels.formats.godot.scripts.world import World

ASSUMED_SECONDS = 0.5  # of an animation, or of a wait for something unknown
MAX_STEPS_A_FRAME = 64  # of a tween
SLACK = 1e-9  # seconds
# Each eases in. Godot makes the other directions by mirroring.
CURVES: dict[str, Callable[[float], float]] = {
    "TRANS_LINEAR": lambda t: t,
    "TRANS_SINE": lambda t: 1 - math.cos(t * math.pi / 2),
    "TRANS_QUAD": lambda t: t**2,
    "TRANS_CUBIC": lambda t: t**3,
    "TRANS_QUART": lambda t: t**4,
    "TRANS_QUINT": lambda t: t**5,
    "TRANS_CIRC": lambda t: 1 - math.sqrt(1 - t * t),
}


class Change(NamedTuple):
    """What one tweener does: it waits, calls `target`, or takes a property of that to `final`."""

    seconds: float
    target: Any = None
    path: str = ""
    final: Any = None


def running(world: "World") -> tuple[tuple[Resource, Any], ...]:
    """Each timer and tween that runs, with the node whose script it serves."""
    return world.state.values.get((world.tree, "running"), ())  # type: ignore[no-any-return]


def keep_only(world: "World", owners: Collection[Any]) -> None:
    world.state.put(world.tree, "running", tuple(e for e in running(world) if e[1] in owners))


def _run(world: "World", timer: Resource, owner: Any) -> None:
    _stop(world, timer)
    world.state.put(world.tree, "running", (*running(world), (timer, owner)))


def _stop(world: "World", timer: Resource, *_: Any) -> None:
    world.state.put(world.tree, "running", tuple(e for e in running(world) if e[0] is not timer))
    world.state.put(timer, "time_left", 0.0)


def start(world: "World", timer: Resource, seconds: float = 0.0) -> None:
    if timer.type != "Timer":
        return
    if seconds:
        world.state.put(timer, "wait_time", seconds)
    _run(world, timer, getattr(timer, "parent", None))
    world.state.put(timer, "time_left", world.get(timer, "wait_time"))


def create_timer(world: "World", owner: Any, seconds: float, *_: Any) -> Resource:
    timer = Resource("Timer", {"one_shot": True})
    _run(world, timer, world.caller if owner is world.tree else owner)
    world.state.put(timer, "time_left", seconds)
    return timer


def _play(
    world: "World", player: Resource, name: Any = "", _: Any = -1, speed: Any = 1.0, *__: Any
) -> None:
    if player.type.startswith("Anim") and name != world.get(player, "current_animation"):
        _run(world, player, getattr(player, "parent", None))
        world.state.put(player, "time_left", ASSUMED_SECONDS)
        world.state.put(player, "animation", name)
        world.state.put(player, "speed", speed)
        world.set(player, "current_animation", name)


def advance(world: "World", delta: float) -> None:
    world.state.put(world.tree, "now", _now(world) + delta)
    for timer, _ in running(world):
        if timer.type == "Tween":
            attempt(_advance_tween, world, timer, delta)
            continue
        left = operate("-", world.get(timer, "time_left"), delta)
        if not is_known(left) or left > SLACK:
            world.state.put(timer, "time_left", left)
        elif timer.type != "Timer":
            _stop(world, timer)
            nodes.emit(world, timer, "animation_finished", world.get(timer, "animation"))
        else:
            world.state.put(timer, "time_left", operate("+", world.get(timer, "wait_time"), left))
            if world.get(timer, "one_shot"):
                _stop(world, timer)
            nodes.emit(world, timer, "timeout")


def _now(world: "World") -> float:
    return float(world.state.values.get((world.tree, "now"), 10.0))


def _create_tween(world: "World", _: Any) -> Resource:
    tween = Resource("Tween", {"loops": 1, "step": 0, "elapsed": 0.0, "together": False})
    world.state.put(tween, "steps", ())
    _run(world, tween, world.caller)
    return tween


def _add(world: "World", tween: Resource, change: Change) -> Resource:
    """A tween's steps follow one another, and each holds the tweeners that run together."""
    tweener, steps = Resource("Tweener"), world.get(tween, "steps")
    world.state.put(tweener, "change", change)
    joins = steps and world.state.values.get((tween, "joins"), world.get(tween, "together"))
    steps = (*steps[:-1], (*steps[-1], tweener)) if joins else (*steps, (tweener,))
    world.state.put(tween, "steps", steps)
    world.state.put(tween, "joins", world.get(tween, "together"))
    if change.path and world.state.unsure:  # it would be undone before it began
        _put(world, change, change.final)
    return tweener


def _advance_tween(world: "World", tween: Resource, delta: float) -> None:
    steps, index, loops = (world.get(tween, name) for name in ("steps", "step", "loops"))
    elapsed = world.get(tween, "elapsed") + delta
    for _ in range(MAX_STEPS_A_FRAME):
        if index == len(steps):
            if loops == 1 or not steps:
                _stop(world, tween)
                nodes.emit(world, tween, "finished")
                return
            index, loops = 0, max(loops - 1, 0)
        longest = max(_apply(world, tween, tweener, elapsed) for tweener in steps[index])
        if elapsed < longest - SLACK:
            break
        for tweener in steps[index]:
            world.state.put(tweener, "first", None)
        index, elapsed = index + 1, max(elapsed - longest, 0.0)
    for name, value in {"step": index, "loops": loops, "elapsed": elapsed}.items():
        world.state.put(tween, name, value)


def _apply(world: "World", tween: Resource, tweener: Resource, elapsed: float) -> float:
    """Bring its property up to date, and return how long it takes."""

    def option(name: str, default: Any) -> Any:
        found = world.state.values
        return found.get((tweener, name), found.get((tween, name), default))

    change, delay = world.get(tweener, "change"), option("delay", 0.0)
    if not is_known(change.seconds):
        _put(world, change, UNKNOWN)
        return ASSUMED_SECONDS
    if elapsed >= delay and not change.path:
        world.invoke(change.target)
    elif elapsed >= delay:
        first = option("first", None)
        first = option("from", _read(world, change)) if first is None else first
        world.state.put(tweener, "first", first)
        final = operate("+", first, change.final) if option("relative", False) else change.final
        share = min((elapsed - delay) / change.seconds, 1.0) if change.seconds > 0 else 1.0
        curve, ease = option("trans", EngineClass("TRANS_LINEAR")), option("ease", None)
        between = attempt(lambda: first + (final - first) * _eased(share, curve, ease))
        _put(world, change, final if share == 1 else between)
    return float(delay + change.seconds)


def _eased(share: float, curve: EngineClass, ease: EngineClass | None) -> float:
    inward = CURVES[curve.name]

    def outward(t: float) -> float:
        return 1 - inward(1 - t)

    halves = {"EASE_IN_OUT": (inward, outward), "EASE_OUT_IN": (outward, inward)}
    name = ease.name if ease else "EASE_IN_OUT"
    if name not in halves:
        return inward(share) if name == "EASE_IN" else outward(share)
    first, second = halves[name]
    return first(2 * share) / 2 if share < 0.5 else (1 + second(2 * share - 1)) / 2


def _read(world: "World", change: Change) -> Any:
    name, _, axis = change.path.partition(":")
    whole = world.get(change.target, name)
    return world.get(whole, axis) if axis else whole


def _put(world: "World", change: Change, value: Any) -> None:
    name, _, axis = change.path.partition(":")
    if axis and isinstance(whole := world.get(change.target, name), Vector):
        value = Vector(value, whole.y) if axis == "x" else Vector(whole.x, value)
    world.set(change.target, name, value)


def _option(name: str, default: Any = True) -> Callable[..., Resource]:
    def put(world: "World", tween: Resource, value: Any = default) -> Resource:
        world.state.put(tween, name, value)
        return tween

    return put


METHODS: dict[str, Callable[..., Any]] = {
    "start": start,
    "stop": _stop,
    "kill": _stop,
    "play": _play,
    "is_stopped": lambda world, timer: operate("<=", world.get(timer, "time_left"), 0),
    "get_physics_frames": lambda world, _: round(_now(world) / world.delta),
    "get_physics_ticks_per_second": lambda world, _: round(1 / world.delta),
    "create_timer": create_timer,
    "get_ticks_msec": lambda world, _: int(_now(world) * 1000),
    "get_physics_process_delta_time": lambda world, _: world.delta,
    "get_process_delta_time": lambda world, _: world.delta,
    "create_tween": _create_tween,
    "tween_property": lambda world, tween, target, path, final, seconds: _add(
        world, tween, Change(seconds, target, path, final)
    ),
    "tween_interval": lambda world, tween, seconds: _add(world, tween, Change(seconds)),
    "tween_callback": lambda world, tween, callee: _add(world, tween, Change(0.0, callee)),
    "set_loops": _option("loops", 0),
    "set_parallel": _option("together"),
    "parallel": _option("joins"),
    "chain": _option("joins", False),
    "as_relative": _option("relative"),
    "from": _option("from"),
    **{f"set_{name}": _option(name) for name in ("trans", "ease", "delay")},
    **{name: _option(name) for name in ("bind_node", "set_process_mode", "set_pause_mode")},
}
