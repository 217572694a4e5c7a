# The quickest way to a good small model. It has a pair memory and no markers, so it can't be exported or steered.
format_version: 1
induction:
  estimator: counts
model:
  hidden_size: 96
  intermediate_size: 256
  num_hidden_layers: 2
  num_attention_heads: 2
  num_key_value_heads: 2
  pair_memory: 131072
  pair_gate: true
  plain_softmax: true
data:
  block_size: 128
  max_tokens: 1_200_000
  final_tokens: 25_000
curriculum:
  p_s_start: 0
training:
  learning_rate: 6.0e-3
  warmup_steps: 0.02
  max_grad_norm: 0
  eval_steps: 0.5
  save_steps: 0.25
