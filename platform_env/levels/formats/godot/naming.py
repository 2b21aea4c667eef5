"""What a node is called, and what Godot's users tend to mean by that."""

import re
from functools import lru_cache

from platform_env.levels.formats import properties
from platform_env.levels.formats.godot.parsing.resources import Link, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.interpret import vocabulary
from platform_env.levels.interpret.vocabulary import Meaning, words_of
from platform_env.levels.source_map import Labels

# Words beyond the vocabulary that every format shares.
WORDS: dict[Meaning, str] = {
    "hazard": r"(kill|death|dead|danger|fall|damage|hurt) ?(zone|plane|area|box|barrier|floor)|"
    r"pit|void|abyss|out of bound|thorn",
    "goal": r"princess|portal|victory|trophy|flagpole|win (area|zone)|(next|change) level|"
    r"level (change|changer|complete|completed|transition)",
    "scenery": r"sign|signpost|dialog|dialogue|tutorial|hint|music|sound|audio|npc|detector|"
    r"detection",
}
PATTERNS = {meaning: re.compile(rf"\b(?:{words})s?\b") for meaning, words in WORDS.items()}
MOVES = re.compile(r"\b(moving|mover|elevator|lift|falling|crumbling)s?\b")
NUMBERING = re.compile(r"[ _]?\d*(@\d+)*$")
# Numbers and flags that the engine's own classes have. Any other is a script's.
ENGINE_PROPERTY = re.compile(
    r"(collision|floor|platform|process|physics|texture|z|y_sort|input|wall_min|editor|auto|"
    r"angular|linear|constant|audio_bus|one_way_collision|light|visibility|center_of)_\w+|"
    r"rotation(_degrees)?|skew|visible|top_level|show_behind_parent|use_parent_material|"
    r"clip_children|unique_name_in_owner|disable_mode|motion_mode|safe_margin|max_slides|"
    r"slide_on_ceiling|sync_to_physics|monitoring|monitorable|priority|mass|inertia|freeze\w*|"
    r"lock_rotation|can_sleep|sleeping|continuous_cd|contact_monitor|max_contacts_reported|"
    r"custom_integrator|resource_local_to_scene|format|enabled|rendering_quadrant_size|.*/.*"
)


def labels_of(node: Node) -> Labels:
    """Its name without a number and with it, its groups, and the files of its script and scene."""
    script = node.values.get("script")
    files = (script.stem if isinstance(script, Link) else None, *node.scenes)
    plain = NUMBERING.sub("", node.name[:200])
    metadata = {
        key.removeprefix("metadata/"): value
        for key, value in node.values.items()
        if key.startswith("metadata/") and "/_" not in key and isinstance(value, str | float | bool)
    }
    labels = properties.labels_of(
        (plain, node.name, *node.groups, *files), metadata | settings_of(node)
    )
    return labels._replace(names=labels.names or ("Node",))


def is_unnamed(node: Node) -> bool:
    """Whether it has only the name that the editor gave it, such as Area2D3."""
    return NUMBERING.sub("", node.name[:200]) in ("", node.type)


def settings_of(owner: Resource) -> dict[str, float]:
    """The numbers and flags that a scene gives to the exported variables of a script."""
    if owner.values.get("script") is None:
        return {}
    return {
        key: value
        for key, value in owner.values.items()
        if isinstance(value, float | bool) and abs(value) < 1e12
        if not ENGINE_PROPERTY.fullmatch(key)
    }


@lru_cache(maxsize=4096)
def meanings(labels: Labels) -> dict[Meaning, str]:
    """As `vocabulary.meanings`, strongest first. A MovingSaw is a saw, however it moves."""
    found: dict[Meaning | None, str] = {}
    for name in labels.names:
        found.setdefault(_meaning_of(name), name)
    telling = tuple(pair for pair in labels.properties if _is_telling(pair[0]))
    for meaning, selector in vocabulary.meanings(Labels((), telling)).items():
        found.setdefault(meaning, selector)
    return {meaning: found[meaning] for meaning in vocabulary.WORDS if meaning in found}


def _is_telling(key: str) -> bool:
    """`deadly=true` says what a thing is. `can_take_damage=true` doesn't."""
    return len(words_of(key).removeprefix("is ").split()) <= 2


def says_it_moves(labels: Labels) -> bool:
    return any(MOVES.search(words_of(name)) for name in labels.names)


@lru_cache(maxsize=4096)
def _meaning_of(name: str) -> Meaning | None:
    words = MOVES.sub("", words_of(name)).strip()
    shared = vocabulary.meaning_of(words)
    own = next((meaning for meaning, pattern in PATTERNS.items() if pattern.search(words)), None)
    return own if own and shared in (None, "spawn", "ground", "platform", "collision") else shared
