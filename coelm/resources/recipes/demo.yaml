# For the sample corpus, with a larger model than that of `quick`.
format_version: 1
data:
  max_tokens: 1_500_000
