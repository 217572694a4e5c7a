# The questions of the recipe markers on one GPU: 25 million parameters outside the embeddings, and 20 tokens for each.
format_version: 1
annotation:
  vocab_size: 16000
  heldout: 0.005
model:
  hidden_size: 512
  intermediate_size: 1408
  num_hidden_layers: 8
  num_attention_heads: 8
  num_key_value_heads: 8
data:
  block_size: 1024
  max_tokens: 500_000_000
training:
  num_train_epochs: 1
  per_device_train_batch_size: 64
  warmup_steps: 0.02
  dataloader_num_workers: 2
curriculum:
  t_w: 0
  t_s: 0.6
  marker_share: 0.05
ablation:
  same_softmax: true
  learning_rates: [1.0e-3, 2.0e-3, 4.0e-3]
  scored_tokens: 1_000_000
arms:
  dose-1: {curriculum: {marker_share: 0.01}}
  dose-15: {curriculum: {marker_share: 0.15}}
  scattered: {curriculum: {scatter_markers: true}}
  rare-constructions: {curriculum: {p_s_start: 0}, data: {prefer: constructions}}
  rare-words: {curriculum: {p_s_start: 0}, data: {prefer: words}}
