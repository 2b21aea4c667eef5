"""The only code that imports torch or Stable-Baselines3."""
