"""The numbers of a jump: keys, units, validation and presets."""

from platform_env.tuning.model import Tuning, TuningLike, load_tuning

__all__ = ["Tuning", "TuningLike", "load_tuning"]
