format_version: 1
induction: {estimator: counts}
annotation: {vocab_size: 300}
model: {hidden_size: 8, intermediate_size: 8, num_hidden_layers: 1, num_attention_heads: 2, num_key_value_heads: 1}
data: {block_size: 32}
training: {max_steps: 12, bf16: false, logging_steps: 4, eval_steps: 20, save_steps: 20, use_cpu: true}
