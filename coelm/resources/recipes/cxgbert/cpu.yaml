# A tiny clone, in a few minutes.
format_version: 1
bert:
  tokenizer: wordpiece
  hidden_size: 128
  intermediate_size: 512
  num_hidden_layers: 2
  num_attention_heads: 2
  dropout: 0
  max_length: 64
training:
  max_steps: 1500
  per_device_train_batch_size: 32
  gradient_accumulation_steps: 1
  learning_rate: 2.0e-3
  warmup_steps: 0.1
  logging_steps: 0.02
  eval_steps: 0.2
  save_steps: 0.1
