"""Fit `first_try_rate` to people's plays of half the levels, and test it on the other half.

python benchmarks/people.py FOLDER [--sample N] [--routes FILE]

FOLDER holds PCG Arena's data, as docs/benchmarks.md describes. The expert takes seconds for each
of its 561 levels, so --routes keeps the routes and rates for the next run. With --sample, it
plays only N held-out levels, and the others get the solver's route and the sample's mean rate.
"""

import argparse
import csv
import json
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, stats

from platform_env.agents.expert import play_expert
from platform_env.expert import Analysis, NoPlanError
from platform_env.expert.first_try import LAPSES, FirstTry, exposures, first_try
from platform_env.expert.passing import STEP_TILES, passage
from platform_env.sim.records import WON

TILE, STRETCH = 16, 32  # px of the plays; deaths are placed to the nearest stretch
TIMING_ERROR_MS, EPISODES = 36, 200
SOLVER_SECONDS = 2  # for a level outside the sample
PLACES_SHOWN, NEAR_TILES = 3, 3
BLUR_TILES = 1  # a death counts for the route this far around it, since its x is where it ended
FLOOR_RATE = 1e-3  # per tile, so that one death that nothing explains doesn't decide the fit
MOST_MEAN_ERROR, LEAST_AUC = 0.08, 0.66
GROUND = "X#SCULD?@Q!tT<>[]*Bb%"


class Played(NamedTuple):
    """One level that the expert can play."""

    deaths: list[float | None]  # the x at which each person's play ended, or None for a win
    gaps: int
    expert_rate: float
    first_try: FirstTry
    x: np.ndarray  # of each point of the route
    exposures: np.ndarray

    @property
    def wins(self) -> int:
        return self.deaths.count(None)

    def last_point(self, death: float | None) -> int:
        reached = np.searchsorted(np.maximum.accumulate(self.x), np.inf if death is None else death)
        return min(int(reached), len(self.x) - 1)


def is_held_out(name: str) -> bool:
    return bool(zlib.crc32(name.encode()) % 2)


def read_plays(folder: Path) -> dict[str, list[float | None]]:
    plays = defaultdict(list)
    with (folder / "plays.csv").open(newline="", encoding="utf-8-sig") as file:
        for play in csv.DictReader(file):
            plays[play["level"]].append(float(play["death_x"]) if play["death_x"] else None)
    return plays


def count_gaps(path: Path) -> int:
    columns = zip(*path.read_text("utf-8").split()[-2:], strict=True)
    pits = "".join("-" if set(column) & set(GROUND) else "o" for column in columns)
    return len(re.findall("o+", pits))


def expert_run(analysis: Analysis) -> dict:
    """Its rate and its route, or nothing if it has no plan."""
    seed = np.random.SeedSequence(0)
    try:
        attempts = play_expert(analysis, TIMING_ERROR_MS, episodes=EPISODES, seed=seed)
    except NoPlanError:
        return {}
    actions = [int(action) for action in analysis.solution.actions]
    return {"rate": float(np.mean(attempts.rollouts.outcomes == WON)), "actions": actions}


def analysis_of(folder: Path, name: str, **budget: float) -> Analysis:
    return Analysis(folder / "levels" / f"{name}.txt", folder / "mario-ai.toml", **budget)


def expert_runs(folder: Path, names: list[str], routes: Path | None) -> dict[str, dict]:
    runs = json.loads(routes.read_text("utf-8")) if routes and routes.exists() else {}
    for name in (name for name in names if name not in runs):
        runs[name] = expert_run(analysis_of(folder, name))
        if routes:
            routes.write_text(json.dumps(runs), "utf-8")
    return {name: runs[name] for name in names}


def measure(folder: Path, plays: dict, runs: dict[str, dict]) -> dict[str, Played]:
    """The levels that have a rate."""
    levels, mean_rate = {}, np.mean([run["rate"] for run in runs.values() if run])
    for name, deaths in plays.items():
        analysis = analysis_of(folder, name, seconds=SOLVER_SECONDS)
        if (run := runs.get(name)) is None:
            run = {"rate": mean_rate, "actions": analysis.found.actions}
        if actions := run.get("actions"):
            game, scale = analysis.game, TILE / analysis.game.level.tile_size
            route, (survival, places) = passage(game, actions), first_try(game, actions)
            levels[name] = Played(
                deaths,
                count_gaps(folder / "levels" / f"{name}.txt"),
                run["rate"],
                FirstTry(survival, tuple(place._replace(x=place.x * scale) for place in places)),
                route.x * scale,
                exposures(route),
            )
    return levels


def fit(levels: list[Played]) -> np.ndarray:
    """By maximum likelihood, with the expert's own deaths spread evenly along its route."""
    survived, at_deaths, expert_rates, blur = 0, [], [], round(BLUR_TILES / STEP_TILES)
    for level in levels:
        for death in level.deaths:
            last = level.last_point(death)
            survived += level.exposures[:last].sum(axis=0)
            if death is not None:
                around = level.exposures[max(last - blur, 0) : last + blur + 1]
                at_deaths.append(around.mean(axis=0) / STEP_TILES)
                tiles = len(level.x) * STEP_TILES
                expert_rates.append(-np.log(max(level.expert_rate, 1 / EPISODES)) / tiles)

    def cost(logs):
        at_death = np.dot(at_deaths, np.exp(logs)) + expert_rates + FLOOR_RATE
        return survived @ np.exp(logs) - np.log(at_death).sum()

    return np.exp(optimize.minimize(cost, np.full(len(LAPSES), np.log(0.01))).x)


def place_auc(level: Played, risk: np.ndarray) -> tuple[float, int]:
    """Summed over deaths: the share of the stretches that people survived with a lower risk."""
    stretches = (level.x // STRETCH).astype(int)
    risk = (np.bincount(stretches, risk) / np.maximum(np.bincount(stretches), 1)).round(9)
    ends = [None if x is None else min(int(x // STRETCH), len(risk) - 1) for x in level.deaths]
    survived = np.concatenate([risk[:end] for end in ends])
    died = [risk[end] for end in ends if end is not None and len(survived)]
    return sum((np.sign(each - survived).mean() + 1) / 2 for each in died), len(died)


def near_places(level: Played) -> tuple[int, int, int, int]:
    """Deaths near the first few places and in all, and the same for points that people crossed."""
    places = np.array([place.x for place in level.first_try.places[:PLACES_SHOWN]])
    deaths = np.array([x for x in level.deaths if x is not None])
    crossed = np.concatenate([level.x[: level.last_point(x)] for x in level.deaths])
    near = [(abs(x[:, None] - places) <= NEAR_TILES * TILE).any(axis=1) for x in (deaths, crossed)]
    return near[0].sum(), len(deaths), near[1].sum(), len(crossed)


def show(what: str, statistic, *columns) -> float:
    """With a 95% interval, from resampling levels."""
    table = np.array(columns, float)
    drawn = np.random.default_rng(0).integers(table.shape[1], size=(1000, table.shape[1]))
    low, high = np.nanpercentile([statistic(*table[:, rows]) for rows in drawn], [2.5, 97.5])
    print(f"  {what:52}{statistic(*table):6.3f}  ({low:.2f} to {high:.2f})")
    return statistic(*table)


def share(parts, wholes) -> float:
    return parts.sum() / wholes.sum()


def spearman(first, second) -> float:
    return stats.spearmanr(first, second).statistic


def report(levels: list[Played]) -> bool:
    tries, wins = np.array([(len(level.deaths), level.wins) for level in levels]).T
    expert = np.array([level.expert_rate for level in levels])
    first = expert * [level.first_try.survival for level in levels]
    people = show("wins: people", share, wins, tries)
    mean = show("wins: first_try_rate", share, first * tries, tries)
    show("wins: the expert", share, expert * tries, tries)
    ours = show("Spearman by level: first_try_rate", spearman, first, wins / tries)
    few_gaps = [-level.gaps for level in levels]
    gaps = show("Spearman by level: few gaps", spearman, few_gaps, wins / tries)
    show("Spearman by level: the expert", spearman, expert, wins / tries)
    rates = [lapse.per_tile for lapse in LAPSES]
    aucs = [place_auc(level, level.exposures @ rates) for level in levels]
    auc = show("AUC for places: the rate of lapses", share, *zip(*aucs, strict=True))
    near = np.array([near_places(level) for level in levels]).T
    where = f"within {NEAR_TILES} tiles of the first {PLACES_SHOWN} places"
    show(f"deaths {where}", share, *near[:2])
    show(f"ground crossed {where}", share, *near[2:])
    return abs(mean - people) <= MOST_MEAN_ERROR and ours >= gaps and auc >= LEAST_AUC


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--routes", type=Path)
    parser.add_argument("--sample", type=int)
    arguments = parser.parse_args()
    folder, plays = arguments.folder, read_plays(arguments.folder)
    held_out = sorted(filter(is_held_out, plays), key=lambda name: zlib.crc32(name.encode()))
    sample = held_out[: arguments.sample] if arguments.sample else list(plays)
    levels = measure(folder, plays, expert_runs(folder, sample, arguments.routes))

    def rated(title: str, names: list[str]) -> list[Played]:
        others = [death for name in names if name not in levels for death in plays[name]]
        found = [levels[name] for name in names if name in levels]
        print(
            f"{title}: {len(found)} of {len(names)} levels have a rate, with "
            f"{sum(len(level.deaths) for level in found)} plays. People won "
            f"{others.count(None)} of the other {len(others)}."
        )
        return found

    rates = fit(rated("Fitted", [name for name in plays if not is_held_out(name)]))
    print(f"  rates per tile: {rates.round(4).tolist()}; in use: {[it.per_tile for it in LAPSES]}")
    if arguments.sample:
        report(rated("Held out, and played by the expert", sample))
    is_met = report(rated("Held out", held_out))
    print("The targets are met." if is_met else "A target is missed.")
    return not is_met


if __name__ == "__main__":
    sys.exit(main())
