# CxGBERT's own sizes and schedule (§4.1), for one GPU: 64 x 4 rows make a step. Every other recipe here starts from this.
format_version: 1
bert:
  tokenizer: google-bert/bert-base-cased
  hidden_size: 768
  intermediate_size: 3072
  num_hidden_layers: 12
  num_attention_heads: 12
  dropout: 0.1
  max_length: 128
training:
  max_steps: 500_000
  per_device_train_batch_size: 64
  gradient_accumulation_steps: 4
  learning_rate: 1.0e-4
  warmup_steps: 0.02  # 10,000 steps
  weight_decay: 0.01
  adam_epsilon: 1.0e-6
  logging_steps: 0.001
  eval_steps: 0.02
  save_steps: 0.02
  save_total_limit: 2
