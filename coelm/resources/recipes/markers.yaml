# For coelm ablate: a fair test of the markers, with the default's optimizer and one softmax for all arms.
format_version: 1
data:
  block_size: 128
  max_tokens: 5_000_000
training:
  num_train_epochs: 1
curriculum:
  t_w: 0
  t_s: 0.6
  marker_share: 0.05
ablation:
  same_softmax: true
arms:
  dose-1: {curriculum: {marker_share: 0.01}}
  dose-15: {curriculum: {marker_share: 0.15}}
  scattered: {curriculum: {scatter_markers: true}}
  rare-constructions: {curriculum: {p_s_start: 0}, data: {prefer: constructions}}
  rare-words: {curriculum: {p_s_start: 0}, data: {prefer: words}}
