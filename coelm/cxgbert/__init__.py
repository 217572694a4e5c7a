"""The experiments of CxGBERT (Tayyar Madabushi et al., COLING 2020)."""
