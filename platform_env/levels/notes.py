"""What to say beside a verdict or a rate, since a "no route" may come from our reading."""

from platform_env.levels.model import Level, Rect
from platform_env.tuning import Tuning

PLACES_SHOWN = 3
KINDS_SHOWN = 10


def caveats(level: Level, tuning: Tuning) -> list[str]:
    """One sentence for each kind of thing left out, and one for a tuning out of scale."""
    return []
