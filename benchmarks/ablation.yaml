# The recipe ablation with other attempts and fewer short runs. Compiling needs a C++ compiler.
format_version: 1
model:
  zero_projections: false
data:
  block_size: 128
  max_tokens: 5_000_000
training:
  optim: adamw_torch_fused
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: {min_lr_rate: 0.1}
  num_train_epochs: 1
  torch_compile: true
ablation:
  learning_rates: [2.0e-3, 4.0e-3, 8.0e-3]
  shares: [0.5, 0.25]
attempts:
  input-memory: {curriculum: {p_s_start: 0}, model: {pair_memory: 32768}}
  memory: {curriculum: {p_s_start: 0}, model: {pair_memory: 32768, pair_gate: true}}
