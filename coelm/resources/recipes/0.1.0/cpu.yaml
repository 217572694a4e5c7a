# A few hours on a laptop: about 5 million parameters outside the embeddings.
format_version: 1
annotation:
  vocab_size: 8192
  heldout: 0.02
model:
  hidden_size: 256
  intermediate_size: 768
  num_hidden_layers: 6
data:
  block_size: 512
  max_tokens: 50_000_000
training:
  per_device_train_batch_size: 16
  learning_rate: 2.0e-3
  save_steps: 0.02
