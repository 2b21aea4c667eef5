# PPO for RL Baselines3 Zoo. docs/ecosystem.md has the command.
PlatformEnv-v1:
  env_kwargs: {timing_error_ms: 36}
  n_timesteps: 150_000
  policy: MlpPolicy
  n_envs: 32
  n_steps: 64
  batch_size: 256
  n_epochs: 4
  learning_rate: lin_0.003
  gae_lambda: 0.9
  ent_coef: 0.01
