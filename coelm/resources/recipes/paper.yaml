# CoELM's own method and sizes (§4.1, Table 7, Appendix D), for eight GPUs: 8 x 2 x 32 rows make a step.
format_version: 1
induction:
  trees: false
  estimator_size: small
  top_p: 0.6
  nucleus_by_level: false
  certainty: 2
  xpos: all
  vertical: 0.3
  significance: 0
  closure: 0
  novelty: 0
  layers: false
  wide_learner: false
annotation:
  tokenizer: sentencepiece
  vocab_size: 50257
  heldout: 0.0001
  deduplicate: near
model:
  zero_projections: false
  hidden_size: 1024
  intermediate_size: 4096
  num_hidden_layers: 24
  num_attention_heads: 16
  num_key_value_heads: 4
  tie_word_embeddings: false
  rope_factor: 4
data:
  block_size: 2048
  max_tokens: null
curriculum:
  t_w: 0.008  # 2,000 steps
  t_s: 0.32  # 80,000 steps
training:
  optim: adamw_torch_fused
  lr_scheduler_type: cosine_with_min_lr
  lr_scheduler_kwargs: {min_lr_rate: 0.1}
  max_steps: 250_000
  per_device_train_batch_size: 2
  gradient_accumulation_steps: 32
  learning_rate: 4.0e-4
  warmup_steps: 0.008  # 2,000 steps
  logging_steps: 10
  eval_steps: 2000
  save_steps: 500
  dataloader_num_workers: 1
