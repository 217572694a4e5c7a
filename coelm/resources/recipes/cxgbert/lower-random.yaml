# Lower BERT Random (Table 2).
format_version: 1
bert:
  band: 2-10000
  corpus: random
