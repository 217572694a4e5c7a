# The recipe of the built-in writer. It trains for about an hour on one core.
format_version: 1
training:
  num_train_epochs: 1
  per_device_train_batch_size: 16
  learning_rate: 1.0e-3
  lr_scheduler_type: linear
  warmup_steps: 0.03
  adam_beta2: 0.98
  logging_steps: 0.02
  eval_steps: 0.2
  save_steps: 0.05
  save_total_limit: 2
