# What won coelm ablate: gated embeddings for hashed pairs of tokens. It uses no constructions. Otherwise as default.
format_version: 1
model:
  pair_memory: 32768
  pair_gate: true
curriculum:
  p_s_start: 0
