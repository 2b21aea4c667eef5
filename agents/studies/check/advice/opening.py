"""Changes that open a way where a level has no route."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby

import numpy as np

from platform_env.agents.studies.check import rects
from platform_env.agents.studies.check.advice.candidates import Series, Surroundings, Trouble
from platform_env.agents.studies.check.advice.changes import Change, changed, preference
from platform_env.agents.studies.check.advice.trials import Trial, Trials
from platform_env.agents.studies.check.stretches import above, with_goals
from platform_env.errors import InputError
from platform_env.levels import Box, Level
from platform_env.levels.model import Point, Rect
from platform_env.sim.records import Array
from platform_env.solver.game import Game

FURTHER_TILES = 2  # larger than a change that only gets further, to look for one that wins
MOST_LOWERED_TILES, SPARE_TILES = 4, 0.5  # of a pickup


def openings(trial: Trial, trials: Trials) -> Iterator[list[Change]]:
    """The smallest changes that give a route or, if it is blocked again later, go further."""
    reach, miss = trial.solution.reach, trial.solution.nearest_miss
    if reach is None:
        return
    yield from ([change] for change in _lowerings(trial, trials))
    places = np.array(reach.places)
    aimed = _aimed(trial)
    end = (miss.x + miss.dx, miss.y + miss.dy) if miss else _nearest_goal(aimed, places)
    trouble = Trouble(reach.furthest, end, places)
    surroundings = Surroundings(trial.level, trouble, trials.question)
    further = _further(aimed, trials, surroundings, trouble)
    level = trial.level
    adjustments = _smallest(level, trials, surroundings.adjustments(), further)
    if adjustments and not trials.has_route(changed(level, adjustments[:1])):
        # A hole that wins at once is better than a change that only gets further, as onto a roof.
        holes = _smallest(level, trials, surroundings.ways_through(), further)
        yield [hole for hole in holes if trials.has_route(changed(level, [hole]))]
    yield adjustments
    yield _smallest(level, trials, surroundings.last_resorts(), further)


def _missed(trial: Trial) -> list[Box]:
    places = {(each.x, each.y) for each in trial.solution.out_of_reach}
    return [box for box in trial.level.pickups if rects.centre(box.rect) in places]


def _lowerings(trial: Trial, trials: Trials) -> Iterator[Change]:
    """Of each needed pickup that hangs too high, until it is in reach with some height to spare."""
    level, tile = trial.level, trial.level.tile_size
    floors = [box.rect for box in level.boxes if box.kind in ("solid", "one_way")]
    for pickup in _missed(trial):
        x, y, width, height = pickup.rect
        if trials.has_route(with_goals(level, [pickup.rect])):  # the fault is the way on from it
            continue
        for tiles in range(1, MOST_LOWERED_TILES + 1):
            rect = (x, y + tiles * tile, width, height)
            if any(rects.overlap(rect, floor) for floor in floors):
                break
            higher = (x, rect[1] - SPARE_TILES * tile, width, height)
            if trials.has_route(with_goals(level, [higher])):
                lowered = pickup._replace(rect=rect)
                yield Change("move_down", "pickup", pickup.rect, 1, drops=pickup, adds=lowered)
                break


def _aimed(trial: Trial) -> Level:
    """The level, with any needed pickups that are out of reach as its goals."""
    level, missed = trial.level, [box.rect for box in _missed(trial)]
    if missed or level.collect:
        return with_goals(level, missed or [box.rect for box in level.pickups])
    return level


def _smallest(
    level: Level, trials: Trials, series: list[Series], further: list[Rect]
) -> list[Change]:
    candidates = sorted(dict.fromkeys(chain(*series)), key=preference)
    advancing: list[Change] = []
    for tiles, alike in groupby(candidates, key=lambda change: change.tiles):
        if advancing and tiles > advancing[0].tiles + FURTHER_TILES:
            break
        winning: list[Change] = []
        for change in alike:
            with suppress(InputError):
                edited = changed(level, [change])
                if trials.has_route(with_goals(edited, further)):
                    (winning if trials.has_route(edited) else advancing).append(change)
        if winning:
            return winning
    return advancing


def _further(level: Level, trials: Trials, near: Surroundings, trouble: Trouble) -> list[Rect]:
    """Goals that show progress: the level's, its keys, and new floors that are nearer to them."""
    game, tile = Game(level, trials.question.tuning), level.tile_size

    def distance(place: Point) -> float:
        x, y = np.subtract(place, np.multiply(game.body, (0.5, 1)))
        return float(game.distance_to_goal(x, y))

    def is_new(rect: Rect) -> bool:
        return bool(rects.distances(rect, trouble.places).min() > tile / 2)

    floors = [
        above(place, game.body)
        for place in near.footholds()
        if is_new((*place, 0, 0))
        and (
            distance(place) < distance(trouble.start)
            or np.hypot(*np.subtract(place, trouble.end)) < 1.5 * tile
        )
    ]
    keys = [
        box.rect for box in level.boxes if (box.kind == "key" or box.gives) and is_new(box.rect)
    ]
    return [*(box.rect for box in level.boxes if box.kind == "goal"), *keys, *floors]


def _nearest_goal(level: Level, places: Array) -> Point:
    goals = (box.rect for box in level.boxes if box.kind == "goal")
    return rects.centre(min(goals, key=lambda rect: rects.distances(rect, places).min()))
