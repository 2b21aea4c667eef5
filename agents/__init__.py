"""Training, evaluating and watching agents, and measuring tunings. Only training needs torch."""

from typing import TYPE_CHECKING, Any

from platform_env.agents.demonstrating import Demonstrations, demonstrations
from platform_env.agents.evaluation import Evaluation, evaluate
from platform_env.agents.extras import needing_extra
from platform_env.agents.oracle import Oracle
from platform_env.agents.scoring import Score, score
from platform_env.agents.studies.check import Check, CheckedLevel, Edit, Section, check
from platform_env.agents.studies.compare import Comparison, compare
from platform_env.agents.studies.differences.contrasts import Contrast
from platform_env.agents.studies.measurement import Cell
from platform_env.agents.studies.sweep import Sweep, sweep
from platform_env.agents.studies.tune import Tuned, tune
from platform_env.agents.training.trainer import TrainingResult, TrainingStatus, train
from platform_env.agents.watching import watch

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

__all__ = [
    "Cell",
    "Check",
    "CheckedLevel",
    "Comparison",
    "Contrast",
    "Demonstrations",
    "Edit",
    "Evaluation",
    "Oracle",
    "Score",
    "Section",
    "Sweep",
    "TrainingResult",
    "TrainingStatus",
    "Tuned",
    "check",
    "compare",
    "demonstrations",
    "evaluate",
    "make_sb3_env",
    "score",
    "sweep",
    "train",
    "tune",
    "watch",
]


def make_sb3_env(
    env_id: str = "PlatformEnv-v1", num_envs: int = 256, seed: int | None = None, **arguments: Any
) -> "VecEnv":
    """The native batch as a Stable-Baselines3 VecEnv. `arguments` are the environment's."""
    with needing_extra("train"):
        from platform_env.agents.sb3.vec_env import make_vec_env
    return make_vec_env(env_id, num_envs, seed, arguments)
