"""Naming what a map holds and we don't simulate, and the recipe lines that would settle it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any

from platform_env.errors import InputError
from platform_env.levels.interpret.hitboxes import FLOOR_KINDS
from platform_env.levels.interpret.selection import (
    UNNAMED,
    VALUES,
    Rule,
    Selection,
    listing,
    own_labels,
)
from platform_env.levels.interpret.vocabulary import YES, meaning_of, meanings, suggestion, words_of
from platform_env.levels.model import ENEMY, STEPPED_SLOPE, Hint, Ignored, Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Marks, Role, SourceMap

NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}")
MAX_HINTS = 100  # kinds of thing; the rest get the plain hint of `notes.hint`
EXAMPLE_LAUNCH_TILES = 22.5  # a second

SENTENCES: dict[Role, str] = {
    "moving": "If it moves, give its path and speed",
    "hazard": "If it kills, say so",
    "spring": "If it is a spring, give your game's speed for it, in px a second",
    "ladder": "If it can be climbed, say so",
    "key": "If it opens a door, say so",
    "door": "If a key opens it, say so",
    "checkpoint": "If it is a checkpoint, say so",
    "one_way": "If it can be stood on, say so",
    "solid": "If it is solid, say so",
    "empty": "If it changes nothing, say so",
}
# The role to offer for what a name means. Water and the like have no role of their own.
OFFERS: dict[str | None, Role] = {role: role for role in SENTENCES}
OFFERS |= {"leave_out": "empty", "platform": "one_way", "collision": "solid", "ground": "solid"}

Changes = dict[Role, list[Marks]]


def description(marks: Marks, rule: Rule, *, is_point: bool = False) -> str:
    """A name for the list of things left out, or "" for what isn't on it."""
    is_floor = rule.role in FLOOR_KINDS
    if is_floor and not rule.is_own and (door := _door_name(marks)):
        name = door  # it is solid like the rest of its layer, but may well open
    elif rule.role == "leave_out" or (is_floor and is_point):
        key, _, value = rule.selector.split("/")[-1].partition("=")
        name = next(iter(marks.own.names), key if value in ("", *YES) else value)
        if marks.value and (not marks.layers or VALUES.fullmatch(name)):
            name = f"tile {marks.value}"
    else:
        return ""
    return "".join(filter(str.isprintable, name)) or "unnamed"


def hints(
    source_map: SourceMap, rules: Mapping[Marks, Rule], keys: LevelKeys, ignored: Sequence[Ignored]
) -> dict[str, Hint]:
    """For each `what` of the things left out. `notes.hint` knows those of enemies and steps."""
    rects: dict[str, list[Rect]] = defaultdict(list)
    for what, rect in ignored:
        if what not in (ENEMY, STEPPED_SLOPE):
            rects[what].append(rect)
    if not rects:
        return {}
    writer = _HintWriter(source_map, rules, keys)
    return {what: writer.hint(what, rects[what]) for what in islice(rects, MAX_HINTS)}


class _HintWriter:
    def __init__(self, source_map: SourceMap, rules: Mapping[Marks, Rule], keys: LevelKeys) -> None:
        self._map, self._rules, self._keys = source_map, rules, keys
        self._selection, self._given = Selection(source_map), keys.selectors()
        self._points = {e.marks for e in source_map.objects if len(e.shapes[0].points) == 1}
        self._with_paths = {element.marks for element in source_map.objects if element.path}
        self._listed: dict[str, list[Marks]] = defaultdict(list)
        self._with_role: dict[Role, list[Marks]] = defaultdict(list)
        for marks, rule in rules.items():
            self._with_role[rule.role].append(marks)
            if what := description(marks, rule, is_point=marks in self._points):
                self._listed[what].append(marks)

    def hint(self, what: str, rects: Sequence[Rect]) -> Hint:
        things = self._listed[what]
        role = _offer(things[0])
        changes: Changes = {role: things}
        if role == "door" and "key" not in self._given:
            keys = self._likely_keys
            role = "door" if keys else "empty"
            changes = {"key": keys, "door": things} if keys else {"empty": things}
        elif role in FLOOR_KINDS and not self._points.isdisjoint(things):
            role, changes = "empty", {"empty": things}
        lines = self._lines(changes, rects)
        sentence = f"{SENTENCES[role]}: {' and '.join(lines)}"
        if role == "empty":
            values = list(dict.fromkeys(marks.value for marks in things if marks.value))
            tiles = listing(values).replace("'", "")
            subject = f"each of its tiles ({tiles})" if len(values) > 1 else "it"
            sentence += f". Otherwise give {subject} a role, such as solid or spring."
        else:
            sentence += (
                f". If it changes nothing: {' and '.join(self._lines({'empty': things}, rects))}"
            )
        return Hint("\n".join(lines), sentence)

    @cached_property
    def _likely_keys(self) -> list[Marks]:
        kinds = self._listed.values()
        return [marks for things in kinds if _offer(things[0]) == "key" for marks in things]

    def _lines(self, changes: Changes, rects: Sequence[Rect]) -> list[str]:
        """Lines that replace the recipe's, give these things their roles, and change no other."""
        changed = {marks for things in changes.values() for marks in things}
        entries = {
            role: self._entries(role)
            + [self._entry(role, selector, things, rects) for selector in self._selectors(things)]
            for role, things in changes.items()
        }
        # An entry of leave_out that fits one of them as well would win, so it is taken apart.
        rest = [marks for marks in self._with_role["leave_out"] if marks not in changed]
        needed = {self._rules[marks].selector for marks in rest}
        given = (self._rules[marks] for marks in changed if not self._is_guess(marks))
        outdated = {
            selector
            for role, selector, is_own in given
            if role == "leave_out" and (is_own or selector not in needed)
        }
        if outdated:
            kept = [selector for selector in self._given["leave_out"] if selector not in outdated]
            parts = self._selectors(m for m in rest if self._rules[m].selector in outdated)
            entries["leave_out"] = [*kept, *parts]
        return [toml_line(role, list(map(spelt, new))) for role, new in entries.items()]

    def _entries(self, role: Role) -> list[Any]:
        """The recipe's entries for a role, and the guesses that naming it would end."""
        guessed = () if role == "empty" else filter(self._is_guess, self._with_role[role])
        return [*self._keys.spelling(role), *self._selectors(guessed)]

    def _entry(
        self, role: Role, selector: str, things: Sequence[Marks], rects: Sequence[Rect]
    ) -> Any:
        what, tile = spelt(selector), self._map.tile_size
        if role == "spring":
            return {"what": what, "launch": [0, -round(EXAMPLE_LAUNCH_TILES * tile)]}
        if role != "moving":
            return selector
        table = {"what": what}
        if kind := _deadly_kind(things[0]):  # a saw must not become a platform
            table["kind"] = kind
        if not self._with_paths.issuperset(things):
            room = min(self._map.size[0] - x - width for x, _, width, _ in rects)
            step = round(tile) if room >= round(tile) else -round(tile)
            table |= {"path": [[step, 0]], "speed": round(2 * tile)}
        return table if len(table) > 1 else selector

    def _selectors(self, things: Iterable[Marks]) -> list[str]:
        """For each thing, the shortest selector that fits nothing else, or else the closest."""
        wanted = dict.fromkeys(things)
        strays = cache(lambda selector: len(self._find(selector).keys() - wanted.keys()))
        selectors: list[str] = []
        covered: set[Marks] = set()
        for marks in wanted:
            if marks in covered:
                continue
            if fitting := [each for each in self._spellings(marks) if marks in self._find(each)]:
                selectors.append(min(fitting, key=strays))
                covered.update(self._find(selectors[-1]))
        return selectors

    def _spellings(self, marks: Marks) -> Iterator[str]:
        rule, labels = self._rules[marks], list(own_labels(marks))
        layers = [name for layer in marks.layers[:1] for name in layer.names]
        if marks.layers and (self._is_guess(marks) or rule.role == "leave_out"):
            yield rule.selector
        yield from labels
        yield from (f"{layer}/{label}" for layer in layers for label in labels or [UNNAMED])
        yield from layers

    def _find(self, selector: str) -> dict[Marks, int]:
        try:
            return self._selection.find("empty", selector)
        except InputError:
            return {}

    def _is_guess(self, marks: Marks) -> bool:
        role, selector, _ = self._rules[marks]
        return selector not in self._given.get(role, ())


def _offer(marks: Marks) -> Role:
    layers = [meaning for layer in marks.layers for meaning in meanings(layer)]
    names = [*marks.own.names, marks.image, *(n for layer in marks.layers for n in layer.names)]
    properties = [text for pair in marks.own.properties for text in pair]
    clues = [
        *(meaning for meaning in layers if meaning == "moving"),
        *(suggestion(name) or meaning_of(name) for name in names),
        *map(suggestion, properties),
        *meanings(marks.own),
    ]
    offers = (OFFERS[clue] for clue in clues if clue in OFFERS)
    is_area = "area" in marks.traits  # which is no floor, whatever ground it belongs to
    return next((role for role in offers if not (is_area and role in FLOOR_KINDS)), "empty")


def _deadly_kind(marks: Marks) -> str | None:
    """Of a moving thing, whose name may have other words, as `Moving saws` has."""
    names = (*marks.own.names, marks.image, *(n for layer in marks.layers for n in layer.names))
    found = {*meanings(marks.own), *map(meaning_of, " ".join(map(words_of, names)).split())}
    return next((kind for kind in ("hazard", "enemy") if kind in found), None)


def _door_name(marks: Marks) -> str:
    names = (*marks.own.names, marks.image)
    return next((name for name in names if name and suggestion(name) == "door"), "")


def spelt(entry: Any) -> Any:
    """A tile's value is written as a number."""
    return int(entry) if isinstance(entry, str) and NUMBER.fullmatch(entry) else entry
