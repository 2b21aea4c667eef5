"""What level designers tend to mean by a name or a property."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from platform_env.levels.source_map import Labels

Meaning: TypeAlias = Literal[
    "scenery",
    "moving",
    "enemy",
    "hazard",
    "leave_out",
    "ladder",
    "checkpoint",
    "one_way",
    "pickup",
    "goal",
    "harmless",
    "collision",
    "spawn",
    "platform",
    "ground",
]

SPRING_WORDS = r"spring|springboard|trampoline|bounce|bouncy|bouncer|(jump|launch) ?pad"
ROPE_WORDS = r"rope|vine"

# Whole words, singular or plural. Of two in one name, the meaning that comes first here wins:
# "Player Death Zones" kills, and "Wall_shadows" is scenery.
WORDS: dict[Meaning, str] = {
    "scenery": r"bg|fg|background|foreground|backdrop|back layer|front layer|"
    r"^back$|^front$|^text$|"
    r"\w*deco|\w*decor|decoration|detail|scenery|parallax|sky|shadow|shading|overlay|camera",
    "moving": r"moving|mover|elevator|lift",
    "enemy": r"enemy|enemie|mob|monster|boss|slime|fly|flie|bat|zombie",
    "hazard": r"hazard|spike|lava|acid|saw|trap|death|deadly|kill|lethal|damage|danger|hurt|"
    r"dont touch|pit|void|abyss|out of bound|thorn|"
    r"(kill|death|dead|die|danger|fall|damage|hurt) ?(zone|plane|area|box|barrier|floor)",
    "leave_out": rf"water|{SPRING_WORDS}|{ROPE_WORDS}|conveyor|teleport|teleporter|pushable",
    "ladder": r"ladder|climbable",
    "checkpoint": r"check ?point|save ?point|respawn point",
    "one_way": r"one ?way|semi ?solid|(jump|pass|drop) ?(through|thru)",
    "pickup": r"(coin|gem|jewel|diamond|item|pickup|collect[ia]ble|collection|power ?up)"
    r"(?!s? (block|box))",
    "goal": r"goal|exit|finish|flag|^win$|^end$|(level|stage) end|end (level|point|zone)|"
    r"princess|portal|victory|trophy|flagpole|win (area|zone)|(next|change) level|"
    r"level (change|changer|complete|completed|transition)",
    "harmless": r"sign|signpost|dialog|dialogue|tutorial|hint|music|sound|audio|npc|detector|"
    r"detection",
    "collision": r"collision|collider|collide|collidable|solid|blocked|blocking",
    "spawn": r"player|hero|spawn|spawnpoint|^start$|level start|start (point|position|pos)",
    "platform": r"platform",
    "ground": r"ground|terrain|wall|floor|land|block|blocker|obstacle|brick|"
    r"dirt|stone|nonpassable|impassable|^main$|^world$",
}
PATTERNS = {meaning: re.compile(rf"\b(?:{words})s?\b") for meaning, words in WORDS.items()}
# What a name can only suggest to the user: it tells neither a spring's speed nor a door's key.
SUGGESTIONS = {
    role: re.compile(rf"\b(?:{words})s?\b")
    for role, words in (
        ("spring", SPRING_WORDS),
        ("ladder", ROPE_WORDS),
        ("key", r"key|keycard|switch|switche|lever"),
        ("door", r"door|gate|lock|locked"),
    )
}
MOVES = re.compile(r"\b(moving|mover|elevator|lift|falling|crumbling)s?\b")

NAMING_KEYS = ("class", "type", "kind", "tag", "classes", "types", "tags", "flags")
NEXT_LEVEL_KEYS = ("to", "to map", "next level", "next map", "target map", "target level")
BODY_TYPES: dict[str, Meaning] = {
    "static": "collision",
    "dynamic": "leave_out",
    "kinematic": "moving",
}
# Words that mean this only as a property that is true. Sticker Knight, Tiled's example of a
# platformer, marks its one-way ground so, but "Floating islands" is just a name.
FLAGS: dict[str, Meaning] = {"floating": "one_way"}
YES, NO = ("true", "1", "yes"), ("false", "0", "no")


@lru_cache(maxsize=4096)
def meanings(labels: Labels, *, moves: bool = False) -> dict[Meaning, str]:
    """Each meaning that the labels suggest, strongest first, with the selector for its label.

    `moves` is for a file that says how things move, in which a MovingSaw is only a saw.
    """
    found: dict[Meaning | None, str] = {}
    for meaning, selector in _clues(labels, moves):
        found.setdefault(meaning, selector)
    return {meaning: found[meaning] for meaning in WORDS if meaning in found}


def _clues(labels: Labels, moves: bool) -> Iterator[tuple[Meaning | None, str]]:
    for name in labels.names:
        yield meaning_of(MOVES.sub("", words_of(name)) if moves else name), name
    for key, value in labels.properties:
        yield _property_meaning(key, value), f"{key}={value}"


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning | None:
    words = words_of(name)
    found = [meaning for meaning, pattern in PATTERNS.items() if pattern.search(words)]
    if "collision" in found:  # "Foreground collision" is solid, and "No collision" is not
        negated = {"no", "non", "not"} & set(words.split())
        return "scenery" if negated else next(m for m in found if m not in ("scenery", "harmless"))
    return next(iter(found), None)


@lru_cache(maxsize=4096)
def suggestion(name: str) -> str | None:
    """The role that a thing of this name may well have, of those that are never guessed."""
    words = words_of(name)
    return next((role for role, pattern in SUGGESTIONS.items() if pattern.search(words)), None)


def _property_meaning(key: str, value: str) -> Meaning | None:
    words, meaning = words_of(key), meaning_of(key)
    if words == "body type":
        return BODY_TYPES.get(value.lower())
    if words in NEXT_LEVEL_KEYS:
        return "goal" if value else None
    if value.lower() in YES:
        return FLAGS.get(words, meaning)
    if value.lower() in NO:
        return "scenery" if meaning == "collision" else None
    return meaning_of(value) if words in NAMING_KEYS or meaning == "collision" else None


def words_of(name: str) -> str:
    """Lower-case words: `Don't_touchMe2` becomes `dont touch me`."""
    plain = unicodedata.normalize("NFKC", name[:200])  # full-width letters are letters
    plain = plain.replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain)).lower()
