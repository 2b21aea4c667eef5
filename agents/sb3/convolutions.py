"""`PictureFeatures` in torch, so that its convolutions can be trained."""

import gymnasium
import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from platform_env.agents.pictures import ON, PictureFeatures
from platform_env.sim.actions import ACTIONS


class Convolutions(BaseFeaturesExtractor):
    """It has the shapes of the features' weights, and not yet their values."""

    def __init__(self, space: gymnasium.spaces.Box, features: PictureFeatures) -> None:
        super().__init__(space, features.size)
        self._planes, self.layers = features.planes, torch.nn.Sequential()
        for (weight, _), stride in zip(features.convolutions, features.strides, strict=True):
            outputs, inputs, width, _ = weight.shape
            self.layers.append(torch.nn.Conv2d(inputs, outputs, width, stride))
            self.layers.append(torch.nn.ReLU())

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        planes, last_action = rows[:, : -len(ACTIONS) - 1], rows[:, -len(ACTIONS) - 1 : -1]
        values = self.layers((planes / ON).reshape(-1, *self._planes))
        return torch.cat([values.flatten(1), last_action / ON], dim=1)
