"""An action space that says which environment it is from.

A learner's wrappers replace the observation space, but pass this one on, and a saved model keeps
it. So a model can be played as it was trained, long after its environment is closed.
"""

from typing import Any

from gymnasium import spaces

ATTRIBUTE = "platform_env_arguments"


def action_space(count: int, arguments: dict[str, Any]) -> spaces.Discrete[Any]:
    """`arguments` are plain data, so that a model which holds them loads without this package."""
    space: spaces.Discrete[Any] = spaces.Discrete(count)
    setattr(space, ATTRIBUTE, arguments)
    return space


def arguments_of(owner: Any) -> dict[str, Any] | None:
    """Those in the action space of a model or an environment, if that is one of ours."""
    return getattr(getattr(owner, "action_space", None), ATTRIBUTE, None)
