"""Trains the parser on a treebank."""
