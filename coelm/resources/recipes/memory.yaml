# Adds gated embeddings for hashed pairs of tokens. It uses no constructions. It trains with AdamW.
format_version: 1
model:
  zero_projections: false
  pair_memory: 32768
  pair_gate: true
curriculum:
  p_s_start: 0
training:
  optim: adamw_torch_fused
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: {min_lr_rate: 0.1}
