# Upper CxGBERT (Table 2).
format_version: 1
bert:
  band: 10000+
  corpus: cxg
