"""Turns results into what the user reads: text for a terminal, data formats, pages and charts."""
