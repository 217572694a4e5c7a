"""The pattern language: its syntax, and the one `Pattern` that every search and every inventory uses."""
