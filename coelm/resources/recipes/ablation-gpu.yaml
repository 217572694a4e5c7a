# For coelm ablate on one GPU: 25 million parameters outside the embeddings, and 20 tokens for each.
format_version: 1
annotation:
  vocab_size: 16000
  heldout: 0.005
model:
  zero_projections: false
  hidden_size: 512
  intermediate_size: 1408
  num_hidden_layers: 8
  num_attention_heads: 8
  num_key_value_heads: 8
data:
  block_size: 1024
  max_tokens: 500_000_000
training:
  optim: adamw_torch_fused
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: {min_lr_rate: 0.1}
  num_train_epochs: 1
  per_device_train_batch_size: 64
  warmup_steps: 0.02
  dataloader_num_workers: 2
ablation:
  learning_rates: [5.0e-4, 1.0e-3, 2.0e-3, 4.0e-3]
  scored_tokens: 1_000_000
attempts:
  short-fade: {curriculum: {t_s: 0.1}}
  memory: {curriculum: {p_s_start: 0}, model: {pair_memory: 131072, pair_gate: true}}
