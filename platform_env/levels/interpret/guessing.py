"""Guessing the role of each mark in a map, whose format has no convention for most of them."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from platform_env.errors import InputError
from platform_env.levels.interpret.selection import Rule, listing
from platform_env.levels.interpret.vocabulary import Meaning, meaning_of, meanings
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.source_map import Labels, Marks, Role, SourceMap, Trait

HAS_SHAPE = ("has_shape", "true")  # the property that we give a tile with a collision shape
PLAIN_NAME = re.compile(r"\w[\w -]*")
FACTS = ("collision", "layer", "script")  # the properties that an engine's reader adds
# The role for the meaning of a name, for the outcome of a script, and for a kind of collision.
ROLE_OF: dict[str, Role] = {
    **{role: role for role in ("enemy", "hazard", "leave_out", "ladder", "checkpoint")},
    **{role: role for role in ("one_way", "solid", "goal", "spawn")},
    **dict.fromkeys(
        ("scenery", "harmless", "pickup", "is_taken", "nothing", "never_wins"), "empty"
    ),
    **dict.fromkeys(("none", "marker"), "empty"),
    "moving": "leave_out",  # only a recipe can say how it moves
    "collision": "solid",
    "player": "spawn",
    "wins": "goal",
    "kills": "hazard",
    "walks": "enemy",
    "launches": "spring",
    "gives": "pickup",
    "is_needed": "pickup",
    "is_key": "key",
    "is_door": "door",
    "teleports": "leave_out",
    "acts": "leave_out",
}

# own: its names and properties. layers: those of its layer and groups. kin: those of the nodes
# around it. plain own, image: only in a layer whose name gives no role.
Source: TypeAlias = Literal[
    "own", "layers", "kin", "plain own", "image", "collision", "layer", "script"
]


class Row(NamedTuple):
    trait: Trait  # of the things that it is for
    source: Source
    words: str = ""  # the meanings or outcomes that count there. With none, all do


SPECIAL = "leave_out ladder checkpoint"
HARMLESS = "scenery harmless pickup"
# The first row that fits a thing gives its role.
PRECEDENCE = (
    Row("drawn", "layers", "moving"),
    Row("drawn", "own", f"moving enemy hazard {SPECIAL} {HARMLESS} one_way goal collision spawn"),
    Row("drawn", "image", f"hazard {SPECIAL}"),
    Row("drawn", "plain own", "platform ground"),
    Row("drawn", "layers"),
    Row("lively", "own", "enemy"),
    Row("lively", "kin", "enemy"),
    Row("lively", "script", "walks"),
    Row("area", "own", "hazard"),
    Row("body", "own", "hazard"),
    Row("lively", "layer", "enemy"),
    Row("area", "script", "teleports wins never_wins gives is_needed is_key"),
    Row("area", "own", "goal ladder checkpoint"),
    Row("area", "script", "kills launches acts"),
    Row("area", "own", f"leave_out enemy {HARMLESS}"),
    Row("area", "kin", f"hazard goal enemy {SPECIAL} {HARMLESS}"),
    Row("area", "layer", f"hazard {SPECIAL}"),
    Row("area", "script", "is_taken nothing"),
    Row("body", "kin", "hazard"),
    Row("body", "script", "kills launches wins is_door"),
    Row("tile", "own", "hazard"),
    Row("tile", "kin", "hazard"),
    Row("tile", "layer", "hazard"),
    Row("tile", "script", "kills"),
    Row("open tile", "own", f"goal {SPECIAL}"),
    Row("open tile", "kin", f"goal {SPECIAL}"),
    Row("ground", "own", "one_way"),
    Row("ground", "collision"),
    Row("end", "own", "goal"),
    Row("start", "own", "spawn"),
    Row("apart", "collision", "player"),
    Row("apart", "collision", "none marker"),
)


@lru_cache(maxsize=4096)
def likely_roles(marks: Marks) -> list[Role]:
    """Of an engine's thing, which has them whatever else is in its map. The likeliest is first."""
    return [rule.role for rule in _Guesser([], ()).clues(marks)]


def guess_roles(source_map: SourceMap, settled: Collection[Role]) -> dict[Marks, Rule]:
    """A guess for all the map's marks. Nothing is given a role in `settled`."""
    guesser = _Guesser(source_map.marks(), settled)
    guesses = {marks: guesser.first_clue(marks) for marks in guesser.all_marks}
    has_ground = "solid" in settled or any(g and g.role == "solid" for g in guesses.values())
    rules = {}
    for marks, guess in guesses.items():
        # Platforms are the ground of a game that has no other, and one-way beside it.
        if guess and guess.role == "one_way" and not has_ground and _is_platform(marks, guess):
            guess = guess._replace(role="solid")
        if guess:
            rules[marks] = guess
    is_drawn = all("drawn" in marks.traits for marks in guesses)
    if is_drawn and "solid" not in settled and all(r.role != "solid" for r in rules.values()):
        rules |= _last_resort(source_map, rules)
    return {marks: rules.get(marks) or guesser.leftover(marks) for marks in guesses}


class _Guesser:
    def __init__(self, all_marks: list[Marks], settled: Collection[Role]) -> None:
        self.all_marks, self._settled = all_marks, settled
        self._own = {marks: meanings(marks.own) for marks in all_marks}
        self._of_layer = {
            layer: meanings(layer) for layer in {layer for m in all_marks for layer in m.layers}
        }
        marked = [marks for marks in all_marks if "collision" in self._own[marks]]
        marked = [marks for marks in marked if not marks.is_part]  # it tells of its own tile only
        self._marked_layers = {marks.layers for marks in marked}
        self._has_marked_tiles = any(marks.form == "tile" for marks in marked)
        self._has_collision_layer = any("collision" in found for found in self._of_layer.values())
        self._has_named_spawn = any(
            next(iter(found), None) == "spawn" for found in self._own.values()
        )

    def first_clue(self, marks: Marks) -> Rule | None:
        for rule in self.clues(marks):
            # What an engine collides with is no guess, so a recipe's solids only add to that.
            is_fact = "ground" in marks.traits and rule.role in ("solid", "one_way")
            if rule.role not in self._settled or is_fact:
                return rule
            if rule.role in ("ladder", "checkpoint"):  # not the recipe's, but no wall either
                return rule._replace(role="leave_out")
        return None

    def leftover(self, marks: Marks) -> Rule:
        """What we know nothing about is listed, unless it can only be artwork."""
        if marks.own.names:
            return Rule("leave_out", marks.own.names[0], is_own=False)
        if "drawn" not in marks.traits:
            return Rule("leave_out", marks.value)
        is_artwork = self._is_artwork(marks) or (
            marks.form == "sprite" and bool(self._marked_layers)
        )
        has_clue = any(rule.role in self._settled for rule in self.clues(marks))
        return _by_layer("empty" if is_artwork and not has_clue else "leave_out", marks)

    def clues(self, marks: Marks) -> Iterator[Rule]:
        """From the strongest to the weakest."""
        for trait, source, words in PRECEDENCE:
            for word, selector, is_own in (
                self._words(marks, source) if trait in marks.traits else ()
            ):
                if word in words.split() or not words:
                    roles = self._roles(marks, word, is_own=is_own)
                    yield from (Rule(role, selector, is_own) for role in roles)

    def _words(self, marks: Marks, source: Source) -> Iterator[tuple[str, str, bool]]:
        """Each with its selector, and whether that is the thing's own."""
        is_drawn = "drawn" in marks.traits
        if source in FACTS:
            for key, value in (pair for pair in marks.own.properties if pair[0] == source):
                words = meanings(Labels((value,)), moves=True) if key == "layer" else [value]
                yield from ((word, f"{key}={value}", True) for word in words)
        elif source in ("layers", "kin"):
            for labels in getattr(marks, source):
                yield from ((*pair, False) for pair in meanings(labels, moves=not is_drawn).items())
        elif source == "own" or not self._has_layer_role(marks):
            image = meaning_of(marks.image)
            found: dict[Meaning, str] = {image: marks.image} if image else {}
            if source != "image":
                told = tuple(p for p in marks.own.properties if is_drawn or p[0] not in FACTS)
                found = {**meanings(marks.own._replace(properties=told), moves=not is_drawn)}
            elif self._is_artwork(marks):
                return
            yield from ((word, selector, True) for word, selector in found.items())

    def _roles(self, marks: Marks, word: str, *, is_own: bool) -> list[Role]:
        if word == "platform":
            return [] if marks.form == "tile" and self._has_marked_tiles else ["one_way", "solid"]
        if word == "ground":
            return [] if self._is_artwork(marks) else ["solid"]
        return [] if word == "spawn" and self._has_named_spawn and not is_own else [ROLE_OF[word]]

    def _has_layer_role(self, marks: Marks) -> bool:
        first = next((word for layer in marks.layers for word in meanings(layer)), "collision")
        return first in ROLE_OF and first != "collision"

    def _is_artwork(self, marks: Marks) -> bool:
        """Where a file marks its collisions outright, the other pictures are only pictures."""
        in_collision_layer = any("collision" in self._of_layer[layer] for layer in marks.layers)
        return (marks.form != "outline" and not in_collision_layer) and (
            self._has_collision_layer
            or self._has_marked_tiles
            or (marks.form == "sprite" and marks.layers in self._marked_layers)
        )


def _last_resort(source_map: SourceMap, rules: dict[Marks, Rule]) -> dict[Marks, Rule]:
    """No name or property says what is solid: go by collision shapes, or by the only layer."""
    unnamed = [
        marks
        for marks in source_map.marks()
        if marks not in rules and (marks.form == "tile" or not marks.own.names)
    ]
    if shaped := [marks for marks in unnamed if HAS_SHAPE in marks.own.properties]:
        return dict.fromkeys(shaped, Rule("solid", "=".join(HAS_SHAPE)))
    if not unnamed and any(rule.role == "one_way" for rule in rules.values()):
        return {}
    candidates = unnamed or [
        marks
        for marks, rule in rules.items()
        if marks.form == "tile" and rule.role == "empty" and not rule.is_own
    ]
    if len({marks.layers for marks in candidates}) == 1:
        return {marks: _by_layer("solid", marks) for marks in candidates}
    example = candidates[0].layers[0].names[0] if candidates else "NAME"
    # No way of quoting any other name suits every shell.
    flag = f'--level-set solid="{example}", or ' if PLAIN_NAME.fullmatch(example) else ""
    raise InputError(
        f"nothing says what is solid. The layers are: {listing(source_map.layers)}. Say which, "
        f"with {flag}{toml_line('solid', [example])} in a recipe."
    )


def _is_platform(marks: Marks, guess: Rule) -> bool:
    labels = [marks.own] if guess.is_own else marks.layers
    return any(meanings(each).get("platform") == guess.selector for each in labels)


def _by_layer(role: Role, marks: Marks) -> Rule:
    return Rule(role, marks.layers[0].names[0], is_own=False)
