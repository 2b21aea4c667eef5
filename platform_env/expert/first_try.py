"""How likely a newcomer is to lapse on a route, and where. docs/first-try.md gives the model."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from platform_env.expert.passing import STEP_TILES, Cause, Passage, passage
from platform_env.sim.records import Array
from platform_env.solver.game import Game


class Lapse(NamedTuple):
    causes: tuple[Cause, ...]
    reach_tiles: float  # along the route, before and after
    per_tile: float  # the rate of fatal lapses within that reach


# benchmarks/people.py fits the rates to people's plays.
LAPSES = (
    Lapse(("gap", "hazard"), 1, 0.0257),
    Lapse(("enemy",), 3, 0.0133),
    Lapse(("gap", "hazard", "enemy"), 10, 0.0027),
)


class Danger(NamedTuple):
    x: float
    y: float
    cause: Cause
    deaths: float  # the share of first lives that a lapse ends there


class FirstTry(NamedTuple):
    survival: float  # the chance that lapses leave a life; times the expert's rate, first_try_rate
    places: tuple[Danger, ...]  # the deadliest first


def first_try(game: Game, actions: Sequence[int]) -> FirstTry:
    """`actions` are those of a winning route, one for each frame."""
    route = passage(game, actions)
    rates = exposures(route) @ [lapse.per_tile for lapse in LAPSES]
    alive = np.exp(-np.append(0, rates.cumsum()))
    starts = np.flatnonzero(np.diff(route.checkpoints, prepend=-1))
    sections = np.exp(-np.add.reduceat(rates, starts))
    return FirstTry(_with_lives(sections, game.level.lives), _places(route, -np.diff(alive)))


def exposures(route: Passage) -> Array:
    """(points, LAPSES): the tiles for which each point of the route is within each reach."""
    within = [
        ndimage.maximum_filter1d(
            np.any([route.passes[cause] for cause in causes], axis=0),
            size=2 * round(reach_tiles / STEP_TILES) + 1,
        )
        for causes, reach_tiles, _ in LAPSES
    ]
    return np.where(np.column_stack(within), STEP_TILES, 0.0)


def _with_lives(sections: Array, lives: int) -> float:
    """The chance to pass each section in turn, when a lost life starts that section again."""
    lost = np.ones(1)  # the chance to have come this far, by the number of lives lost
    for survival in sections:
        lost = np.convolve(lost, survival * (1 - survival) ** np.arange(lives))[:lives]
    return float(lost.sum())


def _places(route: Passage, deaths: Array) -> tuple[Danger, ...]:
    """Each thing that is passed takes the deaths that are nearer to it than to another."""
    things = sorted(
        ((run.start + run.stop - 1) // 2, cause)
        for cause, passed in route.passes.items()
        for (run,) in ndimage.find_objects(ndimage.label(passed)[0])
    )
    borders = [(first + second) / 2 for (first, _), (second, _) in pairwise(things)]
    shares = np.bincount(np.searchsorted(borders, np.arange(len(deaths))), deaths)
    places = [
        Danger(float(route.x[point]), float(route.ground[point]), cause, share)
        for (point, cause), share in zip(things, shares.tolist(), strict=False)
    ]
    return tuple(sorted(places, key=lambda place: -place.deaths))
