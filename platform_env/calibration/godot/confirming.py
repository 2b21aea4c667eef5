"""Playing our routes in the game itself, and mending one that loses there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from platform_env.calibration.godot.endings import ending_of
from platform_env.calibration.godot.engine import Engine, Result
from platform_env.calibration.godot.measuring import Measured
from platform_env.calibration.godot.mending import Frame, Play, edits_of, presses_of
from platform_env.levels.interpret.shapes import gap
from platform_env.sim.actions import ACTIONS, NOTHING, Buttons
from platform_env.solver.route import Route

WAYS = ("cues", "steering", "frames")  # of following it, which scripts/routes.gd describes
NEAR_GOAL_BODIES = 1.0
GOAL_PROMPT_SECONDS = 0.5  # before the end; a door may punish a player who tries it too soon
MENDING_SECONDS = 900  # of the game's time, for one level


def winning_play(engine: Engine, measured: Measured, routes: Iterable[Route]) -> Result | None:
    """What scripts/routes.gd saw of a play that won, if one does."""
    plays, stride = list[Play](), 0.0

    def play(frames: list[Frame], way: str) -> Play:
        job = measured.survey.job(
            "route",
            route=[[measured.player.controls.pressing(f.buttons), *f[1:]] for f in frames],
            run_buttons=measured.player.controls.run_buttons,
            prompts=list(_prompts(measured, engine.fps)),
        )
        return Play(frames, way, engine.run(job | {"follow": way, "stride": stride, "watch": True}))

    for route in routes:
        frames, stride = list(_frames(measured, route)), float(route.game.physics["run_speed"])
        for way in WAYS:
            plays.append(play(frames, way))
            if _is_win(plays[-1].result, measured):
                return plays[-1].result
    best = min(plays, key=lambda each: each.frames_left / len(each.frames))
    left = MENDING_SECONDS * engine.fps
    edits, presses = edits_of(best, measured, engine.fps), len(presses_of(best.frames))
    while left > 0 and (edit := next(edits, None)):
        other = play(*edit)
        left -= len(other.result.get("path", ())) + 4 * engine.fps
        if _is_win(other.result, measured):
            is_added = len(presses_of(other.frames)) > presses
            return other.result | {"needs_a_jump": is_added}
        if other.frames_left < best.frames_left - engine.fps / 4:
            best, edits = other, edits_of(other, measured, engine.fps)
    return None


def _prompts(measured: Measured, fps: int) -> Iterator[dict[str, object]]:
    for index, each in enumerate(measured.roles.findings):
        if each.press:
            last = {"last_frames": GOAL_PROMPT_SECONDS * fps} if each.role == "goal" else {}
            yield {"target": index, "press": each.press, **last}


def _frames(measured: Measured, route: Route) -> Iterator[Frame]:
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
    for frame, (this, dash) in enumerate(pairwise(actions)):
        if dash.dash > this.dash and dash.direction:  # a game may dash the way that it last faced
            actions[frame] = this._replace(direction=dash.direction)
    for frame in range(-max(delays.values(), default=0), len(actions)):
        player = route.players[max(frame, 0)]
        x, y = ruler.to_editor((float(player["x"]), float(player["y"])))
        buttons = _early(actions, frame, delays)
        yield Frame(buttons, round(x, 3), round(y, 3), bool(player["grounded"]), frame)


def _early(actions: Sequence[Buttons], frame: int, delays: Mapping[str, int]) -> Buttons:
    """Each button as much sooner as the game answers it late."""
    frames = (frame + delays.get(button, 0) for button in ("run", "jump", "dash"))
    last = len(actions) - 1
    run, jump, dash = (actions[min(n, last)] if n >= 0 else ACTIONS[NOTHING] for n in frames)
    return dash._replace(direction=run.direction, jump=jump.jump)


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
