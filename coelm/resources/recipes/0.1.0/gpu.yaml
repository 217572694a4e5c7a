# One GPU: about 75 million parameters outside the embeddings, and 20 tokens for each parameter.
format_version: 1
annotation:
  vocab_size: 32000
  heldout: 0.001
model:
  hidden_size: 768
  intermediate_size: 2048
  num_hidden_layers: 12
  num_attention_heads: 12
data:
  block_size: 1024
  max_tokens: 2_000_000_000
training:
  per_device_train_batch_size: 16
  gradient_accumulation_steps: 16
  learning_rate: 1.0e-3
  warmup_steps: 0.01
  save_steps: 0.02
  dataloader_num_workers: 1
