"""From texts to the rows that a model trains on (CoELM, §3)."""
