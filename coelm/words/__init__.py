"""Cuts text into words and sentences, and holds them with their tags, lemmas and trees as the word table."""
