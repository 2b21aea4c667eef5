"""Playing our routes in the game itself, and mending one that loses there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from platform_env.calibration.godot.endings import ending_of
from platform_env.calibration.godot.engine import Engine, Result
from platform_env.calibration.godot.measuring import Measured
from platform_env.levels.interpret.shapes import Shape, extent, gap
from platform_env.sim.actions import ACTIONS, NOTHING, Buttons
from platform_env.solver.route import Route

WAYS = ("cues", "steering", "frames")  # of following it, which scripts/routes.gd describes
NEAR_GOAL_BODIES = 1.0
GOAL_PROMPT_SECONDS = 0.5  # before the end; a door may punish a player who tries it too soon
MENDING_SECONDS = 900  # of the game's time, for one level
SHIFTS = (-0.03, 0.03, -0.07, 0.07, -0.12, 0.12)  # s, of a jump or a dash
WAITS = (0.3, 0.7, 1.3, 2.0)  # s
BACK = (0.1, 1.0, 2.0)  # s before the place where it was lost, at which to wait
HOPS = (0.15, 0.35)  # s, likewise
HOP_SECONDS = 0.3
LONGEST_WAIT = 25.0  # s


class _Frame(NamedTuple):
    """The buttons, and before them the body's corner and whether it stands."""

    buttons: Buttons
    x: float
    y: float
    is_standing: bool
    time: int  # the frame for which it was planned


class _Play(NamedTuple):
    frames: list[_Frame]
    way: str
    result: Result

    @property
    def frames_left(self) -> int:
        return len(self.frames) - int(self.result.get("reached", 0))


def winning_play(engine: Engine, measured: Measured, routes: Iterable[Route]) -> Result | None:
    """What scripts/routes.gd saw of a play that won, if one does."""
    plays, stride = list[_Play](), 0.0

    def play(frames: list[_Frame], way: str, *, watch: bool = False) -> _Play:
        job = measured.survey.job(
            "route",
            route=[[measured.player.controls.pressing(f.buttons), *f[1:]] for f in frames],
            run_buttons=measured.player.controls.run_buttons,
            prompts=list(_prompts(measured, engine.fps)),
        )
        return _Play(
            frames, way, engine.run(job | {"follow": way, "stride": stride, "watch": watch})
        )

    for route in routes:
        frames, stride = list(_frames(measured, route)), float(route.game.physics["run_speed"])
        for way in WAYS:
            plays.append(play(frames, way, watch=True))
            if _is_win(plays[-1].result, measured):
                return plays[-1].result
    best = min(plays, key=lambda each: each.frames_left / len(each.frames))
    way, left = best.way.replace("frames", "cues"), MENDING_SECONDS * engine.fps
    edits, presses = _edits(best, measured, engine.fps), len(_presses(best.frames))
    while left > 0 and (edited := next(edits, None)):
        other = play(edited, way)
        left -= len(other.result.get("path", ())) + 4 * engine.fps
        if _is_win(other.result, measured):
            is_added = len(_presses(edited)) > presses
            return play(edited, way, watch=True).result | {"needs_a_jump": is_added}
        if other.frames_left < best.frames_left - engine.fps / 4:
            best, edits = other, _edits(other, measured, engine.fps)
    return None


def _prompts(measured: Measured, fps: int) -> Iterator[dict[str, object]]:
    for index, each in enumerate(measured.roles.findings):
        if each.press:
            last = {"last_frames": GOAL_PROMPT_SECONDS * fps} if each.role == "goal" else {}
            yield {"target": index, "press": each.press, **last}


def _frames(measured: Measured, route: Route) -> Iterator[_Frame]:
    delays, ruler = measured.player.fitted.delays, route.game.level.ruler
    actions = [ACTIONS[action] for action in route.actions]
    if measured.player.controls.has_one_button:  # so a press that does nothing here would act there
        dashes = route.players["dash_left"]
        actions = [
            each._replace(
                jump=frame in route.take_offs, dash=bool(dashes[frame + 1] > dashes[frame])
            )
            for frame, each in enumerate(actions)
        ]
    for frame in range(-max(delays.values(), default=0), len(actions)):
        player = route.players[max(frame, 0)]
        x, y = ruler.to_editor((float(player["x"]), float(player["y"])))
        buttons = _early(actions, frame, delays)
        yield _Frame(buttons, round(x, 3), round(y, 3), bool(player["grounded"]), frame)


def _early(actions: Sequence[Buttons], frame: int, delays: Mapping[str, int]) -> Buttons:
    """Each button as much sooner as the game answers it late."""
    frames = (frame + delays.get(button, 0) for button in ("run", "jump", "dash"))
    last = len(actions) - 1
    run, jump, dash = (actions[min(n, last)] if n >= 0 else ACTIONS[NOTHING] for n in frames)
    return dash._replace(direction=run.direction, jump=jump.jump)


def _edits(lost: _Play, measured: Measured, fps: int) -> Iterator[list[_Frame]]:
    """As a person would try again: a press sooner or later, a wait, or a hop over what was met."""
    frames, reached = lost.frames, len(lost.frames) - lost.frames_left
    presses = sorted((n, button) for button in ("jump", "dash") for n in _presses(frames, button))
    before = [press for press in presses if press[0] < reached - fps / 10][-1:]
    after = [press for press in presses if reached - fps / 10 <= press[0] < reached + fps][:2]
    late = lost.result.get("reached_at", 0) - frames[reached].time
    for period in _periods_near(measured, frames[reached : reached + 2 * fps]) if late else ():
        for back in BACK:  # until what moves is again where the route has it
            yield _with_wait(frames, reached - round(back * fps), round(-late % (period * fps)))
    for seconds in SHIFTS:
        for press in after or before:
            yield _shifted(frames, *press, round(seconds * fps))
    for back in BACK:
        for seconds in WAITS:
            yield _with_wait(frames, reached - round(back * fps), round(seconds * fps))
    for seconds in HOPS:
        first = max(reached - round(seconds * fps), 0)
        yield _with_button(frames, range(first, first + round(HOP_SECONDS * fps)), jump=True)
    for seconds in SHIFTS if after else ():
        for press in before:
            yield _shifted(frames, *press, round(seconds * fps))


def _presses(frames: list[_Frame], button: str = "jump") -> list[int]:
    held = [getattr(each.buttons, button) for each in frames]
    return [n for n in range(1, len(held)) if held[n] > held[n - 1]]


def _periods_near(measured: Measured, frames: list[_Frame]) -> list[float]:
    """The seconds in which the things repeat that come near these frames."""
    size, periods = measured.survey.body[2:], set[float]()
    for thing in (each for each in measured.level.things if each.track or each.active):
        stops = thing.track or ((0, 0, 0),)
        swept = extent(Shape(p).moved(dx, dy) for p in thing.shapes for _, dx, dy in stops)
        if any(gap(swept, (each.x, each.y, *size)) < max(size) for each in frames):
            periods.add(thing.period_seconds or thing.track[-1][0])
    return sorted(period for period in periods if period < LONGEST_WAIT)


def _with_wait(frames: list[_Frame], before: int, length: int) -> list[_Frame]:
    stop = next((n for n in range(before, 0, -1) if frames[n].is_standing), 0)
    waiting = frames[stop]._replace(buttons=ACTIONS[NOTHING])
    return [*frames[:stop], *[waiting] * length, *frames[stop:]]


def _shifted(frames: list[_Frame], press: int, button: str, by: int) -> list[_Frame]:
    ends = (n for n in range(press, len(frames)) if not getattr(frames[n].buttons, button))
    end = next(ends, len(frames))
    around = range(press + min(by, 0) - 1, end + max(by, 0) + 1)
    released = _with_button(frames, around, **{button: False})
    return _with_button(released, range(press + by, end + by), **{button: True})


def _with_button(frames: list[_Frame], span: range, **held: bool) -> list[_Frame]:
    return [
        each._replace(buttons=each.buttons._replace(**held)) if number in span else each
        for number, each in enumerate(frames)
    ]


def _is_win(result: Result, measured: Measured) -> bool:
    """It must reach a goal, and end as it did when the player was put in that goal."""
    survey, findings = measured.survey, measured.roles.findings
    reach = NEAR_GOAL_BODIES * max(survey.body[2:])

    def reaches(index: int, within: float) -> bool:
        bodies = enumerate((x, y, *survey.body[2:]) for x, y in result.get("path", ()))
        return any(gap(body, survey.bounds(index, frame)) < within for frame, body in bodies)

    for index, win in measured.roles.wins.items():
        names = () if index is None else survey.things[index].names
        ending = ending_of(result, {}, survey, names, may_be_hurt=True)
        is_alike = ending in ("wins", "leaves") and result.get("scene") == win.get("scene")
        if is_alike and (index is None or reaches(index, reach)):
            return True
    return any(reaches(n, 0) for n in measured.roles.having("goal") if findings[n].is_by_name)
