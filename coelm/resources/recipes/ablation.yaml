# For coelm ablate on a CPU: 0.85 million parameters outside the embeddings, and about 20 core-minutes a run without torch.compile.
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
ablation:
  learning_rates: [2.0e-3, 4.0e-3, 8.0e-3]
attempts:
  short-fade: {curriculum: {t_s: 0.1}}
  memory: {curriculum: {p_s_start: 0}, model: {pair_memory: 32768, pair_gate: true}}
