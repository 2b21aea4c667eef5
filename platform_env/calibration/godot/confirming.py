"""Playing one of our routes in the game itself."""

from collections.abc import Iterator, Mapping
from typing import Any

from platform_env.calibration.godot.endings import ending_of
from platform_env.calibration.godot.engine import Engine, Result
from platform_env.calibration.godot.measuring import Measured
from platform_env.levels.interpret.shapes import gap
from platform_env.sim.actions import ACTIONS, NOTHING, Buttons
from platform_env.solver.route import Route

WAYS = ("cues", "steering", "frames")  # of following it, which scripts/playing.gd describes
NEAR_GOAL_BODIES = 1.0


def wins_in_game(engine: Engine, measured: Measured, route: Route) -> bool:
    findings = measured.roles.findings
    job = measured.survey.job(
        "route",
        route=list(_frames(measured, route)),
        run_buttons=measured.player.controls.run_buttons,
        stride=float(route.game.physics["run_speed"]),
        prompts=[
            {"target": n, "press": each.press} for n, each in enumerate(findings) if each.press
        ],
    )
    return any(_is_win(engine.run(job | {"follow": way}), measured) for way in WAYS)


def _frames(measured: Measured, route: Route) -> Iterator[list[Any]]:
    """For each: the game's actions, and before it the body's left side and whether it stands."""
    delays, ruler = measured.player.fitted.delays, route.game.level.ruler
    for frame in range(-max(delays.values(), default=0), len(route.actions)):
        player = route.players[max(frame, 0)]
        x, _ = ruler.to_editor((float(player["x"]), 0.0))
        actions = measured.player.controls.pressing(_early(route, frame, delays))
        yield [actions, round(x, 3), bool(player["grounded"])]


def _early(route: Route, frame: int, delays: Mapping[str, int]) -> Buttons:
    """Each button as much sooner as the game answers it late."""
    frames = (frame + delays.get(button, 0) for button in ("run", "jump", "dash"))
    last = len(route.actions) - 1
    run, jump, dash = (ACTIONS[route.actions[min(n, last)] if n >= 0 else NOTHING] for n in frames)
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
