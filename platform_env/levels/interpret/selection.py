"""Giving each of a map's marks a role, from a recipe's selectors and then from guesses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeAlias, get_args

from platform_env.errors import InputError
from platform_env.levels.source_map import Labels, Marks, Role, SourceMap

# Where two selectors fit a thing equally well, the role that comes first wins.
ROLES: tuple[Role, ...] = get_args(Role)
OWN_RANK = 0  # of a thing's own marks; its layer's is -1, the group around that -2
UNNAMED = "(unnamed)"  # selects the objects that have no mark of their own
NAMES_SHOWN = 30
VALUES = re.compile(r"(-?\d{1,10})(?:-(\d{1,10}))?")

Selectors: TypeAlias = Mapping[Role, Sequence[str]]


class Rule(NamedTuple):
    role: Role
    selector: str  # as a recipe would write it
    is_own: bool = True  # false where it goes by the thing's layer, or by nothing


class Selection:
    """Finds the marks that a selector means."""

    def __init__(self, source_map: SourceMap) -> None:
        self._layers = source_map.layers
        self._ranks: dict[str, dict[Marks, int]] = defaultdict(dict)
        self._unnamed: dict[Marks, int] = {}
        self._ranks.update({name: {} for name in (*source_map.layers, *source_map.spare_names)})
        for marks in source_map.marks():
            for depth, layer in reversed(list(enumerate(marks.layers, start=1))):
                for label in _spellings(layer):
                    self._ranks[label][marks] = OWN_RANK - depth
            for label in own_labels(marks):
                self._ranks[label][marks] = OWN_RANK
            if not any(own_labels(marks)):
                self._unnamed[marks] = OWN_RANK

    def choose(self, selectors: Selectors) -> dict[Marks, Rule]:
        """The best fitting selector for each of the marks that any of them fits."""
        best: dict[Marks, tuple[int, Rule]] = {}
        # A written recipe lists its unknown things under leave_out. A role added later settles one.
        settled = {
            each for role in ROLES if role != "leave_out" for each in selectors.get(role, ())
        }
        for role in ROLES:
            for selector in selectors.get(role, ()):
                if role == "leave_out" and selector in settled:
                    continue
                for marks, rank in self.find(role, selector).items():
                    if marks not in best or rank > best[marks][0]:
                        best[marks] = rank, Rule(role, selector, rank >= OWN_RANK)
        return {marks: rule for marks, (_, rule) in best.items()}

    def find(self, role: Role, selector: str) -> dict[Marks, int]:
        """The marks that the selector fits, and how well."""
        found = self._find_label(selector)
        if found is not None:
            return found
        for slash in re.finditer("/", selector):
            layer = self._find_label(selector[: slash.start()])
            inside = self._find_label(selector[slash.end() :])
            if layer is not None and inside is not None:
                return {marks: rank + 1 for marks, rank in inside.items() if marks in layer}
        cure = self._cure(selector)
        if role not in ("solid", "spawn", "goal") and "/" not in selector:
            cure += f" If only some of your levels have it, write {selector + '*'!r}."
        raise InputError(f"{role}: nothing is marked {selector!r}. {cure}")

    def _find_label(self, label: str) -> dict[Marks, int] | None:
        """None for an unknown name. Values and patterns may fit nothing, so maps share recipes."""
        if label in self._ranks:
            return self._ranks[label]
        if label == UNNAMED:
            return self._unnamed
        if values := VALUES.fullmatch(label):
            span = range(int(values[1]), int(values[2] or values[1]) + 1)
            labels = [name for name in self._ranks if _is_number(name) and int(name) in span]
        elif "*" in label and "/" not in label:
            labels = [name for name in self._ranks if fnmatchcase(name, label)]
        elif "=" in label:  # a member of a class, named without the property that holds it
            if not (labels := [name for name in self._ranks if name.endswith(f".{label}")]):
                return None
        else:
            return None
        found: dict[Marks, int] = {}
        for name in labels:
            for marks, rank in self._ranks[name].items():
                found[marks] = max(rank, found.get(marks, rank))
        return found

    def _cure(self, selector: str) -> str:
        names = {name.lower(): name for name in self._ranks}
        nearest = get_close_matches(selector.lower(), names, n=1)
        guess = f"Did you mean {names[nearest[0]]!r}? " if nearest else ""
        if not self._layers:
            return f'{guess}Give tile values, such as [1, "4-9"].'
        return f"{guess}The layers are: {listing(self._layers)}."


def assign(
    source_map: SourceMap, selectors: Selectors, guesses: Mapping[Marks, Rule]
) -> tuple[dict[Marks, Rule], dict[Role, list[str]]]:
    """The rule for each of the map's marks, and selectors that would spell the guesses out."""
    selection = Selection(source_map)
    chosen = selection.choose(selectors)
    guessed = {
        marks: guess
        for marks, guess in guesses.items()
        if marks not in chosen or _refines(guess, chosen[marks])
    }
    spelt = _selectors_of(guessed)
    # A name may mean one thing in one layer and another in the next. Those get their layer.
    outcome = selection.choose(
        {role: [*selectors.get(role, ()), *spelt.get(role, ())] for role in ROLES}
    )
    for marks, guess in guessed.items():
        if outcome.get(marks, guess).role != guess.role and marks.layers:
            label = guess.selector if guess.is_own else next(own_labels(marks), "*")
            guessed[marks] = guess._replace(selector=f"{marks.layers[0].names[0]}/{label}")
    return chosen | guessed, _selectors_of(guessed)


def _selectors_of(rules: Mapping[Marks, Rule]) -> dict[Role, list[str]]:
    selectors: dict[Role, list[str]] = defaultdict(list)
    for role, selector in dict.fromkeys(rule[:2] for rule in rules.values()):
        selectors[role].append(selector)
    return dict(selectors)


def _refines(guess: Rule, chosen: Rule) -> bool:
    """A ladder in a layer that the recipe calls solid is still a ladder."""
    is_ground_layer = chosen.role in ("solid", "one_way") and not chosen.is_own
    return is_ground_layer and guess.is_own and guess.role not in ("solid", chosen.role)


def own_labels(marks: Marks) -> Iterator[str]:
    yield from marks.own.names
    yield from filter(None, (marks.image, marks.value))
    yield from _spellings(marks.own._replace(names=()))


def _spellings(labels: Labels) -> list[str]:
    return [*labels.names, *(f"{key}={value}" for key, value in labels.properties), *labels.aliases]


def _is_number(label: str) -> bool:
    values = VALUES.fullmatch(label)
    return values is not None and values[2] is None


def listing(names: Sequence[str]) -> str:
    """Names for a message: quoted, and not too many."""
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(map(repr, names[:NAMES_SHOWN])) + more or "none"
