"""Scores any Hugging Face causal language model on benchmarks, linguistic tests and plain text."""
