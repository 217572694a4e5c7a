# For the sample corpus, in about ten minutes on two cores.
format_version: 1
data:
  max_tokens: 1_500_000
