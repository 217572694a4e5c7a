"""Induces constructions as unbroken runs of words and tags, by the CoELM paper's method."""
