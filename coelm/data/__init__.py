"""Turns texts into the rows of tokens that a language model trains on (CoELM, §3)."""
