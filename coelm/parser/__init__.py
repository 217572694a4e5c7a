"""Gives words their tags, lemmas and trees, with our own models or with spaCy's."""
