"""Turns documents into words, sentences and part-of-speech tags."""
