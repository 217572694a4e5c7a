"""Trains a model in several ways (arms) over several seeds, and compares the results."""
