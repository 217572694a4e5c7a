"""Pre-trains BERT clones on construction documents or on one of their controls (CxGBERT, §4.1)."""
