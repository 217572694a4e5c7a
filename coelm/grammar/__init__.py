"""Holds the pattern language, inventories of constructions, and the matcher that finds them in tagged words."""
