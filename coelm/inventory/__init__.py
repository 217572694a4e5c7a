"""Constructions, inventories of them, and their files."""
