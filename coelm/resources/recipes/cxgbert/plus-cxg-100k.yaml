# BERT Plus CxG 100K (Table 2). The rate is the one that BERT advises for going on from a checkpoint.
format_version: 1
bert:
  band: 2-10000
  corpus: cxg
  base: google-bert/bert-base-cased
training:
  max_steps: 100_000
  learning_rate: 2.0e-5
