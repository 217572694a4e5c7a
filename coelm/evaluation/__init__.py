"""Scoring any Hugging Face causal model."""
