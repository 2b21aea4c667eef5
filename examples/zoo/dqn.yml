# DQN for RL Baselines3 Zoo. docs/ecosystem.md has the command.
PlatformEnv-v1:
  env_kwargs: {timing_error_ms: 36}
  n_timesteps: 150_000
  policy: MlpPolicy
  n_envs: 32
  train_freq: 1  # one update for each step of all 32 environments
  batch_size: 128
  buffer_size: 100_000
  learning_starts: 2000
  learning_rate: lin_0.002
  gamma: 0.98
  n_steps: 3
  target_update_interval: 1600
  exploration_fraction: 0.4
  exploration_final_eps: 0.03
