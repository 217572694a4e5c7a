# For coelm ablate on a CPU: 0.85 million parameters outside the embeddings, and about 20 core-minutes a run.
format_version: 1
data:
  block_size: 128
  max_tokens: 5_000_000
training:
  num_train_epochs: 1
ablation:
  learning_rates: [2.0e-3, 4.0e-3, 8.0e-3]
attempts:
  short-fade: {curriculum: {t_s: 0.1}}
  memory: {curriculum: {p_s_start: 0}, model: {pair_memory: 32768, pair_gate: true}}
