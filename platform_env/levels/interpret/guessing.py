"""Guessing the role of each mark in an editor's map, which has no convention for any of them."""

import re
from collections.abc import Collection, Iterator

from platform_env.errors import InputError
from platform_env.levels.interpret.selection import Rule, listing
from platform_env.levels.interpret.vocabulary import Meaning, meaning_of, meanings
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.source_map import Marks, Role, SourceMap

HAS_SHAPE = ("has_shape", "true")  # the property that we give a tile with a collision shape
PLAIN_NAME = re.compile(r"\w[\w -]*")
PLAIN_ROLES: dict[Meaning, Role] = {
    "scenery": "empty",
    "moving": "leave_out",  # only a recipe can say how it moves
    "enemy": "enemy",
    "hazard": "hazard",
    "leave_out": "leave_out",
    "ladder": "ladder",
    "checkpoint": "checkpoint",
    "one_way": "one_way",
    "pickup": "empty",
    "goal": "goal",
    "spawn": "spawn",
}
IMAGE_MEANINGS: tuple[Meaning, ...] = ("hazard", "leave_out", "ladder", "checkpoint")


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
    if "solid" not in settled and not any(rule.role == "solid" for rule in rules.values()):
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
        for rule in self._clues(marks):
            if rule.role not in self._settled:
                return rule
            if rule.role in ("ladder", "checkpoint"):  # not the recipe's, but no wall either
                return rule._replace(role="leave_out")
        return None

    def leftover(self, marks: Marks) -> Rule:
        """What we know nothing about is listed, unless it can only be artwork."""
        if marks.own.names:
            return Rule("leave_out", marks.own.names[0], is_own=False)
        is_artwork = self._is_artwork(marks) or (
            marks.form == "sprite" and bool(self._marked_layers)
        )
        has_clue = any(rule.role in self._settled for rule in self._clues(marks))
        return _by_layer("empty" if is_artwork and not has_clue else "leave_out", marks)

    def _clues(self, marks: Marks) -> Iterator[Rule]:
        """From the strongest to the weakest."""
        own = self._own[marks]
        of_layers = [pair for layer in marks.layers for pair in self._of_layer[layer].items()]
        yield from (Rule("leave_out", label, False) for m, label in of_layers if m == "moving")
        for meaning, label in own.items():
            if meaning in PLAIN_ROLES or meaning == "collision":
                yield Rule(PLAIN_ROLES.get(meaning, "solid"), label)

        layer_role = next((PLAIN_ROLES.get(meaning) for meaning, _ in of_layers), None)
        if layer_role is None:
            image = meaning_of(marks.image)
            if image in IMAGE_MEANINGS and not self._is_artwork(marks):
                yield Rule(PLAIN_ROLES[image], marks.image)
            yield from self._ground_clues(marks, own, is_own=True)
        for meaning, label in of_layers:
            if meaning == "spawn" and self._has_named_spawn:
                continue
            if meaning in PLAIN_ROLES or meaning == "collision":
                yield Rule(PLAIN_ROLES.get(meaning, "solid"), label, False)
            yield from self._ground_clues(marks, {meaning: label}, is_own=False)

    def _ground_clues(
        self, marks: Marks, found: dict[Meaning, str], *, is_own: bool
    ) -> Iterator[Rule]:
        if "platform" in found and not (marks.form == "tile" and self._has_marked_tiles):
            yield Rule("one_way", found["platform"], is_own)
            yield Rule("solid", found["platform"], is_own)
        if "ground" in found and not self._is_artwork(marks):
            yield Rule("solid", found["ground"], is_own)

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
