"""What a node is called, for selectors and guesses."""

import re

from platform_env.levels.formats import properties
from platform_env.levels.formats.godot.parsing.resources import Link, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.levels.source_map import Labels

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
        (plain, node.name, *node.groups, *files), metadata | _settings_of(node)
    )
    return telling(labels._replace(names=labels.names or ("Node",)))


def is_unnamed(node: Node) -> bool:
    """Whether it has only the name that the editor gave it, such as Area2D3."""
    return NUMBERING.sub("", node.name[:200]) in ("", node.type)


def _settings_of(owner: Resource) -> dict[str, float]:
    """The numbers and flags that a scene gives to the exported variables of a script."""
    if owner.values.get("script") is None:
        return {}
    return {
        key: value
        for key, value in owner.values.items()
        if isinstance(value, float | bool) and abs(value) < 1e12
        if not ENGINE_PROPERTY.fullmatch(key)
    }


def telling(labels: Labels) -> Labels:
    """`deadly=true` says what a thing is. `can_take_damage=true` doesn't, and only selects it."""
    short = [p for p in labels.properties if len(words_of(p[0]).removeprefix("is ").split()) <= 2]
    others = (f"{key}={value}" for key, value in labels.properties if (key, value) not in short)
    return Labels(labels.names, tuple(short), (*labels.aliases, *others))
