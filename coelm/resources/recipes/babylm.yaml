# The BabyLM challenge's budget for a corpus of 10 million words: ten epochs, with the checkpoints that it asks for.
format_version: 1
annotation:
  vocab_size: 16000
  heldout: 0.01
model:
  hidden_size: 384
  intermediate_size: 1024
  num_hidden_layers: 8
  num_attention_heads: 6
  num_key_value_heads: 6
data:
  block_size: 512
  max_tokens: null
  max_words: 100_000_000
  milestones: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]
training:
  num_train_epochs: 10
  per_device_train_batch_size: 32
  learning_rate: 2.0e-3
  warmup_steps: 0.02
  save_strategy: "no"
  save_total_limit: null
