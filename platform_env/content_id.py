"""Numbers for levels and tunings that follow from their content, and so are alike everywhere."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

FIRST_ID = 2**32  # above any index
# A level that has none of these, and the default theme, was once written in format 1.
_LATER_BOX_KEYS = {"slope", "launch", "name"}
_LATER_KINDS = {"spring", "ladder", "key", "door", "checkpoint", "enemy"}
_LATER_TUNING_KEYS = {"climb_speed", "drop_through", "stomp_speed", "dashes"}
_LATER_TUNING_KEYS |= {"dash_speed", "dash_frames", "dash_directions"}


def content_id(document: Mapping[str, Any]) -> int:
    content = {key: value for key, value in document.items() if key != "name"}
    text = json.dumps(content, sort_keys=True, default=lambda array: array.tolist())
    return FIRST_ID + int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


def level_id(document: Mapping[str, Any], default_theme: str) -> int:
    """Of the document as it was first hashed, since `info` is the same in every release."""
    is_themed = document["theme"] != default_theme
    is_later = is_themed or document["format"] > 2
    is_later |= any(
        b["kind"] in _LATER_KINDS or b.keys() & _LATER_BOX_KEYS for b in document["boxes"]
    )
    is_later |= not _LATER_TUNING_KEYS.isdisjoint(document.get("tuning", ()))
    content = {key: value for key, value in document.items() if key != "theme" or is_themed}
    return content_id(content if is_later else content | {"format": 1})
