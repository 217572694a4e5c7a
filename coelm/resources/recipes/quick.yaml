# The recipe of `coelm demo`, for the sample corpus. It keeps its markers, and can be exported.
format_version: 1
model:
  num_hidden_layers: 3
  num_attention_heads: 2
  num_key_value_heads: 2
  attention: eager  # On blocks this short, SDPA is no faster on a CPU, and in bf16 it is slower.
data:
  block_size: 128
  max_tokens: 1_300_000
training:
  learning_rate: 5.0e-3
  warmup_steps: 0.02
  max_grad_norm: 0
  eval_steps: 0.5
  save_steps: 0.25
