"""The generalist's network, while it learns."""

from itertools import pairwise

import numpy as np
import torch

from platform_env.agents.policy import Features, Layers, Policy
from platform_env.sim.actions import ACTIONS, DOWN, HOLDS_DASH, VERTICAL
from platform_env.sim.observations.state_view import DISTANCE_UNIT
from platform_env.sim.records import Array
from platform_env.sim.reward import FULL_PROGRESS

LAYERS = (256, 192, 160, 128)
LADDER_TILES = 2.5  # within which up and down may be of use
_RUN_AND_JUMP = [ACTIONS.index(each._replace(vertical=0, dash=False)) for each in ACTIONS]
# Each action's logit is the sum of its own and of those of its parts, which more steps teach.
_PARTS = np.hstack(
    [np.eye(len(ACTIONS)), np.eye(6)[_RUN_AND_JUMP], np.eye(3)[VERTICAL], HOLDS_DASH[:, None]]
)


class Network(torch.nn.Module):
    """The actor and the critic share their hidden layers, which halves the work."""

    def __init__(self, features: Features) -> None:
        super().__init__()
        self.features, self.parts = features, torch.tensor(_PARTS, dtype=torch.float32)
        sizes = pairwise((features.size, *LAYERS))
        self.hidden = torch.nn.ModuleList(torch.nn.Linear(*each) for each in sizes)
        self.actor = torch.nn.Linear(LAYERS[-1], _PARTS.shape[1])
        self.critic = torch.nn.Linear(LAYERS[-1], 1)
        for layer in (*self.hidden, self.actor, self.critic):
            torch.nn.init.orthogonal_(layer.weight, 2**0.5 if layer in self.hidden else 0.01)
            torch.nn.init.zeros_(layer.bias)

    def forward(self, values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits and the value."""
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.hidden:
                values = layer(values).relu_()
        values = values.float()
        return self.actor(values) @ self.parts.T, self.critic(values)[:, 0]

    def inputs(self, observations: Array) -> torch.Tensor:
        return torch.from_numpy(self.features(observations)).bfloat16()

    def optimisers(self) -> list[torch.optim.Optimizer]:
        """Muon for the hidden weights, and Adam for the rest."""
        matrices = [layer.weight for layer in self.hidden]
        rest = [each for each in self.parameters() if all(each is not m for m in matrices)]
        return [
            torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(rest, fused=True),
        ]

    def policy(self) -> Policy:
        """In half precision, and with values on about the scale of `train`'s."""

        def arrays(layer: torch.nn.Linear, mixing: torch.Tensor | None = None) -> Layers:
            both = (each if mixing is None else mixing @ each for each in layer.parameters())
            weight, bias = (each.detach().half().numpy() for each in both)
            return [(weight, bias)]

        hidden = [each for layer in self.hidden for each in arrays(layer)]
        critic = arrays(self.critic, torch.tensor([[FULL_PROGRESS / 2]]))
        return Policy(self.features, hidden + arrays(self.actor, self.parts), hidden + critic)


def useless(observations: Array, names: tuple[str, ...]) -> torch.Tensor:
    """For each action, whether it holds a button that could do nothing there."""

    def seen(name: str) -> Array:
        return observations[:, names.index(name), None]

    distance = np.maximum(np.abs(seen("ladder_dx")), np.abs(seen("ladder_dy"))) * DISTANCE_UNIT
    climbs = (seen("ladder_seen") > 0) & (distance < LADDER_TILES)
    aims = (seen("tuning_dash_aims") > 0) & HOLDS_DASH
    drops = (seen("tuning_drop_through") > 0) & (VERTICAL == DOWN)
    cannot_dash = (seen("tuning_dash_speed") == 0) & HOLDS_DASH
    return torch.from_numpy(cannot_dash | (VERTICAL != 0) & ~(climbs | aims | drops))
