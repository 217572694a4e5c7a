# The smallest clone that we found to learn the next sentence, in about a quarter of an hour on one core.
format_version: 1
bert:
  tokenizer: wordpiece
  hidden_size: 128
  intermediate_size: 512
  num_hidden_layers: 2
  num_attention_heads: 2
  head_start: true
  dropout: 0
  max_length: 128
training:
  max_steps: 2000
  per_device_train_batch_size: 32
  gradient_accumulation_steps: 1
  learning_rate: 1.5e-3
  warmup_steps: 0.1
  logging_steps: 0.02
  eval_steps: 0.1
  save_steps: 0.1
