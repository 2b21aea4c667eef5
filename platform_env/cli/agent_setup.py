"""From --agent and the shared flags to an agent and its environment."""

from typing import Any

from platform_env.agents.agent import Agent
from platform_env.agents.loading import load_agent
from platform_env.cli.options import GameFlags, PlayFlags
from platform_env.cli.output import tell
from platform_env.cli.setup import environment_arguments

DEFAULT_AGENT = "expert"


def agent_and_arguments(
    name: str | None, sample: bool, game: GameFlags, play: PlayFlags
) -> tuple[Agent, dict[str, Any]]:
    if name is None:
        tell(f"No --agent was given, so the {DEFAULT_AGENT} plays.")
    agent = load_agent(name or DEFAULT_AGENT, sample=sample)
    return agent, environment_arguments(game, play, agent.defaults)
