"""Builds, loads and exports language models, and generates text with them."""
