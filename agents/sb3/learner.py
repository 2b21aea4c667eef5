"""Stable-Baselines3's PPO, one update at a time, between our plain policies."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tensorboard  # noqa: F401 (so that its absence is reported as the extra's)
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import ConvertCallback
from stable_baselines3.common.logger import configure

from platform_env.agents.pictures import Layers, PictureFeatures
from platform_env.agents.policy import Features, Policy
from platform_env.agents.sb3.convolutions import Convolutions
from platform_env.agents.sb3.training_env import TrainingEnv
from platform_env.agents.training.imitation import Examples, expert_examples
from platform_env.agents.training.plan import Plan

REFERENCE_STEP_SECONDS = 4 / 60
IMITATION_BATCH, IMITATION_RATE = 512, 0.003
AVERAGED_SHARE = 0.1  # of the training so far, at most; a longer mean lags behind early gains


class Learner:
    def __init__(self, plan: Plan) -> None:
        self._settings = settings = plan.settings
        start = plan.start
        self._features = start.features if isinstance(start, Policy) else start
        self._decay, self._plan, self._will_imitate = 1.0, plan, plan.imitates
        self.envs = TrainingEnv(plan.config, settings, self._features, plan.guide)
        steps_per_reference = self.envs.step_seconds / REFERENCE_STEP_SECONDS
        layers = settings.layers
        if isinstance(start, Policy):
            layers = [len(bias) for _, bias in start.actor[:-1]]
        extractor: dict[str, Any] = {}
        if isinstance(self._features, PictureFeatures):
            extractor["features_extractor_class"] = Convolutions
            extractor["features_extractor_kwargs"] = {"features": self._features}
        self._model = PPO(
            "MlpPolicy",
            self.envs,
            learning_rate=lambda _: settings.learning_rate * self._decay,
            n_steps=settings.rollout_steps,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=settings.gamma**steps_per_reference,
            gae_lambda=settings.gae_lambda**steps_per_reference,
            clip_range=settings.clip_range,
            policy_kwargs={
                "net_arch": layers,
                "activation_fn": torch.nn.ReLU,
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
                **extractor,
            },
            seed=plan.learner_seed,
            device="cpu",
        )
        self._model.num_timesteps = plan.curve[-1].steps if plan.curve else 0
        if _has_fast_bfloat16():
            hidden = self._model.policy.mlp_extractor
            hidden.policy_net = _InBfloat16(*hidden.policy_net)
            hidden.value_net = _InBfloat16(*hidden.value_net)
            if isinstance(trunk := self._model.policy.features_extractor, Convolutions):
                trunk.layers = _InBfloat16(*trunk.layers)
        if isinstance(start, Policy):
            actor = [*getattr(start.features, "convolutions", []), *start.actor]
            for modules, arrays in zip(self._networks(), (actor, start.critic), strict=True):
                for module, (weight, bias) in zip(modules, arrays, strict=True):
                    module.load_state_dict(
                        {"weight": torch.tensor(weight), "bias": torch.tensor(bias)}
                    )
        # SB3 would make one for each `learn`, in a cycle that holds on to a batch of observations.
        self._callback = ConvertCallback(None)
        self._average = _arrays(self._networks()[0])  # of the actor

    @contextmanager
    def logging_to(self, folder: Path) -> Iterator[None]:
        self._model.set_logger(configure(str(folder), ["tensorboard"]))
        try:
            yield
        finally:
            self._model.logger.close()

    def update(self) -> int:
        """One rollout and its epochs. Returns how many steps that took."""
        if self._will_imitate and self._model.num_timesteps >= self._settings.imitation_after:
            self._will_imitate, seed = False, np.random.SeedSequence(self._plan.learner_seed)
            assert isinstance(self._features, Features)
            self._imitate(expert_examples(self._plan.config, self._features, seed))
        self._decay = 1 / (1 + self._model.num_timesteps / self._settings.halving_steps)
        self._model.ent_coef = self._settings.entropy * self._decay
        self._model.learn(1, self._callback, reset_num_timesteps=False)
        steps = self._settings.num_envs * self._settings.rollout_steps
        least = min(steps / (AVERAGED_SHARE * self._model.num_timesteps), 1)
        share = max(self._settings.averaging, least)
        self._average = _blended(self._average, _arrays(self._networks()[0]), share)
        return steps

    def log_success(self, rate: float) -> None:
        self._model.logger.record("eval/success_rate", rate)
        self._model.logger.dump(self._model.num_timesteps)

    def policy(self) -> Policy:
        features, actor = self._features, self._average
        if isinstance(features, PictureFeatures):
            count = len(features.convolutions)
            features, actor = replace(features, convolutions=actor[:count]), actor[count:]
        return Policy(features, actor, _arrays(self._networks()[1]))

    def _imitate(self, examples: Examples) -> None:
        policy, (features, actions) = self._model.policy, map(torch.as_tensor, examples)
        actor = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)
        optimiser = torch.optim.Adam(actor.parameters(), IMITATION_RATE, fused=True)
        for _ in range(self._settings.imitation_updates if len(actions) else 0):
            self.envs.on_step()
            rows = torch.randint(len(actions), (IMITATION_BATCH,))
            loss = torch.nn.functional.cross_entropy(actor(features[rows]), actions[rows])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()

    def _networks(self) -> tuple[list[Any], list[Any]]:
        """The actor's layers, after any convolutions, and the critic's."""
        policy = self._model.policy
        hidden, shared = policy.mlp_extractor, getattr(policy.features_extractor, "layers", [])
        return (
            [*list(shared)[::2], *list(hidden.policy_net)[::2], policy.action_net],
            [*list(hidden.value_net)[::2], policy.value_net],
        )


class _InBfloat16(torch.nn.Sequential):
    """Layers that keep float32 weights, and multiply three times faster."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            output: torch.Tensor = super().forward(input)  # type: ignore[no-untyped-call]
        return output.float()


def _has_fast_bfloat16() -> bool:
    # Older versions of torch can't tell.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16"))


def _arrays(modules: list[Any]) -> Layers:
    return [(m.weight.detach().numpy().copy(), m.bias.detach().numpy().copy()) for m in modules]


def _blended(average: Layers, newest: Layers, share: float) -> Layers:
    """A running mean of the weights, which takes out PPO's jitter."""
    return [
        ((1 - share) * weight + share * new_weight, (1 - share) * bias + share * new_bias)
        for (weight, bias), (new_weight, new_bias) in zip(average, newest, strict=True)
    ]


@contextmanager
def lean_torch() -> Iterator[None]:
    """Networks this small run fastest on one thread, and slowest in torch's argument checks."""
    threads, validating = torch.get_num_threads(), torch.distributions.Distribution._validate_args
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        torch.distributions.Distribution.set_default_validate_args(validating)
