"""A solution drawn over its level: the route and its windows, or the reach and the miss."""

from platform_env.expert.windows import LONGEST_SECONDS
from platform_env.levels import Level
from platform_env.levels.model import Point
from platform_env.render import Overview, colours
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.solution import Miss, Reach, Solution
from platform_env.tuning import Tuning

COMFORTABLE_SECONDS = 0.16  # a window under this is drawn as tight


def picture_of(solution: Solution, level: Level, tuning: Tuning | None = None) -> Overview:
    game = Game(level, tuning)
    overview = Overview(level, f"{level.name}: {solution.verdict.replace('_', ' ')}", game.body)
    if solution.actions:
        _draw_route(overview, Route(game, solution.actions), solution)
    if solution.reach:
        _draw_reach(overview, solution.reach)
    if solution.nearest_miss:
        _draw_miss(overview, solution.nearest_miss)
    if solution.out_of_reach:
        overview.add_dots([(each.x, each.y) for each in solution.out_of_reach], colours.RED)
        overview.add_note("pickups that can't be had", colours.RED)
    for number, doubt in enumerate(solution.doubts, start=1):
        overview.add_area(doubt.rects, colours.RED, 0.5)
        for x, y, width, _ in doubt.rects[:1]:
            overview.add_label((x + width / 2, y), f"doubt {number}", colours.RED)
        overview.add_note(f"doubt {number}: {doubt.what} {doubt.effect}", colours.RED)
    overview.add_note(solution.reason)
    return overview


def _draw_route(overview: Overview, route: Route, solution: Solution) -> None:
    game = route.game
    overview.add_line([game.feet(player["x"], player["y"]) for player in route.players])
    overview.add_note("the route of the feet", colours.BLUE)
    legend = {}
    for jump in solution.jumps:
        colour = colours.BLUE
        if jump.window_frames is not None and jump.window_start is not None:
            is_tight = jump.window_frames < COMFORTABLE_SECONDS * game.fps
            colour = colours.ORANGE if is_tight else colours.GREEN
            legend[colour] = f"under {1000 * COMFORTABLE_SECONDS:g} ms" if is_tight else "wider"
            players = game.play(route.approach(jump.frame, jump.window_frames)).players
            stretch = players[jump.window_start :][: jump.window_frames]
            overview.add_line([game.feet(each["x"], each["y"]) for each in stretch], colour, 6)
            or_more = "+" * (jump.window_frames >= round(LONGEST_SECONDS * game.fps))
            overview.add_label((jump.x, jump.y), f"{jump.window_frames}{or_more}")
        overview.add_dots([(jump.x, jump.y)], colour)
    for colour, width in legend.items():
        overview.add_note(f"where jump can be pressed, and on how many frames: {width}", colour)


def _draw_reach(overview: Overview, reach: Reach) -> None:
    side = reach.spacing
    overview.add_area([(x - side / 2, y - side / 2, side, side) for x, y in reach.places])
    overview.add_note("where the feet can get to", colours.GREEN)


def _draw_miss(overview: Overview, miss: Miss) -> None:
    ends: list[Point] = [(miss.x, miss.y), (miss.x + miss.dx, miss.y + miss.dy)]
    overview.add_line(ends, colours.ORANGE, 3)
    overview.add_dots(ends[:1], colours.ORANGE)
    how = {"hazard": "too low", "gap": "too small"}.get(miss.what, "short")
    overview.add_label(ends[1], f"{round(miss.pixels, 2):g} px {how}")
    overview.add_note("the nearest miss", colours.ORANGE)
