# Trains for about six minutes on two cores, whatever the corpus. Every other recipe starts from this one.
format_version: 1
model:
  zero_projections: true
data:
  max_tokens: 2_500_000
training:
  num_train_epochs: 4
  per_device_train_batch_size: 8
  learning_rate: 4.0e-3
  optim: muon
  lr_scheduler_type: linear
  warmup_steps: 0.05
  weight_decay: 0.1
  adam_beta2: 0.95
  logging_steps: 0.01
  eval_steps: 0.1
  save_steps: 0.1
  save_total_limit: 2
