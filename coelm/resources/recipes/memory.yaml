# What won coelm ablate: embeddings for hashed pairs of tokens. It uses no constructions. Otherwise as default.
format_version: 1
model:
  pair_memory: 32768
curriculum:
  p_s_start: 0
