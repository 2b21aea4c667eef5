"""Stepwise selection: moves are added and dropped for as long as that pays for their keys."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from platform_env.calibration.moves import CHOICES, MOVES, Move, Span
from platform_env.calibration.playback import Playback, Values
from platform_env.sim.records import Array
from platform_env.tuning.inheritance import ESSENTIALS
from platform_env.tuning.keys import ALTERNATIVES, KEYS

PULL = 0.3  # see Playback.misses
KEY_COST = 0.02  # a key must lower the mean miss by this share
CLEAR_GAIN = 0.2  # likewise, for one to be added before any number is refined
NEGLIGIBLE = 0.005  # px of mean miss
MAX_ROUNDS = 6
SAMPLES = 24  # for each key of a move
NEWTON_STEPS = 8
NUDGE = 1e-3  # of a value, for its derivative
BATCH_FRAMES = 1_000_000  # played at once, which bounds memory


class Scored(NamedTuple):
    cost: float
    values: Values


class Search:
    def __init__(self, playbacks: Sequence[Playback], seed: int = 0) -> None:
        self._playbacks, self._random = playbacks, np.random.default_rng(seed)
        self._frames = sum(len(each.recording.path) for each in playbacks)

    def select(self, start: Values) -> Scored:
        best = self.refined(self.best_of([start]))
        for _ in range(MAX_ROUNDS):
            before = best.cost
            for move in MOVES:
                if self.is_exact(best):
                    break
                for values in self._ways_to_add(move, best.values):
                    best = _cheaper(best, self._with(move, values))
            best = self.pruned(self._recounted(best))
            if self.is_exact(best) or best.cost > before - KEY_COST:
                break
        return best

    def extended(self, values: Values) -> Values:
        """With the moves that pay while its own numbers stay as they are."""
        best = self.best_of([values])
        while True:
            ways = ((move, way) for move in MOVES for way in self._ways_to_add(move, best.values))
            tries = [each for move, way in ways for each in self._tries(move, way)]
            if (other := self.best_of(tries)).cost > best.cost - CLEAR_GAIN:
                return best.values
            best = other

    def is_exact(self, scored: Scored) -> bool:
        return scored.cost - KEY_COST * len(scored.values) < math.log(1.5 * NEGLIGIBLE)

    def misses(self, candidates: Sequence[Values], pull: float = PULL) -> Array:
        """(candidates, 2 × frames)"""
        parts = [each.misses(candidates, pull) for each in self._playbacks]
        return np.concatenate(parts, axis=1).reshape(len(candidates), -1)

    def best_of(self, candidates: Sequence[Values], pull: float = PULL) -> Scored:
        """The first, of equals. The miss is absolute, so a move not yet found misleads little."""
        size = max(BATCH_FRAMES // self._frames, 1)
        batches = (candidates[first : first + size] for first in range(0, len(candidates), size))
        miss = np.concatenate([abs(self.misses(each, pull)).mean(axis=1) for each in batches])
        costs = np.log(miss + NEGLIGIBLE) + KEY_COST * np.array([*map(len, candidates)])
        best = int(costs.round(9).argmin())
        return Scored(float(costs[best]), candidates[best])

    def refined(self, best: Scored, pull: float = PULL) -> Scored:
        """The numbers that vary smoothly, by Gauss–Newton steps weighted for the absolute miss."""
        names = [name for name in best.values if name not in CHOICES]
        if best.values.get("whole_pixels"):
            return self._shaken(best, names, pull)
        for _ in range(NEWTON_STEPS):
            nudged = [_scaled(best.values, [name], [NUDGE]) for name in names]
            miss, *others = self.misses([best.values, *nudged], pull)
            slopes = (np.array(others) - miss) / NUDGE
            weights = 1 / (
                abs(miss) + max(float(np.median(abs(miss))), 0.1 * abs(miss).mean(), 1e-6)
            )
            weights[abs(slopes).max(axis=0) * NUDGE > 0.25] = 0  # a nudge moved an event
            normal = (slopes * weights) @ slopes.T + 1e-6 * np.eye(len(names))
            step = -np.linalg.solve(normal, (slopes * weights) @ miss)
            tries = [_scaled(best.values, names, step * length) for length in (1, 2.5, 0.3)]
            before, best = best, _cheaper(best, self.best_of(tries, pull))
            if best.cost > before.cost - KEY_COST / 5:
                break
        return best

    def _shaken(self, best: Scored, names: list[str], pull: float) -> Scored:
        """A random search, since rounding to whole pixels leaves no slope to follow."""
        for spread in (0.1, 0.05, 0.03, 0.01, 0.003):
            shape = (SAMPLES, len(names))
            steps = self._random.normal(0, spread, shape) * (self._random.random(shape) < 0.5)
            tries = [_scaled(best.values, names, step) for step in steps]
            tries += [
                {**best.values, name: float(f"{best.values[name]:.{digits}g}")}
                for name in names
                for digits in (1, 2)
            ]
            best = _cheaper(best, self.best_of(tries, pull))
        return best

    def _ways_to_add(self, move: Move, values: Values) -> Iterator[Values]:
        """Beside its rivals, where a tuning may have both, and in their place."""
        if move.needs and move.needs not in values:
            return
        rivals = values.keys() & set(move.rivals) - move.keys.keys()
        if not any({*rivals, *move.keys} == {*one, *other} for one, other in ALTERNATIVES):
            yield values
        if rivals:
            yield _without(values, rivals)

    def _with(self, move: Move, values: Values) -> Scored:
        """The best of a spread of values for the move's keys, refined with all the others."""
        return self.refined(self.best_of(self._tries(move, values)))

    def _tries(self, move: Move, values: Values) -> list[Values]:
        spreads = [self._spread(name, move, values) for name in move.keys]
        rows = zip(*spreads, strict=True)
        return [{**values, **dict(zip(move.keys, row, strict=True))} for row in rows]

    def _spread(self, name: str, move: Move, values: Values) -> list[float]:
        """One column of a Latin hypercube."""
        span, count = move.keys[name], SAMPLES * len(move.keys) ** 2
        if len(move.keys) == 1 and not isinstance(span, Span):
            return list(span)
        shares = (self._random.permutation(count) + self._random.random(count)) / count
        if isinstance(span, Span):
            return [_limited(name, span.at(share, values)) for share in shares]
        return [span[int(share * len(span))] for share in shares]

    def _recounted(self, best: Scored) -> Scored:
        """Each count one higher and lower, which may pay only once the other numbers follow."""
        for name in [name for name in best.values if name in CHOICES]:
            for change in (-1, 1):
                while (count := best.values[name] + change) in CHOICES[name]:
                    other = self.refined(self.best_of([{**best.values, name: count}]))
                    if other.cost >= best.cost:
                        break
                    best = other
        return best

    def least_counts(self, values: Values) -> Values:
        """Of counts that fit equally well, the lowest claims the least."""
        for name in [name for name in values if name in CHOICES]:
            values = self.best_of([{**values, name: count} for count in CHOICES[name]]).values
        return values

    def pruned(self, best: Scored, pull: float = PULL) -> Scored:
        for move in reversed(MOVES):
            if move.keys.keys() <= best.values.keys():
                fewer = self.best_of([_without(best.values, move.keys)], pull)
                best = _cheaper(best, self.refined(fewer, pull))
        return best


def _cheaper(one: Scored, other: Scored) -> Scored:
    return other if other.cost < one.cost - 1e-9 else one


def _without(values: Values, names: Iterable[str]) -> Values:
    dropped = set(names) - ESSENTIALS.keys()
    return {name: value for name, value in values.items() if name not in dropped}


def _scaled(values: Values, names: Sequence[str], logs: Iterable[float]) -> Values:
    factors = (math.exp(min(max(log, -2), 2)) for log in logs)
    changed = zip(names, factors, strict=True)
    return {**values, **{name: _limited(name, values[name] * by) for name, by in changed}}


def _limited(name: str, value: float) -> float:
    return min(max(value, KEYS[name].low), KEYS[name].high)
