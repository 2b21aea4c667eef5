# A2C for RL Baselines3 Zoo. docs/ecosystem.md has the command.
PlatformEnv-v1:
  env_kwargs: {timing_error_ms: 36}
  n_timesteps: 200_000
  policy: MlpPolicy
  n_envs: 32
  n_steps: 8
  learning_rate: lin_0.003
  gae_lambda: 0.9
  ent_coef: 0.01
  normalize_advantage: true
