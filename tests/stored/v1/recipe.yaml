format_version: 1
seed: 3
induction: {top_k: 10}
annotation: {vocab_size: 300}
model: {hidden_size: 8, intermediate_size: 8, num_hidden_layers: 1, num_attention_heads: 2, num_key_value_heads: 1}
data: {block_size: 32}
curriculum: {t_s: 0.5}
training: {max_steps: 4, bf16: false, logging_steps: 2, eval_steps: 4, save_steps: 4}
