"""Results go to stdout, and everything else to stderr. Neither reads markup in the text."""

import json
import sys
from collections.abc import Mapping
from typing import Any


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def report(document: Mapping[str, Any], text: str, as_json: bool) -> None:
    print(json.dumps(document, allow_nan=False) if as_json else text)
